//! The expected value of hero's all-ins before the river.
//!
//! Evaluating a preflop all-in takes as long as importing many hands, so an import only queues it.

use std::time::{Duration, Instant};

use rusqlite::Connection;

use super::connection::HandStore;
use super::error::StoreError;
use crate::record::HandRecord;

const MAX_ALL_INS_PER_CALL: u32 = 2000;

/// Whether hero was in an all-in before the river in which every live hand is known.
pub(super) fn is_early_all_in(record: &HandRecord) -> bool {
    let players = record.hand.players();
    record.hero.is_some_and(|hero| !players[hero].has_folded)
        && record.hand.find_all_in_street().is_some()
        && players.iter().all(|player| player.has_folded || player.cards.is_some())
}

impl HandRecord {
    /// Returns hero's mean result in hundredths over all boards that could follow an all-in before
    /// the river, or `None` for any other hand. The rake is deducted proportionally from each pot.
    pub fn compute_expected_net(&self) -> Option<f64> {
        let hero = self.hero.filter(|_| is_early_all_in(self))?;
        let winnings = *self.hand.compute_expected_winnings()?.get(hero)?;
        let paid_fraction = 1.0 - self.rake.ratio_to(self.hand.compute_total_pot())?;
        Some(
            winnings * paid_fraction
                - self.hand.players()[hero].sum_contributions().hundredths() as f64,
        )
    }
}

/// The expected net results of the evaluated all-ins, sorted by hand number.
#[derive(Default)]
pub(super) struct ExpectedNets(Vec<(i64, f64)>);

impl ExpectedNets {
    pub fn load(connection: &Connection) -> rusqlite::Result<Self> {
        let sql = "SELECT hand, expected FROM all_ins WHERE expected IS NOT NULL ORDER BY hand";
        let mut select = connection.prepare_cached(sql)?;
        select.query_map([], |row| row.try_into())?.collect::<Result<_, _>>().map(Self)
    }

    pub fn get(&self, hand_id: u64) -> Option<f64> {
        let index = self.0.binary_search_by_key(&hand_id.cast_signed(), |&(id, _)| id).ok()?;
        Some(self.0[index].1)
    }
}

impl HandStore {
    /// Evaluates queued all-ins, the latest first, until `time_budget` is spent. Returns their
    /// number, which is 0 only if the queue is empty.
    pub fn evaluate_all_ins(&self, time_budget: Duration) -> Result<usize, StoreError> {
        let start_time = Instant::now();
        let sql = "SELECT hand FROM all_ins WHERE expected IS NULL ORDER BY hand DESC LIMIT ?";
        let queued_ids: Vec<i64> = self.with_connection(|connection| {
            connection.prepare(sql)?.query_map([MAX_ALL_INS_PER_CALL], |row| row.get(0))?.collect()
        })?;
        let mut evaluated = Vec::new();
        for id in queued_ids {
            let Some((record, _)) = self.find_hand(id.cast_unsigned())? else { continue };
            let actual_net = record.hero.map_or(0.0, |hero| record.compute_net(hero) as f64);
            evaluated.push((record.compute_expected_net().unwrap_or(actual_net), id));
            if start_time.elapsed() >= time_budget {
                break;
            }
        }
        self.with_transaction(|connection| {
            let mut update =
                connection.prepare("UPDATE all_ins SET expected = ? WHERE hand = ?")?;
            evaluated.iter().try_for_each(|&row| update.execute(row).map(drop))
        })?;
        Ok(evaluated.len())
    }
}
