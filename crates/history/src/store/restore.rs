//! Replaces the contents of a database with a backup, after saving the replaced contents.

use std::fs;
use std::path::{Path, PathBuf};

use rusqlite::Connection;
use rusqlite::backup::Backup;
use serde::Serialize;
use tempfile::TempPath;

use super::backup::{ALL_PAGES, BackupContents, BackupFile, reserve_backup_path, run_backup_step};
use super::connection::{HandStore, build_sidecar_path, renew_generation};
use super::error::StoreError;
use super::schema::LATEST_VERSION;

/// The outcome of a restore.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct RestoreReport {
    /// What the backup contained.
    pub restored: BackupContents,
    /// The backup of the replaced data; `None` if there was none.
    pub previous: Option<PathBuf>,
    /// The new path of the replaced database file, if it was damaged.
    pub damaged: Option<PathBuf>,
}

/// A checked and migrated temporary copy of a backup.
#[derive(Debug)]
pub struct StagedBackup {
    // Declared first, so that the connection closes before its file is deleted.
    store: HandStore,
    _temporary_path: TempPath,
    database: PathBuf,
    files: Option<Vec<BackupFile>>,
}

impl StagedBackup {
    /// Prepares to restore `backup` into `database`, and changes neither. `backup` may also be a
    /// plain database file of any earlier version.
    pub fn load(backup: &Path, database: &Path) -> Result<Self, StoreError> {
        let to_error = |cause: String| StoreError::InvalidBackup { path: backup.into(), cause };
        Self::copy_and_migrate(backup, database).map_err(|error| match error {
            StoreError::Missing(_) => to_error("there is no such file".into()),
            StoreError::Foreign(_) => to_error("it is not a Railbird backup".into()),
            StoreError::Damaged { cause, .. } => {
                to_error(format!("it is damaged, or not a Railbird backup ({cause})"))
            }
            StoreError::Unusable { cause, .. } => to_error(cause),
            error => error,
        })
    }

    fn copy_and_migrate(backup: &Path, database: &Path) -> Result<Self, StoreError> {
        if !backup.exists() {
            return Err(StoreError::Missing(backup.into()));
        } else if !backup.is_file() {
            return Err(StoreError::Foreign(backup.into()));
        }
        let source = HandStore::connect(backup)?;
        let version = source.read_schema_version()?;
        if version == 0 {
            return Err(StoreError::Foreign(backup.into()));
        }
        source.check_integrity()?;
        let temporary_path = source.copy_to_temporary_file(database, None)?;
        let mut store = HandStore::connect(&temporary_path)?;
        let files = store.with_connection(extract_files)?;
        if version < LATEST_VERSION {
            store.migrate_schema(version)?;
        }
        store.retry_rejected_hands()?;
        store.with_transaction(renew_generation)?;
        Ok(Self { store, _temporary_path: temporary_path, database: database.into(), files })
    }

    /// The user's files in the backup, which the caller restores; `None` for a plain database.
    pub fn files(&self) -> Option<&[BackupFile]> {
        self.files.as_deref()
    }

    /// Backs up the database with `current_files`, then replaces its contents in one transaction.
    /// Other processes may have it open. A damaged database is moved to the backup directory.
    pub fn restore_database(
        &self,
        current_files: &[BackupFile],
    ) -> Result<RestoreReport, StoreError> {
        let restored = self.store.count_contents(self.files().unwrap_or_default())?;
        let has_data = self.database.exists() || !current_files.is_empty();
        let (current, damaged) = match HandStore::open_for_writing(&self.database) {
            Err(StoreError::Damaged { .. }) => {
                let damaged = move_to_backup_directory(&self.database)?;
                (HandStore::open_for_writing(&self.database)?, Some(damaged))
            }
            opened => (opened?, None),
        };
        let to_error = |error| StoreError::new_unwritable(&self.database, error);
        let mut destination = HandStore::connect(&self.database)?.connection;
        let transfer = Backup::new(&self.store.connection, &mut destination).map_err(to_error)?;
        // This takes the write lock, so that no commit falls between the backup and the restore.
        run_backup_step(&transfer, 0).map_err(to_error)?;
        let previous = has_data
            .then(|| current.write_automatic_backup("before-restore", Some(current_files)))
            .transpose()?;
        run_backup_step(&transfer, ALL_PAGES).map_err(to_error)?;
        drop(transfer);
        current.checkpoint_wal();
        Ok(RestoreReport { restored, previous, damaged })
    }
}

/// Reads and drops the table of files, if there is one.
fn extract_files(connection: &Connection) -> rusqlite::Result<Option<Vec<BackupFile>>> {
    if !connection.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'backup_files'")?.exists([])? {
        return Ok(None);
    }
    let files = connection
        .prepare("SELECT path, contents FROM backup_files")?
        .query_map([], |row| Ok(BackupFile { path: row.get(0)?, contents: row.get(1)? }))?
        .collect::<Result<_, _>>()?;
    connection.execute_batch("DROP TABLE backup_files")?;
    Ok(Some(files))
}

/// Moves the database with its write-ahead log, and returns its new path.
fn move_to_backup_directory(database: &Path) -> Result<PathBuf, StoreError> {
    let to_error = |error| StoreError::new_unusable(database, error);
    // A symbolic link stays, and points to the new database afterwards.
    let file = database.canonicalize().map_err(to_error)?;
    let destination = reserve_backup_path(&file, "damaged", "db")?;
    let destination = destination.keep().map_err(|error| to_error(error.error))?;
    fs::rename(&file, &destination).map_err(to_error)?;
    for suffix in ["-wal", "-shm"] {
        let sidecar = build_sidecar_path(&file, suffix);
        if sidecar.exists() {
            fs::rename(sidecar, build_sidecar_path(&destination, suffix)).map_err(to_error)?;
        }
    }
    #[cfg(unix)]
    super::open::restrict_permissions(&destination);
    Ok(destination)
}
