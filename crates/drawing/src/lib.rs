//! Points and rectangles, and anti-aliased shapes and text on a pixmap. Nothing here is specific to
//! a game, and nothing needs OpenCV or a window system.

#![allow(
    missing_docs,
    reason = "an internal crate; a comment on `Rect::width` would only repeat its name"
)]

mod blend;
mod cache;
mod canvas;
mod geometry;
mod glyphs;
mod layers;
mod text;

pub use blend::blend_over;
pub use canvas::{Canvas, PaintColour};
pub use geometry::{Point, Rect};
pub use text::{Align, Fonts, TextStyle, Typeface};
