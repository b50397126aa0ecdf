//! Finds hand-history files, and detects changes to them.

use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use walkdir::{DirEntry, WalkDir};

/// The client's directory of tournament summaries, which hold no hands.
const SUMMARY_DIRECTORY: &str = "TournSummary";

/// The metadata that changes when a file is written or replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FileState {
    pub length: i64,
    /// The modification time, in nanoseconds since 1970.
    pub modified: i64,
    /// The inode's change time, or the creation time on Windows, in nanoseconds since 1970.
    /// Unlike `modified`, a copy does not preserve it.
    pub changed: i64,
}

impl FileState {
    /// Returns `None` if the file's metadata cannot be read.
    pub fn read(path: &Path) -> Option<Self> {
        path.metadata().ok().as_ref().map(Self::from)
    }

    pub fn to_modification_time(self) -> SystemTime {
        UNIX_EPOCH + Duration::from_nanos(self.modified.max(0).cast_unsigned())
    }
}

impl From<&Metadata> for FileState {
    fn from(metadata: &Metadata) -> Self {
        let to_nanoseconds = |time: Option<SystemTime>| {
            let elapsed = time.and_then(|time| time.duration_since(UNIX_EPOCH).ok());
            elapsed.unwrap_or_default().as_nanos() as i64
        };
        #[cfg(unix)]
        let changed = {
            use std::os::unix::fs::MetadataExt;
            metadata.ctime().wrapping_mul(1_000_000_000).wrapping_add(metadata.ctime_nsec())
        };
        #[cfg(not(unix))]
        let changed = to_nanoseconds(metadata.created().ok());
        let modified = to_nanoseconds(metadata.modified().ok());
        Self { length: metadata.len().cast_signed(), modified, changed }
    }
}

/// Whether [`find_history_files`] would list a file with this path, relative to its root.
pub(crate) fn is_history_path(relative_path: &Path) -> bool {
    relative_path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("txt"))
        && !relative_path.iter().any(|name| name == SUMMARY_DIRECTORY)
}

/// Lists `root` itself if it is a file, and otherwise the `.txt` files below it, sorted by name.
pub(crate) fn find_history_files(
    root: &Path,
) -> impl Iterator<Item = walkdir::Result<(PathBuf, FileState)>> {
    let is_included = |entry: &DirEntry| match entry.file_type() {
        _ if entry.depth() == 0 => true,
        file_type if file_type.is_dir() => entry.file_name() != SUMMARY_DIRECTORY,
        file_type => file_type.is_file() && is_history_path(entry.file_name().as_ref()),
    };
    let entries = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    entries
        .filter_entry(is_included)
        .filter(|entry| !entry.as_ref().is_ok_and(|entry| entry.file_type().is_dir()))
        .map(|entry| {
            let entry = entry?;
            let state = FileState::from(&entry.metadata()?);
            Ok((entry.into_path(), state))
        })
}
