//! The Settings view, and the empty views that lead a new user to it.

use std::fs;

use serde_json::{Value, json};
use testkit::retry_until_ok;

use super::rig::{SELECT_ALL_AND_DELETE, TAB, inspect_layout, start_server};
use crate::browser::{Browser, Screen};
use crate::server::Server;

fn write_settings(server: &Server, text: &str) {
    fs::write(server.data_directory.path().join("railbird.toml"), text).unwrap();
}

#[track_caller]
fn wait_for_file(server: &Server, expected: &str) {
    retry_until_ok("the settings file", || {
        let text = fs::read_to_string(server.data_directory.path().join("railbird.toml")).unwrap();
        (text == expected).then_some(()).ok_or(text)
    });
}

/// `pointer` is a JSON pointer into the merged settings.
#[track_caller]
fn wait_for_value(server: &Server, pointer: &str, expected: Value) {
    retry_until_ok(pointer, || {
        let value = server.get("/api/settings").1["values"].pointer(pointer).cloned();
        (value.as_ref() == Some(&expected)).then_some(()).ok_or(value)
    });
}

#[test]
fn each_empty_view_tells_a_new_user_what_to_do() {
    let Some(browser) = Browser::start(Screen::Desktop) else { return };
    let server = start_server(|_| {});
    for (view, selector, expected) in [
        ("nowhere", ".empty", "There is no such view"),
        ("hand?id=1", "#error", "choose one under Hands"),
        ("player?name=Nobody", ".player-details", "no hands with a player of exactly this name"),
        ("now", ".findings", "Save My Hand History"),
        ("hands", ".empty", "No hands yet"),
        ("players", ".empty", "No players yet"),
        ("rejected", ".empty", "No rejected hands"),
        ("", ".empty", "No results yet"),
    ] {
        browser.open(&server.format_url(&format!("/#/{view}")));
        browser.wait_for(selector, expected);
    }
    inspect_layout(&browser, "empty");
    browser.click(".empty .primary");
    browser.wait_for(".import-history", "no import to undo");
    assert!(
        !server.data_directory.path().join("hands.db").exists(),
        "reading must not create a database"
    );
}

#[test]
fn changes_keep_the_files_comments_and_can_be_undone() {
    let Some(browser) = Browser::start(Screen::Desktop) else { return };
    let server = start_server(|_| {});
    let original =
        "# Mine\r\nmode = \"full\" # for now\r\n\r\n[overlay]\r\n# Why not\r\nseat_tags = true\r\n";
    write_settings(&server, original);
    browser.open(&server.format_url("/#/settings"));
    browser.click("#mode [value=basic]");
    let with_basic_mode = original.replace("full", "basic");
    wait_for_file(&server, &with_basic_mode);
    browser.click("[id='overlay.seat_tags']");
    wait_for_file(&server, &with_basic_mode.replace("true", "false"));
    browser.wait_for("#toast", "Show a panel at each seat");
    // Undo updates the controls of a view that was left and opened again.
    browser.click("nav a[href='#/results']");
    browser.wait_for("main[aria-busy=false] h1", "Results");
    browser.go_back();
    browser.wait_for("[id='overlay.seat_tags']:not(:checked)", "");
    browser.click("#toast .primary");
    wait_for_file(&server, &with_basic_mode);
    browser.wait_for("[id='overlay.seat_tags']:checked", "");
    browser.reload();
    browser.wait_for("#mode:has([value=basic]:checked)", "");

    for (key, value) in [
        ("mode", json!("fast")),
        ("profile.skin", json!("none such")),
        ("overlay.seat_tags", json!("\"\nmode = 1")),
        ("overlay", json!(true)),
        ("mode.inner", json!(1)),
    ] {
        assert_eq!(
            server.post("/api/settings", &json!({"key": key, "value": value})).0,
            422,
            "{key}"
        );
    }
    wait_for_file(&server, &with_basic_mode);

    // The server accepts every value that the view offers.
    let list_offered_changes = "return import('./views/setting-definitions.js').then(({ SETTING_GROUPS }) => SETTING_GROUPS
        .flatMap(([, group]) => group).flatMap(({ key, controlType, options = {} }) =>
            controlType === 'choices' ? [{ key, value: Object.keys(options) }]
                : Object.keys(options).map((value) => ({ key, value }))))";
    for change in browser.run_script(list_offered_changes, json!([])).as_array().unwrap() {
        let (status, response) = server.post("/api/settings", change);
        assert_eq!(status, 200, "{change}: {response}");
    }

    write_settings(&server, "mode = ");
    assert_eq!(server.post("/api/settings", &json!({"key": "mode", "value": "full"})).0, 422);
    browser.reload();
    browser.wait_for("#error", "line 1");
    browser.wait_for(".drop-zone", "hand histories");
    wait_for_file(&server, "mode = ");
}

#[test]
fn check_boxes_also_change_the_arranged_seat_layouts() {
    let Some(browser) = Browser::start(Screen::Desktop) else { return };
    let server = start_server(|_| {});
    write_settings(
        &server,
        "[overlay.arranged.6-max]\ntag_figures = ['pfr', 'vpip']\npanel_figures = ['pot']\n",
    );
    let seat_items = "/overlay/arranged/6-max/tag_figures";
    browser.open(&server.format_url("/#/settings"));
    browser.wait_for("[value=three_bet]:indeterminate", "");
    browser.click("[value=vpip]");
    wait_for_value(&server, seat_items, json!(["pfr"]));
    browser.click("[value=three_bet]");
    wait_for_value(&server, seat_items, json!(["pfr", "three_bet"]));
    browser.click("[value=spr]");
    wait_for_value(&server, "/overlay/arranged/6-max/panel_figures", json!(["pot", "spr"]));
    browser.click("[id='overlay.seat_tags']");
    wait_for_value(&server, seat_items, json!([]));
    browser.wait_for("#toast", "Show a panel at each seat");
    browser.click("#toast .primary");
    wait_for_value(&server, seat_items, json!(["pfr", "three_bet"]));
    wait_for_value(&server, "/overlay/seat_tags", json!(true));
}

#[test]
fn a_stale_tab_keeps_the_changes_of_another_tab() {
    let Some(browser) = Browser::start(Screen::Desktop) else { return };
    let server = start_server(|_| {});
    write_settings(&server, "[overlay]\ntag_figures = ['vpip']\n[histories]\nfolders = ['/a']\n");
    browser.open(&server.format_url("/#/settings"));
    browser.wait_for("[value=vpip]:checked", "");
    let change_in_other_tab = |key: &str, value: Value| {
        assert_eq!(server.post("/api/settings", &json!({"key": key, "value": value})).0, 200);
    };
    change_in_other_tab("overlay.tag_figures", json!(["pfr", "vpip"]));
    browser.click("[value=steal]");
    wait_for_value(&server, "/overlay/tag_figures", json!(["pfr", "vpip", "steal"]));
    browser.wait_for("[value=pfr]:checked", "");

    change_in_other_tab("histories.folders", json!(["/a", "/b"]));
    browser.type_text("[id='histories.folders']", &format!("{SELECT_ALL_AND_DELETE}/c{TAB}"));
    wait_for_value(&server, "/histories/folders", json!(["/b", "/c"]));

    browser.wait_for("#toast", "Folders");
    change_in_other_tab("histories.folders", json!(["/d"]));
    browser.click("#toast .primary");
    browser.wait_for("#toast", "cannot be undone");
    wait_for_value(&server, "/histories/folders", json!(["/d"]));
}

#[test]
fn a_shortcut_cannot_be_assigned_to_two_actions() {
    let Some(browser) = Browser::start(Screen::Desktop) else { return };
    let server = start_server(|_| {});
    browser.open(&server.format_url("/#/settings"));
    browser.type_text("[id='keys.quit']", &format!("{SELECT_ALL_AND_DELETE}shift+ctrl+f9{TAB}"));
    browser.wait_for("[role=alert]", "already hides the HUD");
    wait_for_value(&server, "/keys/quit", json!("Ctrl+Shift+F12"));
    for key in ["keys.hide", "keys.quit"] {
        assert_eq!(server.post("/api/settings", &json!({"key": key, "value": "none"})).0, 200);
    }
}
