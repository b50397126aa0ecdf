//! Turns a sequence of table readings into a stable table, and computes the metrics of its hand.
//!
//! `debounce` decides when a field has changed. `hand_state` adds what a single frame cannot show,
//! and `new_hand` detects when that state must be reset.

mod debounce;
mod hand_state;
pub mod metrics;
mod new_hand;
#[cfg(test)]
mod tests;

// The test fixtures are shared with the root package, so they import this crate by name.
#[cfg(test)]
extern crate self as tracker;

use std::time::Duration;

use debounce::Debouncer;
use hand_state::HandState;
use metrics::ObservedStakes;

use poker::Table;

/// Tracks one table. Use a separate tracker for each window.
#[derive(Clone, Debug, Default)]
pub struct Tracker {
    debouncer: Debouncer,
    hand: HandState,
    /// The stakes of the current hand, once [`Self::update_stakes`] has been called for it.
    hand_stakes: Option<ObservedStakes>,
    stable_table: Option<Table>,
    hand_count: u64,
}

impl Tracker {
    /// Records `reading`, which is `None` if the frame captured at `time` shows no table. Returns
    /// the stable table.
    pub fn observe(&mut self, reading: Option<&Table>, time: Duration) -> Option<&Table> {
        if self.debouncer.observe(reading, time) {
            self.apply_change(self.debouncer.build_table());
        }
        self.stable_table()
    }

    /// Returns the debounced table, with hero's seat and the positions of the current hand.
    pub fn stable_table(&self) -> Option<&Table> {
        self.stable_table.as_ref()
    }

    /// Returns the number of the current hand, counted from 1, or `None` between hands.
    ///
    /// A hand starts when any seat holds cards. It ends when the table is cleared, shows a
    /// different deal, or is no longer found.
    pub fn get_hand_number(&self) -> Option<u64> {
        self.hand.has_started().then_some(self.hand_count)
    }

    /// Combines `title_stakes` with the blinds posted in the current hand, and returns the
    /// result. Call it after each [`Self::observe`].
    pub fn update_stakes(&mut self, title_stakes: ObservedStakes) -> ObservedStakes {
        let Some(table) = &self.stable_table else { return title_stakes };
        *self.hand_stakes.insert(title_stakes.merge_with_hand(table, self.hand_stakes))
    }

    /// Whether the stable table differs from the last reading. If so, call [`Self::observe`] again
    /// soon, even with an unchanged frame, so that the pending change is committed or times out.
    pub fn is_settling(&self) -> bool {
        self.debouncer.is_settling()
    }

    /// Returns the time at which the most recent unconfirmed change will be confirmed.
    pub fn confirmation_deadline(&self) -> Option<Duration> {
        self.debouncer.confirmation_deadline()
    }

    /// Sets whether the frame is known to have changed in one step, with no animation in progress.
    /// Such a change is confirmed sooner.
    pub fn set_at_rest(&mut self, is_at_rest: bool) {
        self.debouncer.is_at_rest = is_at_rest;
    }

    fn apply_change(&mut self, table: Option<Table>) {
        let mut hand_number = self.get_hand_number();
        let update = table.map(|table| self.hand.update(table));
        if update.is_none() {
            // Any number of hands may be played before the table is found again.
            self.hand = HandState::default();
        }
        if update.as_ref().is_none_or(|&(_, has_ended)| has_ended) {
            self.hand_stakes = None;
            if let Some(number) = hand_number.take() {
                log::debug!("hand {number} ends");
            }
        }
        if hand_number.is_none() && self.hand.has_started() {
            self.hand_count += 1;
            log::debug!("hand {} starts", self.hand_count);
        }
        self.stable_table = update.map(|(table, _)| table);
    }
}
