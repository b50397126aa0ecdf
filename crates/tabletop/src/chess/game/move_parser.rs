//! Parses a typed move: SAN or UCI, in any case, with or without punctuation.
//!
//! The text is compared with every spelling of each legal move, so the result is always legal.

use std::sync::LazyLock;

use cozy_chess::{Board, Move, Piece};
use regex::Regex;

use super::moves::{ChessGame, format_san, format_uci, list_legal_moves};

/// Maximum length of a typed move in bytes, including its number and annotations.
const MAX_TEXT_BYTES: usize = 40;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum TypedMoveError {
    #[error("that is not a move; write one like e4, Nf3, O-O or g1f3")]
    Unreadable,
    #[error("{0} is not a legal move in this position")]
    Illegal(String),
    #[error("that could be {}; say which", .0.join(" or "))]
    Ambiguous(Vec<String>),
}

static DECORATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)^\s*\d+\s*[.…]+|e\.?p\.?[+#!?\s]*$|[\s\p{Pd}x×:=/()+#!?.♙♟]").unwrap()
});
static MOVE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("(?i)^(OOO?|[KQRBNP]?[a-h]?[1-8]?[a-h][1-8][QRBN]?)$").unwrap());
static TWO_SQUARES: LazyLock<Regex> = LazyLock::new(|| Regex::new("(?i)^([a-h][1-8]){2}").unwrap());

impl ChessGame {
    /// Returns the legal move that `text` denotes in the current position.
    pub fn parse_move(&self, text: &str) -> Result<Move, TypedMoveError> {
        let typed = strip_decoration(text);
        if text.trim().len() > MAX_TEXT_BYTES || !MOVE.is_match(&typed) {
            return Err(TypedMoveError::Unreadable);
        }
        let board = self.board();
        let find_matching_moves = |is_typed: &dyn Fn(&String) -> bool| {
            let mut moves = list_legal_moves(board);
            moves.retain(|&played| list_spellings(board, played).iter().any(is_typed));
            moves
        };
        // Case is significant where it disambiguates, as between the pawn's bxc4 and the bishop's Bxc4.
        let mut moves = find_matching_moves(&|spelling| *spelling == typed);
        if moves.is_empty() && TWO_SQUARES.is_match(&typed) {
            // In any case, b2c3 is a move from b2, and never a bishop move from the second rank.
            moves = find_matching_moves(&|spelling| *spelling == typed.to_ascii_lowercase());
        } else if moves.is_empty() {
            moves = find_matching_moves(&|spelling| spelling.eq_ignore_ascii_case(&typed));
        }
        match moves[..] {
            [] => Err(TypedMoveError::Illegal(text.trim().into())),
            [played] => Ok(played),
            _ => Err(TypedMoveError::Ambiguous(
                moves.iter().map(|&played| format_san(board, played)).collect(),
            )),
        }
    }
}

/// Strips `text` to the letters and digits that distinguish moves.
fn strip_decoration(text: &str) -> String {
    let letter = |symbol| match symbol {
        '0' => 'O',
        '♔' | '♚' => 'K',
        '♕' | '♛' => 'Q',
        '♖' | '♜' => 'R',
        '♗' | '♝' => 'B',
        '♘' | '♞' => 'N',
        character => character,
    };
    DECORATION.replace_all(text, "").chars().map(letter).collect()
}

/// Lists the spellings of `played`. Some are ambiguous, such as a promotion without its piece.
fn list_spellings(board: &Board, played: Move) -> Vec<String> {
    let Move { from, to, promotion } = played;
    if board.color_on(to) == board.color_on(from) {
        let standard = format_uci(board, played);
        return vec![
            strip_decoration(&format_san(board, played)),
            format!("K{standard}"),
            standard,
            played.to_string(),
        ];
    }
    let piece = board.piece_on(from).unwrap_or(Piece::Pawn);
    let letter = piece.to_string().to_ascii_uppercase();
    let mut starts = vec![from.to_string(), format!("{letter}{from}")];
    starts.push(format!("{letter}{}", from.file()));
    if piece != Piece::Pawn {
        starts.extend([format!("{letter}{}", from.rank()), letter]);
    } else if from.file() == to.file() {
        starts.extend([String::new(), letter]);
    } else {
        starts.extend([from.file().to_string(), letter]);
    }
    let mut ends = vec![to.to_string()];
    if let Some(piece) = promotion {
        ends.push(format!("{to}{piece}"));
        ends.push(format!("{to}{}", piece.to_string().to_ascii_uppercase()));
    }
    starts.iter().flat_map(|start| ends.iter().map(move |end| format!("{start}{end}"))).collect()
}
