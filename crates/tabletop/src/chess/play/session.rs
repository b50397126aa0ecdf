//! The state of a game in progress.

use cozy_chess::{Move, Square};
use serde::{Deserialize, Serialize};

use super::error::{PlayError, require};
use super::record::{GameDetails, GameRecord, PhotoFile};
use crate::chess::recognition::GameTracker;
use vision::{Frame, Point};

/// The stored game record, and the state that exists only while the server runs.
///
/// A failed operation may leave it partly modified, so apply operations to a clone.
#[derive(Clone, Default)]
pub(crate) struct GameSession {
    pub record: GameRecord,
    /// The last uploaded photo, even if it was rejected.
    pub last_photo: Option<LastPhoto>,
    /// Why `last_photo` was rejected.
    pub problem: Option<PhotoProblem>,
    /// The engine's error for the current position.
    pub engine_error: Option<String>,
    /// `None` before calibration, or if a stored game's photos are missing.
    pub(super) tracker: Option<GameTracker>,
    /// The number of plies that the tracker restored from the record, without their uncertainty flags.
    pub(super) restored_plies: usize,
    /// The move that was taken back from this position, until a photo shows the pieces put back.
    pub(super) taken_back: Option<Move>,
}

/// The declared content of an uploaded photo.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum PhotoKind {
    Empty,
    Start,
    /// The board after the next move.
    Move,
    /// The current position, possibly from a new camera position.
    Position,
}

/// What triggered a photo.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum PhotoTrigger {
    #[default]
    Player,
    /// Hands-free mode, which cannot know whether a move is complete.
    Stillness,
}

/// A photo as the page shows it.
#[derive(Clone)]
pub(crate) struct LastPhoto {
    pub photo: PhotoFile,
    pub kind: PhotoKind,
    pub size: [u32; 2],
    /// The outer corners of a1, h1, h8 and a8. For an empty board they start at any corner.
    pub corners: Option<[Point; 4]>,
    pub is_rejected: bool,
}

/// Why a photo was rejected.
#[derive(Clone, Default)]
pub(crate) struct PhotoProblem {
    pub message: String,
    /// The squares to highlight.
    pub squares: Vec<Square>,
    /// If the board shows an earlier position, that position's ply count.
    pub earlier_ply: Option<usize>,
    /// If the board shows the start position, the outer corners of a1, h1, h8 and a8.
    pub start_corners: Option<[Point; 4]>,
}

impl LastPhoto {
    pub(super) fn new(
        photo: PhotoFile,
        frame: &Frame,
        kind: PhotoKind,
        corners: Option<[Point; 4]>,
    ) -> Self {
        Self { photo, kind, size: [frame.width(), frame.height()], corners, is_rejected: false }
    }
}

impl GameSession {
    /// Resets the game. The opponent, names and event are kept as defaults for the next game.
    /// The take-backs are kept too, until [`Self::start_new_game`] has archived them.
    pub(super) fn clear(&mut self) {
        let GameRecord { revision, opponent, .. } = self.record;
        let details = GameDetails { date: None, ..self.record.details.clone() };
        let take_backs = std::mem::take(&mut self.record.take_backs);
        *self = Self {
            record: GameRecord { revision, opponent, details, take_backs, ..GameRecord::default() },
            ..Self::default()
        };
    }

    /// Discards the state that applied only before the moves or the result changed.
    pub(super) fn clear_position_state(&mut self) {
        (self.record.reply, self.engine_error, self.problem) = (None, None, None);
        self.taken_back = None;
        self.record.discard_replayed_take_backs();
    }

    pub(super) fn require_calibrating(&self) -> Result<(), PlayError> {
        require(self.record.begun.is_none(), "the game has begun; start a new one to calibrate")
    }

    pub(super) fn require_move_due(&self) -> Result<(), PlayError> {
        require(self.record.begun.is_some(), "the game has not begun")?;
        require(self.record.promotion.is_none(), "first say which piece the pawn became")?;
        require(self.record.get_result().is_none(), "the game is over")
    }
}
