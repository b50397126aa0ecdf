//! The errors of an equity computation.

use super::tally::MAX_OPPONENTS;
use crate::Card;

/// The reason why odds cannot be computed. Opponents and players are numbered from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the error messages document the variants")]
pub enum EquityError {
    #[error("the card {0} is given twice")]
    Repeated(Card),
    #[error("a board has 0, 3, 4 or 5 cards, but this one has {0}")]
    BoardSize(usize),
    #[error("there must be 1 to {MAX_OPPONENTS} opponents, but there are {0}")]
    OpponentCount(usize),
    #[error(
        "{ranges} ranges are given for {face_down} face-down opponents: give one for all, or one for each"
    )]
    RangeCount { ranges: usize, face_down: usize },
    #[error("every hand in the range of opponent {0} needs a card that is already dealt")]
    Blocked(usize),
    #[error("every hand in the range of player {0} needs a card that is on the board or dead")]
    PlayerBlocked(usize),
    #[error(
        "the ranges cannot be dealt together, or too rarely to sample: they need the same cards"
    )]
    Undealable,
    #[error("{0} dead cards leave too few to deal")]
    TooManyDead(usize),
    #[error("the computation was cancelled")]
    Cancelled,
}
