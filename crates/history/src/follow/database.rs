//! Detects that the database was deleted, replaced or overwritten while a connection is open.

use std::path::Path;

use crate::store::{ContentVersion, HandStore, StoreError};

pub(super) struct DatabaseMonitor {
    file_id: Option<(u64, u64)>,
    version: ContentVersion,
}

impl DatabaseMonitor {
    pub fn new(store: &HandStore) -> Result<Self, StoreError> {
        Ok(Self { file_id: read_file_id(store.path()), version: store.read_content_version()? })
    }

    /// Returns a message for the user if `store` no longer represents the file at its path.
    ///
    /// A deleted or renamed file is still readable through `store`, so it is backed up first.
    pub fn detect_replacement(&mut self, store: &HandStore) -> Option<String> {
        let path = store.path().display();
        let file_id = read_file_id(store.path());
        if file_id != self.file_id {
            let change = if file_id.is_some() { "replaced" } else { "deleted" };
            let remedy = match store.write_automatic_backup(change, None) {
                Ok(backup) => format!(
                    "`railbird restore \"{}\"` brings back its hands and notes",
                    backup.display()
                ),
                Err(error) => format!("Its contents could not be saved: {error}"),
            };
            return Some(format!("The database {path} was {change} while in use. {remedy}."));
        }
        match store.read_content_version() {
            Ok(version) if version.is_successor_of(self.version) => {
                self.version = version;
                store.checkpoint_wal();
                None
            }
            _ => Some(format!("The contents of {path} were replaced, so it is opened again.")),
        }
    }

    /// Accounts for the follower's own writes, so that a copy from before them is detected.
    pub fn record_writes(&mut self, store: &HandStore) {
        let version = store.read_content_version().ok();
        self.version =
            version.filter(|version| version.is_successor_of(self.version)).unwrap_or(self.version);
    }
}

/// Returns the device and inode, or `None` if the file does not exist. It must not open the file:
/// closing any descriptor releases all of the process's POSIX locks on it, including SQLite's.
fn read_file_id(path: &Path) -> Option<(u64, u64)> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        path.metadata().ok().map(|metadata| (metadata.dev(), metadata.ino()))
    }
    // Windows does not let a file that SQLite has open be deleted or renamed.
    #[cfg(not(unix))]
    path.exists().then_some((0, 0))
}
