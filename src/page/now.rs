//! The routes of the Now view: the findings of `railbird doctor`, and what is read at each table.

use axum::Json;
use axum::http::StatusCode;
use axum::routing::{get, post};
use base64::Engine;
use image::RgbImage;
use image::buffer::ConvertBuffer;
use image::codecs::jpeg::JpegEncoder;
use serde::Deserialize;
use serde_json::{Value, json};

use super::context::{Context, JsonResult, PageContext, PageRouter};
use super::hud_report::{describe_hud, describe_overlay};
use crate::calibrate::annotate;
use crate::config::Config;
use crate::doctor::{self, DatabaseCheck, DesktopFindings, WindowFinding};
use crate::instance::InstanceLock;
use crate::instance::hud_status::{HudState, read_hud_state};
use desktop::{DesktopError, WindowId};
use poker::TableReport;
use reader::detection::summarise_detections;
use reader::layers::ConfigError;
use web::{ApiError, JsonBody, run_blocking};

/// High enough to keep the smallest annotations legible.
const JPEG_QUALITY: u8 = 88;

pub(super) fn build_routes() -> PageRouter {
    PageRouter::new()
        .route("/api/now", get(get_report))
        .route("/api/capture-window", post(capture_window))
}

async fn get_report(context: Context) -> JsonResult {
    run_blocking(move || {
        let (config, config_error) = load_reader_config(&context)?;
        let report = doctor::run_checks(
            &config,
            config_error.as_ref(),
            &context.options.selection,
            &context.to_history_source(),
            DatabaseCheck::Quick,
        );
        let describer = WindowDescriber::new(&config);
        let desktop = report.windows.as_ref().ok();
        let windows = desktop.iter().flat_map(|desktop| desktop.region.iter().chain(&desktop.windows));
        Ok(Json(json!({
            "is_hud_running": InstanceLock::is_held(),
            "hud": describer.hud_state.as_ref().and_then(|state| describe_hud(state, &config.settings)),
            "findings": report.findings,
            "display_error": report.windows.as_ref().err().map(ToString::to_string),
            "advice": desktop.and_then(DesktopFindings::get_advice),
            "windows": Vec::from_iter(windows.map(|window| describer.describe_window(window))),
        })))
    })
    .await
}

#[derive(Deserialize)]
struct CaptureRequest {
    id: String,
}

/// Captures one window at the user's request. The mode and the site's rule still apply.
async fn capture_window(
    context: Context,
    JsonBody(request): JsonBody<CaptureRequest>,
) -> JsonResult {
    let id: WindowId = (request.id.parse())
        .map_err(|_| ApiError::input(format!("“{}” is not a window ID", request.id)))?;
    run_blocking(move || {
        let (config, _) = load_reader_config(&context)?;
        match doctor::examine_window(&config, id, &context.to_history_source()) {
            Ok(window) => Ok(Json(WindowDescriber::new(&config).describe_window(&window))),
            Err(DesktopError::WindowGone) => {
                Err(ApiError::new(StatusCode::NOT_FOUND, "that window has been closed"))
            }
            Err(error) => Err(ApiError::input(error)),
        }
    })
    .await
}

/// The demo ignores pinned profiles, which are for the user's client and not the practice table.
fn load_reader_config(context: &PageContext) -> Result<(Config, Option<ConfigError>), ApiError> {
    let (mut config, config_error) = context.load_config()?;
    if context.is_practice() {
        config = (config.without_pins().and_then(|config| config.with_profiles_in(None, &[])))
            .map_err(ApiError::internal)?;
    }
    Ok((config, config_error))
}

struct WindowDescriber<'config> {
    config: &'config Config,
    hud_state: Option<HudState>,
}

impl<'config> WindowDescriber<'config> {
    fn new(config: &'config Config) -> Self {
        Self { config, hud_state: read_hud_state() }
    }

    fn describe_window(&self, window: &WindowFinding) -> Value {
        let frame = window.frame.as_ref().filter(|_| !window.is_distrusted);
        let inspection =
            frame.and_then(|frame| self.config.create_reader().inspect(frame, None).ok());
        let annotated_image = frame.and_then(|frame| match &inspection {
            Some(inspection) => annotate::draw_inspection(frame, inspection),
            None => annotate::draw_detections(
                frame,
                &summarise_detections(frame, &self.config.profiles),
            ),
        });
        let reading = inspection.as_ref().map(|inspection| &inspection.reading);
        json!({
            "id": window.id.to_string(),
            "name": window.name,
            "size": window.size,
            "verdict": window.verdict,
            "is_table": window.is_table,
            "can_capture": window.can_capture,
            "site_rule": window.site_rule,
            "hud": self.hud_state.as_ref().and_then(|state| describe_overlay(state, window, &self.config.settings)),
            "table": reading.map(|reading| TableReport::from(&reading.table)),
            "picture": annotated_image.and_then(|image| encode_jpeg_base64(&image.convert())),
        })
    }
}

fn encode_jpeg_base64(image: &RgbImage) -> Option<String> {
    let mut jpeg = Vec::new();
    JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY).encode_image(image).ok()?;
    Some(base64::prelude::BASE64_STANDARD.encode(jpeg))
}
