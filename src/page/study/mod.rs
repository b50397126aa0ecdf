//! The routes of the Study view, all of which are refused while Study is locked.

mod config_cache;
mod lock;
mod saved_ranges;
mod spot;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::Json;
use axum::routing::{get, post};
use serde::Deserialize;
use serde_json::json;

use super::context::{Context, JsonResult, PageContext, PageRouter, run_short_job};
pub(super) use config_cache::ConfigCache;
use lock::ensure_unlocked;
use saved_ranges::SavedRanges;
use spot::SpotInput;
use web::{ApiError, JsonBody, run_blocking};

pub(super) fn build_routes() -> PageRouter {
    lock::build_routes()
        .route("/api/study/ranges", post(describe_spot))
        .route("/api/study/equity", post(compute_equities))
        .route("/api/study/saved", get(list_saved_ranges).post(change_saved_range))
}

async fn describe_spot(context: Context, JsonBody(spot): JsonBody<SpotInput>) -> JsonResult {
    run_short_job(move || {
        ensure_unlocked(&context)?;
        spot.describe_inputs().map(Json)
    })
    .await
}

/// Sets its flag when dropped. The server drops a handler's future when the client disconnects.
#[derive(Default)]
struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

async fn compute_equities(context: Context, JsonBody(spot): JsonBody<SpotInput>) -> JsonResult {
    let cancel_guard = CancelOnDrop::default();
    let is_cancelled = cancel_guard.0.clone();
    run_blocking(move || {
        ensure_unlocked(&context)?;
        spot.compute_equities(&|| is_cancelled.load(Ordering::Relaxed)).map(Json)
    })
    .await
}

fn open_saved_ranges(context: &PageContext) -> Result<SavedRanges, ApiError> {
    ensure_unlocked(context)?;
    let message = "there is no home folder for saved ranges; name one with --config";
    Ok(SavedRanges::new(&context.options.home.as_ref().ok_or(ApiError::input(message))?.directory))
}

async fn list_saved_ranges(context: Context) -> JsonResult {
    run_short_job(move || {
        let ranges = open_saved_ranges(&context)?.list_ranges().map_err(ApiError::input)?;
        Ok(Json(json!({"ranges": ranges})))
    })
    .await
}

#[derive(Deserialize)]
struct RangeChange {
    name: String,
    /// Null deletes the range. The key is required, so that omitting it deletes nothing.
    #[serde(deserialize_with = "Option::deserialize")]
    range: Option<String>,
    /// Changes nothing if a range with this name exists.
    #[serde(default)]
    keep_existing: bool,
}

/// Responds with `before`, the range that previously had the name.
async fn change_saved_range(
    context: Context,
    JsonBody(change): JsonBody<RangeChange>,
) -> JsonResult {
    run_short_job(move || {
        let saved_ranges = open_saved_ranges(&context)?;
        if let Some(text) = &change.range {
            spot::check_length(text)?;
            text.parse::<poker::equity::Range>().map_err(ApiError::input)?;
        }
        let previous_range = saved_ranges
            .set_range(&change.name, change.range, change.keep_existing)
            .map_err(ApiError::input)?;
        Ok(Json(json!({"before": previous_range})))
    })
    .await
}
