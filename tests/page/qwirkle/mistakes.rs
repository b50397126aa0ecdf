//! User mistakes on a phone, and network failures.

use std::path::Path;

use serde_json::json;

use super::{
    assert_first_screen, count_visible, open_qwirkle_tab, read_hand, remove_tile, set_tile, tap,
    type_hand, wait_for_count,
};
use crate::browser::{Browser, Screen};
use crate::qwirkle_photos::save_with_occluded_bridge;
use testkit::{find_corpus, retry_until_ok};

/// Delays the page's next photo upload until [`release_upload`].
fn hold_upload(browser: &Browser) {
    let body = "const real = fetch;
        window.fetch = (path, options) => options?.body instanceof Blob
            ? new Promise((go, fail) => { window.fetch = real; window.held = { go, fail }; })
                .then(() => real(path, options))
            : real(path, options)";
    browser.run_script(body, json!([]));
}

/// `outcome` is `go` or `fail`.
fn release_upload(browser: &Browser, outcome: &str) {
    browser.run_script("held[arguments[0]]()", json!([outcome]));
}

/// The cases share a browser, and each starts from an empty table.
#[test]
fn no_mistake_loses_work() {
    let Some(corpus) = find_corpus() else { return };
    let Some((browser, _server)) = open_qwirkle_tab(Screen::Phone) else { return };
    for case in [
        check_occluded_bridge_is_asked_about,
        check_wrong_step_is_rejected_or_undone,
        check_correction_during_upload_is_kept,
        check_undo_during_upload_keeps_its_tiles,
        check_missing_tile_is_asked_about,
        check_failed_upload_is_retried,
        check_double_tap_and_back_change_nothing,
        check_heic_is_explained,
    ] {
        case(&browser, &corpus);
        tap(&browser, "#qwirkle-new-game");
        wait_for_count(&browser, "#qwirkle-screen .tile", 0);
    }
}

fn check_occluded_bridge_is_asked_about(browser: &Browser, corpus: &Path) {
    let photo = browser.directory.path().join("finger.jpg");
    save_with_occluded_bridge(corpus, &photo);
    browser.upload_photo("#qwirkle-board-photo", &photo);
    browser.upload_photo("#qwirkle-hand-photo", &corpus.join("qwirkle/retail/six-clovers.jpg"));
    browser.wait_for("#qwirkle-rank", "Best move, not sure");
    browser.wait_for("#qwirkle-warnings", "may hide a tile at row 1, column 4");
    browser.wait_for("#qwirkle-warnings", "has purple and the board white");
    assert_eq!([".read", ".covered"].map(|kind| count_visible(browser, kind)), [38, 1]);
    assert_first_screen(browser, "qwirkle-covered", &["#qwirkle-question", ".covered", ".to-lay"]);

    remove_tile(browser, "1,4");
    browser.wait_for("#qwirkle-problem", "separate groups");
    browser.wait_for("#qwirkle-question", "Leave out 17 tiles");
    tap(browser, "#qwirkle-undo");
    browser.wait_for("#qwirkle-question", "What lies at row 1, column 4?");
    tap(browser, "#qwirkle-question");
    browser.assert_page_is_healthy("qwirkle-covered-picker");
    tap(browser, "#qwirkle-picker [aria-label='red star4']");
    browser.wait_for("#qwirkle-rank", "Best move · 1 of");
    browser.wait_for("#qwirkle-score", "17 points");
    assert!(!browser.get_texts(".message").concat().contains("may hide"));
}

fn check_wrong_step_is_rejected_or_undone(browser: &Browser, corpus: &Path) {
    let board = corpus.join("qwirkle/table/move-06.jpg");
    type_hand(browser, "red circle, red square");
    wait_for_count(browser, "#qwirkle-hand .tile", 2);
    browser.upload_photo("#qwirkle-hand-photo", &board);
    browser.wait_for("#qwirkle-hand-message.error", "12 tiles, but a hand has at most six");
    assert_first_screen(browser, "qwirkle-wrong-slot", &["#qwirkle-hand-again"]);
    tap(browser, "#qwirkle-hand-again");
    wait_for_count(browser, ".read", 12);
    for (text, cause) in [(" , ", "at least one tile"), (&"red dot, ".repeat(7), "7 tiles")] {
        type_hand(browser, text);
        browser.wait_for("#qwirkle-hand-message.error", cause);
    }
    assert_eq!(read_hand(browser), ["red circle", "red square"]);

    browser.upload_photo("#qwirkle-board-photo", &corpus.join("qwirkle/retail/three-reds.jpg"));
    browser.wait_for("#qwirkle-warnings", "has 3 tiles, but the board had 12");
    browser.wait_for("#qwirkle-warnings", "more tiles may lie outside");
    browser.wait_for("#qwirkle-rank", "not sure");
    assert_eq!(count_visible(browser, ".message.error:not(:empty)"), 0);
    assert_first_screen(browser, "qwirkle-smaller", &["#qwirkle-question"]);
    tap(browser, "#qwirkle-undo");
    wait_for_count(browser, ".read", 12);

    tap(browser, "#qwirkle-clear-board");
    tap(browser, "#qwirkle-clear-hand");
    browser.reload();
    for button in ["undo", "undo", "redo", "undo"] {
        tap(browser, &format!("#qwirkle-{button}"));
    }
    browser.wait_for("#qwirkle-rank", "Best move · 1 of");
    assert_eq!(
        (count_visible(browser, "#qwirkle-table .tile:not(.to-lay *)"), read_hand(browser).len()),
        (12, 2)
    );
}

fn check_correction_during_upload_is_kept(browser: &Browser, corpus: &Path) {
    browser.upload_photo("#qwirkle-board-photo", &corpus.join("qwirkle/table/move-10.jpg"));
    wait_for_count(browser, ".read", 21);
    hold_upload(browser);
    browser.upload_photo("#qwirkle-board-photo", &corpus.join("qwirkle/table/move-20.jpg"));
    browser.wait_for("#qwirkle-board-message.busy", "Reading");
    // The later photo has a row more above, and a column more on the left.
    set_tile(browser, "-1,2", "blue clover");
    release_upload(browser, "go");
    wait_for_count(browser, ".read", 39);
    browser.wait_for("[data-slot='0,3'].corrected[aria-label*='blue clover']", "");

    type_hand(browser, "red star8, blue circle");
    wait_for_count(browser, "#qwirkle-hand .tile", 2);
    hold_upload(browser);
    browser.upload_photo("#qwirkle-hand-photo", &corpus.join("qwirkle/retail/three-reds.jpg"));
    browser.wait_for("#qwirkle-hand-message.busy", "Reading");
    set_tile(browser, "0", "orange star8");
    release_upload(browser, "go");
    wait_for_count(browser, "#qwirkle-hand .tile", 3);
    assert_eq!(read_hand(browser), ["orange star8", "red circle", "red square"]);
}

fn check_undo_during_upload_keeps_its_tiles(browser: &Browser, corpus: &Path) {
    browser.upload_photo("#qwirkle-board-photo", &corpus.join("qwirkle/table/move-03.jpg"));
    wait_for_count(browser, ".read", 8);
    hold_upload(browser);
    browser.upload_photo("#qwirkle-board-photo", &corpus.join("qwirkle/table/move-06.jpg"));
    browser.wait_for("#qwirkle-board-message.busy", "Reading");
    tap(browser, "#qwirkle-undo");
    release_upload(browser, "go");
    wait_for_count(browser, ".read", 12);
}

/// Adds two tiles to the stored table, which the next photo then lacks.
fn check_missing_tile_is_asked_about(browser: &Browser, corpus: &Path) {
    browser.upload_photo("#qwirkle-board-photo", &corpus.join("qwirkle/table/move-03.jpg"));
    wait_for_count(browser, ".read", 8);
    let two_more = "const table = JSON.parse(localStorage['railbird-qwirkle-v1']);
        table.board.push({ row: 6, col: 1, color: 'yellow', shape: 'square' });
        table.board.push({ row: 6, col: 0, color: 'red', shape: 'square' });
        localStorage['railbird-qwirkle-v1'] = JSON.stringify(table)";
    browser.run_script(two_more, json!([]));
    browser.reload();
    wait_for_count(browser, ".read", 10);
    browser.upload_photo("#qwirkle-board-photo", &corpus.join("qwirkle/table/move-06.jpg"));
    browser.wait_for("#qwirkle-question", "What lies at row 6, column 1?");
    assert_eq!([".read", ".covered"].map(|kind| count_visible(browser, kind)), [12, 2]);
    // With no tile in that cell, the cell behind it is disconnected and needs no answer.
    remove_tile(browser, "6,1");
    wait_for_count(browser, ".covered, #qwirkle-question", 0);
}

fn check_failed_upload_is_retried(browser: &Browser, corpus: &Path) {
    hold_upload(browser);
    browser.upload_photo("#qwirkle-board-photo", &corpus.join("qwirkle/table/move-06.jpg"));
    browser.wait_for("#qwirkle-board-message.busy", "Reading");
    release_upload(browser, "fail");
    browser.wait_for("#qwirkle-board-message.error", "does not answer");
    set_tile(browser, "0", "red circle");
    assert_first_screen(browser, "qwirkle-failed", &["#qwirkle-board-again"]);
    tap(browser, "#qwirkle-board-again");
    wait_for_count(browser, ".read", 12);
    assert_eq!(count_visible(browser, ".message.error:not(:empty), #qwirkle-board-again"), 0);
}

fn check_double_tap_and_back_change_nothing(browser: &Browser, corpus: &Path) {
    browser.upload_photo("#qwirkle-board-photo", &corpus.join("qwirkle/table/move-06.jpg"));
    type_hand(browser, "red circle, blue star4");
    browser.wait_for("#qwirkle-rank", "Best move");
    let stored = || browser.run_script("return localStorage['railbird-qwirkle-v1']", json!([]));
    let before = stored();
    // Returns the class of the second tap's target. Both events are created first, so that load
    // cannot separate their timestamps.
    let double_tap = |selector: &str| {
        let body = "const box = document.querySelector(arguments[0]).getBoundingClientRect();
            const [clientX, clientY] = [box.left + box.width / 2, box.top + box.height / 2];
            const options = { clientX, clientY, detail: 1, bubbles: true, cancelable: true };
            return [new MouseEvent('click', options), new MouseEvent('click', options)].map((tap) => {
                const hit = document.elementFromPoint(clientX, clientY);
                hit.dispatchEvent(tap);
                return hit.closest('button')?.className;
            })[1]";
        browser.run_script(body, json!([selector]))
    };
    assert_eq!(double_tap("#qwirkle-hand [data-slot='1']"), "slot");
    assert_eq!((count_visible(browser, "#qwirkle-picker"), stored()), (1, before.clone()));

    browser.go_back();
    wait_for_count(browser, "#qwirkle-picker", 0);
    browser.wait_for("[aria-selected=true]", "Qwirkle");
    tap(browser, "[data-slot='0']");
    tap(browser, "#qwirkle-picker .cancel");
    // Cancel leaves no entry behind in the history.
    retry_until_ok("the picker to leave the history", || {
        match browser.run_script("return history.state", json!([])) {
            serde_json::Value::Null => Ok(()),
            state => Err(state.to_string()),
        }
    });
    assert_eq!(stored(), before);
}

fn check_heic_is_explained(browser: &Browser, _: &Path) {
    let photo = browser.directory.path().join("IMG_0001.HEIC");
    std::fs::write(&photo, b"\0\0\0\x18ftypheic\0\0\0\0mif1heic").unwrap();
    browser.upload_photo("#qwirkle-hand-photo", &photo);
    browser.wait_for("#qwirkle-hand-message.error", "HEIC");
    browser.wait_for("#qwirkle-hand-message.error", "Most Compatible");
    assert_first_screen(browser, "qwirkle-heic", &[]);
}
