//! The route that tells the page whether it shows the demo's practice hands.

use axum::Json;
use axum::routing::get;
use serde_json::{Value, json};

use super::context::{Context, PageRouter};

pub(super) fn build_routes() -> PageRouter {
    PageRouter::new().route("/api/about", get(get_about))
}

async fn get_about(context: Context) -> Json<Value> {
    Json(json!({"is_practice": context.is_practice()}))
}
