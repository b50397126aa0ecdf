//! The input of an equity computation for one hero hand.

use std::str::FromStr;

use super::error::EquityError;
use super::range::{Range, RangeError};
use crate::{Card, SeatState, Table};

/// Hero's cards, the current board, and the opponents.
#[derive(Clone, Debug, PartialEq)]
pub struct Spot {
    /// Hero's hole cards.
    pub hero: [Card; 2],
    /// No cards, or three to five.
    pub board: Vec<Card>,
    /// One to nine opponents.
    pub opponents: Vec<Opponent>,
}

/// An opponent's possible hands. It is parsed from a range, such as `random` or `AhKh`.
#[derive(Clone, Debug, PartialEq)]
pub enum Opponent {
    /// Any two cards.
    Random,
    /// Exactly these two cards.
    Known([Card; 2]),
    /// One of these hands.
    Range(Range),
}

impl FromStr for Opponent {
    type Err = RangeError;

    fn from_str(text: &str) -> Result<Self, RangeError> {
        let range: Range = text.parse()?;
        Ok(match range.as_single_hand() {
            Some(&cards) => Self::Known(cards),
            None if range.is_uniform() => Self::Random,
            None => Self::Range(range),
        })
    }
}

impl Spot {
    /// Returns `None` unless hero is in the hand with an opponent, and every input is read.
    pub fn from_table(table: &Table) -> Option<Self> {
        let seat = table.seats.get(table.hero_seat.read()??)?;
        let hero = seat.cards.read()??;
        let board = table.board.clone().read()?;
        let opponents: Vec<_> = (table.collect_opponent_cards()?.into_iter())
            .map(|cards| cards.map_or(Opponent::Random, Opponent::Known))
            .collect();
        let is_contested = seat.state.read()? == SeatState::InHand && !opponents.is_empty();
        is_contested.then_some(Self { hero, board, opponents })
    }

    /// Assigns `ranges` to the face-down opponents: one range for all, or one each in seat order.
    /// Does nothing if there are no ranges or no face-down opponents.
    pub fn with_ranges(mut self, ranges: &[Opponent]) -> Result<Self, EquityError> {
        let face_down: Vec<_> =
            self.opponents.iter_mut().filter(|opponent| **opponent == Opponent::Random).collect();
        if ranges.len() > 1 && !face_down.is_empty() && ranges.len() != face_down.len() {
            return Err(EquityError::RangeCount {
                ranges: ranges.len(),
                face_down: face_down.len(),
            });
        }
        for (opponent, range) in face_down.into_iter().zip(ranges.iter().cycle()) {
            opponent.clone_from(range);
        }
        Ok(self)
    }
}
