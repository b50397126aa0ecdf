//! Draws anti-aliased shapes on a pixmap, in scalable units.

use image::{ImageBuffer, Pixel};
use tiny_skia::{BlendMode, FillRule, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};

use crate::{Fonts, Point, Rect, blend_over};

/// Red, green, blue and straight alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PaintColour(pub(crate) [u8; 4]);

impl PaintColour {
    pub const WHITE: Self = Self::from_hex(0xffffff);

    pub const fn from_hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue, u8::MAX])
    }

    pub const fn with_opacity(self, opacity: f32) -> Self {
        let [red, green, blue, _] = self.0;
        Self([red, green, blue, (opacity * 255.0) as u8])
    }

    fn to_paint(self) -> Paint<'static> {
        let [red, green, blue, alpha] = self.0;
        let mut paint = Paint::default();
        paint.set_color_rgba8(red, green, blue, alpha);
        paint
    }
}

/// A pixmap to draw on. A point `p` maps to the pixel `origin + p * zoom`.
pub struct Canvas<'a> {
    pub(crate) pixmap: Pixmap,
    pub(crate) fonts: &'a Fonts,
    pub zoom: f32,
    pub origin: Point,
}

impl<'a> Canvas<'a> {
    /// Creates a transparent canvas. Returns `None` if `width` or `height` is zero.
    pub fn new(fonts: &'a Fonts, (width, height): (u32, u32), zoom: f32) -> Option<Self> {
        Some(Self { pixmap: Pixmap::new(width, height)?, fonts, zoom, origin: Point::default() })
    }

    pub fn into_pixmap(self) -> Pixmap {
        self.pixmap
    }

    /// Composites the canvas onto `background`, an opaque RGB or RGBA image of the same size.
    pub fn composite_onto<P: Pixel<Subpixel = u8>>(self, background: &mut ImageBuffer<P, Vec<u8>>) {
        for (pixel, source) in background.pixels_mut().zip(self.pixmap.data().as_chunks().0) {
            if let [red, green, blue, ..] = pixel.channels_mut() {
                [*red, *green, *blue, _] = blend_over(*source, [*red, *green, *blue, u8::MAX]);
            }
        }
    }

    pub fn clear(&mut self, PaintColour([red, green, blue, alpha]): PaintColour) {
        self.pixmap.fill(tiny_skia::Color::from_rgba8(red, green, blue, alpha));
    }

    /// Fills a rounded rectangle. Its edges are snapped to whole pixels, which keeps them sharp.
    pub fn fill_rounded_rect(&mut self, rect: Rect, radius: f32, colour: PaintColour) {
        self.fill_path(build_rounded_path(self.snap_to_pixels(rect), radius * self.zoom), colour);
    }

    /// Fills a rounded rectangle without blending, which is much faster for a translucent `colour`.
    pub fn overwrite_rounded_rect(&mut self, rect: Rect, radius: f32, colour: PaintColour) {
        if let Some(path) = build_rounded_path(self.snap_to_pixels(rect), radius * self.zoom) {
            let paint = Paint { blend_mode: BlendMode::Source, ..colour.to_paint() };
            self.pixmap.fill_path(&path, &paint, FillRule::Winding, Transform::identity(), None);
        }
    }

    /// Strokes the inner edge of a rounded rectangle.
    pub fn stroke_rounded_rect(
        &mut self,
        rect: Rect,
        radius: f32,
        width: f32,
        colour: PaintColour,
    ) {
        let width = (width * self.zoom).round().max(1.0);
        let centre_line = self.snap_to_pixels(rect).inflate(-width / 2.0, -width / 2.0);
        if let Some(path) = build_rounded_path(centre_line, radius * self.zoom - width / 2.0) {
            let stroke = Stroke { width, ..Stroke::default() };
            self.pixmap.stroke_path(
                &path,
                &colour.to_paint(),
                &stroke,
                Transform::identity(),
                None,
            );
        }
    }

    pub fn fill_oval(&mut self, rect: Rect, colour: PaintColour) {
        let Rect { left, top, right, bottom } = rect.scale(self.zoom).translate(self.origin);
        let bounds = tiny_skia::Rect::from_ltrb(left, top, right, bottom);
        self.fill_path(bounds.and_then(PathBuilder::from_oval), colour);
    }

    /// Fills `shape`, a path in the unit square, scaled to `rect`.
    pub fn fill_shape(&mut self, shape: Option<Path>, rect: Rect, colour: PaintColour) {
        let rect = rect.scale(self.zoom).translate(self.origin);
        let transform =
            Transform::from_row(rect.width(), 0.0, 0.0, rect.height(), rect.left, rect.top);
        self.fill_path(shape.and_then(|path| path.transform(transform)), colour);
    }

    fn fill_path(&mut self, path: Option<Path>, colour: PaintColour) {
        if let Some(path) = path {
            let paint = colour.to_paint();
            self.pixmap.fill_path(&path, &paint, FillRule::Winding, Transform::identity(), None);
        }
    }

    /// Converts `rect` to whole pixels, with a width and height of at least 1.
    fn snap_to_pixels(&self, rect: Rect) -> Rect {
        let rect = rect.scale(self.zoom).translate(self.origin);
        let (left, top) = (rect.left.round(), rect.top.round());
        Rect::new(left, top, rect.right.round().max(left + 1.0), rect.bottom.round().max(top + 1.0))
    }
}

fn build_rounded_path(rect: Rect, radius: f32) -> Option<Path> {
    let Rect { left, top, right, bottom } = rect;
    let radius = radius.min(rect.width() / 2.0).min(rect.height() / 2.0).max(0.0);
    // The distance from a corner to the control points of the Bézier curve that best fits a quarter
    // circle.
    let control_offset = radius * 0.4477;
    let mut path = PathBuilder::new();
    path.move_to(left + radius, top);
    path.line_to(right - radius, top);
    path.cubic_to(right - control_offset, top, right, top + control_offset, right, top + radius);
    path.line_to(right, bottom - radius);
    path.cubic_to(
        right,
        bottom - control_offset,
        right - control_offset,
        bottom,
        right - radius,
        bottom,
    );
    path.line_to(left + radius, bottom);
    path.cubic_to(
        left + control_offset,
        bottom,
        left,
        bottom - control_offset,
        left,
        bottom - radius,
    );
    path.line_to(left, top + radius);
    path.cubic_to(left, top + control_offset, left + control_offset, top, left + radius, top);
    path.close();
    path.finish()
}
