//! Top-level windows.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use crate::Bounds;

/// The system's identifier of a window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WindowId(pub u64);

impl fmt::Display for WindowId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}", self.0)
    }
}

impl FromStr for WindowId {
    type Err = ParseIntError;

    /// Accepts a decimal number, or a hexadecimal one after `0x`.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16).map(Self),
            None => text.parse().map(Self),
        }
    }
}

/// Identifies the program that owns a window.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ProgramIdentity {
    /// The executable's file name, which Linux truncates to 15 bytes, or on macOS the application's
    /// name. `None` if the system does not report it.
    pub process_name: Option<String>,
    /// The window class on Windows, both parts of `WM_CLASS` on X11, and none on macOS.
    pub window_classes: Vec<String>,
}

/// A top-level window.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DesktopWindow {
    /// xcap uses the same identifier.
    pub id: WindowId,
    /// Empty if it has none. A table's title holds the user's name, so it must not be logged.
    pub title: String,
    /// The process that owns it, if the system reports that.
    pub process_id: Option<u32>,
    /// The name of that process, and the window's class.
    pub program: ProgramIdentity,
    /// The client area, which is what a capture shows.
    pub bounds: Bounds,
    /// The client area with the title bar and the borders, but without the shadow.
    pub outer: Bounds,
    /// Whether it is on the screen.
    pub presence: Presence,
}

/// Whether a window is on the screen. An occluded window is still `Shown`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// It is on the current workspace.
    Shown,
    /// It is minimised or hidden.
    Minimised,
    /// It is on another workspace.
    Elsewhere,
}
