//! Reads a game of chess from the photos of a fixed camera.
//!
//! [`location`] locates the board and rectifies it into a [`top_view`]. [`board_model`] learns the
//! appearance of the board and its pieces from the start position. Each later photo then gets a
//! [`segmentation`], against which [`evidence`] scores a position. [`beam`] keeps the best
//! sequences of legal moves, and [`tracker`] runs these stages for each photo.
//!
//! There are three coordinate spaces, all with y pointing down: a photo's pixels; the *lattice*, which
//! counts squares; and the pixels of a *view*, the rectified board with a8 at the top left.

mod beam;
mod board_detection;
mod board_model;
mod change;
mod colour_model;
mod error;
mod evidence;
mod interpolation;
mod lattice;
mod location;
mod log_colour;
mod move_photo;
mod occlusion;
mod segmentation;
mod silhouettes;
#[cfg(test)]
mod tests;
mod top_view;
mod tracker;

pub(crate) use beam::Ply;
pub(crate) use board_model::{StartPhotos, find_empty_board};
pub(crate) use error::RecognitionError;
pub(crate) use tracker::GameTracker;
