//! The overlays of several windows: their creation, visibility and removal.

use std::path::PathBuf;

use image::{Rgba, RgbaImage};
use serde_json::json;

use crate::overlay::assert_drawn;
use crate::rig::{Client, Display, Hud, retry_until_ok, wait_until};
use crate::{TITLE, USER, screenshots};

const FRENCH_TITLE: &str = "Donnera III - 100/200 Argent fictif - Connecté en tant que SecretSam";
const RUSSIAN_TITLE: &str = "Альциона - Безлимитный Холдем - Вы вошли как SecretSam";
pub const LOBBY: &str = "PokerStars Lobby - Hold'em - Logged In as SecretSam";

pub fn create_plain_image(width: u32, height: u32) -> RgbaImage {
    RgbaImage::from_pixel(width, height, Rgba([200, 200, 190, 255]))
}

#[test]
fn each_table_has_its_own_overlay_until_it_closes() {
    let display = Display::start(2100, 1600);
    let screenshots = screenshots::get_practice_screenshots();
    let lobby = Client::open(&display, LOBBY, &screenshots[0].image, (1060, 830));
    let blank = Client::open(
        &display,
        "Mira - No Limit Hold'em 1/2 Play Money",
        &create_plain_image(700, 500),
        (10, 830),
    );
    let first = Client::open(&display, FRENCH_TITLE, &screenshots[0].image, (10, 30));
    let mut hud = Hud::start(&display, "");
    hud.wait_for_report(&first, &screenshots[0].expected);
    hud.wait_for_log(&format!("Mira [{:#x}]: waiting: no poker table found", blank.id));

    let second = Client::open(&display, RUSSIAN_TITLE, &screenshots[1].image, (1060, 30));
    assert_eq!(hud.wait_for_report(&second, &screenshots[1].expected)["window"], "Альциона");
    let overlays = [(&first, 0), (&second, 1)]
        .map(|(client, still)| assert_drawn(&display, client, &screenshots[still].image, false));
    assert_eq!(display.list_overlay_windows().len(), 2);
    assert!(display.capture_overlay(&overlays[0]) != display.capture_overlay(&overlays[1]));

    let closed_id = first.id;
    drop(first);
    hud.wait_for_window_report(closed_id, &json!({"error": "closed"}));
    wait_until("its overlay is closed", || display.list_overlay_windows() == [overlays[1].id]);
    hud.interrupt();
    assert!(hud.get_reports(lobby.id).is_empty() && hud.get_reports(blank.id).is_empty());
    assert!(!hud.log().contains(USER) && !hud.output().contains(USER));
}

#[test]
fn a_closed_table_leaks_no_descriptors_or_x11_resources() {
    let display = Display::start(1200, 900);
    let mut hud = Hud::start(&display, "");
    let descriptors = format!("/proc/{}/fd", hud.process.id());
    // The database is opened independently of the tables, so its descriptors are not counted.
    let data_directory = display.resolve_path(".local/share/railbird");
    let is_outside_data_directory = |target: &PathBuf| !target.starts_with(&data_directory);
    let count_resources = || {
        let targets =
            std::fs::read_dir(&descriptors).unwrap().flat_map(|entry| entry?.path().read_link());
        (display.count_resources(&hud.process), targets.filter(is_outside_data_directory).count())
    };
    let mut baseline = None;
    for still in screenshots::get_practice_screenshots().iter().cycle().take(5) {
        let client = Client::open(&display, TITLE, &still.image, (40, 40));
        display.wait_for_overlay(&client);
        let while_open = count_resources();
        drop(client);
        wait_until("the overlay is closed", || display.list_overlay_windows().is_empty());
        retry_until_ok("all resources are released", || match (count_resources(), baseline) {
            (counts, _) if counts.0 >= while_open.0 || counts.1 >= while_open.1 => Err(counts),
            (counts, Some((resources, files))) if counts.0 > resources || counts.1 > files => {
                Err(counts)
            }
            (counts, _) => Ok(*baseline.get_or_insert(counts)),
        });
    }
    hud.interrupt();
}

#[test]
fn a_window_is_selected_by_argument_or_by_title_pattern() {
    let display = Display::start(2100, 900);
    let still = &screenshots::get_practice_screenshots()[0];
    let identified_table = Client::open(&display, TITLE, &still.image, (10, 30));
    let named_window = Client::open(&display, "Mesa Ñandú", &still.image, (1060, 30));
    let id = format!("{:#x}", named_window.id);
    for (arguments, settings) in [
        (&["run", "--json", "--window", "mesa ñandú"][..], ""),
        (&["run", "--json", "--window", &id], ""),
        (&["run", "--json"], "[capture]\ntitles = ['^mesa']\nignored_titles = ['^aquila']"),
    ] {
        let mut hud = Hud::spawn(&mut Hud::create_command(&display, arguments, settings));
        hud.wait_for_report(&named_window, &still.expected);
        display.wait_for_overlay(&named_window);
        hud.interrupt();
        assert!(hud.get_reports(identified_table.id).is_empty(), "{arguments:?}");
    }
}

#[test]
fn the_overlay_hides_while_its_table_is_minimised_or_on_another_workspace() {
    let display = Display::start(1200, 900);
    let screenshots = screenshots::get_practice_screenshots();
    let client = Client::open(&display, TITLE, &screenshots[0].image, (40, 40));
    let mut hud = Hud::start(&display, "");
    display.wait_for_overlay(&client);
    let (minimise, restore) =
        (format!("windowminimize {}", client.id), format!("windowactivate {}", client.id));
    for (hide_command, restore_command, reason, still) in [
        (&*minimise, &*restore, "minimised", &screenshots[1]),
        ("set_desktop 1", "set_desktop 0", "on another workspace", &screenshots[2]),
    ] {
        display.run_xdotool(hide_command);
        hud.wait_for_report(&client, &json!({"error": reason}));
        wait_until("the overlay is hidden", || display.list_visible_overlays().is_empty());
        client.show(&still.image);
        let line_count = hud.get_reports(client.id).len();
        display.run_xdotool(restore_command);
        hud.wait_for_report(&client, &still.expected);
        let mut new_lines = hud.get_reports(client.id).into_iter().skip(line_count);
        let first_table = new_lines.find(|line| line.get("error").is_none()).unwrap();
        assert_eq!(first_table["hero_cards"], still.expected["hero_cards"]);
        assert_drawn(&display, &client, &still.image, false);
    }
    hud.interrupt();
}

#[test]
fn stacked_tables_never_show_each_others_odds() {
    let display = Display::start(1300, 1000);
    let screenshots = screenshots::get_practice_screenshots();
    let below = Client::open(&display, TITLE, &screenshots[0].image, (40, 40));
    let above = Client::open(&display, FRENCH_TITLE, &screenshots[1].image, (70, 70));
    let mut hud = Hud::start(&display, "");
    // An occluded table is still read, and even its first line has its own cards.
    hud.wait_for_report(&below, &screenshots[0].expected);
    assert_eq!(hud.get_reports(below.id)[0]["hero_cards"], screenshots[0].expected["hero_cards"]);
    hud.wait_for_log("covered, so no overlay");

    for (client, still) in
        [(&above, &screenshots[1]), (&below, &screenshots[0]), (&above, &screenshots[1])]
    {
        display.run_xdotool(&format!("windowactivate {}", client.id));
        assert_drawn(&display, client, &still.image, false);
        wait_until("the other overlay is hidden", || display.list_visible_overlays().len() == 1);
    }
    hud.interrupt();
}

#[test]
fn nothing_is_drawn_over_a_small_window_in_front_of_the_table() {
    let display = Display::start(1200, 900);
    let client =
        Client::open(&display, TITLE, &screenshots::get_practice_screenshots()[0].image, (40, 40));
    let mut hud = Hud::start(&display, "");
    let overlay = display.wait_for_overlay(&client);
    // The middle of the widest row, which is well inside the panel.
    let widest_row =
        overlay.shape_rectangles.iter().max_by_key(|part| (part.width, part.height)).unwrap();
    let (x, y) = (
        widest_row.x as u32 + u32::from(widest_row.width / 2),
        widest_row.y as u32 + u32::from(widest_row.height / 2),
    );
    let corner = (overlay.position.0 + x as i32 - 30, overlay.position.1 + y as i32 - 40);
    let dialog = Client::open(&display, "Buy in", &create_plain_image(60, 60), corner);
    wait_until("the overlay excludes the dialog", || {
        !display.wait_for_overlay(&client).iter_points().any(|point| point == (x, y))
    });
    drop(dialog);
    wait_until("the overlay is restored", || {
        display.wait_for_overlay(&client).iter_points().any(|point| point == (x, y))
    });
    hud.interrupt();
}

#[test]
fn another_game_gets_a_note_instead_of_equity_and_a_viewer_is_ignored() {
    let display = Display::start(2100, 900);
    let still = &screenshots::get_practice_screenshots()[0];
    let title = "Aquila II - Pot Limit Omaha 50/100 Play Money - Logged In as SecretSam";
    let viewer = Client::open(&display, "Holiday - 1/24", &still.image, (1060, 30));
    let omaha = Client::open(&display, title, &still.image, (10, 30));
    let directory = display.resolve_path("recording").display().to_string();
    let mut hud = Hud::spawn(&mut Hud::create_command(
        &display,
        &["run", "--json", "--record", &directory],
        "",
    ));
    let line = hud.wait_for_report(&omaha, &still.expected);
    assert!(line["equity"].is_null() && line["required_equity"].is_number(), "{line}");
    assert!(line["note"].as_str().unwrap().starts_with("Omaha has other odds"), "{line}");
    assert_drawn(&display, &omaha, &still.image, false);
    assert_eq!(display.list_overlay_windows().len(), 1);
    hud.interrupt();
    assert!(hud.get_reports(viewer.id).is_empty());

    let arguments = ["replay", "--json", "--no-overlay", &directory];
    let mut replay = Hud::spawn(&mut Hud::create_command(&display, &arguments, ""));
    assert_eq!(replay.wait_for_exit().code(), Some(0), "{}", replay.log());
    replay.wait_for_report(&omaha, &json!({"equity": null, "note": line["note"]}));
}
