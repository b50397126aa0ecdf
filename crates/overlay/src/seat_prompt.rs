//! Draws the prompt that asks where the client displays the player's own seat.

use super::auto_layout::{LayoutInputs, measure_gap};
use super::free_space::{FreeSpace, find_cheapest};
use super::geometry::OverlayGeometry;
use super::sprite::{Slot, Sprite, draw_sprite};
use super::theme::OPAQUE;
use super::zoom;
use drawing::{Align, Fonts, Point, Rect, TextStyle, Typeface};

const QUESTION: &str = "Where do you sit? Click your seat to see the statistics.";
const SEAT_LABEL: &str = "I sit here";
const VARIES_LABEL: &str = "My seat varies";

/// In design units.
const PADDING: f32 = 8.0;
const HEIGHT: f32 = 22.0;
const BASELINE: f32 = 15.0;
const QUESTION_STYLE: TextStyle = TextStyle::new(Typeface::InterMedium, 11.0, OPAQUE.text);
const BUTTON_STYLE: TextStyle = TextStyle::new(Typeface::InterSemiBold, 11.0, OPAQUE.accent);

/// The player's answer to the seat prompt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SeatAnswer {
    /// The index of the player's seat, counted clockwise from 0 at the bottom centre.
    Seat(usize),
    /// The player has no preferred seat.
    Varies,
}

/// The options of the seat prompt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct SeatPrompt {
    pub offers_varies: bool,
}

impl SeatPrompt {
    /// Draws a button at each plate, then the question, and returns each sprite with its answer.
    ///
    /// A seat's button lies on the upper edge of its plate if there is no free space next to the
    /// plate, so that every seat can be chosen at any table size.
    pub fn draw(self, fonts: &Fonts, inputs: &LayoutInputs) -> Vec<(Option<SeatAnswer>, Sprite)> {
        let geometry = &inputs.geometry;
        let mut space = inputs.build_free_space();
        let mut sprites = Vec::new();
        let mut add_label = |answer: Option<SeatAnswer>, text, anchor, plate| {
            let style = if answer.is_some() { BUTTON_STYLE } else { QUESTION_STYLE };
            let outline =
                Rect::new(0.0, 0.0, fonts.measure_width(text, style) + 2.0 * PADDING, HEIGHT);
            let Some(slot) = find_slot(&space, geometry, outline, anchor, plate) else { return };
            let sprite = draw_sprite(fonts, slot, outline, anchor, |canvas| {
                OPAQUE.draw_background(canvas, outline, 6.0);
                let position = Point::new(outline.centre().x, BASELINE);
                canvas.draw_text(text, position, style.with_align(Align::Centre));
            });
            sprite.iter().for_each(|sprite| space.reserve(sprite.get_bounds()));
            sprites.extend(sprite.map(|sprite| (answer, sprite)));
        };
        for (index, &plate) in geometry.plates.iter().enumerate() {
            let anchor = Point::new(plate.centre().x, plate.bottom);
            add_label(Some(SeatAnswer::Seat(index)), SEAT_LABEL, anchor, Some(plate));
        }
        let top_centre = Point::new(geometry.centre.x, 0.0);
        add_label(None, QUESTION, top_centre, None);
        if self.offers_varies {
            add_label(Some(SeatAnswer::Varies), VARIES_LABEL, top_centre, None);
        }
        sprites
    }
}

/// Finds the free slot for `outline` that is nearest to `anchor`. With a `plate`, the slot must be
/// adjacent to it, and the fallback is the plate's upper edge.
fn find_slot(
    space: &FreeSpace,
    geometry: &OverlayGeometry,
    outline: Rect,
    anchor: Point,
    plate: Option<Rect>,
) -> Option<Slot> {
    let zooms = zoom::list_steps(zoom::compute_default(geometry));
    let free_slot = zooms.into_iter().find_map(|(zoom, _)| {
        let size = outline.scale(zoom);
        let is_adjacent = |&rect: &Rect| {
            plate.is_none_or(|plate| {
                let is_in_column = (plate.left..=plate.right).contains(&rect.centre().x);
                is_in_column && measure_gap(rect, plate) < size.height() / 2.0
            })
        };
        let positions =
            space.list_positions(Rect::from_centre(anchor, size.width(), size.height()));
        let candidates = positions.into_iter().filter(is_adjacent);
        find_cheapest(
            candidates.map(|rect| (rect.centre().distance_to(anchor), Slot { rect, zoom })),
        )
    });
    free_slot.map(|(_, slot)| slot).or_else(|| {
        let plate = plate?;
        let size = outline.scale(zoom::MIN);
        let centre = Point::new(plate.centre().x, plate.top);
        let rect = Rect::from_centre(centre, size.width() + 2.0, size.height() + 2.0);
        Some(Slot { rect: rect.clamp_to(geometry.get_frame_rect()), zoom: zoom::MIN })
    })
}
