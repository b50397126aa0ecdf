//! The follower: growing and rewritten files, and a database that changes under it.

use std::fs::{self, File};
use std::io::Write;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, UNIX_EPOCH};

use railbird_history::{Follower, FollowerEvent, HandStore, ImportSummary};

use super::fixture::FileFixture;
use super::repeat_cash_hand;

const TIMEOUT: Duration = Duration::from_secs(20);

struct RunningFollower {
    follower: Follower,
    events: Receiver<FollowerEvent>,
}

impl RunningFollower {
    fn start(fixture: &FileFixture) -> Self {
        let (sender, events) = mpsc::channel();
        let directories = vec![fixture.get_history_directory()];
        let report = move |event| _ = sender.send(event);
        let follower = Follower::start(fixture.get_database_path(), directories, report).unwrap();
        Self { follower, events }
    }

    /// Returns the next import that parsed a hand, with its number of recent hands.
    fn wait_for_import(&self) -> (ImportSummary, usize) {
        loop {
            match self.events.recv_timeout(TIMEOUT).unwrap() {
                FollowerEvent::Imported(summary, hands)
                    if summary.imported + summary.duplicates > 0
                        || summary.skipped.contains_key("cut_off") =>
                {
                    return (summary, hands.len());
                }
                FollowerEvent::Opened | FollowerEvent::Imported(..) => {}
                event => panic!("{event:?}"),
            }
        }
    }

    fn wait_for_close(&self) -> String {
        loop {
            if let FollowerEvent::Closed(message) = self.events.recv_timeout(TIMEOUT).unwrap() {
                return message;
            }
        }
    }
}

fn append_text(fixture: &FileFixture, name: &str, text: &str) {
    let path = fixture.get_history_directory().join(name);
    let mut file = File::options().append(true).create(true).open(path).unwrap();
    file.write_all(text.as_bytes()).unwrap();
}

#[test]
fn imports_existing_files_and_then_each_completed_hand() {
    let fixture = FileFixture::new(&[
        ("a.txt", &repeat_cash_hand(1..3)),
        ("old.txt", &repeat_cash_hand(0..1)),
    ]);
    let old_file =
        File::options().write(true).open(fixture.get_history_directory().join("old.txt"));
    old_file.unwrap().set_modified(UNIX_EPOCH + Duration::from_secs(1 << 30)).unwrap();
    let wait_for_counts = |running: &RunningFollower| {
        let (summary, recent_count) = running.wait_for_import();
        assert_eq!((summary.rejected, summary.import_id), (0, None));
        (summary.files, summary.imported, recent_count)
    };
    let running = RunningFollower::start(&fixture);
    assert_eq!(wait_for_counts(&running), (2, 3, 2));

    let hand = repeat_cash_hand(3..4);
    let (start, end) = hand.split_at(hand.find("*** TURN").unwrap());
    append_text(&fixture, "a.txt", start);
    assert_eq!(wait_for_counts(&running), (1, 0, 0));
    assert_eq!(fixture.open_store().count_rejected_hands().unwrap()["cut_off"], 1);
    append_text(&fixture, "a.txt", end);
    assert_eq!(wait_for_counts(&running), (1, 1, 1));
    assert!(fixture.open_store().count_rejected_hands().unwrap().is_empty());

    fs::create_dir(fixture.get_history_directory().join("Ann")).unwrap();
    append_text(&fixture, "Ann/b.txt", &repeat_cash_hand(4..6));
    assert_eq!(wait_for_counts(&running), (1, 2, 2));

    drop(running.follower);
    assert_eq!(
        running.events.iter().filter(|event| matches!(event, FollowerEvent::Closed(_))).count(),
        0
    );
    append_text(&fixture, "a.txt", &repeat_cash_hand(6..7));
    let running = RunningFollower::start(&fixture);
    assert_eq!(wait_for_counts(&running), (2, 1, 6), "the old file must not be read again");
    assert_eq!(fixture.count_hero_hands(), 7);
}

#[test]
fn imports_every_hand_of_a_rewritten_file() {
    let fixture = FileFixture::new(&[("a.txt", &repeat_cash_hand(100..110))]);
    let path = fixture.get_history_directory().join("a.txt");
    let running = RunningFollower::start(&fixture);
    running.wait_for_import();
    let modified = path.metadata().unwrap().modified().unwrap();
    // The same length and modification time, then longer, then shorter.
    for ids in [200..210, 300..325, 400..403] {
        let draft = path.with_extension("tmp");
        fs::write(&draft, repeat_cash_hand(ids.clone())).unwrap();
        File::options().write(true).open(&draft).unwrap().set_modified(modified).unwrap();
        fs::rename(draft, &path).unwrap();
        assert_eq!(running.wait_for_import().0.imported, ids.count());
    }
}

#[test]
fn follows_a_directory_that_is_recreated() {
    let fixture = FileFixture::new(&[("a.txt", &repeat_cash_hand(0..1))]);
    let running = RunningFollower::start(&fixture);
    running.wait_for_import();
    fs::remove_dir_all(fixture.get_history_directory()).unwrap();
    fs::create_dir(fixture.get_history_directory()).unwrap();
    for id in 1..3 {
        append_text(&fixture, "a.txt", &repeat_cash_hand(id..id + 1));
        assert_eq!(running.wait_for_import().0.imported, 1);
    }
}

#[test]
fn plain_copy_is_complete_and_can_be_copied_back() {
    let fixture = FileFixture::new(&[("a.txt", &repeat_cash_hand(0..100))]);
    let database = fixture.get_database_path();
    let copy = database.with_file_name("copy.db");
    let running = RunningFollower::start(&fixture);
    running.wait_for_import();
    fixture.open_store().set_note("Ann", "before").unwrap();
    fs::copy(&database, &copy).unwrap();
    assert_eq!(HandStore::open(&copy).unwrap().count_hands(&Default::default()).unwrap(), 100);

    fixture.open_store().set_note("Ann", "after").unwrap();
    append_text(&fixture, "a.txt", &repeat_cash_hand(100..300));
    running.wait_for_import();
    fs::copy(&copy, &database).unwrap();
    running.wait_for_close();
    assert_eq!(running.wait_for_import().0.imported, 200);
    let store = HandStore::open_for_writing(&database).unwrap();
    assert_eq!(store.find_note("Ann").unwrap().as_deref(), Some("before"));
}
