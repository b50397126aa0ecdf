//! The window of `railbird calibrate` under Xvfb, driven by real mouse and key events.
#![cfg(target_os = "linux")]

#[allow(dead_code, unused_imports, reason = "the rig serves the live HUD's tests too")]
#[path = "../live/rig/mod.rs"]
mod rig;
mod session;

use railbird::demo::{DemoTheme, Game, Step, TITLE};
use railbird::{Config, Field, Frame, Reader};
use serde_json::{Value, json};
use session::Position::{Pixels, Units};
use session::{Session, render_step, start_display};

const THEME_SEED: u64 = 1;

fn is_turn_after_flop(step: &Step) -> bool {
    let has_board = step.table.board.as_ref().read().is_some_and(|board| !board.is_empty());
    has_board && step.table.hero_turn == Field::Read(true)
}

/// Returns two steps with different pots, at which hero is to act after the flop.
fn find_two_steps() -> [Step; 2] {
    let mut steps = Game::new(1).filter(is_turn_after_flop);
    let first = steps.next().unwrap();
    let second = steps.find(|step| step.table.pot != first.table.pot).unwrap();
    [first, second]
}

fn get_pot(step: &Step) -> Value {
    json!(step.table.pot.read())
}

fn parse_numbers(value: &toml::Value) -> Vec<f32> {
    value.clone().try_into().unwrap()
}

/// A skin as a Windows editor saves it, with the pot's zone too high.
const SKIN: &str = "\u{feff}# My table.\r\n[labels] # Amounts.\r\n# Too high at first.\r\n\
    pot = [-130, -170, 130, -140] # Why?\r\nmin_contrast = 85\r\n";

#[test]
fn a_zone_is_dragged_resized_and_nudged_and_the_file_keeps_its_form() {
    let [first, second] = find_two_steps();
    let display = start_display();
    // The second label is deliberately wrong.
    let labels = json!({"frames": {"0.png": {"pot": get_pot(&first)}, "1.png": {"pot": 1}}});
    std::fs::write(display.resolve_path("labels.json"), labels.to_string()).unwrap();
    let mut session = Session::start(&display, &[&first, &second], &[("skins/flat.toml", SKIN)]);
    session.wait_for_reading("/pot", &Value::Null);
    session.wait_for_score("0 right, 2 unread, 0 wrong");

    session.drag(Units(60.0, -155.0), Units(60.0, -114.0));
    session.wait_for_reading("/pot", &get_pot(&first));
    session.wait_for_score("2 found, 0 unread; 1 right, 0 unread, 1 wrong");
    session.wait_for_title("0.png (1 of 2) *");
    session.press_keys("Next");
    session.wait_for_reading("/pot", &get_pot(&second));
    session.press_keys("ctrl+z");
    session.wait_for_reading("/pot", &Value::Null);
    session.wait_for_title("1.png (2 of 2)");
    session.press_keys("ctrl+shift+z");
    session.wait_for_reading("/pot", &get_pot(&second));

    session.zoom_in();
    session.drag(Units(130.0, -114.0), Units(150.0, -114.0));
    let dragged = parse_numbers(&session.save("skins/flat.toml")["labels"]["pot"]);
    let expected = [-130.0, -129.0, 150.0, -99.0];
    assert!(
        dragged
            .iter()
            .zip(expected)
            .all(|(actual, expected_value)| (actual - expected_value).abs() <= 2.0),
        "{dragged:?}"
    );

    session.press_keys("Right Right shift+Up ctrl+Down");
    session.save("skins/flat.toml");
    let [left, top, right, bottom] = dragged[..] else { panic!("{dragged:?}") };
    let nudged = format!("[{}, {}, {}, {}]", left + 2.0, top - 10.0, right + 2.0, bottom - 9.0);
    assert_eq!(
        session.read_file("skins/flat.toml"),
        SKIN.replace("[-130, -170, 130, -140]", &nudged)
    );
    assert_eq!(session.list_files(), ["flat.toml"]);
    session.close(None);
}

#[test]
fn one_seat_is_copied_to_the_others_and_closing_asks_first() {
    let [step, _] = find_two_steps();
    let display = start_display();
    let mut session = Session::start(&display, &[&step], &[]);
    session.wait_for_reading("/pot", &get_pot(&step));
    session.press_keys("2");
    session.click(Units(-200.0, 96.0));
    session.press_keys("ctrl+shift+Left c");
    session.wait_for_title("0.png *");

    session.press_keys("alt+F4");
    session.wait_for_title("Save your changes?");
    session.press_keys("Escape");
    session.wait_for_title("0.png *");
    assert!(session.list_files().is_empty());
    session.close(Some("Return"));

    let built_in: toml::Table = include_str!("../../config/layouts/6-max.toml").parse().unwrap();
    let saved: toml::Table = session.read_file("layouts/6-max.toml").parse().unwrap();
    let width =
        |seat: &toml::Value| parse_numbers(&seat["bet"])[2] - parse_numbers(&seat["bet"])[0];
    let widths: Vec<_> = saved["seats"].as_array().unwrap().iter().map(width).collect();
    assert_eq!(widths, [width(&built_in["seats"][1]) - 10.0; 6]);
    assert_eq!(Vec::from_iter(saved.keys()), ["seats", "version"]);
}

#[test]
fn the_eyedropper_sets_a_range_and_shows_its_mask() {
    let [step, _] = find_two_steps();
    let blue = "[action_buttons]\ncolours = [{ h = [100, 120], s = [200, 255] }]\n";
    let display = start_display();
    let mut session = Session::start(&display, &[&step], &[("skins/flat.toml", blue)]);
    session.wait_for_reading("/pot", &get_pot(&step));
    session.wait_for_reading("/hero_turn", &Value::Null);

    let button = Pixels(1070.0, 880.0);
    session.click(button);
    session.press_keys("e");
    session.click(button);
    session.wait_for_reading("/hero_turn", &json!(true));
    let is_pink = |[red, green, blue, _]: [u8; 4]| red > 200 && green < 100 && blue > 180;
    rig::wait_until("the mask", || is_pink(session.sample_colour(button)));
    assert!(!is_pink(session.sample_colour(Units(-300.0, 0.0))));
    let skin = session.save("skins/flat.toml");
    assert_eq!(skin["action_buttons"]["colours"].as_array().map(Vec::len), Some(1));
    assert_ne!(session.read_file("skins/flat.toml"), blue);
    session.close(None);
}

#[test]
fn a_table_that_is_not_found_is_placed_by_hand_under_a_new_name() {
    let [step, _] = find_two_steps();
    // Only the felt shows, so there are no plates to find the table by.
    let mut felt = render_step(&step);
    for (x, y, pixel) in felt.enumerate_pixels_mut() {
        if ((x as f32 - 545.0) / 434.0).hypot((y as f32 - 399.0) / 200.0) > 1.0 {
            pixel.0 = [40, 44, 56, 255];
        }
    }
    let slim = "[felt]\ncentre = [1.7, 7]\nsize = [1105, 200]\n";
    let display = start_display();
    let mut session =
        Session::start_with_images(&display, &[felt], &[("skins/default.toml", slim)]);
    session.hud.wait_for_log("found: None");
    session.hud.wait_for_log("and a pot; a table needs two plates");
    session.press_keys("p");

    session.press_keys("ctrl+n");
    session.wait_for_title("A new theme");
    session.press_keys("M i n e Return");
    session.wait_for_title("0.png *");
    let opposite_corner = session.to_pixels(Units(1.7 + 552.5, 7.0 + 100.0));
    session.drag(Units(1.7 - 552.5, 7.0 - 100.0), Pixels(545.0 - 434.0, 399.0 - 227.0));
    session.drag(opposite_corner, Pixels(545.0 + 434.0, 399.0 + 227.0));
    session.wait_for_reading("/board", &json!(step.table.board.as_ref().read()));

    let skin = session.save("skins/mine.toml");
    assert_eq!(skin["extends"].as_str(), Some("default"));
    let [width, height] = parse_numbers(&skin["felt"]["size"])[..] else { panic!("{skin}") };
    assert!(width == 1105.0 && (height - 454.0 / 868.0 * width).abs() < 6.0, "{skin}");
    assert_eq!(session.read_file("layouts/mine.toml"), "version = 1\nextends = \"6-max\"\n");
    assert_eq!(session.read_file("skins/default.toml"), slim);
    session.close(None);
}

#[test]
fn an_unknown_theme_opens_with_a_generated_profile_that_is_saved_only_on_request() {
    let theme = DemoTheme::random(THEME_SEED);
    let step = Game::with_seats(1, theme.seats(), 0).unwrap().find(is_turn_after_flop).unwrap();
    let display = start_display();
    let mut session =
        Session::start_with_images(&display, &[step.render_themed_image(&theme, 1090, 900)], &[]);
    session.hud.wait_for_log("found: Some(\"adapted-1, adapted-1\")");
    session.wait_for_reading("/pot", &get_pot(&step));
    session.wait_for_title("0.png *");
    assert!(session.list_files().is_empty());

    session.press_keys("ctrl+z");
    session.wait_for_title("0.png");
    session.hud.wait_for_log("theme detection: found");
    session.press_keys("a");
    session.wait_for_title("0.png *");
    session.save("skins/adapted-1.toml");
    session.close(None);

    let config = Config::load(display.resolve_path(".config/railbird")).unwrap();
    let frame = Frame::open(display.resolve_path("0.png")).unwrap();
    assert_eq!(Reader::new(&config).read_by_profiles(&frame).unwrap().table.pot, step.table.pot);
}

#[test]
fn live_tables_are_read_as_they_change_and_changes_can_be_discarded() {
    let [first, second] = find_two_steps();
    let display = start_display();
    let _behind = rig::Client::open(
        &display,
        "Behind - No Limit Hold'em 1/2 Play Money",
        &render_step(&first),
        (300, 0),
    );
    let table = rig::Client::open(&display, TITLE, &render_step(&first), (0, 0));
    let mut session = Session::start(&display, &[], &[]);
    session.wait_for_reading("/pot", &get_pot(&first));
    table.show(&render_step(&second));
    session.wait_for_reading("/pot", &get_pot(&second));

    session.press_keys("Next");
    session.wait_for_title("Behind");
    session.wait_for_reading("/pot", &get_pot(&first));

    session.drag(Units(60.0, -114.0), Units(60.0, -160.0));
    session.wait_for_reading("/pot", &Value::Null);
    session.close(Some("d"));
    assert!(session.list_files().is_empty());
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let directory = tempfile::tempdir().unwrap();
    let assert_refused = |arguments: &[&str], status, cause: &str| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_railbird"));
        command.current_dir(&directory).env_remove("DISPLAY").args(["calibrate", "--config", "."]);
        let output = command.args(arguments).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
        assert_eq!(output.status.code(), Some(status));
    };
    assert_refused(&["gone.png"], 1, "gone.png: cannot open");
    assert_refused(&[], 1, "no display");
    std::fs::write(directory.path().join("railbird.toml"), "mdoe = 1").unwrap();
    assert_refused(&[], 2, "line 1: unknown key");
}
