//! Polls for a condition that another process or thread brings about.

use std::fmt::Debug;
use std::time::{Duration, Instant};

/// Only a failing test waits this long.
const TIMEOUT: Duration = Duration::from_secs(60);
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Calls `attempt` until it returns `Ok`. Panics with `description` and the last error on timeout.
#[track_caller]
pub fn retry_until_ok<T, E: Debug>(
    description: &str,
    mut attempt: impl FnMut() -> Result<T, E>,
) -> T {
    let started_at = Instant::now();
    loop {
        match attempt() {
            Ok(value) => return value,
            Err(error) => assert!(
                started_at.elapsed() < TIMEOUT,
                "timed out waiting for {description}: {error:#?}"
            ),
        }
        std::thread::sleep(POLL_INTERVAL);
    }
}

/// Calls `condition` until it returns true. Panics with `description` on timeout.
#[track_caller]
pub fn wait_until(description: &str, mut condition: impl FnMut() -> bool) {
    retry_until_ok(description, || condition().then_some(()).ok_or(()));
}
