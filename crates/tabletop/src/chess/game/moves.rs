//! A sequence of legal moves, and its notation in UCI, SAN and FEN.

use cozy_chess::util::{display_san_move, display_uci_move};
use cozy_chess::{Board, Color, Move, Piece, Rank, Square};

/// A list of legal moves from the start position.
#[derive(Clone, Debug)]
pub(crate) struct ChessGame {
    moves: Vec<Move>,
    /// The position before each move, and the one after the last.
    pub(super) boards: Vec<Board>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{played} is not a legal move at ply {ply}")]
pub(crate) struct IllegalMove {
    pub played: Move,
    /// Counted from 1.
    pub ply: usize,
}

impl Default for ChessGame {
    fn default() -> Self {
        Self { moves: Vec::new(), boards: vec![Board::default()] }
    }
}

impl ChessGame {
    pub fn from_moves(moves: &[Move]) -> Result<Self, IllegalMove> {
        let mut game = Self::default();
        moves.iter().try_for_each(|&played| game.play(played))?;
        Ok(game)
    }

    /// Appends `played` if it is legal. A drawn position does not block a move, since people may
    /// play on.
    pub fn play(&mut self, played: Move) -> Result<(), IllegalMove> {
        let mut board = self.board().clone();
        board.try_play(played).map_err(|_| IllegalMove { played, ply: self.moves.len() + 1 })?;
        self.moves.push(played);
        self.boards.push(board);
        Ok(())
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The current position.
    pub fn board(&self) -> &Board {
        &self.boards[self.moves.len()]
    }

    /// Returns the game truncated to its first `plies` plies.
    pub fn truncate_to(&self, plies: usize) -> Self {
        let plies = plies.min(self.moves.len());
        Self { moves: self.moves[..plies].into(), boards: self.boards[..=plies].into() }
    }

    /// Returns the length of the longest common prefix of both games' moves.
    pub fn count_common_plies(&self, other: &Self) -> usize {
        self.moves.iter().zip(&other.moves).take_while(|(left, right)| left == right).count()
    }

    /// Returns the ply count at which the board, as cozy-chess formats it, equals `fen`.
    pub fn find_position(&self, fen: &str) -> Option<usize> {
        self.boards.iter().position(|board| board.to_string() == fen)
    }

    /// Iterates over each move with the position in which it was played.
    fn plies(&self) -> impl DoubleEndedIterator<Item = (&Board, Move)> {
        self.boards.iter().zip(self.moves.iter().copied())
    }

    pub fn to_uci(&self) -> Vec<String> {
        self.plies().map(|(board, played)| format_uci(board, played)).collect()
    }

    pub fn to_san(&self) -> Vec<String> {
        self.plies().map(|(board, played)| format_san(board, played)).collect()
    }

    /// Formats the current position. The en passant square appears only if that capture is legal.
    pub fn to_fen(&self) -> String {
        let board = self.board();
        format!(
            "{} {} {}",
            format_position_key(board),
            self.count_quiet_plies(),
            board.fullmove_number()
        )
    }

    /// Counts the plies since the last capture or pawn move. cozy-chess caps its own counter at 100.
    pub(super) fn count_quiet_plies(&self) -> usize {
        self.boards.iter().rev().take_while(|board| board.halfmove_clock() > 0).count()
    }
}

pub(crate) fn list_legal_moves(board: &Board) -> Vec<Move> {
    let mut moves = Vec::new();
    board.generate_moves(|piece_moves| {
        moves.extend(piece_moves);
        false
    });
    moves
}

/// Formats `played` in standard UCI notation.
pub(crate) fn format_uci(board: &Board, played: Move) -> String {
    display_uci_move(board, played).to_string()
}

/// Formats `played` in SAN, or in UCI if it is illegal on `board`.
pub(crate) fn format_san(board: &Board, played: Move) -> String {
    if board.is_legal(played) {
        display_san_move(board, played).to_string()
    } else {
        played.to_string()
    }
}

pub(crate) fn format_side(side: Color) -> &'static str {
    match side {
        Color::White => "White",
        Color::Black => "Black",
    }
}

/// Formats the first four FEN fields, which define position equality.
pub(super) fn format_position_key(board: &Board) -> String {
    let fen = board.to_string();
    let fields: Vec<_> = fen.split(' ').take(3).collect();
    let target = find_en_passant_target(board).map_or("-".into(), |square| square.to_string());
    format!("{} {target}", fields.join(" "))
}

pub(super) fn find_en_passant_target(board: &Board) -> Option<Square> {
    let side = board.side_to_move();
    let to = Square::new(board.en_passant()?, Rank::Sixth.relative_to(side));
    let mut pawns = board.colored_pieces(side, Piece::Pawn).into_iter();
    pawns.any(|from| board.is_legal(Move { from, to, promotion: None })).then_some(to)
}
