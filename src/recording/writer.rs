//! Writes a recording.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use serde::Serialize;

use super::format::{
    Capture, Event, FORMAT_VERSION, Header, INDEX_FILE_NAME, RecordingError, get_frame_path,
};
use support::files::create_private_directory;
use vision::Frame;

/// Must be dropped after an error. What it has written until then is a valid recording.
pub(crate) struct RecordingWriter {
    directory: PathBuf,
    index: File,
    /// In bytes, for all files together.
    size_limit: u64,
    written_bytes: u64,
    frame_count: u32,
    /// The latest recorded `frame` and `withheld` of each window.
    latest_captures: HashMap<u64, (Option<Frame>, bool)>,
}

impl RecordingWriter {
    /// Starts a recording of at most `size_limit` bytes in a new or empty directory. Only the
    /// current user can read its files.
    pub fn create(directory: &Path, size_limit: u64) -> Result<Self, RecordingError> {
        let entries = create_private_directory(directory).and_then(|()| directory.read_dir());
        // File managers leave hidden files in a directory that looks empty.
        let is_visible =
            |entry: fs::DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
        if entries.map_err(map_write_error(directory))?.flatten().any(is_visible) {
            return Err(RecordingError::DirectoryNotEmpty(directory.into()));
        }
        let path = directory.join(INDEX_FILE_NAME);
        let index = create_private_file(&path).map_err(map_write_error(&path))?;
        let mut writer = Self {
            directory: directory.into(),
            index,
            size_limit,
            written_bytes: 0,
            frame_count: 0,
            latest_captures: HashMap::new(),
        };
        writer.append_entry(&Header { railbird_recording: FORMAT_VERSION })?;
        Ok(writer)
    }

    /// Writes `event`, unless it is a capture that equals the window's previous one.
    pub fn write_event(&mut self, event: Event<Frame>) -> Result<(), RecordingError> {
        match event {
            Event::Windows { ms, windows } => {
                // A window that reappears needs its frame again.
                self.latest_captures.clear();
                self.append_entry(&Event::<u32>::Windows { ms, windows })
            }
            Event::Capture(Capture { ms, window, frame, withheld, seen_ms }) => {
                let content = (frame, withheld);
                if self.latest_captures.get(&window) == Some(&content) {
                    return Ok(());
                }
                let frame = content.0.as_ref().map(|frame| self.save_frame(frame)).transpose()?;
                self.latest_captures.insert(window, content);
                self.append_entry(&Event::Capture(Capture { ms, window, frame, withheld, seen_ms }))
            }
        }
    }

    fn save_frame(&mut self, frame: &Frame) -> Result<u32, RecordingError> {
        self.frame_count += 1;
        let path = get_frame_path(&self.directory, self.frame_count);
        let png = encode_png(frame).map_err(map_write_error(&path))?;
        self.reserve_bytes(png.len())?;
        let saved = create_private_file(&path).and_then(|mut file| file.write_all(&png));
        saved.map(|()| self.frame_count).map_err(map_write_error(&path))
    }

    fn append_entry(&mut self, entry: &impl Serialize) -> Result<(), RecordingError> {
        let path = self.directory.join(INDEX_FILE_NAME);
        let line = serde_json::to_string(entry)
            .map_err(io::Error::from)
            .map_err(map_write_error(&path))?;
        self.reserve_bytes(line.len() + 1)?;
        self.index.write_all((line + "\n").as_bytes()).map_err(map_write_error(&path))
    }

    fn reserve_bytes(&mut self, bytes: usize) -> Result<(), RecordingError> {
        self.written_bytes += bytes as u64;
        if self.written_bytes > self.size_limit {
            Err(RecordingError::SizeLimitReached(self.size_limit))
        } else {
            Ok(())
        }
    }
}

/// Creates a file with mode 0600 on Unix. An atomic write would sync each frame to disk.
fn create_private_file(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path)
}

fn encode_png(frame: &Frame) -> io::Result<Vec<u8>> {
    let mut rgb = vec![0; frame.bgrx().len() / 4 * 3];
    for (rgb, bgrx) in rgb.chunks_exact_mut(3).zip(frame.bgrx().chunks_exact(4)) {
        rgb.copy_from_slice(&[bgrx[2], bgrx[1], bgrx[0]]);
    }
    let mut png = Vec::new();
    PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Up)
        .write_image(&rgb, frame.width(), frame.height(), ExtendedColorType::Rgb8)
        .map_err(io::Error::other)?;
    Ok(png)
}

fn map_write_error(path: &Path) -> impl FnOnce(io::Error) -> RecordingError {
    move |source| RecordingError::Unwritable { path: path.into(), source }
}
