//! The system calls for a start by a double click, when no terminal shows logs and errors.

#[cfg(target_os = "macos")]
mod macos;
#[cfg(windows)]
mod windows;

use support::launch::DesktopLaunch;

/// Returns the operations of this system's desktop if the process was started from it.
///
/// It is `None` on Linux, whose desktops keep a program's standard error in the session's log.
pub fn detect_desktop_launch() -> Option<&'static dyn DesktopLaunch> {
    #[cfg(target_os = "macos")]
    return macos::is_started_by_finder().then_some(&macos::FinderLaunch);
    #[cfg(windows)]
    return windows::is_started_by_explorer().then_some(&windows::ExplorerLaunch);
    #[cfg(target_os = "linux")]
    None
}
