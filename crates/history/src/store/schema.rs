//! The schema's version and its migrations.

use std::thread;
use std::time::{Duration, Instant};

use rusqlite::{Connection, ErrorCode, Transaction};
use rusqlite_migration::{HookError, M, Migrations};

use super::connection::{BUSY_TIMEOUT, HandStore};
use super::error::StoreError;
use super::reparse::rebuild_derived_tables;

/// The migrations of the tables that hold original data; a released one is never edited. The
/// derived tables are rebuilt after the last, so a change to them, to the parser or to a statistic
/// needs one more entry, which may be empty.
const MIGRATIONS: [&str; 3] = [
    include_str!("migrations/1-hands.sql"),
    include_str!("migrations/2-marks.sql"),
    include_str!("migrations/3-imports.sql"),
];
pub(super) const LATEST_VERSION: i64 = MIGRATIONS.len() as i64;
/// `Rbrd` in ASCII, as set by the first migration.
const APPLICATION_ID: i32 = 0x5262_7264;
/// A page of this size holds several hand texts with little unused space.
const PAGE_BYTES: i32 = 8192;
const BUSY_RETRY_INTERVAL: Duration = Duration::from_millis(5);

impl HandStore {
    /// Returns 0 for an empty file. Fails for another program's file or a newer schema.
    pub(super) fn read_schema_version(&self) -> Result<i64, StoreError> {
        let sql = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
                   FROM pragma_application_id, pragma_user_version";
        let header: (i32, i64, i64) =
            self.with_connection(|connection| connection.query_row(sql, [], |row| row.try_into()))?;
        let path = self.path.clone();
        match header {
            (0, 0, 0) => Ok(0),
            (APPLICATION_ID, version, _) if version > LATEST_VERSION => {
                Err(StoreError::Newer { path, version })
            }
            (APPLICATION_ID, version @ 1.., _) => Ok(version),
            _ => Err(StoreError::Foreign(path)),
        }
    }

    /// Migrates from `version` to the latest in one transaction. Returns false if another
    /// connection did so first.
    pub(super) fn migrate_schema(&mut self, version: i64) -> Result<bool, StoreError> {
        self.with_connection(|connection| {
            connection.pragma_update(None, "page_size", PAGE_BYTES)?;
            enable_wal(connection)
        })?;
        let rebuild = move |transaction: &Transaction| {
            // The library reads the version before it takes the write lock.
            if transaction.pragma_query_value(None, "user_version", |row| row.get(0)) != Ok(version)
            {
                return Err(HookError::Hook("the schema changed during the migration".into()));
            }
            Ok(rebuild_derived_tables(transaction)?)
        };
        let [earlier @ .., last] = MIGRATIONS;
        let migrations = earlier.into_iter().map(M::up).chain([M::up_with_hook(last, rebuild)]);
        match Migrations::from_iter(migrations).to_latest(&mut self.connection) {
            Ok(()) => Ok(true),
            Err(_) if self.read_schema_version()? == LATEST_VERSION => Ok(false),
            Err(rusqlite_migration::Error::RusqliteError { err, .. }) => {
                Err(StoreError::from_sqlite(&self.path, err))
            }
            Err(error) => Err(StoreError::new_unusable(&self.path, error)),
        }
    }
}

/// This pragma ignores the busy timeout when two processes create the same database.
fn enable_wal(connection: &Connection) -> rusqlite::Result<()> {
    let start_time = Instant::now();
    loop {
        let outcome = connection.pragma_update(None, "journal_mode", "WAL");
        let code = outcome.as_ref().err().and_then(rusqlite::Error::sqlite_error_code);
        if code != Some(ErrorCode::DatabaseBusy) || start_time.elapsed() > BUSY_TIMEOUT {
            return outcome;
        }
        thread::sleep(BUSY_RETRY_INTERVAL);
    }
}
