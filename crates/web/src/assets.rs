//! Serves the static files that are embedded in the binary.

use axum::http::{Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use include_dir::{Dir, include_dir};

use super::api::{self, ApiError, MAX_UPLOAD_MEGABYTES};

/// Scripts that are served at the root of every site.
static SHARED_FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/page");

pub(super) async fn serve_asset(
    files: &Dir<'_>,
    method: Method,
    uri: Uri,
) -> Result<Response, ApiError> {
    let name = match uri.path().trim_start_matches('/') {
        "" => "index.html",
        name => name,
    };
    let not_found = || ApiError::new(StatusCode::NOT_FOUND, "there is nothing at this address");
    let file = files.get_file(name).or_else(|| SHARED_FILES.get_file(name));
    let text = file.and_then(|file| file.contents_utf8()).ok_or_else(not_found)?;
    let content_type = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("txt") => "text/plain; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => return Err(not_found()),
    };
    if method != Method::GET && method != Method::HEAD {
        return Err(api::reject_method().await);
    }
    let text = text.replace("%UPLOAD_MEGABYTES%", &MAX_UPLOAD_MEGABYTES.to_string());
    Ok(([(header::CONTENT_TYPE, content_type)], text).into_response())
}
