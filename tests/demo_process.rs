//! `railbird demo` under Xvfb: the HUD reads the table, and neither process outlives the other.
#![cfg(target_os = "linux")]

#[expect(dead_code, unused_imports, reason = "the rig serves the live HUD's tests too")]
#[path = "live/rig/mod.rs"]
mod rig;

use std::process::Command;

use railbird::Field;
use railbird::demo::{Game, TITLE};
use rig::{Display, Hud, retry_until_ok, wait_until};
use serde_json::json;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ClientMessageEvent, ConnectionExt as _, EventMask};

/// Returns the practice table's window and process ID, if it is open.
fn find_table(display: &Display) -> Option<(u32, u32)> {
    let query_xdotool = |words: &[&str]| {
        let output = display.create_command("xdotool").args(words).output().unwrap();
        String::from_utf8(output.stdout).unwrap().trim().parse::<u32>().ok()
    };
    let window = query_xdotool(&["search", "--onlyvisible", "--name", TITLE])?;
    Some((window, query_xdotool(&["getwindowpid", &window.to_string()])?))
}

/// Starts the demo paused after `skip` steps. Also returns its table's window and process ID.
fn start_demo(display: &Display, skip: usize, settings: &str) -> (Hud, u32, u32) {
    let arguments = ["demo", "--json", "--seed", "1", "--pace", "0", "--skip", &skip.to_string()];
    let hud = Hud::spawn(&mut Hud::create_command(display, &arguments, settings));
    let (window, process) =
        retry_until_ok("the practice table", || find_table(display).ok_or(hud.log()));
    (hud, window, process)
}

/// Sends the request of the window's close button. A synthetic Alt+F4 is sometimes lost.
fn request_close(display: &Display, window: u32) {
    let request =
        ClientMessageEvent::new(32, window, display.intern_atom("_NET_CLOSE_WINDOW"), [0; 5]);
    let root = display.connection.setup().roots[0].root;
    let to_manager = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
    display.connection.send_event(false, root, to_manager, request).unwrap().check().unwrap();
}

/// A zombie process is still listed, but has an empty command line.
fn is_running(process: u32) -> bool {
    std::fs::read(format!("/proc/{process}/cmdline")).is_ok_and(|line| !line.is_empty())
}

#[test]
fn the_hud_reads_the_table_whatever_profile_the_player_has_pinned() {
    let (skip, step) = (Game::new(1).enumerate())
        .find(|(_, step)| step.hand == 1 && step.table.hero_turn == Field::Read(true))
        .unwrap();
    let display = Display::start(1280, 1024);
    let (mut hud, window, _) = start_demo(&display, skip, "[profile]\nlayout = \"9-max\"\n");
    let expected = json!({
        "hero_turn": true,
        "hero_cards": step.table.hero_cards().read(),
        "pot": step.table.pot.read(),
        "to_call": step.table.to_call().read(),
    });
    hud.wait_for_window_report(window, &expected);
    wait_until("the overlay", || !display.list_visible_overlays().is_empty());
    hud.interrupt();
}

#[test]
fn the_practice_players_have_statistics_in_a_database_that_is_not_kept() {
    let mut steps = Game::new(1).enumerate();
    let (skip, step) = steps.find(|(_, step)| step.hand == 2 && step.action.is_none()).unwrap();
    let display = Display::start(1280, 1024);
    let (mut hud, window, _) = start_demo(&display, skip, "");
    let seat = |(name, seat): (&String, &railbird::Seat)| match seat.state.read() {
        Some(railbird::SeatState::Empty) => json!({"name": null}),
        _ => json!({"name": name, "stats": {}}),
    };
    let seats: Vec<_> = step.names.iter().zip(&step.table.seats).map(seat).collect();
    hud.wait_for_window_report(window, &json!({"seats": seats, "sitting": {"hands": 2}}));
    hud.interrupt();
    assert!(!display.resolve_path(".local/share/railbird/hands.db").exists());
}

#[test]
fn closing_the_table_exits_successfully() {
    let display = Display::start(1280, 1024);
    let (mut hud, window, _) = start_demo(&display, 0, "");
    request_close(&display, window);
    assert_eq!(hud.wait_for_exit().code(), Some(0), "{}", hud.log());
}

#[test]
fn the_table_ends_with_the_hud_however_that_ends() {
    let display = Display::start(1280, 1024);
    for signal in ["INT", "KILL"] {
        let (mut hud, _, table) = start_demo(&display, 0, "");
        assert!(is_running(table));
        hud.process.send_signal(signal);
        wait_until("the table end", || !is_running(table) && find_table(&display).is_none());
    }
}

#[test]
fn a_table_that_dies_ends_the_demo_with_a_message() {
    let display = Display::start(1280, 1024);
    let (mut hud, _, table) = start_demo(&display, 0, "");
    Command::new("sh").args(["-c", r#"kill -s KILL "$0""#, &table.to_string()]).status().unwrap();
    assert_eq!(hud.wait_for_exit().code(), Some(1));
    assert!(hud.log().contains("the practice table ended"), "{}", hud.log());
}

#[test]
fn a_missing_display_gives_one_error_line() {
    let home = tempfile::tempdir().unwrap();
    let mut demo = Command::new(env!("CARGO_BIN_EXE_railbird"));
    let output = demo.arg("demo").env_clear().env("HOME", home.path()).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), message.lines().count()), (Some(1), 1), "{message}");
    assert!(message.contains("display"), "{message}");
}
