//! Opens a database: creates, checks, backs up and migrates it as required.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

use super::connection::HandStore;
use super::error::StoreError;
use super::schema::LATEST_VERSION;

impl HandStore {
    /// Returns the path in the user's data directory, or `None` if there is no home directory.
    pub fn find_default_path() -> Option<PathBuf> {
        Some(support::files::find_user_directories()?.data_local_dir().join("hands.db"))
    }

    /// Opens an existing database. It is scanned for corruption only before a migration.
    pub fn open(path: &Path) -> Result<Self, StoreError> {
        if !path.exists() {
            return Err(StoreError::Missing(path.into()));
        }
        let mut store = Self::connect(path)?;
        let version = store.read_schema_version()?;
        if version < LATEST_VERSION {
            store.check_integrity()?;
            store.back_up_and_migrate(version)?;
            store.retry_rejected_hands()?;
        }
        Ok(store)
    }

    /// Opens or creates a database, scans it for corruption, and parses its rejected hands again.
    pub fn open_for_writing(path: &Path) -> Result<Self, StoreError> {
        create_if_missing(path).map_err(|error| StoreError::new_unusable(path, error))?;
        let mut store = Self::connect(path)?;
        let version = store.read_schema_version()?;
        store.check_integrity()?;
        if version < LATEST_VERSION {
            store.back_up_and_migrate(version)?;
        }
        store.retry_rejected_hands()?;
        Ok(store)
    }

    fn back_up_and_migrate(&mut self, version: i64) -> Result<(), StoreError> {
        let backup = (version > 0)
            .then(|| self.write_automatic_backup(&format!("version-{version}"), None))
            .transpose()?;
        let outcome = self.migrate_schema(version);
        if let Ok(true) = outcome {
            #[cfg(unix)]
            restrict_permissions(&self.path);
            self.checkpoint_wal();
        } else if let Some(backup) = backup {
            // This connection changed nothing, and repeated attempts must not fill the disk.
            let _ = fs::remove_file(backup);
        }
        outcome.map(drop)
    }
}

/// Creates an empty file with mode 0600, which SQLite copies to the `-wal` and `-shm` files.
fn create_if_missing(path: &Path) -> io::Result<()> {
    // Closing the new file releases the process's POSIX locks on it, so no other thread may
    // connect before that.
    static CREATION_LOCK: Mutex<()> = Mutex::new(());
    let _guard = CREATION_LOCK.lock().unwrap_or_else(PoisonError::into_inner);
    if path.exists() {
        return Ok(());
    }
    support::files::create_private_directory(path.parent().unwrap_or(path))?;
    let mut options = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).append(true).open(path).map(drop)
}

/// Earlier versions created the files with the default mode. Failures are ignored, since some file
/// systems have no modes.
#[cfg(unix)]
pub(super) fn restrict_permissions(database: &Path) {
    use std::os::unix::fs::PermissionsExt;
    for suffix in ["", "-wal", "-shm"] {
        let path = super::connection::build_sidecar_path(database, suffix);
        let _ = fs::set_permissions(path, fs::Permissions::from_mode(0o600));
    }
}
