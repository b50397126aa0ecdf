//! Names a hand as players do, by what the hole cards add to the board.

use std::fmt;

use super::made::{MadeHand, format_plural_rank, get_rank_name, is_playing_the_board};
use crate::{Card, Rank};

/// The kind of hand that the hole cards make, ordered from the weakest. Combinations on the board
/// alone are ignored: a pair in addition to the board's pair is one pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum HandKind {
    /// On the river, neither hole card plays.
    PlayingTheBoard,
    /// The hole cards contribute at most a kicker.
    HighCard,
    /// A pocket pair below every card of the board.
    Underpair,
    /// A pair with the lowest of three or more ranks on the board.
    BottomPair,
    /// A pair with the fourth of five ranks on the board.
    FourthPair,
    /// A pair with the third of four or five ranks on the board.
    ThirdPair,
    /// A pair with the board's second rank.
    SecondPair,
    /// A pocket pair before the flop, or between the ranks of the board.
    PocketPair,
    /// A pair with the board's highest rank.
    TopPair,
    /// A pocket pair above the board.
    Overpair,
    /// Each hole card pairs the board, and both pairs play.
    TwoPair,
    /// One hole card with a pair on the board.
    Trips,
    /// A pocket pair with one card of the board.
    Set,
    /// A straight that needs a hole card.
    Straight,
    /// A flush that needs a hole card.
    Flush,
    /// A full house that needs a hole card.
    FullHouse,
    /// Four of a kind with a hole card among them.
    Quads,
    /// A straight flush that needs a hole card.
    StraightFlush,
}

impl HandKind {
    /// Returns the display name, such as `Top pair`.
    pub fn name(self) -> &'static str {
        match self {
            Self::PlayingTheBoard => "Playing the board",
            Self::HighCard => "High card",
            Self::Underpair => "Underpair",
            Self::BottomPair => "Bottom pair",
            Self::FourthPair => "Fourth pair",
            Self::ThirdPair => "Third pair",
            Self::SecondPair => "Second pair",
            Self::PocketPair => "Pocket pair",
            Self::TopPair => "Top pair",
            Self::Overpair => "Overpair",
            Self::TwoPair => "Two pair",
            Self::Trips => "Trips",
            Self::Set => "Set",
            Self::Straight => "Straight",
            Self::Flush => "Flush",
            Self::FullHouse => "Full house",
            Self::Quads => "Quads",
            Self::StraightFlush => "Straight flush",
        }
    }

    /// `made` must be the best hand among `hole` and `board`.
    pub(super) fn from_made_hand(made: MadeHand, hole: [Card; 2], board: &[Card]) -> Self {
        let count_on_board = |rank| board.iter().filter(|card| card.rank == rank).count();
        match made {
            _ if is_playing_the_board(hole, board) => Self::PlayingTheBoard,
            MadeHand::HighCard(_) => Self::HighCard,
            MadeHand::Pair(rank) => Self::from_pair(rank, board),
            MadeHand::TwoPair(high, low) => match [high, low].map(count_on_board) {
                [1, 1] => Self::TwoPair,
                [2, _] => Self::from_pair(low, board),
                _ => Self::from_pair(high, board),
            },
            MadeHand::Trips(rank) => match count_on_board(rank) {
                1 => Self::Set,
                2 => Self::Trips,
                _ => Self::HighCard,
            },
            MadeHand::Straight(_) => Self::Straight,
            MadeHand::Flush(_) => Self::Flush,
            MadeHand::FullHouse(..) => Self::FullHouse,
            MadeHand::Quads(rank) if count_on_board(rank) == 4 => Self::HighCard,
            MadeHand::Quads(_) => Self::Quads,
            MadeHand::StraightFlush(_) => Self::StraightFlush,
        }
    }

    fn from_pair(rank: Rank, board: &[Card]) -> Self {
        let count_on_board = |rank| board.iter().filter(|card| card.rank == rank).count();
        let board_ranks =
            || Rank::ALL.into_iter().filter(|&board_rank| count_on_board(board_rank) > 0);
        let above = board_ranks().filter(|&board_rank| board_rank > rank).count();
        let below = board_ranks().filter(|&board_rank| board_rank < rank).count();
        match (count_on_board(rank), above, below) {
            (0, 0, 1..) => Self::Overpair,
            (0, 1.., 0) => Self::Underpair,
            (0, ..) => Self::PocketPair,
            (1, 0, _) => Self::TopPair,
            (1, 1, _) => Self::SecondPair,
            (1, _, 0) => Self::BottomPair,
            (1, 2, _) => Self::ThirdPair,
            (1, ..) => Self::FourthPair,
            _ => Self::HighCard,
        }
    }
}

/// A hand's name in players' terms. It is displayed as `Top pair, Q kicker`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HandName {
    /// The kind, whose name is a shorter form of this one.
    pub kind: HandKind,
    text: String,
}

impl HandName {
    /// Names `hole` on a `board` of zero, or three to five, cards.
    pub fn new(hole: [Card; 2], board: &[Card]) -> Self {
        let made = MadeHand::from_cards(&[&hole, board].concat());
        let kind = HandKind::from_made_hand(made, hole, board);
        let (high, low) = (hole[0].max(hole[1]), hole[0].min(hole[1]));
        let mut text = match (kind, made) {
            (HandKind::HighCard, _) if board.is_empty() => {
                let suits = if high.suit == low.suit { "suited" } else { "offsuit" };
                format!("{}-{} {suits}", get_rank_name(high.rank), get_rank_name(low.rank))
            }
            (HandKind::HighCard, _) => format!("{} high", get_rank_name(high.rank)),
            (HandKind::PocketPair, _) => format!("pocket {}", format_plural_rank(high.rank)),
            (HandKind::Overpair | HandKind::Underpair, _) => {
                format!("{}, {}", kind.name(), format_plural_rank(high.rank))
            }
            (HandKind::Set, _) => format!("set of {}", format_plural_rank(high.rank)),
            (HandKind::Trips, MadeHand::Trips(rank)) => {
                format!("trip {}, {}", format_plural_rank(rank), describe_kicker(rank, hole, board))
            }
            (HandKind::TopPair, _) => {
                let top = board.iter().map(|card| card.rank).max().unwrap_or(high.rank);
                format!("top pair, {}", describe_kicker(top, hole, board))
            }
            (HandKind::Flush, _) => {
                let is_in_flush = |hole_card: Card| {
                    board.iter().filter(|card| card.suit == hole_card.suit).count() >= 3
                };
                let best = if is_in_flush(high) { high } else { low };
                format!("flush with the {}", get_rank_name(best.rank))
            }
            (HandKind::Quads, MadeHand::Quads(rank)) => {
                format!("quad {}", format_plural_rank(rank))
            }
            (HandKind::TwoPair | HandKind::Straight, _)
            | (HandKind::FullHouse | HandKind::StraightFlush, _) => made.to_string(),
            _ => kind.name().to_owned(),
        };
        text[..1].make_ascii_uppercase();
        Self { kind, text }
    }
}

/// Describes the hole card that does not have the `matched` rank. It is the top kicker if every
/// higher rank is on the board.
fn describe_kicker(matched: Rank, [first, second]: [Card; 2], board: &[Card]) -> String {
    let kicker = if first.rank == matched { second.rank } else { first.rank };
    let is_off_board = |rank: &Rank| board.iter().all(|card| card.rank != *rank);
    match kicker {
        _ if Rank::ALL.into_iter().rfind(is_off_board) == Some(kicker) => "top kicker".to_owned(),
        Rank::Ten => "10 kicker".to_owned(),
        _ => format!("{} kicker", kicker.to_letter()),
    }
}

impl fmt::Display for HandName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}
