//! Starting a new game, and recognising a photo in which the pieces are set up for one.

use cozy_chess::Board;

use super::error::PlayError;
use super::session::GameSession;
use super::store::GameStore;
use crate::chess::recognition::RecognitionError;
use vision::{Frame, Point};

/// Minimum number of vacated start squares at which calibration reliably distinguishes the current
/// position from the start position.
const MIN_VACATED_SQUARES: u32 = 5;

impl GameSession {
    /// Archives the current game's PGN, and then starts a new game.
    pub fn start_new_game(&mut self, store: &GameStore) -> Result<(), PlayError> {
        self.archive_take_backs(store)?;
        if !self.record.game.moves().is_empty() {
            let path = store.archive(&self.record)?;
            log::info!("The last game is in {}", path.display());
        }
        self.clear();
        Ok(())
    }

    /// Starts a new game, and calibrates it from the rejected photo of the start position.
    pub fn start_new_game_from_photo(&mut self, store: &GameStore) -> Result<(), PlayError> {
        let corners = self.problem.as_ref().and_then(|problem| problem.start_corners);
        let (last_photo, corners) = (self.last_photo.clone().zip(corners))
            .ok_or(PlayError::WrongPhase("the last photo does not show the start position"))?;
        let empty = self.record.empty.clone();
        self.start_new_game(store)?;
        self.record.empty = empty;
        self.process_start_photo(last_photo.photo, Some(corners), Some(corners[0]))
    }

    /// Returns the corners of a1, h1, h8 and a8 if `frame`, which was rejected with `error`, shows
    /// the start position. `corners` are those of the current game in that frame.
    pub(super) fn detect_start_position(
        &self,
        frame: &Frame,
        error: &RecognitionError,
        corners: [Point; 4],
    ) -> Option<[Point; 4]> {
        let game = &self.record.game;
        let start = Board::default();
        let known_corners = match error {
            RecognitionError::EarlierPosition { plies_back } => {
                let shown = game.truncate_to(game.moves().len().saturating_sub(*plies_back));
                return (shown.board().occupied() == start.occupied()).then_some(corners);
            }
            // The players may have swapped colours, or moved the board while they set it up.
            RecognitionError::NoMoveFits { .. } | RecognitionError::Occluded => Some(corners),
            RecognitionError::CameraMoved => None,
            _ => return None,
        };
        if (start.occupied() - game.board().occupied()).len() < MIN_VACATED_SQUARES {
            return None;
        }
        Some(self.create_tracker(frame, known_corners, None).ok()?.corners())
    }
}
