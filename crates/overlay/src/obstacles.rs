//! The regions of a frame that the overlay must not, or should not, cover.

use super::free_space::FreeSpace;
use super::geometry::OverlayGeometry;
use super::settings::{Anchor, ClientLayout, Control, ControlParent};
use super::sprite::Sprite;
use drawing::Rect;

/// The cost of covering another sprite.
const SPRITE_COST: f32 = 1.0;
/// The margin around a sprite in table units, and its minimum in pixels.
const MARGIN: f32 = 3.0;
const MIN_MARGIN: f32 = 1.0;

/// Reserves the cards, amounts and plates of `geometry`, and avoids the client's controls and `sprites`.
pub(super) fn build_free_space(
    geometry: &OverlayGeometry,
    client: &ClientLayout,
    sprites: &[Sprite],
) -> FreeSpace {
    let gap = (MARGIN * geometry.scale).round().max(MIN_MARGIN);
    let mut space = FreeSpace::new(geometry.size, gap);
    geometry.plates.iter().chain(&geometry.keep_clear).for_each(|&rect| space.reserve(rect));
    for &control in &client.controls {
        for area in locate_control(control, geometry) {
            space.avoid(area, control.cost.0);
        }
    }
    sprites
        .iter()
        .for_each(|sprite| space.avoid(sprite.get_bounds().inflate(gap, gap), SPRITE_COST));
    space
}

/// Returns the regions of `control` in the frame: one, or one for each plate.
fn locate_control(control: Control, geometry: &OverlayGeometry) -> Vec<Rect> {
    let window = [geometry.get_frame_rect()];
    let parents = match control.of {
        ControlParent::Window => &window[..],
        ControlParent::EachPlate => &geometry.plates,
        ControlParent::FirstPlate => geometry.plates.get(..1).unwrap_or_default(),
    };
    let [left, top, right, bottom] = control.area.0.map(|offset| offset * geometry.scale);
    (parents.iter().map(|&parent| get_anchor_rect(parent, control.at)))
        .map(|anchor| {
            Rect::new(
                anchor.left + left,
                anchor.top + top,
                anchor.right + right,
                anchor.bottom + bottom,
            )
        })
        .collect()
}

/// Returns a corner or an edge of the rectangle, as a rectangle with no area.
fn get_anchor_rect(Rect { left, top, right, bottom }: Rect, anchor: Anchor) -> Rect {
    match anchor {
        Anchor::Left => Rect::new(left, top, left, bottom),
        Anchor::Top => Rect::new(left, top, right, top),
        Anchor::Right => Rect::new(right, top, right, bottom),
        Anchor::Bottom => Rect::new(left, bottom, right, bottom),
        Anchor::TopLeft => Rect::new(left, top, left, top),
        Anchor::TopRight => Rect::new(right, top, right, top),
        Anchor::BottomLeft => Rect::new(left, bottom, left, bottom),
        Anchor::BottomRight => Rect::new(right, bottom, right, bottom),
    }
}
