//! `railbird serve`: the page for review and study.

mod backup;
#[cfg(target_os = "linux")]
#[allow(dead_code, unused_imports, reason = "the rig is shared with the live HUD's tests")]
#[path = "../../live/rig/mod.rs"]
mod desktop;
mod editing;
mod hands;
mod imports;
#[cfg(target_os = "linux")]
mod now;
pub mod rig;
mod settings;
mod shell;
mod study;
mod views;
