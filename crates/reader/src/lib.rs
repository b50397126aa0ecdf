//! Converts one frame to one [`Reading`], in three stages.
//!
//! 1. [`detection`] locates the table and its seats, by fitting a profile or from the text on its plates.
//! 2. `recognition` reads each field from its region: with templates, or with a network where those fail.
//! 3. `validation` applies the rules of poker, and leaves unread whatever violates them.
//!
//! [`calibration`] generates a TOML [`profile`] from a network reading, so that later frames of the
//! same theme need templates only.

#![allow(missing_docs, reason = "an internal crate; the files in config/ explain the keys")]

pub mod calibration;
pub mod detection;
mod geometry;
pub mod inspect;
pub mod layers;
pub mod names;
mod network_reading;

mod observation;
pub mod profile;
mod reader;
mod reading;
mod recognition;
mod scored;
mod trace;
mod validation;

pub use geometry::TableGeometry;
pub use network_reading::NetworkReading;
pub use reader::{ReadError, Reader};
pub use reading::Reading;
pub use recognition::title::recognise_title;
pub use validation::Confidence;
