//! Backs up and restores all of a user's data: the database, settings, ranges and profiles.

mod user_files;

use std::io;
use std::path::{Path, PathBuf};

use history::{BackupContents, HandStore, RestoreReport, StagedBackup, StoreError};

use crate::config::ConfigLocation;

/// The locations of a user's data.
#[derive(Clone, Debug)]
pub(crate) struct UserData {
    pub database: PathBuf,
    /// `None` if there is no config directory.
    pub home: Option<ConfigLocation>,
}

/// Why a backup or a restore failed.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BackupError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("cannot read {}: {cause}", .path.display())]
    UnreadableFile { path: PathBuf, cause: io::Error },
    #[error("there is nothing to back up: {} does not exist, and there are no settings", .0.display())]
    NoData(PathBuf),
    #[error("{} is the database in use; name another file", .0.display())]
    SameAsDatabase(PathBuf),
    #[error("{} is damaged or missing, so {} was not replaced; name a new file", .database.display(), .output.display())]
    WouldReplaceBackup { database: PathBuf, output: PathBuf },
    #[error(
        "the backup contains {0:?}, which is not a settings file or a profile. Nothing was changed"
    )]
    UnexpectedFile(String),
    #[error("the backup contains settings, but there is no home folder; name one with --config")]
    NoHome,
    #[error(
        "the hands and notes were restored, but {} could not be: {cause}.{}",
        .path.display(),
        .previous.as_ref().map(|path| format!(" Your previous data is in {}", path.display())).unwrap_or_default()
    )]
    UnwritableFile { path: PathBuf, cause: io::Error, previous: Option<PathBuf> },
}

impl UserData {
    /// Writes one private file to `output`. Of a damaged database, it saves the readable rows.
    pub fn create_backup(
        &self,
        output: &Path,
        overwrite: bool,
    ) -> Result<BackupContents, BackupError> {
        self.check_is_not_database(output)?;
        let files = user_files::read_files(self.home.as_ref())?;
        if !self.database.exists() && files.is_empty() {
            return Err(BackupError::NoData(self.database.clone()));
        }
        let opened = match self.database.exists() {
            // Unlike `open`, this scans for corruption, which a backup would copy unnoticed.
            true => HandStore::open_for_writing(&self.database),
            false => Err(StoreError::Missing(self.database.clone())),
        };
        // A scheduled backup with `overwrite` must not replace the last good one.
        let salvage = || match output.exists() {
            true => Err(BackupError::WouldReplaceBackup {
                database: self.database.clone(),
                output: output.into(),
            }),
            false => Ok(HandStore::write_salvaged_backup(&self.database, output, &files)?),
        };
        match opened {
            Err(StoreError::Missing(_)) => salvage(),
            Err(StoreError::Damaged { path, cause }) => {
                let path = path.display();
                log::warn!("{path} is damaged ({cause}). The backup has what is still readable.");
                salvage()
            }
            opened => Ok(opened?.write_backup(output, &files, overwrite)?),
        }
    }

    /// Replaces the user's data with the backup in `file`, after backing up the replaced data.
    pub fn restore_backup(&self, file: &Path) -> Result<RestoreReport, BackupError> {
        self.check_is_not_database(file)?;
        let backup = StagedBackup::load(file, &self.database)?;
        user_files::validate_paths(backup.files().unwrap_or_default())?;
        if self.home.is_none() && backup.files().is_some_and(|files| !files.is_empty()) {
            return Err(BackupError::NoHome);
        }
        let current_files = user_files::read_files(self.home.as_ref())?;
        let report = backup.restore_database(&current_files)?;
        if let Some((home, files)) = self.home.as_ref().zip(backup.files()) {
            user_files::replace_files(home, &current_files, files).map_err(|(path, cause)| {
                BackupError::UnwritableFile { path, cause, previous: report.previous.clone() }
            })?;
        }
        Ok(report)
    }

    fn check_is_not_database(&self, path: &Path) -> Result<(), BackupError> {
        match is_database_file(path, &self.database) {
            true => Err(BackupError::SameAsDatabase(path.into())),
            false => Ok(()),
        }
    }
}

impl BackupError {
    /// Whether the file that the user chose is at fault, and not the system.
    pub fn is_input_error(&self) -> bool {
        matches!(
            self,
            Self::Store(StoreError::InvalidBackup { .. } | StoreError::Newer { .. })
                | Self::NoData(_)
                | Self::SameAsDatabase(_)
                | Self::UnexpectedFile(_)
        )
    }
}

/// Whether `path` is the database, its write-ahead log or its shared index.
pub(crate) fn is_database_file(path: &Path, database: &Path) -> bool {
    ["", "-wal", "-shm"].into_iter().any(|suffix| {
        let mut file = database.as_os_str().to_owned();
        file.push(suffix);
        support::files::is_same_file(path, file.as_ref())
    })
}
