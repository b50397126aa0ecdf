//! The Now view and the Study lock, with windows on an X display.

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};
use testkit::{retry_until_ok, wait_until};

use super::desktop::{Client, Display, Hud};
use super::rig::{inspect_layout, start_server};
use crate::browser::{Browser, Screen};
use crate::server::Server;

const TABLE_TITLE: &str = "Aquila II - No Limit Hold'em 50/100 Play Money";
const ACR_TITLE: &str = "Briggsville - No Limit - $0.01 / $0.02 Hold'em (35539941)";

/// The server shares the HUD's home directory, which contains the instance lock.
fn start_server_on(display: &Display) -> Server {
    let display_command = display.create_command("");
    let variables = display_command.get_envs().filter_map(|(name, value)| Some((name, value?)));
    start_server(|command| _ = command.envs(variables))
}

fn write_settings(server: &Server, text: &str) {
    std::fs::write(server.data_directory.path().join("railbird.toml"), text).unwrap();
}

fn render_table() -> RgbaImage {
    let mut steps = railbird::demo::Game::new(1);
    let step = steps.find(|step| step.table.hero_turn == railbird::Field::Read(true)).unwrap();
    image::DynamicImage::from(step.render_frame(960, 720).unwrap().to_image()).into_rgba8()
}

fn render_document() -> RgbaImage {
    RgbaImage::from_pixel(640, 480, Rgba([240, 240, 240, 255]))
}

/// Returns the entry of `/api/now` for `client`.
fn get_window_report(server: &Server, client: &Client) -> Value {
    let id = format!("{:#x}", client.id);
    let report = server.get("/api/now").1;
    let window = report["windows"].as_array().unwrap().iter().find(|window| window["id"] == id);
    window.unwrap_or_else(|| panic!("no window {id} in {report}")).clone()
}

fn request_capture(server: &Server, client: &Client) -> Value {
    let (status, window) =
        server.post("/api/capture-window", &json!({"id": format!("{:#x}", client.id)}));
    assert_eq!(status, 200, "{window}");
    window
}

#[test]
fn a_window_without_a_table_is_served_only_after_a_click_for_it() {
    let Some(browser) = Browser::start(Screen::Desktop) else { return };
    let display = Display::start(1400, 1024);
    let server = start_server_on(&display);
    let budget = Client::open(&display, "Budget 2026/27", &render_document(), (20, 40));
    let invoice = Client::open(&display, "Invoice 1/2", &render_document(), (700, 40));
    assert!(server.get("/api/table").1["open"].is_null());
    let blank_table = Client::open(&display, TABLE_TITLE, &render_document(), (20, 540));
    for client in [&budget, &invoice, &blank_table] {
        assert!(get_window_report(&server, client)["picture"].is_null());
    }

    let _no_hud_table =
        Client::open(&display, "Rush & Cash - $0.01 / $0.02", &render_document(), (700, 540));
    browser.open(&server.format_url("/#/now"));
    browser.wait_for(".site-rule", "GGPoker");
    browser.click("[aria-label='Capture Budget 2026/27']");
    browser.wait_for(".window img", "");
    assert_eq!(browser.get_texts(".window h2"), ["Budget 2026/27"]);
    inspect_layout(&browser, "now-captured");
    assert!(get_window_report(&server, &budget)["picture"].is_null(), "a click applies once");
    assert_eq!(server.post("/api/capture-window", &json!({"id": "0x1"})).0, 404);
    assert_eq!(server.post("/api/capture-window", &json!({"id": "all"})).0, 422);
}

#[test]
fn a_site_or_a_mode_that_forbids_capture_gets_none_even_on_request() {
    let display = Display::start(1400, 1024);
    let server = start_server_on(&display);
    let table_image = render_table();
    let acr_table = Client::open(&display, ACR_TITLE, &table_image, (20, 40));
    for window in [get_window_report(&server, &acr_table), request_capture(&server, &acr_table)] {
        assert!(
            window["site_rule"].as_str().unwrap().contains("ACR forbids live odds"),
            "{window}"
        );
        assert!(window["picture"].is_null() && window["table"].is_null());
    }
    drop(acr_table);

    let table = Client::open(&display, TABLE_TITLE, &table_image, (20, 40));
    assert!(get_window_report(&server, &table)["picture"].is_string());
    // After the valid file come a typo, a truncated save and an empty one.
    for settings in ["mode = 'stats'\n", "mode = 'stats'\nmoed = 1\n", "mode = 'st", ""] {
        write_settings(&server, settings);
        assert!(get_window_report(&server, &table)["picture"].is_null(), "{settings:?}");
        assert!(request_capture(&server, &table)["picture"].is_null(), "{settings:?}");
    }
    write_settings(&server, "mode = 'full'\n");
    assert!(get_window_report(&server, &table)["picture"].is_string());
}

#[test]
fn study_is_locked_by_a_table_and_by_the_lobby_until_they_close() {
    let Some(browser) = Browser::start(Screen::Desktop) else { return };
    let display = Display::start(1400, 1024);
    let server = start_server_on(&display);
    browser.open(&server.format_url("/#/study?range=AA&range=KK&board=2c7d9h"));
    for (title, expected_name) in [(TABLE_TITLE, "Aquila II"), ("PokerStars Lobby", "PokerStars")] {
        browser.wait_for(".status", "Exact");
        let _client = Client::open(&display, title, &render_document(), (20, 40));
        browser.wait_for(".lock", expected_name);
        assert!(browser.get_texts(".hand-grid, .odds").is_empty());
        let spot = json!({"ranges": ["AA", "KK"]});
        let responses =
            ["ranges", "equity"].map(|route| server.post(&format!("/api/study/{route}"), &spot));
        for (status, response) in responses.into_iter().chain([server.get("/api/study/saved")]) {
            assert!(
                status == 423 && response["error"].as_str().unwrap().contains(expected_name),
                "{response}"
            );
        }
        inspect_layout(&browser, "study-locked");
    }
    browser.wait_for(".status", "Exact");
}

#[test]
fn study_is_locked_by_a_window_that_the_user_named_even_if_the_settings_break() {
    let display = Display::start(1400, 1024);
    let server = start_server_on(&display);
    let is_locked = || server.get("/api/table").1["open"].is_string();
    let _table = Client::open(&display, "Home game", &render_table(), (20, 40));
    assert!(!is_locked());
    let mut hud =
        Hud::spawn(&mut Hud::create_command(&display, &["run", "--window", "Home game"], ""));
    wait_until("Study to lock", is_locked);
    hud.interrupt();
    assert!(!is_locked());

    for settings in ["[capture]\ntitles = ['home game']\n", "[capture]\ntitles = ['home", ""] {
        write_settings(&server, settings);
        assert!(is_locked(), "{settings:?}");
    }
    write_settings(&server, "[capture]\ntitles = []\nregion = [0, 0, 1100, 860]\n");
    assert_eq!(server.get("/api/table").1["open"], "in the screen region");
}

#[test]
fn the_demo_serves_practice_hands_and_now_shows_what_is_read() {
    let Some(browser) = Browser::start(Screen::Desktop) else { return };
    let display = Display::start(1280, 1024);
    let server = start_server_on(&display);
    browser.open(&server.format_url("/#/now"));
    browser.wait_for(".advice", "No table was found");
    browser.wait_for(".advice", "The HUD is not running");

    let pinned_profile = "[profile]\nskin = 'pokerstars-classic'";
    let mut hud =
        Hud::spawn(&mut Hud::create_command(&display, &["demo", "--pace", "0"], pinned_profile));
    let url = retry_until_ok("the page's URL", || {
        let log = hud.log();
        log.split_whitespace().find(|word| word.starts_with("http://")).map(String::from).ok_or(log)
    });
    retry_until_ok("the practice hands", || {
        browser.open(&format!("{url}#/results"));
        browser.wait_for(".tile.all, .empty", "");
        browser.get_texts(".tile.all").pop().ok_or(())
    });
    browser.wait_for("#practice", "practice hands");
    inspect_layout(&browser, "practice");
    browser.click("nav a[href='#/now']");
    retry_until_ok("a complete reading", || {
        browser.click("#refresh");
        browser.wait_for("main[aria-busy=false] .findings", "");
        browser
            .get_texts(".window .verdict")
            .pop()
            .filter(|text| text.contains("Every value"))
            .ok_or(())
    });
    browser.wait_for(".window img", "");
    assert!(browser.get_texts(".advice").is_empty());
    inspect_layout(&browser, "now");
    browser.click("nav a[href='#/study']");
    browser.wait_for(".lock", "practice table");
    browser.click("nav a[href='#/settings']");
    browser.click("#save-backup");
    browser.wait_for("#backup-status", "The demo has no backups");
    hud.interrupt();
}

#[test]
fn now_says_why_the_running_hud_draws_nothing() {
    let Some(browser) = Browser::start(Screen::Desktop) else { return };
    let display = Display::start(1400, 1024);
    let server = start_server_on(&display);
    let _table = Client::open(&display, TABLE_TITLE, &render_table(), (20, 40));
    let mut hud = Hud::start(&display, "");
    browser.open(&server.format_url("/#/now"));
    let wait_for_state = |expected: &str| {
        retry_until_ok(expected, || {
            browser.click("#refresh");
            browser.wait_for("main[aria-busy=false] .findings", "");
            let states = browser.get_texts(".hud-state");
            states.iter().any(|state| state.contains(expected)).then_some(()).ok_or(states)
        });
    };
    wait_for_state("The HUD is shown");

    let editor =
        Client::open(&display, "Editor", &RgbaImage::from_pixel(1200, 900, Rgba([255; 4])), (0, 0));
    wait_for_state("another window covers this table");
    drop(editor);
    wait_for_state("The HUD is shown");

    display.run_xdotool("key ctrl+shift+F9");
    wait_for_state("The HUD is hidden. Press Ctrl+Shift+F9");
    inspect_layout(&browser, "now-hidden");

    hud.process.send_signal("STOP");
    wait_for_state("The HUD is suspended");
    hud.process.send_signal("CONT");
    display.run_xdotool("key ctrl+shift+F9");
    wait_for_state("The HUD is shown");
    hud.interrupt();
}
