//! Saving and restoring a backup on the page.

use std::fs;

use serde_json::json;
use testkit::retry_until_ok;

use super::rig::{count_hands, format_hand, inspect_layout, start_server};
use crate::browser::{Browser, Screen};
use crate::process::create_client;
use crate::server::read_response;

#[test]
fn a_saved_backup_restores_hands_notes_ranges_and_settings_over_a_damaged_database() {
    let Some(browser) = Browser::start(Screen::Desktop) else { return };
    let source = start_server(|_| {});
    source.upload("/api/import", format_hand(1).as_bytes());
    source.post("/api/note", &json!({"name": "Bob", "note": "Limps", "was": ""}));
    source.post("/api/mark", &json!({"id": "1", "is_marked": true}));
    source.post("/api/study/saved", &json!({"name": "Button", "range": "22+"}));
    source.post("/api/settings", &json!({"key": "mode", "value": "basic"}));
    browser.open(&source.format_url("/#/settings"));
    browser.click("#save-backup");
    let backup_path = retry_until_ok("the download", || {
        let mut paths =
            browser.directory.path().read_dir().unwrap().map(|entry| entry.unwrap().path());
        paths.find(|path| path.extension().is_some_and(|extension| extension == "backup")).ok_or(())
    });

    let destination = start_server(|_| {});
    fs::write(destination.data_directory.path().join("hands.db"), [b'x'; 8192]).unwrap();
    browser.open(&destination.format_url("/#/settings"));
    browser.type_text("#backup-file", backup_path.to_str().unwrap());
    browser.wait_for("dialog", "will be replaced");
    browser.click("dialog .primary");
    browser.wait_for("#backup-status", "Restored 1 hand, 1 note and 1 mark.");
    browser.wait_for("#mode:has([value=basic]:checked)", "");
    inspect_layout(&browser, "restored");
    assert_eq!(destination.get("/api/player?name=Bob").1["note"], "Limps");
    assert_eq!(destination.get("/api/hands?marked=1").1["count"], 1);
    assert_eq!(destination.get("/api/study/saved").1["ranges"], json!({"Button": "22+"}));
}

#[test]
fn a_file_that_is_no_backup_changes_nothing_whatever_its_size() {
    let server = start_server(|_| {});
    server.upload("/api/import", format_hand(1).as_bytes());
    // The last size exceeds the limit on other uploads, which must not apply to a backup.
    for size in [0, 100, 33_000_000] {
        let (status, response) = read_response(
            create_client().put(server.format_url("/api/backup")).send(vec![b'x'; size]),
        );
        assert_eq!(status, 422, "{size}: {response}");
        assert_eq!(count_hands(&server), 1);
    }
}
