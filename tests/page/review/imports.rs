//! Importing hands on the page: the report, rejected hands, undo, and imports that are interrupted.

use std::fs;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use super::rig::{
    NAME, build_command, count_hands, drop_files, format_hand, inspect_layout, start_server,
};
use crate::browser::{Browser, Screen};

/// Replaces `fetch` so that uploads after the first `arguments[0]` never complete.
const BLOCK_UPLOADS: &str = "const send = fetch; let remaining = arguments[0];
    window.fetch = (url, options) =>
        url.includes('/import?') && remaining-- <= 0 ? new Promise(() => {}) : send(url, options)";

fn format_inconsistent_hand(id: u64) -> String {
    format_hand(id).replace("Total pot $220", "Total pot $999")
}

fn format_observed_hand(id: u64) -> String {
    let hand = format_hand(id);
    hand.lines()
        .filter(|line| !line.starts_with("Dealt to"))
        .flat_map(|line| [line, "\n"])
        .collect()
}

#[test]
fn dropped_and_chosen_files_are_imported_and_reported() {
    let Some(browser) = Browser::start(Screen::Desktop) else { return };
    let server = start_server(|_| {});
    browser.open(&server.format_url("/#/settings"));
    browser.click("#import-folders");
    browser.wait_for("#import-report", "No hand histories were found");

    // A drop on another view opens Settings.
    browser.click("nav a[href='#/results']");
    browser.wait_for(".empty", "No results yet");
    drop_files(&browser, json!([["a.txt", format_hand(1)], ["<b>list.txt", "milk, eggs"]]));
    browser.wait_for("#import-report", "Imported 1 hand from 2 files");
    browser.wait_for(".problems", "<b>list.txt");
    browser.wait_for(".import-history", "a.txt");
    inspect_layout(&browser, "settings");
    drop_files(&browser, json!([["empty.txt", ""]]));
    browser.wait_for("#import-report", "Imported 0 hands");

    let path = server.data_directory.path().join("again.txt");
    fs::write(&path, format_hand(1).replace('\n', "\r\n")).unwrap();
    browser.type_text("#files", path.to_str().unwrap());
    browser.wait_for("#import-report", "Imported 0 hands from 1 file. Already stored: 1.");

    // The client modifies a file between its selection and the drop.
    let add_input = "document.body.append(Object.assign(document.createElement('input'), { id: 'selection', type: 'file' }))";
    browser.run_script(add_input, json!([]));
    browser.type_text("#selection", path.to_str().unwrap());
    browser.run_script("return selection.files[0].text()", json!([]));
    let modified_time = SystemTime::now() + Duration::from_secs(60);
    fs::File::options().append(true).open(&path).unwrap().set_modified(modified_time).unwrap();
    let drop_both = "const dataTransfer = new DataTransfer();
        for (const file of [selection.files[0], new File(arguments, 'b.txt')]) dataTransfer.items.add(file);
        document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }))";
    browser.run_script(drop_both, json!([format_hand(1)]));
    browser.wait_for("#import-report", "Already stored: 1. Skipped: 1.");
    browser.wait_for(".problems", "again.txt: it has changed since you chose it");
}

#[test]
fn rejected_and_observed_hands_are_reported_and_an_import_is_undone() {
    let Some(browser) = Browser::start(Screen::Desktop) else { return };
    let server = start_server(|_| {});
    assert_eq!(server.upload("/api/import", format_hand(1).as_bytes()).1["imported"], 1);
    browser.open(&server.format_url("/#/settings"));
    browser.wait_for(".import-history", "1 hand");
    let rejected_hands = Vec::from_iter((100..160).map(format_inconsistent_hand)).join("\n\n");
    drop_files(
        &browser,
        json!([
            ["own.txt", format_hand(2)],
            ["observed.txt", format_observed_hand(3)],
            ["bad.txt", rejected_hands]
        ]),
    );
    browser.wait_for(
        "#import-report",
        "Imported 2 hands from 3 files. Only observed, so not in your results or statistics: 1.",
    );
    assert_eq!(browser.get_texts(".problems li").len(), 60);

    browser.click("nav a[href='#/results']");
    browser.wait_for("#rejected-notice", "leave out 60 hands");
    inspect_layout(&browser, "results-rejected");
    browser.click("#rejected-notice a");
    browser.wait_for(".pager", "1 to 50 of 60");
    browser.wait_for("summary", "bad.txt, line");
    browser.click("summary");
    browser.wait_for("pre", NAME);
    inspect_layout(&browser, "rejected");
    browser.click(".pager a:last-child");
    browser.wait_for(".pager", "51 to 60 of 60");

    // The report survives leaving the view and reloading.
    browser.click("nav a[href='#/settings']");
    browser.reload();
    browser.wait_for("#import-report", "Imported 2 hands from 3 files");
    browser.click(".import-history button");
    browser.click("dialog .cancel");
    assert_eq!(count_hands(&server), 3);
    browser.click(".import-history button");
    browser.wait_for("dialog", "removes 2 hands");
    inspect_layout(&browser, "undo-import");
    browser.click("dialog .primary");
    browser.wait_for("#undo-status", "Removed 2 hands");
    assert_eq!(count_hands(&server), 1);
    assert_eq!(server.post("/api/undo-import", &json!({"id": 99})).0, 404);
}

#[test]
fn an_import_is_announced_on_results_and_continues_after_a_reload() {
    let Some(browser) = Browser::start(Screen::Desktop) else { return };
    let server = start_server(|_| {});
    browser.open(&server.format_url("/#/settings"));
    browser.wait_for(".drop-zone", "");
    browser.run_script(BLOCK_UPLOADS, json!([2]));
    drop_files(
        &browser,
        Value::from_iter((1..=5).map(|id| json!([format!("{id}.txt"), format_hand(id)]))),
    );
    browser.wait_for("#import-report", "file 3 of 5");
    browser.click("nav a[href='#/results']");
    browser.wait_for(".tile.all", "2 hands");
    browser.wait_for("#import-banner", "Totals are incomplete");
    inspect_layout(&browser, "importing");

    browser.reload();
    browser.wait_for(".tile.all", "5 hands");
    browser.click("nav a[href='#/settings']");
    browser.wait_for("#import-report", "Imported 5 hands from 5 files.");
    assert!(browser.get_texts("#import-banner").is_empty());
    browser.wait_for(".import-history li:only-child", "5 hands");
}

#[test]
fn results_follow_an_import_by_another_process() {
    let Some(browser) = Browser::start(Screen::Desktop) else { return };
    let server = start_server(|_| {});
    browser.open(&server.format_url("/#/results"));
    browser.wait_for("main[aria-busy=false] .empty", "No results yet");
    let observe_notice = "const notice = document.querySelector('#import-notice');
        new MutationObserver(() => (window.wasNoticeShown ||= !notice.hidden)).observe(notice, { attributes: true })";
    browser.run_script(observe_notice, json!([]));
    let path = server.data_directory.path().join("hands.txt");
    fs::write(&path, format_hand(1)).unwrap();
    assert!(
        build_command(server.data_directory.path(), "import")
            .arg(path)
            .output()
            .unwrap()
            .status
            .success()
    );
    browser.wait_for(".tile.all", "1 hand");
    assert_eq!(browser.run_script("return window.wasNoticeShown", json!([])), true);
    testkit::wait_until("the notice to disappear", || {
        browser.get_texts("#import-notice").is_empty()
    });
}

#[test]
fn a_directory_typed_just_before_the_click_is_imported() {
    let Some(browser) = Browser::start(Screen::Desktop) else { return };
    let server = start_server(|_| {});
    let directory = server.data_directory.path().join("histories");
    support::files::write_new(&directory.join("a.txt"), format_hand(1)).unwrap();
    browser.open(&server.format_url("/#/settings"));
    browser.type_text("[id='histories.folders']", directory.to_str().unwrap());
    let delay_saves = "const send = fetch;
        window.fetch = async (url, options) => {
            if (url.endsWith('/settings')) await new Promise((resolve) => setTimeout(resolve, 1000));
            return send(url, options);
        }";
    browser.run_script(delay_saves, json!([]));
    browser.click("#import-folders");
    browser.wait_for("#import-report", "Imported 1 hand from 1 file");
}
