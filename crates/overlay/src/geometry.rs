//! The position of a table within its frame.

use drawing::{Point, Rect};

/// The regions of a table that the layout depends on, in the frame's pixels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OverlayGeometry {
    /// The frame's width and height.
    pub size: (u32, u32),
    /// The centre of the felt.
    pub centre: Point,
    /// Pixels per table unit.
    pub scale: f32,
    /// The plate of each seat, occupied or not.
    pub plates: Vec<Rect>,
    /// Every region in which a card, an amount or a button can appear.
    pub keep_clear: Vec<Rect>,
}

impl OverlayGeometry {
    /// Estimates the geometry of a frame of `size` in which no table was found.
    pub(crate) fn from_frame_size(size: (u32, u32)) -> Self {
        /// The size of a typical client window, in table units.
        const WINDOW_SIZE: Point = Point::new(1400.0, 960.0);
        /// The fraction of the window's width and height that the table fills.
        const TABLE_FRACTION: f32 = 0.7;
        let frame_size = Point::new(size.0 as f32, size.1 as f32);
        let centre = frame_size * 0.5;
        let table_size = frame_size * TABLE_FRACTION;
        Self {
            size,
            centre,
            scale: (frame_size.x / WINDOW_SIZE.x).min(frame_size.y / WINDOW_SIZE.y),
            plates: Vec::new(),
            keep_clear: vec![Rect::from_centre(centre, table_size.x, table_size.y)],
        }
    }

    /// Returns the bounds of the frame.
    pub fn get_frame_rect(&self) -> Rect {
        Rect::new(0.0, 0.0, self.size.0 as f32, self.size.1 as f32)
    }
}
