//! `stats` mode: seat panels from the histories alone, and the question for the hero's seat.

use std::fs;

use history::HandRecord;
use serde_json::{Value, json};
use testkit::{retry_until_ok, wait_until};

use crate::controls::{TrayClient, start_bus};
use crate::history_fixture::*;
use crate::rig::{Client, Component, Hud};

const STATS_MODE: &str = "mode = 'stats'";
const PROMPT_MESSAGE: &str = "waiting for your seat";

/// Opens a table, and returns a history of it in which the hero is Magpie, in the third seat.
fn open_table(fixture: &HistoryFixture) -> (Client, HandRecord) {
    let (steps, mut record) = play_hand(0, NAMES);
    let find_player =
        |seat| record.hand.players().iter().position(|player| player.seat == seat).unwrap();
    let [previous_hero, hero] = [0, 2].map(find_player);
    record.hero = Some(hero);
    record.hand.set_cards(previous_hero, None).unwrap();
    record.hand.set_cards(hero, steps[0].table.hero_cards().read().flatten()).unwrap();
    (fixture.open_table(&HERO_TITLE.replace("You", "Magpie"), &steps[0]), record)
}

/// Builds the report for the history of [`open_table`], with the hero at `hero_seat` on the screen.
fn expect_seating(hero_seat: usize) -> Value {
    let mut seats = ["Magpie", "Heron", "Plover", "", "You", "fox83"]
        .map(|name| build_expected_player(name, 1));
    seats[3] = json!({"name": null});
    seats.rotate_right(hero_seat);
    json!({"seats": seats, "pot": null, "sitting": {"hands": 1}})
}

/// Waits for the seat prompt, which must come with no player. Returns its components by ascending
/// width: the six seat buttons, any "My seat varies" button, and the question.
fn wait_for_prompt(fixture: &HistoryFixture, hud: &Hud, client: &Client) -> Vec<Component> {
    let report = hud.wait_for_report(
        client,
        &json!({"seats": vec![json!({"name": null, "stats": null}); 6], "sitting": null}),
    );
    assert!(report["note"].as_str().unwrap().contains("Click your seat"), "{report}");
    fixture.display.capture_settled_overlay(client);
    let mut components = fixture.display.wait_for_overlay(client).find_components();
    components.sort_by_key(Component::width);
    components
}

/// Answers the prompt with seat 3, which is at the top centre.
fn click_top_seat(fixture: &HistoryFixture, hud: &Hud, client: &Client) {
    let buttons = wait_for_prompt(fixture, hud, client);
    fixture
        .display
        .click_at(client, buttons[..6].iter().min_by_key(|button| button.top).unwrap().centre());
}

fn read_settings(fixture: &HistoryFixture) -> String {
    fs::read_to_string(fixture.display.resolve_path(".config/railbird/railbird.toml")).unwrap()
}

#[track_caller]
fn wait_for_setting(fixture: &HistoryFixture, line: &str) {
    retry_until_ok(line, || {
        Some(read_settings(fixture)).filter(|text| !text.contains(line)).map_or(Ok(()), Err)
    });
}

#[test]
fn captures_nothing_and_seats_the_players_from_the_history() {
    let fixture = HistoryFixture::new();
    let (client, record) = open_table(&fixture);
    let recording = fixture.display.resolve_path("frames");
    let mut command = fixture.create_command("mode = 'stats'\nprofile.hero_seat = 0");
    let mut hud = Hud::spawn(command.arg("--record").arg(&recording));
    hud.wait_for_log("waiting for the history");
    fixture.append_history(&record.to_string());
    hud.wait_for_report(&client, &expect_seating(0));
    fixture.display.capture_settled_overlay(&client);

    client.resize(800, 600);
    wait_until("the overlay to resize", || {
        fixture.display.wait_for_overlay(&client).size == (800, 600)
    });
    hud.interrupt();
    let file_names: Vec<_> =
        recording.read_dir().unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(file_names, ["recording.jsonl"]);
}

#[test]
fn note_from_another_process_appears_on_the_seat_panel_if_enabled() {
    let fixture = HistoryFixture::new();
    let (client, record) = open_table(&fixture);
    fixture.append_history(&record.to_string());
    let mut hud = fixture.start_hud(
        "mode = 'stats'\nprofile.hero_seat = 0\noverlay.tag_figures = ['hands', 'note']",
    );
    hud.wait_for_report(&client, &expect_seating(0));
    let without_note = fixture.display.capture_settled_overlay(&client);
    fixture.run_command(&["stats", "Heron", "--note", "calls too much"]);
    wait_until("the note", || fixture.display.capture_settled_overlay(&client) != without_note);
    hud.interrupt();
}

#[test]
fn asks_once_for_the_hero_seat_and_again_on_request() {
    let fixture = HistoryFixture::new();
    let _bus = start_bus(&fixture.display);
    let (client, record) = open_table(&fixture);
    fixture.append_history(&record.to_string());
    let mut hud = fixture.start_hud(STATS_MODE);
    click_top_seat(&fixture, &hud, &client);
    hud.wait_for_report(&client, &expect_seating(3));
    wait_for_setting(&fixture, "[preferred_seats.pokerstars]\n6-max = 3");
    assert_eq!(client.poll_click(), None, "the client received the click on the prompt");
    hud.interrupt();
    let is_misplaced = |report: &Value| report["seats"][0]["name"] == "Magpie";
    assert!(!hud.get_reports(client.id).iter().any(is_misplaced));

    let mut command =
        Hud::create_command(&fixture.display, &["run", "--json", "--db"], &read_settings(&fixture));
    let mut hud = Hud::spawn(command.arg(&fixture.database));
    hud.wait_for_report(&client, &expect_seating(3));
    assert!(!hud.log().contains(PROMPT_MESSAGE), "{}", hud.log());

    TrayClient::new(&hud, &fixture.display).click_entry("Choose my seat again", false);
    let buttons = wait_for_prompt(&fixture, &hud, &client);
    fixture
        .display
        .click_at(&client, buttons[..6].iter().max_by_key(|button| button.top).unwrap().centre());
    hud.wait_for_report(&client, &expect_seating(0));
    wait_for_setting(&fixture, "6-max = 0");
    hud.interrupt();
}

#[test]
fn without_a_preferred_seat_it_asks_whenever_the_hero_changes_seats() {
    let fixture = HistoryFixture::new();
    let (client, record) = open_table(&fixture);
    fixture.append_history(&record.to_string());
    let mut hud = fixture.start_hud(STATS_MODE);
    let components = wait_for_prompt(&fixture, &hud, &client);
    fixture.display.click_at(&client, components[6].centre());
    wait_for_setting(&fixture, "6-max = \"varies\"");
    hud.wait_for_log("The config is reloaded");

    click_top_seat(&fixture, &hud, &client);
    hud.wait_for_report(&client, &expect_seating(3));
    assert!(read_settings(&fixture).contains("varies"));

    fixture.append_history(
        &play_hand(1, ["Magpie", "fox83", "You", "Heron", "Plover", "Osprey"]).1.to_string(),
    );
    wait_for_prompt(&fixture, &hud, &client);
    hud.interrupt();
}
