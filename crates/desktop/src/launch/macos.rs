//! Finder starts an app through launchd, which discards its standard error.

use std::fs::File;
use std::os::fd::AsRawFd;
use std::path::PathBuf;
use std::process::Command;

use support::launch::DesktopLaunch;

const LAUNCHD_PROCESS_ID: u32 = 1;

pub(super) fn is_started_by_finder() -> bool {
    let is_in_bundle = |executable: PathBuf| {
        executable.parent().is_some_and(|directory| directory.ends_with("Contents/MacOS"))
    };
    std::os::unix::process::parent_id() == LAUNCHD_PROCESS_ID
        && std::env::current_exe().is_ok_and(is_in_bundle)
}

pub(super) struct FinderLaunch;

impl DesktopLaunch for FinderLaunch {
    /// Does nothing: an app has no terminal to open.
    fn open_console(&self) {}

    fn detach_console(&self, log_file: Option<File>) {
        let Some(log_file) = log_file else { return };
        for stream in [libc::STDOUT_FILENO, libc::STDERR_FILENO] {
            // SAFETY: both descriptors are open, and the standard one stays open.
            unsafe { libc::dup2(log_file.as_raw_fd(), stream) };
        }
    }

    /// AppKit's alert needs an application object, which may not exist at this time.
    fn show_error_dialog(&self, title: &str, text: &str) {
        let script = "on run given_texts\n\
            display alert (item 1 of given_texts) message (item 2 of given_texts) as critical\n\
            end run";
        let _ = Command::new("/usr/bin/osascript").args(["-e", script, title, text]).status();
    }
}
