//! The JSON reports and the overlay window of one table.

use image::RgbaImage;
use serde_json::json;

use crate::rig::{Client, Display, Hud, Overlay};
use crate::screenshots::{self, Screenshot};
use crate::tables::create_plain_image;
use crate::{TITLE, USER};
use testkit::{find_corpus, retry_until_ok, wait_until};

/// Waits until the screen shows the overlay over `table`: alpha-blended if `is_blended`, else opaque.
#[track_caller]
pub fn assert_drawn(
    display: &Display,
    client: &Client,
    table: &RgbaImage,
    is_blended: bool,
) -> Overlay {
    retry_until_ok("the overlay's pixels", || {
        let overlay = display.wait_for_overlay(client);
        let (overlay_image, screen) =
            (display.capture_overlay(&overlay), display.capture_screen(&overlay));
        let mut expected = table.clone();
        let (mut changed_count, mut blended_count) = (0, 0);
        for (x, y) in overlay.iter_points() {
            let (above, below) = (overlay_image[(x, y)], table[(x, y)]);
            let transparency = if is_blended { 255 - u32::from(above[3]) } else { 0 };
            for channel in 0..3 {
                let background = (u32::from(below[channel]) * transparency + 127) / 255;
                expected[(x, y)][channel] = above[channel].saturating_add(background as u8);
            }
            changed_count += usize::from(is_colour_different(expected[(x, y)].0, below.0));
            blended_count +=
                usize::from(above[3] > 0 && is_colour_different(expected[(x, y)].0, above.0));
        }
        let pairs = screen.pixels().zip(expected.pixels());
        let wrong_count =
            pairs.filter(|(actual, expected)| is_colour_different(actual.0, expected.0)).count();
        let is_drawn =
            wrong_count == 0 && changed_count > 5000 && (!is_blended || blended_count > 200);
        is_drawn.then_some(overlay).ok_or(format!(
            "{wrong_count} pixels are wrong, {changed_count} are the overlay's, {blended_count} are blends"
        ))
    })
}

/// Whether a channel differs by more than the rounding error.
fn is_colour_different(left: [u8; 4], right: [u8; 4]) -> bool {
    (0..3).any(|channel| left[channel].abs_diff(right[channel]) > 2)
}

fn run_end_to_end_test(screenshots: &[Screenshot], compositor: bool) {
    let mut display = Display::start(1400, 1100);
    display.set_compositor(compositor);
    let mut hud = Hud::start(&display, "");
    hud.wait_for_log("Waiting for a poker table");
    let client = Client::open(&display, TITLE, &screenshots[0].image, (120, 90));
    wait_until("the table to get the focus", || display.query_focus() == client.id);

    for still in screenshots {
        client.show(&still.image);
        let line = hud.wait_for_report(&client, &still.expected);
        assert_eq!(line["window"], "Aquila II - No Limit Hold'em 50/100 Play Money");
        assert!(line["equity"]["equity"].is_f64(), "{line}");
        assert_drawn(&display, &client, &still.image, compositor);
        assert_eq!(display.query_focus(), client.id, "the overlay took the focus");
    }

    let overlay = display.wait_for_overlay(&client);
    let overlay_image = display.capture_overlay(&overlay);
    let (x, y) = overlay.iter_points().max_by_key(|&point| overlay_image[point][3]).unwrap();
    let (left, top) = overlay.position;
    display.run_xdotool(&format!("mousemove {} {} click 1", left + x as i32, top + y as i32));
    assert_eq!(
        retry_until_ok("the click to reach the table", || client.poll_click().ok_or(())),
        (x, y)
    );
    assert_eq!(display.query_focus(), client.id, "the click took the focus from the table");
    assert_drawn(&display, &client, &screenshots.last().unwrap().image, compositor);

    hud.wait_for_log("your turn");
    hud.interrupt();
    assert!(!hud.log().contains(USER) && !hud.output().contains(USER));
}

#[test]
fn draws_over_real_frames_with_compositor() {
    let Some(corpus) = find_corpus() else { return };
    run_end_to_end_test(&screenshots::load_corpus_screenshots(&corpus), true);
}

#[test]
fn draws_over_real_frames_without_compositor() {
    let Some(corpus) = find_corpus() else { return };
    run_end_to_end_test(&screenshots::load_corpus_screenshots(&corpus), false);
}

#[test]
fn draws_over_practice_frames_with_compositor() {
    run_end_to_end_test(screenshots::get_practice_screenshots(), true);
}

#[test]
fn every_line_has_the_odds_of_its_own_cards() {
    let display = Display::start(1200, 900);
    let screenshots = screenshots::get_practice_screenshots();
    let client = Client::open(&display, TITLE, &screenshots[0].image, (40, 40));
    let mut hud = Hud::start(&display, "");
    for still in screenshots.iter().chain(screenshots) {
        client.show(&still.image);
        hud.wait_for_report(&client, &still.expected);
    }
    hud.interrupt();
    let lines = hud.get_reports(client.id);
    let tables: Vec<_> = lines.iter().filter(|line| line.get("error").is_none()).collect();
    assert!(tables.len() >= 2 * screenshots.len());
    for line in tables {
        let equity = line["equity"]["equity"].as_f64().unwrap();
        assert!((equity - run_equity_command(line)).abs() < 0.01, "{line}");
    }
}

fn run_equity_command(line: &serde_json::Value) -> f64 {
    let join_cards = |key: &str| -> String {
        line[key].as_array().unwrap().iter().map(|card| card.as_str().unwrap()).collect()
    };
    let players =
        line["seats"].as_array().unwrap().iter().filter(|seat| seat["state"] == "in_hand");
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_railbird"));
    command.args(["equity", "--json", "--hero", &join_cards("hero_cards")]);
    command.args(
        Some(join_cards("board"))
            .filter(|board| !board.is_empty())
            .map(|board| format!("--board={board}")),
    );
    command.args(players.skip(1).map(|_| "--vs=random"));
    let odds: serde_json::Value =
        serde_json::from_slice(&command.output().unwrap().stdout).unwrap();
    odds["equity"].as_f64().unwrap()
}

#[test]
fn basic_mode_reports_no_equity() {
    let display = Display::start(1200, 900);
    let still = &screenshots::get_practice_screenshots()[0];
    let client = Client::open(&display, TITLE, &still.image, (40, 40));
    let mut hud = Hud::start(&display, "mode = 'basic'");
    assert_eq!(hud.wait_for_report(&client, &still.expected).get("equity"), Some(&json!(null)));
    hud.interrupt();
    assert!(!hud.log().contains("equity"), "{}", hud.log());
}

#[test]
fn the_overlay_follows_moves_and_resizes() {
    let display = Display::start(1800, 1300);
    let still = &screenshots::get_practice_screenshots()[0];
    let client = Client::open(&display, TITLE, &still.image, (40, 40));
    let mut hud = Hud::start(&display, "");
    let before = assert_drawn(&display, &client, &still.image, false);

    client.move_to((300, 200));
    wait_until("the table to move", || client.query_position() != before.position);
    assert_drawn(&display, &client, &still.image, false);

    let larger = screenshots::render_practice_screenshots(1400, 1050);
    client.show(&larger[0].image);
    wait_until("the table to grow", || client.query_size() != before.size);
    let after = assert_drawn(&display, &client, &larger[0].image, false);
    assert!(
        after.iter_points().count() > before.iter_points().count(),
        "the overlay did not grow with it"
    );
    // The table keeps its size when the desktop's scale changes, and so must the overlay.
    display.set_dpi(192);
    client.show(&larger[2].image);
    hud.wait_for_report(&client, &larger[2].expected);
    assert_drawn(&display, &client, &larger[2].image, false);

    // A table that is partly off screen is still captured completely.
    client.move_to((1100, 700));
    client.show(&larger[1].image);
    hud.wait_for_report(&client, &larger[1].expected);
    hud.interrupt();
}

/// The real overlay avoids the regions that are read, so this occludes the whole table instead.
fn assert_reads_beneath_overlays(
    display: &Display,
    client: &Client,
    hud: &mut Hud,
    id: u32,
    is_blended: bool,
) {
    for still in &screenshots::get_practice_screenshots()[..2] {
        display.with_occluding_overlay(client, || {
            client.show(&still.image);
            hud.wait_for_window_report(id, &still.expected);
        });
        assert_drawn(display, client, &still.image, is_blended);
    }
    hud.interrupt();
}

#[test]
fn both_methods_read_beneath_overlays() {
    let display = Display::start(1200, 900);
    let client =
        Client::open(&display, TITLE, &screenshots::get_practice_screenshots()[0].image, (40, 40));
    for method in ["native", "xcap"] {
        let mut hud = Hud::start(&display, &format!("[capture]\nmethod = '{method}'"));
        assert_reads_beneath_overlays(&display, &client, &mut hud, client.id, false);
    }
}

#[test]
fn a_region_is_read_without_its_own_overlay() {
    for compositor in [false, true] {
        let mut display = Display::start_unmanaged(1200, 900);
        display.set_compositor(compositor);
        let client = Client::open(
            &display,
            "any title",
            &screenshots::get_practice_screenshots()[0].image,
            (70, 50),
        );
        let ((x, y), (width, height)) = (client.query_position(), client.query_size());
        let mut hud =
            Hud::start(&display, &format!("[capture]\nregion = [{x}, {y}, {width}, {height}]"));
        assert_reads_beneath_overlays(&display, &client, &mut hud, 0, compositor);
        assert_eq!(hud.get_reports(0)[0]["window"], "screen region");
    }
}

#[test]
fn a_region_may_span_several_windows_and_bare_desktop() {
    let display = Display::start(1300, 1000);
    let still = &screenshots::get_practice_screenshots()[0];
    let mut hud = Hud::start(&display, "[capture]\nregion = [50, 20, 1200, 900]");
    hud.wait_for_log("no window lies in the region");
    let _behind = Client::open(&display, "notes", &create_plain_image(700, 500), (0, 0));
    let _table = Client::open(&display, "any title", &still.image, (200, 110));
    hud.wait_for_window_report(0, &still.expected);
    wait_until("the overlay", || {
        display
            .list_visible_overlays()
            .iter()
            .any(|overlay| (overlay.position, overlay.size) == ((50, 20), (1200, 900)))
    });
    hud.interrupt();
}

#[test]
fn a_repainted_but_unchanged_table_is_not_redrawn() {
    let display = Display::start(2100, 900);
    let screenshots = screenshots::get_practice_screenshots();
    let idle = Client::open(&display, TITLE, &screenshots[0].image, (10, 40));
    let busy = Client::open(&display, TITLE, &screenshots[0].image, (1060, 40));
    let mut hud = Hud::start(&display, "");
    // The busy table paces the test, and proves that redraws are detected.
    let play = |still: &Screenshot| {
        busy.show(&still.image);
        hud.wait_for_report(&busy, &still.expected);
    };
    hud.wait_for_report(&idle, &screenshots[0].expected);
    let overlays =
        [&idle, &busy].map(|client| assert_drawn(&display, client, &screenshots[0].image, false));
    play(&screenshots[2]);
    play(&screenshots[0]);
    overlays.iter().for_each(|overlay| display.watch_damage(overlay));
    play(&screenshots[2]);
    display.drain_damaged_windows();
    let lines_before = hud.get_reports(idle.id);

    for still in screenshots.iter().cycle().take(6) {
        idle.show(&screenshots[0].image);
        play(still);
    }
    let (redrawn, lines) = (display.drain_damaged_windows(), hud.get_reports(idle.id));
    assert!(redrawn.contains(&overlays[1].id));
    // If the machine is so loaded that the capture stalls, the overlay is correctly redrawn.
    if !hud.log().contains("stalled") {
        assert!(!redrawn.contains(&overlays[0].id));
        assert_eq!(lines, lines_before);
    }
    hud.interrupt();
}
