//! Which windows are captured, the sites' rules, and the lock of Study.

use std::fs;

use serde_json::{Value, json};
use x11rb::protocol::xproto::{AtomEnum, PropMode};
use x11rb::wrapper::ConnectionExt as _;

use crate::doctor::{find_verdict, run_doctor};
use crate::history_fixture::{HistoryFixture, NAMES, build_expected_player, play_hand};
use crate::rig::{Client, Display, Hud, retry_until_ok};
use crate::tables::create_plain_image;
use crate::{TITLE, screenshots};

pub const SETTINGS_PATH: &str = ".config/railbird/railbird.toml";
/// The log message at a table that is not captured.
pub const WAITING_FOR_HISTORY: &str = "waiting for the history of a hand";
const ACR_TITLE: &str = "Briggsville - No Limit - $0.01 / $0.02 Hold'em (35539941)";

/// A running `railbird serve`.
pub struct PageServer {
    _process: Hud,
    url: String,
}

impl PageServer {
    /// Starts with the settings file as it is.
    pub fn start(display: &Display) -> Self {
        let process = spawn_railbird(display, &["serve", "--port", "0"]);
        let url = retry_until_ok("the page's address", || {
            let output = process.output();
            let url = output.split_whitespace().find(|word| word.starts_with("http://"));
            url.map(String::from).ok_or_else(|| process.log())
        });
        Self { _process: process, url }
    }

    pub fn get_json(&self, route: &str) -> Value {
        let (origin, query) = self.url.rsplit_once('/').unwrap();
        let response = ureq::get(format!("{origin}{route}{query}")).call();
        response.unwrap().body_mut().read_json().unwrap()
    }

    pub fn get_lock_reason(&self) -> Value {
        self.get_json("/api/table")["open"].take()
    }

    /// Lists the names of the windows whose image Now serves.
    pub fn list_served_windows(&self) -> Vec<String> {
        let report = self.get_json("/api/now");
        let windows = report["windows"].as_array().unwrap().iter();
        let served = windows.filter(|window| !window["picture"].is_null());
        served.map(|window| window["name"].as_str().unwrap().into()).collect()
    }
}

/// Runs `railbird` without changing the settings file.
pub fn spawn_railbird(display: &Display, arguments: &[&str]) -> Hud {
    let mut command = display.create_command(env!("CARGO_BIN_EXE_railbird"));
    let pipe = std::process::Stdio::piped;
    Hud::spawn(command.args(arguments).stdout(pipe()).stderr(pipe()))
}

pub fn write_settings(display: &Display, text: &str) {
    fs::create_dir_all(display.resolve_path(".config/railbird")).unwrap();
    fs::write(display.resolve_path(SETTINGS_PATH), text).unwrap();
}

fn set_window_class(display: &Display, client: &Client, class: &str) {
    let (connection, _) = x11rb::connect(Some(&display.name)).unwrap();
    let value = format!("{class}\0{class}\0");
    let (property, kind) = (AtomEnum::WM_CLASS, AtomEnum::STRING);
    let request =
        connection.change_property8(PropMode::REPLACE, client.id, property, kind, value.as_bytes());
    request.unwrap().check().unwrap();
}

#[test]
fn documents_are_not_captured_even_with_the_settings_that_version_0_1_wrote() {
    let display = Display::start(1200, 900);
    let still = &screenshots::get_practice_screenshots()[0];
    let titles = ["Budget 2026/27", "Invoice 1/2", "Bank statement 01/02/2027", "Hold'em notes"];
    // Each shows a table, so a capture would produce a line of JSON and a verdict.
    let documents = titles.map(|title| Client::open(&display, title, &still.image, (40, 40)));
    write_settings(&display, include_str!("data/railbird-0.1.toml"));
    let server = PageServer::start(&display);
    assert_eq!(server.get_lock_reason(), Value::Null);

    let table = Client::open(&display, TITLE, &still.image, (60, 60));
    assert_eq!(server.list_served_windows(), ["Aquila II - No Limit Hold'em 50/100 Play Money"]);
    let mut hud = spawn_railbird(&display, &["run", "--json"]);
    hud.wait_for_report(&table, &still.expected);
    hud.interrupt();
    let report = run_doctor(&display, 0);
    for document in &documents {
        assert_eq!(hud.get_reports(document.id), [] as [Value; 0]);
        assert!(
            find_verdict(&report, document).contains("in no poker client's format"),
            "{report}"
        );
    }
}

#[test]
fn an_image_without_a_table_is_served_only_for_a_window_that_the_user_named() {
    let display = Display::start(1200, 900);
    let _windows = [TITLE, "Mesa"]
        .map(|title| Client::open(&display, title, &create_plain_image(500, 400), (9, 9)));
    write_settings(&display, "capture.titles = ['^mesa']");
    assert_eq!(PageServer::start(&display).list_served_windows(), ["Mesa"]);
}

#[test]
fn stakes_identify_a_table_once_the_window_has_a_clients_class() {
    let display = Display::start(1200, 900);
    let still = &screenshots::get_practice_screenshots()[0];
    let client = Client::open(&display, "Mesa - 50/100", &still.image, (40, 40));
    let mut hud = Hud::start(&display, "");
    hud.wait_for_log("Waiting for a poker table");
    set_window_class(&display, &client, "pokerstars.exe");
    hud.wait_for_report(&client, &still.expected);
    hud.interrupt();
}

#[test]
fn a_sites_rule_is_overridden_by_its_own_key_alone() {
    let display = Display::start(1200, 900);
    let still = &screenshots::get_practice_screenshots()[0];
    let ggpoker = Client::open(&display, "Rush & Cash - $0.01 / $0.02", &still.image, (20, 20));
    let acr = Client::open(&display, ACR_TITLE, &still.image, (40, 40));
    write_settings(&display, "mode = 'full'\ncapture.titles = ['.']\nsites.winamax.mode = 'full'");
    let report = run_doctor(&display, 0);
    assert!(find_verdict(&report, &acr).contains("takes no picture"), "{report}");
    assert!(find_verdict(&report, &ggpoker).contains("allows no HUD"), "{report}");
    assert!(report.contains("ACR forbids live odds: statistics only"), "{report}");
    assert!(report.contains("GGPoker forbids HUDs: nothing is shown"), "{report}");
    assert_eq!(PageServer::start(&display).list_served_windows(), [""; 0]);

    let mut hud = spawn_railbird(&display, &["run", "--json", "--window", "Briggsville"]);
    hud.wait_for_log("ACR forbids live odds: statistics only");
    assert!(hud.get_reports(acr.id).iter().all(|line| line["hero_cards"].is_null()));
    write_settings(&display, "[sites.acr]\nmode = 'full'");
    hud.wait_for_report(&acr, &still.expected);
    hud.interrupt();

    write_settings(&display, "capture.region = [40, 40, 960, 720]");
    assert_eq!(PageServer::start(&display).list_served_windows(), [""; 0]);
}

#[test]
fn study_is_locked_by_a_lobby_by_a_named_window_and_by_a_table_in_the_region() {
    let display = Display::start(1200, 900);
    let still = &screenshots::get_practice_screenshots()[0];
    let server = PageServer::start(&display);
    let wait_for_reason = |expected: Value| {
        retry_until_ok("the lock's reason", || match server.get_lock_reason() {
            reason if reason == expected => Ok(()),
            reason => Err([reason, expected.clone()]),
        });
    };
    for (title, class, site_name) in [
        ("PokerStars Lobby - Logged In as SecretSam", "wine", "PokerStars"),
        ("Cashier", "ACRPoker.exe", "ACR"),
    ] {
        let lobby = Client::open(&display, title, &create_plain_image(300, 200), (40, 40));
        set_window_class(&display, &lobby, class);
        wait_for_reason(site_name.into());
    }

    let table = Client::open(&display, "Mesa", &still.image, (40, 40));
    wait_for_reason(Value::Null);
    let mut hud = spawn_railbird(&display, &["run", "--json", "--window", "mesa"]);
    hud.wait_for_report(&table, &still.expected);
    wait_for_reason("Mesa".into());
    hud.interrupt();
    wait_for_reason(Value::Null);

    for settings in ["capture.region = [0, 0, 1200, 900]", "capture.regio"] {
        write_settings(&display, settings);
        wait_for_reason("in the screen region".into());
    }
}

#[test]
fn a_tournament_name_is_not_taken_for_the_blinds() {
    let display = Display::start(1200, 900);
    let still = &screenshots::get_practice_screenshots()[0];
    let name = "Hot 1/2 Price - Blinds 50/100 - Tournament 3500000001 Table 1";
    let client =
        Client::open(&display, &format!("{name} - Logged In as Sam"), &still.image, (40, 40));
    let mut hud = Hud::start(&display, "");
    let line = hud.wait_for_report(&client, &still.expected);
    assert_eq!(
        (&line["window"], line["figures"]["big_blind"].as_f64()),
        (&json!(name), Some(100.0)),
        "{line}"
    );
    assert!(line["figures"]["m"].is_number(), "{line}");
    hud.interrupt();
}

#[test]
fn a_tournament_whose_name_resembles_blinds_is_linked_to_its_history() {
    let fixture = HistoryFixture::new();
    let (steps, mut record) = play_hand(0, NAMES);
    record.table.name = "3500000001 1".into();
    record.table.kind = history::GameKind::Tournament;
    record.table.tournament = Some(3_500_000_001);
    let title = "Hot 1/2 Price - Blinds 10/20 - Tournament 3500000001 Table 1 - Logged In as You";
    let client = fixture.open_table(title, &steps[0]);
    // In stats mode, only a linked history can supply the names.
    let mut hud = fixture.start_hud("mode = 'stats'\npreferred_seats.pokerstars.6-max = 0");
    hud.wait_for_log(WAITING_FOR_HISTORY);
    fixture.append_history(&record.to_string());
    let mut seats = vec![json!({}); 6];
    seats[1] = build_expected_player(NAMES[1], 1);
    hud.wait_for_report(&client, &json!({"seats": seats}));
    hud.interrupt();
}
