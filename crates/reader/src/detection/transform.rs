//! The mapping from table units to a frame's pixels.

use vision::{Frame, Point, Rect, Viewport, WhitePoint};

/// The region of every table that contains white: names, amounts or cards.
const WHITE_ZONE: Rect = Rect::new(-640.0, -380.0, 640.0, 360.0);

#[derive(Clone, Copy, Debug)]
pub(crate) struct TableTransform {
    pub origin: Point,
    /// Pixels per unit, vertically.
    pub scale: f32,
    /// The ratio of the horizontal scale to the vertical scale.
    pub stretch: f32,
    pub white: WhitePoint,
}

impl TableTransform {
    /// Measures the white point on the table in `frame`.
    pub fn new(frame: &Frame, origin: Point, scale: f32, stretch: f32) -> Self {
        let plain = Self { origin, scale, stretch, white: WhitePoint::PURE };
        Self {
            white: WhitePoint::estimate(frame, plain.to_viewport(frame).to_frame(WHITE_ZONE)),
            ..plain
        }
    }

    pub fn to_viewport(self, frame: &Frame) -> Viewport<'_> {
        let Self { origin, scale, stretch, white } = self;
        Viewport { frame, origin, scale, stretch, white }
    }
}
