//! Reads a recording.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use super::format::{
    Capture, Event, FORMAT_VERSION, Header, INDEX_FILE_NAME, RecordingError, get_frame_path,
};
use vision::Frame;

const MAX_LINE_BYTES: usize = 1 << 16;

#[derive(Debug)]
pub(crate) struct Recording {
    directory: PathBuf,
    /// Sorted by time.
    pub events: Vec<Event>,
}

impl Recording {
    /// Reads the index. Frames are loaded on demand by [`Self::load_frame`].
    pub fn open(directory: &Path) -> Result<Self, RecordingError> {
        directory.read_dir().map_err(map_read_error(directory))?;
        let path = directory.join(INDEX_FILE_NAME);
        if path.symlink_metadata().is_err_and(|error| error.kind() == io::ErrorKind::NotFound) {
            return Err(RecordingError::MissingIndex(directory.into()));
        }
        let events = read_index(&path)?;
        let has_frame =
            |event: &Event| matches!(event, Event::Capture(Capture { frame: Some(_), .. }));
        if !events.iter().any(has_frame) {
            return Err(RecordingError::NoFrames(directory.into()));
        }
        Ok(Self { directory: directory.into(), events })
    }

    pub fn load_frame(&self, number: u32) -> Result<Frame, RecordingError> {
        let path = get_frame_path(&self.directory, number);
        require_regular_file(&path)?;
        Frame::open(&path).map_err(|source| RecordingError::DamagedFrame { path, source })
    }
}

fn read_index(path: &Path) -> Result<Vec<Event>, RecordingError> {
    require_regular_file(path)?;
    let mut file = BufReader::new(File::open(path).map_err(map_read_error(path))?);
    let mut events: Vec<Event> = Vec::new();
    for line in 1.. {
        let create_damage_error =
            |cause: String| RecordingError::DamagedIndex { path: path.into(), line, cause };
        let map_parse_error = |error: serde_json::Error| {
            create_damage_error(
                error.to_string().split(" at line ").next().unwrap_or_default().into(),
            )
        };
        let mut bytes = Vec::new();
        (&mut file)
            .take(MAX_LINE_BYTES as u64)
            .read_until(b'\n', &mut bytes)
            .map_err(map_read_error(path))?;
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii();
        if bytes.len() == MAX_LINE_BYTES {
            return Err(create_damage_error(format!(
                "the line is longer than {MAX_LINE_BYTES} bytes"
            )));
        } else if !bytes.ends_with(b"\n") {
            break;
        } else if line == 1 {
            match serde_json::from_slice::<Header>(text)
                .map_err(map_parse_error)?
                .railbird_recording
            {
                FORMAT_VERSION => {}
                version => return Err(RecordingError::UnsupportedVersion(version)),
            }
        } else if !text.is_empty() {
            let event: Event = serde_json::from_slice(text).map_err(map_parse_error)?;
            if events.last().is_some_and(|last| event.ms() < last.ms()) {
                return Err(create_damage_error("`ms` is less than in the previous line".into()));
            }
            events.push(event);
        }
    }
    Ok(events)
}

/// Refuses symbolic links, since a recording from another person could link to any file.
fn require_regular_file(path: &Path) -> Result<(), RecordingError> {
    if path.symlink_metadata().map_err(map_read_error(path))?.is_file() {
        return Ok(());
    }
    Err(map_read_error(path)(io::Error::other("not a regular file; links are not followed")))
}

fn map_read_error(path: &Path) -> impl FnOnce(io::Error) -> RecordingError {
    move |source| RecordingError::Unreadable { path: path.into(), source }
}
