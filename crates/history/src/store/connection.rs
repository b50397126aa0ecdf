//! The SQLite connection, and its transactions.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use super::error::StoreError;

/// The maximum wait for another connection's write.
pub(super) const BUSY_TIMEOUT: Duration = Duration::from_secs(60);
const CACHE_KIB: i32 = 16 << 10;

/// An open database. Any number of them, in any number of processes, may share one file.
#[derive(Debug)]
pub struct HandStore {
    pub(super) connection: Connection,
    pub(super) path: PathBuf,
}

/// Identifies the state of a database's contents, so that a replacement can be detected.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ContentVersion {
    /// A random number that is renewed when hands are removed, rebuilt or restored.
    generation: i64,
    write_count: i64,
}

impl ContentVersion {
    /// Whether ordinary writes, or none, lead from `earlier` to this version.
    pub fn is_successor_of(self, earlier: Self) -> bool {
        self.generation == earlier.generation && self.write_count >= earlier.write_count
    }
}

/// Makes running followers reopen the database and import their files again.
pub(super) fn renew_generation(connection: &Connection) -> rusqlite::Result<()> {
    connection.execute_batch("UPDATE content_version SET generation = random(); DELETE FROM files")
}

/// Returns the path of the database's `-wal` or `-shm` file.
pub(super) fn build_sidecar_path(database: &Path, suffix: &str) -> PathBuf {
    let database = database.canonicalize().unwrap_or_else(|_| database.into());
    let mut path = database.into_os_string();
    path.push(suffix);
    path.into()
}

impl HandStore {
    /// Connects to an existing file without checking its contents.
    pub(super) fn connect(path: &Path) -> Result<Self, StoreError> {
        // SQLite interprets `:memory:` and `file:`, which an absolute path cannot start with.
        let absolute_path =
            std::path::absolute(path).map_err(|error| StoreError::new_unusable(path, error))?;
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let mut connection = Connection::open_with_flags(absolute_path, flags)
            .map_err(|error| StoreError::from_sqlite(path, error))?;
        connection.set_transaction_behavior(TransactionBehavior::Immediate);
        let store = Self { connection, path: path.into() };
        store.with_connection(|connection| connection.busy_timeout(BUSY_TIMEOUT))?;
        // This fails if the schema is unreadable, which the first query then reports.
        let _ = store.connection.pragma_update(None, "cache_size", -CACHE_KIB);
        Ok(store)
    }

    /// The path that the database was opened with.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Runs `operation`, and adds the database's path to its error.
    pub(super) fn with_connection<T>(
        &self,
        operation: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, StoreError> {
        operation(&self.connection).map_err(|error| StoreError::from_sqlite(&self.path, error))
    }

    /// Runs `operation` in a write transaction, and leaves the changes in the write-ahead log.
    pub(super) fn write_to_wal<T>(
        &self,
        operation: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, StoreError> {
        self.with_connection(|connection| {
            let transaction = connection.unchecked_transaction()?;
            let value = operation(connection)?;
            connection.execute("UPDATE content_version SET write_count = write_count + 1", [])?;
            transaction.commit()?;
            Ok(value)
        })
    }

    /// Runs `operation` in a write transaction, followed by [`Self::checkpoint_wal`].
    pub(super) fn with_transaction<T>(
        &self,
        operation: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, StoreError> {
        self.write_to_wal(operation).inspect(|_| self.checkpoint_wal())
    }

    /// Moves the write-ahead log into the main file, unless another connection is using it. With
    /// an empty log, a plain copy of the file is complete, and a file copied over it stays intact.
    pub(crate) fn checkpoint_wal(&self) {
        if build_sidecar_path(&self.path, "-wal").metadata().is_ok_and(|wal| wal.len() > 0) {
            // A failure loses nothing: the log stays valid, and the next checkpoint retries.
            let _ = self.connection.busy_timeout(Duration::ZERO);
            let _ = self.connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()));
            let _ = self.connection.busy_timeout(BUSY_TIMEOUT);
        }
    }

    /// Reads the version from the file, after freeing the page cache.
    pub(crate) fn read_content_version(&self) -> Result<ContentVersion, StoreError> {
        self.with_connection(|connection| {
            connection.execute_batch("PRAGMA shrink_memory")?;
            let sql = "SELECT generation, write_count FROM content_version";
            connection.prepare_cached(sql)?.query_row([], |row| {
                Ok(ContentVersion { generation: row.get(0)?, write_count: row.get(1)? })
            })
        })
    }

    /// Returns a number that changes whenever another connection commits.
    pub fn read_revision(&self) -> Result<i64, StoreError> {
        self.with_connection(|connection| {
            connection.prepare_cached("PRAGMA data_version")?.query_row([], |row| row.get(0))
        })
    }

    /// Scans the whole file for corruption.
    pub(super) fn check_integrity(&self) -> Result<(), StoreError> {
        let verdict: String = self.with_connection(|connection| {
            connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))
        })?;
        match verdict.lines().last().unwrap_or_default() {
            "ok" => Ok(()),
            cause => Err(StoreError::Damaged { path: self.path.clone(), cause: cause.into() }),
        }
    }
}
