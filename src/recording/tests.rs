//! Round trips through the writer and the reader, including truncated recordings.

use std::fs;
use std::path::Path;

use super::format::*;
use super::*;
use vision::Frame;

fn create_frame(red: u8) -> Frame {
    Frame::from_rgba(2, 1, vec![red, 2, 3, 255, 4, 5, 6, 255]).unwrap()
}

fn create_capture(ms: u32, window: u64, red: u8) -> Event<Frame> {
    Event::Capture(Capture {
        ms,
        window,
        frame: Some(create_frame(red)),
        withheld: false,
        seen_ms: ms,
    })
}

/// Stores three frames, since the second capture repeats the first.
fn write_recording(directory: &Path) {
    let mut writer = RecordingWriter::create(directory, MEGABYTE).unwrap();
    for event in [
        create_capture(1, 7, 10),
        create_capture(2, 7, 10),
        create_capture(3, 8, 10),
        create_capture(4, 7, 20),
    ] {
        writer.write_event(event).unwrap();
    }
}

#[test]
fn stores_only_changed_frames_losslessly() {
    let directory = tempfile::tempdir().unwrap();
    write_recording(directory.path());
    let recording = Recording::open(directory.path()).unwrap();
    assert_eq!(recording.events.iter().map(Event::ms).collect::<Vec<_>>(), [1, 3, 4]);
    assert_eq!(
        [1, 2, 3].map(|number| recording.load_frame(number).unwrap()),
        [10, 10, 20].map(create_frame)
    );
    assert!(matches!(
        RecordingWriter::create(directory.path(), MEGABYTE),
        Err(RecordingError::DirectoryNotEmpty(_))
    ));
}

#[test]
fn truncated_index_yields_its_complete_lines() {
    let directory = tempfile::tempdir().unwrap();
    write_recording(directory.path());
    let index = fs::read(directory.path().join(INDEX_FILE_NAME)).unwrap();
    for truncated in (0..=index.len()).map(|length| &index[..length]) {
        fs::write(directory.path().join(INDEX_FILE_NAME), truncated).unwrap();
        let lines = truncated.iter().filter(|&&byte| byte == b'\n').count();
        match Recording::open(directory.path()) {
            Ok(recording) => assert_eq!(recording.events.len(), lines - 1),
            Err(error) => assert!(lines < 2 && matches!(error, RecordingError::NoFrames(_))),
        }
    }
}

#[test]
fn total_size_stays_within_limit() {
    let directory = tempfile::tempdir().unwrap();
    let mut writer = RecordingWriter::create(directory.path(), 2000).unwrap();
    let error = (0..100).find_map(|red| writer.write_event(create_capture(0, 7, red)).err());
    assert!(matches!(error, Some(RecordingError::SizeLimitReached(2000))));
    let files = fs::read_dir(&directory).unwrap();
    let size: u64 = files.map(|file| file.unwrap().metadata().unwrap().len()).sum();
    assert!((1500..=2000).contains(&size), "{size}");
    assert!(Recording::open(directory.path()).is_ok());
}

#[test]
fn write_error_names_the_file_and_overwrites_nothing() {
    let directory = tempfile::tempdir().unwrap();
    let mut writer = RecordingWriter::create(directory.path(), MEGABYTE).unwrap();
    fs::write(get_frame_path(directory.path(), 1), "mine").unwrap();
    let message = writer.write_event(create_capture(0, 7, 0)).unwrap_err().to_string();
    assert!(message.starts_with("cannot write") && message.contains("000001.png"), "{message}");
    assert_eq!(fs::read(get_frame_path(directory.path(), 1)).unwrap(), b"mine");
}
