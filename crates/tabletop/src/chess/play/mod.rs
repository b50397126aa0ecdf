//! A game in progress: its state, its operations and its storage.

mod actions;
mod archive;
mod date;
mod error;
mod new_game;
mod occluded_photos;
mod photos;
mod problems;
mod record;
mod session;
mod store;
mod take_back;

pub(crate) use archive::GameArchive;
pub(crate) use date::GameDate;
pub(crate) use error::PlayError;
pub(crate) use record::{EngineOpponent, GameDetails, GameRecord, PhotoFile};
pub(crate) use session::{GameSession, LastPhoto, PhotoKind, PhotoTrigger};
pub(crate) use store::GameStore;
