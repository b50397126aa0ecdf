//! The parser's errors.

use poker::Amount;
use poker::hand::HandError;

use crate::split::MAX_GAP_BYTES;

pub(crate) const MAX_LINE_BYTES: usize = 4096;
pub(crate) const MAX_HAND_BYTES: usize = 128 << 10;

/// Why a text was not accepted as a hand.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the error messages document the variants")]
pub enum Rejection {
    #[error("no PokerStars hand was found")]
    NoHand,
    #[error("the hand was cancelled")]
    Cancelled,
    #[error("the hand is cut off")]
    CutOff,
    #[error("the game is not Hold'em")]
    OtherGame,
    #[error(
        "the history is not in English; choose English in the client under \
         Settings > Playing History > Hand History"
    )]
    OtherLanguage,
    #[error("invalid header: expected `PokerStars Hand #NUMBER:`")]
    UnknownHeader,
    #[error("invalid {0}")]
    Malformed(&'static str),
    #[error("inconsistent hand: {0}")]
    Impossible(#[from] HandError),
    #[error("inconsistent hand: the bets total {put_in}, but the total pot is {total}")]
    WrongPot { put_in: Amount, total: Amount },
    #[error("inconsistent hand: payouts and rake total {paid}, but the total pot is {total}")]
    WrongPayout { paid: Amount, total: Amount },
    #[error("a line is longer than {MAX_LINE_BYTES} bytes")]
    LineTooLong,
    #[error("the hand is longer than {} KiB", MAX_HAND_BYTES >> 10)]
    HandTooLong,
    #[error("no hand starts within {} MiB, so the rest of the file is not read", MAX_GAP_BYTES >> 20)]
    GapTooLong,
}

impl Rejection {
    /// The category of the error, as spelled in JSON and in the database.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::NoHand => "no_hands",
            Self::Cancelled => "cancelled",
            Self::CutOff => "cut_off",
            Self::OtherGame => "other_game",
            Self::OtherLanguage => "other_language",
            Self::UnknownHeader | Self::Malformed(_) => "malformed",
            Self::Impossible(_) | Self::WrongPot { .. } | Self::WrongPayout { .. } => {
                "inconsistent"
            }
            Self::LineTooLong | Self::HandTooLong | Self::GapTooLong => "too_long",
        }
    }
}
