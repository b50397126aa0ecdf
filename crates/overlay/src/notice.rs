//! Draws a notice: a heading above a few lines of text.

use super::free_space::find_cheapest;
use super::geometry::OverlayGeometry;
use super::settings::ClientLayout;
use super::sprite::{Slot, Sprite, draw_sprite};
use super::theme::{ERROR, QUIET};
use super::{obstacles, text, zoom};
use drawing::{Fonts, PaintColour, Point, Rect, TextStyle, Typeface};

/// A message that is drawn in a box of its own.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub heading: &'static str,
    pub text: String,
    /// Whether it reports a problem that the user must fix.
    pub is_error: bool,
}

const HEADING_SIZE: f32 = 11.0;
const TEXT_STYLE: TextStyle = TextStyle::new(Typeface::InterMedium, 10.5, PaintColour::WHITE);

/// In design units.
const PADDING: f32 = 8.0;
const LINE_HEIGHT: f32 = 13.5;
const WIDTHS: [f32; 4] = [320.0, 240.0, 180.0, 130.0];

/// The line counts to which a message may be truncated to fit. The terminal has the full text.
const LINE_LIMITS: [usize; 2] = [7, 3];

/// The cost of truncation: a fixed part, and a part that is divided by the remaining line count.
const TRUNCATION_COST: f32 = 2.0;
const SINGLE_LINE_TRUNCATION_COST: f32 = 8.0;
/// The cost of hiding a sprite: a fixed part, and a part multiplied by its height relative to the
/// notice's.
const HIDING_COST: f32 = 1.0;
const HIDING_COST_BY_HEIGHT: f32 = 4.0;

/// Draws `notice` where it covers no card or amount. It overlaps `other_sprites` only if there is
/// no other space.
pub(super) fn draw_notice(
    fonts: &Fonts,
    notice: &Notice,
    geometry: &OverlayGeometry,
    client: &ClientLayout,
    other_sprites: &[Sprite],
) -> Option<Sprite> {
    let space = obstacles::build_free_space(geometry, client, other_sprites);
    let wrap_to_width = |width| text::wrap_text(fonts, &notice.text, TEXT_STYLE, width);
    let mut candidates = Vec::new();
    for width in WIDTHS {
        let lines = wrap_to_width(width - 2.0 * PADDING);
        for count in LINE_LIMITS.map(|limit| limit.min(lines.len())) {
            let height = 2.0 * PADDING + LINE_HEIGHT * (count + 1) as f32;
            let outline = Rect::new(0.0, 0.0, width, height);
            let truncation_cost = if count < lines.len() {
                TRUNCATION_COST + SINGLE_LINE_TRUNCATION_COST / count as f32
            } else {
                0.0
            };
            for (zoom, zoom_cost) in zoom::list_steps(zoom::compute_default(geometry)) {
                let cost = |rect| {
                    truncation_cost
                        + zoom_cost
                        + space.compute_occlusion_cost(rect)
                        + compute_hiding_cost(rect, other_sprites)
                };
                let positions = space.list_positions(outline.scale(zoom)).into_iter();
                candidates.extend(
                    positions.map(|rect| (cost(rect), (Slot { rect, zoom }, outline, count))),
                );
            }
        }
    }
    let (_, (slot, outline, count)) = find_cheapest(candidates)?;
    let lines = text::truncate_lines(wrap_to_width(outline.width() - 2.0 * PADDING), count);
    draw_in_slot(fonts, notice, &lines, slot, outline)
}

/// Draws the whole `notice` for a window of its own. Each line of its text is a paragraph.
pub(super) fn draw_standalone_notice(fonts: &Fonts, notice: &Notice, zoom: f32) -> Option<Sprite> {
    const MAX_LINES: usize = 24;
    let paragraph = |line| text::wrap_text(fonts, line, TEXT_STYLE, WIDTHS[0] - 2.0 * PADDING);
    let lines = notice.text.lines().map(paragraph).collect::<Vec<_>>().join(&String::new());
    let lines = text::truncate_lines(lines, MAX_LINES);
    let height = 2.0 * PADDING + LINE_HEIGHT * (lines.len() + 1) as f32;
    let outline = Rect::new(0.0, 0.0, WIDTHS[0], height);
    let rect = Rect::new(0.0, 0.0, (WIDTHS[0] * zoom).ceil(), (height * zoom).ceil());
    draw_in_slot(fonts, notice, &lines, Slot { rect, zoom }, outline)
}

fn draw_in_slot(
    fonts: &Fonts,
    notice: &Notice,
    lines: &[String],
    slot: Slot,
    outline: Rect,
) -> Option<Sprite> {
    let text_width = outline.width() - 2.0 * PADDING;
    let theme = if notice.is_error { &ERROR } else { &QUIET };
    draw_sprite(fonts, slot, outline, slot.rect.centre(), |canvas| {
        let start = |row: usize| Point::new(PADDING, PADDING + LINE_HEIGHT * (row as f32 + 0.75));
        theme.draw_background(canvas, outline, 7.0);
        let heading = TextStyle::new(Typeface::InterSemiBold, HEADING_SIZE, theme.accent);
        canvas.draw_text(notice.heading, start(0), heading.with_max_width(text_width));
        for (row, line) in lines.iter().enumerate() {
            canvas.draw_text(line, start(row + 1), TEXT_STYLE.with_max_width(text_width));
        }
    })
}

/// Returns the cost of the sprites that `rect` would hide. It grows with their height, so the main
/// panel costs the most.
fn compute_hiding_cost(rect: Rect, other_sprites: &[Sprite]) -> f32 {
    let hidden =
        other_sprites.iter().map(Sprite::get_bounds).filter(|bounds| bounds.overlaps(rect));
    hidden.map(|bounds| HIDING_COST + HIDING_COST_BY_HEIGHT * bounds.height() / rect.height()).sum()
}
