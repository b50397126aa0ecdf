//! No take-back loses a game, and a photo of the start position leads to a new one.

use std::fs;

use serde_json::{Value, json};

use super::photos::{self, draw_position};
use super::{assert_contains, format_moves};
use crate::browser::{Browser, Screen};
use crate::server::Server;

const OPENING: &str = "e2e4 e7e5 g1f3 b8c6 f1c4 g8f6";
const OPENING_SAN: &str = "e4 e5 Nf3 Nc6 Bc4 Nf6";

fn start_with_opening() -> Server {
    let server = Server::start();
    server.begin_game(&draw_position(""), Value::Null);
    server.enter_moves(OPENING);
    server
}

impl Server {
    #[track_caller]
    fn send_named_action(&self, name: &str) -> Value {
        self.send_action(json!({"action": name}))
    }

    /// Returns the moves of each archived game, newest first.
    fn list_archived_moves(&self) -> Vec<String> {
        let games = self.get("/api/chess/games").1;
        let files = games.as_array().unwrap().iter().map(|game| game["file"].as_str().unwrap());
        files
            .map(|file| format_moves(&self.get(&format!("/api/chess/games/moves?file={file}")).1))
            .collect()
    }
}

#[test]
fn photo_of_the_start_position_offers_a_new_game_and_its_take_back_is_undone() {
    let Some(real) = photos::find_real_photos() else { return };
    let Some(browser) = Browser::start(Screen::Phone) else { return };
    let played = "e4 c5 Nc3 d6";
    let server = Server::start();
    server.begin_game(&fs::read(real("000")).unwrap(), Value::Null);
    server.enter_moves("e4 c5 Nc3");
    server.send_photo("move", &fs::read(real("004")).unwrap());
    browser.open(&server.format_url("/"));
    browser.wait_for_moves(played);
    browser.upload_photo("#chess-move", &real("000"));
    browser.wait_for_message("shows the start position", "#chess-new-from-photo");
    browser.assert_page_is_healthy("chess-phone-start-position");

    browser.click("#chess-take-back-to");
    browser.wait_for_moves("");
    browser.wait_until_in_view(&["#chess-headline", "#chess-undo"]);
    browser.assert_page_is_healthy("chess-phone-undo");
    browser.click("#chess-undo");
    browser.wait_for_moves(played);
    assert!(browser.get_texts("#chess-undo").is_empty());

    browser.upload_photo("#chess-move", &real("000"));
    browser.click("#chess-new-from-photo");
    browser.wait_for("#chess-headline", "Check the grid");
    assert_eq!(server.list_archived_moves(), [played]);
    browser.click("#chess-begin");
    browser.wait_for("#chess-headline", "White to move");
    browser.upload_photo("#chess-move", &real("001"));
    browser.wait_for_moves("e4");

    // After a different move, the undo asks first and archives that move.
    browser.click("#chess-take-back");
    browser.wait_for_moves("");
    browser.type_text("#chess-typed", "d4\n");
    browser.click("#chess-undo-earlier");
    browser.wait_for("dialog", "You have played other moves");
    browser.assert_page_is_healthy("chess-phone-undo-earlier");
    browser.click("dialog [value=yes]");
    browser.wait_for_moves("e4");
    assert_eq!(server.list_archived_moves(), ["d4", played]);
}

#[test]
fn start_position_with_swapped_colours_offers_a_new_game() {
    let server = start_with_opening();
    let further = draw_position(&format!("{OPENING} d2d3 d7d6"));
    assert_eq!(server.send_photo("move", &further)["shows_start_position"], false);
    let error = &server.try_action(json!({"action": "new_game_from_photo"})).1["error"];
    assert_contains(error, "does not show the start position");

    let [white, black] = super::drawing::WOODEN_PIECES;
    let swapped = photos::encode_bmp(&super::drawing::draw_board("", [black, white]));
    assert_eq!(server.send_photo("move", &swapped)["shows_start_position"], true);
    assert_eq!(server.send_named_action("new_game_from_photo")["calibrated"], true);
    assert_eq!(server.list_archived_moves(), [OPENING_SAN]);
}

#[test]
fn each_take_back_is_undone_in_turn_after_a_restart() {
    let server = start_with_opening();
    server.send_action(json!({"action": "end", "outcome": "draw"}));
    let pgn = server.get_pgn();
    server.send_named_action("take_back");
    server.send_named_action("take_back");
    server.send_action(json!({"action": "take_back_to", "plies": 0}));
    // The last one returns to the setup, from which a game without photos begins.
    server.send_named_action("take_back");
    server.send_action(json!({"action": "begin_by_hand", "date": [2025, 2, 1]}));
    let server = server.restart();
    for expected in ["e4 e5 Nf3 Nc6 Bc4", OPENING_SAN, OPENING_SAN] {
        assert_eq!(format_moves(&server.send_named_action("undo_take_back")), expected);
    }
    assert_eq!(server.get_pgn(), pgn);
    let error = &server.try_action(json!({"action": "undo_take_back"})).1["error"];
    assert_contains(error, "no take-back to undo");
}

#[test]
fn photos_are_read_after_an_undo_and_replayed_moves_need_none() {
    let server = start_with_opening();
    server.send_photo("move", &draw_position(&format!("{OPENING} d2d3")));
    server.send_action(json!({"action": "take_back_to", "plies": 0}));
    server.send_named_action("undo_take_back");
    let game = server.send_photo("move", &draw_position(&format!("{OPENING} d2d3 d7d6")));
    assert_eq!(format_moves(&game), format!("{OPENING_SAN} d3 d6"));
    assert_eq!(server.send_named_action("take_back")["undo"], json!({"replaced_plies": 0}));
    server.enter_moves("d6");
    assert_eq!(server.get_game()["undo"], Value::Null);
}

#[test]
fn new_game_archives_a_game_that_was_taken_back_but_not_a_correction() {
    let server = start_with_opening();
    server.send_named_action("take_back");
    server.send_action(json!({"action": "take_back_to", "plies": 0}));
    server.send_named_action("new_game");
    assert_eq!(server.list_archived_moves(), [OPENING_SAN]);

    server.begin_game(&draw_position(""), Value::Null);
    server.enter_moves("d4 d5");
    server.send_named_action("take_back");
    server.enter_moves("f5");
    assert_eq!(server.send_named_action("new_game")["undo"], Value::Null);
    assert_eq!(server.list_archived_moves(), ["d4 f5", OPENING_SAN]);
}
