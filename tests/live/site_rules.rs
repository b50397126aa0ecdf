//! Each table runs in the mode that its site allows.

use serde_json::json;

use crate::rig::{Client, Display, Hud};
use crate::{TITLE, screenshots};

const ACR_TITLE: &str = "Briggsville - No Limit - $0.01 / $0.02 Hold'em (35539941)";
const GGPOKER_TITLE: &str = "Rush & Cash - $0.01 / $0.02";

#[test]
fn tables_of_three_sites_run_in_their_own_modes() {
    let display = Display::start(3000, 900);
    let screenshots = screenshots::get_practice_screenshots();
    let [pokerstars, acr, ggpoker] = [(TITLE, 10), (ACR_TITLE, 1000), (GGPOKER_TITLE, 1990)]
        .map(|(title, left)| Client::open(&display, title, &screenshots[0].image, (left, 40)));
    let recording = display.resolve_path("frames");
    let mut hud = Hud::spawn(
        Hud::create_command(&display, &["run", "--json", "--record"], "").arg(&recording),
    );
    let report = hud.wait_for_report(&pokerstars, &screenshots[0].expected);
    assert!(report["equity"].is_object() && report.get("site_rule").is_none(), "{report}");
    hud.wait_for_log(&format!("[{:#x}]: ACR", acr.id));
    hud.wait_for_log(&format!("[{:#x}]: GGPoker", ggpoker.id));

    display.capture_settled_overlay(&acr);
    let components = display.wait_for_overlay(&acr).find_components();
    assert!(matches!(components[..], [line] if line.height() < 30), "{components:?}");
    assert_eq!(display.list_visible_overlays().len(), 2, "the GGPoker table has an overlay");
    hud.interrupt();
    let index = std::fs::read_to_string(recording.join("recording.jsonl")).unwrap();
    let was_captured = |client: &Client| index.contains(&format!("\"window\":{},", client.id));
    assert_eq!([&pokerstars, &acr, &ggpoker].map(was_captured), [true, false, false]);
    assert!([acr.id, ggpoker.id].iter().all(|&id| hud.get_reports(id).is_empty()));
}

#[test]
fn site_key_overrides_the_default_mode_of_that_site() {
    let display = Display::start(1200, 900);
    let screenshot = &screenshots::get_practice_screenshots()[0];
    let client = Client::open(&display, ACR_TITLE, &screenshot.image, (40, 40));
    let mut hud = Hud::start(&display, "[sites.acr]\nmode = 'basic'");
    assert_eq!(
        hud.wait_for_report(&client, &screenshot.expected).get("equity"),
        Some(&json!(null))
    );
    hud.interrupt();
}
