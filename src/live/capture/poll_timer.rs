//! Decides when one target is polled next.

use std::time::{Duration, Instant};

/// After a frame with an unchanged reading, the interval is this multiple of the poll's duration.
const INTERVAL_PER_COST: u32 = 15;
/// The upper bound of that interval while the frame shows a table.
pub(super) const MAX_POLL_INTERVAL: Duration = Duration::from_millis(200);
/// Where the system reports repaints, an unchanged reading means an animation, which often precedes
/// a change. The interval is then reduced to this, but to no less than a third.
const ANIMATION_POLL_INTERVAL: Duration = Duration::from_millis(30);
/// The interval after a failure. It is also the minimum after a frame without a table.
pub(super) const RETRY_INTERVAL: Duration = Duration::from_millis(400);
/// The interval while only a timeout or another thread can change the target's state.
pub(super) const SETTLING_POLL_INTERVAL: Duration = Duration::from_millis(16);

/// The result of a successful poll, as far as it affects the interval.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum PollOutcome {
    NoFrame,
    /// The reading differs from the previous one, or the tracker has an unconfirmed change.
    Changing,
    NoTable,
    /// The system reported a repaint, but the reading is unchanged.
    Animating,
    Unchanged,
}

impl PollOutcome {
    /// `cost` is the duration of the poll.
    pub fn compute_interval(self, cost: Duration) -> Duration {
        let backoff = cost * INTERVAL_PER_COST;
        match self {
            Self::NoFrame => Duration::ZERO,
            Self::Changing => cost,
            Self::NoTable => backoff.clamp(RETRY_INTERVAL, 5 * RETRY_INTERVAL),
            Self::Animating => {
                MAX_POLL_INTERVAL.min(ANIMATION_POLL_INTERVAL.clamp(backoff / 3, backoff))
            }
            Self::Unchanged => MAX_POLL_INTERVAL.min(backoff),
        }
    }
}

pub(super) struct PollTimer {
    /// From this time on, the target is polled in every round.
    pub due_at: Instant,
    /// When the target needs a round even if nothing is repainted.
    pub wake_at: Option<Instant>,
}

impl PollTimer {
    pub fn new(now: Instant) -> Self {
        Self { due_at: now, wake_at: Some(now) }
    }

    /// Requests a round at `due_at`.
    pub fn schedule_poll(&mut self, due_at: Instant) {
        self.due_at = due_at;
        self.wake_at = Some(due_at);
    }

    /// Requests a round no later than `now`.
    pub fn expire(&mut self, now: Instant) {
        self.schedule_poll(self.due_at.min(now));
    }
}
