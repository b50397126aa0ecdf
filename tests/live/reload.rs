//! Config files that are saved while the HUD runs.

use std::fs;

use railbird::Field;
use railbird::demo::Game;
use serde_json::json;

use crate::overlay::assert_drawn;
use crate::rig::{Client, Display, Hud, wait_until};
use crate::{TITLE, screenshots};

/// Writes a temporary file and renames it, as many editors do.
fn save_config_file(display: &Display, name: &str, text: &str) {
    let path = display.resolve_path(".config/railbird").join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path.with_extension("new"), text).unwrap();
    fs::rename(path.with_extension("new"), path).unwrap();
}

#[test]
fn a_save_takes_effect_even_in_a_directory_that_is_created_later() {
    let display = Display::start(2100, 900);
    let still = &screenshots::get_practice_screenshots()[0];
    let identified_table = Client::open(&display, TITLE, &still.image, (10, 30));
    let named_window = Client::open(&display, "Mesa", &still.image, (1060, 30));
    let mut command = Hud::create_command(&display, &["run", "--json"], "");
    fs::remove_dir_all(display.resolve_path(".config/railbird")).unwrap();
    let mut hud = Hud::spawn(&mut command);
    assert!(hud.wait_for_report(&identified_table, &still.expected)["equity"].is_object());

    save_config_file(&display, "railbird.toml", "\u{feff}mode = 'basic'\r\n");
    hud.wait_for_report(&identified_table, &json!({"hero_turn": true, "equity": null}));
    save_config_file(&display, "railbird.toml", "[profile]\nhero_seat = 'none'");
    hud.wait_for_report(&identified_table, &json!({"hero_seat": null}));
    save_config_file(
        &display,
        "railbird.toml",
        "[capture]\ntitles = ['^mesa']\nignored_titles = ['^aquila']\nmethod = 'xcap'",
    );
    hud.wait_for_report(&identified_table, &json!({"error": "closed"}));
    assert!(hud.wait_for_report(&named_window, &still.expected)["equity"].is_object());

    save_config_file(&display, "templates/templates.toml", "version = 99");
    hud.wait_for_log("templates.toml, line 1: expected version = 1");
    hud.interrupt();
}

#[test]
fn a_bad_edit_shows_a_notice_and_keeps_the_last_good_config() {
    const HIDDEN_SETTINGS: &str = "[overlay]\nbetween_turns = 'hidden'\n";
    let display = Display::start(1200, 900);
    let idle_image = Game::new(1).find(|step| step.table.hero_turn == Field::Read(false));
    let (idle_image, hero_turn) =
        (idle_image.unwrap().render_image(960, 720), &screenshots::get_practice_screenshots()[0]);
    let client = Client::open(&display, TITLE, &idle_image, (40, 40));
    let mut hud = Hud::start(&display, "");
    display.wait_for_overlay(&client);
    save_config_file(&display, "railbird.toml", &format!("mode = 'basic'\n{HIDDEN_SETTINGS}"));
    hud.wait_for_log("The config is reloaded");
    wait_until("the overlay is hidden", || display.list_visible_overlays().is_empty());

    save_config_file(&display, "railbird.toml", "\u{feff}[overlay]\r\n\r\nseat_tagß = “no”\r\n");
    hud.wait_for_log("railbird.toml, line 3: ");
    let notice_pixel_count =
        assert_drawn(&display, &client, &idle_image, false).iter_points().count();
    client.show(&hero_turn.image);
    assert!(hud.wait_for_report(&client, &hero_turn.expected)["equity"].is_null());
    wait_until("the main panel is drawn", || {
        display.wait_for_overlay(&client).iter_points().count() > notice_pixel_count + 5000
    });
    let mut screenshot =
        display.capture_screen(&assert_drawn(&display, &client, &hero_turn.image, false));
    screenshot.pixels_mut().for_each(|pixel| pixel[3] = u8::MAX);
    screenshot.save(concat!(env!("CARGO_TARGET_TMPDIR"), "/notice.png")).unwrap();

    client.show(&idle_image);
    save_config_file(&display, "railbird.toml", HIDDEN_SETTINGS);
    wait_until("the notice is removed", || display.list_visible_overlays().is_empty());
    hud.interrupt();
}
