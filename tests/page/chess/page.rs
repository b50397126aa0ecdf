//! The chess tab in the browser.

use std::fs;

use serde_json::{Value, json};

use super::format_moves;
use super::photos::{self, draw_position};
use crate::browser::{Browser, Screen};
use crate::server::Server;

#[test]
fn a_real_game_is_calibrated_followed_corrected_and_downloaded() {
    let Some(real) = photos::find_real_photos() else { return };
    let Some(browser) = Browser::start(Screen::Desktop) else { return };
    let server = Server::start();
    browser.open(&server.format_url("/"));
    browser.wait_for("#chess-headline", "New game");
    browser.assert_page_is_healthy("chess-new");
    browser.upload_bytes("#chess-start", &photos::draw_bare_table());
    browser.wait_for("#chess-messages", "No chessboard found");
    browser.upload_photo("#chess-empty", &real("empty"));
    browser.wait_for("#chess-photo .grid", "");
    browser.upload_photo("#chess-start", &real("000"));
    for is_below in [true, false] {
        browser.wait_for_white(is_below);
        browser.click("#chess-swap");
    }
    browser.wait_for_white(true);
    browser.assert_page_is_healthy("chess-calibrated");
    browser.click("#chess-begin");
    browser.wait_for("#chess-headline", "White to move");

    for name in ["001", "002", "003", "004", "005"] {
        browser.upload_photo("#chess-move", &real(name));
    }
    browser.wait_for("#chess-messages", "Check");
    browser.reload();
    browser.wait_for_moves("e4 c5 Nc3 d6 Bb5+");
    browser.upload_photo("#chess-move", &real("007"));
    browser.wait_for("#chess-messages", "No legal move fits");
    browser.wait_for(".suspect[name=a2]", "");
    browser.assert_page_is_healthy("chess-illegal");

    browser.tap_squares(["b8", "d7"]);
    browser.wait_for_moves("e4 c5 Nc3 d6 Bb5+ Nd7");
    browser.click("#chess-correct");
    browser.type_text("#chess-typed", "bd7\n");
    browser.wait_for_moves("e4 c5 Nc3 d6 Bb5+ Bd7");
    browser.upload_photo("#chess-move", &real("007"));
    browser.upload_photo("#chess-move", &real("008"));
    browser.click("#chess-take-back");
    browser.wait_for_moves("e4 c5 Nc3 d6 Bb5+ Bd7 a4");
    let fen = browser.run_script("return document.querySelector('#chess-fen').value", json!([]));
    assert_eq!(fen, "rn1qkbnr/pp1bpppp/3p4/1Bp5/P3P3/2N5/1PPP1PPP/R1BQK1NR b KQkq - 0 4");

    let pgn = browser.download_pgn("#chess-pgn");
    assert!(pgn.ends_with("4. a4 *\n") && pgn == server.get_pgn(), "{pgn}");
    browser.click("#chess-new");
    browser.click("dialog [value=yes]");
    browser.wait_for("#chess-headline", "New game");
    browser.assert_page_is_healthy("chess-new-again");
}

#[test]
fn on_a_phone_corners_are_tapped_and_the_board_is_found_again() {
    let Some(real) = photos::find_real_photos() else { return };
    // Under this name the page is no secure context, just as it is none on a network.
    let flags = ["--host-resolver-rules=MAP laptop.local 127.0.0.1", "--no-proxy-server"];
    let Some(browser) = Browser::start_with_flags(Screen::Phone, &flags) else { return };
    let server = Server::start();
    browser.open(&server.format_url("/").replace("127.0.0.1", "laptop.local"));
    browser.wait_for("#chess-start .take", "Take photo");
    assert!(browser.get_texts("#chess-camera").is_empty());
    browser.upload_photo("#chess-start", &real("000"));
    browser.click("#chess-corners");
    browser.wait_until_in_view(&["#chess-headline", "#chess-photo .tapping:not(.loading)"]);
    for corner in [[0.08, 0.09], [0.52, 0.88], [0.52, 0.09], [0.08, 0.88]] {
        browser.click_at("#chess-photo img", corner);
    }
    browser.wait_for("#chess-begin:enabled", "");
    assert_eq!(server.get_game()["revision"], 2);
    browser.wait_for_white(true);
    browser.wait_until_in_view(&[
        "#chess-headline",
        "#chess-begin",
        "#chess-photo img:not(.loading)",
    ]);
    browser.assert_page_is_healthy("chess-phone-calibrated");
    browser.click("#chess-begin");
    browser.upload_photo("#chess-move", &real("001"));

    let opposite = |name| photos::rotate_half_turn(&fs::read(real(name)).unwrap());
    browser.click("#chess-moved");
    browser.upload_bytes("#chess-position", &opposite("001"));
    browser.wait_for_white(false);
    browser.upload_bytes("#chess-move", &opposite("002"));
    browser.wait_for_moves("e4 c5");
    browser.assert_page_is_healthy("chess-phone-moved");

    browser.upload_bytes("#chess-move", &vec![0; 32_000_001]);
    browser.wait_for("#chess-messages", "limit of 32 MB");
    server.enter_moves("Nf3");
    browser.click("#chess-take-back");
    browser.wait_for("#chess-messages", "The game was changed in the meantime");
    browser.wait_for_moves("e4 c5 Nf3");
    browser.wait_for("#chess-take-back:enabled", "");
    drop(server);
    // A photo that fails to load shifts the button, so a click by coordinates can miss it.
    browser.run_script("document.querySelector(arguments[0]).click()", json!(["#chess-take-back"]));
    browser.wait_for("#chess-messages", "The server does not answer");
}

#[test]
fn on_a_drawn_board_a_promotion_is_asked_about_and_mate_is_announced() {
    let Some(browser) = Browser::start(Screen::Phone) else { return };
    let server = Server::start();
    let opening = "h2h4 g7g5 h4g5 h7h6 g5h6 a7a6 h6h7 a6a5";
    server.begin_game(&draw_position(""), Value::Null);
    server.enter_moves(opening);
    browser.open(&server.format_url("/"));
    browser.wait_for("#chess-moves", "a5");
    browser.upload_bytes("#chess-move", &draw_position(&format!("{opening} h7g8")));
    browser.wait_for("dialog", "Which piece");
    browser.reload();
    browser.wait_for("dialog", "reached g8");
    browser.assert_page_is_healthy("chess-phone-promotion");
    browser.click("dialog [value=n]");
    browser.wait_for("#chess-moves", "hxg8=N");
    browser.click("#chess-correct");
    browser.tap_squares(["h7", "g8"]);
    browser.click("dialog [value=r]");
    browser.wait_for("#chess-moves", "hxg8=R");

    for text in ["f6", "e4", "Rh5", "Qxh5"] {
        browser.type_text("#chess-typed", &format!("{text}\n"));
        browser.wait_for("#chess-moves", text);
    }
    browser.wait_for("#chess-messages", "Checkmate. White wins.");
    assert!(
        format_moves(&server.get_game()).ends_with("Qxh5#") && server.get_pgn().ends_with("1-0\n")
    );
    browser.wait_until_in_view(&["#chess-headline", "#chess-messages", "#chess-pgn", "#chess-new"]);
    browser.assert_page_is_healthy("chess-phone-mate");
}

#[test]
fn a_doubtful_move_is_marked_until_it_is_confirmed() {
    let Some(browser) = Browser::start(Screen::Phone) else { return };
    let server = Server::start();
    server.begin_game(&draw_position(""), Value::Null);
    server.enter_moves("e4 e5");
    let server = server.restart_with_uncertain_plies(&[0]);
    server.send_photo("move", &draw_position("e2e4 e7e5 g1f3"));
    assert!(server.get_pgn().contains("1. e4 {doubtful} 1... e5 2. Nf3 *"));
    browser.open(&server.format_url("/"));
    browser.click("#chess-moves .doubtful");
    browser.wait_for("#chess-headline", "Correct 1. e4");
    browser.wait_until_in_view(&["#chess-headline", "#chess-confirm", "#chess-diagram"]);
    browser.assert_page_is_healthy("chess-doubtful");
    browser.click("#chess-confirm");
    browser.wait_for("#chess-headline", "Black to move");
    assert!(browser.get_texts(".doubtful").is_empty() && server.get_pgn().contains("1. e4 e5"));
}
