//! Chess on a physical board: camera tracking, transcription and play against an engine.

pub(crate) mod cli;
pub(crate) mod engine;
pub(crate) mod game;
pub(crate) mod play;
pub(crate) mod recognition;
mod transcript;
