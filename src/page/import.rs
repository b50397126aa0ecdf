//! The routes that import hands, undo an import, and list the rejected hands.

use std::path::Path;

use axum::Json;
use axum::http::StatusCode;
use axum::routing::{get, post};
use serde::Deserialize;
use serde_json::json;

use super::context::{Context, JsonResult, PageRouter, map_store_error, run_short_job};
use super::query::{PAGE_SIZE, QueryParams};
use history::HandStore;
use history::directories::SAVING_INSTRUCTIONS;
use web::{ApiError, JsonBody, Params, Upload, run_blocking};

pub(super) fn build_routes() -> PageRouter {
    PageRouter::new()
        .route("/api/import", post(import_file))
        .route("/api/import-folders", post(import_directories))
        .route("/api/imports", get(list_imports))
        .route("/api/undo-import", post(undo_import))
        .route("/api/rejected", get(list_rejected_hands))
}

/// With the parameter `import_id`, the file becomes part of that earlier import.
async fn import_file(
    context: Context,
    Params(query): Params<QueryParams>,
    upload: Upload,
) -> JsonResult {
    run_blocking(move || {
        // Moves the whole upload into the closure, so that its permit is held until the job ends.
        let upload = upload;
        let file_name = Path::new(query.get_text("name").unwrap_or("the file"));
        let import_id = query.parse_value("import_id")?;
        let summary = history::import_reader(
            &context.open_store_for_import()?,
            file_name,
            &upload.bytes[..],
            import_id,
        );
        Ok(Json(json!(summary.map_err(map_store_error)?)))
    })
    .await
}

async fn import_directories(context: Context) -> JsonResult {
    run_blocking(move || {
        let directories = context.to_history_source().find_directories(&context.load_config()?.0);
        if directories.is_empty() {
            return Err(ApiError::input(format!(
                "no hand histories were found; enter their folder under “Hand histories”, or {SAVING_INSTRUCTIONS}"
            )));
        }
        let summary = history::import_paths(&context.open_store_for_import()?, &directories, |_, _| ());
        Ok(Json(json!(summary.map_err(map_store_error)?)))
    })
    .await
}

async fn list_imports(context: Context) -> JsonResult {
    run_short_job(move || {
        let imports = context.open_store()?.as_ref().map(HandStore::list_imports).transpose();
        Ok(Json(json!({"imports": imports.map_err(map_store_error)?.unwrap_or_default()})))
    })
    .await
}

#[derive(Deserialize)]
struct UndoRequest {
    id: i64,
}

async fn undo_import(context: Context, JsonBody(request): JsonBody<UndoRequest>) -> JsonResult {
    run_blocking(move || {
        let not_found =
            || ApiError::new(StatusCode::NOT_FOUND, "that import has already been undone");
        let store = context.open_store()?.ok_or_else(not_found)?;
        let undone =
            store.undo_import(request.id).map_err(map_store_error)?.ok_or_else(not_found)?;
        Ok(Json(json!({"hands": undone.hands, "saved_to": undone.saved_to.display().to_string()})))
    })
    .await
}

async fn list_rejected_hands(context: Context, Params(query): Params<QueryParams>) -> JsonResult {
    run_short_job(move || {
        let first_index = query.parse_first_index()?;
        let Some(store) = context.open_store()? else {
            return Ok(Json(json!({"count": 0, "hands": []})));
        };
        let hands = store.list_rejected_hands(first_index, PAGE_SIZE).map_err(map_store_error)?;
        Ok(Json(json!({"count": count_rejected_hands(&store)?, "hands": hands})))
    })
    .await
}

pub(super) fn count_rejected_hands(store: &HandStore) -> Result<u64, ApiError> {
    Ok(store.count_rejected_hands().map_err(map_store_error)?.values().sum())
}
