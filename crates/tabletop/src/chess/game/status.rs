//! Check, mate and the draws, by the FIDE Laws of Chess.

use std::fmt;

use cozy_chess::{BitBoard, Board, Color, Piece};
use serde::{Deserialize, Serialize};

use super::moves::{ChessGame, format_position_key, format_side};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GameStatus {
    /// The game continues, even if a player could claim a draw.
    Playing {
        check: bool,
        claimable: Option<DrawReason>,
    },
    Checkmate {
        winner: Color,
    },
    Stalemate,
    /// Drawn without a claim.
    Drawn(DrawReason),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DrawReason {
    InsufficientMaterial,
    /// Three times for a claim, five times without.
    Repetition,
    /// No capture or pawn move in 50 moves for a claim, in 75 without.
    MoveRule,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum GameResult {
    WhiteWins,
    BlackWins,
    Draw,
}

impl ChessGame {
    /// Evaluates check, mate and the draw rules in the current position.
    pub fn evaluate_status(&self) -> GameStatus {
        let board = self.board();
        let check = !board.checkers().is_empty();
        let can_move = board.generate_moves(|_| true);
        if !can_move && check {
            GameStatus::Checkmate { winner: !board.side_to_move() }
        } else if !can_move {
            GameStatus::Stalemate
        } else if has_insufficient_material(board) {
            GameStatus::Drawn(DrawReason::InsufficientMaterial)
        } else if let Some(draw) = self.find_draw(75, 5) {
            GameStatus::Drawn(draw)
        } else {
            GameStatus::Playing { check, claimable: self.find_draw(50, 3) }
        }
    }

    fn find_draw(&self, quiet_moves: usize, repetitions: usize) -> Option<DrawReason> {
        if self.count_quiet_plies() >= 2 * quiet_moves {
            return Some(DrawReason::MoveRule);
        }
        let current = self.board();
        let is_repeat = |board: &&Board| {
            board.hash_without_ep() == current.hash_without_ep()
                && format_position_key(board) == format_position_key(current)
        };
        (self.boards.iter().filter(is_repeat).count() >= repetitions)
            .then_some(DrawReason::Repetition)
    }
}

/// Whether the only pieces besides the kings are one knight, or bishops on squares of one colour.
fn has_insufficient_material(board: &Board) -> bool {
    let non_kings = board.occupied() - board.pieces(Piece::King);
    let is_lone_knight = non_kings.len() == 1 && non_kings == board.pieces(Piece::Knight);
    let on_one_colour = [BitBoard::DARK_SQUARES, BitBoard::LIGHT_SQUARES]
        .into_iter()
        .any(|squares| non_kings.is_subset(squares));
    is_lone_knight || (non_kings == board.pieces(Piece::Bishop) && on_one_colour)
}

impl GameStatus {
    /// Returns `None` while the game continues.
    pub fn to_result(self) -> Option<GameResult> {
        match self {
            Self::Playing { .. } => None,
            Self::Checkmate { winner: Color::White } => Some(GameResult::WhiteWins),
            Self::Checkmate { winner: Color::Black } => Some(GameResult::BlackWins),
            Self::Stalemate | Self::Drawn(_) => Some(GameResult::Draw),
        }
    }
}

/// The announcement for the players, which is empty in a quiet position.
impl fmt::Display for GameStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Playing { check, claimable } => {
                let check = check.then(|| "Check.".to_owned());
                let claim = claimable.map(|draw| format!("A draw by {draw} can be claimed."));
                f.write_str(&check.into_iter().chain(claim).collect::<Vec<_>>().join(" "))
            }
            Self::Checkmate { winner } => write!(f, "Checkmate. {} wins.", format_side(winner)),
            Self::Stalemate => f.write_str("Stalemate. The game is drawn."),
            Self::Drawn(draw) => write!(f, "The game is drawn by {draw}."),
        }
    }
}

impl fmt::Display for DrawReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::InsufficientMaterial => "insufficient material",
            Self::Repetition => "repetition",
            Self::MoveRule => "moves without a capture or a pawn move",
        })
    }
}
