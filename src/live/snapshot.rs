//! The table states that the capture thread publishes to the other threads.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::detection::AdaptStatus;
use super::equity::job::EquityJob;
use super::seat_preferences::SeatQuestion;
use crate::opponents::Players;
use crate::selection::Target;
use desktop::DesktopError;
use poker::equity::Odds;
use poker::{Field, Table};
use reader::{ReadError, TableGeometry};
use tracker::metrics::ObservedStakes;

/// A table that no capture has confirmed for this long is no longer shown.
pub(super) const STALE_TIMEOUT: Duration = Duration::from_millis(800);

/// The state of every target at one instant. It is cheap to clone.
pub(super) type Snapshot = Vec<TableState>;

#[derive(Clone)]
pub(super) struct TableState {
    pub target: Arc<Target>,
    pub stable: StableResult,
    /// The start of the last poll that confirmed `stable`.
    pub confirmed_at: Instant,
    pub adaptation: Option<AdaptationProgress>,
}

pub(super) type StableResult = Result<Arc<StableTable>, Unavailable>;

impl TableState {
    /// Returns the table that may be shown at `now`.
    pub fn get_stable_table(&self, now: Instant) -> Result<&Arc<StableTable>, &Unavailable> {
        match &self.stable {
            Ok(_) if now >= self.confirmed_at + STALE_TIMEOUT => Err(&Unavailable::Stalled),
            stable => stable.as_ref(),
        }
    }
}

/// The status of a target's table detection, as it is shown to the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct AdaptationProgress {
    pub status: AdaptStatus,
    /// Positions the notice while there is no table geometry.
    pub frame_size: (u32, u32),
    /// `None` while the detection runs.
    pub expires_at: Option<Instant>,
}

/// Why a target has no table to show.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Unavailable {
    /// There is no stable reading yet. This is brief, and is not reported.
    #[error("waiting for a stable reading")]
    Pending,
    #[error("minimised")]
    Minimised,
    #[error("on another workspace")]
    OtherWorkspace,
    #[error("waiting: {0}")]
    Unreadable(ReadError),
    #[error("waiting for the history of a hand at this table")]
    NoHistory,
    #[error("no statistics, since Railbird does not import this site's hand histories")]
    UnsupportedHistories,
    #[error("the HUD is off at this site")]
    DisabledAtSite,
    #[error("{0}")]
    Capture(DesktopError),
    #[error("the capture has stalled, so the overlay is cleared")]
    Stalled,
    #[error("the reader failed on this frame, which is a bug; the other tables are not affected")]
    ReaderFailed,
}

/// What is shown for one table. It is replaced only when its content changes.
pub(super) struct StableTable {
    pub content: TableContent,
    pub geometry: TableGeometry,
    pub players: Players,
    /// `None` if there are no odds to compute.
    pub equity_job: Option<Arc<EquityJob>>,
    pub created_at: Instant,
}

/// Only `Reading` holds values from the screen.
#[derive(PartialEq)]
pub(super) enum TableContent {
    Reading(Box<TrackedReading>),
    /// The profile disagrees with the histories, so its reading is withheld.
    Distrusted,
    /// `stats` mode, with the players seated from the latest history.
    Statistics,
    /// `stats` mode, until the user says where the client draws the hero's seat.
    SeatPrompt(SeatQuestion),
}

/// The tracker's table and stakes.
#[derive(PartialEq)]
pub(super) struct TrackedReading {
    pub table: Table,
    pub stakes: ObservedStakes,
    /// Why there is no equity and no hand name, at a table of another game.
    pub other_game_note: Option<String>,
    pub is_equity_enabled: bool,
}

impl StableTable {
    /// Creates a table without an equity job.
    pub fn new(
        content: TableContent,
        geometry: TableGeometry,
        players: Players,
        now: Instant,
    ) -> Self {
        Self { content, geometry, players, equity_job: None, created_at: now }
    }

    pub fn get_reading(&self) -> Option<&TrackedReading> {
        match &self.content {
            TableContent::Reading(reading) => Some(reading),
            _ => None,
        }
    }

    pub fn is_hero_turn(&self) -> bool {
        self.get_reading().is_some_and(|reading| reading.table.hero_turn == Field::Read(true))
    }

    /// Returns the sentence that explains why values are missing, if any are.
    pub fn format_note(&self) -> Option<String> {
        let note = match &self.content {
            TableContent::Reading(reading) => return reading.other_game_note.clone(),
            TableContent::Statistics => return None,
            TableContent::Distrusted => {
                "What was read here differs from the hand histories, so nothing from the screen is shown until they agree."
            }
            TableContent::SeatPrompt(_) => "Click your seat on the overlay to see the statistics.",
        };
        Some(note.into())
    }

    /// Returns the odds against every seat that holds cards.
    pub fn get_spot_odds(&self) -> Option<&Odds> {
        self.equity_job.as_ref()?.get_result()?.spot.as_ref()
    }

    /// Returns the odds that the overlay shows.
    pub fn get_contest_odds(&self) -> Option<&Odds> {
        self.equity_job.as_ref()?.get_result()?.contest.as_ref()
    }

    /// Returns the equity job if it has no result yet.
    pub fn get_pending_job(&self) -> Option<&EquityJob> {
        self.equity_job.as_deref().filter(|job| job.get_result().is_none())
    }
}
