//! Tracks when a window was repainted, on systems that report damage.

use std::time::{Duration, Instant};

/// A repaint after this much idle time is not a later frame of an animation.
const MIN_IDLE_TIME: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(super) struct RepaintActivity {
    is_reported: bool,
    last_frame_at: Option<Instant>,
    /// The latest poll found no repaint.
    is_idle: bool,
    /// The window was idle for `MIN_IDLE_TIME` before the latest frame.
    was_idle_before_frame: bool,
}

impl RepaintActivity {
    /// Records whether the poll at `now` returned a frame.
    pub fn record_poll(&mut self, has_frame: bool, now: Instant) {
        if has_frame {
            let previous = self.last_frame_at.replace(now);
            self.was_idle_before_frame =
                self.is_idle && previous.is_some_and(|previous| now >= previous + MIN_IDLE_TIME);
        }
        self.is_idle = !has_frame;
        self.is_reported |= !has_frame;
    }

    /// Whether the source has detected an unchanged window without capturing it.
    pub fn is_reported(&self) -> bool {
        self.is_reported
    }

    /// Whether the window was idle before the latest frame, and has been since.
    pub fn is_isolated_repaint(&self) -> bool {
        self.was_idle_before_frame && self.is_idle
    }
}
