//! Detects draws on the flop and the turn.

use super::made::find_straight;
use super::name::HandKind;
use crate::{Card, Rank, Suit};

/// A draw that one card completes and that uses a hole card. The variants are ordered from the
/// strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Draw {
    /// Four cards of a suit, including the highest one that is not on the board.
    NutFlush,
    /// Any other four cards of a suit.
    Flush,
    /// Four consecutive ranks that make a straight at either end.
    OpenEnded,
    /// Either of two ranks makes a straight, and the draw is not open-ended.
    DoubleGutshot,
    /// One rank makes a straight.
    Gutshot,
    /// No pair, and both hole cards above the board.
    TwoOvercards,
    /// No pair, and one hole card above the board.
    Overcard,
}

impl Draw {
    /// Returns the display name, such as `flush draw`.
    pub fn name(self) -> &'static str {
        match self {
            Self::NutFlush => "nut flush draw",
            Self::Flush => "flush draw",
            Self::OpenEnded => "open-ended",
            Self::DoubleGutshot => "double gutshot",
            Self::Gutshot => "gutshot",
            Self::TwoOvercards => "two overcards",
            Self::Overcard => "one overcard",
        }
    }

    /// Lists the draws of `hole` to a hand better than its current `kind`.
    pub fn find_all(kind: HandKind, hole: [Card; 2], board: &[Card]) -> Vec<Self> {
        // No draw beats four of a kind on the board.
        let has_quads = board.len() == 4 && board.iter().all(|card| card.rank == board[0].rank);
        if !matches!(board.len(), 3 | 4) || has_quads {
            return Vec::new();
        }
        let draws = [
            find_flush_draw(hole, board).filter(|_| kind < HandKind::Flush),
            find_straight_draw(hole, board).filter(|_| kind < HandKind::Straight),
            find_overcards(hole, board).filter(|_| kind == HandKind::HighCard),
        ];
        draws.into_iter().flatten().collect()
    }
}

fn find_flush_draw(hole: [Card; 2], board: &[Card]) -> Option<Draw> {
    let count = |suit| hole.iter().chain(board).filter(|card| card.suit == suit).count();
    let suit = hole.iter().map(|card| card.suit).find(|&suit| count(suit) == 4)?;
    let best = Card::iter_deck().filter(|card| card.suit == suit && !board.contains(card)).max()?;
    Some(if hole.contains(&best) { Draw::NutFlush } else { Draw::Flush })
}

fn find_straight_draw(hole: [Card; 2], board: &[Card]) -> Option<Draw> {
    let completes = |rank: Rank| {
        let cards = [&hole, board, &[Card { rank, suit: Suit::Spades }]].concat();
        find_straight(&cards) > find_straight(&cards[2..])
    };
    let ranks: Vec<Rank> = Rank::ALL.into_iter().filter(|&rank| completes(rank)).collect();
    let is_held = |rank: &Rank| hole.iter().chain(board).any(|card| card.rank == *rank);
    let ranks_from_low_ace = [&[Rank::Ace][..], &Rank::ALL].concat();
    let is_open = |run: &[Rank]| {
        ranks.contains(&run[0]) && run[1..5].iter().all(is_held) && ranks.contains(&run[5])
    };
    match ranks.len() {
        0 => None,
        1 => Some(Draw::Gutshot),
        _ if ranks_from_low_ace.windows(6).any(is_open) => Some(Draw::OpenEnded),
        _ => Some(Draw::DoubleGutshot),
    }
}

fn find_overcards(hole: [Card; 2], board: &[Card]) -> Option<Draw> {
    match hole
        .iter()
        .filter(|hole_card| board.iter().all(|card| card.rank < hole_card.rank))
        .count()
    {
        0 => None,
        1 => Some(Draw::Overcard),
        _ => Some(Draw::TwoOvercards),
    }
}
