//! The running HUD with a damaged, deleted or replaced database, and with rejected hands.

use std::fs;

use history::GameKind;
use serde_json::json;

use crate::history_fixture::*;

#[test]
fn damaged_database_is_reported_and_not_modified() {
    let fixture = HistoryFixture::new();
    let contents = "no database\n".repeat(999);
    fs::write(&fixture.database, &contents).unwrap();
    let step = &play_hand(0, NAMES).0[0];
    let client = fixture.open_table(HERO_TITLE, step);
    let mut hud = fixture.start_hud("");
    hud.wait_for_log(&format!("without statistics: {} is damaged", fixture.database.display()));
    hud.wait_for_report(&client, &build_expected_step(step, json!({"stats": null})));
    hud.interrupt();
    assert_eq!(fs::read_to_string(&fixture.database).unwrap(), contents);
}

#[test]
fn deleted_database_is_reported_and_new_hands_are_stored_in_a_new_one() {
    let fixture = HistoryFixture::new();
    fixture.import_hands(NAMES, 1..8, GameKind::PlayMoney);
    let (steps, record) = play_hand(0, NAMES);
    let client = fixture.open_table(HERO_TITLE, &steps[0]);
    let mut hud = fixture.start_hud("");
    hud.wait_for_report(
        &client,
        &build_expected_step(&steps[0], build_expected_player("fox83", 7)),
    );

    fs::remove_file(&fixture.database).unwrap();
    hud.wait_for_log("deleted");
    hud.wait_for_report(&client, &build_expected_step(&steps[0], json!({"stats": null})));
    fixture.append_history(&record.to_string());
    hud.wait_for_report(
        &client,
        &build_expected_step(&steps[0], build_expected_player("fox83", 1)),
    );
    hud.interrupt();
    assert_eq!(fixture.run_command(&["hands", "--json"]).lines().count(), 1);
}

#[test]
fn replaced_database_is_reported_and_its_statistics_are_shown() {
    let fixture = HistoryFixture::new();
    let replacement = fixture.display.resolve_path("replacement.db");
    fixture.import_hands(NAMES, 1..4, GameKind::PlayMoney);
    fs::rename(&fixture.database, &replacement).unwrap();
    fixture.import_hands(NAMES, 1..8, GameKind::PlayMoney);
    let step = &play_hand(0, NAMES).0[0];
    let client = fixture.open_table(HERO_TITLE, step);
    let mut hud = fixture.start_hud("");
    hud.wait_for_report(&client, &build_expected_step(step, build_expected_player("fox83", 7)));

    fs::rename(replacement, &fixture.database).unwrap();
    hud.wait_for_log("replaced");
    hud.wait_for_report(&client, &build_expected_step(step, build_expected_player("fox83", 3)));
    hud.interrupt();
}

#[test]
fn rejected_hand_is_logged_and_listed() {
    let fixture = HistoryFixture::new();
    let mut hud = fixture.start_hud("");
    let record = play_hand(0, NAMES).1;
    let inconsistent =
        format_hands_at_other_table(record.clone(), 77..78).replace("Total pot ", "Total pot 9");
    fixture.append_history(&format!("{inconsistent}\n\n{record}\n\n"));
    hud.wait_for_log("1 hand was rejected");
    hud.interrupt();
    assert_eq!(fixture.run_command(&["hands", "--rejected", "--json"]).lines().count(), 1);
}
