//! Recovery from runtime failures. A panic in one table's reader is tested in
//! `src/live/capture/tests.rs`.

use std::io::{BufRead, BufReader, Write};
use std::process::Command;

use image::RgbaImage;
use serde_json::json;
use x11rb::protocol::shape::SK;
use x11rb::protocol::xproto::{
    CONFIGURE_NOTIFY_EVENT, ConfigureNotifyEvent, ConfigureWindowAux, ConnectionExt as _, EventMask,
};
use x11rb::wrapper::ConnectionExt as _;

use crate::overlay::assert_drawn;
use crate::rig::{Client, Display, Hud};
use crate::tables::create_plain_image;
use crate::{TITLE, screenshots};
use testkit::wait_until;

/// Opens a table with the first practice screenshot, and waits until a new HUD shows its overlay.
pub fn start_hud_with_table(display: &Display, settings: &str) -> (Client, Hud) {
    let still = &screenshots::get_practice_screenshots()[0];
    let client = Client::open(display, TITLE, &still.image, (40, 40));
    let hud = Hud::start(display, settings);
    hud.wait_for_report(&client, &still.expected);
    display.wait_for_overlay(&client);
    (client, hud)
}

#[test]
fn survives_close_and_resize_during_capture() {
    for method in ["native", "xcap"] {
        let display = Display::start(1400, 1100);
        let (client, mut hud) =
            start_hud_with_table(&display, &format!("[capture]\nmethod = '{method}'"));
        let screenshots = screenshots::get_practice_screenshots();
        for round in 0..4 {
            let closing_client = Client::open(&display, TITLE, &screenshots[1].image, (300, 300));
            hud.wait_for_report(&closing_client, &screenshots[1].expected);
            // Each resize triggers a capture, which races with the next resize or with the close.
            for step in 0..25 {
                client.resize(1 + 53 * step, 1 + 41 * ((step + 7 * round) % 25));
                closing_client.resize(1100 - 43 * step, 800 - 31 * step);
                std::thread::sleep(std::time::Duration::from_millis((step % 5).into()));
            }
            let id = closing_client.id;
            drop(closing_client);
            hud.wait_for_window_report(id, &json!({"error": "closed"}));
        }
        client.show(&screenshots[2].image);
        hud.wait_for_report(&client, &screenshots[2].expected);
        assert_drawn(&display, &client, &screenshots[2].image, false);
        hud.interrupt();
    }
}

#[test]
fn overlay_adapts_when_compositor_starts_and_stops() {
    let mut display = Display::start(1200, 900);
    let (client, mut hud) = start_hud_with_table(&display, "");
    let screenshots = screenshots::get_practice_screenshots();
    for (step, compositor) in [true, false].into_iter().enumerate() {
        display.set_compositor(compositor);
        let overlay = assert_drawn(&display, &client, &screenshots[step].image, compositor);
        // Without a compositor, a transparent pixel inside the shape would be black.
        wait_until("the shape to match the compositor state", || {
            let overlay_image = display.capture_overlay(&overlay);
            display
                .wait_for_overlay(&client)
                .iter_points()
                .any(|point| overlay_image[point][3] == 0)
                == compositor
        });
        client.show(&screenshots[step + 1].image);
        hud.wait_for_report(&client, &screenshots[step + 1].expected);
    }
    hud.interrupt();
}

#[test]
fn overlay_returns_after_client_restart() {
    let display = Display::start(1200, 900);
    let (mut client, mut hud) = start_hud_with_table(&display, "");
    for (still, is_immediate) in
        screenshots::get_practice_screenshots()[1..].iter().zip([false, true])
    {
        drop(client);
        if !is_immediate {
            hud.wait_for_log("Waiting for a poker table");
            wait_until("the overlay to close", || display.list_overlay_windows().is_empty());
        }
        // The server reuses the id of the old window.
        client = Client::open(&display, TITLE, &still.image, (40, 40));
        hud.wait_for_report(&client, &still.expected);
        assert_drawn(&display, &client, &still.image, false);
    }
    hud.interrupt();
}

#[test]
fn blocked_stdout_does_not_block_overlay() {
    let display = Display::start(1200, 900);
    let screenshots = screenshots::get_practice_screenshots();
    let (_reader, mut writer) = std::io::pipe().unwrap();
    let output = writer.try_clone().unwrap();
    // The thread fills the pipe, and exits when the read end is closed.
    std::thread::spawn(move || while writer.write_all(&[b' '; 4096]).is_ok() {});
    let client = Client::open(&display, TITLE, &screenshots[0].image, (40, 40));
    let mut hud = Hud::spawn(Hud::create_command(&display, &["run", "--json"], "").stdout(output));
    for still in &screenshots[1..] {
        let before = display.capture_overlay(&display.wait_for_overlay(&client));
        client.show(&still.image);
        wait_until("the overlay to change", || {
            display.capture_overlay(&display.wait_for_overlay(&client)) != before
        });
    }
    hud.interrupt();
}

#[test]
fn exits_when_stdout_closes_while_table_is_idle() {
    let display = Display::start(1200, 900);
    let _client =
        Client::open(&display, TITLE, &screenshots::get_practice_screenshots()[0].image, (40, 40));
    let (reader, writer) = std::io::pipe().unwrap();
    let mut hud = Hud::spawn(Hud::create_command(&display, &["run", "--json"], "").stdout(writer));
    assert!(BufReader::new(reader).lines().next().unwrap().unwrap().contains("hero_cards"));
    assert_eq!(hud.wait_for_exit().code(), Some(0), "{}", hud.log());
}

#[test]
fn overlay_is_cleared_while_process_is_suspended() {
    let display = Display::start(1200, 900);
    let (client, mut hud) = start_hud_with_table(&display, "");
    // SIGTSTP is Ctrl-Z. SIGSTOP cannot be handled, so it also simulates a hang.
    for (signal_name, still) in
        ["TSTP", "STOP"].into_iter().zip(&screenshots::get_practice_screenshots()[1..])
    {
        let overlay = display.wait_for_overlay(&client);
        hud.process.send_signal(signal_name);
        let status = format!("/proc/{}/status", hud.process.id());
        wait_until("the process to stop", || {
            std::fs::read_to_string(&status).unwrap().contains("T (stopped)")
        });
        client.show(&still.image);
        wait_until("the bare table", || {
            let screen = display.capture_screen(&overlay);
            screen
                .pixels()
                .zip(still.image.pixels())
                .all(|(actual, expected_pixel)| actual.0[..3] == expected_pixel.0[..3])
        });
        hud.process.send_signal("CONT");
        hud.wait_for_report(&client, &still.expected);
        assert_drawn(&display, &client, &still.image, false);
    }
    hud.interrupt();
}

#[test]
fn second_instance_is_refused_until_first_exits() {
    let display = Display::start(1200, 900);
    let (client, mut first) = start_hud_with_table(&display, "");
    for arguments in [&[][..], &["demo"]] {
        let mut second = Hud::spawn(&mut Hud::create_command(&display, arguments, ""));
        assert_eq!(second.wait_for_exit().code(), Some(1));
        second.wait_for_log(&format!(
            "already running on this screen, as process {}",
            first.process.id()
        ));
    }
    first.process.send_signal("KILL");
    first.wait_for_exit();
    let mut next = Hud::start(&display, "");
    next.wait_for_report(&client, &screenshots::get_practice_screenshots()[0].expected);
    next.interrupt();
}

#[test]
fn occlusion_ignores_shaped_windows_and_counts_overlaps_once() {
    let display = Display::start(1200, 900);
    let (client, mut hud) = start_hud_with_table(&display, "");
    let (screenshots, (width, height)) =
        (screenshots::get_practice_screenshots(), client.query_size());
    for kind in [SK::INPUT, SK::BOUNDING] {
        let other_hud =
            Client::open(&display, "Another HUD", &create_plain_image(width, height), (40, 40));
        wait_until("the overlay to hide", || display.list_visible_overlays().is_empty());
        other_hud.restrict_shape(kind, 60);
        display.wait_for_overlay(&client);
    }
    // Each occludes about a sixth of the table.
    let open_occluder =
        || Client::open(&display, "Notes", &create_plain_image(width / 6, height), (40, 40));
    let _occluders = [open_occluder(), open_occluder(), open_occluder()];
    client.show(&screenshots[1].image);
    hud.wait_for_report(&client, &screenshots[1].expected);
    display.wait_for_overlay(&client);
    hud.interrupt();
}

#[test]
fn ignored_config_file_is_reported() {
    let display = Display::start_unmanaged(100, 100);
    for (name, text) in [("railbird.toml.txt", ""), ("mine.toml", "extends = 'four-colour'")] {
        support::files::write_new(&display.resolve_path(".config/railbird").join(name), text)
            .unwrap();
    }
    let mut doctor = Hud::spawn(&mut Hud::create_command(&display, &["doctor"], ""));
    doctor.wait_for_exit();
    let hud = Hud::start(&display, "");
    for message in ["railbird.toml.txt is ignored; merge it into", "railbird/decks/mine.toml"] {
        assert!(doctor.output().contains(message), "{}", doctor.output());
        hud.wait_for_log(message);
    }
}

#[test]
fn a_stalled_capture_clears_the_overlay() {
    let display = Display::start(1200, 900);
    let (client, mut hud) = start_hud_with_table(&display, "[capture]\nmethod = 'xcap'");
    // xcap reads this file on each frame, when it reconnects. Reading a FIFO blocks.
    let authority = display.resolve_path("authority");
    assert!(Command::new("mkfifo").arg(&authority).status().unwrap().success());
    let still = &screenshots::get_practice_screenshots()[1];
    client.show(&still.image);
    wait_until("the overlay to clear", || display.list_visible_overlays().is_empty());
    hud.wait_for_report(
        &client,
        &json!({"error": "the capture has stalled, so the overlay is cleared"}),
    );

    let report_count = hud.get_reports(client.id).len();
    let pipe = std::fs::File::options().read(true).write(true).open(&authority).unwrap();
    std::fs::remove_file(&authority).unwrap();
    drop(pipe);
    hud.wait_for_report(&client, &still.expected);
    assert_eq!(
        hud.get_reports(client.id)[report_count]["hero_cards"],
        still.expected["hero_cards"]
    );
    assert_drawn(&display, &client, &still.image, false);

    // A stalled capture does not block the shutdown either.
    assert!(Command::new("mkfifo").arg(&authority).status().unwrap().success());
    client.show(&screenshots::get_practice_screenshots()[2].image);
    wait_until("the overlay to clear again", || display.list_visible_overlays().is_empty());
    hud.interrupt();
}

#[test]
fn frame_without_table_clears_overlay_and_logs_cause() {
    let display = Display::start(1200, 900);
    let (client, mut hud) = start_hud_with_table(&display, "");
    let (still, (width, height)) =
        (&screenshots::get_practice_screenshots()[0], client.query_size());
    for (image, message) in [
        (RgbaImage::new(width, height), "the captured picture is black; if the table"),
        (create_plain_image(width, height), "waiting: no poker table found"),
    ] {
        client.show(&image);
        hud.wait_for_log(message);
        wait_until("the overlay to clear", || display.list_visible_overlays().is_empty());
        client.show(&still.image);
        hud.wait_for_report(&client, &still.expected);
        display.wait_for_overlay(&client);
    }
    hud.interrupt();
}

#[test]
fn exits_cleanly_on_sigint_and_sigterm() {
    let display = Display::start(1200, 900);
    for signal_name in ["INT", "TERM"] {
        let (_client, mut hud) = start_hud_with_table(&display, "");
        hud.process.send_signal(signal_name);
        // Status 0 also proves a prompt exit: after the two-second timeout the status is 1.
        assert_eq!(hud.wait_for_exit().code(), Some(0), "{}", hud.log());
        wait_until("the overlay to close", || display.list_overlay_windows().is_empty());
    }
}

#[test]
fn lost_display_exits_with_one_message() {
    for with_table in [false, true] {
        let mut display = Display::start(1200, 900);
        let (client, mut hud) = start_hud_with_table(&display, "");
        if !with_table {
            drop(client);
            hud.wait_for_log("Waiting for a poker table");
        }
        display.server.send_signal("TERM");
        assert_display_lost(&mut hud);
    }
}

#[test]
fn display_lost_during_window_move_exits_with_one_message() {
    let mut display = Display::start(1200, 900);
    let (client, mut hud) = start_hud_with_table(&display, "");
    let overlay = display.wait_for_overlay(&client).id;
    // winit queries the server on each ConfigureNotify event, so these keep a request in flight.
    hud.process.send_signal("STOP");
    for x in (0..2).cycle().take(10_000) {
        let moved = ConfigureNotifyEvent {
            response_type: CONFIGURE_NOTIFY_EVENT,
            event: overlay,
            window: overlay,
            x,
            ..ConfigureNotifyEvent::default()
        };
        let geometry = ConfigureWindowAux::new().x(i32::from(x));
        display.connection.configure_window(overlay, &geometry).unwrap();
        display.connection.send_event(false, overlay, EventMask::STRUCTURE_NOTIFY, moved).unwrap();
    }
    display.connection.sync().unwrap();
    hud.process.send_signal("CONT");
    std::thread::sleep(std::time::Duration::from_millis(100));
    display.server.send_signal("TERM");
    assert_display_lost(&mut hud);
}

#[track_caller]
fn assert_display_lost(hud: &mut Hud) {
    assert_eq!(hud.wait_for_exit().code(), Some(1), "{}", hud.log());
    let message = "railbird: the connection to the display was lost";
    assert_eq!(hud.log().matches(message).count(), 1, "{}", hud.log());
}

#[test]
fn missing_display_is_reported() {
    let display = Display::start_unmanaged(100, 100);
    let assert_fails_with = |command: &mut Command, message: &str| {
        let mut hud = Hud::spawn(command);
        assert_eq!(hud.wait_for_exit().code(), Some(1));
        assert!(hud.log().contains("no display") && hud.log().contains(message), "{}", hud.log());
    };
    for arguments in [&[][..], &["doctor"]] {
        let command = || Hud::create_command(&display, arguments, "");
        assert_fails_with(command().env_remove("DISPLAY"), "DISPLAY is not set");
        assert_fails_with(
            command().env("DISPLAY", "nonsense"),
            "cannot connect to DISPLAY=nonsense",
        );
        assert_fails_with(
            command().env_remove("DISPLAY").env("WAYLAND_DISPLAY", "wayland-0"),
            "XWayland",
        );
    }
}

#[test]
fn uses_xwayland_on_wayland() {
    let display = Display::start(1200, 900);
    let still = &screenshots::get_practice_screenshots()[0];
    let client = Client::open(&display, TITLE, &still.image, (40, 40));
    let mut command = Hud::create_command(&display, &["run", "--json"], "");
    let mut hud = Hud::spawn(command.env("WAYLAND_DISPLAY", display.resolve_path("no-socket")));
    hud.wait_for_log("Wayland, through XWayland");
    hud.wait_for_report(&client, &still.expected);
    display.wait_for_overlay(&client);
    hud.interrupt();
}
