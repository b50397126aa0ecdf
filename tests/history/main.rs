//! The commands for hand histories and backups, through the binary.

mod backup;
mod faults;
mod fixture;
mod generated;
mod names;

use std::fs;
use std::path::Path;
use std::process::Command;

use fixture::Workspace;
use generated::generate_records;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use railbird::demo::Game;
use serde_json::{Value, json};

const CASH: &str = include_str!("../../crates/history/tests/all/cash.txt");
const TOURNAMENT: &str = include_str!("../../crates/history/tests/all/tournament.txt");
/// Screen names that contain spaces, punctuation and keywords of the history format.
const NAME_PATTERN: &str =
    r"[a-cA-Cé1-3]([a-c1-3 :()\[\]$'.Ж]|: folds|Seat | in chips){0,5}[a-c1-3)\]:]";

/// Generates `count` hands with distinct numbers by repeating 50 deals.
fn generate_hands(count: u64) -> String {
    let hands: Vec<_> = generate_records(1, 6).take(50).collect();
    let numbered = |(id, hand): (u64, &history::HandRecord)| {
        history::HandRecord { id, ..hand.clone() }.to_string()
    };
    (0..count).zip(hands.iter().cycle()).map(numbered).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn demo_hands_round_trip_through_text(
        seed: u64,
        names in prop::collection::btree_set(NAME_PATTERN, 2..=10),
        hero: prop::sample::Index,
    ) {
        let game = Game::with_seats(seed, names.len(), hero.index(names.len())).unwrap();
        let mut hands = 0;
        for mut step in game.take_while(|step| step.hand < 10) {
            step.names = names.iter().cloned().collect();
            let Some(record) = step.record() else { continue };
            let text = record.to_string();
            prop_assert_eq!(history::parse_hand(&text).map(|(record, _)| record), Ok(record), "{}", text);
            hands += 1;
        }
        prop_assert_eq!(hands, 10);
    }
}

#[test]
fn lists_hands_and_players_as_text_and_json() {
    let workspace = Workspace::new(&[CASH, TOURNAMENT, &CASH[..300]].concat());
    let summary = workspace.run(&["import", "hands.txt"]);
    assert!(
        summary.contains("Imported 2 hands")
            && summary.contains("hands.txt:76: the hand is cut off"),
        "{summary}"
    );
    let hands = workspace.run_json(&["hands"]);
    assert_eq!([&hands[0]["id"], &hands[0]["total_pot"]], [&json!("1001"), &json!(70.5)]);
    assert_eq!(hands[1]["players"]["Dan"]["vpip"], json!([0, 0]));
    assert!(workspace.run(&["hands", "--kind", "Tournament"]).starts_with("#2001"));

    assert_eq!(workspace.run_json(&["stats", "Ann"]).len(), 2);
    let ann = &workspace.run_json(&["stats", "Ann", "--combine", "--note", "-calls 'too' much"])[0];
    assert_eq!([&ann["hands"], &ann["pfr"]], [&json!(2), &json!([1, 2])]);
    workspace.run(&["import", "hands.txt"]);
    assert!(workspace.run(&["stats", "--position", "bb"]).contains("-calls 'too' much"));
    assert_eq!(workspace.run_json(&["stats", "Ann", "--note", ""])[0]["note"], Value::Null);
    assert_eq!(workspace.run_json(&["stats", "Nobody"])[0]["hands"], 0);
}

#[test]
fn usage_errors_are_explained_and_change_nothing() {
    let workspace = Workspace::new(CASH);
    workspace.assert_fails(&["hands"], 1, "no database at hands.db");
    workspace.assert_fails(&["import", "missing.txt", "hands.txt"], 1, "Imported 1 hand ");
    workspace.assert_fails(&["stats", "--from", "2023-02-29"], 2, "year, month and day");
    workspace.assert_fails(&["stats", "--note", "tight"], 2, "exactly one player");
    workspace.assert_fails(&["export", "--format", "csv", "--output", "hands.txt"], 2, "--force");
    workspace.assert_fails(
        &["export", "--format", "csv", "--output", "hands.db", "--force"],
        2,
        "the database",
    );
    assert_eq!(fs::read_to_string(workspace.path().join("hands.txt")).unwrap(), CASH);
    assert_eq!(workspace.run_json(&["hands"]).len(), 1);
}

#[cfg(target_os = "linux")]
#[test]
fn finds_the_client_directory_under_wine() {
    let workspace = Workspace::new("");
    workspace.assert_fails(&["import"], 1, "Save My Hand History");
    let histories = ".wine/drive_c/users/me/AppData/Local/PokerStars.EU/HandHistory/Ann";
    fs::create_dir_all(workspace.path().join(histories)).unwrap();
    fs::write(workspace.path().join(histories).join("HH1.txt"), CASH).unwrap();
    assert_eq!(workspace.run_json(&["import"])[0]["imported"], 1);
}

#[test]
fn imports_the_configured_directories() {
    let workspace = Workspace::new(CASH);
    fs::write(workspace.path().join("mine.toml"), "histories.folders = ['~']").unwrap();
    assert_eq!(workspace.run_json(&["--config", "mine.toml", "import"])[0]["imported"], 1);
}

#[test]
fn csv_escapes_formulas_and_quotes() {
    let workspace = Workspace::new(&CASH.replace("[Eve]", "a,\"b"));
    workspace.run(&["import", "hands.txt"]);
    workspace.run(&["export", "--format", "csv", "--output", "out.csv"]);
    let csv = fs::read_to_string(workspace.path().join("out.csv")).unwrap();
    assert!(csv.contains(",'=1+1,0,3,CO,,-1.5,") && csv.contains(",\"a,\"\"b\","), "{csv}");
    assert_eq!(csv.lines().count(), 6);
}

#[test]
fn killed_import_is_completed_by_the_next() {
    const HANDS: u64 = 30_000;
    let workspace = Workspace::new(&generate_hands(HANDS));
    let get_size =
        |name| fs::metadata(workspace.path().join(name)).map_or(0, |metadata| metadata.len());
    // Kill it during the first batch, then during a later one.
    for (file, bytes) in [("hands.db-wal", 1 << 20), ("hands.db", 1 << 20)] {
        let mut import = workspace.build_command(&["import", "hands.txt"]).spawn().unwrap();
        while get_size(file) < bytes && import.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        import.kill().unwrap();
        import.wait().unwrap();
    }
    workspace.run(&["import", "hands.txt"]);
    assert_eq!(workspace.count_hero_hands(), HANDS);
}

/// A file size limit simulates a full disk: both make a write fail partway.
#[cfg(unix)]
#[test]
fn import_on_a_full_disk_fails_and_is_completed_by_the_next() {
    let workspace = Workspace::new(&generate_hands(3000));
    let script = r#"trap '' XFSZ; ulimit -f 1000; exec "$0" import hands.txt --db hands.db"#;
    let mut limited = Command::new("sh");
    limited.args(["-c", script, env!("CARGO_BIN_EXE_railbird")]).current_dir(workspace.path());
    let output = limited.output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot use hands.db"), "{output:?}");
    workspace.run(&["import", "hands.txt"]);
    assert_eq!(workspace.count_hero_hands(), 3000);
}

#[test]
fn pokerkit_replays_the_export_to_the_same_stacks() {
    let python = || Command::new("python3");
    if !python().args(["-c", "import pokerkit"]).output().is_ok_and(|run| run.status.success()) {
        return testkit::report_skipped_test("pokerkit is not installed");
    }
    let played = [2, 3, 6, 10].into_iter().flat_map(|seats| generate_records(7, seats).take(25));
    let played =
        (0..).zip(played).map(|(id, record)| history::HandRecord { id, ..record }.to_string());
    let workspace =
        Workspace::new(&played.chain([CASH.into(), TOURNAMENT.into()]).collect::<String>());
    workspace.run(&["import", "hands.txt"]);
    workspace.assert_fails(&["export", "--format", "phh", "--output", "out.phh"], 2, ".phhs");
    workspace.run(&["export", "--format", "phh", "--output", "out.phhs"]);
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/history/replay.py");
    let replay = python().arg(script).arg(workspace.path().join("out.phhs")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&replay.stdout).trim(), "102", "{replay:?}");
}

#[test]
fn real_hands_match_fpdb() {
    let Some(corpus) = testkit::find_corpus() else { return };
    let is_equal = |expected: &Value, actual: &Value| match expected.as_f64() {
        Some(number) => actual.as_f64().or(actual.as_bool().map(f64::from)) == Some(number),
        None => expected == actual,
    };
    let mut checked = 0;
    for entry in corpus.join("histories").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let Some(history) = path.to_str().unwrap().strip_suffix(".expected.json") else { continue };
        let expected: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        let workspace = Workspace::new("");
        workspace.build_command(&["import", history]).output().unwrap();
        let stored = workspace.run_json(&["hands"]);
        let mut hands = expected["hands"].as_array().unwrap().clone();
        hands.retain(|hand| hand["repeat"].is_null());
        let rejected = expected["rejected"].as_array().unwrap();
        let unlabelled_count =
            rejected.iter().filter(|entry| entry["why"] == "oracle failed").count();
        assert!(stored.len() <= hands.len() + unlabelled_count, "{history}");
        for hand in &hands {
            let actual =
                stored.iter().find(|actual| actual["id"] == hand["id"]).unwrap_or(&Value::Null);
            let assert_field = |key: &str, expected: &Value, actual: &Value| {
                let is_scored = key != "sitting_out" && hand["doubt"][key].is_null();
                assert!(
                    !is_scored || is_equal(expected, actual),
                    "{history} {}: {key} is {actual}",
                    hand["id"]
                );
            };
            ["total_pot", "rake", "board"]
                .into_iter()
                .for_each(|key| assert_field(key, &hand[key], &actual[key]));
            for (name, player) in hand["players"].as_object().unwrap() {
                for (key, value) in player.as_object().unwrap() {
                    assert_field(key, value, &actual["players"][name][key]);
                }
            }
            checked += 1;
        }
    }
    assert!(checked > 1000, "{checked}");
}
