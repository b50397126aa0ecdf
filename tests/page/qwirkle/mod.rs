//! The Qwirkle tab and its routes.

mod game;
mod mistakes;
mod turns;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::codecs::jpeg::JpegEncoder;
use serde_json::{Value, json};

use crate::browser::{Browser, Screen};
use crate::server::Server;
use testkit::{find_corpus, retry_until_ok};

/// WebDriver's key, since Firefox takes no line feed for it.
const ENTER: char = '\u{e007}';

fn open_qwirkle_tab(screen: Screen) -> Option<(Browser, Server)> {
    let (browser, server) = (Browser::start(screen)?, Server::start());
    browser.open(&server.format_url("/#qwirkle"));
    browser.wait_for("#qwirkle-hand .slot", "+");
    Some((browser, server))
}

/// Waits for the moves, whose arrival redraws the board and would swallow a tap.
#[track_caller]
fn wait_for_advice(browser: &Browser) {
    browser.wait_for("#qwirkle-panel[aria-busy=false]", "");
}

/// Taps `selector`, and retries if the page ignored the tap as the second of a double tap.
#[track_caller]
fn tap(browser: &Browser, selector: &str) {
    retry_until_ok("the tap to be accepted", || {
        wait_for_advice(browser);
        let note = "window.lastTap = null;
            addEventListener('click', (tap) => window.lastTap = tap, { capture: true, once: true })";
        browser.run_script(note, json!([]));
        browser.click(selector);
        let is_ignored = browser.run_script("return lastTap?.defaultPrevented", json!([])) != false;
        if is_ignored { Err(format!("{selector} takes no tap")) } else { Ok(()) }
    });
}

/// Taps a cell such as `2,1` or a hand slot such as `0`, and then picks `tile`.
fn set_tile(browser: &Browser, slot: &str, tile: &str) {
    tap(browser, &format!("[data-slot='{slot}']"));
    tap(browser, &format!("#qwirkle-picker [aria-label='{tile}']"));
}

fn remove_tile(browser: &Browser, slot: &str) {
    tap(browser, &format!("[data-slot='{slot}']"));
    tap(browser, "#qwirkle-picker .remove");
}

fn type_hand(browser: &Browser, text: &str) {
    browser.run_script("document.querySelector('#qwirkle-typed').reset()", json!([]));
    browser.type_text("#qwirkle-typed input", &format!("{text}{ENTER}"));
}

fn count_visible(browser: &Browser, selector: &str) -> usize {
    browser.get_texts(selector).len()
}

#[track_caller]
fn wait_for_count(browser: &Browser, selector: &str, expected: usize) {
    retry_until_ok("the element count", || match count_visible(browser, selector) {
        found if found == expected => Ok(()),
        found => Err(format!("{found} of {selector}; {:?}", browser.get_texts(".message"))),
    });
}

fn read_hand(browser: &Browser) -> Vec<String> {
    let body = "return [...document.querySelectorAll('#qwirkle-hand .slot:has(.tile)')]
        .map((slot) => slot.getAttribute('aria-label').split(',')[0])";
    serde_json::from_value(browser.run_script(body, json!([]))).unwrap()
}

#[track_caller]
fn wait_for_hand(browser: &Browser, tiles: &[&str]) {
    retry_until_ok("the hand", || match read_hand(browser) {
        held if held == tiles => Ok(()),
        held => Err(format!("the hand is {held:?}")),
    });
}

/// Asserts that the move, every message and the elements of `more` are visible without scrolling.
#[track_caller]
fn assert_first_screen(browser: &Browser, name: &str, more: &[&str]) {
    assert_eq!(browser.run_script("return scrollY", json!([])), 0, "{name}");
    browser.wait_until_in_view(&[&["#qwirkle-advice-card"], more].concat());
    browser.assert_page_is_healthy(name);
}

#[track_caller]
fn assert_move_in_view(browser: &Browser) {
    let body = "const view = document.querySelector('#qwirkle-table'), frame = view.getBoundingClientRect();
        const boxes = [...view.querySelectorAll('.to-lay')].map((slot) => slot.getBoundingClientRect());
        return view.scrollWidth > view.clientWidth && boxes.length > 0 && boxes.every((box) => Math.min(
            box.left - frame.left, frame.right - box.right, box.top - frame.top, frame.bottom - box.bottom) > -1)";
    assert_eq!(browser.run_script(body, json!([])), true);
}

#[test]
fn two_photos_give_moves_that_follow_corrections_and_survive_a_reload() {
    let Some(photos) = find_corpus().map(|corpus| corpus.join("qwirkle")) else { return };
    let Some((browser, _server)) = open_qwirkle_tab(Screen::Phone) else { return };
    browser.assert_page_is_healthy("qwirkle-start");
    browser.upload_photo("#qwirkle-board-photo", &photos.join("table/move-20.jpg"));
    browser.upload_photo("#qwirkle-hand-photo", &photos.join("retail/six-clovers.jpg"));
    browser.wait_for("#qwirkle-score", "17 points");
    browser.wait_for("#qwirkle-warnings", "has purple and the board white");
    assert_eq!(
        [".read", "#qwirkle-table .to-lay"].map(|kind| count_visible(&browser, kind)),
        [39, 6]
    );
    assert_first_screen(&browser, "qwirkle-best", &["#qwirkle-table"]);

    let best = browser.get_texts("#qwirkle-lay");
    assert!(best[0].contains("red clover at row 0, column 4"), "{best:?}");
    tap(&browser, "#qwirkle-next");
    browser.wait_for("#qwirkle-rank", "As good · 2 of 20");
    assert_ne!(browser.get_texts("#qwirkle-lay"), best);
    tap(&browser, "#qwirkle-zoom");
    tap(&browser, "#qwirkle-previous");
    assert_eq!(browser.get_texts("#qwirkle-lay"), best);
    for _ in 0..12 {
        assert_move_in_view(&browser);
        tap(&browser, "#qwirkle-next");
    }
    set_tile(&browser, "0", "green clover");
    browser.wait_for("#qwirkle-rank", "Best move");
    assert_move_in_view(&browser);
    assert_first_screen(&browser, "qwirkle-zoom", &[".to-lay"]);

    set_tile(&browser, "0,1", "blue square");
    browser
        .wait_for("#qwirkle-problem", "The board is impossible: the blue square (row 0, column 1)");
    assert_eq!([".impossible", ".to-lay"].map(|kind| count_visible(&browser, kind)), [2, 0]);
    browser.assert_page_is_healthy("qwirkle-impossible");
    remove_tile(&browser, "0,1");
    set_tile(&browser, "0,4", "red diamond");
    browser.reload();
    browser.wait_for("#qwirkle-rank", "Best move");
    assert_ne!(browser.get_texts("#qwirkle-lay"), best);
    assert_eq!(
        [".read", "#qwirkle-table image"].map(|kind| count_visible(&browser, kind)),
        [38, 1]
    );
    remove_tile(&browser, "0,4");
    set_tile(&browser, "0,1", "white square");
    browser.wait_for("#qwirkle-lay", &best[0]);

    let bare = browser.directory.path().join("bare.png");
    image::RgbImage::new(320, 240).save(&bare).unwrap();
    browser.upload_photo("#qwirkle-board-photo", &bare);
    browser.wait_for("#qwirkle-board-message.error", "No Qwirkle tiles");
    assert_eq!(count_visible(&browser, ".read"), 38);
}

#[test]
fn uncertain_tile_is_marked_until_it_is_confirmed() {
    let Some(photos) = find_corpus().map(|corpus| corpus.join("qwirkle")) else { return };
    let Some((browser, _server)) = open_qwirkle_tab(Screen::Phone) else { return };
    browser.upload_photo("#qwirkle-board-photo", &photos.join("table/move-06.jpg"));
    browser.wait_for(".read", "");
    // The sample is read with confidence, so mark one tile as uncertain in the stored table.
    let mark_uncertain = "const table = JSON.parse(localStorage['railbird-qwirkle-v1']);
        table.board[0].doubtful = true;
        localStorage['railbird-qwirkle-v1'] = JSON.stringify(table)";
    browser.run_script(mark_uncertain, json!([]));
    browser.reload();
    browser.wait_for(".doubtful", "");
    type_hand(&browser, "green star4, blue star4, red circle");
    browser.wait_for("#qwirkle-rank", "Best move, not sure");
    browser.wait_for("#qwirkle-warnings", "the orange star4 (row 0, column 2)");
    browser.assert_page_is_healthy("qwirkle-doubt");
    tap(&browser, ".doubtful");
    browser.wait_for("#qwirkle-picker", "Perhaps orange star4");
    browser.assert_page_is_healthy("qwirkle-picker");
    tap(&browser, "#qwirkle-picker [aria-current=true]");
    browser.wait_for("#qwirkle-rank", "Best move · 1 of");
    assert_eq!(count_visible(&browser, ".doubtful, #qwirkle-warnings p"), 0);
}

#[test]
fn a_hand_is_tapped_or_typed_and_opens_the_game() {
    let Some((browser, _server)) = open_qwirkle_tab(Screen::Desktop) else { return };
    set_tile(&browser, "0", "red circle");
    browser.wait_for("#qwirkle-score", "0 points");
    set_tile(&browser, "5", "red square");
    browser.wait_for("#qwirkle-move", "2 points");
    browser.wait_for("#qwirkle-rank", "Best opening");

    type_hand(&browser, "red star");
    browser.wait_for("#qwirkle-hand-message", "star4 or star8");
    type_hand(&browser, "Red dot, red box, red X, red sun, red club, red diamond");
    browser.wait_for("#qwirkle-score", "12 points");
    browser.assert_page_is_healthy("qwirkle-opening");

    set_tile(&browser, "0,0", "green circle");
    type_hand(&browser, "blue square");
    browser.wait_for("#qwirkle-problem", "There is no legal move");
    tap(&browser, "#qwirkle-clear-board");
    browser.wait_for("#qwirkle-rank", "Best opening");
    tap(&browser, "#qwirkle-clear-hand");
    assert_eq!(count_visible(&browser, ".tile"), 0);
}

#[test]
fn a_table_stored_in_version_1_opens() {
    let Some((browser, _server)) = open_qwirkle_tab(Screen::Desktop) else { return };
    let mut jpeg = Vec::new();
    JpegEncoder::new(&mut jpeg).encode_image(&image::RgbImage::new(40, 30)).unwrap();
    let stored = json!({
        "photo": {
            "jpeg": BASE64_STANDARD.encode(jpeg),
            "area": {"row": -1, "col": -1, "rows": 3, "cols": 4},
            "warning": "two tiles lie apart",
        },
        "board": [
            {"row": 0, "col": 0, "color": "red", "shape": "circle", "doubtful": true},
            {"row": 0, "col": 1, "color": "red", "shape": "star4", "corrected": true},
        ],
        "hand": [{"color": "red", "shape": "clover"}],
    });
    let store = "localStorage['railbird-qwirkle-v1'] = arguments[0]";
    browser.run_script(store, json!([stored.to_string()]));
    browser.reload();
    browser.wait_for("#qwirkle-score", "3 points");
    browser.wait_for("#qwirkle-warnings", "Two tiles lie apart");
    let kinds = [".doubtful", ".corrected", "#qwirkle-table image"];
    assert_eq!(kinds.map(|kind| count_visible(&browser, kind)), [1, 1, 1]);
}

#[test]
fn requests_past_a_games_size_are_refused() {
    let server = Server::start();
    let at = |row: i64| json!({"row": row, "col": 0, "color": "red", "shape": "circle"});
    let ask = |board: Vec<Value>, hand: Vec<Value>| {
        server.post("/api/qwirkle/moves", &json!({"board": board, "hand": hand}))
    };
    for ((_, response), cause) in [
        (ask((0..5000).map(at).collect(), vec![at(0)]), "it has 5000 tiles, and a game has 108"),
        (ask(vec![at(i32::MAX.into())], vec![at(0)]), "out of reach"),
        (ask(vec![], vec![at(0); 5000]), "the hand has 5000 tiles"),
    ] {
        assert!(response["problem"].as_str().unwrap().contains(cause), "{response}");
        assert_eq!(response["moves"], json!([]));
    }
    for (status, response) in [
        ask(vec![at(1 << 40)], vec![]),
        ask(vec![], vec![json!({"color": "pink", "shape": "circle"})]),
        server.post("/api/qwirkle/typed", &json!({"text": "red circle ".repeat(100)})),
        server.upload("/api/qwirkle/board", b"no photo"),
        server.upload("/api/qwirkle/hand", b""),
    ] {
        assert_eq!((status, response["error"].is_string()), (422, true), "{response}");
    }
}
