//! The names and statistics of the players at a table, and the hero's session.

use history::{GameKind, HandTime};
use railbird::{Field, SeatState};
use serde_json::{Value, json};
use testkit::retry_until_ok;

use crate::history_fixture::*;
use crate::rig::{Client, Hud};

#[test]
fn statistics_show_from_the_first_hand_and_a_new_player_does_not_inherit_them() {
    let fixture = HistoryFixture::new();
    fixture.import_hands(NAMES, 1..8, GameKind::PlayMoney);
    fixture.import_hands(replace_name(1, "fox88"), 10..13, GameKind::PlayMoney);
    fixture.import_hands(NAMES, 20..30, GameKind::Cash);
    let (steps, record) = play_hand(0, NAMES);
    let client = fixture.open_table(HERO_TITLE, &steps[0]);
    let mut hud = fixture.start_hud("");
    let report = hud.wait_for_report(
        &client,
        &build_expected_step(&steps[0], build_expected_player("fox83", 7)),
    );
    assert_eq!(report["sitting"], json!(null));
    assert_eq!(report["seats"][2]["stats"]["hands"], 10);

    let later_step = steps.iter().find(|step| step.table.pot != steps[0].table.pot).unwrap();
    client.show(&render_step(&hide_name(later_step, 1)));
    hud.wait_for_report(
        &client,
        &build_expected_step(later_step, build_expected_player("fox83", 7)),
    );
    let text = record.to_string();
    let (first_half, second_half) = text.split_at(text.len() / 2);
    fixture.append_history(first_half);
    fixture.append_history(second_half);
    hud.wait_for_report(
        &client,
        &build_expected_step(later_step, build_expected_player("fox83", 8)),
    );
    hud.wait_for_report(&client, &json!({"sitting": {"hands": 1}}));

    let next_hand = &play_hand(1, replace_name(1, "fox88")).0[0];
    client.show(&render_step(next_hand));
    hud.wait_for_report(
        &client,
        &build_expected_step(next_hand, build_expected_player("fox88", 3)),
    );
    let mut vacated = next_hand.clone();
    vacated.table.seats[1].state = Field::Read(SeatState::Empty);
    client.show(&render_step(&vacated));
    hud.wait_for_report(
        &client,
        &build_expected_step(next_hand, json!({"state": "empty", "name": null, "stats": null})),
    );
    client.show(&render_step(&hide_name(next_hand, 1)));
    hud.wait_for_report(
        &client,
        &build_expected_step(next_hand, json!({"state": "in_hand", "name": null})),
    );

    client.show(&render_step(&steps[0]));
    fixture.create_command("histories.mix_kinds = true");
    hud.wait_for_report(
        &client,
        &build_expected_step(&steps[0], build_expected_player("fox83", 18)),
    );
    hud.interrupt();
}

#[test]
fn zoom_table_drops_names_when_the_hand_ends() {
    let fixture = HistoryFixture::new();
    let (steps, record) = play_hand(0, NAMES);
    let next_hand = hide_name(&play_hand(1, NAMES).0[0], 1);
    let client = fixture.open_table(HERO_TITLE, &steps[0]);
    let mut hud = fixture.start_hud("");
    fixture.append_history(&record.to_string().replace("PokerStars Hand", "PokerStars Zoom Hand"));
    hud.wait_for_report(
        &client,
        &build_expected_step(&steps[0], build_expected_player("fox83", 1)),
    );
    client.show(&render_step(&next_hand));
    retry_until_ok("the other players' names", || {
        let report = hud.wait_for_report(&client, &build_expected_step(&next_hand, json!({})));
        (report["seats"][2]["name"] == "Magpie").then_some(()).ok_or(report)
    });
    hud.interrupt();
    let is_next_hand =
        |report: &Value| report["hero_cards"] == json!(next_hand.table.hero_cards().read());
    let reports = hud.get_reports(client.id).into_iter().filter(is_next_hand);
    assert_eq!(reports.filter(|report| !report["seats"][1]["name"].is_null()).count(), 0);
}

/// Waits until seat 1 has `total_count` hands, and asserts the hero's hand count in this session.
#[track_caller]
fn assert_session_count(hud: &Hud, client: &Client, total_count: u64, session_count: Option<u64>) {
    let mut seats = vec![json!({}); 6];
    seats[1] = build_expected_player("fox83", total_count);
    let expected_session = session_count.map(|count| json!({"hands": count}));
    hud.wait_for_report(client, &json!({"seats": seats, "sitting": expected_session}));
}

#[test]
fn session_excludes_old_hands_in_a_newly_written_file() {
    const ELEVEN_MONTHS_IN_SECONDS: i64 = 335 * 24 * 60 * 60;
    let fixture = HistoryFixture::new();
    let (steps, record) = play_hand(0, NAMES);
    let mut old_record = record.clone();
    old_record.time =
        HandTime::from_seconds((record.time.seconds() - ELEVEN_MONTHS_IN_SECONDS) as u32);
    fixture.append_history(&format_hands_at_other_table(old_record, 1..6));
    let client = fixture.open_table(HERO_TITLE, &steps[0]);
    let mut hud = fixture.start_hud("");
    assert_session_count(&hud, &client, 5, None);
    fixture.append_history(&record.to_string());
    assert_session_count(&hud, &client, 6, Some(1));
    hud.interrupt();
    assert!(hud.get_reports(client.id).iter().all(|report| report["sitting"]["hands"] != 5));
}

#[test]
fn session_excludes_hands_of_another_login() {
    let fixture = HistoryFixture::new();
    let (steps, record) = play_hand(0, NAMES);
    let other_login_record = play_hand(0, replace_name(0, "Flatmate")).1;
    fixture.append_history(&format_hands_at_other_table(other_login_record.clone(), 1..4));
    // The hero's plate is unreadable, so only the title identifies the login.
    let client = fixture.open_table(HERO_TITLE, &hide_name(&steps[0], 0));
    let mut hud = fixture.start_hud("");
    assert_session_count(&hud, &client, 3, None);
    fixture.append_history(&record.to_string());
    assert_session_count(&hud, &client, 4, Some(1));
    fixture.append_history(&format_hands_at_other_table(other_login_record, 9000..9003));
    assert_session_count(&hud, &client, 7, Some(1));
    hud.interrupt();
    assert!(hud.get_reports(client.id).iter().all(|report| report["sitting"]["hands"] != 3));
}
