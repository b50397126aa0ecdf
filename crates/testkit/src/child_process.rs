//! A child process that does not outlive its test.

use std::io;
use std::ops::{Deref, DerefMut};
use std::process::{Child, Command, ExitStatus};

use crate::retry_until_ok;

/// A [`Child`] that is terminated and reaped when it is dropped.
#[derive(Debug)]
pub struct ChildProcess(Child);

impl ChildProcess {
    /// Spawns `command`.
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        command.spawn().map(Self)
    }

    /// Whether the process has not exited yet.
    pub fn is_running(&mut self) -> bool {
        matches!(self.0.try_wait(), Ok(None))
    }

    /// Waits for the process to exit. Panics on timeout.
    #[track_caller]
    pub fn wait_for_exit(&mut self) -> ExitStatus {
        retry_until_ok("the process to exit", || self.0.try_wait().unwrap().ok_or("still running"))
    }

    /// Sends the signal `signal_name`, such as `TERM`, unless the process has exited.
    #[cfg(unix)]
    pub fn send_signal(&mut self, signal_name: &str) {
        if self.is_running() {
            let arguments = ["-c", r#"kill -s "$0" "$1""#, signal_name, &self.0.id().to_string()];
            Command::new("sh").args(arguments).status().unwrap();
        }
    }

    /// Lets the process clean up, as Xvfb must to remove its socket.
    #[cfg(unix)]
    fn terminate_gracefully(&mut self) {
        use std::time::{Duration, Instant};
        const GRACE_PERIOD: Duration = Duration::from_secs(3);

        self.send_signal("TERM");
        let signalled_at = Instant::now();
        while self.is_running() && signalled_at.elapsed() < GRACE_PERIOD {
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

impl Deref for ChildProcess {
    type Target = Child;

    fn deref(&self) -> &Child {
        &self.0
    }
}

impl DerefMut for ChildProcess {
    fn deref_mut(&mut self) -> &mut Child {
        &mut self.0
    }
}

impl Drop for ChildProcess {
    fn drop(&mut self) {
        #[cfg(unix)]
        self.terminate_gracefully();
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
