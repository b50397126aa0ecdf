//! Process-level system calls: suspension, closed output pipes and consoles.

use std::io;
use std::process::Command;

/// Creates a command for `program` that opens no console window on Windows.
pub fn create_command_without_console(program: &std::path::Path) -> Command {
    #[cfg_attr(not(windows), expect(unused_mut))]
    let mut command = Command::new(program);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(
        &mut command,
        ::windows::Win32::System::Threading::CREATE_NO_WINDOW.0,
    );
    command
}

/// On each SIGTSTP (Ctrl-Z), calls `before`, suspends the process, and calls `after` on resumption.
#[cfg(unix)]
pub fn handle_suspension(
    before: impl Fn() + Send + 'static,
    after: impl Fn() + Send + 'static,
) -> io::Result<()> {
    use signal_hook::consts::SIGTSTP;

    let mut signals = signal_hook::iterator::Signals::new([SIGTSTP])?;
    let thread = std::thread::Builder::new().name("signals".into()).spawn(move || {
        while signals.forever().next().is_some() {
            before();
            // Discard a repeated SIGTSTP, which would suspend the process again after `fg`.
            signals.pending().for_each(drop);
            let _ = signal_hook::low_level::emulate_default_handler(SIGTSTP);
            after();
        }
    });
    thread.map(drop)
}

/// Does nothing: Windows has no SIGTSTP.
#[cfg(not(unix))]
pub fn handle_suspension(
    _before: impl Fn() + Send + 'static,
    _after: impl Fn() + Send + 'static,
) -> io::Result<()> {
    Ok(())
}

/// Blocks until the reader of standard output closes the pipe, and returns true. Returns false if
/// the system cannot report that, in which case the next write fails.
#[cfg(unix)]
pub fn wait_for_closed_output() -> bool {
    use rustix::event::{PollFd, PollFlags, poll};

    let output = io::stdout();
    let mut poll_descriptors = [PollFd::new(&output, PollFlags::HUP)];
    rustix::io::retry_on_intr(|| poll(&mut poll_descriptors, None)).is_ok()
        && poll_descriptors[0].revents().intersects(PollFlags::HUP | PollFlags::ERR)
}

/// Returns false: Windows reports a closed pipe only at the next write.
#[cfg(not(unix))]
pub fn wait_for_closed_output() -> bool {
    false
}
