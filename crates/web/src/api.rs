//! Errors as JSON, request extractors with size limits, and worker threads for blocking jobs.

use std::fmt::Display;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Query, Request};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use serde::de::DeserializeOwned;
use tokio::sync::{Semaphore, SemaphorePermit};

/// Large enough for a phone's 50-megapixel JPEG.
pub const MAX_UPLOAD_MEGABYTES: usize = 32;
pub(super) const MAX_UPLOAD_BYTES: usize = MAX_UPLOAD_MEGABYTES * 1_000_000;
const UPLOAD_TIMEOUT: Duration = Duration::from_secs(120);

// These limit memory use: further requests wait for a permit.
static UPLOAD_PERMITS: Semaphore = Semaphore::const_new(8);
static WORKER_PERMITS: Semaphore = Semaphore::const_new(2);

/// Sent as `{"error": message}`. The page shows the message as a sentence.
#[derive(Debug)]
pub struct ApiError {
    status: StatusCode,
    message: String,
}

impl ApiError {
    /// An error with any status code.
    pub fn new(status: StatusCode, cause: impl Display) -> Self {
        Self { status, message: cause.to_string() }
    }

    /// Status 422: the request is well-formed, but its content is invalid.
    pub fn input(cause: impl Display) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, cause)
    }

    /// Status 500. Also logs `cause`.
    pub fn internal(cause: impl Display) -> Self {
        log::error!("{cause}");
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, cause)
    }

    pub(super) fn upload_too_large() -> Self {
        let cause = format!("the upload is larger than the limit of {MAX_UPLOAD_MEGABYTES} MB");
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, cause)
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        (self.status, axum::Json(serde_json::json!({ "error": self.message }))).into_response()
    }
}

pub(super) async fn reject_method() -> ApiError {
    ApiError::new(StatusCode::METHOD_NOT_ALLOWED, "this route does not accept that HTTP method")
}

/// Runs a CPU-bound or blocking `job` on a worker thread, once a worker permit is available.
pub async fn run_blocking<T: Send + 'static>(
    job: impl FnOnce() -> Result<T, ApiError> + Send + 'static,
) -> Result<T, ApiError> {
    let permit = WORKER_PERMITS.acquire().await.map_err(ApiError::internal)?;
    let task = tokio::task::spawn_blocking(move || {
        // The job holds the permit even if the request is cancelled.
        let _permit = permit;
        job()
    });
    task.await.map_err(ApiError::internal)?
}

/// A request body that contains the raw bytes of a file.
pub struct Upload {
    /// The file's contents.
    pub bytes: Bytes,
    _permit: SemaphorePermit<'static>,
}

impl<S: Sync> FromRequest<S> for Upload {
    type Rejection = ApiError;

    async fn from_request(mut request: Request, _: &S) -> Result<Self, ApiError> {
        let permit = UPLOAD_PERMITS.acquire().await.map_err(ApiError::internal)?;
        axum::extract::DefaultBodyLimit::max(MAX_UPLOAD_BYTES).apply(&mut request);
        match tokio::time::timeout(UPLOAD_TIMEOUT, Bytes::from_request(request, &())).await {
            Ok(Ok(bytes)) => Ok(Self { bytes, _permit: permit }),
            Ok(Err(rejection)) if rejection.status() == StatusCode::PAYLOAD_TOO_LARGE => {
                Err(ApiError::upload_too_large())
            }
            Ok(Err(rejection)) => Err(ApiError::new(rejection.status(), rejection.body_text())),
            Err(_) => Err(ApiError::new(StatusCode::REQUEST_TIMEOUT, "the upload timed out")),
        }
    }
}

/// A JSON body. Unlike axum's extractor, it reports a rejection as JSON.
pub struct JsonBody<T>(pub T);

impl<S: Sync, T: DeserializeOwned> FromRequest<S> for JsonBody<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, _: &S) -> Result<Self, ApiError> {
        match axum::Json::from_request(request, &()).await {
            Ok(axum::Json(value)) => Ok(Self(value)),
            Err(rejection) => Err(ApiError::new(rejection.status(), rejection.body_text())),
        }
    }
}

/// A query string. Unlike axum's extractor, it reports a rejection as JSON.
pub struct Params<T>(pub T);

impl<S: Sync, T: DeserializeOwned> FromRequestParts<S> for Params<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, ApiError> {
        match Query::try_from_uri(&parts.uri) {
            Ok(Query(value)) => Ok(Self(value)),
            Err(rejection) => Err(ApiError::new(rejection.status(), rejection.body_text())),
        }
    }
}
