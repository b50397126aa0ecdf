//! The file names, index entries and errors of a recording.

use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use desktop::Presence;

pub(super) const FORMAT_VERSION: u64 = 1;
pub(super) const INDEX_FILE_NAME: &str = "recording.jsonl";

/// The unit of `--record-limit`, in bytes.
pub(crate) const MEGABYTE: u64 = 1_000_000;

/// The first line of the index.
#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    pub railbird_recording: u64,
}

/// A line of the index after the header. `Image` is a `Frame` in memory and a frame number on disk.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event<Image = u32> {
    /// Replaces the list of watched windows.
    Windows {
        ms: u32,
        windows: Vec<RecordedWindow>,
    },
    Capture(Capture<Image>),
}

impl Event {
    /// Milliseconds from the start of the recording.
    pub fn ms(&self) -> u32 {
        let (Self::Windows { ms, .. } | Self::Capture(Capture { ms, .. })) = self;
        *ms
    }
}

/// The content of a window from `ms` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Capture<Image = u32> {
    pub ms: u32,
    pub window: u64,
    /// `None` if the capture failed or the frame was withheld.
    pub frame: Option<Image>,
    /// The frame showed no table, so it was not saved.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub withheld: bool,
    /// When the previous frame was last confirmed. The content between then and `ms` is unknown.
    pub seen_ms: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RecordedWindow {
    pub id: u64,
    #[serde(with = "SerializedPresence")]
    pub presence: Presence,
    /// The name of the game, unless it is Hold'em.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub other_game: Option<String>,
    /// The small blind, the big blind and the ante in its title, in hundredths.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub blinds: Option<[u64; 3]>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub tournament: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Presence", rename_all = "snake_case")]
enum SerializedPresence {
    Shown,
    Minimised,
    Elsewhere,
}

/// Why a recording cannot be written or read.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RecordingError {
    #[error("{} is not empty; record into a new or empty folder", .0.display())]
    DirectoryNotEmpty(PathBuf),
    #[error("cannot write {}: {source}", path.display())]
    Unwritable { path: PathBuf, source: io::Error },
    #[error("the size limit of {} MB is reached; --record-limit sets it", .0 / MEGABYTE)]
    SizeLimitReached(u64),
    #[error("cannot read {}: {source}", path.display())]
    Unreadable { path: PathBuf, source: io::Error },
    #[error("{} holds no recording: it has no {INDEX_FILE_NAME}", .0.display())]
    MissingIndex(PathBuf),
    #[error("the recording in {} has no frames", .0.display())]
    NoFrames(PathBuf),
    #[error("the recording has version {0}, but this Railbird reads only version {FORMAT_VERSION}")]
    UnsupportedVersion(u64),
    #[error("{}, line {line} is damaged: {cause}", path.display())]
    DamagedIndex { path: PathBuf, line: usize, cause: String },
    #[error("{} is damaged: {source}", path.display())]
    DamagedFrame { path: PathBuf, source: vision::FrameError },
}

/// The index holds frame numbers instead of paths, so it cannot point outside `directory`.
pub(super) fn get_frame_path(directory: &Path, number: u32) -> PathBuf {
    directory.join(format!("{number:06}.png"))
}
