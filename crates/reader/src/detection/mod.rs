//! Locates a table and its seats: by fitting a profile, which is fast, or from the recognised text of its plates.

pub(crate) mod felt_edge;
pub(crate) mod generic;
pub(crate) mod location;
pub(crate) mod profile_fit;
pub(crate) mod transform;

pub use generic::summary::{DetectionSummary, summarise_detections};

/// The minimum width and height of a frame with a legible table, in pixels.
const MIN_FRAME_SIDE: u32 = 120;
