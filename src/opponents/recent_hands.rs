//! The hands of recently written files: each table's latest hand, and the hero's sessions.

use std::collections::{BTreeMap, BTreeSet};
use std::time::UNIX_EPOCH;

use super::players::HeroSession;
use super::scope::StatsScope;
use super::sessions::Sessions;
use crate::selection::TableTitle;
use history::{GameKind, HandRecord, HandTime, RecentHand};

/// The number of hand ids that are kept to detect a hand that is reported twice.
const MAX_ID_COUNT: usize = 10_000;

#[derive(Default)]
pub(super) struct RecentHands {
    ids: BTreeSet<u64>,
    /// Keyed by the table's kind and name.
    latest_by_table: BTreeMap<(GameKind, String), RecentHand>,
    sessions: Sessions,
}

impl RecentHands {
    /// Adds the `hands` that the hero was dealt into, and returns those that are new.
    pub fn add_hands(&mut self, mut hands: Vec<RecentHand>) -> Vec<RecentHand> {
        hands.retain(|hand| hand.record.hero.is_some() && self.ids.insert(hand.record.id));
        for hand in &hands {
            self.sessions.add_hand(&hand.record, get_unix_seconds());
            let key = (hand.record.table.kind, hand.record.table.name.clone());
            let is_older =
                |latest: &RecentHand| get_sort_key(&latest.record) < get_sort_key(&hand.record);
            if self.latest_by_table.get(&key).is_none_or(is_older) {
                self.latest_by_table.insert(key, hand.clone());
            }
        }
        while self.ids.len() > MAX_ID_COUNT {
            self.ids.pop_first();
        }
        self.latest_by_table.retain(|_, hand| {
            hand.written.elapsed().unwrap_or_default() <= history::Session::MAX_PAUSE
        });
        hands
    }

    /// Finds the latest hand at the table that `title` names.
    pub fn find_latest_hand(&self, title: &TableTitle) -> Option<&RecentHand> {
        let hands = self.latest_by_table.values().filter(|hand| title.names_table_of(&hand.record));
        hands.max_by_key(|hand| get_sort_key(&hand.record))
    }

    /// Takes the kind of game from a hand at the same table or tournament, or else from `title`.
    pub fn find_game_kind(&self, title: &TableTitle) -> Option<GameKind> {
        let tournament_id = title.tournament.map(|tournament| tournament.id);
        let is_in_tournament = |hand: &&RecentHand| {
            tournament_id.is_some() && hand.record.table.tournament == tournament_id
        };
        let hand = self
            .find_latest_hand(title)
            .or_else(|| self.latest_by_table.values().find(is_in_tournament));
        hand.map(|hand| hand.record.table.kind).or(title.kind)
    }

    /// Sums the hands in `scope` that `login_name` has played at any table in the current session.
    pub fn sum_current_session(&self, login_name: &str, scope: StatsScope) -> Option<HeroSession> {
        self.sessions.sum_current_session(login_name, scope, get_unix_seconds())
    }
}

fn get_sort_key(record: &HandRecord) -> (HandTime, u64) {
    (record.time, record.id)
}

fn get_unix_seconds() -> i64 {
    UNIX_EPOCH.elapsed().unwrap_or_default().as_secs().cast_signed()
}
