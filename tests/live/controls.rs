//! The global shortcuts, the tray menu and the banner.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use regex::Regex;
use serde_json::json;

use crate::faults::start_hud_with_table;
use crate::overlay::assert_drawn;
use crate::rig::{Client, Display, Hud};
use crate::{TITLE, screenshots};
use testkit::{retry_until_ok, wait_until};

/// A private session bus without service activation.
const BUS_CONFIG: &str = r#"<busconfig><listen>ADDRESS</listen><policy context="default">
    <allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>"#;

/// Reads and activates the tray menu over D-Bus, as a desktop panel does.
pub struct TrayClient<'a> {
    display: &'a Display,
    service_name: String,
}

pub fn start_bus(display: &Display) -> Hud {
    let config = display.resolve_path("bus.conf");
    fs::write(&config, BUS_CONFIG.replace("ADDRESS", &display.get_bus_address())).unwrap();
    let mut daemon = display.create_command("dbus-daemon");
    let bus = Hud::spawn(daemon.arg("--config-file").arg(config).stderr(Stdio::null()));
    wait_until("the bus to start", || display.resolve_path("bus").exists());
    bus
}

impl<'a> TrayClient<'a> {
    pub fn new(hud: &Hud, display: &'a Display) -> Self {
        Self { display, service_name: format!("org.kde.StatusNotifierItem-{}-1", hud.process.id()) }
    }

    fn call_method(&self, method: &str, arguments: &[&str]) -> String {
        let mut command = self.display.create_command("dbus-send");
        command.args([
            "--session",
            "--print-reply",
            &format!("--dest={}", self.service_name),
            "/MenuBar",
        ]);
        command.arg(format!("com.canonical.dbusmenu.{method}")).args(arguments);
        String::from_utf8(command.output().unwrap().stdout).unwrap()
    }

    /// Waits for an entry that starts with `label` and has the state `is_checked`. Returns its id.
    #[track_caller]
    fn wait_for_entry(&self, label: &str, is_checked: bool) -> String {
        let checked_pattern = Regex::new(r#""toggle-state"\s+variant\s+int32 1"#).unwrap();
        retry_until_ok(label, || {
            let layout = self.call_method("GetLayout", &["int32:0", "int32:-1", "array:string:"]);
            let entry = layout.split("struct {").find(|text| text.contains(&format!("\"{label}")));
            let entry = entry.filter(|entry| checked_pattern.is_match(entry) == is_checked);
            let id = entry.and_then(|entry| entry.split_whitespace().nth(1)).map(String::from);
            id.ok_or(layout)
        })
    }

    #[track_caller]
    pub fn click_entry(&self, label: &str, is_checked: bool) {
        let id = format!("int32:{}", self.wait_for_entry(label, is_checked));
        self.call_method("Event", &[&id, "string:clicked", "variant:int32:0", "uint32:0"]);
    }
}

#[test]
fn shortcut_toggles_overlay_and_is_reloaded_from_settings() {
    let display = Display::start(1200, 900);
    let (client, mut hud) = start_hud_with_table(&display, "");
    let (screenshots, focus) = (screenshots::get_practice_screenshots(), display.query_focus());
    display.run_xdotool("key ctrl+shift+F9");
    wait_until("the overlay to hide", || display.list_visible_overlays().is_empty());
    client.show(&screenshots[1].image);
    hud.wait_for_report(&client, &screenshots[1].expected);
    assert!(display.list_visible_overlays().is_empty());
    display.run_xdotool("key ctrl+shift+F9");
    assert_drawn(&display, &client, &screenshots[1].image, false);
    assert_eq!(display.query_focus(), focus);

    let keys = "[keys]\nhide = 'ctrl+alt+h'\nquit = 'F8'\narrange = 'F8'";
    fs::write(display.resolve_path(".config/railbird/railbird.toml"), keys).unwrap();
    hud.wait_for_log("The key F8 cannot be used: it is set twice");
    hud.wait_for_report(&client, &screenshots[1].expected);
    display.run_xdotool("key ctrl+shift+F12 ctrl+alt+h");
    wait_until("the new key to work", || hud.log().matches("The overlay is hidden").count() == 2);
    hud.interrupt();
}

#[test]
fn tray_shows_status_and_runs_its_commands() {
    let display = Display::start(1200, 900);
    let _bus = start_bus(&display);
    let mut hud = Hud::start(&display, "# Mine.\nmode = 'full' # for now\n");
    let tray = TrayClient::new(&hud, &display);
    tray.wait_for_entry("Railbird: waiting for a table", false);

    let client =
        Client::open(&display, TITLE, &screenshots::get_practice_screenshots()[0].image, (40, 40));
    display.wait_for_overlay(&client);
    tray.wait_for_entry("Railbird: 1 table", false);
    tray.click_entry("Hide the overlay (Ctrl+Shift+F9)", false);
    tray.wait_for_entry("Railbird: 1 table, hidden", false);
    wait_until("the overlay to hide", || display.list_visible_overlays().is_empty());
    tray.click_entry("Arrange", false);
    tray.wait_for_entry("Arrange", true);
    tray.wait_for_entry("Hide", false);
    display.run_xdotool("key ctrl+shift+F10");
    tray.wait_for_entry("Arrange", false);
    display.wait_for_overlay(&client);

    tray.click_entry("Basic", false);
    hud.wait_for_report(&client, &json!({"hero_turn": true, "equity": null}));
    tray.wait_for_entry("Basic", true);
    let settings =
        fs::read_to_string(display.resolve_path(".config/railbird/railbird.toml")).unwrap();
    assert!(settings.starts_with("# Mine.\nmode = \"basic\" # for now\n"), "{settings}");

    tray.click_entry("Quit", false);
    assert_eq!(hud.wait_for_exit().code(), Some(0), "{}", hud.log());
}

#[test]
fn tray_opens_review_page_or_logs_its_url() {
    let display = Display::start(1200, 900);
    let _bus = start_bus(&display);
    let mut hud = Hud::spawn(
        Hud::create_command(&display, &["run"], "").env("PATH", display.resolve_path("bin")),
    );
    let tray = TrayClient::new(&hud, &display);
    tray.click_entry("Open the review page", false);
    hud.wait_for_log("no browser would start");
    hud.wait_for_log("open http://127.0.0.1:");
    wait_until("the banner", || display.list_visible_overlays().len() == 1);

    let opener = display.resolve_path("bin/xdg-open");
    support::files::write_new(&opener, "#!/bin/sh\necho \"$1\" >\"$HOME/opened\"\n").unwrap();
    fs::set_permissions(opener, fs::Permissions::from_mode(0o755)).unwrap();
    tray.click_entry("Open the review page", false);
    let url = retry_until_ok("the browser start", || {
        fs::read_to_string(display.resolve_path("opened"))
            .ok()
            .filter(|text| text.ends_with('\n'))
            .ok_or(())
    });
    let client: ureq::Agent =
        ureq::Agent::config_builder().proxy(None).max_redirects(0).build().into();
    let sign_in = client.get(url.trim()).call().unwrap();
    let cookie = sign_in.headers()["set-cookie"].to_str().unwrap().split(';').next().unwrap();
    let page = client.get(url.split('?').next().unwrap()).header("cookie", cookie).call();
    assert!(page.unwrap().body_mut().read_to_string().unwrap().contains("Railbird"));
    // Other users can read the browser's command line, so its token is valid only once.
    assert!(matches!(client.get(url.trim()).call(), Err(ureq::Error::StatusCode(403))));

    tray.click_entry("Quit", false);
    assert_eq!(hud.wait_for_exit().code(), Some(0), "{}", hud.log());
}

#[test]
fn rules_warning_is_shown_once_and_does_not_block() {
    let display = Display::start(1200, 900);
    fs::remove_file(display.resolve_path(Display::WARNING_MARKER)).unwrap();
    let mut hud = Hud::start(&display, "");
    hud.wait_for_log("may close your account");
    hud.wait_for_log("Waiting for a poker table");
    let banner = retry_until_ok("the banner", || display.list_visible_overlays().pop().ok_or(()));
    wait_until("its text", || {
        display.capture_screen(&banner).pixels().filter(|pixel| pixel[0] > 200).count() > 1000
    });
    let still = &screenshots::get_practice_screenshots()[0];
    let client = Client::open(&display, TITLE, &still.image, (40, 140));
    hud.wait_for_report(&client, &still.expected);
    display.run_xdotool("key ctrl+shift+F12");
    assert_eq!(hud.wait_for_exit().code(), Some(0), "{}", hud.log());

    wait_until("the overlays to close", || display.list_overlay_windows().is_empty());
    let mut hud = Hud::start(&display, "");
    display.wait_for_overlay(&client);
    assert_eq!(display.list_overlay_windows().len(), 1);
    assert!(!hud.log().contains("account"), "{}", hud.log());
    hud.interrupt();
}

#[test]
fn notify_shows_banner_on_start_and_on_failure() {
    let display = Display::start(1200, 900);
    for settings in ["", "mode = 'none'"] {
        let hud = Hud::spawn(&mut Hud::create_command(&display, &["run", "--notify"], settings));
        wait_until("the banner", || display.list_visible_overlays().len() == 1);
        drop(hud);
        wait_until("the banner to go", || display.list_overlay_windows().is_empty());
    }
}
