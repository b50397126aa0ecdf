//! An invalid, empty, missing or truncated settings file never lifts a restriction.

use std::fs;

use serde_json::Value;

use crate::doctor::{find_verdict, run_doctor};
use crate::rig::{Client, Display, wait_until};
use crate::selection::{
    PageServer, SETTINGS_PATH, WAITING_FOR_HISTORY, spawn_railbird, write_settings,
};
use crate::{TITLE, screenshots};

const STATS_SETTINGS: &str = "# My settings\nversion = 1\nmode = 'stats'\n";

/// The contents of the settings file after a failed save. `None` is a missing file.
const DAMAGED_SETTINGS: [Option<&str>; 4] =
    [Some(""), Some("# My settings\nversion = 1\n"), None, Some("version = 1\nmode = 'sta")];

fn damage_settings(display: &Display, text: Option<&str>) {
    match text {
        Some(text) => write_settings(display, text),
        None => fs::remove_file(display.resolve_path(SETTINGS_PATH)).unwrap(),
    }
}

#[test]
fn a_running_and_a_restarted_hud_stay_in_stats_mode() {
    let display = Display::start(1200, 900);
    let still = &screenshots::get_practice_screenshots()[0];
    let table = Client::open(&display, TITLE, &still.image, (40, 40));
    write_settings(&display, STATS_SETTINGS);
    let mut hud = spawn_railbird(&display, &["run", "--json"]);
    hud.wait_for_log(WAITING_FOR_HISTORY);
    for (index, text) in DAMAGED_SETTINGS.into_iter().enumerate() {
        damage_settings(&display, text);
        wait_until("the save is noticed", || {
            let log = hud.log();
            log.matches("config is reloaded").count() + log.matches("last good config").count()
                > index
        });
    }
    hud.interrupt();
    assert!(hud.get_reports(table.id).iter().all(|line| line["hero_cards"].is_null()));

    write_settings(&display, "");
    let mut hud = spawn_railbird(&display, &["run", "--json"]);
    hud.wait_for_log("`mode = 'stats'` stays in effect");
    hud.wait_for_log(WAITING_FOR_HISTORY);
    write_settings(&display, "mode = 'full'");
    hud.wait_for_report(&table, &still.expected);
    hud.interrupt();
}

#[test]
fn serve_and_doctor_capture_nothing_and_study_stays_locked() {
    let display = Display::start(1200, 900);
    let table =
        Client::open(&display, TITLE, &screenshots::get_practice_screenshots()[0].image, (40, 40));
    // A typo gives no capture even if no valid settings were ever loaded.
    write_settings(&display, "mode = 'stats'\noverlay.seat_tag = false");
    assert!(find_verdict(&run_doctor(&display, 2), &table).contains("no picture"));

    write_settings(&display, &format!("{STATS_SETTINGS}[capture]\ntitles = ['^mesa']\n"));
    let server = PageServer::start(&display);
    assert!(server.get_lock_reason().is_string());
    for text in DAMAGED_SETTINGS {
        damage_settings(&display, text);
        let expected_status = if text.is_some_and(|text| text.ends_with("sta")) { 2 } else { 0 };
        let report = run_doctor(&display, expected_status);
        assert!(find_verdict(&report, &table).contains("no picture"), "{text:?}: {report}");
        assert_eq!(server.list_served_windows(), [""; 0], "{text:?}");
    }

    drop((table, server));
    let _named_window =
        Client::open(&display, "Mesa", &screenshots::get_practice_screenshots()[0].image, (40, 40));
    for text in DAMAGED_SETTINGS {
        damage_settings(&display, text);
        assert_eq!(PageServer::start(&display).get_lock_reason(), Value::from("Mesa"), "{text:?}");
    }
}
