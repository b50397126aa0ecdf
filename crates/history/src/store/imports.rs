//! The log of imports.

use std::path::PathBuf;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use rusqlite::Connection;
use serde::Serialize;

use super::connection::HandStore;
use super::error::StoreError;
use crate::time::HandTime;

/// An import that can be undone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ImportEntry {
    /// The argument for [`Store::undo_import`].
    pub id: i64,
    /// When it started, on the system's clock.
    pub time: HandTime,
    /// The first path or file name that was imported.
    pub source: String,
    /// The number of hands that it stored.
    pub hands: u64,
}

/// Identifies an import in progress.
pub(crate) struct ImportLabel {
    /// `None` until the import has stored something.
    pub id: Option<i64>,
    pub source: String,
}

impl ImportLabel {
    pub fn from_paths(paths: &[PathBuf]) -> Self {
        let first = paths.first().map(|path| path.canonicalize().unwrap_or_else(|_| path.clone()));
        let first = first.unwrap_or_default().display().to_string();
        let source = match paths.len() {
            ..=1 => first,
            count => format!("{first} and {} more", count - 1),
        };
        Self { id: None, source }
    }

    /// Returns `self.id` if that import exists, and otherwise an id that was never used.
    pub(super) fn choose_id(&self, connection: &Connection) -> rusqlite::Result<i64> {
        let sql = "SELECT coalesce((SELECT id FROM imports WHERE id = ?),
                                   (SELECT seq + 1 FROM sqlite_sequence WHERE name = 'imports'), 1)";
        connection.prepare_cached(sql)?.query_row([self.id], |row| row.get(0))
    }

    /// Adds `hand_count` to the import `id`, which is created if necessary.
    pub(super) fn record_hands(
        &mut self,
        connection: &Connection,
        id: i64,
        hand_count: usize,
    ) -> rusqlite::Result<()> {
        let sql = "INSERT INTO imports VALUES (?1, unixepoch(), ?2, ?3)
                   ON CONFLICT DO UPDATE SET hands = hands + ?3";
        connection.prepare_cached(sql)?.execute((id, &self.source, hand_count as i64))?;
        self.id = Some(id);
        Ok(())
    }
}

impl HandStore {
    /// Lists the imports that can be undone, the latest first.
    pub fn list_imports(&self) -> Result<Vec<ImportEntry>, StoreError> {
        let zone = TimeZone::system();
        self.with_connection(|connection| {
            let sql = "SELECT id, utc, source, hands FROM imports ORDER BY id DESC";
            let mut select = connection.prepare(sql)?;
            let entries = select.query_map([], |row| {
                let timestamp = Timestamp::from_second(row.get(1)?).unwrap_or_default();
                Ok(ImportEntry {
                    id: row.get(0)?,
                    time: HandTime::new(timestamp, zone.to_offset(timestamp)),
                    source: row.get(2)?,
                    hands: row.get::<_, i64>(3)?.cast_unsigned(),
                })
            })?;
            entries.collect()
        })
    }
}
