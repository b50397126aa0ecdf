//! The small images that the overlay consists of.

use tiny_skia::Pixmap;

use drawing::{Canvas, Fonts, Point, Rect};

/// The region that is reserved for a sprite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Slot {
    /// In whole pixels of the frame.
    pub rect: Rect,
    /// Pixels per design unit.
    pub zoom: f32,
}

/// Identifies a panel that the user can arrange.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PanelId {
    Main,
    /// The panel of the seat with this index.
    Seat(usize),
}

/// One rendered element, such as a panel or a notice.
#[derive(Clone, Debug, PartialEq)]
pub struct Sprite {
    /// The offset of its left edge in the frame.
    pub x: i32,
    /// The offset of its top edge in the frame.
    pub y: i32,
    /// Premultiplied RGBA. Alpha is below 50% only outside the rounded corners.
    pub pixmap: Pixmap,
    /// `None` for an element that is not a panel.
    pub panel_id: Option<PanelId>,
}

impl Sprite {
    pub fn get_bounds(&self) -> Rect {
        Rect::new(0.0, 0.0, self.pixmap.width() as f32, self.pixmap.height() as f32)
            .translate(Point::new(self.x as f32, self.y as f32))
    }
}

/// Calls `draw` to fill `outline`, which is in design units, and positions the result inside
/// `slot`, as near to `anchor` as possible. Returns `None` if it does not fit.
pub(super) fn draw_sprite(
    fonts: &Fonts,
    slot: Slot,
    outline: Rect,
    anchor: Point,
    draw: impl FnOnce(&mut Canvas),
) -> Option<Sprite> {
    let Slot { rect: region, zoom } = slot;
    let (width, height) = ((outline.width() * zoom).round(), (outline.height() * zoom).round());
    if width > region.width() || height > region.height() {
        return None;
    }
    let mut canvas = Canvas::new(fonts, (width as u32, height as u32), zoom)?;
    canvas.origin = outline.top_left() * -zoom;
    draw(&mut canvas);
    Some(Sprite {
        x: (anchor.x - width / 2.0).min(region.right - width).max(region.left) as i32,
        y: (anchor.y - height / 2.0).min(region.bottom - height).max(region.top) as i32,
        pixmap: canvas.into_pixmap(),
        panel_id: None,
    })
}
