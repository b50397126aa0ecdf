//! Draws the main panel.

use super::main_panel_content::{EquityContent, HandContent, MainPanelContent, MetricCell, UNREAD};
use super::main_panel_plan::{BOARD_WIDTH_FRACTION, MainPanelPlan};
use super::settings::{MainPanelItem, MainPanelShape};
use super::sprite::{Slot, Sprite, draw_sprite};
use super::suits;
use super::theme::{self, Theme};
use drawing::{Align, Canvas, Fonts, PaintColour, Point, Rect, TextStyle, Typeface};
use poker::{Card, Field, Rank};

/// The placeholder for a metric that does not apply, such as the pot odds when checking is free.
const NOT_APPLICABLE: &str = "–";
const RADIUS: f32 = 9.0;
/// If a line would have to shrink below this scale, a shorter phrase is used.
const MIN_TEXT_SCALE: f32 = 0.85;
/// The height of the equity block below the baseline of its large percentage.
const EQUITY_FOOTER_HEIGHT: f32 = 32.0;
/// The gaps between two cards and between two cells.
const CARD_GAP: f32 = 1.5;
const CELL_GAP: f32 = 6.0;

/// Draws `content` in `slot`. While hero is not in a hand, and unless `fills_slot`, the panel is
/// compact and lies in the corner of the slot that is furthest from the felt's `centre`.
pub(super) fn draw_main_panel(
    fonts: &Fonts,
    (content, items): (&MainPanelContent, &[MainPanelItem]),
    theme: &Theme,
    (shape, slot): (MainPanelShape, Slot),
    centre: Point,
    fills_slot: bool,
) -> Option<Sprite> {
    let is_compact = !content.is_in_hand && !fills_slot;
    let plan = match is_compact {
        true => MainPanelPlan::new_compact(items, slot.rect.width() / slot.zoom)?,
        false => MainPanelPlan::new(shape, items)?,
    };
    let outline = Rect::new(0.0, 0.0, plan.size.x, plan.size.y);
    let outwards = centre + (slot.rect.centre() - centre) * 2.0;
    draw_sprite(fonts, slot, outline, outwards, |canvas| {
        theme.draw_background(canvas, outline, RADIUS);
        let mut painter = Painter { canvas, theme };
        plan.equity.into_iter().for_each(|block| painter.draw_equity(&content.equity, block));
        if let Some(row) = plan.cards {
            let board = if is_compact { row.width() } else { row.width() * BOARD_WIDTH_FRACTION };
            painter.draw_cards(&content.board, 5, Rect { left: row.right - board, ..row });
            if !is_compact {
                painter.draw_cards(
                    &content.hole_cards,
                    2,
                    Rect { right: row.left + board * 0.4, ..row },
                );
            }
        }
        painter.draw_hand(&content.hand, &plan);
        for &(kind, cell) in &plan.cells {
            if let Some(metric) = content.metrics.iter().find(|metric| metric.kind == kind) {
                painter.draw_metric(metric, cell);
            }
        }
    })
}

struct Painter<'a, 'fonts> {
    canvas: &'a mut Canvas<'fonts>,
    theme: &'a Theme,
}

impl Painter<'_, '_> {
    fn get_label_style(&self) -> TextStyle {
        TextStyle::new(Typeface::InterSemiBold, 9.5, self.theme.label).with_tracking(0.02)
    }

    fn draw_equity(&mut self, equity: &EquityContent, block: Rect) {
        let baseline = block.bottom - EQUITY_FOOTER_HEIGHT;
        let bar = Rect { top: baseline + 3.5, bottom: baseline + 6.5, ..block };
        let label = self.get_label_style().with_align(Align::Right);
        let label_width = self.canvas.draw_text("EQUITY", Point::new(block.right, baseline), label);
        self.canvas.fill_rounded_rect(bar, bar.height(), self.theme.faint);
        if let Some(percentage) = &equity.percentage {
            let region = Rect { right: block.right - label_width - 3.0, bottom: baseline, ..block };
            self.draw_percentage(&percentage.text, region);
            let accent = self.theme.accent;
            for (fraction, colour) in
                [(percentage.bar[1], accent.with_opacity(0.4)), (percentage.bar[0], accent)]
            {
                if fraction > 0.0 {
                    let filled = Rect { right: bar.left + bar.width() * fraction, ..bar };
                    self.canvas.fill_rounded_rect(filled, bar.height(), colour);
                }
            }
        }
        let lines =
            [(&equity.opponents, 11.0, self.theme.text), (&equity.detail, 10.0, self.theme.label)];
        for ((text, size, colour), above_bottom) in lines.into_iter().zip([14.0, 2.0]) {
            let style =
                TextStyle::new(Typeface::InterMedium, size, colour).with_max_width(block.width());
            self.canvas.draw_text(text, Point::new(block.left, block.bottom - above_bottom), style);
        }
    }

    /// Draws the digits of `text` large, and its prefix and percent sign small.
    fn draw_percentage(&mut self, text: &str, region: Rect) {
        let size = region.height() * 1.15;
        let number = text.trim_start_matches(|sign: char| !sign.is_ascii_digit());
        let digits = number.trim_end_matches('%');
        let large = TextStyle::new(Typeface::InterSemiBold, size, self.theme.text);
        let small = TextStyle::new(Typeface::InterMedium, size * 0.5, self.theme.label);
        let sign = &text[..text.len() - number.len()];
        let mut position = Point::new(region.left, region.bottom);
        position.x += self.canvas.draw_text(sign, position - Point::new(0.0, size * 0.2), small);
        let rest = region.right - position.x - self.canvas.measure_text_width("%", small) - 2.0;
        position.x += self.canvas.draw_text(
            digits,
            position,
            large.with_tracking(-0.025).with_max_width(rest),
        ) + 2.0;
        self.canvas.draw_text("%", position, small);
    }

    /// Draws a row of `slot_count` cards. If they are unread, one placeholder spans the row.
    fn draw_cards(&mut self, cards: &Field<Vec<Card>>, slot_count: usize, row: Rect) {
        let pitch = row.width() / slot_count as f32;
        let radius = pitch * 0.16;
        let Field::Read(cards) = cards else {
            self.canvas.stroke_rounded_rect(row, radius, 1.0, self.theme.label.with_opacity(0.6));
            let style = TextStyle::new(Typeface::InterMedium, 12.0, self.theme.label);
            let style = style.with_align(Align::Centre).with_max_width(row.width() - 4.0);
            self.canvas.draw_text(UNREAD, row.centre() + Point::new(0.0, 4.0), style);
            return;
        };
        for index in 0..slot_count {
            let left = row.left + index as f32 * pitch;
            let slot = Rect { left, right: left + pitch - CARD_GAP, ..row };
            match cards.get(index) {
                Some(&card) => self.draw_card(card, slot, radius),
                None => self.canvas.draw_cached(("no card", self.theme.faint), slot, |canvas| {
                    canvas.stroke_rounded_rect(slot, radius, 1.0, self.theme.faint);
                }),
            }
        }
    }

    fn draw_card(&mut self, card: Card, rect: Rect, radius: f32) {
        let height = rect.height();
        let [colour, text_colour] = theme::get_card_colours(card.suit).map(PaintColour::from_hex);
        let point_at_height =
            |fraction: f32| Point::new(rect.centre().x, rect.top + height * fraction);
        self.canvas.draw_cached(("card", card.suit as u8), rect, |canvas| {
            canvas.fill_rounded_rect(rect, radius, colour);
            let suit = Rect::from_centre(point_at_height(0.725), height * 0.4, height * 0.4);
            canvas.fill_shape(suits::build_path(card.suit), suit, text_colour);
        });
        let style = TextStyle::new(Typeface::InterSemiBold, height * 0.48, text_colour)
            .with_align(Align::Centre);
        let style = style.with_tracking(-0.06).with_max_width(rect.width() - 2.0);
        self.canvas.draw_text(&format_rank(card.rank), point_at_height(0.44), style);
    }

    fn draw_hand(&mut self, hand: &HandContent, plan: &MainPanelPlan) {
        let bold = TextStyle::new(Typeface::InterSemiBold, 12.0, self.theme.text);
        let plain = |colour| TextStyle::new(Typeface::InterMedium, 11.0, colour);
        match plan.hand[..] {
            [first, second] => {
                self.draw_first_fitting(&hand.made, first, bold);
                self.draw_first_fitting(&hand.draws, second, plain(self.theme.text));
            }
            [only] => {
                self.draw_first_fitting(&hand.combine_into_one_line(), only, plain(self.theme.text))
            }
            _ => {}
        }
        if let Some(line) = plan.outs {
            self.draw_first_fitting(&hand.outs, line, plain(self.theme.accent));
        }
    }

    /// Draws the first of `phrases`, ordered from longest to shortest, that fits into `line`.
    fn draw_first_fitting(&mut self, phrases: &[String], line: Rect, style: TextStyle) {
        let fits = |text: &&String| {
            self.canvas.measure_text_width(text, style) * MIN_TEXT_SCALE <= line.width()
        };
        if let Some(text) = phrases.iter().find(fits).or(phrases.last()) {
            let position = Point::new(line.left, line.bottom - 3.0);
            self.canvas.draw_text(text, position, style.with_max_width(line.width()));
        }
    }

    /// Draws a metric's label and value. If the value is in big blinds, the amount in chips follows
    /// the label.
    fn draw_metric(&mut self, metric: &MetricCell, cell: Rect) {
        let width = cell.width() - CELL_GAP;
        let mut position = Point::new(cell.left, cell.top + 10.0);
        let chips = metric.chips.as_deref().unwrap_or_default();
        let chips_style = TextStyle::new(Typeface::InterMedium, 10.0, self.theme.text);
        let chips_width = self.canvas.measure_text_width(chips, chips_style);
        let label_style = self.get_label_style();
        let label_width = self.canvas.measure_text_width(metric.label, label_style);
        let space = if chips.is_empty() { 0.0 } else { 3.0 };
        let scale = ((cell.width() - 3.0 - space) / (label_width + chips_width)).min(1.0);
        position.x += self.canvas.draw_text(
            metric.label,
            position,
            label_style.with_max_width(label_width * scale),
        );
        self.canvas.draw_text(
            chips,
            position + Point::new(space, 0.0),
            chips_style.with_max_width(chips_width * scale),
        );

        let muted = TextStyle::new(Typeface::InterMedium, 12.0, self.theme.label);
        let (value, style) = match &metric.value {
            Field::Read(Some(value)) => {
                (value.as_str(), TextStyle::new(Typeface::InterSemiBold, 14.0, self.theme.text))
            }
            Field::Read(None) => (NOT_APPLICABLE, muted),
            Field::Unread => (UNREAD, muted),
        };
        self.canvas.draw_text(
            value,
            Point::new(cell.left, cell.bottom - 3.0),
            style.with_max_width(width),
        );
    }
}

/// Formats `rank` as it is printed on a card, with `10` for the ten.
pub fn format_rank(rank: Rank) -> String {
    if rank == Rank::Ten { "10".to_owned() } else { rank.to_letter().to_string() }
}
