//! The messages between the capture thread and the opponents thread.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::SystemTime;

use crossbeam_channel::Sender;

use super::players::Players;
use crate::config::Config;
use crate::selection::TableTitle;
use poker::Table;
use reader::names::NameImage;

/// The name pixels of each seat. An element keeps its `Arc` while its pixels are unchanged.
pub(crate) type NameImages = [Option<Arc<NameImage>>];

pub(super) type LinkId = u64;

/// A message to the opponents thread.
pub(super) enum Message {
    ConfigChanged(Box<Config>),
    Opened {
        id: LinkId,
        updates: Sender<TableUpdate>,
        /// `None` if the window was open before the HUD started.
        opened_at: Option<SystemTime>,
    },
    /// Has the time of the observation, since the opponents thread may receive it much later.
    Observed(LinkId, Box<TableObservation>, SystemTime),
    Closed(LinkId),
}

/// Counts the events after which a window may show other players.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Generation {
    /// Incremented when the table is lost, or its identity or seat count changes.
    pub table: u64,
    /// Incremented whenever a Zoom table may have seated other players.
    pub deal: u64,
}

/// The current content of a window.
#[derive(Clone, Default)]
pub(super) struct TableObservation {
    pub generation: Generation,
    /// `None` for a table of another game, to which Hold'em statistics do not apply.
    pub title: Option<Arc<TableTitle>>,
    /// False in `stats` mode, where the players are seated from the history alone.
    pub is_captured: bool,
    /// Has no seats while there is no reading.
    pub table: Table,
    /// The name of the profile that read `table`.
    pub profile: String,
    pub names: Vec<Option<Arc<NameImage>>>,
    /// The number of the latest hand in this window.
    pub hand_number: u64,
    pub is_in_hand: bool,
}

/// The opponents thread's result for one window.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct TableUpdate {
    /// The generation of the observation that this was computed from.
    pub generation: Generation,
    pub players: Players,
    /// Set if `players` were seated from the history alone, with the hero in seat 0.
    pub hero_seating: Option<HeroSeating>,
    /// The table's history shows that it is not Zoom, so its players stay between hands.
    pub is_regular_table: bool,
    /// The profiles that disagree with the histories. `None` until the database has been read.
    pub distrusted_profiles: Option<BTreeSet<String>>,
    /// The window was read with a distrusted profile, and no hand has agreed since.
    pub needs_validation: bool,
}

/// The hero's seat according to a table's latest history.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct HeroSeating {
    pub table_name: String,
    /// The seat index in the history, which the client may draw at any screen position.
    pub history_seat: usize,
}
