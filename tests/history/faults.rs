//! Regression tests for lost hands and wrong times.

use std::fs;

use history::{HandStore, Period};
use serde_json::{Value, json};

use super::fixture::Workspace;
use super::{CASH, TOURNAMENT};

/// Copies the named files from the corpus's `faults` directory.
fn create_workspace_from_corpus(names: &[&str]) -> Option<Workspace> {
    let directory = testkit::find_corpus()?.join("faults");
    let workspace = Workspace::new("");
    names
        .iter()
        .for_each(|name| workspace.write_file(name, fs::read(directory.join(name)).unwrap()));
    Some(workspace)
}

fn select_key(rows: &[Value], key: &str) -> Value {
    rows.iter().map(|row| row[key].clone()).collect()
}

#[test]
fn rejected_hands_are_kept_with_file_line_cause_and_text() {
    let Some(workspace) = create_workspace_from_corpus(&["rejected.txt"]) else { return };
    for expected_new in [3, 0] {
        assert_eq!(workspace.run_json(&["import", "rejected.txt"])[0]["rejected"], expected_new);
    }
    let file_text = fs::read_to_string(workspace.path().join("rejected.txt")).unwrap();
    let rejected = workspace.run_json(&["hands", "--rejected"]);
    assert_eq!(rejected.len(), 3);
    let listing = workspace.run(&["hands", "--rejected"]);
    for hand in &rejected {
        let line = hand["line"].as_u64().unwrap() as usize;
        let text = hand["text"].as_str().unwrap();
        assert!(text.lines().eq(file_text.lines().skip(line - 1).take(text.lines().count())));
        let [id, cause] = ["id", "cause"].map(|key| hand[key].as_str().unwrap());
        assert!(listing.contains(&format!("rejected.txt:{line}: #{id}: {cause}")), "{listing}");
    }
    let doctor = workspace.build_command(&["doctor"]).env_remove("DISPLAY").output().unwrap();
    assert!(String::from_utf8_lossy(&doctor.stdout).contains("3 rejected hands"), "{doctor:?}");
}

#[test]
fn rejected_hand_is_stored_once_the_parser_accepts_it() {
    let workspace = Workspace::new(&CASH.replace("Rake $2.50", "Rake $2.49"));
    assert!(workspace.run(&["import", "hands.txt"]).contains("Kept 1 rejected hand"));
    // Correcting the stored text is equivalent to installing a parser that accepts it.
    workspace.execute_sql("UPDATE rejected_hands SET text = replace(text, '$2.49', '$2.50')");
    workspace.write_file("hands.txt", TOURNAMENT);
    workspace.run(&["import", "hands.txt"]);
    assert_eq!(select_key(&workspace.run_json(&["hands"]), "id"), json!(["1001", "2001"]));
    assert_eq!(workspace.run(&["hands", "--rejected"]), "No hands were rejected.\n");
}

#[test]
fn stored_hand_that_no_longer_parses_becomes_a_rejected_hand() {
    let workspace = Workspace::new(&[CASH, TOURNAMENT].concat());
    workspace.run(&["import", "hands.txt"]);
    workspace
        .execute_sql("UPDATE texts SET text = replace(text, 'Total pot 490', 'Total pot 999')");
    assert_eq!(select_key(&workspace.run_json(&["hands"]), "id"), json!(["1001"]));
    assert_eq!(select_key(&workspace.run_json(&["hands", "--rejected"]), "id"), json!(["2001"]));
    assert_eq!(select_key(&workspace.run_json(&["stats", "Ann"]), "kind"), json!(["cash"]));
}

#[test]
fn own_copy_replaces_an_observed_copy() {
    let [observed, own] = ["same-hand-observed.txt", "same-hand-mine.txt"];
    let Some(workspace) = create_workspace_from_corpus(&[observed, own]) else { return };
    let has_hero = || {
        Vec::from_iter(workspace.run_json(&["hands"]).iter().map(|hand| hand["hero"].is_string()))
    };
    assert!(workspace.run(&["import", observed]).contains("Only observed: 1."));
    assert_eq!(has_hero(), [false]);
    assert_eq!(workspace.run_json(&["import", own])[0]["replaced"], 1);
    assert_eq!(workspace.run_json(&["import", observed])[0]["duplicates"], 1);
    assert_eq!(has_hero(), [true]);
    assert!(!workspace.run_json(&["stats"]).is_empty());

    workspace.run(&["import", "--undo"]);
    assert_eq!(has_hero(), [false]);
    assert!(workspace.run_json(&["stats"]).is_empty());
}

#[test]
fn undo_removes_one_import_keeps_notes_and_can_be_reverted() {
    let workspace = Workspace::new(CASH);
    workspace.write_file("second.txt", TOURNAMENT);
    assert!(workspace.run(&["import", "hands.txt"]).contains("`railbird import --undo 1`"));
    workspace.run(&["import", "second.txt"]);
    workspace.run(&["import", "hands.txt"]);
    workspace.run(&["stats", "[Eve]", "--note", "tight"]);
    assert_eq!(select_key(&workspace.run_json(&["import", "--list"]), "id"), json!([2, 1]));
    let expected_stats = workspace.run_json(&["stats"]);

    let undone = &workspace.run_json(&["import", "--undo", "1"])[0];
    assert_eq!(select_key(&workspace.run_json(&["hands"]), "id"), json!(["2001"]));
    workspace.assert_fails(&["import", "--undo", "1"], 2, "--list");
    workspace.assert_fails(&["import", "hands.txt", "--undo"], 2, "cannot be used with");
    workspace.run(&["import", undone["saved_to"].as_str().unwrap()]);
    assert_eq!(workspace.run_json(&["stats"]), expected_stats);
}

#[test]
fn clock_change_neither_splits_a_session_nor_reorders_it() {
    for (name, day) in [("dst-autumn.txt", "2026-10-25"), ("dst-spring.txt", "2026-03-29")] {
        let Some(workspace) = create_workspace_from_corpus(&[name]) else { return };
        workspace.run(&["import", name]);
        let expected = ["00:58", "00:59", "01:00", "01:01"].map(|time| format!("{day}T{time}:00Z"));
        assert_eq!(select_key(&workspace.run_json(&["hands"]), "utc"), json!(expected));

        let store = HandStore::open(&workspace.path().join("hands.db")).unwrap();
        let results =
            store.compute_results(store.list_games().unwrap()[0], &Period::default()).unwrap();
        let graph_times = results.graph.iter().map(|(time, _)| time.to_timestamp().to_string());
        assert_eq!(Vec::from_iter(graph_times), expected);
        assert_eq!(results.sessions.len(), 1);
    }
}

#[test]
fn exports_have_utc_times() {
    let workspace =
        Workspace::new(&TOURNAMENT.replace("2024/03/10 9:00:00", "2024/03/10 21:00:00"));
    workspace.run(&["import", "hands.txt"]);
    assert_eq!(workspace.run_json(&["hands"])[0]["time"], "2024-03-10 21:00:00");
    for (format, expected) in [
        ("phh", "year = 2024\nmonth = 3\nday = 11\ntime = 01:00:00\n"),
        ("csv", ",2024-03-11T01:00:00Z\n"),
    ] {
        workspace.run(&["export", "--format", format, "--output", "out", "--force"]);
        let text = fs::read_to_string(workspace.path().join("out")).unwrap();
        assert!(text.contains(expected), "{text}");
    }
}

#[cfg(unix)]
#[test]
fn endless_input_is_refused() {
    let workspace = Workspace::new("");
    workspace.assert_fails(&["import", "/dev/zero"], 1, "no hand starts within 1 MiB");
    workspace.assert_fails(&["restore", "/dev/zero"], 1, "not a Railbird backup");
}
