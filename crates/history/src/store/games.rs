//! The games whose amounts must not be added together.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use rusqlite::Connection;
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use serde::{Serialize, Serializer};

use super::connection::HandStore;
use super::error::StoreError;
use crate::record::{CURRENCIES, GameKind, TableInfo};

/// A kind of game in one currency, formatted as `cash-USD`, or as `tournament` for chips.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct GameCategory {
    kind: GameKind,
    /// 0 for chips, otherwise 1 plus an index into [`CURRENCIES`].
    currency: u8,
}

impl GameCategory {
    /// Returns the game that is played at `table`.
    pub fn from_table(table: &TableInfo) -> Self {
        let index = CURRENCIES.iter().position(|&(code, _)| Some(code) == table.currency);
        Self { kind: table.kind, currency: index.map_or(0, |index| index as u8 + 1) }
    }

    /// The value in the database: the currency in the high four bits, and the kind in the low four.
    pub(super) fn to_code(self) -> u8 {
        self.currency << 4 | self.kind as u8
    }

    pub(super) fn from_code(code: u8) -> Option<Self> {
        let kind = *GameKind::ALL.get(usize::from(code & 0xf))?;
        let currency = code >> 4;
        (usize::from(currency) <= CURRENCIES.len()).then_some(Self { kind, currency })
    }
}

impl fmt::Display for GameCategory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.currency.checked_sub(1) {
            Some(index) => write!(f, "{}-{}", self.kind.as_str(), CURRENCIES[usize::from(index)].0),
            None => f.write_str(self.kind.as_str()),
        }
    }
}

impl FromStr for GameCategory {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        (0..=u8::MAX)
            .filter_map(Self::from_code)
            .find(|game| game.to_string().eq_ignore_ascii_case(text.trim()))
            .ok_or("expected a game such as cash-USD, tournament or play-money")
    }
}

impl Serialize for GameCategory {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl FromSql for GameCategory {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        Self::from_code(u8::column_result(value)?).ok_or(FromSqlError::InvalidType)
    }
}

/// Adds `increment` to hero's hand count once for each item of `games`.
pub(super) fn update_game_counts(
    connection: &Connection,
    games: impl Iterator<Item = GameCategory>,
    increment: i64,
) -> rusqlite::Result<()> {
    let mut changes = BTreeMap::<_, i64>::new();
    games.for_each(|game| *changes.entry(game.to_code()).or_default() += increment);
    let sql = "INSERT INTO games VALUES (?1, ?2) ON CONFLICT DO UPDATE SET hands = hands + ?2";
    let mut upsert = connection.prepare_cached(sql)?;
    changes.into_iter().try_for_each(|row| upsert.execute(row).map(drop))
}

impl HandStore {
    /// Lists the games in which hero has hands, the most played first.
    pub fn list_games(&self) -> Result<Vec<GameCategory>, StoreError> {
        let sql = "SELECT game FROM games WHERE hands > 0 ORDER BY hands DESC, game";
        self.with_connection(|connection| {
            connection.prepare_cached(sql)?.query_map([], |row| row.get(0))?.collect()
        })
    }
}
