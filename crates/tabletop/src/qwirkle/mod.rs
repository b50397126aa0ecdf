//! Qwirkle: from a photo of the table to the best move.

pub(crate) mod advice;
mod annotate;
pub(crate) mod board;
pub(crate) mod cli;
pub(crate) mod hand;
pub mod random_position;
pub(crate) mod recognition;
pub(crate) mod search;
pub(crate) mod symbol;
pub(crate) mod tile;
pub(crate) mod tile_parser;
pub(crate) mod top_view;
