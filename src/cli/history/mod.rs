//! The commands for hand histories.

pub(super) mod export;
pub(super) mod hands;
pub(super) mod import;
pub(super) mod options;
pub(super) mod players;
pub(super) mod stats;
