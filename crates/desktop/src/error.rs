//! The errors of this crate.

use std::fmt;

/// The cause of a failed desktop operation. A message includes advice where there is any.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DesktopError {
    /// There is no display to connect to.
    #[error("no display: {0}")]
    NoDisplay(String),
    /// The connection to the display was closed, which ends the HUD.
    #[error("the connection to the display was lost")]
    DisplayLost,
    /// The window was closed, resized or minimised during the call. A later call may succeed.
    #[error("the window is no longer on the screen")]
    WindowGone,
    /// The capture succeeded, but every pixel is black. The field is the advice for this system.
    #[error("the captured picture is black; {0}")]
    BlackFrame(&'static str),
    /// Any other failure, such as a missing permission.
    #[error("{0}")]
    Failed(String),
}

impl DesktopError {
    pub(crate) fn failed(cause: impl fmt::Display) -> Self {
        Self::Failed(cause.to_string())
    }
}
