//! Filters, counts and loads stored hands.

use poker::Amount;
use rusqlite::types::Value;
use rusqlite::{OptionalExtension, params_from_iter};

use super::connection::HandStore;
use super::error::StoreError;
use crate::parse::parse_hand;
use crate::record::{GameKind, HandRecord, TableSize};
use crate::time::{Date, Period};

/// Conditions on hands. The default matches all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HandFilter {
    /// The first day on the player's clock.
    pub from: Option<Date>,
    /// The last day on the player's clock.
    pub to: Option<Date>,
    /// The size of the big blind.
    pub big_blind: Option<Amount>,
    /// The kind of game.
    pub kind: Option<GameKind>,
    /// The size of the table.
    pub size: Option<TableSize>,
}

/// The terms of a `WHERE` clause, each with the value of its one parameter.
pub(super) struct SqlConditions(pub Vec<(&'static str, Value)>);

impl SqlConditions {
    pub fn from_filter(filter: &HandFilter) -> Self {
        let clock =
            Period { from: filter.from, to: filter.to, ..Period::default() }.to_clock_range();
        let terms = [
            ("utc + utc_offset >= ?", filter.from.map(|_| *clock.start())),
            ("utc + utc_offset <= ?", filter.to.map(|_| *clock.end())),
            ("big_blind = ?", filter.big_blind.map(|amount| amount.hundredths().cast_signed())),
            ("kind = ?", filter.kind.map(|kind| kind as i64)),
            ("size = ?", filter.size.map(|size| size as i64)),
        ];
        Self(terms.into_iter().filter_map(|(term, value)| Some((term, value?.into()))).collect())
    }

    pub fn to_clause(&self) -> String {
        self.0.iter().fold("WHERE true".to_owned(), |clause, (term, _)| clause + " AND " + term)
    }

    pub fn to_parameters(&self) -> impl rusqlite::Params {
        params_from_iter(self.0.iter().map(|(_, value)| value))
    }
}

impl HandStore {
    /// Counts the hands that match `filter`.
    pub fn count_hands(&self, filter: &HandFilter) -> Result<u64, StoreError> {
        let conditions = SqlConditions::from_filter(filter);
        let sql = format!("SELECT count(*) FROM hands {}", conditions.to_clause());
        self.with_connection(|connection| {
            connection.query_row(&sql, conditions.to_parameters(), |row| row.get(0))
        })
        .map(i64::cast_unsigned)
    }

    /// Returns the numbers of the hands that match `filter`, in ascending order.
    pub fn find_hand_ids(&self, filter: &HandFilter) -> Result<Vec<u64>, StoreError> {
        let conditions = SqlConditions::from_filter(filter);
        let sql = format!("SELECT id FROM hands {} ORDER BY id", conditions.to_clause());
        self.with_connection(|connection| {
            connection
                .prepare(&sql)?
                .query_map(conditions.to_parameters(), |row| row.get(0).map(i64::cast_unsigned))?
                .collect()
        })
    }

    /// Returns the hand with this number, and its text. A stored hand that no longer parses is
    /// moved to the rejected hands, and gives `None`.
    pub fn find_hand(&self, id: u64) -> Result<Option<(HandRecord, String)>, StoreError> {
        let id = id.cast_signed();
        let sql = "SELECT text, utc FROM texts JOIN hands ON id = hand WHERE hand = ?";
        let row: Option<(String, i64)> = self.with_connection(|connection| {
            connection.prepare_cached(sql)?.query_row([id], |row| row.try_into()).optional()
        })?;
        let Some((text, utc)) = row else { return Ok(None) };
        match parse_hand(&text) {
            Ok((mut record, _)) => {
                if record.time.is_ambiguous && utc > record.time.seconds {
                    record.time = record.time.to_second_occurrence();
                }
                Ok(Some((record, text)))
            }
            Err(cause) => self.reject_stored_hand(id, &cause).map(|()| None),
        }
    }

    /// Like [`Self::find_hand`], for a number that a query has just returned.
    pub fn load_hand(&self, id: u64) -> Result<(HandRecord, String), StoreError> {
        self.find_hand(id)?.ok_or(StoreError::RemovedHand(id))
    }
}
