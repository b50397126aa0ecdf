//! Classifies the hands of a range on a board.

use crate::Card;
use crate::holding::{Draw, HandKind, HandName};

/// One hand of a range on a board.
#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    /// The higher card first.
    pub cards: [Card; 2],
    /// Its weight in the range.
    pub weight: f64,
    /// The made hand.
    pub kind: HandKind,
    /// The draws.
    pub draws: Vec<Draw>,
}

impl Hit {
    pub(super) fn new(cards: [Card; 2], weight: f64, board: &[Card]) -> Self {
        let kind = HandName::new(cards, board).kind;
        Self { cards, weight, kind, draws: Draw::find_all(kind, cards, board) }
    }
}
