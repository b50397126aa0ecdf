//! Image operations and neural inference, with no game logic.
//!
//! There are three coordinate spaces, all with y pointing down and pixel `(0, 0)` covering `0..1`:
//! a [`Frame`]'s pixels; the *units* of a [`Viewport`], which stay the same however large the subject
//! is drawn; and the pixels of a [`Patch`], a small region copied from the frame for analysis.

#![allow(
    missing_docs,
    reason = "an internal crate; a comment on `Rect::width` would only repeat its name"
)]

pub mod classifier;
mod colour;
pub mod detector;
mod float_plane;
mod frame;
pub mod glyph;
mod homography;
mod least_squares;
mod network;
mod patch;
mod plane;
pub mod recogniser;
pub mod spellings;
pub mod straight_edges;
pub mod text;
mod viewport;
pub mod warp;
mod white_point;
mod zone_cache;

pub use colour::{Colour, HsvRange};
pub use drawing::{Point, Rect};
pub use float_plane::FloatPlane;
pub use frame::{Frame, FrameError};
pub use homography::Homography;
pub use least_squares::solve_least_squares;
pub use opencv::{Error, Result};
pub use patch::Patch;
pub use plane::{Blob, Plane};
pub use viewport::Viewport;
pub use white_point::WhitePoint;
pub use zone_cache::ZoneCache;

/// Returns the median, or the upper of the two middle values.
pub fn compute_median(values: impl IntoIterator<Item = f32>) -> Option<f32> {
    let mut values: Vec<f32> = values.into_iter().collect();
    values.sort_unstable_by(f32::total_cmp);
    values.get(values.len() / 2).copied()
}
