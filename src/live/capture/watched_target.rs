//! Polls one target in its mode, and keeps its published state.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use super::capture_errors::CaptureErrorFilter;
use super::poll_timer::{PollOutcome, PollTimer};
use super::recorder::Recorder;
use super::stats_mode::StatsMode;
use super::tracking::{ReadingChange, TableTracking};
use crate::config::settings::Mode;
use crate::live::snapshot::{
    AdaptationProgress, STALE_TIMEOUT, StableResult, TableState, Unavailable,
};
use crate::live::window_reader::ReaderFactory;
use crate::opponents::{TableLink, is_history_supported};
use crate::selection::{Screen, Source, Target};
use desktop::Presence;
use vision::Frame;

/// What the polls of all targets share.
#[derive(Default)]
pub(super) struct SharedPollState {
    /// The buffer of the last frame, for reuse.
    pub spare_frame: Option<Frame>,
    pub recorder: Recorder,
    /// `None` in a replay.
    pub stats_mode: Option<StatsMode>,
}

pub(super) struct WatchedTarget {
    pub state: TableState,
    pub timer: PollTimer,
    pub tracking: TableTracking,
    capture_errors: CaptureErrorFilter,
    /// `None` in a replay.
    link: Option<TableLink>,
}

impl WatchedTarget {
    pub fn new(
        target: Target,
        factory: Rc<ReaderFactory>,
        link: Option<TableLink>,
        now: Instant,
    ) -> Self {
        Self {
            state: TableState {
                target: target.into(),
                stable: Err(Unavailable::Pending),
                confirmed_at: now,
                adaptation: None,
            },
            timer: PollTimer::new(now),
            tracking: TableTracking::new(factory, now),
            capture_errors: CaptureErrorFilter::default(),
            link,
        }
    }

    /// Applies a new title, mode or position, and requests a poll.
    pub fn set_target(&mut self, target: Target, now: Instant) {
        let previous = std::mem::replace(&mut self.state.target, Arc::new(target));
        let target = &self.state.target;
        let has_capture_toggled = previous.allows_capture() != target.allows_capture();
        if has_capture_toggled
            || previous.presence != target.presence
            || previous.bounds.size() != target.bounds.size()
        {
            self.timer.expire(now);
        }
        self.timer.schedule_poll(self.timer.due_at);
        if has_capture_toggled {
            self.tracking.clear_reading();
            self.clear_table(Unavailable::Pending);
        }
    }

    /// Confirms the state for the round that begins at `now`, if a poll could not change it.
    pub fn confirm_if_idle(
        &mut self,
        source: &impl Source,
        shared: &SharedPollState,
        now: Instant,
    ) {
        let TableState { target, confirmed_at, adaptation, .. } = &self.state;
        if self.timer.wake_at.is_none()
            && adaptation.is_none()
            && now < *confirmed_at + STALE_TIMEOUT
            // A recording stores the time of each poll.
            && !shared.recorder.is_recording()
            && source.is_still(target.id)
            && !self.link.as_ref().is_some_and(TableLink::has_queued_update)
        {
            self.state.confirmed_at = now;
            self.timer.due_at = now;
        }
    }

    /// Returns true if the published state has changed.
    pub fn poll(
        &mut self,
        source: &mut impl Source,
        shared: &mut SharedPollState,
        now: Instant,
    ) -> bool {
        let previous = self.state.stable.clone();
        if now >= self.state.confirmed_at + STALE_TIMEOUT && previous.is_ok() {
            self.clear_table(Unavailable::Stalled);
        }
        let started_at = Instant::now();
        match self.poll_in_mode(source, shared, now) {
            Ok(PollOutcome::NoFrame) => {
                self.timer.due_at = now;
                self.timer.wake_at =
                    self.is_settling().then(|| self.tracking.get_settling_deadline(now));
            }
            Ok(outcome) => self
                .timer
                .schedule_poll(now + outcome.compute_interval(source.measure_elapsed(started_at))),
            Err(error) => {
                let (reason, interval) = self.capture_errors.filter_error(error);
                self.tracking.clear_reading();
                self.clear_table(reason);
                self.timer.schedule_poll(now + interval);
            }
        }
        self.state.confirmed_at = now;
        let has_expired = |progress: &mut AdaptationProgress| {
            progress.expires_at.is_some_and(|expiry| expiry <= now)
        };
        self.state.adaptation.take_if(has_expired).is_some()
            || match (&previous, &self.state.stable) {
                (Ok(previous), Ok(current)) => !Arc::ptr_eq(previous, current),
                (previous, current) => previous.as_ref().err() != current.as_ref().err(),
            }
    }

    fn poll_in_mode(
        &mut self,
        source: &mut impl Source,
        shared: &mut SharedPollState,
        now: Instant,
    ) -> Result<PollOutcome, Unavailable> {
        let target = &self.state.target;
        let mode = target.mode.ok_or(Unavailable::DisabledAtSite)?;
        if let Some(link) = &mut self.link {
            let title = Some(&target.title)
                .filter(|title| title.other_game.is_none() && is_history_supported(title));
            link.set_table(title, mode != Mode::Stats);
        }
        match (target.presence, mode) {
            (Presence::Minimised, _) => Err(Unavailable::Minimised),
            (Presence::Elsewhere, _) => Err(Unavailable::OtherWorkspace),
            (Presence::Shown, Mode::Full | Mode::Basic) => self.poll_screen(source, shared, now),
            (Presence::Shown, Mode::Stats) => {
                if let Some((stats_mode, link)) = shared.stats_mode.as_ref().zip(self.link.as_mut())
                    && let Some(stable) = stats_mode.update_table(&self.state, link, now)
                {
                    self.replace_stable_table(stable);
                }
                Ok(PollOutcome::NoFrame)
            }
        }
    }

    fn poll_screen(
        &mut self,
        source: &mut impl Source,
        shared: &mut SharedPollState,
        now: Instant,
    ) -> Result<PollOutcome, Unavailable> {
        let SharedPollState { spare_frame, recorder, .. } = shared;
        let target = &self.state.target;
        let polled_ms = recorder.get_elapsed_ms();
        let capture = source.frame(target.id, spare_frame);
        let recorded_capture = recorder.is_recording().then(|| capture.clone());
        let change = (capture.map_err(Unavailable::Capture))
            .and_then(|frame| self.tracking.read_frame(frame, spare_frame, now));
        if let Some(capture) = recorded_capture {
            // A region is not a named window, since any window may lie in it.
            let is_named_window = target.is_named_by_user && target.id != Screen::REGION;
            let may_save_frame = is_named_window || change.is_ok() && self.tracking.has_table();
            recorder.record_capture(polled_ms, target.id, capture, may_save_frame);
        }
        let change = change?;
        if change != ReadingChange::NoFrame {
            self.capture_errors.reset();
        }
        if let Some(stable) = self.tracking.update_table(&self.state, self.link.as_mut(), now) {
            self.replace_stable_table(stable);
        }
        Ok(self.tracking.classify_poll(change))
    }

    /// Whether the state may change although the window is not repainted.
    fn is_settling(&self) -> bool {
        self.state.target.allows_capture() && self.tracking.is_settling()
            || self.link.as_ref().is_some_and(TableLink::is_awaiting_update)
    }

    fn clear_table(&mut self, reason: Unavailable) {
        self.tracking.reset_tracker();
        self.link.iter_mut().for_each(TableLink::clear_observation);
        self.replace_stable_table(Err(reason));
    }

    /// Cancels the previous equity job, unless `stable` reuses it.
    fn replace_stable_table(&mut self, stable: StableResult) {
        let previous = std::mem::replace(&mut self.state.stable, stable);
        let current_job =
            self.state.stable.as_ref().ok().and_then(|stable| stable.equity_job.as_ref());
        if let Some(previous_job) =
            previous.as_ref().ok().and_then(|stable| stable.equity_job.as_ref())
            && !current_job.is_some_and(|job| Arc::ptr_eq(job, previous_job))
        {
            previous_job.cancel();
        }
    }
}

impl Drop for WatchedTarget {
    fn drop(&mut self) {
        self.replace_stable_table(Err(Unavailable::Pending));
    }
}
