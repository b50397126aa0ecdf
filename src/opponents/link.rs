//! The capture thread's connection to the opponents thread, for one window. It sends observations,
//! and discards the parts of an update that a later observation has invalidated.

use std::sync::Arc;
use std::time::SystemTime;

use crossbeam_channel::{Receiver, Sender};

use super::messages::{HeroSeating, LinkId, Message, NameImages, TableObservation, TableUpdate};
use super::players::Players;
use super::validation::ValidationStatus;
use crate::selection::TableTitle;
use poker::{Field, SeatState, Table};
use reader::names::NameImage;

/// If more than half of the plates change at once, and at least this many, Zoom may have moved the
/// hero to another table. One action changes up to three plates.
const MIN_CHANGED_PLATES: usize = 3;

pub(crate) struct TableLink {
    id: LinkId,
    sender: Sender<Message>,
    updates: Receiver<TableUpdate>,
    /// The tracker's number for the current hand. It restarts whenever the tracker is reset.
    tracked_hand: Option<u64>,
    observation: TableObservation,
    is_observation_sent: bool,
    update: TableUpdate,
}

impl TableLink {
    pub(super) fn open(id: LinkId, sender: Sender<Message>, opened_at: Option<SystemTime>) -> Self {
        let (update_sender, updates) = crossbeam_channel::unbounded();
        let _ = sender.send(Message::Opened { id, updates: update_sender, opened_at });
        Self {
            id,
            sender,
            updates,
            tracked_hand: None,
            observation: TableObservation::default(),
            is_observation_sent: true,
            update: TableUpdate::default(),
        }
    }

    /// `title` is `None` at a table of another game. `is_captured` is false in `stats` mode.
    pub fn set_table(&mut self, title: Option<&Arc<TableTitle>>, is_captured: bool) {
        let observation = &mut self.observation;
        if observation.title.as_ref() == title && observation.is_captured == is_captured {
            return;
        }
        let identify = |title: &Arc<TableTitle>| (title.site, title.tournament);
        let is_same_table = observation.title.as_ref().map(identify) == title.map(identify)
            && observation.is_captured == is_captured;
        observation.generation.table += u64::from(!is_same_table);
        observation.title = title.cloned();
        observation.is_captured = is_captured;
        self.is_observation_sent = false;
    }

    /// Records the tracker's `table` and `hand_number`, and the `names` of the latest frame.
    pub fn observe(
        &mut self,
        table: &Table,
        hand_number: Option<u64>,
        profile: &str,
        names: &NameImages,
    ) {
        let observation = &mut self.observation;
        let names = if names.len() == table.seats.len() { names } else { &[] };
        let get_address = |image: &Option<Arc<NameImage>>| image.as_ref().map(Arc::as_ptr);
        let changed_count = (names.iter().zip(&observation.names))
            .filter(|(new, old)| get_address(new) != get_address(old))
            .count();
        let has_hand_changed =
            std::mem::replace(&mut self.tracked_hand, hand_number) != hand_number;
        let has_same_names = changed_count == 0 && names.len() == observation.names.len();
        if has_same_names
            && !has_hand_changed
            && observation.table == *table
            && observation.profile == profile
        {
            return;
        }
        let have_most_names_changed =
            changed_count >= MIN_CHANGED_PLATES && 2 * changed_count > names.len();
        observation.generation.table +=
            u64::from(observation.table.seats.len() != table.seats.len());
        observation.generation.deal += u64::from(has_hand_changed || have_most_names_changed);
        observation.hand_number += u64::from(has_hand_changed && hand_number.is_some());
        observation.is_in_hand = hand_number.is_some();
        observation.table = table.clone();
        observation.profile = profile.into();
        observation.names = names.into();
        self.is_observation_sent = false;
    }

    /// Reports that the table is no longer read, so any seat may have changed when it returns.
    pub fn clear_observation(&mut self) {
        self.observe(&Table::default(), None, "", &[]);
        self.exchange_messages();
    }

    /// Sends the observation if it has changed, and receives the latest update.
    pub fn exchange_messages(&mut self) {
        if !std::mem::replace(&mut self.is_observation_sent, true) {
            let _ = self.sender.send(Message::Observed(
                self.id,
                self.observation.clone().into(),
                SystemTime::now(),
            ));
        }
        if let Some(update) = self.updates.try_iter().last() {
            self.update = update;
        }
    }

    /// Whether [`Self::exchange_messages`] would receive an update.
    pub fn has_queued_update(&self) -> bool {
        !self.updates.is_empty()
    }

    /// Whether the opponents thread has yet to process the latest generation or open the database.
    pub fn is_awaiting_update(&self) -> bool {
        self.update.generation != self.observation.generation
            || self.update.distrusted_profiles.is_none()
    }

    /// Returns the players of the latest update, without those who may have left since.
    pub fn get_players(&self) -> Players {
        let updated = self.update.generation;
        let current = self.observation.generation;
        if updated.table != current.table {
            return Players::default();
        }
        let mut players = self.update.players.clone();
        let may_have_changed = updated.deal != current.deal && !self.update.is_regular_table;
        for (player, seat) in players.seats.iter_mut().zip(&self.observation.table.seats) {
            let is_empty = seat.state == Field::Read(SeatState::Empty);
            player.take_if(|player| is_empty || may_have_changed && !player.is_hero);
        }
        players
    }

    /// In `stats` mode, returns the hero's seat in the history that [`Self::get_players`] is from.
    pub fn get_hero_seating(&self) -> Option<&HeroSeating> {
        self.update.hero_seating.as_ref()
    }

    /// Returns the status of the profile that was last passed to [`Self::observe`].
    pub fn get_validation_status(&self) -> ValidationStatus {
        match &self.update.distrusted_profiles {
            None => ValidationStatus::Unknown,
            Some(profiles) if profiles.contains(&self.observation.profile) => {
                ValidationStatus::Distrusted
            }
            Some(_) if self.update.needs_validation => ValidationStatus::Unproven,
            Some(_) => ValidationStatus::Trusted,
        }
    }
}

impl Drop for TableLink {
    fn drop(&mut self) {
        let _ = self.sender.send(Message::Closed(self.id));
    }
}
