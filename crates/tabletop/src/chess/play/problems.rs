//! Converts a recognition error into advice for the player.

use super::session::{GameSession, PhotoKind, PhotoProblem};
use crate::chess::game;
use crate::chess::recognition::RecognitionError;
use vision::Point;

impl GameSession {
    pub(super) fn describe_problem(
        &self,
        error: &RecognitionError,
        kind: PhotoKind,
        start_corners: Option<[Point; 4]>,
    ) -> PhotoProblem {
        let game = &self.record.game;
        let earlier_ply = match error {
            RecognitionError::EarlierPosition { plies_back } => {
                game.moves().len().checked_sub(*plies_back)
            }
            _ => None,
        };
        let plain = PhotoProblem {
            message: error.to_string(),
            squares: Vec::new(),
            earlier_ply,
            start_corners,
        };
        let advised =
            |advice| PhotoProblem { message: format!("{error}. {advice}"), ..plain.clone() };
        match (error, self.record.parse_reply()) {
            _ if start_corners.is_some() => PhotoProblem {
                message: "the board shows the start position. Press “New game” to play again; this game is then kept under “Earlier games”".into(),
                ..plain
            },
            (&RecognitionError::OtherMove(seen), Some(reply)) => {
                let [shown, reply] =
                    [seen, reply].map(|played| game::format_san(game.board(), played));
                let message = format!(
                    "the board shows {shown}, but Stockfish plays {reply}. Correct the board and try again"
                );
                PhotoProblem { message, squares: vec![seen.from, seen.to], ..plain }
            }
            (RecognitionError::NoMoveFits { changed }, _) => PhotoProblem {
                squares: changed.clone(),
                ..advised("If the move was illegal, undo it; if not, enter it by hand")
            },
            (RecognitionError::EarlierPosition { .. }, _) => {
                advised("Take back to there, or put the pieces as the diagram shows them")
            }
            (RecognitionError::OtherPosition { missing }, _) => {
                PhotoProblem { squares: missing.clone(), ..plain }
            }
            (RecognitionError::TakenBack, _) => {
                advised("Put the pieces as the diagram shows them, or press Done to keep it")
            }
            (RecognitionError::Occluded, _) => advised("Take it away for the photo"),
            (RecognitionError::CameraMoved | RecognitionError::BoardLost, _)
                if kind == PhotoKind::Move =>
            {
                advised("To continue from a new camera position, press “Camera moved”")
            }
            (RecognitionError::NoBoard, _) if kind == PhotoKind::Empty => PhotoProblem {
                message: "no chessboard found in the photo of the empty board, so it is not used"
                    .into(),
                ..plain
            },
            _ => plain,
        }
    }
}
