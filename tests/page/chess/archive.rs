//! Naming, archiving and reopening games.

use std::fs;

use serde_json::json;

use crate::browser::{Browser, Screen};
use crate::server::Server;

#[test]
fn a_game_by_hand_is_named_kept_stepped_through_and_downloaded() {
    let Some(browser) = Browser::start(Screen::Phone) else { return };
    let server = Server::start();
    browser.open(&server.format_url("/"));
    browser.click("#chess-describe");
    browser.type_text("dialog [name=white]", "Zoë \"<b>\"");
    browser.type_text("dialog [name=black]", "Bo");
    browser
        .run_script("document.querySelector('dialog [name=date]').value = '2024-02-29'", json!([]));
    browser.assert_page_is_healthy("chess-phone-names");
    browser.type_text("dialog [name=event]", "Club night\n");
    browser.wait_for("#chess-details", "Club night");
    browser.click("#chess-begin-by-hand");
    browser.wait_for("#chess-prompt", "Tap the move");
    browser.wait_until_in_view(&["#chess-headline", "#chess-diagram", "#chess-typed"]);
    for (squares, moves) in [(["f2", "f3"], "f3"), (["e7", "e5"], "f3 e5")] {
        browser.tap_squares(squares);
        browser.wait_for_moves(moves);
    }
    browser.assert_page_is_healthy("chess-phone-by-hand");
    server.enter_moves("g4 Qh4");
    let pgn = server.get_pgn();
    for tag in
        [r#"[White "Zoë \"<b>\""]"#, "[Black \"Bo\"]", "[Event \"Club night\"]", "2024.02.29"]
    {
        assert!(pgn.contains(tag), "{pgn}");
    }
    let server = server.restart();
    server.send_action(json!({"action": "new_game"}));

    browser.open(&server.format_url("/"));
    browser.click("#chess-to-earlier");
    browser.wait_for("#chess-earlier-list", "2024-02-29 · 0-1 · 2 moves · Club night");
    browser.assert_page_is_healthy("chess-phone-earlier-list");
    browser.click("#chess-earlier-list .open");
    browser.wait_for("#chess-earlier-move", "2… Qh4#");
    browser.reload();
    browser.wait_for("#chess-earlier-title", "Zoë \"<b>\" – Bo");
    browser.wait_until_in_view(&[
        "#chess-earlier-diagram",
        "#chess-earlier-next",
        "#chess-earlier-pgn",
    ]);
    for (button, shown) in [("previous", "2. g4"), ("first", "Start"), ("next", "1. f3")] {
        browser.click(&format!("#chess-earlier-{button}"));
        browser.wait_for("#chess-earlier-move", shown);
    }
    browser.wait_for("#chess-earlier-diagram [name=f3] .piece", "");
    browser.assert_page_is_healthy("chess-phone-earlier-game");
    assert_eq!(browser.download_pgn("#chess-earlier-pgn"), pgn);
    (0..2).for_each(|_| browser.go_back());
    browser.wait_for("#chess-headline", "New game");
}

#[test]
fn files_are_listed_newest_first_and_a_damaged_one_opens_up_to_its_error() {
    let server = Server::start();
    assert_eq!(server.get("/api/chess/games"), (200, json!([])));
    let directory = server.data_directory.path().join("games");
    fs::create_dir(&directory).unwrap();
    let large = " ".repeat(1_000_001);
    let files = [
        ("2025-02-01-1.pgn", "[Result \"*\"]\n\n1. e4 {doubtful} 1... e5 *\n"),
        ("2025-01-31-10.pgn", "1. d4 d5 2. Ke3 *"),
        ("2025-01-31-9.pgn", "[FEN \"4k3/8/8/8/8/8/4P3/4K3 w - - 0 1\"] 1. e4 *"),
        ("My game.PGN", &large),
    ];
    files.iter().for_each(|(name, text)| fs::write(directory.join(name), text).unwrap());
    let list = server.get("/api/chess/games").1;
    let names: Vec<_> = list.as_array().unwrap().iter().map(|game| &game["file"]).collect();
    assert_eq!(names, files.map(|file| file.0));
    super::assert_contains(&list[3]["fault"], "limit of 1 MB");
    let open =
        |index: usize| server.get(&format!("/api/chess/games/moves?file={}", files[index].0)).1;
    assert_eq!(open(0)["moves"][0]["doubtful"], true);
    assert_eq!(super::format_moves(&open(1)), "d4 d5");
    super::assert_contains(&open(1)["fault"], "from move 2 on: Ke3 is not a legal");
    super::assert_contains(&open(2)["error"], "from the start position");
}
