//! Between two turns: drawn tiles are added, missing tiles are asked about, and no turn scores twice.

use serde_json::json;

use super::{
    assert_first_screen, count_visible, open_qwirkle_tab, remove_tile, set_tile, tap, type_hand,
    wait_for_advice, wait_for_count, wait_for_hand,
};
use crate::browser::{Browser, Screen};
use testkit::find_corpus;

/// The tiles that remain after [`play_opening`].
const HELD: [&str; 3] = ["blue clover", "green star8", "blue diamond"];

/// Plays three red tiles for three points.
fn play_opening(browser: &Browser) {
    type_hand(browser, "red circle, red square, red star4, blue clover, green star8, blue diamond");
    browser.wait_for("#qwirkle-score", "3 points");
    tap(browser, "#qwirkle-play");
    wait_for_hand(browser, &HELD);
}

#[test]
fn drawn_tiles_are_added_to_the_tiles_still_held() {
    let Some((browser, _server)) = open_qwirkle_tab(Screen::Phone) else { return };
    play_opening(&browser);
    // Neither a change to the board nor a reload ends the draw.
    set_tile(&browser, "0,3", "red clover");
    browser.reload();
    browser.wait_for("#qwirkle-typed button", "Add");
    type_hand(&browser, "yellow circle, blue clover");
    let five = [&HELD[..], &["yellow circle", "blue clover"]].concat();
    wait_for_hand(&browser, &five);

    type_hand(&browser, "orange circle, orange square");
    browser.wait_for("#qwirkle-hand-message.error", "You still hold 5 tiles");
    assert_first_screen(&browser, "qwirkle-too-many-drawn", &["#qwirkle-hand-again"]);
    wait_for_hand(&browser, &five);
    tap(&browser, "#qwirkle-hand-again");
    wait_for_hand(&browser, &["orange circle", "orange square"]);

    let whole =
        ["red", "orange", "yellow", "green", "blue", "purple"].map(|hue| format!("{hue} star8"));
    type_hand(&browser, &whole.join(", "));
    wait_for_hand(&browser, &whole.each_ref().map(String::as_str));
}

#[test]
fn photo_of_the_drawn_tiles_is_added_too() {
    let Some(corpus) = find_corpus() else { return };
    let Some((browser, _server)) = open_qwirkle_tab(Screen::Phone) else { return };
    play_opening(&browser);
    browser.upload_photo("#qwirkle-hand-photo", &corpus.join("qwirkle/retail/three-reds.jpg"));
    wait_for_hand(&browser, &[HELD, ["red star8", "red circle", "red square"]].concat());
}

#[test]
fn one_turn_is_scored_once() {
    let Some((browser, _server)) = open_qwirkle_tab(Screen::Phone) else { return };
    let assert_play_is_disabled = || {
        browser.wait_for("#qwirkle-rank", "· 1 of");
        wait_for_advice(&browser);
        assert_eq!(count_visible(&browser, "#qwirkle-play:disabled"), 1);
    };
    play_opening(&browser);
    type_hand(&browser, "red clover, red diamond, yellow circle");
    wait_for_count(&browser, "#qwirkle-hand .tile", 6);
    assert_play_is_disabled();
    assert_first_screen(&browser, "qwirkle-scored", &["#qwirkle-next-turn"]);
    browser.reload();
    assert_play_is_disabled();
    assert_eq!(browser.get_texts("#qwirkle-total"), ["3"]);

    // Another player's tile begins the next turn, and so does the button if they all pass.
    set_tile(&browser, "0,3", "red star8");
    tap(&browser, "#qwirkle-play");
    browser.wait_for("#qwirkle-turns", "3 + ");
    assert_play_is_disabled();
    tap(&browser, "#qwirkle-next-turn");
    browser.wait_for("#qwirkle-play:enabled", "");
}

#[test]
fn turn_scored_in_an_earlier_release_is_not_scored_again() {
    let Some((browser, _server)) = open_qwirkle_tab(Screen::Desktop) else { return };
    let stored = json!({
        "photo": null, "covered": [], "scores": [2], "bagEmpty": false, "justPlayed": true,
        "board": [{"row": 0, "col": 0, "color": "red", "shape": "circle", "corrected": true}],
        "hand": [{"color": "red", "shape": "clover"}],
    });
    browser.run_script(
        "localStorage['railbird-qwirkle-v1'] = arguments[0]",
        json!([stored.to_string()]),
    );
    browser.reload();
    browser.wait_for("#qwirkle-score", "2 points");
    assert_eq!(count_visible(&browser, "#qwirkle-play:disabled"), 1);
}

#[test]
fn retake_with_fewer_tiles_asks_about_each_missing_one() {
    let Some(photos) = find_corpus().map(|corpus| corpus.join("qwirkle/table")) else { return };
    let Some((browser, _server)) = open_qwirkle_tab(Screen::Phone) else { return };
    let upload = |name: &str, read_count| {
        browser.upload_photo("#qwirkle-board-photo", &photos.join(name));
        wait_for_count(&browser, ".read", read_count);
    };
    upload("move-10.jpg", 21);
    upload("move-06.jpg", 12);
    wait_for_count(&browser, ".covered", 9);
    // An unanswered cell survives a further retake, even of less than half of the board.
    upload("move-03.jpg", 8);
    wait_for_count(&browser, ".covered", 13);
    browser.wait_for("#qwirkle-question", "What lies at");
    assert_first_screen(&browser, "qwirkle-missing", &["#qwirkle-keep"]);
    tap(&browser, "#qwirkle-question");
    browser.wait_for("#qwirkle-picker", "The board had the");
    browser.assert_page_is_healthy("qwirkle-missing-picker");
    tap(&browser, "#qwirkle-picker [aria-current=true]");
    browser.wait_for("#qwirkle-keep", "Keep the 12 tiles");
    tap(&browser, "#qwirkle-keep");
    wait_for_count(&browser, "#qwirkle-table .tile", 21);
    wait_for_advice(&browser);
    assert_eq!(count_visible(&browser, ".covered, .impossible, #qwirkle-question"), 0);

    // A tile that was entered by a tap or a move is asked about too.
    tap(&browser, "#qwirkle-new-game");
    upload("move-03.jpg", 8);
    set_tile(&browser, "6,1", "yellow square");
    upload("move-06.jpg", 12);
    browser.wait_for("#qwirkle-question", "What lies at row 6, column 1?");
    remove_tile(&browser, "6,1");
    wait_for_count(&browser, ".covered, #qwirkle-question", 0);
}
