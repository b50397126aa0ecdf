//! The routes that download and restore a backup.

use std::fs::File;
use std::io;
use std::path::Path;

use axum::Json;
use axum::body::Body;
use axum::response::Response;
use axum::routing::get;
use serde_json::json;
use tempfile::TempDir;

use super::context::{Context, JsonResult, PageContext, PageRouter};
use crate::backup::{BackupError, UserData};
use web::{ApiError, run_blocking};

const FILE_NAME: &str = "railbird.backup";

pub(super) fn build_routes() -> PageRouter {
    PageRouter::new().route("/api/backup", get(download_backup).put(restore_backup))
}

async fn download_backup(context: Context) -> Result<Response, ApiError> {
    let directory = run_blocking(move || {
        let directory = create_staging_directory(&context)?;
        let path = directory.path().join(FILE_NAME);
        (get_user_data(&context)?.create_backup(&path, false))
            .map_err(|error| map_backup_error("no backup was saved", &error, &path))?;
        Ok(directory)
    })
    .await?;
    Ok(web::stream_download(FILE_NAME, move |output| {
        io::copy(&mut File::open(directory.path().join(FILE_NAME))?, output).map(drop)
    }))
}

async fn restore_backup(context: Context, body: Body) -> JsonResult {
    let directory = create_staging_directory(&context)?;
    let path = directory.path().join(FILE_NAME);
    web::write_body_to_file(body, &path).await?;
    run_blocking(move || {
        let _directory = directory;
        let report = (get_user_data(&context)?.restore_backup(&path))
            .map_err(|error| map_backup_error("the restore failed", &error, &path))?;
        Ok(Json(json!(report)))
    })
    .await
}

/// Fails in the demo, which combines a temporary database with the user's real settings.
fn get_user_data(context: &PageContext) -> Result<UserData, ApiError> {
    if context.is_practice() {
        return Err(ApiError::input("the demo has no backups; use the page of “railbird serve”"));
    }
    Ok(UserData { database: context.options.database.clone(), home: context.options.home.clone() })
}

/// Creates it beside the database, since the system's temporary directory may be held in memory.
fn create_staging_directory(context: &PageContext) -> Result<TempDir, ApiError> {
    let create_directory = || {
        let database = std::path::absolute(&context.options.database)?;
        let parent = database.parent().unwrap_or(&database);
        support::files::create_private_directory(parent)?;
        #[cfg_attr(not(unix), expect(unused_mut, reason = "only Unix sets a mode"))]
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        builder.tempdir_in(parent)
    };
    create_directory()
        .map_err(|error| ApiError::internal(format!("cannot create a temporary folder: {error}")))
}

/// Replaces `staging_path` in the message, since it means nothing to the user.
fn map_backup_error(summary: &str, error: &BackupError, staging_path: &Path) -> ApiError {
    let cause = error.to_string().replace(&staging_path.display().to_string(), "the backup file");
    let message = format!("{summary}: {cause}");
    if error.is_input_error() { ApiError::input(message) } else { ApiError::internal(message) }
}
