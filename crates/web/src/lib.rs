//! The server code that the review page and the tabletop page share: embedded files, the access
//! token, the Host and Origin checks, and errors as JSON.

mod access;
mod api;
mod assets;
mod download;
mod guard;
mod token;
mod upload;

use std::io;
use std::net::TcpListener;
use std::sync::Arc;

use axum::{Router, middleware};
use include_dir::Dir;

pub use access::AccessPolicy;
pub use api::{ApiError, JsonBody, MAX_UPLOAD_MEGABYTES, Params, Upload, run_blocking};
pub use download::stream_download;
pub use token::{AccessToken, TokenError};
pub use upload::write_body_to_file;

/// Combines `routes` with `files`, which are served at every other path. Every request must pass
/// the Host and Origin checks and satisfy `policy`.
pub fn build_site(routes: Router, files: &'static Dir<'static>, policy: AccessPolicy) -> Router {
    routes
        .fallback(move |method, uri| assets::serve_asset(files, method, uri))
        .method_not_allowed_fallback(api::reject_method)
        .layer(middleware::from_fn_with_state(Arc::new(policy), guard::guard_request))
}

/// Serves a site from [`build_site`] over plain HTTP until the future is dropped.
pub async fn serve_site(listener: TcpListener, site: Router) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    axum::serve(tokio::net::TcpListener::from_std(listener)?, site).await
}
