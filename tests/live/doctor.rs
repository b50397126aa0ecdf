//! `railbird doctor`.

use crate::rig::{Client, Display, wait_until};
use crate::selection::{spawn_railbird, write_settings};
use crate::tables::{LOBBY, create_plain_image};
use crate::{TITLE, USER, screenshots};

/// Returns the report.
#[track_caller]
pub fn run_doctor(display: &Display, expected_status: i32) -> String {
    let mut doctor = spawn_railbird(display, &["doctor"]);
    assert_eq!(doctor.wait_for_exit().code(), Some(expected_status), "{}", doctor.log());
    doctor.output()
}

pub fn find_verdict<'report>(report: &'report str, client: &Client) -> &'report str {
    let window_id = format!("{:#x}", client.id);
    report.lines().skip_while(|line| !line.contains(&window_id)).nth(1).unwrap_or_default()
}

#[test]
fn the_report_explains_why_each_window_is_or_is_not_a_table() {
    let display = Display::start(1200, 900);
    let table_image = &screenshots::get_practice_screenshots()[0].image;
    let cases = [
        (TITLE, table_image, "a table with 6 seats: your turn"),
        (LOBBY, table_image, "not a table: its title matches one of `ignored_titles`"),
        ("Mesa", table_image, "not a table: its title is in no poker client's format"),
        (TITLE, &create_plain_image(700, 500), "no poker table found in the image"),
        (TITLE, table_image, "not read: it is minimised"),
    ];
    let clients = cases.map(|(title, image, _)| Client::open(&display, title, image, (40, 40)));
    display.run_xdotool(&format!("windowminimize {}", clients[4].id));
    wait_until("the window is minimised", || !clients[4].try_map());

    let report = run_doctor(&display, 0);
    for (client, (_, _, expected)) in clients.iter().zip(cases) {
        assert!(find_verdict(&report, client).contains(expected), "{expected}:\n{report}");
    }
    assert!(!report.contains(USER) && !report.contains("No table is being read"), "{report}");
}

#[test]
fn the_report_checks_the_system_and_the_config_and_gives_advice() {
    let mut display = Display::start_unmanaged(800, 600);
    let report = run_doctor(&display, 0);
    for expected in
        ["X11, 800x600", "start one, such as picom", "permissions", "No table is being read"]
    {
        assert!(report.contains(expected), "{expected}:\n{report}");
    }

    display.set_compositor(true);
    write_settings(&display, "\n[capture]\nmethod = 'fast'");
    let report = run_doctor(&display, 2);
    for expected in ["FAULT config", "~/.config/railbird/railbird.toml, line 3", "translucent"] {
        assert!(report.contains(expected), "{expected}:\n{report}");
    }
}
