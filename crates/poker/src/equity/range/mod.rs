//! Ranges: the hands that a player may hold, each with a weight.

mod best;
mod class;
mod error;
mod hits;
mod parser;
#[cfg(test)]
mod tests;
mod text;

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

pub use error::RangeError;
use error::SyntaxError;
pub use hits::Hit;

use crate::Card;

const TOTAL_HAND_COUNT: usize = 52 * 51 / 2;

/// One or more hands with their weights, parsed from a text such as `QQ+, AKs, AQs:0.5`.
#[derive(Clone, Debug, PartialEq)]
pub struct Range {
    hands: Vec<([Card; 2], f64)>,
}

impl Range {
    /// Returns each hand once, higher card first, with its weight in (0, 1].
    pub fn hands(&self) -> &[([Card; 2], f64)] {
        &self.hands
    }

    /// Returns the hand if the range contains exactly one.
    pub fn as_single_hand(&self) -> Option<&[Card; 2]> {
        match &self.hands[..] {
            [(hand, _)] => Some(hand),
            _ => None,
        }
    }

    /// Classifies each hand that contains no card of `board` or `blockers` by its made hand and draws.
    pub fn classify_hands(&self, board: &[Card], blockers: &[Card]) -> Vec<Hit> {
        let is_free = |card| !board.contains(card) && !blockers.contains(card);
        let live = self.hands.iter().filter(|(cards, _)| cards.iter().all(is_free));
        live.map(|&(cards, weight)| Hit::new(cards, weight, board)).collect()
    }

    /// Whether the range contains every hand, with equal weights.
    pub fn is_uniform(&self) -> bool {
        self.hands.len() == TOTAL_HAND_COUNT
            && self.hands.windows(2).all(|pair| pair[0].1 == pair[1].1)
    }
}

/// Formats the range as a compact text that parses to the same range.
impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self.hands[..] {
            [(_, weight), ..] if self.is_uniform() => text::format_with_weight("random", weight),
            _ => text::format_hands(&self.hands),
        })
    }
}

impl FromStr for Range {
    type Err = RangeError;

    /// If a hand occurs twice, its last weight applies.
    fn from_str(text: &str) -> Result<Self, RangeError> {
        let mut weights = BTreeMap::new();
        let mut parser = parser::Parser::new(text);
        while let Some((hands, weight)) = parser.next_token()? {
            weights.extend(
                hands
                    .into_iter()
                    .map(|[first, second]| ([first.max(second), first.min(second)], weight)),
            );
        }
        weights.retain(|_, weight| *weight > 0.0);
        if weights.is_empty() {
            return Err(RangeError::new(text, 0..text.len(), SyntaxError::Empty));
        }
        Ok(Self { hands: weights.into_iter().collect() })
    }
}
