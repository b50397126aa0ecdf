//! Locks Study while a poker client is running.

use axum::Json;
use axum::http::StatusCode;
use axum::routing::get;
use serde_json::json;

use crate::page::context::{Context, JsonResult, PageContext, PageRouter, run_short_job};
use crate::selection::find_running_client;
use web::ApiError;

pub(super) fn build_routes() -> PageRouter {
    PageRouter::new().route("/api/table", get(get_lock_cause))
}

async fn get_lock_cause(context: Context) -> JsonResult {
    run_short_job(move || Ok(Json(json!({"open": find_lock_cause(&context)?})))).await
}

pub(super) fn ensure_unlocked(context: &PageContext) -> Result<(), ApiError> {
    let Some(name) = find_lock_cause(context)? else { return Ok(()) };
    let message = format!(
        "Study is locked, because poker sites forbid range tools while a table or their client is open ({name})"
    );
    Err(ApiError::new(StatusCode::LOCKED, message))
}

/// Returns the name of an open table or a running client.
fn find_lock_cause(context: &PageContext) -> Result<Option<String>, ApiError> {
    let config = context.study_config_cache.get_or_load(context.options.home.as_ref())?;
    find_running_client(&config, &context.options.selection).map_err(|error| {
        let message = format!("Study is locked, because Railbird cannot tell whether a poker client is running: {error}");
        ApiError::new(StatusCode::LOCKED, message)
    })
}
