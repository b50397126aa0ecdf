//! Writes backups. A backup is a copy of the database, with the user's files in one more table.

use std::io;
use std::path::{Path, PathBuf};

use rusqlite::Connection;
use rusqlite::backup::{Backup, StepResult};
use serde::Serialize;
use support::files::create_private_directory;
use tempfile::{NamedTempFile, TempPath};

use super::connection::HandStore;
use super::error::StoreError;

/// Makes [`run_backup_step`] copy every remaining page in one transaction.
pub(super) const ALL_PAGES: i32 = -1;

/// A settings, ranges or profile file in a backup.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BackupFile {
    /// The path relative to the config directory, with `/` as separator.
    pub path: String,
    /// The file's bytes.
    pub contents: Vec<u8>,
}

/// The number of items of each kind in a backup.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[expect(missing_docs, reason = "each field is the count of what it names")]
pub struct BackupContents {
    pub hands: u64,
    pub notes: u64,
    pub marks: u64,
    pub files: u64,
}

impl HandStore {
    /// Writes a consistent backup to `output` atomically, with mode 0600. Other connections may
    /// write meanwhile. Without `overwrite`, it fails if `output` exists.
    pub fn write_backup(
        &self,
        output: &Path,
        files: &[BackupFile],
        overwrite: bool,
    ) -> Result<BackupContents, StoreError> {
        let temporary_path = self.copy_to_temporary_file(output, Some(files))?;
        let contents = Self::connect(&temporary_path)?.count_contents(files)?;
        let persisted = match overwrite {
            true => temporary_path.persist(output),
            false => temporary_path.persist_noclobber(output),
        };
        persisted.map_err(|error| StoreError::new_unwritable(output, error.error))?;
        Ok(contents)
    }

    /// Writes a backup into the database's backup directory, and returns its path. Restoring a
    /// backup whose `files` are `None` leaves the user's files unchanged.
    pub(crate) fn write_automatic_backup(
        &self,
        reason: &str,
        files: Option<&[BackupFile]>,
    ) -> Result<PathBuf, StoreError> {
        let output = reserve_backup_path(&self.path, reason, "db")?;
        let to_error = |error| StoreError::new_unwritable(&output, error);
        let temporary_path = self.copy_to_temporary_file(&output, files)?;
        temporary_path.persist(&output).map_err(|error| to_error(error.error))?;
        output.keep().map_err(|error| StoreError::new_unwritable(&error.path, &error.error))
    }

    /// Copies the database and `files` to a new file in the directory of `output`.
    pub(super) fn copy_to_temporary_file(
        &self,
        output: &Path,
        files: Option<&[BackupFile]>,
    ) -> Result<TempPath, StoreError> {
        let temporary_path = create_temporary_file(output)?;
        let mut copy = Self::connect(&temporary_path)?.connection;
        let mut copy_contents = || {
            run_backup_step(&Backup::new(&self.connection, &mut copy)?, ALL_PAGES)?;
            // The copy inherits WAL mode, in which even a reader creates two more files.
            copy.pragma_update(None, "journal_mode", "DELETE")?;
            files.map_or(Ok(()), |files| insert_files(&mut copy, files))
        };
        copy_contents().map_err(|error| StoreError::new_unwritable(output, error))?;
        Ok(temporary_path)
    }

    pub(super) fn count_contents(
        &self,
        files: &[BackupFile],
    ) -> Result<BackupContents, StoreError> {
        let sql = "SELECT (SELECT count(*) FROM hands), (SELECT count(*) FROM notes),
                          (SELECT count(*) FROM marks)";
        let counts: (i64, i64, i64) =
            self.with_connection(|connection| connection.query_row(sql, [], |row| row.try_into()))?;
        let [hands, notes, marks] = <[i64; 3]>::from(counts).map(i64::cast_unsigned);
        Ok(BackupContents { hands, notes, marks, files: files.len() as u64 })
    }
}

/// Copies `page_count` pages. A lock that outlasts the busy timeout is an error.
pub(super) fn run_backup_step(backup: &Backup, page_count: i32) -> rusqlite::Result<()> {
    match backup.step(page_count)? {
        StepResult::Done | StepResult::More => Ok(()),
        _ => Err(rusqlite::Error::SqliteFailure(
            rusqlite::ffi::Error::new(rusqlite::ffi::SQLITE_BUSY),
            Some("the database is locked".into()),
        )),
    }
}

fn insert_files(connection: &mut Connection, files: &[BackupFile]) -> rusqlite::Result<()> {
    let transaction = connection.transaction()?;
    transaction.execute_batch(
        "DROP TABLE IF EXISTS backup_files;
         CREATE TABLE backup_files (path TEXT PRIMARY KEY, contents BLOB NOT NULL) STRICT",
    )?;
    for file in files {
        transaction
            .execute("INSERT INTO backup_files VALUES (?, ?)", (&file.path, &file.contents))?;
    }
    transaction.commit()
}

/// Creates an empty file with mode 0600 in the directory of `sibling`. It is deleted on drop.
pub(super) fn create_temporary_file(sibling: &Path) -> Result<TempPath, StoreError> {
    let directory = sibling.parent().unwrap_or(sibling);
    let file = create_private_directory(directory).and_then(|()| NamedTempFile::new_in(directory));
    // The error's own message names the temporary path.
    let to_error = |error: io::Error| {
        StoreError::new_unwritable(
            sibling,
            format!("cannot create a file in its folder ({})", error.kind()),
        )
    };
    Ok(file.map_err(to_error)?.into_temp_path())
}

/// Creates an empty file with mode 0600, which is deleted on drop unless it is kept. For `hands.db`
/// its path has the form `hands-backups/2026-09-05-220004-REASON-abc.EXTENSION`.
pub(super) fn reserve_backup_path(
    database: &Path,
    reason: &str,
    extension: &str,
) -> Result<TempPath, StoreError> {
    let mut directory_name = database.file_stem().unwrap_or_default().to_owned();
    directory_name.push("-backups");
    let directory = database.with_file_name(directory_name);
    let time = jiff::Timestamp::now().to_zoned_datetime(jiff::tz::TimeZone::system());
    let prefix = format!("{}-{reason}-", time.strftime("%Y-%m-%d-%H%M%S"));
    let suffix = format!(".{extension}");
    let file = create_private_directory(&directory).and_then(|()| {
        tempfile::Builder::new()
            .prefix(&prefix)
            .rand_bytes(3)
            .suffix(&suffix)
            .tempfile_in(&directory)
    });
    Ok(file.map_err(|error| StoreError::new_unwritable(&directory, error.kind()))?.into_temp_path())
}
