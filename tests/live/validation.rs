//! A profile whose readings disagree with the hand histories.

use std::fs;
use std::path::Path;

use history::HandRecord;
use railbird::Field;
use railbird::demo::Step;
use serde_json::{Value, json};
use testkit::{retry_until_ok, wait_until};

use crate::history_fixture::*;
use crate::rig::{Client, Hud};

/// Keeps the HUD from replacing the faulty skin with an adapted one.
const PINNED_SKIN: &str = "profile.skin = 'mine'";

/// Saves a skin for the practice table whose stack digits are swapped in pairs.
fn save_faulty_skin(config_directory: &Path) {
    let glyph_directory = config_directory.join("templates/swapped");
    fs::create_dir_all(&glyph_directory).unwrap();
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("templates/amounts").read_dir().unwrap()
    {
        let entry = entry.unwrap();
        let mut name = entry.file_name().into_encoded_bytes();
        name[0] ^= u8::from((b'2'..=b'9').contains(&name[0]));
        fs::copy(entry.path(), glyph_directory.join(String::from_utf8(name).unwrap())).unwrap();
    }
    let skin = "extends = 'flat'\nfelt.colour = [26, 105, 48]\nfonts.stacks.glyphs = 'swapped'";
    fs::create_dir(config_directory.join("skins")).unwrap();
    fs::write(config_directory.join("skins/mine.toml"), skin).unwrap();
}

/// Iterates over hands, each as the hero's first turn and its history.
fn iter_hero_turns() -> impl Iterator<Item = (Step, HandRecord)> {
    (0..).filter_map(|number| {
        let (steps, record) = play_hand(number, NAMES);
        Some((steps.into_iter().find(|step| step.table.hero_turn == Field::Read(true))?, record))
    })
}

/// Plays the three misread hands after which the skin is distrusted.
fn play_misread_hands(fixture: &HistoryFixture, settings: &str) -> (Client, Hud) {
    save_faulty_skin(&fixture.display.resolve_path(".config/railbird"));
    let hands: Vec<_> = iter_hero_turns().take(3).collect();
    let client = fixture.open_table(HERO_TITLE, &hands[0].0);
    let hud = Hud::spawn(fixture.create_command(settings).env("RAILBIRD_LOG", "debug"));
    for (index, (step, record)) in hands.iter().enumerate() {
        client.show(&render_step(step));
        assert!(
            hud.wait_for_report(&client, &build_expected_step(step, json!({})))["equity"]
                .is_object()
        );
        fixture.append_history(&record.to_string());
        hud.wait_for_report(&client, &json!({"sitting": {"hands": index + 1}}));
    }
    (client, hud)
}

/// Whether `report` has no value that was read from the screen or computed from one.
fn has_no_reading(report: &Value) -> bool {
    let keys = [
        "pot",
        "to_call",
        "required_equity",
        "equity",
        "hero_cards",
        "board",
        "dealer",
        "hero_turn",
    ];
    let has_unread_fields =
        |seat: &Value| ["stack", "bet", "position", "cards"].iter().all(|key| seat[key].is_null());
    keys.iter().all(|key| report[key].is_null())
        && ["pot_odds", "spr", "effective_stack", "hand"]
            .iter()
            .all(|key| report["figures"][key].is_null())
        && report["seats"].as_array().is_none_or(|seats| seats.iter().all(has_unread_fields))
}

#[test]
fn distrusted_profile_shows_nothing_from_the_screen_even_after_a_restart() {
    let fixture = HistoryFixture::new();
    let (client, mut hud) = play_misread_hands(&fixture, PINNED_SKIN);
    hud.wait_for_log("nothing from the screen is shown");
    retry_until_ok("the comparisons to be stored", || {
        let report = fixture.run_command(&["doctor"]);
        report.contains("0 of 3").then_some(()).ok_or(report)
    });
    let report = fixture.run_command(&["doctor"]);
    assert!(report.contains("values are withheld") && !report.contains("seats:"), "{report}");
    hud.interrupt();

    // Two states of a hand, with different pots and bets, must give the same overlay.
    let hero_turn = iter_hero_turns().nth(2).unwrap().0;
    let first_step = play_hand(hero_turn.hand, NAMES).0.swap_remove(0);
    assert_ne!(first_step.table, hero_turn.table);
    let overlays = [first_step, hero_turn].map(|mut step| {
        step.action = None;
        client.show(&render_step(&step));
        let mut hud = fixture.start_hud(PINNED_SKIN);
        hud.wait_for_log("no profile can read more");
        let report = hud.wait_for_report(&client, &json!({"sitting": {"hands": 3}}));
        assert_eq!(report["seats"][2]["name"], "Magpie");
        assert!(hud.get_reports(client.id).iter().all(has_no_reading), "{}", hud.output());
        let overlay = fixture.display.capture_settled_overlay(&client);
        hud.interrupt();
        assert!(!hud.log().contains("your turn"), "{}", hud.log());
        overlay
    });
    // Each run fits the table's scale anew, which changes the anti-aliasing but not a whole glyph.
    let channels = overlays[0].iter().zip(overlays[1].iter());
    let max_difference = channels.map(|(&first, &second)| first.abs_diff(second)).max().unwrap();
    assert!(max_difference < 100, "the overlay depends on the reading: {max_difference}");
}

#[test]
fn distrusted_profile_is_replaced_and_values_return_after_an_agreeing_hand() {
    let fixture = HistoryFixture::new();
    let (client, mut hud) = play_misread_hands(&fixture, "");
    // A hand that both profiles read is not compared, so the proof takes more than one hand.
    let mut turns = iter_hero_turns().enumerate().skip(3).take(3);
    let proof = turns.find_map(|(index, (step, record))| {
        // No report shows that a hand has been read, but the debug log does.
        let count_started_hands = || hud.log().matches(" starts").count();
        let started_count = count_started_hands();
        client.show(&render_step(&step));
        wait_until("the next hand to start", || count_started_hands() > started_count);
        hud.wait_for_log("the skin \"mine\" disagrees with the histories");
        assert!(has_no_reading(
            &hud.wait_for_report(&client, &json!({"sitting": {"hands": index}}))
        ));
        fixture.append_history(&record.to_string());
        let report = hud.wait_for_report(&client, &json!({"sitting": {"hands": index + 1}}));
        (!has_no_reading(&report)).then_some(step)
    });
    let step = proof.expect("no value was shown after an agreeing hand");
    let stack = json!({"stack": step.table.seats[1].stack.read()});
    assert!(hud.wait_for_report(&client, &build_expected_step(&step, stack))["equity"].is_object());
    retry_until_ok("the agreement", || {
        let report = fixture.run_command(&["doctor"]);
        let expected = ["\"mine\" agreed with the histories in 0 of", "stacks 0/", "in 1 of 1"];
        expected.iter().all(|part| report.contains(part)).then_some(()).ok_or(report)
    });
    hud.interrupt();
}
