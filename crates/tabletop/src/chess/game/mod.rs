//! The rules and notation of a game: a sequence of legal moves from the start position.
//!
//! Moves use cozy-chess's encoding, in which a king castles by capturing its own rook. Text uses
//! standard notation: `e1g1`.

mod move_parser;
mod moves;
mod pgn;
mod pgn_parser;
mod status;
#[cfg(test)]
mod tests;

pub(crate) use move_parser::TypedMoveError;
pub(crate) use moves::{ChessGame, IllegalMove, format_san, format_uci, list_legal_moves};
pub(crate) use pgn::PgnTags;
pub(crate) use pgn_parser::ParsedPgn;
pub(crate) use status::GameResult;
