//! A recording on disk: a directory of numbered PNG files, and an index with one line per event.
//!
//! A frame is written before its line, and a line is valid only with its terminator. A recording
//! that is truncated anywhere is therefore still valid. docs/contributors/architecture.md has the
//! format.

mod format;
mod reader;
#[cfg(test)]
mod tests;
mod writer;

pub(crate) use format::{Capture, Event, MEGABYTE, RecordedWindow};
pub(crate) use reader::Recording;
pub(crate) use writer::RecordingWriter;
