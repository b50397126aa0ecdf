//! Selects the hands that count towards the statistics at a table.

use crate::config::settings::HistorySettings;
use history::{GameKind, TableSize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct StatsScope {
    /// `None` if neither the title nor a history gives the kind of game.
    kind: Option<GameKind>,
    size: TableSize,
    mix_kinds: bool,
    mix_sizes: bool,
}

impl StatsScope {
    pub fn new(kind: Option<GameKind>, seat_count: usize, settings: &HistorySettings) -> Self {
        let HistorySettings { mix_kinds, mix_sizes, .. } = *settings;
        Self { kind, size: TableSize::from_seat_count(seat_count), mix_kinds, mix_sizes }
    }

    pub fn contains(self, kind: GameKind, size: TableSize) -> bool {
        (self.mix_kinds || self.kind == Some(kind)) && (self.mix_sizes || self.size == size)
    }
}
