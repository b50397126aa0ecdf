//! The connection to the desktop.

use std::time::Duration;

use crate::backend::Backend;
use crate::{Capture, Check, DesktopError, DesktopWindow, Method, WindowId, sys};

/// A connection to the desktop. It stays on the thread that made it, and so do its captures.
pub struct Desktop(sys::NativeBackend);

impl Desktop {
    /// Connects to the display.
    pub fn connect() -> Result<Self, DesktopError> {
        sys::NativeBackend::connect().map(Self)
    }

    /// Lists the top-level windows, front to back, without overlays.
    pub fn list_windows(&mut self) -> Result<Vec<DesktopWindow>, DesktopError> {
        self.0.list_windows()
    }

    /// Fails if the system withholds the window titles, without which no table can be identified.
    pub fn require_titles(&self) -> Result<(), DesktopError> {
        self.0.require_titles()
    }

    /// Blocks for at most `timeout`, until the window list or a captured window may have changed
    /// since the previous call.
    pub fn wait_for_change(&mut self, timeout: Duration) -> Result<(), DesktopError> {
        self.0.wait_for_change(timeout)
    }

    /// Starts to capture a window's client area.
    pub fn open_capture(&self, window: WindowId, method: Method) -> Result<Capture, DesktopError> {
        Capture::open(&self.0, window, method)
    }

    /// Checks the display, the compositor and the permissions.
    pub fn run_checks(&self) -> Vec<Check> {
        self.0.run_checks()
    }
}
