//! Draws a seat panel.
//!
//! PokerStars allows statistics only as plain numbers, in three colours that do not change with the
//! hand. A seat panel therefore has one theme, and its statistics have fixed positions.

use super::main_panel_content::UNREAD;
use super::seat_panel_plan::{self, PADDING, ROW_HEIGHT, SeatPanelPlan};
use super::settings::{SeatPanelItem, SeatPanelShape};
use super::sprite::{Slot, Sprite, draw_sprite};
use super::statistics::{self, FormattedStatistic};
use super::text;
use super::theme::SEAT_PANEL;
use super::view::SeatPanelContent;
use drawing::{Align, Canvas, Fonts, PaintColour, Point, Rect, TextStyle, Typeface};
use poker::Field;

const RADIUS: f32 = 5.0;
/// The size of the marker on the edge that faces the panel's seat.
const MARKER_LENGTH: f32 = 24.0;
const MARKER_WIDTH: f32 = 2.0;
const SPACE: f32 = 5.0;
/// The distance from the bottom of a row to its baseline.
const DESCENT: f32 = 2.6;
/// An amount that would have to shrink below this scale is omitted, since the client shows it too.
const MIN_AMOUNT_SCALE: f32 = 0.8;
/// A name or note is omitted if less width than this remains.
const MIN_NOTE_WIDTH: f32 = 28.0;
const NOTE_STYLE: TextStyle = TextStyle::new(Typeface::InterMedium, 10.0, SEAT_PANEL.text);

/// Draws `content` in `slot`. Without statistics, the panel is as wide as its text and lies on the
/// side of the slot nearest to `plate`. If `fills_slot`, missing statistics are drawn as dashes.
pub(super) fn draw_seat_panel(
    fonts: &Fonts,
    content: &SeatPanelContent,
    items: &[SeatPanelItem],
    (shape, slot): (SeatPanelShape, Slot),
    plate: Rect,
    fills_slot: bool,
) -> Option<Sprite> {
    let plan = SeatPanelPlan::new(shape, items)?;
    if !fills_slot && (content.stats.is_none() || plan.cells.is_empty()) {
        let (spans, width) = lay_out_line(fonts, content, items, plan.size.x - 2.0 * PADDING.x);
        let row = Rect::new(0.0, 0.0, width, ROW_HEIGHT);
        let outline = row.inflate(PADDING.x, PADDING.y);
        let draw = |canvas: &mut Canvas| {
            SEAT_PANEL.draw_background(canvas, outline, RADIUS);
            draw_spans(canvas, &spans, row);
        };
        return draw_sprite(fonts, slot, outline, plate.centre(), draw)
            .filter(|_| !spans.is_empty());
    }
    let spans = plan.line.map(|row| (lay_out_line(fonts, content, items, row.width()), row));
    let spans = spans.filter(|((spans, _), _)| fills_slot || !spans.is_empty());
    let rows = plan.cells.iter().map(|(_, cell)| cell).chain(spans.iter().map(|(_, row)| row));
    let bottom = rows.map(|row| row.bottom).fold(0.0, f32::max) + PADDING.y;
    let outline = Rect::new(0.0, 0.0, plan.size.x, bottom);
    draw_sprite(fonts, slot, outline, slot.rect.top_left(), |canvas| {
        SEAT_PANEL.draw_background(canvas, outline, RADIUS);
        if !is_under(slot.rect, plate) {
            draw_seat_marker(
                canvas,
                outline,
                (plate.centre() - slot.rect.top_left()) * slot.zoom.recip(),
            );
        }
        for &(item, cell) in &plan.cells {
            let formatted =
                content.stats.as_ref().map(|stats| FormattedStatistic::new(item, &stats.counts));
            let label = seat_panel_plan::is_labelled(shape).then(|| statistics::get_labels(item).0);
            draw_statistic(
                canvas,
                item,
                &formatted.unwrap_or_else(FormattedStatistic::new_placeholder),
                label,
                cell,
            );
        }
        if let Some(((spans, width), row)) = &spans {
            draw_spans(canvas, spans, Rect::from_centre(row.centre(), *width, row.height()));
        }
    })
}

fn is_under(panel: Rect, plate: Rect) -> bool {
    panel.top >= plate.bottom && (plate.left..=plate.right).contains(&panel.centre().x)
}

/// Marks the edge or corner that faces `plate`, to show which seat the panel belongs to.
fn draw_seat_marker(canvas: &mut Canvas, outline: Rect, plate: Point) {
    let nearest = Rect::from_centre(plate, 0.0, 0.0).clamp_to(outline).centre();
    let Rect { left, top, right, bottom } = outline;
    let horizontal = outline.inflate(-MARKER_WIDTH, 0.0);
    let vertical = outline.inflate(0.0, -MARKER_WIDTH);
    let edges = [
        (plate.x < left, Rect { right: left + MARKER_WIDTH, ..vertical }),
        (plate.x > right, Rect { left: right - MARKER_WIDTH, ..vertical }),
        (plate.y < top, Rect { bottom: top + MARKER_WIDTH, ..horizontal }),
        (plate.y > bottom, Rect { top: bottom - MARKER_WIDTH, ..horizontal }),
    ];
    for (_, edge) in edges.into_iter().filter(|&(faces, _)| faces) {
        let marker = Rect::from_centre(nearest, MARKER_LENGTH, MARKER_LENGTH).clamp_to(edge);
        canvas.fill_rounded_rect(marker, 0.0, SEAT_PANEL.accent);
    }
}

fn draw_statistic(
    canvas: &mut Canvas,
    item: SeatPanelItem,
    formatted: &FormattedStatistic,
    label: Option<&str>,
    cell: Rect,
) {
    let centred =
        |style: TextStyle| style.with_align(Align::Centre).with_max_width(cell.width() - 2.0);
    let position = Point::new(cell.centre().x, cell.bottom - DESCENT);
    let style = match formatted.is_dimmed {
        true => TextStyle::new(Typeface::InterMedium, 12.0, SEAT_PANEL.label),
        false if item == SeatPanelItem::Hands => {
            TextStyle::new(Typeface::InterMedium, 12.0, SEAT_PANEL.accent)
        }
        false => TextStyle::new(Typeface::InterSemiBold, 12.0, SEAT_PANEL.text),
    };
    canvas.draw_text(&formatted.text, position, centred(style));
    if let Some(label) = label {
        let style = TextStyle::new(Typeface::InterSemiBold, 8.5, SEAT_PANEL.label);
        canvas.draw_text(label, Point { y: cell.top + 8.5, ..position }, centred(style));
    }
}

/// A text, its style, and its offset from the start of the line.
type TextSpan = (String, TextStyle, f32);

fn draw_spans(canvas: &mut Canvas, spans: &[TextSpan], row: Rect) {
    for (text, style, start) in spans {
        canvas.draw_text(text, Point::new(row.left + start, row.bottom - DESCENT - 0.4), *style);
    }
}

/// Lays out the position, amounts, name and note, as far as they fit into `max_width`. Returns the
/// spans and their total width.
fn lay_out_line(
    fonts: &Fonts,
    content: &SeatPanelContent,
    items: &[SeatPanelItem],
    max_width: f32,
) -> (Vec<TextSpan>, f32) {
    let bold = |colour: PaintColour| TextStyle::new(Typeface::InterSemiBold, 10.5, colour);
    let has = |item| items.contains(&item);
    let position = match content.position {
        Field::Read(position) => position.map(|name| name.to_string()),
        Field::Unread => Some("?".to_owned()),
    };
    let bet = match &content.bet {
        // Next to a stack, the bet needs a label.
        Field::Read(Some(bet)) if content.stack.is_some() => Some(format!("bet {bet}")),
        Field::Read(bet) => bet.clone(),
        Field::Unread => Some(UNREAD.to_owned()),
    };
    let position_colour = if content.is_in_hand { SEAT_PANEL.accent } else { SEAT_PANEL.label };
    let parts = [
        (position.filter(|_| has(SeatPanelItem::Position)), position_colour),
        (content.stack.clone(), SEAT_PANEL.text),
        (
            bet.filter(|_| has(SeatPanelItem::Bet)),
            if content.bet.is_unread() { SEAT_PANEL.label } else { SEAT_PANEL.text },
        ),
    ];
    let mut spans = Vec::new();
    let mut start = 0.0;
    for (text, colour) in parts {
        let Some(text) = text else { continue };
        let width = fonts.measure_width(&text, bold(colour));
        let remaining_width = max_width - start;
        if remaining_width >= MIN_AMOUNT_SCALE * width {
            spans.push((text, bold(colour).with_max_width(remaining_width), start));
            start += width.min(remaining_width) + SPACE;
        }
    }
    let name =
        content.stats.as_ref().filter(|_| content.shows_name).map(|stats| stats.name.as_str());
    let note = content.stats.as_ref().and_then(|stats| stats.note.as_deref());
    let note = note.filter(|_| has(SeatPanelItem::Note));
    for (text, style) in [(name, bold(SEAT_PANEL.label)), (note, NOTE_STYLE)] {
        let remaining_width = max_width - start;
        let Some(text) = text.filter(|_| remaining_width >= MIN_NOTE_WIDTH) else { continue };
        if let Some(first) =
            text::truncate_lines(text::wrap_text(fonts, text, style, remaining_width), 1).pop()
        {
            let width = fonts.measure_width(&first, style).min(remaining_width);
            spans.push((first, style.with_max_width(remaining_width), start));
            start += width + SPACE;
        }
    }
    (spans, (start - SPACE).max(0.0))
}
