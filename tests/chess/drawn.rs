//! Moves that the real photos lack, on drawn boards. These test the rules, and measure no accuracy.

use crate::drawing::{PieceColours, WOODEN_PIECES, draw_board};
use crate::photos::PhotoSequence;
use crate::transcribe;

/// Draws the start position and the position after each of `moves`, in the syntax of [`draw_board`].
pub fn draw_game(moves: &str, colours: PieceColours) -> PhotoSequence {
    let words: Vec<_> = moves.split_whitespace().collect();
    let mut game = PhotoSequence::default();
    for ply in 0..=words.len() {
        let photo = game.save_photo(&draw_board(&words[..ply].join(" "), colours));
        game.frames.push(photo);
    }
    game.moves = words.iter().filter_map(|word| word.split('+').next()).map(String::from).collect();
    game
}

#[test]
fn en_passant_promotion_and_castling_are_read_for_both_sides() {
    let games = [
        "e2e4 a7a5 e4e5 d7d5 e5d6+d5 a5a4 b2b4 a4b3+b4 d6c7 b3a2 c7b8q a2b1q",
        "e2e4 d7d5 g1f3 b8c6 f1e2 c8e6 e1g1+h1f1 d8d7 a2a3 e8c8+a8d8",
        "d2d4 e7e5 b1c3 g8f6 c1e3 f8e7 d1d2 e8g8+h8f8 e1c1+a1d1",
    ];
    for game in games.map(|words| draw_game(words, WOODEN_PIECES)) {
        assert_eq!(game.transcribe_frames().moves, game.moves);
    }
}

#[test]
fn a_pawn_becomes_what_the_user_says_or_what_its_next_move_proves() {
    let game = draw_game("a2a4 b7b5 a4b5 a7a6 b5a6 c8b7 a6b7 h7h6 b7a8n h6h5 a8b6", WOODEN_PIECES);
    assert_eq!(game.transcribe_frames().moves, game.moves);
    assert_eq!(transcribe(&[], &game.frames[..11]).moves[8], "b7a8q");
    assert_eq!(transcribe(&["--promote", "Rook"], &game.frames[..11]).moves[8], "b7a8r");
}

#[test]
fn mate_ends_the_game() {
    let transcript = draw_game("f2f3 e7e5 g2g4 d8h4 a2a3", WOODEN_PIECES).transcribe_frames();
    assert!(transcript.pgn.ends_with("2. g4 Qh4# 0-1\n"), "{}", transcript.pgn);
    assert_eq!(transcript.error.as_deref(), Some("the game is over"));
}

#[test]
fn illegal_move_is_reported_whatever_follows_it() {
    let cases = [
        ("e2e4 e7e5 d2d5 b8c6 g1f3", 2, &["d2", "d5"][..]),
        ("e2e4 e7e5 g1h4 b8c6 b1c3", 2, &["g1", "h4"]),
        ("e2e4 f7f6 d1h5 a7a6 b1c3", 3, &["a6", "a7"]),
        ("e2e4 d2d4 e7e5", 1, &["d2", "d4"]),
    ];
    for (words, legal, changed) in cases {
        let game = draw_game(words, WOODEN_PIECES);
        let transcript = game.transcribe_frames();
        assert_eq!(transcript.moves, game.moves[..legal], "{words}");
        assert_eq!(transcript.changed, changed, "{words}");
    }
}

#[test]
fn white_may_have_the_darker_pieces() {
    let game = draw_game("e2e4 c7c5 g1f3", [[170.0, 20.0, 20.0], [90.0, 160.0, 240.0]]);
    assert_eq!(game.transcribe_frames().moves, game.moves);
    assert_eq!(transcribe(&["--white", "Bottom"], &game.frames[..2]).moves, ["e2e4"]);
    assert!(transcribe(&["--white", "top"], &game.frames[..2]).moves.is_empty());
}
