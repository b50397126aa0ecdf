//! Decides which target to poll next, and how long to sleep.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::adaptation;
use super::watched_target::{SharedPollState, WatchedTarget};
use crate::live::detection::DetectionClient;
use crate::live::snapshot::Snapshot;
use crate::live::window_reader::ReaderFactory;
use crate::opponents::LinkFactory;
use crate::selection::{Source, Target};
use desktop::{DesktopError, WindowId};

/// A round polls each due target once, but ends after this time.
pub(in crate::live) const MAX_ROUND_DURATION: Duration = Duration::from_millis(8);

/// The minimum sleep without targets, and the maximum interval between two window listings.
const IDLE_INTERVAL: Duration = Duration::from_millis(100);

/// The maximum sleep while a table detection runs.
const DETECTION_POLL_INTERVAL: Duration = Duration::from_millis(25);

/// A snapshot is published at least this often, to confirm that the capture has not stalled.
const HEARTBEAT_INTERVAL: Duration = Duration::from_millis(250);

/// A table on the hero's turn is polled before any other that has not been due this much longer.
const HERO_PRIORITY: Duration = Duration::from_millis(200);

/// The interval after a window listing is this multiple of its duration.
const LISTING_INTERVAL_PER_COST: u32 = 20;

pub(in crate::live) struct Scheduler<S> {
    pub source: S,
    /// `None` if no players are looked up.
    pub(super) links: Option<LinkFactory>,
    pub(super) shared: SharedPollState,
    factory: Rc<ReaderFactory>,
    targets: BTreeMap<WindowId, WatchedTarget>,
    listing_due_at: Instant,
    /// The windows may have changed during a sleep, and have not been listed since.
    is_listing_outdated: bool,
    /// `None` if no profiles are adapted.
    detection_client: Option<DetectionClient>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::live) enum StepResult {
    Changed,
    Unchanged,
    NothingDue,
}

impl<S: Source> Scheduler<S> {
    pub fn new(
        source: S,
        factory: ReaderFactory,
        detection_client: Option<DetectionClient>,
    ) -> Self {
        Self {
            source,
            links: None,
            shared: SharedPollState::default(),
            factory: Rc::new(factory),
            targets: BTreeMap::new(),
            listing_due_at: Instant::now(),
            is_listing_outdated: true,
            detection_client,
        }
    }

    /// Runs until `publish` returns false. Its second argument is false for a heartbeat.
    pub fn run(
        &mut self,
        mut publish: impl FnMut(Snapshot, bool) -> bool,
    ) -> Result<(), DesktopError> {
        let mut published_at = Instant::now();
        let mut round_start = published_at;
        loop {
            let now = Instant::now();
            let result = self.run_step(round_start, now)?;
            // A long round is restarted, so that the hero's table and the listing do not wait for it.
            let is_round_over =
                result == StepResult::NothingDue || round_start.elapsed() >= MAX_ROUND_DURATION;
            let has_changed = result == StepResult::Changed;
            if has_changed || is_round_over && now >= published_at + HEARTBEAT_INTERVAL {
                published_at = now;
                if !publish(self.create_snapshot(), has_changed) {
                    return Ok(());
                }
            }
            if result == StepResult::NothingDue {
                self.wait_for_work(published_at + HEARTBEAT_INTERVAL, now)?;
                round_start = Instant::now();
                for target in self.targets.values_mut() {
                    target.confirm_if_idle(&self.source, &self.shared, round_start);
                }
            } else if is_round_over {
                round_start = Instant::now();
            }
        }
    }

    /// Sleeps until the source may have changed, a job is due, or `max_deadline`.
    fn wait_for_work(&mut self, max_deadline: Instant, now: Instant) -> Result<(), DesktopError> {
        if self.targets.is_empty() {
            std::thread::sleep(IDLE_INTERVAL);
        }
        let listing = self.is_listing_outdated.then_some(self.listing_due_at);
        let detection = self
            .detection_client
            .as_ref()
            .is_some_and(DetectionClient::is_busy)
            .then(|| now + DETECTION_POLL_INTERVAL);
        let polls = self.targets.values().filter_map(|target| target.timer.wake_at);
        let deadline = polls.chain(listing).chain(detection).fold(max_deadline, Instant::min);
        self.is_listing_outdated = true;
        self.source.wait_for_change(deadline.saturating_duration_since(Instant::now()))
    }

    /// Runs the most urgent of the jobs that were due before `round_start`.
    pub fn run_step(
        &mut self,
        round_start: Instant,
        now: Instant,
    ) -> Result<StepResult, DesktopError> {
        let has_changed = if self.finish_detection(now) || self.start_detection(now) {
            true
        } else if self.listing_due_at < round_start {
            self.refresh_targets(now)?
        } else {
            let get_priority = |target: &&mut WatchedTarget| {
                target.timer.due_at + HERO_PRIORITY * u32::from(!target.tracking.is_hero_turn())
            };
            let due_targets = (self.targets.values_mut()).filter(|target| {
                target.timer.due_at < round_start
                    && self.source.has_contents(target.state.target.id)
            });
            let Some(target) = due_targets.min_by_key(get_priority) else {
                return Ok(StepResult::NothingDue);
            };
            target.poll(&mut self.source, &mut self.shared, now)
        };
        Ok(if has_changed { StepResult::Changed } else { StepResult::Unchanged })
    }

    /// Returns true if a detection has finished. Its profiles apply to every table.
    fn finish_detection(&mut self, now: Instant) -> bool {
        let Some((id, reply, has_new_profiles)) =
            self.detection_client.as_mut().and_then(DetectionClient::take_reply)
        else {
            return false;
        };
        if has_new_profiles {
            self.factory = Rc::new(ReaderFactory::new(reply.profiles.clone()));
            for target in self.targets.values_mut() {
                target.tracking.reader.use_factory(self.factory.clone());
                target.timer.expire(now);
            }
        }
        if let Some(target) = self.targets.get_mut(&id) {
            adaptation::finish_detection(target, reply, now);
        }
        true
    }

    /// Returns true if a detection has started. A table on the hero's turn has priority.
    fn start_detection(&mut self, now: Instant) -> bool {
        let Some(detection_client) =
            self.detection_client.as_mut().filter(|detection_client| !detection_client.is_busy())
        else {
            return false;
        };
        let due_targets = (self.targets.values_mut())
            .filter_map(|target| Some((adaptation::get_due_time(target, now)?, target)));
        if let Some((_, target)) =
            due_targets.min_by_key(|(due_at, target)| (!target.tracking.is_hero_turn(), *due_at))
        {
            adaptation::start_detection(target, detection_client);
        }
        detection_client.is_busy()
    }

    /// Lists the source's targets. Returns true if they have changed.
    fn refresh_targets(&mut self, now: Instant) -> Result<bool, DesktopError> {
        let started_at = Instant::now();
        let targets = self.source.poll_targets()?;
        let cost = self.source.measure_elapsed(started_at);
        self.is_listing_outdated = false;
        self.listing_due_at = now + IDLE_INTERVAL.min(cost * LISTING_INTERVAL_PER_COST);
        let has_changed = targets.map(|targets| self.replace_targets(targets, now)).is_some();
        self.shared.recorder.flush_backlog();
        Ok(has_changed)
    }

    fn replace_targets(&mut self, targets: Vec<Target>, now: Instant) {
        self.shared.recorder.record_targets(&targets);
        self.targets.retain(|id, _| targets.iter().any(|target| target.id == *id));
        for target in targets {
            if let Some(watched) = self.targets.get_mut(&target.id) {
                watched.set_target(target, now);
            } else {
                let link = self.links.as_ref().map(LinkFactory::open_link);
                self.targets
                    .insert(target.id, WatchedTarget::new(target, self.factory.clone(), link, now));
            }
        }
        if self.targets.is_empty() {
            self.shared.spare_frame = None;
        }
    }

    pub fn create_snapshot(&self) -> Snapshot {
        self.targets.values().map(|target| target.state.clone()).collect()
    }
}
