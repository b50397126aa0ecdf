//! Migration of databases from earlier versions.

use std::fs;
use std::path::PathBuf;

use railbird_history::HandStore;
use tempfile::TempDir;

use super::fixture::{import_text, read_snapshot};
use super::{ALL_IN, CASH, TOURNAMENT};

/// Commit b441803 wrote it, from [`CASH`], [`TOURNAMENT`] and [`NOTES`]. Never regenerate it.
const VERSION_1: &[u8] = include_bytes!("version-1.db");
const NOTES: [(&str, &str); 2] = [("Zoë (x)", "Calls <b>too</b> much"), ("Stranger", "never met")];

fn write_database(bytes: &[u8]) -> (PathBuf, TempDir) {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("hands.db");
    fs::write(&path, bytes).unwrap();
    (path, directory)
}

/// Returns the number of new hands.
fn import_texts(store: &HandStore, texts: &[&str]) -> usize {
    texts.iter().map(|text| import_text(store, text).imported).sum()
}

#[test]
fn version_1_opens_with_its_notes_and_equals_a_new_import() {
    let (path, _directory) = write_database(b"");
    let new = HandStore::open_for_writing(&path).unwrap();
    assert_eq!(import_texts(&new, &[CASH, TOURNAMENT]), 2);
    NOTES.iter().for_each(|(name, note)| new.set_note(name, note).unwrap());

    for open in [HandStore::open, HandStore::open_for_writing] {
        let (path, _directory) = write_database(VERSION_1);
        // The HUD and the page may start concurrently.
        std::thread::scope(|scope| (0..3).for_each(|_| _ = scope.spawn(|| open(&path).unwrap())));
        let old = open(&path).unwrap();
        assert_eq!(read_snapshot(&old), read_snapshot(&new));
        for (name, note) in NOTES {
            assert_eq!(old.find_note(name).unwrap().as_deref(), Some(note));
        }
        assert_eq!(import_texts(&old, &[CASH, TOURNAMENT, ALL_IN]), 1);
        old.set_marked(2001, true).unwrap();
        assert!(old.is_marked(2001).unwrap());
    }
}

#[test]
fn migration_rejects_a_hand_that_no_longer_parses() {
    let mut bytes = VERSION_1.to_vec();
    let offset = memchr::memmem::find(&bytes, b"Total pot 490").unwrap();
    bytes[offset..][..13].copy_from_slice(b"Total pot 999");
    let (path, _directory) = write_database(&bytes);
    let store = HandStore::open(&path).unwrap();
    assert_eq!(store.find_hand_ids(&Default::default()).unwrap(), [1001]);
    let rejected = store.list_rejected_hands(0, 9).unwrap();
    assert_eq!((rejected[0].id.as_deref(), &*rejected[0].kind), (Some("2001"), "inconsistent"));
    assert!(rejected[0].text.contains("Total pot 999"));
}

#[test]
fn failed_migration_changes_nothing_and_leaves_no_backup() {
    let (path, directory) = write_database(VERSION_1);
    // The last migration cannot create a table that exists.
    rusqlite::Connection::open(&path)
        .unwrap()
        .execute_batch("CREATE TABLE content_version (x)")
        .unwrap();
    let before = fs::read(&path).unwrap();
    assert!(HandStore::open(&path).is_err());
    assert!(fs::read(&path).unwrap() == before);
    assert_eq!(directory.path().join("hands-backups").read_dir().unwrap().count(), 0);
}
