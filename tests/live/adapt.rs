//! Tables in a theme that has no profile.

use std::fs;
use std::path::{Path, PathBuf};

use image::{Rgba, RgbaImage};
use railbird::Field;
use railbird::demo::{DemoTheme, Game};
use serde_json::json;

use crate::TITLE;
use crate::overlay::assert_drawn;
use crate::rig::{Client, Display, Hud, wait_until};
use crate::screenshots::Screenshot;

const THEME_SEED: u64 = 1;
const ADAPTING: &str = "adapting to the theme";

/// Hero's first turn with that many cards on the board.
fn create_turn(board: usize) -> Screenshot {
    let theme = DemoTheme::random(THEME_SEED);
    let step = (Game::with_seats(1, theme.seats(), 0).unwrap())
        .filter(|step| step.table.hero_turn == Field::Read(true))
        .find(|step| step.table.board.as_ref().read().map(Vec::len) == Some(board))
        .unwrap();
    let table = &step.table;
    let expected = json!({
        "max_seats": theme.seats(),
        "hero_turn": true,
        "hero_cards": table.hero_cards().read(),
        "board": table.board.as_ref().read(),
        "pot": table.pot.read(),
        "to_call": table.to_call().read(),
    });
    Screenshot { image: step.render_themed_image(&theme, 1090, 800), expected }
}

fn list_skins(directory: &Path) -> Vec<PathBuf> {
    directory
        .join("skins")
        .read_dir()
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path())
        .collect()
}

#[test]
fn the_hud_adapts_to_a_random_theme_and_still_has_it_after_a_restart() {
    let display = Display::start(1200, 900);
    let (preflop, flop, directory) =
        (create_turn(0), create_turn(3), display.resolve_path(".config/railbird"));
    let client = Client::open(&display, TITLE, &preflop.image, (40, 40));
    let mut command = Hud::create_command(&display, &["run", "--json"], "");
    fs::remove_dir_all(&directory).unwrap();
    let mut hud = Hud::spawn(&mut command);
    hud.wait_for_log(ADAPTING);
    hud.wait_for_log("made the profile");
    hud.wait_for_report(&client, &preflop.expected);
    assert_eq!(hud.get_reports(client.id)[0]["adaptation"]["state"], "saved");
    client.show(&flop.image);
    assert!(hud.wait_for_report(&client, &flop.expected)["equity"].is_object());
    let mut image = display.capture_screen(&assert_drawn(&display, &client, &flop.image, false));
    image.pixels_mut().for_each(|pixel| pixel[3] = u8::MAX);
    image.save(concat!(env!("CARGO_TARGET_TMPDIR"), "/adapted.png")).unwrap();
    hud.interrupt();
    assert!(!hud.log().contains("reloaded"), "{}", hud.log());
    assert_eq!(list_skins(&directory).len(), 1);

    let mut hud = Hud::start(&display, "");
    hud.wait_for_report(&client, &flop.expected);
    hud.interrupt();
    assert!(hud.get_reports(client.id)[0]["adaptation"].is_null());
    assert!(!hud.log().contains("made the profile"), "{}", hud.log());

    let mut doctor = Hud::spawn(&mut Hud::create_command(&display, &["doctor"], ""));
    doctor.wait_for_exit();
    let name = list_skins(&directory)[0].file_stem().unwrap().display().to_string();
    let lists_it = |line: &str| line.contains(" adapted ") && line.contains(&name);
    assert!(doctor.output().lines().any(lists_it), "{}", doctor.output());
}

#[test]
fn a_profile_that_cannot_be_saved_lasts_for_the_run_and_a_replay_saves_none() {
    let display = Display::start(1200, 900);
    let (flop, directory) = (create_turn(3), display.resolve_path(".config/railbird"));
    let client = Client::open(&display, TITLE, &flop.image, (40, 40));
    let recording = display.resolve_path("recording").display().to_string();
    let mut command = Hud::create_command(&display, &["run", "--json", "--record", &recording], "");
    // A link that leads nowhere, since permissions do not stop root.
    fs::remove_dir_all(&directory).unwrap();
    std::os::unix::fs::symlink(display.resolve_path("gone/for/good"), &directory).unwrap();
    let mut hud = Hud::spawn(&mut command);
    hud.wait_for_log("cannot save it: the config folder cannot be written");
    hud.wait_for_report(&client, &flop.expected);
    assert_eq!(hud.get_reports(client.id)[0]["adaptation"]["state"], "unsaved");
    hud.interrupt();

    fs::remove_file(&directory).unwrap();
    let arguments = ["replay", "--json", "--no-overlay", &recording];
    let mut replay = Hud::spawn(&mut Hud::create_command(&display, &arguments, ""));
    assert_eq!(replay.wait_for_exit().code(), Some(0), "{}", replay.log());
    replay.wait_for_report(&client, &flop.expected);
    assert_eq!(directory.read_dir().unwrap().count(), 1, "only the settings");
}

#[test]
fn the_demo_adapts_without_touching_the_users_directory() {
    let display = Display::start(1280, 1024);
    let (theme, directory) = (THEME_SEED.to_string(), display.resolve_path(".config/railbird"));
    let arguments = ["demo", "--json", "--look", &theme, "--pace", "0"];
    let mut hud = Hud::spawn(&mut Hud::create_command(&display, &arguments, ""));
    hud.wait_for_log("for this run only");
    wait_until("the table be read", || hud.output().contains("\"pot\":150"));
    hud.interrupt();
    assert_eq!(directory.read_dir().unwrap().count(), 1, "only the settings");
}

#[test]
fn a_window_that_is_no_table_is_searched_again_only_when_it_changes() {
    let display = Display::start(1200, 900);
    let stripes = |width: u32| {
        RgbaImage::from_fn(700, 500, |x, _| Rgba([(x / width % 2 * 200) as u8, 90, 90, 255]))
    };
    let client = Client::open(&display, TITLE, &stripes(50), (40, 40));
    let mut hud = Hud::start(&display, "");
    let count_detections = |hud: &Hud| hud.log().matches(ADAPTING).count();
    hud.wait_for_log(ADAPTING);
    wait_until("the notice go", || display.list_visible_overlays().is_empty());
    // Drawn again and again, for longer than the first pause.
    for _ in 0..12 {
        client.show(&stripes(50));
        std::thread::sleep(std::time::Duration::from_millis(250));
    }
    assert_eq!(count_detections(&hud), 1);
    client.show(&stripes(80));
    wait_until("a second detection", || count_detections(&hud) == 2);
    hud.interrupt();
    assert!(
        hud.output().is_empty() && list_skins(&display.resolve_path(".config/railbird")).is_empty()
    );
}
