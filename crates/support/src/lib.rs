//! Console output and file writes that both binaries share. It has no game logic.

pub mod console;
pub mod files;
pub mod launch;
pub mod marked_png;
mod output;
mod wildcards;
