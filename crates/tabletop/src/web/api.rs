//! Image uploads and responses, and re-exports of the `web` crate's request types.

use std::io::Cursor;
use std::ops::Deref;

use axum::extract::{FromRequest, Request};
use image::codecs::jpeg::JpegEncoder;

use vision::Frame;
pub(super) use web::{ApiError, JsonBody, Params, run_blocking};

const JPEG_QUALITY: u8 = 80;

/// Encodes `frame` as a JPEG. CPU-bound: call it within [`run_blocking`].
pub(super) fn encode_jpeg(frame: &Frame) -> Result<Vec<u8>, ApiError> {
    let mut jpeg = Vec::new();
    JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY)
        .encode_image(&frame.to_image())
        .map_err(ApiError::internal)?;
    Ok(jpeg)
}

/// A request body that holds one image file.
pub(super) struct ImageUpload(web::Upload);

impl ImageUpload {
    /// Decodes the image. CPU-bound: call it within [`run_blocking`].
    pub fn decode(&self) -> Result<Frame, ApiError> {
        Frame::decode(Cursor::new(&self.bytes)).map_err(ApiError::input)
    }
}

impl Deref for ImageUpload {
    type Target = web::Upload;

    fn deref(&self) -> &web::Upload {
        &self.0
    }
}

impl<S: Sync> FromRequest<S> for ImageUpload {
    type Rejection = ApiError;

    async fn from_request(request: Request, state: &S) -> Result<Self, ApiError> {
        web::Upload::from_request(request, state).await.map(Self)
    }
}
