//! The values of each hand that results and searches need, packed into blocks by UTC day.
//!
//! A query reads every block of its period. That is about ten times as fast as reading one row for
//! each hand, and needs no index that would slow imports.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use poker::hand::Limit;
use poker::{Amount, Card, Position, Rank, Suit};
use rusqlite::types::FromSqlError;
use rusqlite::{Connection, OptionalExtension};
use serde::{Deserialize, Serialize};

use super::all_ins::is_early_all_in;
use super::columns::pack_value;
use super::games::GameCategory;
use crate::record::HandRecord;
use crate::stats::{Stat, StatCounts};
use crate::time::{HandTime, Period, SECONDS_PER_DAY};

/// A block of this length takes no more hands, so that it fits one database page.
const FULL_BLOCK_BYTES: usize = 8000;
const LIMITS: [Limit; 3] = [Limit::No, Limit::Pot, Limit::Fixed];

/// One hand from hero's point of view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct HandSummary {
    pub id: u64,
    pub time: HandTime,
    pub game: GameCategory,
    pub limit: Limit,
    pub small_blind: Amount,
    pub big_blind: Amount,
    pub pot: Amount,
    /// In hundredths.
    pub net: i64,
    /// `None` for an observed hand.
    pub position: Option<Position>,
    pub cards: Option<[Card; 2]>,
    pub is_showdown: bool,
    pub is_early_all_in: bool,
}

/// The packed ids of a hand's players, the main opponent first. An observed hand has none.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct PlayerIds<'block>(&'block [u8]);

impl Iterator for PlayerIds<'_> {
    type Item = i64;

    fn next(&mut self) -> Option<i64> {
        let (id, rest) = postcard::take_from_bytes(self.0).ok()?;
        self.0 = rest;
        Some(id)
    }
}

/// The stored form of a [`HandSummary`]. Enums and cards are indices.
#[derive(Serialize, Deserialize)]
struct PackedSummary<'block> {
    id: u64,
    seconds: i64,
    offset_seconds: i32,
    is_time_ambiguous: bool,
    game: u8,
    limit: u8,
    small_blind: u64,
    big_blind: u64,
    pot: u64,
    net: i64,
    position: Option<u8>,
    cards: Option<[u8; 2]>,
    is_showdown: bool,
    is_early_all_in: bool,
    #[serde(borrow)]
    player_ids: PlayerIds<'block>,
}

impl HandSummary {
    /// `positions` and `counts` are those of `record`, which the caller has already computed.
    pub fn new(record: &HandRecord, positions: &[Position], counts: &[StatCounts]) -> Self {
        let stakes = record.hand.stakes();
        let hero = record.hero;
        Self {
            id: record.id,
            time: record.time,
            game: GameCategory::from_table(&record.table),
            limit: stakes.limit,
            small_blind: stakes.small_blind,
            big_blind: stakes.big_blind,
            pot: record.hand.compute_total_pot(),
            net: hero.map_or(0, |hero| record.compute_net(hero)),
            position: hero.and_then(|hero| positions.get(hero).copied()),
            cards: hero.and_then(|hero| record.hand.players()[hero].cards),
            is_showdown: hero.is_some_and(|hero| counts[hero][Stat::WentToShowdown][0] > 0),
            is_early_all_in: is_early_all_in(record),
        }
    }

    pub fn convert_to_big_blinds(&self, hundredths: f64) -> f64 {
        hundredths / self.big_blind.hundredths().max(1) as f64
    }

    fn append_to_block(&self, player_ids: PlayerIds, block: &mut Vec<u8>) -> rusqlite::Result<()> {
        let packed = PackedSummary {
            id: self.id,
            seconds: self.time.seconds,
            offset_seconds: self.time.offset_seconds,
            is_time_ambiguous: self.time.is_ambiguous,
            game: self.game.to_code(),
            limit: self.limit as u8,
            small_blind: self.small_blind.hundredths(),
            big_blind: self.big_blind.hundredths(),
            pot: self.pot.hundredths(),
            net: self.net,
            position: self.position.map(|position| position as u8),
            cards: self.cards.map(|cards| cards.map(to_card_index)),
            is_showdown: self.is_showdown,
            is_early_all_in: self.is_early_all_in,
            player_ids,
        };
        pack_value(&packed, block)
    }

    /// Removes the first hand from `block`. Returns `None` if it is corrupt.
    fn take_from_block<'block>(block: &mut &'block [u8]) -> Option<(Self, PlayerIds<'block>)> {
        let packed: PackedSummary;
        (packed, *block) = postcard::take_from_bytes(block).ok()?;
        let PackedSummary { seconds, offset_seconds, is_time_ambiguous, .. } = packed;
        let summary = Self {
            id: packed.id,
            time: HandTime { seconds, offset_seconds, is_ambiguous: is_time_ambiguous },
            game: GameCategory::from_code(packed.game)?,
            limit: *LIMITS.get(usize::from(packed.limit))?,
            small_blind: Amount::from_hundredths(packed.small_blind),
            big_blind: Amount::from_hundredths(packed.big_blind),
            pot: Amount::from_hundredths(packed.pot),
            net: packed.net,
            position: packed
                .position
                .and_then(|index| Position::ALL.get(usize::from(index)).copied()),
            cards: packed.cards.and_then(|[first, second]| {
                Some([from_card_index(first)?, from_card_index(second)?])
            }),
            is_showdown: packed.is_showdown,
            is_early_all_in: packed.is_early_all_in,
        };
        Some((summary, packed.player_ids))
    }
}

/// Returns an index in `0..52`.
pub(super) fn to_card_index(card: Card) -> u8 {
    4 * card.rank as u8 + card.suit as u8
}

fn from_card_index(index: u8) -> Option<Card> {
    let rank = *Rank::ALL.get(usize::from(index / 4))?;
    Some(Card { rank, suit: Suit::ALL[usize::from(index % 4)] })
}

/// Converts a Unix time to the key of its blocks.
pub(super) fn to_utc_day(seconds: i64) -> i64 {
    seconds.div_euclid(SECONDS_PER_DAY)
}

/// Appends each hand, with its player ids, to the last block of its day.
pub(super) fn insert_summaries(
    connection: &Connection,
    hands: &[(HandSummary, Vec<i64>)],
) -> rusqlite::Result<()> {
    let mut select_last = connection
        .prepare_cached("SELECT id, hands FROM summaries WHERE day = ? ORDER BY id DESC LIMIT 1")?;
    let mut replace = connection.prepare_cached("REPLACE INTO summaries VALUES (?, ?, ?)")?;
    let mut hands_by_day = BTreeMap::<_, Vec<_>>::new();
    for hand @ (summary, _) in hands {
        hands_by_day.entry(to_utc_day(summary.time.seconds)).or_default().push(hand);
    }
    let mut packed_ids = Vec::new();
    for (day, hands) in hands_by_day {
        let last_block = select_last.query_row([day], |row| row.try_into()).optional()?;
        let (mut block_id, mut block): (Option<i64>, Vec<u8>) = last_block.unwrap_or_default();
        for (summary, player_ids) in hands {
            if block.len() >= FULL_BLOCK_BYTES {
                replace.execute((block_id.take(), day, std::mem::take(&mut block)))?;
            }
            packed_ids.clear();
            player_ids.iter().try_for_each(|id| pack_value(id, &mut packed_ids))?;
            summary.append_to_block(PlayerIds(&packed_ids), &mut block)?;
        }
        replace.execute((block_id, day, block))?;
    }
    Ok(())
}

/// Deletes the hands with these `ids` from the blocks of `days`, and returns their summaries.
pub(super) fn delete_summaries(
    connection: &Connection,
    days: BTreeSet<i64>,
    ids: &HashSet<i64>,
) -> rusqlite::Result<Vec<HandSummary>> {
    let mut select = connection.prepare_cached("SELECT hands FROM summaries WHERE day = ?")?;
    let mut delete = connection.prepare_cached("DELETE FROM summaries WHERE day = ?")?;
    let mut deleted = Vec::new();
    for day in days {
        let mut remaining = Vec::new();
        for block in select.query_map([day], |row| row.get::<_, Vec<u8>>(0))? {
            visit_block(&block?, |summary, player_ids| {
                match ids.contains(&summary.id.cast_signed()) {
                    true => deleted.push(*summary),
                    false => remaining.push((*summary, player_ids.collect())),
                }
            })?;
        }
        delete.execute([day])?;
        insert_summaries(connection, &remaining)?;
    }
    Ok(deleted)
}

/// Visits the hands of `period` by ascending UTC day, and within a day in the order of import.
pub(super) fn scan_summaries(
    connection: &Connection,
    period: &Period,
    mut visit: impl FnMut(&HandSummary, PlayerIds),
) -> rusqlite::Result<()> {
    let utc_range = period.to_utc_range();
    let clock_range = period.to_clock_range();
    // A clock differs from UTC by less than a day.
    let first_day = to_utc_day(*utc_range.start()).max(to_utc_day(*clock_range.start()) - 1);
    let last_day = to_utc_day(*utc_range.end()).min(to_utc_day(*clock_range.end()) + 1);
    let mut select = connection
        .prepare_cached("SELECT hands FROM summaries WHERE day BETWEEN ? AND ? ORDER BY day, id")?;
    let mut rows = select.query([first_day, last_day])?;
    while let Some(row) = rows.next()? {
        visit_block(row.get_ref(0)?.as_blob()?, |summary, player_ids| {
            if utc_range.contains(&summary.time.seconds)
                && clock_range.contains(&summary.time.to_clock_seconds())
            {
                visit(summary, player_ids);
            }
        })?;
    }
    Ok(())
}

fn visit_block(
    mut block: &[u8],
    mut visit: impl FnMut(&HandSummary, PlayerIds),
) -> rusqlite::Result<()> {
    while !block.is_empty() {
        let (summary, player_ids) =
            HandSummary::take_from_block(&mut block).ok_or(FromSqlError::InvalidType)?;
        visit(&summary, player_ids);
    }
    Ok(())
}
