//! Errors of the operations on a game.

use super::store::GameStoreError;
use crate::chess::game::{IllegalMove, TypedMoveError};
use crate::chess::recognition::RecognitionError;
use vision::FrameError;

pub(super) const CONFIRM_FIRST: &str =
    "Stockfish has not moved yet. First confirm or correct the doubtful move";

#[derive(Debug, thiserror::Error)]
pub(crate) enum PlayError {
    #[error("{0}")]
    WrongPhase(&'static str),
    #[error("that change would make the later move {0} illegal. Take the moves back instead")]
    BreaksLaterMove(String),
    #[error("Stockfish plays {0}. Make or enter that move first")]
    NotEngineMove(String),
    #[error("a name may have at most {0} characters")]
    LongName(usize),
    #[error(transparent)]
    Typed(#[from] TypedMoveError),
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
    #[error(transparent)]
    Frame(#[from] FrameError),
    #[error(transparent)]
    Recognition(#[from] RecognitionError),
    #[error(transparent)]
    GameStore(#[from] GameStoreError),
}

pub(super) fn require(condition: bool, message: &'static str) -> Result<(), PlayError> {
    condition.then_some(()).ok_or(PlayError::WrongPhase(message))
}
