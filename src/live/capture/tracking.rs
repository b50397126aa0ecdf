//! Reads and tracks one target's frames, and builds the table to show from the tracker's output.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use super::poll_timer::{PollOutcome, SETTLING_POLL_INTERVAL};
use super::repaint_activity::RepaintActivity;
use crate::config::settings::Mode;
use crate::live::equity::job::EquityJob;
use crate::live::snapshot::{
    StableResult, StableTable, TableContent, TableState, TrackedReading, Unavailable,
};
use crate::live::window_reader::{ReadResult, ReaderFactory, WindowReader};
use crate::opponents::{Players, TableLink, ValidationStatus};
use poker::{Field, Table};
use reader::TableGeometry;
use tracker::Tracker;
use tracker::metrics::ObservedStakes;
use vision::Frame;

pub(super) struct TableTracking {
    pub reader: WindowReader,
    /// The geometry of the latest frame that showed a table.
    pub geometry: TableGeometry,
    /// The reading of the latest frame.
    reading: Option<ReadResult>,
    repaints: RepaintActivity,
    tracker: Tracker,
    /// The origin of the tracker's clock.
    started_at: Instant,
}

/// The difference that a poll made to the reading.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ReadingChange {
    NoFrame,
    Unchanged,
    Changed,
}

impl TableTracking {
    pub fn new(factory: Rc<ReaderFactory>, now: Instant) -> Self {
        Self {
            reader: WindowReader::new(factory),
            geometry: TableGeometry::default(),
            reading: None,
            repaints: RepaintActivity::default(),
            tracker: Tracker::default(),
            started_at: now,
        }
    }

    /// Whether the latest frame shows a table.
    pub fn has_table(&self) -> bool {
        matches!(self.reading, Some(Ok(_)))
    }

    /// Uses the latest frame, so that a turn has priority even before the tracker confirms it.
    pub fn is_hero_turn(&self) -> bool {
        matches!(&self.reading, Some(Ok(reading)) if reading.table.hero_turn == Field::Read(true))
    }

    /// Reads `frame`, which is `None` if the window was not repainted. `spare_frame` receives a buffer for reuse.
    pub fn read_frame(
        &mut self,
        frame: Option<Frame>,
        spare_frame: &mut Option<Frame>,
        now: Instant,
    ) -> Result<ReadingChange, Unavailable> {
        let change = match self.reader.read(frame, spare_frame, now)? {
            None => ReadingChange::NoFrame,
            Some(reading) if self.reading.as_ref() == Some(&reading) => ReadingChange::Unchanged,
            Some(reading) => {
                if let Ok(reading) = &reading {
                    self.geometry.clone_from(&reading.geometry);
                }
                self.reading = Some(reading);
                ReadingChange::Changed
            }
        };
        if self.reading.is_some() {
            self.repaints.record_poll(change != ReadingChange::NoFrame, now);
        }
        Ok(change)
    }

    /// Passes the latest reading to the tracker and to `link`. Returns the successor of
    /// `state.stable`, or `None` if that is still current.
    pub fn update_table(
        &mut self,
        state: &TableState,
        link: Option<&mut TableLink>,
        now: Instant,
    ) -> Option<StableResult> {
        let reading = self.reading.as_ref()?;
        // A card that is moving, flipping or fading is unread, so a complete reading has none.
        let is_complete = self.reader.incomplete_frame().is_none();
        self.tracker.set_at_rest(is_complete && self.repaints.is_isolated_repaint());
        self.tracker
            .observe(reading.as_ref().ok().map(|reading| &reading.table), now - self.started_at);
        let title = &state.target.title;
        let stakes =
            self.tracker.update_stakes(ObservedStakes::new(title.blinds, title.is_tournament));
        let (players, status) = match link {
            Some(link) => self.exchange_with_opponents(link),
            None => (Players::default(), ValidationStatus::Trusted),
        };
        self.reader.is_distrusted = status == ValidationStatus::Distrusted;
        let Some(table) = self.tracker.stable_table() else {
            return Some(Err(match reading {
                Err(error) => Unavailable::Unreadable(error.clone()),
                Ok(_) => Unavailable::Pending,
            }));
        };
        let reusable = (state.stable.as_deref().ok())
            .filter(|previous| previous.geometry == self.geometry && previous.players == players);
        let stable = match status {
            ValidationStatus::Unknown => return Some(Err(Unavailable::Pending)),
            ValidationStatus::Distrusted | ValidationStatus::Unproven => {
                if reusable.is_some_and(|previous| previous.content == TableContent::Distrusted) {
                    return None;
                }
                StableTable::new(TableContent::Distrusted, self.geometry.clone(), players, now)
            }
            ValidationStatus::Trusted => {
                let is_current = |previous: &TrackedReading| {
                    previous.table == *table
                        && previous.stakes == stakes
                        && previous.other_game_note == title.describe_other_game()
                        && previous.is_equity_enabled == is_equity_enabled(state)
                };
                if reusable.and_then(StableTable::get_reading).is_some_and(is_current) {
                    return None;
                }
                self.build_table(state, table, stakes, players, now)
            }
        };
        Some(Ok(Arc::new(stable)))
    }

    fn exchange_with_opponents(&self, link: &mut TableLink) -> (Players, ValidationStatus) {
        match self.tracker.stable_table() {
            Some(table) => link.observe(
                table,
                self.tracker.get_hand_number(),
                &self.geometry.skin,
                self.reader.names(),
            ),
            None => link.clear_observation(),
        }
        link.exchange_messages();
        (link.get_players(), link.get_validation_status())
    }

    fn build_table(
        &self,
        state: &TableState,
        table: &Table,
        stakes: ObservedStakes,
        players: Players,
        now: Instant,
    ) -> StableTable {
        let is_equity_enabled = is_equity_enabled(state);
        let previous_job = state.stable.as_ref().ok().and_then(|stable| stable.equity_job.as_ref());
        let equity_job = is_equity_enabled
            .then(|| EquityJob::reuse_or_create(table, &stakes, previous_job))
            .flatten();
        let other_game_note = state.target.title.describe_other_game();
        let reading =
            TrackedReading { table: table.clone(), stakes, other_game_note, is_equity_enabled };
        let content = TableContent::Reading(reading.into());
        StableTable { equity_job, ..StableTable::new(content, self.geometry.clone(), players, now) }
    }

    /// Must be called after [`Self::update_table`].
    pub fn classify_poll(&self, change: ReadingChange) -> PollOutcome {
        match change {
            ReadingChange::NoFrame => PollOutcome::NoFrame,
            _ if self.tracker.is_settling() => PollOutcome::Changing,
            _ if !self.has_table() => PollOutcome::NoTable,
            ReadingChange::Changed => PollOutcome::Changing,
            ReadingChange::Unchanged if self.repaints.is_reported() => PollOutcome::Animating,
            ReadingChange::Unchanged => PollOutcome::Unchanged,
        }
    }

    /// Whether the table may change although the window is not repainted.
    pub fn is_settling(&self) -> bool {
        self.reading.is_none() || self.tracker.is_settling()
    }

    /// Returns when to poll while something is settling.
    pub fn get_settling_deadline(&self, now: Instant) -> Instant {
        self.tracker
            .confirmation_deadline()
            .map_or(now + SETTLING_POLL_INTERVAL, |deadline| self.started_at + deadline)
    }

    /// Discards the latest frame and its reading, which the window may no longer show.
    pub fn clear_reading(&mut self) {
        self.reading = None;
        self.reader.clear();
    }

    /// Discards the tracked hand, which may have ended while the table was not read.
    pub fn reset_tracker(&mut self) {
        self.tracker = Tracker::default();
    }
}

fn is_equity_enabled(state: &TableState) -> bool {
    state.target.mode == Some(Mode::Full) && state.target.title.other_game.is_none()
}
