//! Queries of players' names and statistics.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use poker::Position;

use super::columns::read_variant;
use super::connection::HandStore;
use super::error::StoreError;
use super::hands::{HandFilter, SqlConditions};
use crate::record::{GameKind, TableSize, get_preflop_order};
use crate::stats::StatCounts;

/// One player's counts at one kind of game and size of table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayerStats {
    /// The screen name.
    pub name: String,
    /// The kind of game.
    pub kind: GameKind,
    /// The size of the table.
    pub size: TableSize,
    /// The player's counts there.
    pub counts: StatCounts,
}

impl HandStore {
    /// Visits the players whose id is above `after_id`, which starts at 0. Returns the highest id.
    pub fn visit_new_names(
        &self,
        after_id: i64,
        mut visit: impl FnMut(&str),
    ) -> Result<i64, StoreError> {
        self.with_connection(|connection| {
            let sql = "SELECT id, name FROM players WHERE id > ? ORDER BY id";
            let mut select = connection.prepare_cached(sql)?;
            let mut rows = select.query([after_id])?;
            let mut last_id = after_id;
            while let Some(row) = rows.next()? {
                last_id = row.get(0)?;
                visit(row.get_ref(1)?.as_str()?);
            }
            Ok(last_id)
        })
    }

    /// Returns the players whose name or note contains `text`, ignoring case. An exact name comes
    /// first, and the rest are sorted by descending hand count.
    pub fn find_players(&self, text: &str) -> Result<Vec<String>, StoreError> {
        let pattern = text.trim().to_lowercase();
        self.with_connection(|connection| {
            let mut notes: HashMap<String, String> = connection
                .prepare("SELECT name, note FROM notes")?
                .query_map([], |row| row.try_into())?
                .collect::<Result<_, _>>()?;
            let mut matches = Vec::new();
            let mut push_if_matching = |name: String, hand_count: i64, note: Option<String>| {
                let lowercase_name = name.to_lowercase();
                let is_in_note = note.is_some_and(|note| note.to_lowercase().contains(&pattern));
                if is_in_note || lowercase_name.contains(&pattern) {
                    matches.push((lowercase_name != pattern, Reverse(hand_count), name));
                }
            };
            let mut select = connection.prepare("SELECT name, hands FROM players")?;
            for player in select.query_map([], |row| row.try_into())? {
                let (name, hand_count): (String, i64) = player?;
                let note = notes.remove(&name);
                push_if_matching(name, hand_count, note);
            }
            notes.into_iter().for_each(|(name, note)| push_if_matching(name, 0, Some(note)));
            matches.sort_unstable();
            Ok(matches.into_iter().map(|(.., name)| name).collect())
        })
    }

    /// Sums a player's counts over the game kinds and table sizes that `is_included` accepts.
    /// Returns `None` if the player has no hands there. It is fast enough for every frame.
    pub fn sum_counts(
        &self,
        name: &str,
        is_included: impl Fn(GameKind, TableSize) -> bool,
    ) -> Result<Option<StatCounts>, StoreError> {
        let sql =
            "SELECT kind, size, counts FROM players JOIN totals ON player = id WHERE name = ?";
        self.with_connection(|connection| {
            let mut select = connection.prepare_cached(sql)?;
            let mut rows = select.query([name])?;
            let mut sum = None::<StatCounts>;
            while let Some(row) = rows.next()? {
                let kind = read_variant(&GameKind::ALL, row, 0)?;
                if is_included(kind, read_variant(&TableSize::ALL, row, 1)?) {
                    *sum.get_or_insert_default() += &row.get(2)?;
                }
            }
            Ok(sum)
        })
    }

    /// Returns a player's counts, sorted by game kind, table size and preflop order of position.
    pub fn query_stats_by_position(
        &self,
        name: &str,
    ) -> Result<Vec<(Position, PlayerStats)>, StoreError> {
        let sql = "SELECT kind, size, position, counts FROM players JOIN totals ON player = id
                   WHERE name = ?";
        let read_row = |row: &rusqlite::Row| {
            let stats = PlayerStats {
                name: name.into(),
                kind: read_variant(&GameKind::ALL, row, 0)?,
                size: read_variant(&TableSize::ALL, row, 1)?,
                counts: row.get(3)?,
            };
            Ok((read_variant(&Position::ALL, row, 2)?, stats))
        };
        let mut rows: Vec<_> = self.with_connection(|connection| {
            connection.prepare_cached(sql)?.query_map([name], read_row)?.collect()
        })?;
        rows.sort_by_key(|(position, stats)| {
            (stats.kind, stats.size, get_preflop_order(*position))
        });
        Ok(rows)
    }

    /// Returns the counts of `names`, or of every player if it is empty, sorted by name. With a
    /// `position`, only the hands that a player played in it count.
    pub fn query_stats(
        &self,
        names: &[String],
        filter: &HandFilter,
        position: Option<Position>,
    ) -> Result<Vec<PlayerStats>, StoreError> {
        let can_use_totals =
            *filter == HandFilter { kind: filter.kind, size: filter.size, ..HandFilter::default() };
        // `CROSS JOIN` keeps the scan outermost, since `results` has no index by player.
        let source =
            if can_use_totals { "totals" } else { "results CROSS JOIN hands ON hands.id = hand" };
        let mut conditions = SqlConditions::from_filter(filter);
        conditions.0.extend(position.map(|position| ("position = ?", (position as i64).into())));
        if !names.is_empty() {
            let term =
                "player IN (SELECT id FROM players WHERE name IN (SELECT value FROM json_each(?)))";
            conditions.0.push((term, serde_json::Value::from(names).to_string().into()));
        }
        let sql =
            format!("SELECT player, kind, size, counts FROM {source} {}", conditions.to_clause());
        self.with_connection(|connection| {
            let mut sums = BTreeMap::<(i64, _, _), StatCounts>::new();
            let mut select = connection.prepare(&sql)?;
            let mut rows = select.query(conditions.to_parameters())?;
            while let Some(row) = rows.next()? {
                let kind = read_variant(&GameKind::ALL, row, 1)?;
                let size = read_variant(&TableSize::ALL, row, 2)?;
                *sums.entry((row.get(0)?, kind, size)).or_default() += &row.get(3)?;
            }
            let mut select_name = connection.prepare("SELECT name FROM players WHERE id = ?")?;
            let stats = sums.into_iter().map(|((player_id, kind, size), counts)| {
                let name = select_name.query_row([player_id], |row| row.get(0))?;
                Ok(PlayerStats { name, kind, size, counts })
            });
            let mut stats = stats.collect::<rusqlite::Result<Vec<_>>>()?;
            stats.sort_by(|left, right| left.name.cmp(&right.name));
            Ok(stats)
        })
    }
}
