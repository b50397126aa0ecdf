//! The players' names on their plates.
//!
//! A [`NameCutter`] copies each name's pixels out of a frame, which is cheap. [`NameImage::read`]
//! then takes a few milliseconds to give the most probable spellings, and a [`NameIndex`] matches
//! them to a known player. Two names can differ in one glyph, so an uncertain match gives no
//! player.

mod cutter;
mod image;
mod index;
mod letters;
mod region;
mod text;

pub use cutter::NameCutter;
pub use image::{NameImage, NameLine};
pub use index::NameIndex;
pub use text::NameText;
