//! A game between two people over HTTP: no request is applied twice, and no move is lost.

use std::fs;

use serde_json::{Value, json};

use super::photos::{self, draw_position};
use super::{assert_contains, format_moves};
use crate::server::Server;

fn start_game() -> Server {
    let server = Server::start();
    server.begin_game(&draw_position(""), Value::Null);
    server
}

#[test]
fn real_game_continues_through_restarts_a_take_back_and_a_moved_camera() {
    let Some(real) = photos::find_real_photos() else { return };
    let photo = |ply: usize| fs::read(real(&format!("{ply:03}"))).unwrap();
    let mut server = Server::start();
    server.send_photo("empty", &fs::read(real("empty")).unwrap());
    server = server.restart();
    server.begin_game(&photo(0), Value::Null);
    for ply in 1..=12 {
        if ply % 4 == 1 {
            server = server.restart();
        }
        assert_eq!(server.send_photo("move", &photo(ply))["trouble"], Value::Null, "ply {ply}");
    }
    server.send_action(json!({"action": "take_back"}));
    server = server.restart();
    assert_eq!(server.send_photo("move", &photo(12))["trouble"], Value::Null);

    let opposite = |ply| photos::rotate_half_turn(&photos::shift_sideways(&photo(ply)));
    assert_contains(&server.send_photo("move", &opposite(13))["trouble"], "Camera moved");
    server.enter_moves("Ra4");
    assert_eq!(server.send_action(json!({"action": "find_board"}))["trouble"], Value::Null);
    assert_eq!(server.send_photo("move", &opposite(14))["trouble"], Value::Null);
    server = server.restart();
    let game = server.send_photo("move", &opposite(15));
    assert_eq!(format_moves(&game), "e4 c5 Nc3 d6 Bb5+ Bd7 a4 Bxb5 axb5 Nd7 Nge2 a6 Ra4 a5 Nd5");
    assert_eq!(server.data_directory.path().join("photos").read_dir().unwrap().count(), 3);
}

#[test]
fn two_requests_for_one_revision_make_one_change() {
    let server = start_game();
    server.enter_moves("e4 e5");
    let request = json!({"action": "take_back", "revision": server.get_game()["revision"]});
    let mut statuses = std::thread::scope(|scope| {
        let tabs = [(); 2].map(|()| scope.spawn(|| server.post("/api/chess", &request).0));
        tabs.map(|tab| tab.join().unwrap())
    });
    statuses.sort();
    assert_eq!(statuses, [200, 409]);
    let stale = format!("/api/chess/photo?shows=move&revision={}", request["revision"]);
    assert_eq!(server.upload(&stale, &draw_position("e2e4 e7e5")).0, 409);
    assert_eq!(format_moves(&server.get_game()), "e4");
}

#[test]
fn invalid_requests_report_their_cause_and_change_nothing() {
    let server = Server::start();
    let begin = |level| {
        let opponent = json!({"plays_white": true, "level": level});
        server.try_action(json!({"action": "begin", "date": [2025, 1, 31], "opponent": opponent}))
    };
    assert_contains(&begin(1).1["error"], "first send a photo");
    assert_contains(
        &server.try_action(json!({"action": "take_back"})).1["error"],
        "no move to take",
    );
    assert_contains(&server.try_photo("move", &draw_position("")).1["error"], "not begun");
    assert_contains(
        &server.send_photo("start", &photos::draw_bare_table())["trouble"],
        "no chessboard",
    );
    for corners in [[[0.0, 0.0]; 4], [[-1e30, 0.0], [1e30, 0.0], [1e30, 1e30], [0.0, 1e300]]] {
        let game = server.send_action(json!({"action": "find_board", "corners": corners}));
        assert_contains(&game["trouble"], "corners");
    }
    server.begin_game(&draw_position(""), Value::Null);
    let before = server.get_game();
    let describe =
        |details: Value| server.try_action(json!({"action": "describe", "details": details}));
    for ((status, response), cause) in [
        (begin(9), "from 1 to 8"),
        (begin(1), "has begun"),
        (server.try_photo("start", &draw_position("")), "has begun"),
        (server.try_photo("move", b""), "not a complete"),
        (server.try_photo("move", &draw_position("e2e4")[..999]), "not a complete"),
        (describe(json!({"date": [2025, 2, 29]})), "no such date"),
        (describe(json!({"white": "x".repeat(101)})), "at most 100"),
        (server.try_action(json!({"action": "take_back_to", "plies": 0})), "no move to take"),
        (server.get("/api/chess/games/pgn?file=../game.json"), "no such game"),
        (server.try_photo("cat", b""), "unknown variant"),
        (server.try_action(json!({"action": "enter", "text": "e5"})), "e5 is not a legal"),
        (server.try_action(json!({"action": "correct", "ply": 0, "text": "e4"})), "no such move"),
    ] {
        assert!((400..500).contains(&status), "{cause}: {status}");
        assert_contains(&response["error"], cause);
    }
    assert_eq!(server.get_game(), before);
}

#[test]
fn an_earlier_move_is_corrected_only_if_the_later_ones_stay_legal() {
    let server = start_game();
    server.enter_moves("e3 a6 Bc4");
    let correct = |text| json!({"action": "correct", "ply": 0, "text": text});
    assert_contains(&server.try_action(correct("d4")).1["error"], "later move Bc4");
    server.send_action(correct("e4"));
    assert_eq!(
        format_moves(&server.send_photo("move", &draw_position("e2e4 a7a6 f1c4 h7h6"))),
        "e4 a6 Bc4 h6"
    );
}

#[test]
fn stalemate_is_announced_and_ends_the_game() {
    let server = start_game();
    server.enter_moves(
        "e3 a5 Qh5 Ra6 Qxa5 h5 h4 Rah6 Qxc7 f6 Qxd7 Kf7 Qxb7 Qd3 Qxb8 Qh7 Qxc8 Kg6 Qe6",
    );
    assert_contains(&server.get_game()["announcement"], "Stalemate");
    assert!(server.get_pgn().ends_with("Qe6 1/2-1/2\n"));
    assert_contains(&server.try_photo("move", &draw_position("")).1["error"], "the game is over");
}

#[test]
fn every_game_keeps_its_pgn() {
    let server = Server::start();
    for (played, outcome) in [("e4", "black_wins"), ("d4", "draw")] {
        server.begin_game(&draw_position(""), Value::Null);
        server.enter_moves(played);
        server.send_action(json!({"action": "end", "outcome": outcome}));
        server.send_action(json!({"action": "new_game"}));
    }
    for (number, end) in [(1, "1. e4 0-1\n"), (2, "1. d4 1/2-1/2\n")] {
        let path = server.data_directory.path().join(format!("games/2025-01-31-{number}.pgn"));
        assert!(fs::read_to_string(path).unwrap().ends_with(end));
    }
    assert_eq!(server.data_directory.path().join("photos").read_dir().unwrap().count(), 0);
}

#[test]
fn moves_survive_the_loss_of_the_photos() {
    let server = start_game();
    server.enter_moves("e4");
    fs::remove_dir_all(server.data_directory.path().join("photos")).unwrap();
    let server = server.restart();
    assert_contains(&server.get_game()["trouble"], "by hand");
    server.enter_moves("e5");
    assert_eq!(format_moves(&server.restart().get_game()), "e4 e5");
}

#[test]
fn game_that_cannot_be_stored_continues_with_a_warning() {
    let data = tempfile::tempdir().unwrap();
    for blocked in ["photos", "games"] {
        fs::write(data.path().join(blocked), "a file where a folder belongs").unwrap();
    }
    let server = Server::start_with(data, |command| _ = command.env("RAILBIRD_LOG", "off"));
    server.begin_game(&draw_position(""), Value::Null);
    assert_contains(
        &server.send_photo("move", &draw_position("e2e4"))["warning"],
        "cannot store the game",
    );
    assert_contains(&server.try_action(json!({"action": "new_game"})).1["error"], "cannot store");
    assert_eq!(format_moves(&server.get_game()), "e4");
}

#[test]
fn the_setup_can_be_changed_without_taking_the_start_again() {
    let Some(real) = photos::find_real_photos() else { return };
    let photo = |name| fs::read(real(name)).unwrap();
    let server = Server::start();
    server.begin_game(&photo("000"), Value::Null);
    assert_eq!(server.send_action(json!({"action": "take_back"}))["begun"], false);
    let game = server.send_photo("empty", &photo("000"));
    assert_contains(&game["trouble"], "should be empty");
    assert_eq!([&game["has_empty"], &game["calibrated"]], [false, true]);
    let game = server.send_photo("empty", &photo("empty"));
    assert_eq!([&game["has_empty"], &game["calibrated"]], [true, true]);
}

#[test]
fn take_back_keeps_the_new_camera_position() {
    let Some(real) = photos::find_real_photos() else { return };
    let photo = |name| fs::read(real(name)).unwrap();
    let aside = |name| photos::shift_sideways(&photo(name));
    let take_back = json!({"action": "take_back"});
    let server = Server::start();
    server.begin_game(&photo("000"), Value::Null);
    server.enter_moves("e4 c5");
    server.send_photo("position", &aside("002"));
    server.send_action(take_back.clone());
    let server = server.restart();
    assert_eq!(format_moves(&server.send_photo("move", &aside("002"))), "e4 c5");
    // The camera position also survives a return to the setup.
    (0..3).for_each(|_| _ = server.send_action(take_back.clone()));
    server.send_action(json!({"action": "begin", "date": [2025, 1, 31]}));
    assert_eq!(format_moves(&server.send_photo("move", &aside("001"))), "e4");
}

#[test]
fn photo_rejected_for_an_arm_adds_no_move_after_its_move_is_typed() {
    let server = start_game();
    // Black's arm reaches over b8 and holds a knight above c6, which may not be its final square.
    let occluded = photos::draw_arm(&draw_position("e2e4 b8c6"), 0.15);
    assert_contains(&server.send_photo("move", &occluded)["trouble"], "an arm");
    server.enter_moves("e4");
    let server = server.restart();
    let mut retaken = photos::decode_image(&occluded);
    image::imageops::colorops::brighten_in_place(&mut retaken, -3);
    for photo in [photos::encode_bmp(&retaken), occluded] {
        let game = server.send_photo("move", &photo);
        assert_eq!(format_moves(&game), "e4");
        assert_contains(&game["trouble"], "an arm");
    }
    assert_eq!(format_moves(&server.send_photo("move", &draw_position("e2e4 b8a6"))), "e4 Na6");
    assert_eq!(server.data_directory.path().join("photos").read_dir().unwrap().count(), 2);
}
