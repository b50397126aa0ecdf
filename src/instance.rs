//! Allows one HUD for each user and display, and tells other processes which window it reads.

pub(crate) mod hud_status;

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The delay before the second attempt to lock. [`InstanceLock::is_held`] holds the lock for less.
const RETRY_DELAY: Duration = Duration::from_millis(50);

/// Held while the HUD runs. The system releases it when the process ends in any way.
pub(crate) struct InstanceLock {
    _file: Option<File>,
}

/// Describes the HUD that holds the lock. It is a file of its own, because Windows does not allow
/// reading a locked file.
#[derive(Deserialize, Serialize)]
struct LockHolder {
    process_id: u32,
    /// The argument of `--window`.
    window_query: Option<String>,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "a HUD is already running on this screen{}. Quit it first: from its tray icon, with its key, \
     or with Ctrl-C in its terminal (after `fg`, if it is suspended)",
    process_id.map(|id| format!(", as process {id}")).unwrap_or_default()
)]
pub(crate) struct AlreadyRunning {
    process_id: Option<u32>,
}

impl InstanceLock {
    /// `window_query` is the argument of `--window`. If the lock file cannot be created, the HUD
    /// runs without a lock.
    pub fn acquire(window_query: Option<&str>) -> Result<Self, AlreadyRunning> {
        let Ok((holder_path, file)) = open_lock_file() else { return Ok(Self { _file: None }) };
        let is_locked = || matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        let is_locked_after_delay = || {
            std::thread::sleep(RETRY_DELAY);
            is_locked()
        };
        if is_locked() && is_locked_after_delay() {
            let process_id = read_holder(&holder_path).map(|holder| holder.process_id);
            return Err(AlreadyRunning { process_id });
        }
        let holder = LockHolder {
            process_id: std::process::id(),
            window_query: window_query.map(Into::into),
        };
        if let Err(error) = write_holder(&holder_path, &holder) {
            log::warn!("cannot write {}: {error}", holder_path.display());
        }
        Ok(Self { _file: Some(file) })
    }

    /// Whether a HUD is running on this display, in any process. `None` if locking fails.
    pub fn is_held() -> Option<bool> {
        match open_lock_file().ok()?.1.try_lock_shared() {
            Ok(()) => Some(false),
            Err(TryLockError::WouldBlock) => Some(true),
            Err(TryLockError::Error(_)) => None,
        }
    }

    /// Returns the path of the file in which the HUD on this display publishes its status.
    fn find_status_path() -> io::Result<PathBuf> {
        Ok(open_lock_file()?.0.with_extension("status"))
    }

    /// Returns the `--window` argument of the HUD that is running on this display.
    pub fn read_window_query() -> Option<String> {
        let (holder_path, _) = open_lock_file().ok()?;
        read_holder(&holder_path)?.window_query.filter(|_| Self::is_held() == Some(true))
    }
}

/// Returns the path of the [`LockHolder`] file, and the lock file.
fn open_lock_file() -> io::Result<(PathBuf, File)> {
    let directories = support::files::find_user_directories().ok_or(io::ErrorKind::NotFound)?;
    let directory = directories.runtime_dir().unwrap_or(directories.cache_dir());
    fs::create_dir_all(directory)?;
    let display = std::env::var("DISPLAY").ok().filter(|_| cfg!(target_os = "linux"));
    let path = directory.join(build_lock_file_name(&display.unwrap_or_default()));
    let file = File::options().write(true).create(true).truncate(false).open(&path)?;
    Ok((path.with_extension("json"), file))
}

fn read_holder(path: &Path) -> Option<LockHolder> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

fn write_holder(path: &Path, holder: &LockHolder) -> io::Result<()> {
    support::files::write_private(path, serde_json::to_vec(holder)?)
}

/// Returns the same name for every spelling of one X11 display.
fn build_lock_file_name(display: &str) -> String {
    let (host, number) = display.rsplit_once(':').unwrap_or_default();
    let host = if host == "unix" { "" } else { host };
    let name = format!("hud-{host}-{}", number.split('.').next().unwrap_or_default());
    name.replace(|character: char| !character.is_ascii_alphanumeric(), "-") + ".lock"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_spellings_of_a_display_share_one_lock_file() {
        let expected = build_lock_file_name(":1");
        for display in [":1.0", "unix:1"] {
            assert_eq!(build_lock_file_name(display), expected);
        }
        for display in [":10", "localhost:1", ""] {
            assert_ne!(build_lock_file_name(display), expected);
        }
    }
}
