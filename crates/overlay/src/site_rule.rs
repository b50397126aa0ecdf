//! Draws the line that names the site's rule, such as "ACR forbids live odds: statistics only".

use super::auto_layout::LayoutInputs;
use super::free_space::find_cheapest;
use super::sprite::{Slot, Sprite, draw_sprite};
use super::theme::QUIET;
use super::{text, zoom};
use drawing::{Align, Fonts, Point, Rect, TextStyle, Typeface};

/// In design units.
const PADDING: f32 = 7.0;
const HEIGHT: f32 = 18.0;
const BASELINE: f32 = 12.5;
const STYLE: TextStyle =
    TextStyle::new(Typeface::InterMedium, 10.5, QUIET.text).with_align(Align::Centre);

/// The distance from the preferred position, in table units, that adds a cost of 1.
const UNIT_COST_DISTANCE: f32 = 3000.0;

/// Draws `rule` in free space near the main panel's preferred position. The position depends
/// only on `inputs` and the `reserved` regions, so it does not change during a hand.
pub(super) fn draw_site_rule(
    fonts: &Fonts,
    rule: &str,
    inputs: &LayoutInputs,
    reserved: impl Iterator<Item = Rect>,
) -> Option<Sprite> {
    let geometry = &inputs.geometry;
    let rule = text::replace_missing_glyphs(fonts, rule, STYLE);
    let outline = Rect::new(0.0, 0.0, fonts.measure_width(&rule, STYLE) + 2.0 * PADDING, HEIGHT);
    let preferred = geometry.centre + inputs.client.panel_position * geometry.scale;
    let mut space = inputs.build_free_space();
    reserved.for_each(|rect| space.reserve(rect));
    let zooms = zoom::list_steps(zoom::compute_default(geometry));
    let (_, slot) = zooms.into_iter().find_map(|(zoom, _)| {
        let size = outline.scale(zoom);
        let positions =
            space.list_positions(Rect::from_centre(preferred, size.width(), size.height()));
        find_cheapest(positions.into_iter().map(|rect| {
            let distance = rect.centre().distance_to(preferred) / geometry.scale;
            let cost = space.compute_occlusion_cost(rect) + distance / UNIT_COST_DISTANCE;
            (cost, Slot { rect, zoom })
        }))
    })?;
    draw_sprite(fonts, slot, outline, slot.rect.centre(), |canvas| {
        QUIET.draw_background(canvas, outline, 5.0);
        canvas.draw_text(&rule, Point::new(outline.centre().x, BASELINE), STYLE);
    })
}
