//! Games against mock engines, whose moves can match those of the photos.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use super::photos::{self, draw_position};
use super::{assert_contains, format_moves, mock};
use crate::browser::{Browser, Screen};
use crate::process::create_client;
use crate::server::Server;
use testkit::retry_until_ok;

/// An engine that plays the move set by `set_engine_move`, and exits if there is none.
const SCRIPTED_ENGINE: &str = r#"echo bestmove $(cat "$folder/answer" || kill $$)"#;

impl Server {
    fn start_with_engine(on_go: &str) -> Self {
        let data = tempfile::tempdir().unwrap();
        let engine = mock::engine(data.path(), on_go);
        Self::start_with(data, |command| _ = command.env("RAILBIRD_STOCKFISH", engine))
    }

    fn set_engine_move(&self, uci: &str) {
        fs::write(self.data_directory.path().join("answer"), uci).unwrap();
    }
}

fn create_black_opponent() -> Value {
    json!({"plays_white": false, "level": 2})
}

#[test]
fn the_engines_move_is_verified_on_the_real_board() {
    let Some(real) = photos::find_real_photos() else { return };
    let photo = |name| fs::read(real(name)).unwrap();
    let server = Server::start_with_engine(SCRIPTED_ENGINE);
    server.begin_game(&photo("000"), create_black_opponent());
    server.send_photo("move", &photo("001"));
    server.set_engine_move("e7e5");
    assert_eq!(server.request_engine_move()["reply"]["san"], "e5");
    assert_contains(&server.send_photo("move", &photo("001"))["trouble"], "no piece has moved");
    let game = server.send_photo("move", &photo("002"));
    assert_contains(&game["trouble"], "shows c5, but Stockfish plays e5");
    assert_eq!(game["suspects"], json!(["c7", "c5"]));
    let by_hand = server.try_action(json!({"action": "enter", "text": "c5"}));
    assert_contains(&by_hand.1["error"], "Stockfish plays e5");
    // A wrong engine move is rejected even when the player's next move follows it.
    assert_eq!(format_moves(&server.send_photo("move", &photo("003"))), "e4");

    assert_eq!(format_moves(&server.send_action(json!({"action": "take_back"}))), "");
    server.send_photo("move", &photo("001"));
    server.set_engine_move("c7c5");
    server.request_engine_move();
    assert_eq!(format_moves(&server.send_photo("move", &photo("003"))), "e4 c5 Nc3");
    server.set_engine_move("d7d6");
    server.request_engine_move();
    let server = server.restart();
    assert_eq!(server.get_game()["reply"]["san"], "d6");
    assert_eq!(format_moves(&server.send_photo("move", &photo("004"))), "e4 c5 Nc3 d6");
    assert_eq!(format_moves(&server.send_action(json!({"action": "take_back"}))), "e4 c5");
    assert!(server.get_pgn().contains("[Black \"Stockfish, level 2\"]"));
}

#[test]
fn missing_engine_is_reported_and_the_game_continues() {
    let data = tempfile::tempdir().unwrap();
    let path = data.path().join("engine");
    let server = Server::start_with(data, |command| _ = command.arg("--stockfish").arg(path));
    server.begin_game(&draw_position(""), json!({"plays_white": true, "level": 1}));
    assert_contains(&server.request_engine_move()["engine_fault"], "Check --stockfish");
    assert_eq!(format_moves(&server.send_photo("move", &draw_position("e2e4"))), "e4");
    server.enter_moves("e5");
    mock::engine(server.data_directory.path(), "echo bestmove g1f3");
    assert_eq!(server.request_engine_move()["reply"]["san"], "Nf3");
}

#[test]
fn an_answer_to_a_move_that_was_corrected_is_dropped() {
    let wait = r#"touch "$folder/asked"; until [ -e "$folder/answer" ]; do sleep 0.05; done"#;
    let server = Server::start_with_engine(&format!("{wait}; echo bestmove e7e5"));
    server.begin_game(&draw_position(""), create_black_opponent());
    server.enter_moves("e4");
    let game = std::thread::scope(|scope| {
        let thinking = scope.spawn(|| server.request_engine_move());
        retry_until_ok("the engine's search", || {
            fs::read(server.data_directory.path().join("asked"))
        });
        server.send_action(json!({"action": "correct", "ply": 0, "text": "d4"}));
        server.set_engine_move("");
        thinking.join().unwrap()
    });
    assert_eq!((&game["reply"], &game["engine_due"]), (&Value::Null, &json!(true)));
}

#[test]
fn ctrl_c_ends_the_server_and_an_engine_that_hangs() {
    let mut server = Server::start_with_engine(r#"echo $$ >"$folder/pid"; exec sleep 100"#);
    server.begin_game(&draw_position(""), json!({"plays_white": true, "level": 1}));
    let url = server.format_url("/api/chess/engine");
    std::thread::spawn(|| create_client().post(url).send_empty().is_ok());
    let engine: u32 = retry_until_ok("the engine's process", || {
        let pid = fs::read_to_string(server.data_directory.path().join("pid")).unwrap_or_default();
        pid.trim().parse()
    });
    let signal = |name, pid: u32| {
        let kill = format!("kill -{name} {pid}");
        Command::new("sh").args(["-c", &kill]).output().unwrap().status.success()
    };
    assert!(signal("0", engine) && signal("INT", server.process.child.id()));
    assert!(server.process.child.wait().unwrap().success());
    assert!(!signal("0", engine));
}

#[test]
fn page_continues_after_an_engine_crash_and_can_retry() {
    let Some(real) = photos::find_real_photos() else { return };
    let Some(browser) = Browser::start(Screen::Phone) else { return };
    let server = Server::start_with_engine(SCRIPTED_ENGINE);
    server.begin_game(&fs::read(real("000")).unwrap(), create_black_opponent());
    browser.open(&server.format_url("/"));
    browser.wait_for("#chess-headline", "White to move");
    browser.upload_photo("#chess-move", &real("001"));
    browser.wait_for("#chess-messages", "Stockfish ended without a move");
    browser.assert_page_is_healthy("chess-phone-engine-died");
    browser.upload_photo("#chess-move", &real("002"));
    browser.upload_photo("#chess-move", &real("003"));
    browser.wait_for("#chess-moves", "Nc3");
    browser.wait_for("#chess-messages", "Stockfish ended");
    server.set_engine_move("d7d6");
    browser.click("#chess-retry");
    browser.wait_for("#chess-prompt", "Move the pawn from d7 to d6");
    browser.wait_for("#chess-diagram .arrow", "");
    browser.assert_page_is_healthy("chess-phone-reply");
    browser.upload_photo("#chess-move", &real("004"));
    browser.wait_for("#chess-headline", "White to move");
    assert_eq!(format_moves(&server.get_game()), "e4 c5 Nc3 d6");
}

#[test]
fn engine_waits_until_an_uncertain_move_is_confirmed_or_resolved() {
    let Some(browser) = Browser::start(Screen::Phone) else { return };
    let server = Server::start_with_engine(SCRIPTED_ENGINE);
    server.set_engine_move("g8f6");
    server.begin_game(&draw_position(""), create_black_opponent());
    // The arm occludes the third and fourth ranks, so only the pawn's empty source square is visible.
    let hidden = photos::draw_arm(&photos::draw_arm(&draw_position("d2d4"), 0.56), 0.64);
    assert_eq!(server.send_photo("move", &hidden)["moves"][0]["doubtful"], true);
    assert_eq!(server.request_engine_move()["reply"], Value::Null);
    assert_contains(
        &server.try_action(json!({"action": "enter", "text": "d5"})).1["error"],
        "confirm",
    );
    let game = server.send_photo("move", &draw_position("d2d4"));
    assert_eq!((format_moves(&game), &game["engine_due"]), ("d4".into(), &json!(true)));

    server.send_action(json!({"action": "take_back"}));
    browser.open(&server.format_url("/"));
    browser.wait_for("#chess-headline", "White to move");
    browser.upload_bytes("#chess-move", &hidden);
    browser.wait_for_message("Doubtful: 1. d", "#chess-confirm");
    browser.wait_for("#chess-prompt", "Stockfish waits");
    browser.assert_page_is_healthy("chess-phone-engine-waits");
    browser.click("#chess-confirm");
    browser.wait_for("#chess-headline", "Stockfish plays Nf6");
    browser.wait_for_no_message();
}

#[test]
fn a_game_against_the_engine_needs_no_photo() {
    let server = Server::start_with_engine(SCRIPTED_ENGINE);
    server.set_engine_move("e7e5");
    server.send_action(
        json!({"action": "begin_by_hand", "date": [2025, 1, 31], "opponent": create_black_opponent()}),
    );
    server.enter_moves("e4");
    assert_eq!(server.request_engine_move()["reply"]["san"], "e5");
    server.enter_moves("e5");
    assert_contains(
        &server.try_photo("move", &draw_position("")).1["error"],
        "began without a photo",
    );
    let game = server.restart().get_game();
    assert_eq!((format_moves(&game), &game["trouble"]), ("e4 e5".into(), &Value::Null));
}
