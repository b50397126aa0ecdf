//! The JSON output of `railbird hands --json`.

use std::collections::BTreeMap;

use poker::{Amount, Card, Position};
use serde::Serialize;

use crate::record::{HandRecord, get_limit_name};
use crate::stats::{Stat, StatCounts};

/// A hand with each player's result. Amounts are in the table's unit, and seats count from 1.
#[derive(Debug, Serialize)]
pub struct HandReport<'a> {
    pub(super) id: String,
    pub(super) time: String,
    pub(super) utc: jiff::Timestamp,
    pub(super) table: &'a str,
    pub(super) kind: &'static str,
    pub(super) limit: &'static str,
    pub(super) currency: Option<&'static str>,
    pub(super) small_blind: Amount,
    pub(super) big_blind: Amount,
    pub(super) hero: Option<&'a str>,
    pub(super) total_pot: Amount,
    pub(super) rake: Amount,
    pub(super) board: &'a [Card],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    second_board: &'a [Card],
    pub(super) players: BTreeMap<&'a str, PlayerReport>,
}

#[derive(Debug, Default, Serialize)]
pub(super) struct PlayerReport {
    pub seat: usize,
    pub position: Option<Position>,
    pub cards: Option<[Card; 2]>,
    pub net: f64,
    #[serde(flatten)]
    pub pairs: BTreeMap<&'static str, [u32; 2]>,
    pub saw_flop: bool,
    pub showdown: bool,
    pub won_at_showdown: bool,
}

impl PlayerReport {
    /// Lists the statistics that are serialised as pairs. The others are booleans.
    pub fn list_paired_stats() -> impl Iterator<Item = Stat> {
        let is_flag = |stat: &Stat| matches!(stat, Stat::WentToShowdown | Stat::WonAtShowdown);
        Stat::ALL.into_iter().filter(move |stat| !is_flag(stat))
    }

    fn new(seat: usize, counts: &StatCounts) -> Self {
        let [showdown, saw_flop] = counts[Stat::WentToShowdown].map(|count| count > 0);
        Self {
            seat: seat + 1,
            pairs: Self::list_paired_stats().map(|stat| (stat.as_str(), counts[stat])).collect(),
            saw_flop,
            showdown,
            won_at_showdown: counts[Stat::WonAtShowdown][0] > 0,
            ..Self::default()
        }
    }
}

impl<'a> From<&'a HandRecord> for HandReport<'a> {
    fn from(record: &'a HandRecord) -> Self {
        let hand = &record.hand;
        let positions = record.compute_positions();
        let counts = record.compute_counts();
        let dealt_in = hand.players().iter().enumerate().map(|(index, player)| {
            let report = PlayerReport {
                position: positions.get(index).copied(),
                cards: player.cards,
                net: record.compute_net(index) as f64 / 100.0,
                ..PlayerReport::new(player.seat, &counts[index])
            };
            (record.participants[index].name.as_str(), report)
        });
        let not_dealt_in = (record.not_dealt_in.iter())
            .map(|(seat, name)| (name.as_str(), PlayerReport::new(*seat, &StatCounts::default())));
        Self {
            id: record.id.to_string(),
            time: record.time.to_string(),
            utc: record.time.to_timestamp(),
            table: &record.table.name,
            kind: record.table.kind.as_str(),
            limit: get_limit_name(hand.stakes().limit),
            currency: record.table.currency,
            small_blind: hand.stakes().small_blind,
            big_blind: hand.stakes().big_blind,
            hero: record.hero.map(|hero| record.participants[hero].name.as_str()),
            total_pot: hand.compute_total_pot(),
            rake: record.rake,
            board: hand.board(),
            second_board: &record.second_board,
            players: dealt_in.chain(not_dealt_in).collect(),
        }
    }
}
