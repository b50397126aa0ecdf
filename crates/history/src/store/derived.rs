//! Inserts and deletes a hand's rows in the tables of derived.sql.

use std::collections::{BTreeSet, HashMap, HashSet};

use poker::Position;
use rusqlite::{Connection, OptionalExtension};

use super::games::update_game_counts;
use super::summaries::{self, HandSummary};
use crate::record::{GameKind, HandRecord, TableSize};
use crate::stats::StatCounts;
use crate::time::{HandTime, REPEATED_SECONDS};

/// The most by which a hand's time may precede that of a hand with a lower number.
const ORDER_TOLERANCE_SECONDS: i64 = 60;

/// A parsed hand with the values that the derived tables need.
pub(super) struct NewHand {
    pub text: String,
    summary: HandSummary,
    kind: GameKind,
    size: TableSize,
    /// The main opponent comes first. Empty if the hand has no hero.
    players: Vec<(String, Position, StatCounts)>,
}

impl NewHand {
    pub fn new(record: HandRecord, text: String) -> Self {
        let positions = record.compute_positions();
        let counts = record.compute_counts();
        let summary = HandSummary::new(&record, &positions, &counts);
        let mut players = Vec::new();
        if let Some(opponent_index) = record.find_main_opponent() {
            let participants = record.participants.into_iter().zip(positions).zip(counts);
            players.extend(
                participants.map(|((player, position), counts)| (player.name, position, counts)),
            );
            players.swap(0, opponent_index);
        }
        let size = TableSize::from_seat_count(record.table.seats);
        Self { text, summary, kind: record.table.kind, size, players }
    }

    pub fn id(&self) -> i64 {
        self.summary.id.cast_signed()
    }

    pub fn has_hero(&self) -> bool {
        !self.players.is_empty()
    }
}

/// The primary key of `totals`: player, game kind, table size and position.
type TotalsKey = (i64, u8, u8, u8);

/// Inserts the rows of hands that have none yet.
pub(super) fn insert_derived_rows(
    connection: &Connection,
    hands: &[&NewHand],
) -> rusqlite::Result<()> {
    let mut insert_hand =
        connection.prepare_cached("INSERT INTO hands VALUES (?, ?, ?, ?, ?, ?, ?)")?;
    let mut insert_result = connection.prepare_cached("INSERT INTO results VALUES (?, ?, ?, ?)")?;
    let mut insert_all_in = connection.prepare_cached("INSERT INTO all_ins VALUES (?, NULL)")?;
    let mut ids_by_name = HashMap::new();
    let mut totals = HashMap::<TotalsKey, StatCounts>::new();
    let mut new_summaries = Vec::with_capacity(hands.len());
    for hand in hands {
        let id = hand.id();
        let kind = hand.kind as u8;
        let size = hand.size as u8;
        let time = resolve_repeated_hour(connection, id, hand.summary.time)?;
        let big_blind = hand.summary.big_blind.hundredths().cast_signed();
        let has_hero = hand.has_hero();
        insert_hand.execute((
            id,
            time.seconds,
            time.offset_seconds,
            kind,
            size,
            big_blind,
            has_hero,
        ))?;
        if hand.summary.is_early_all_in {
            insert_all_in.execute([id])?;
        }
        let mut player_ids = Vec::with_capacity(hand.players.len());
        for (name, position, counts) in &hand.players {
            let player_id = match ids_by_name.get(name) {
                Some(&player_id) => player_id,
                None => {
                    *ids_by_name.entry(name).or_insert(find_or_insert_player(connection, name)?)
                }
            };
            insert_result.execute((id, player_id, *position as u8, counts))?;
            *totals.entry((player_id, kind, size, *position as u8)).or_default() += counts;
            player_ids.push(player_id);
        }
        new_summaries.push((HandSummary { time, ..hand.summary }, player_ids));
    }
    update_totals(connection, totals, |total, counts| *total += counts)?;
    summaries::insert_summaries(connection, &new_summaries)?;
    let own_hands = hands.iter().filter(|hand| hand.has_hero());
    update_game_counts(connection, own_hands.map(|hand| hand.summary.game), 1)
}

/// Deletes the rows of these hands without parsing their texts.
pub(super) fn delete_derived_rows(
    connection: &Connection,
    ids: &HashSet<i64>,
) -> rusqlite::Result<()> {
    let mut delete_hand =
        connection.prepare_cached("DELETE FROM hands WHERE id = ? RETURNING utc, kind, size")?;
    let mut delete_results = connection
        .prepare_cached("DELETE FROM results WHERE hand = ? RETURNING player, position, counts")?;
    let mut delete_all_in = connection.prepare_cached("DELETE FROM all_ins WHERE hand = ?")?;
    let mut totals = HashMap::<TotalsKey, StatCounts>::new();
    let mut days = BTreeSet::new();
    for &id in BTreeSet::from_iter(ids) {
        let hand = delete_hand.query_row([id], |row| row.try_into()).optional()?;
        let Some((utc, kind, size)) = hand else { continue };
        days.insert(summaries::to_utc_day(utc));
        delete_all_in.execute([id])?;
        for result in delete_results.query_map([id], |row| row.try_into())? {
            let (player_id, position, counts): (i64, u8, StatCounts) = result?;
            *totals.entry((player_id, kind, size, position)).or_default() += &counts;
        }
    }
    update_totals(connection, totals, |total, counts| *total -= counts)?;
    let deleted = summaries::delete_summaries(connection, days, ids)?;
    let own_hands = deleted.iter().filter(|hand| hand.position.is_some());
    update_game_counts(connection, own_hands.map(|hand| hand.game), -1)
}

/// Decides in which occurrence of a repeated hour a hand was played. Hand numbers increase with
/// time, so it is the second if the preceding hand is later than the first.
fn resolve_repeated_hour(
    connection: &Connection,
    id: i64,
    time: HandTime,
) -> rusqlite::Result<HandTime> {
    if !time.is_ambiguous {
        return Ok(time);
    }
    let sql = "SELECT utc FROM hands WHERE id < ? ORDER BY id DESC LIMIT 1";
    let previous_utc: Option<i64> =
        connection.prepare_cached(sql)?.query_row([id], |row| row.get(0)).optional()?;
    let threshold = time.seconds + ORDER_TOLERANCE_SECONDS;
    let is_second =
        previous_utc.is_some_and(|utc| (threshold..threshold + REPEATED_SECONDS).contains(&utc));
    Ok(if is_second { time.to_second_occurrence() } else { time })
}

fn find_or_insert_player(connection: &Connection, name: &str) -> rusqlite::Result<i64> {
    let mut select = connection.prepare_cached("SELECT id FROM players WHERE name = ?")?;
    match select.query_row([name], |row| row.get(0)).optional()? {
        Some(id) => Ok(id),
        None => {
            connection.prepare_cached("INSERT INTO players VALUES (NULL, ?, 0)")?.insert([name])
        }
    }
}

/// Calls `apply` with each stored total and its change. Deletes totals and players with no hands.
fn update_totals(
    connection: &Connection,
    changes: HashMap<TotalsKey, StatCounts>,
    apply: fn(&mut StatCounts, &StatCounts),
) -> rusqlite::Result<()> {
    const KEY: &str = "WHERE player = ? AND kind = ? AND size = ? AND position = ?";
    let mut select = connection.prepare_cached(&format!("SELECT counts FROM totals {KEY}"))?;
    let mut delete = connection.prepare_cached(&format!("DELETE FROM totals {KEY}"))?;
    let mut replace = connection.prepare_cached("REPLACE INTO totals VALUES (?, ?, ?, ?, ?)")?;
    let mut update_player =
        connection.prepare_cached("UPDATE players SET hands = hands + ? WHERE id = ?")?;
    let mut delete_player =
        connection.prepare_cached("DELETE FROM players WHERE id = ? AND hands <= 0")?;
    // In key order, each page of the table is visited once.
    let mut changes = Vec::from_iter(changes);
    changes.sort_unstable_by_key(|&(key, _)| key);
    for player_changes in changes.chunk_by(|(left, _), (right, _)| left.0 == right.0) {
        let ((player_id, ..), _) = player_changes[0];
        let mut hand_count_change = 0;
        for &(key @ (_, kind, size, position), change) in player_changes {
            let mut total: StatCounts =
                select.query_row(key, |row| row.get(0)).optional()?.unwrap_or_default();
            hand_count_change -= i64::from(total.hands);
            apply(&mut total, &change);
            hand_count_change += i64::from(total.hands);
            match total.hands {
                0 => delete.execute(key)?,
                _ => replace.execute((player_id, kind, size, position, total))?,
            };
        }
        update_player.execute((hand_count_change, player_id))?;
        if hand_count_change < 0 {
            delete_player.execute([player_id])?;
        }
    }
    Ok(())
}
