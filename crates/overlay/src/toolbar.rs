//! Draws the toolbar and the resize grips that are shown while the overlay is being arranged.

use super::geometry::OverlayGeometry;
use super::settings::{MainPanelItem, SeatCount, SeatPanelItem};
use super::sprite::{Slot, Sprite, draw_sprite};
use super::theme::OPAQUE;
use super::view::Toolbar;
use super::{statistics, zoom};
use drawing::{Align, Fonts, PaintColour, Point, Rect, TextStyle, Typeface};

/// In design units.
const WIDTH: f32 = 400.0;
const PADDING: f32 = 9.0;
const BUTTON_HEIGHT: f32 = 17.0;
const BUTTON_PADDING: f32 = 5.0;
const GAP: f32 = 3.0;
/// The width of the heading of a group of buttons.
const INDENT: f32 = 36.0;
const HEADER_HEIGHT: f32 = 38.0;
const GRIP_SIZE: f32 = 10.0;
/// The toolbar's zoom relative to the default zoom, which keeps it within the felt.
const ZOOM_FACTOR: f32 = 0.9;

const HINT: &str = "Drag to move, drag a corner to resize, or click to change the shape.";
const DARK: PaintColour = PaintColour::from_hex(0x14120a);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Button {
    MainPanelItem(MainPanelItem),
    SeatPanelItem(SeatPanelItem),
    /// Resets the arrangement, or undoes the last reset.
    Reset,
    Done,
}

fn get_label(item: MainPanelItem) -> &'static str {
    match item {
        MainPanelItem::Equity => "Equity",
        MainPanelItem::Cards => "Cards",
        MainPanelItem::Hand => "Hand",
        MainPanelItem::Outs => "Outs",
        MainPanelItem::ToCall => "Call",
        MainPanelItem::PotOdds => "Pot odds",
        MainPanelItem::Pot => "Pot",
        MainPanelItem::EffectiveStack => "Effective stack",
        MainPanelItem::BetShare => "Bet/pot",
        MainPanelItem::Spr => "SPR",
        MainPanelItem::M => "M",
    }
}

/// A button, its label, and whether it is highlighted.
type LabelledButton = (Button, &'static str, bool);

/// Draws the toolbar at the centre of the felt. Also returns its buttons, in the frame's pixels.
pub(super) fn draw_toolbar(
    fonts: &Fonts,
    toolbar: &Toolbar,
    geometry: &OverlayGeometry,
    has_main_panel: bool,
) -> Option<(Sprite, Vec<(Button, Rect)>)> {
    let style = |colour| TextStyle::new(Typeface::InterSemiBold, 10.5, colour);
    let main_panel_buttons = MainPanelItem::ALL.map(|item| {
        (Button::MainPanelItem(item), get_label(item), toolbar.main_panel_items.contains(&item))
    });
    let seat_panel_buttons = SeatPanelItem::iter_all()
        .filter(|&item| has_main_panel || item.is_statistic() || item == SeatPanelItem::Note)
        .map(|item| {
            (
                Button::SeatPanelItem(item),
                statistics::get_labels(item).1,
                toolbar.seat_panel_items.contains(&item),
            )
        });
    let groups = [("Panel", main_panel_buttons.to_vec()), ("Seats", seat_panel_buttons.collect())];

    let reset = if toolbar.can_undo_reset { "Undo" } else { "Reset" };
    let done = Rect::new(WIDTH - PADDING - 46.0, PADDING - 2.0, WIDTH - PADDING, PADDING + 18.0);
    let mut buttons: Vec<(LabelledButton, Rect)> = vec![
        ((Button::Done, "Done", true), done),
        ((Button::Reset, reset, false), done.translate(Point::new(-54.0, 0.0))),
    ];
    let mut headings = Vec::new();
    let mut top = PADDING + HEADER_HEIGHT;
    for (heading, group) in groups.into_iter().skip(usize::from(!has_main_panel)) {
        headings.push((heading, Point::new(PADDING, top + 12.5)));
        let mut left = PADDING + INDENT;
        for button in group {
            let width = fonts.measure_width(button.1, style(DARK)) + 2.0 * BUTTON_PADDING;
            if left + width > WIDTH - PADDING {
                (left, top) = (PADDING + INDENT, top + BUTTON_HEIGHT + GAP);
            }
            buttons.push((button, Rect::new(left, top, left + width, top + BUTTON_HEIGHT)));
            left += width + GAP;
        }
        top += BUTTON_HEIGHT + PADDING;
    }

    let outline = Rect::new(0.0, 0.0, WIDTH, top);
    let frame = geometry.get_frame_rect();
    let zoom =
        (zoom::compute_default(geometry) * ZOOM_FACTOR).max(zoom::MIN).min(frame.right / WIDTH);
    let sprite =
        draw_sprite(fonts, Slot { rect: frame, zoom }, outline, geometry.centre, |canvas| {
            OPAQUE.draw_background(canvas, outline, 9.0);
            let title = format!("Arranging all {} tables", SeatCount(geometry.plates.len()));
            let large = TextStyle::new(Typeface::InterSemiBold, 13.0, OPAQUE.text);
            canvas.draw_text(&title, Point::new(PADDING, PADDING + 12.5), large);
            let small = TextStyle::new(Typeface::InterMedium, 11.0, OPAQUE.label);
            canvas.draw_text(HINT, Point::new(PADDING, PADDING + 31.0), small);
            headings
                .iter()
                .for_each(|&(heading, position)| _ = canvas.draw_text(heading, position, small));
            for &((_, label, is_on), rect) in &buttons {
                let (fill, text_colour) =
                    if is_on { (OPAQUE.accent, DARK) } else { (OPAQUE.faint, OPAQUE.text) };
                canvas.fill_rounded_rect(rect, 4.0, fill);
                let position = rect.centre() + Point::new(0.0, 3.8);
                canvas.draw_text(label, position, style(text_colour).with_align(Align::Centre));
            }
        })?;
    let corner = sprite.get_bounds().top_left();
    let to_frame =
        |((button, ..), rect): (LabelledButton, Rect)| (button, rect.scale(zoom).translate(corner));
    Some((sprite, buttons.into_iter().map(to_frame).collect()))
}

/// Draws a border around `rect` with a resize grip at its bottom right. Also returns the grip, in
/// the frame's pixels.
pub(super) fn draw_selection_border(
    fonts: &Fonts,
    rect: Rect,
    geometry: &OverlayGeometry,
) -> Option<(Sprite, Rect)> {
    let side = (GRIP_SIZE * zoom::compute_default(geometry)).round();
    let overhang = (side / 2.0).floor();
    let right = (rect.right + overhang).min(geometry.size.0 as f32);
    let bottom = (rect.bottom + overhang).min(geometry.size.1 as f32);
    let grip = Rect::new(right - side, bottom - side, right, bottom);
    let bounds = rect.union(grip);
    let sprite =
        draw_sprite(fonts, Slot { rect: bounds, zoom: 1.0 }, bounds, bounds.centre(), |canvas| {
            canvas.stroke_rounded_rect(rect, overhang, 1.0, OPAQUE.accent);
            canvas.fill_rounded_rect(grip, 2.0, OPAQUE.accent);
            canvas.stroke_rounded_rect(grip, 2.0, 1.0, DARK);
        })?;
    Some((sprite, grip))
}
