//! Decides how a failed poll is reported and when it is retried.

use std::time::Duration;

use super::poll_timer::{MAX_POLL_INTERVAL, RETRY_INTERVAL};
use crate::live::snapshot::Unavailable;

/// Suppresses the first of consecutive capture errors, since a window that is opening, closing or
/// being resized can fail one capture.
#[derive(Default)]
pub(super) struct CaptureErrorFilter {
    has_failed: bool,
}

impl CaptureErrorFilter {
    /// Records that a frame was captured.
    pub fn reset(&mut self) {
        self.has_failed = false;
    }

    /// Returns the state to report for `error`, and the interval until the next poll.
    pub fn filter_error(&mut self, error: Unavailable) -> (Unavailable, Duration) {
        if matches!(error, Unavailable::Capture(_))
            && !std::mem::replace(&mut self.has_failed, true)
        {
            (Unavailable::Pending, MAX_POLL_INTERVAL)
        } else {
            (error, RETRY_INTERVAL)
        }
    }
}
