//! A cache of the players in the database, refreshed whenever any process writes to it.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use super::players::Player;
use super::scope::StatsScope;
use history::{HandStore, StoreError};
use reader::names::NameIndex;

/// The default has no database and no players.
#[derive(Default)]
pub(super) struct KnownPlayers {
    store: Option<HandStore>,
    pub index: NameIndex,
    /// The row id of the last player in `index`.
    last_player_id: i64,
    revision: Option<i64>,
    /// The lookups in this revision. A table requests its players on every action.
    cache: RefCell<HashMap<(String, StatsScope), Player>>,
    has_warned: Cell<bool>,
}

impl KnownPlayers {
    pub fn new(store: HandStore) -> Self {
        Self { store: Some(store), ..Self::default() }
    }

    /// Returns true if the database has changed since the last call.
    pub fn refresh_cache(&mut self) -> bool {
        let Some(store) = &self.store else { return false };
        let revision = self.log_first_error(store.read_revision());
        if revision == self.revision {
            return false;
        }
        let last_id = store.visit_new_names(self.last_player_id, |name| self.index.insert(name));
        self.last_player_id = self.log_first_error(last_id).unwrap_or(self.last_player_id);
        self.revision = revision;
        self.cache.get_mut().clear();
        true
    }

    pub fn look_up_player(&self, name: String, scope: StatsScope, is_hero: bool) -> Player {
        let Some(store) = &self.store else {
            return Player { name, counts: None, note: None, is_hero };
        };
        let mut cache = self.cache.borrow_mut();
        let player = cache.entry((name, scope)).or_insert_with_key(|(name, _)| {
            let counts = store.sum_counts(name, |kind, size| scope.contains(kind, size));
            let row = counts.and_then(|counts| Ok((counts, store.find_note(name)?)));
            let (counts, note) = self.log_first_error(row).unwrap_or_default();
            Player { name: name.clone(), counts, note, is_hero }
        });
        Player { is_hero, ..player.clone() }
    }

    fn log_first_error<T>(&self, result: Result<T, StoreError>) -> Option<T> {
        if let Err(error) = &result
            && !self.has_warned.replace(true)
        {
            log::warn!("Some statistics are missing: {error}");
        }
        result.ok()
    }
}
