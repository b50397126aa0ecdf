//! Input that must not be lost or ignored: filters, notes and times.

use std::fs;

use serde_json::json;
use testkit::retry_until_ok;

use super::rig::{BACKSPACE, SELECT_ALL_AND_DELETE, format_hand, start_server};
use crate::browser::{Browser, Screen};

#[test]
fn a_filter_typed_without_enter_applies_to_the_next_click() {
    let Some(browser) = Browser::start(Screen::Desktop) else { return };
    let server = start_server(|_| {});
    let hands = [format_hand(1), format_hand(2).replace("As Ah", "Qs Qh")].join("\n\n");
    assert_eq!(server.upload("/api/import", hands.as_bytes()).1["imported"], 2);
    browser.open(&server.format_url("/#/hands"));
    browser.wait_for(".hands h2", "2 hands");
    browser.type_text("[name=cards]", "AA");
    browser.click(".exports a[href*='format=text']");
    let export = retry_until_ok("the download", || {
        fs::read_to_string(browser.directory.path().join("hands.txt"))
            .ok()
            .filter(|text| !text.is_empty())
            .ok_or(())
    });
    assert_eq!(export.matches("PokerStars").count(), 1);

    // The list must not be replaced between the press and the release of a slow click.
    browser.wait_for(".hands h2", "1 hand");
    browser.type_text("[name=cards]", &format!("{SELECT_ALL_AND_DELETE}QQ"));
    browser.click_slowly("#sort-pot");
    browser.wait_for("[aria-sort]", "Pot");
    browser.wait_for(".hand-list td:nth-child(5)", "Q");
    assert_eq!(browser.run_script("return location.hash", json!([])), "#/hands?cards=QQ&sort=pot");
}

#[test]
fn undo_restores_the_note_that_was_deleted() {
    let Some(browser) = Browser::start(Screen::Desktop) else { return };
    let server = start_server(|_| {});
    server
        .post("/api/note", &json!({"name": "Bob", "note": "An older and longer note", "was": ""}));
    let wait_for_note = |expected: &str| {
        retry_until_ok("the stored note", || {
            let note = server.get("/api/player?name=Bob").1["note"].take();
            (note == expected).then_some(()).ok_or(note)
        });
    };
    browser.open(&server.format_url("/#/player?name=Bob"));
    for (note, deletion) in [("Limps", SELECT_ALL_AND_DELETE.into()), ("Nit", BACKSPACE.repeat(3))]
    {
        browser.type_text("#note", &format!("\u{e009}a\u{e000}{note}"));
        wait_for_note(note);
        browser.type_text("#note", &deletion);
        wait_for_note("");
        browser.click("#toast .primary");
        wait_for_note(note);
    }
}

#[test]
fn times_and_date_filters_use_the_users_time_zone() {
    const TIME_ZONE: &str = "Asia/Tokyo";
    let Some(browser) = Browser::start(Screen::Desktop) else { return };
    let server = start_server(|command| _ = command.env("TZ", TIME_ZONE));
    browser.set_time_zone(TIME_ZONE);
    let hand = format_hand(1);
    let (header, body) = hand.split_once('\n').unwrap();
    let stakes = header.rsplit_once(" - ").unwrap().0;
    server.upload("/api/import", format!("{stakes} - 2024/03/09 20:05:00 ET\n{body}").as_bytes());
    browser.open(&server.format_url("/#/results?from=2024-03-10&to=2024-03-10"));
    browser.wait_for("td", "2024-03-10 10:05");
    browser.click("a[href*='first=']");
    browser.wait_for(".replay-link", "2024-03-10 10:05");
    assert_eq!(server.get("/api/hands?to=2024-03-09").1["count"], 0);
}
