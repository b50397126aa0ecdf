//! `railbird run --record` and `railbird replay`.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::rig::{Client, Display, Hud, Overlay};
use crate::tables::create_plain_image;
use crate::{TITLE, USER, screenshots};
use testkit::{retry_until_ok, wait_until};

/// An index in the original version 1, which must always open. Its last line is truncated.
const INDEX: &str = r#"{"railbird_recording":1}
{"windows":{"ms":10,"windows":[{"id":7,"presence":"shown"}]}}
{"capture":{"ms":100,"window":7,"frame":1,"seen_ms":92}}
{"capture":{"ms":500,"window":7,"frame":3,"seen_ms":492}}
{"capture":{"ms":700,"window":7,"frame":2,"seen_ms":500}}
{"windows":{"ms":4000,"windows":[{"id":7,"presence":"minimised"}]}}
{"windows":{"ms":4500,"windows":[]}}
{"capture":{"ms":46"#;

fn create_recording(index: &str) -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("recording.jsonl"), index).unwrap();
    for (still, number) in screenshots::get_practice_screenshots().iter().zip(1..) {
        still.image.save(directory.path().join(format!("{number:06}.png"))).unwrap();
    }
    fs::write(directory.path().join("000004.png"), b"\x89PNG").unwrap();
    directory
}

/// Replays `directory` without a display. Returns the output and the exit status.
fn run_replay(directory: &Path) -> (Hud, Option<i32>) {
    let config = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_railbird"));
    command
        .args(["replay", "--no-overlay", "--json"])
        .arg(directory)
        .arg("--config")
        .arg(config.path());
    let piped = std::process::Stdio::piped;
    let mut hud = Hud::spawn(
        command.env_remove("DISPLAY").env_remove("RAILBIRD_LOG").stdout(piped()).stderr(piped()),
    );
    let status = hud.wait_for_exit().code();
    (hud, status)
}

fn start_recording(display: &Display, directory: &Path, extra_arguments: &[&str]) -> Hud {
    let mut command = Hud::create_command(display, &["run", "--json", "--record"], "");
    Hud::spawn(command.arg(directory).args(extra_arguments))
}

/// Lists the reports of `window` without the window and player names, which a replay lacks.
fn list_states(hud: &Hud, window: u32) -> Vec<Value> {
    let mut lines = hud.get_reports(window);
    for line in &mut lines {
        line["window"] = Value::Null;
        let seats = line.get_mut("seats").and_then(Value::as_array_mut);
        seats.into_iter().flatten().for_each(|seat| seat["name"] = Value::Null);
    }
    // After a late capture a field is briefly unread, which a busy HUD may not report.
    lines.retain(|line| line["unread"].as_array().is_none_or(Vec::is_empty));
    lines.dedup();
    lines
}

#[test]
fn killed_recording_of_two_tables_replays_to_the_same_states() {
    let display = Display::start(2300, 1100);
    let (directory, still) =
        (display.resolve_path("recording"), &screenshots::get_practice_screenshots()[0]);
    let arguments = ["demo", "--table-only", "--pace", "2"];
    let _practice_table = Hud::spawn(&mut Hud::create_command(&display, &arguments, ""));
    let mut hud = start_recording(&display, &directory, &[]);
    let first =
        retry_until_ok("a state", || hud.output().lines().next().map(str::to_owned).ok_or(()));
    let practice = serde_json::from_str::<Value>(&first).unwrap()["window_id"].as_u64().unwrap();
    let client = Client::open(&display, TITLE, &still.image, (1320, 30));
    hud.wait_for_report(&client, &still.expected);
    wait_until("some play", || list_states(&hud, practice as u32).len() >= 12);
    hud.process.send_signal("KILL");
    hud.wait_for_exit();

    let (replayed, status) = run_replay(&directory);
    assert_eq!(status, Some(0), "{}", replayed.log());
    assert_eq!(list_states(&replayed, client.id), list_states(&hud, client.id));
    // The kill may have dropped the last frames before they were written.
    assert_eq!(
        list_states(&replayed, practice as u32)[..10],
        list_states(&hud, practice as u32)[..10]
    );
    assert_eq!(run_replay(&directory).0.output(), replayed.output());
    let index = fs::read_to_string(directory.join("recording.jsonl")).unwrap();
    assert!(!index.contains(USER) && !index.contains("Aquila"));

    let mut second_hud = start_recording(&display, &directory, &[]);
    assert_eq!(second_hud.wait_for_exit().code(), Some(1));
    second_hud.wait_for_log("is not empty");
    assert_eq!(fs::read_to_string(directory.join("recording.jsonl")).unwrap(), index);
}

#[test]
fn full_recording_stops_without_the_hud_and_unwritable_directory_is_refused() {
    let display = Display::start(1200, 900);
    let noise = RgbaImage::from_fn(960, 720, |x, y| {
        Rgba((x * 7919 + y * y * 1009).wrapping_pow(3).to_le_bytes())
    });
    let client = Client::open(&display, TITLE, &noise, (40, 40));
    let mut hud = start_recording(
        &display,
        &display.resolve_path("full"),
        &["--record-limit", "1", "--window", "Aquila"],
    );
    hud.wait_for_log("size limit of 1 MB");
    for still in screenshots::get_practice_screenshots() {
        client.show(&still.image);
        hud.wait_for_report(&client, &still.expected);
    }
    hud.interrupt();
    assert_eq!(hud.log().matches("The recording has stopped").count(), 1);

    let mut refused =
        start_recording(&display, &display.resolve_path("full/recording.jsonl/below"), &[]);
    assert_eq!(refused.wait_for_exit().code(), Some(1));
    refused.wait_for_log("cannot write");
}

#[test]
fn version_1_recording_opens_and_unconfirmed_frame_is_ignored() {
    for index in [INDEX.to_owned(), format!("\u{feff}{}", INDEX.replace('\n', "\r\n"))] {
        let (hud, status) = run_replay(create_recording(&index).path());
        assert_eq!(status, Some(0), "{}", hud.log());
        let lines = hud.get_reports(7);
        let values: Vec<_> =
            lines.iter().map(|line| line.get("error").unwrap_or(&line["hero_cards"])).collect();
        let cards =
            |still: usize| &screenshots::get_practice_screenshots()[still].expected["hero_cards"];
        let values: Vec<_> = values.into_iter().filter(|cards| !cards.is_null()).collect();
        assert_eq!(values, [cards(0), cards(1), &json!("minimised"), &json!("closed")]);
        assert!(lines[0]["equity"].is_object());
        hud.wait_for_log("recorded table [0x7]: your turn");
    }
}

#[test]
fn invalid_recording_is_refused_with_its_cause() {
    let assert_refused = |directory: &Path, cause: &str| {
        let (hud, status) = run_replay(directory);
        assert!(status == Some(1) && hud.log().contains(cause), "{cause}: {}", hud.log());
        hud
    };
    let empty = tempfile::tempdir().unwrap();
    assert_refused(empty.path(), "holds no recording");
    assert_refused(&empty.path().join("missing"), "No such file or directory");
    for (old, new, cause) in [
        (INDEX, "{\"railbird_recording\":1}\n", "has no frames"),
        ("recording\":1", "recording\":2", "has version 2"),
        ("\"frame\":1", "\"frame\":\"../000001.png\"", "line 3 is damaged"),
        ("\"ms\":500", "\"ms\":50", "line 4 is damaged"),
        ("\"frame\":1", "\"frame\":9", "000009.png: No such file"),
    ] {
        assert_refused(create_recording(&INDEX.replace(old, new)).path(), cause);
    }
    let damaged = create_recording(&INDEX.replace("\"frame\":1", "\"frame\":4"));
    assert!(assert_refused(damaged.path(), "000004.png is damaged").log().contains("your turn"));

    let (linked, outside) = (create_recording(INDEX), empty.path().join("outside.png"));
    fs::rename(linked.path().join("000001.png"), &outside).unwrap();
    std::os::unix::fs::symlink(outside, linked.path().join("000001.png")).unwrap();
    assert_refused(linked.path(), "links are not followed");
}

#[test]
fn windowed_replay_draws_the_overlay_and_prints_the_same_lines() {
    let (display, directory) = (Display::start_unmanaged(960, 720), create_recording(INDEX));
    let started = std::time::Instant::now();
    let mut hud =
        Hud::spawn(Hud::create_command(&display, &["replay", "--json"], "").arg(directory.path()));
    let screen =
        Overlay { id: 0, position: (0, 0), size: (960, 720), shape_rectangles: Vec::new() };
    retry_until_ok("the frame with an overlay on it", || {
        let (shown, frame) =
            (display.capture_screen(&screen), &screenshots::get_practice_screenshots()[1].image);
        let pairs = shown.pixels().zip(frame.pixels());
        let changed_count =
            pairs.filter(|(shown, frame_pixel)| shown.0[..3] != frame_pixel.0[..3]).count();
        (10_000..80_000).contains(&changed_count).then_some(()).ok_or(changed_count)
    });
    assert_eq!(hud.wait_for_exit().code(), Some(0), "{}", hud.log());
    assert!(started.elapsed().as_millis() > 4500, "the replay was faster than real time");
    assert_eq!(hud.output(), run_replay(directory.path()).0.output());
}

#[test]
fn paused_replay_steps_through_the_same_lines_and_waits_at_the_end() {
    let (display, directory) = (Display::start(1280, 900), create_recording(INDEX));
    let mut command = Hud::create_command(&display, &["replay", "--json", "--paused"], "");
    let mut hud = Hud::spawn(command.arg(directory.path()));
    let query_title = || {
        let output =
            display.create_command("xdotool").args(["getactivewindow", "getwindowname"]).output();
        String::from_utf8_lossy(&output.unwrap().stdout).into_owned()
    };
    wait_until("the first picture", || query_title().contains("paused at"));
    let expected_output = run_replay(directory.path()).0.output();
    assert!(hud.output().len() < expected_output.len(), "the replay did not pause");
    let mut step_count = 0;
    while let Some(before) = Some(query_title()).filter(|title| !title.contains("the end")) {
        display.run_xdotool("key Right");
        wait_until("the next step", || query_title() != before);
        step_count += 1;
    }
    // Three frames, and a few readings of them.
    assert!((3..10).contains(&step_count), "{step_count}");
    wait_until("every line", || hud.output() == expected_output);
    display.run_xdotool("key space");
    assert_eq!(hud.wait_for_exit().code(), Some(0), "{}", hud.log());
}

/// Records a table window while it shows a plain image, a table, the plain image and another table.
/// Returns the stored frames.
fn record_table_and_plain_image(
    display: &Display,
    directory: &Path,
    extra_arguments: &[&str],
) -> Vec<RgbaImage> {
    let client = Client::open(display, TITLE, &create_plain_image(960, 720), (40, 40));
    let mut hud = start_recording(display, directory, extra_arguments);
    hud.wait_for_log("no poker table found");
    let screenshots = screenshots::get_practice_screenshots();
    client.show(&screenshots[0].image);
    hud.wait_for_report(&client, &screenshots[0].expected);
    client.show(&create_plain_image(960, 720));
    retry_until_ok("the table to disappear", || {
        hud.get_reports(client.id).pop().filter(|report| report["error"].is_string()).ok_or(())
    });
    client.show(&screenshots[1].image);
    hud.wait_for_report(&client, &screenshots[1].expected);
    hud.interrupt();
    assert_eq!(list_states(&run_replay(directory).0, client.id), list_states(&hud, client.id));
    let paths = directory.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.filter_map(|path| Some(image::open(path).ok()?.into_rgba8())).collect()
}

#[test]
fn frame_without_a_table_is_saved_only_for_a_window_that_the_user_named() {
    let display = Display::start(1200, 900);
    let is_plain = |frame: &RgbaImage| {
        frame
            .pixels()
            .zip(create_plain_image(960, 720).pixels())
            .all(|(actual, expected)| actual.0[..3] == expected.0[..3])
    };
    for (name, extra_arguments, is_plain_expected) in
        [("automatic", &[][..], false), ("named", &["--window", "Aquila"], true)]
    {
        let frames =
            record_table_and_plain_image(&display, &display.resolve_path(name), extra_arguments);
        assert!(frames.len() >= 2);
        assert_eq!(frames.iter().any(is_plain), is_plain_expected, "{name}");
    }
}

#[test]
fn recording_is_readable_by_its_owner_only() {
    let display = Display::start(1200, 900);
    let screenshot = &screenshots::get_practice_screenshots()[0];
    let client = Client::open(&display, TITLE, &screenshot.image, (40, 40));
    let directory = display.resolve_path("recording");
    let mut hud = start_recording(&display, &directory, &[]);
    hud.wait_for_report(&client, &screenshot.expected);
    hud.interrupt();
    let get_mode = |name| directory.join(name).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!([".", "recording.jsonl", "000001.png"].map(get_mode), [0o700, 0o600, 0o600]);
}
