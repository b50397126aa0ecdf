//! Stores the restrictions of the last valid settings file, for all of a user's processes.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::restrictions::Restriction;
use support::files;

/// The stored restrictions of one settings file.
#[derive(Clone, Debug, Default)]
pub(super) struct LastGoodStore {
    /// `None` keeps the restrictions in memory only.
    path: Option<PathBuf>,
    /// The latest restrictions, if they could not be written to `path`.
    unsaved: Arc<Mutex<Option<Vec<Restriction>>>>,
}

impl LastGoodStore {
    /// The store is outside the config directory, so it survives that directory's replacement.
    pub fn for_settings_file(settings_path: &Path) -> Self {
        let path = files::find_user_directories().zip(std::path::absolute(settings_path).ok());
        let path = path.map(|(directories, settings_path)| {
            let checksum = crc32fast::hash(settings_path.as_os_str().as_encoded_bytes());
            let directory = directories.state_dir().unwrap_or(directories.data_local_dir());
            directory.join(format!("last-good-settings-{checksum:08x}.json"))
        });
        Self { path, ..Self::default() }
    }

    pub fn load(&self) -> Vec<Restriction> {
        let unsaved = self.unsaved.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let read_file = || serde_json::from_slice(&std::fs::read(self.path.as_ref()?).ok()?).ok();
        unsaved.or_else(read_file).unwrap_or_default()
    }

    pub fn save(&self, restrictions: Vec<Restriction>) {
        if self.load() == restrictions {
            return;
        }
        let is_written = self.path.as_ref().is_some_and(|path| {
            let result = write_file(path, &restrictions);
            result
                .inspect_err(|error| log::warn!("cannot write {}: {error}", path.display()))
                .is_ok()
        });
        *self.unsaved.lock().unwrap_or_else(PoisonError::into_inner) =
            (!is_written).then_some(restrictions);
    }
}

fn write_file(path: &Path, restrictions: &[Restriction]) -> io::Result<()> {
    match restrictions {
        [] if path.exists() => std::fs::remove_file(path),
        [] => Ok(()),
        _ => files::write_private(path, serde_json::to_vec(restrictions)?),
    }
}
