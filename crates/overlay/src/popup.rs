//! Draws the pop-up of a seat panel: all of the player's statistics with their counts, and the note.

use super::auto_layout::{LayoutInputs, measure_gap};
use super::free_space::{FreeSpace, find_cheapest};
use super::settings::SeatPanelItem;
use super::sprite::{Slot, Sprite, draw_sprite};
use super::statistics::{self, FormattedStatistic, SeatStats};
use super::theme::{OPAQUE, SEAT_PANEL};
use super::{text, zoom};
use drawing::{Align, Canvas, Fonts, Point, Rect, TextStyle, Typeface};
use history::stats::Stat;

/// In design units.
const WIDTH: f32 = 226.0;
const PADDING: f32 = 9.0;
const LINE_HEIGHT: f32 = 14.0;
const COUNTS_WIDTH: f32 = 70.0;
const MAX_NOTE_LINES: usize = 4;
const STYLE: TextStyle = TextStyle::new(Typeface::InterMedium, 11.0, SEAT_PANEL.text);

/// The distance from the seat panel, in table units, that costs as much as lying entirely on cards
/// and amounts.
const UNIT_COST_DISTANCE: f32 = 500.0;

/// Draws the pop-up near `seat_panel` without overlapping it, and over as few cards and amounts as
/// possible.
pub(super) fn draw_popup(
    fonts: &Fonts,
    (stats, is_hero): (&SeatStats, bool),
    inputs: &LayoutInputs,
    seat_panel: Rect,
) -> Option<Sprite> {
    let note = stats.note.as_deref().unwrap_or_default();
    let note = text::truncate_lines(
        text::wrap_text(fonts, note, STYLE, WIDTH - 2.0 * PADDING),
        MAX_NOTE_LINES,
    );
    let line_count = 2 + Stat::ALL.len() + note.len();
    let outline = Rect::new(0.0, 0.0, WIDTH, 2.0 * PADDING + LINE_HEIGHT * line_count as f32);
    let geometry = &inputs.geometry;
    let mut space = FreeSpace::new(geometry.size, 2.0);
    space.reserve(seat_panel);
    geometry.keep_clear.iter().for_each(|&rect| space.avoid(rect, 1.0));
    let slot =
        zoom::list_steps(zoom::compute_default(geometry)).into_iter().find_map(|(zoom, _)| {
            let size = outline.scale(zoom);
            let positions = space.list_positions(Rect::from_centre(
                seat_panel.centre(),
                size.width(),
                size.height(),
            ));
            let cost = |rect| {
                space.compute_occlusion_cost(rect)
                    + measure_gap(rect, seat_panel) / (UNIT_COST_DISTANCE * geometry.scale)
            };
            find_cheapest(positions.into_iter().map(|rect| (cost(rect), Slot { rect, zoom })))
        });
    let slot = slot?.1;
    draw_sprite(fonts, slot, outline, slot.rect.centre(), |canvas| {
        OPAQUE.draw_background(canvas, outline, 7.0);
        let name = TextStyle::new(Typeface::InterSemiBold, 12.0, SEAT_PANEL.text);
        let heading = text::replace_missing_glyphs(fonts, &stats.name, name);
        canvas.draw_text(&heading, get_line_start(0), name.with_max_width(WIDTH - 2.0 * PADDING));
        let hands = match stats.counts.hands {
            1 => "1 hand".to_owned(),
            count => format!("{count} hands"),
        };
        let scope = if is_hero { " this session" } else { "" };
        canvas.draw_text(
            &(hands + scope),
            get_line_start(1),
            TextStyle::new(Typeface::InterMedium, 11.0, SEAT_PANEL.accent),
        );
        for (row, stat) in (2..).zip(Stat::ALL) {
            draw_statistic(canvas, stats, stat, get_line_start(row));
        }
        for (row, line) in (2 + Stat::ALL.len()..).zip(&note) {
            let style = TextStyle::new(Typeface::InterMedium, 11.0, SEAT_PANEL.accent);
            canvas.draw_text(
                line,
                get_line_start(row),
                style.with_max_width(WIDTH - 2.0 * PADDING),
            );
        }
    })
}

fn get_line_start(row: usize) -> Point {
    Point::new(PADDING, PADDING + LINE_HEIGHT * (row as f32 + 0.75))
}

fn draw_statistic(canvas: &mut Canvas, stats: &SeatStats, stat: Stat, position: Point) {
    let item = SeatPanelItem::Stat(stat);
    let [count, opportunities] = stats.counts[stat];
    let FormattedStatistic { text, is_dimmed } = FormattedStatistic::new(item, &stats.counts);
    canvas.draw_text(statistics::get_labels(item).1, position, STYLE);
    let percentage = if opportunities > 0 { text + "%" } else { text };
    let style = TextStyle::new(
        Typeface::InterSemiBold,
        11.0,
        if is_dimmed { SEAT_PANEL.label } else { SEAT_PANEL.text },
    );
    let right = WIDTH - PADDING;
    canvas.draw_text(
        &percentage,
        Point { x: right - COUNTS_WIDTH, ..position },
        style.with_align(Align::Right),
    );
    let style =
        TextStyle::new(Typeface::InterMedium, 10.5, SEAT_PANEL.label).with_align(Align::Right);
    let counts = format!("{count} of {opportunities}");
    canvas.draw_text(
        &counts,
        Point { x: right, ..position },
        style.with_max_width(COUNTS_WIDTH - 6.0),
    );
}
