//! A real game on a phone, with common user mistakes.

use std::fs;

use serde_json::{Value, json};

use super::format_moves;
use super::photos::{self, draw_position};
use crate::browser::{Browser, Screen};
use crate::server::Server;

const DONE: &str = "#chess-move .button";

#[test]
fn no_mistake_adds_a_false_move_and_each_is_explained() {
    Browser::start(Screen::Phone).iter().for_each(|browser| play_with_mistakes(browser, 8));
}

#[test]
fn a_whole_game_is_played_in_firefox() {
    Browser::start_firefox().iter().for_each(|browser| play_with_mistakes(browser, 19));
}

/// Plays `plies` plies, at least 8, and then opens the game in the archive.
fn play_with_mistakes(browser: &Browser, plies: usize) {
    let Some(real) = photos::find_real_photos() else { return };
    let file = |ply: usize| real(&format!("{ply:03}"));
    let photo = |ply| fs::read(file(ply)).unwrap();
    let game = "e4 c5 Nc3 d6 Bb5+ Bd7 a4 Bxb5 axb5 Nd7 Nge2 a6 Ra4 a5 Nd5 Nb6 Nxb6 Qxb6 Nc3";
    let until = |ply| game.split(' ').take(ply).collect::<Vec<_>>().join(" ");
    let play = |ply| {
        browser.upload_photo("#chess-move", &file(ply));
        browser.wait_for_moves(&until(ply));
    };
    let server = Server::start();
    browser.open(&server.format_url("/"));
    browser.wait_until_in_view(&[
        "#chess-headline",
        "#chess-start",
        "#chess-begin-by-hand",
        "#chess-to-earlier",
    ]);
    browser.assert_page_is_healthy("chess-phone-new");
    browser.upload_bytes("#chess-empty", &photos::draw_bare_table());
    browser.wait_for_message("No chessboard found", "#chess-start");
    assert!(browser.get_texts(".done").is_empty());
    browser.upload_photo("#chess-empty", &real("empty"));
    browser.wait_for("#chess-empty-title.done", "");
    browser.upload_bytes("#chess-start", &photos::set_orientation(&photo(0), 6));
    browser.wait_until_in_view(&[
        "#chess-headline",
        "#chess-begin",
        "#chess-photo img:not(.loading)",
    ]);
    browser.assert_page_is_healthy("chess-phone-upright");
    browser.click("#chess-begin");
    browser.wait_for("#chess-headline", "White to move");

    for (ply, orientation) in [(1, 1), (2, 3), (3, 8)] {
        browser.upload_bytes("#chess-move", &photos::set_orientation(&photo(ply), orientation));
        browser.wait_for_moves(&until(ply));
    }
    play(4);
    browser.upload_photo("#chess-move", &file(4));
    browser.wait_for_message("No piece has moved", DONE);
    play(5);
    browser.upload_bytes("#chess-move", &photos::draw_arm(&photo(5), 0.25));
    browser.wait_for_message("An arm", DONE);
    browser.wait_for_message("Check.", DONE);
    browser.assert_page_is_healthy("chess-phone-arm");
    (6..=8).for_each(play);
    browser.wait_for_no_message();
    browser.upload_photo("#chess-move", &file(7));
    browser.wait_for_message("earlier position", "#chess-take-back-to");
    browser.assert_page_is_healthy("chess-phone-earlier-position");
    assert_eq!(format_moves(&server.get_game()), until(8));
    browser.click("#chess-take-back-to");
    browser.wait_for_moves(&until(7));
    (8..=plies).for_each(play);

    browser.click("#chess-end");
    browser.click("dialog [value=draw]");
    browser.wait_for_message("The game is drawn", "#chess-new");
    browser.assert_page_is_healthy("chess-phone-over");
    let pgn = browser.download_pgn("#chess-pgn");
    assert!(pgn.ends_with("1/2-1/2\n") && pgn == server.get_pgn(), "{pgn}");
    browser.click("#chess-new");
    browser.click("dialog [value=yes]");
    browser.wait_for("#chess-headline", "New game");
    browser.click("#chess-to-earlier");
    browser.click("#chess-earlier-list .open");
    browser.wait_for("#chess-earlier-moves", "Bxb5");
    assert_eq!(browser.get_texts("#chess-earlier-moves button").join(" "), until(plies));
}

#[test]
fn each_warning_is_shown_until_its_cause_is_removed() {
    let Some(browser) = Browser::start(Screen::Phone) else { return };
    let server = Server::start();
    server.begin_game(&draw_position(""), Value::Null);
    server.enter_moves("e4 f6 Qh5");
    let server = server.restart_with_uncertain_plies(&[0, 1]);
    browser.open(&server.format_url("/"));
    browser.wait_for("#chess-headline", "Black to move");
    browser.upload_bytes("#chess-move", &photos::draw_bare_table());
    browser.wait_for("#chess-messages", "Camera moved");
    browser.type_text("#chess-typed", "a6\n");
    for text in ["a6 is not a legal", "No chessboard", "Check.", "Doubtful: 1. e4, 1… f6"] {
        browser.wait_for_message(text, DONE);
    }
    browser.assert_page_is_healthy("chess-phone-warnings");
    browser.click("#chess-moved");
    browser.wait_for("#chess-headline", "Find the board");
    assert_eq!(browser.get_texts("#chess-messages .message").len(), 2);
    browser.click("#chess-cancel");
    browser.tap_squares(["g7", "g6"]);
    for asked in ["1. e4 is right", "1… f6 is right"] {
        browser.wait_for("#chess-confirm", asked);
        browser.click("#chess-confirm");
    }
    browser.wait_for_no_message();

    // Simulate a short network outage.
    let cut_off = "window.online = fetch; window.fetch = () => Promise.reject(new TypeError())";
    browser.run_script(cut_off, json!([]));
    browser.tap_squares(["h5", "h4"]);
    browser.wait_for_message("does not answer", DONE);
    browser.run_script("window.fetch = window.online", json!([]));
    browser.wait_for_message("Try it again", DONE);
    browser.tap_squares(["h5", "h4"]);
    browser.wait_for_moves("e4 f6 Qh5+ g6 Qh4");
    browser.wait_for_no_message();
}
