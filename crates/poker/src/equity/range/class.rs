//! Hand classes such as `77`, `AK` or `T9s`, and spans of them.

use std::fmt;

use super::error::SyntaxError;
use crate::{Card, Rank, Suit};

/// The hands with two given ranks.
#[derive(Clone, Copy)]
pub(super) struct HandClass {
    high: usize,
    low: usize,
    /// `None` includes both the suited and the offsuit hands.
    suited: Option<bool>,
}

impl HandClass {
    pub fn new(first: Rank, second: Rank, suited: Option<bool>) -> Result<Self, SyntaxError> {
        if first == second && suited.is_some() {
            return Err(SyntaxError::SuitedPair);
        }
        Ok(Self { high: first.max(second) as usize, low: first.min(second) as usize, suited })
    }

    /// Returns the class at which a `+` span ends: aces for a pair, and otherwise the kicker just
    /// below the high card.
    pub fn get_plus_limit(self) -> Self {
        let ace = Rank::Ace as usize;
        match self.compute_gap() {
            0 => Self { high: ace, low: ace, ..self },
            _ => Self { low: self.high - 1, ..self },
        }
    }

    /// Lists the hands of every class from this one to `end`, in either direction.
    pub fn expand_to(self, end: Self) -> Result<Vec<[Card; 2]>, SyntaxError> {
        let same_gap = self.compute_gap() == end.compute_gap();
        let same_high = self.high == end.high && self.compute_gap() > 0 && end.compute_gap() > 0;
        if self.suited != end.suited || !(same_gap || same_high) {
            return Err(SyntaxError::Span);
        }
        let step = |low| Self {
            high: if same_gap { low + self.compute_gap() } else { self.high },
            low,
            ..self
        };
        Ok((self.low.min(end.low)..=self.low.max(end.low))
            .map(step)
            .flat_map(Self::iter_hands)
            .collect())
    }

    fn compute_gap(self) -> usize {
        self.high - self.low
    }

    pub fn iter_hands(self) -> impl Iterator<Item = [Card; 2]> {
        let cards = |rank: usize| Suit::ALL.map(|suit| Card { rank: Rank::ALL[rank], suit });
        (cards(self.high).into_iter())
            .flat_map(move |high| cards(self.low).map(|low| [high, low]))
            .filter(move |[high, low]| {
                high > low && self.suited.is_none_or(|suited| suited == (high.suit == low.suit))
            })
    }
}

impl fmt::Display for HandClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let suits = self.suited.map_or("", |suited| if suited { "s" } else { "o" });
        write!(f, "{}{}{suits}", Rank::ALL[self.high].to_letter(), Rank::ALL[self.low].to_letter())
    }
}
