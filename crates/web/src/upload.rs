//! Streams a request body of any size to a file, in constant memory.

use std::future::poll_fn;
use std::io;
use std::path::Path;
use std::pin::Pin;

use axum::body::Body;
use futures_core::Stream;
use tokio::io::AsyncWriteExt;

use super::api::ApiError;

/// Writes `body` to a new file at `path`. The route must use PUT, which has no upload limit.
pub async fn write_body_to_file(body: Body, path: &Path) -> Result<(), ApiError> {
    let map_io_error =
        |error: io::Error| ApiError::internal(format!("cannot store the upload: {error}"));
    let mut file = tokio::fs::File::create_new(path).await.map_err(map_io_error)?;
    let mut chunks = body.into_data_stream();
    while let Some(chunk) = poll_fn(|context| Pin::new(&mut chunks).poll_next(context)).await {
        file.write_all(&chunk.map_err(ApiError::input)?).await.map_err(map_io_error)?;
    }
    file.flush().await.map_err(map_io_error)
}
