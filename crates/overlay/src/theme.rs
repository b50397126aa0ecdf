//! The overlay's colours. They indicate hero's turn and a card's suit, and never rate a value.

use drawing::{Canvas, PaintColour, Rect};
use poker::Suit;

const BACKGROUND: PaintColour = PaintColour::from_hex(0x0e1118);

pub(super) struct Theme {
    /// Nearly opaque and without a shadow, so that it also renders correctly without a compositor.
    background: PaintColour,
    border: PaintColour,
    pub text: PaintColour,
    pub label: PaintColour,
    pub accent: PaintColour,
    /// The colour of empty card slots and of the equity bar's track.
    pub faint: PaintColour,
}

pub(super) const HERO_TURN: Theme = Theme {
    background: BACKGROUND.with_opacity(0.95),
    border: PaintColour::from_hex(0xe9c46a).with_opacity(0.85),
    text: PaintColour::from_hex(0xf6f7fa),
    label: PaintColour::from_hex(0xa6afc0),
    accent: PaintColour::from_hex(0xf2cd76),
    faint: PaintColour::WHITE.with_opacity(0.11),
};

pub(super) const QUIET: Theme = Theme {
    background: BACKGROUND.with_opacity(0.9),
    border: PaintColour::WHITE.with_opacity(0.16),
    text: PaintColour::from_hex(0xd0d5df),
    label: PaintColour::from_hex(0x949db0),
    accent: PaintColour::from_hex(0xb4bccb),
    faint: PaintColour::WHITE.with_opacity(0.08),
};

pub(super) const SEAT_PANEL: Theme =
    Theme { border: QUIET.border, label: PaintColour::from_hex(0x8d96a8), ..HERO_TURN };

/// For elements that are drawn over other sprites.
pub(super) const OPAQUE: Theme =
    Theme { background: BACKGROUND, border: PaintColour::WHITE.with_opacity(0.35), ..HERO_TURN };

pub(super) const ERROR: Theme = Theme {
    border: PaintColour::from_hex(0xf08a7e),
    accent: PaintColour::from_hex(0xf7a399),
    ..HERO_TURN
};

impl Theme {
    pub fn draw_background(&self, canvas: &mut Canvas, rect: Rect, radius: f32) {
        canvas.draw_cached(
            ("backdrop", self.background, self.border, radius.to_bits()),
            rect,
            |canvas| {
                canvas.overwrite_rounded_rect(rect, radius, self.background);
                canvas.stroke_rounded_rect(rect, radius, 1.0, self.border);
            },
        );
    }
}

/// Returns the background and text colours of a card, as `0xRRGGBB`. The pairs that colour-blind
/// players confuse, red with green and blue with grey, also differ in lightness, and one of each
/// pair has dark text.
pub(super) fn get_card_colours(suit: Suit) -> [u32; 2] {
    match suit {
        Suit::Spades => [0x3c4456, 0xffffff],
        Suit::Clubs => [0x9be89b, 0x07140b],
        Suit::Hearts => [0xd23a1e, 0xffffff],
        Suit::Diamonds => [0x62adff, 0x06101f],
    }
}
