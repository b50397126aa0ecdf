//! The keys of a deck. `config/decks/classic.toml` explains each.

use serde::Deserialize;

use crate::profile::checked;
use poker::Suit;
use vision::glyph::MatchThresholds;
use vision::{Colour, HsvRange, Rect};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DeckKeys {
    #[serde(default)]
    pub family: String,
    pub ink: InkShade,
    pub neutral: HsvRange,
    pub min_contrast: u8,
    #[serde(deserialize_with = "checked::pitch")]
    pub board_pitch: f32,

    pub ranks: String,
    pub suits: String,
    #[serde(deserialize_with = "checked::strictness")]
    pub rank_strictness: MatchThresholds,
    #[serde(deserialize_with = "checked::strictness")]
    pub suit_strictness: MatchThresholds,
    pub told_by_colour: Vec<Suit>,
    #[serde(deserialize_with = "checked::share")]
    pub max_error_with_colour: f32,
    #[serde(deserialize_with = "checked::share")]
    pub min_rank_fill: f32,
    #[serde(deserialize_with = "checked::share")]
    pub min_suit_fill: f32,
    pub board: Index,
    pub hole: Index,
    pub colours: SuitColours,
}

impl DeckKeys {
    pub fn is_face(&self, colour: Colour) -> bool {
        match self.ink {
            InkShade::Dark => self.neutral.contains(colour),
            InkShade::Light => {
                Suit::ALL.into_iter().any(|suit| self.colours.of(suit).contains(colour))
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum InkShade {
    Dark,
    Light,
}

/// Where a card shows its rank and its suit, in card widths.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Index {
    pub rank: Rect,
    pub suit: Rect,
    pub blank: Option<Rect>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SuitColours {
    spades: HsvRange,
    clubs: HsvRange,
    hearts: HsvRange,
    diamonds: HsvRange,
}

impl SuitColours {
    pub fn of(&self, suit: Suit) -> HsvRange {
        match suit {
            Suit::Spades => self.spades,
            Suit::Clubs => self.clubs,
            Suit::Hearts => self.hearts,
            Suit::Diamonds => self.diamonds,
        }
    }
}
