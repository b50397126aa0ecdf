//! Rewritten history files, backups and restores beside the running HUD.

use std::fs;
use std::ops::Range;

use history::HandRecord;
use railbird::demo::Game;

use crate::rig::{Display, Hud, wait_until};

/// A HUD that follows `~/histories`, with no table open.
struct FollowingHud {
    hud: Hud,
    display: Display,
}

impl FollowingHud {
    fn start() -> Self {
        let display = Display::start(640, 480);
        fs::create_dir(display.resolve_path("histories")).unwrap();
        let mut command =
            Hud::create_command(&display, &["run"], "histories.folders = ['~/histories']");
        Self { hud: Hud::spawn(command.arg("--db").arg(display.resolve_path("hands.db"))), display }
    }

    /// Replaces the followed file with one hand for each of `ids`.
    fn write_history(&self, ids: Range<u64>) {
        let record = Game::new(1).find_map(|step| step.record()).unwrap();
        let text: String = ids.map(|id| HandRecord { id, ..record.clone() }.to_string()).collect();
        fs::write(self.display.resolve_path("draft"), text).unwrap();
        fs::rename(
            self.display.resolve_path("draft"),
            self.display.resolve_path("histories/today.txt"),
        )
        .unwrap();
    }

    /// Runs `railbird` in the home directory, and returns its standard output.
    fn run_command(&self, arguments: &[&str], database: &str) -> String {
        let mut command = self.display.create_command(env!("CARGO_BIN_EXE_railbird"));
        command.current_dir(self.display.resolve_path("")).args(arguments).args(["--db", database]);
        String::from_utf8(command.output().unwrap().stdout).unwrap()
    }

    #[track_caller]
    fn wait_for_hand_count(&self, database: &str, expected: usize) {
        wait_until(&format!("{expected} hands in {database}"), || {
            self.run_command(&["hands"], database).lines().count() == expected
        });
    }
}

#[test]
fn file_replaced_by_a_longer_one_loses_no_hands() {
    let mut fixture = FollowingHud::start();
    fixture.write_history(1000..1100);
    fixture.wait_for_hand_count("hands.db", 100);
    fixture.write_history(2000..2150);
    fixture.wait_for_hand_count("hands.db", 250);
    fixture.hud.interrupt();
}

#[test]
fn backup_is_complete_and_the_hud_continues_after_a_restore() {
    let mut fixture = FollowingHud::start();
    fixture.write_history(1000..1100);
    fixture.wait_for_hand_count("hands.db", 100);
    fixture.run_command(&["stats", "Kestrel", "--note", "older"], "hands.db");
    let summary = fixture.run_command(&["backup", "--output", "all.backup"], "hands.db");
    assert!(summary.starts_with("Saved 100 hands, 1 note,"), "{summary}");

    fixture.run_command(&["stats", "Kestrel", "--note", "newer"], "hands.db");
    fixture.write_history(1000..1120);
    fixture.wait_for_hand_count("hands.db", 120);
    fixture.run_command(&["restore", "all.backup"], "hands.db");
    fixture.hud.wait_for_log("were replaced");
    // The hands played since the backup return from the followed file.
    fixture.wait_for_hand_count("hands.db", 120);
    assert!(fixture.run_command(&["stats", "Kestrel"], "hands.db").contains("older"));
    fixture.hud.interrupt();
}

#[test]
fn plain_copy_is_complete_and_copying_it_back_causes_no_damage() {
    let mut fixture = FollowingHud::start();
    let [database, copy] = ["hands.db", "copy.db"].map(|name| fixture.display.resolve_path(name));
    fixture.write_history(1000..1100);
    fixture.hud.wait_for_log("100 hands were imported");
    fs::copy(&database, &copy).unwrap();
    fixture.wait_for_hand_count("copy.db", 100);

    fixture.write_history(1000..1300);
    fixture.hud.wait_for_log("200 hands were imported");
    fs::copy(&copy, &database).unwrap();
    fixture.hud.wait_for_log("were replaced");
    fixture.write_history(1000..1350);
    fixture.hud.wait_for_log("250 hands were imported");
    // A backup scans the whole database for corruption, and would omit what is damaged.
    let summary = fixture.run_command(&["backup", "--output", "all.backup"], "hands.db");
    assert!(summary.starts_with("Saved 350 hands"), "{summary}");
    fixture.hud.interrupt();
}

#[test]
fn notes_of_a_deleted_database_can_be_restored() {
    let mut fixture = FollowingHud::start();
    fixture.write_history(1000..1020);
    fixture.wait_for_hand_count("hands.db", 20);
    fixture.run_command(&["stats", "Kestrel", "--note", "calls too much"], "hands.db");
    fs::remove_file(fixture.display.resolve_path("hands.db")).unwrap();
    fixture.hud.wait_for_log("was deleted");
    let log = fixture.hud.log();
    let backup = log.split_once("railbird restore \"").unwrap().1.split('"').next().unwrap();
    fixture.run_command(&["restore", backup], "hands.db");
    assert!(fixture.run_command(&["stats", "Kestrel"], "hands.db").contains("calls too much"));
    fixture.hud.interrupt();
}
