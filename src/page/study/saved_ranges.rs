//! The user's saved ranges, in `ranges.json`. A file that cannot be parsed is never overwritten.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

const FILE_NAME: &str = "ranges.json";
const VERSION: u64 = 1;
const MAX_NAME_CHARS: usize = 80;

#[derive(Debug, thiserror::Error)]
pub(super) enum SavedRangesError {
    #[error("give the range a name of 1 to {MAX_NAME_CHARS} characters")]
    InvalidName,
    #[error("cannot use the saved ranges in {0}: {1}")]
    Io(PathBuf, io::Error),
    #[error("the saved ranges in {0} are damaged ({1}). Correct the file, or move it away")]
    Damaged(PathBuf, serde_json::Error),
    #[error("the saved ranges in {0} are of version {1}, which needs a newer Railbird")]
    NewerVersion(PathBuf, u64),
}

#[derive(Deserialize)]
struct VersionHeader {
    railbird_ranges: u64,
}

#[derive(Serialize, Deserialize)]
struct RangesFile {
    railbird_ranges: u64,
    /// The unparsed text of each range, by name.
    ranges: BTreeMap<String, String>,
    /// Unknown keys, which are preserved.
    #[serde(flatten)]
    other_keys: Map<String, Value>,
}

pub(super) struct SavedRanges {
    directory: PathBuf,
    path: PathBuf,
}

impl SavedRanges {
    pub fn new(directory: &Path) -> Self {
        Self { directory: directory.into(), path: directory.join(FILE_NAME) }
    }

    pub fn list_ranges(&self) -> Result<BTreeMap<String, String>, SavedRangesError> {
        Ok(self.read_file()?.ranges)
    }

    /// Saves `range` under `name`, or deletes the name if it is `None`. Returns the previous range.
    /// With `keep_existing`, an existing range is not changed.
    pub fn set_range(
        &self,
        name: &str,
        range: Option<String>,
        keep_existing: bool,
    ) -> Result<Option<String>, SavedRangesError> {
        if range.is_some() && (name.trim().is_empty() || name.chars().count() > MAX_NAME_CHARS) {
            return Err(SavedRangesError::InvalidName);
        }
        let map_io_error = |error| SavedRangesError::Io(self.path.clone(), error);
        let _lock = self.acquire_lock().map_err(map_io_error)?;
        let mut contents = self.read_file()?;
        if keep_existing && let Some(existing_range) = contents.ranges.get(name) {
            return Ok(Some(existing_range.clone()));
        }
        let previous_range = match range {
            Some(range) => contents.ranges.insert(name.into(), range),
            None => contents.ranges.remove(name),
        };
        let text = serde_json::to_string_pretty(&contents).map_err(io::Error::from);
        text.and_then(|text| support::files::write_atomically(&self.path, text + "\n"))
            .map_err(map_io_error)?;
        Ok(previous_range)
    }

    /// Two requests or two processes may save concurrently. The lock is a separate file, since
    /// saving replaces `ranges.json`.
    fn acquire_lock(&self) -> io::Result<File> {
        fs::create_dir_all(&self.directory)?;
        let lock = File::create(self.directory.join(format!(".{FILE_NAME}.lock")))?;
        lock.lock()?;
        Ok(lock)
    }

    fn read_file(&self) -> Result<RangesFile, SavedRangesError> {
        let text = match fs::read_to_string(&self.path) {
            Ok(text) => text,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Ok(RangesFile {
                    railbird_ranges: VERSION,
                    ranges: BTreeMap::new(),
                    other_keys: Map::new(),
                });
            }
            Err(error) => return Err(SavedRangesError::Io(self.path.clone(), error)),
        };
        let text = text.trim_start_matches('\u{feff}');
        let map_parse_error = |error| SavedRangesError::Damaged(self.path.clone(), error);
        match serde_json::from_str::<VersionHeader>(text).map_err(map_parse_error)?.railbird_ranges
        {
            ..=VERSION => serde_json::from_str(text).map_err(map_parse_error),
            newer => Err(SavedRangesError::NewerVersion(self.path.clone(), newer)),
        }
    }
}
