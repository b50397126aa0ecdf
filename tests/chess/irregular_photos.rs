//! Photos that are repeated, out of order, rotated, or occluded by an arm.

use image::{RgbImage, imageops};

use crate::drawing::WOODEN_PIECES;
use crate::drawn::draw_game;
use crate::photos::{PhotoSequence, map_pixels};

/// Returns `game` with its frames in `order`.
fn reorder_frames(game: &PhotoSequence, order: impl IntoIterator<Item = usize>) -> PhotoSequence {
    let mut reordered = game.clone();
    reordered.frames = order.into_iter().map(|index| game.frames[index].clone()).collect();
    reordered
}

/// Draws a sleeve over the board's lower right quarter.
fn draw_sleeve(photo: RgbImage) -> RgbImage {
    map_pixels(photo, |x, y, pixel| if x > 0.5 && y > 0.5 { [45.0, 60.0, 110.0] } else { pixel })
}

#[test]
fn a_photo_taken_twice_is_skipped() {
    // Some of these show a hand.
    for game in PhotoSequence::load_all_games().map(|game| game.truncate_plies(8)) {
        let transcript =
            reorder_frames(&game, (0..=8).flat_map(|index| [index; 2])).transcribe_frames();
        assert_eq!((transcript.moves, transcript.skipped), (game.moves, game.frames));
    }
}

#[test]
fn repeated_photo_does_not_replace_a_missing_move() {
    let Some(game) = PhotoSequence::load_game("overhead") else { return };
    let transcript = reorder_frames(&game, [0, 1, 2, 2, 4]).transcribe_frames();
    assert_eq!(transcript.moves, game.moves[..2]);
    assert!(transcript.error.unwrap().contains("no legal move fits"));
}

#[test]
fn earlier_position_is_reported_at_the_end_and_skipped_within_the_game() {
    let Some(game) = PhotoSequence::load_game("green-blue") else { return };
    let transcript = reorder_frames(&game, (0..=8).chain([7])).transcribe_frames();
    assert_eq!(transcript.moves, game.moves[..8]);
    assert!(transcript.error.unwrap().ends_with("earlier position, from before the last move"));
    let transcript = reorder_frames(&game, [0, 1, 2, 3, 1, 2, 3, 4, 0, 5]).transcribe_frames();
    assert_eq!((&transcript.moves[..], transcript.skipped.len()), (&game.moves[..5], 4));
    assert!(transcript.taken_back.is_empty() && transcript.error.is_none());
}

#[test]
fn earlier_position_followed_by_another_move_is_a_take_back() {
    let game = draw_game("e2e4 e7e5 g1f3 f3g1+e5e7 c7c5 b1c3", WOODEN_PIECES);
    let transcript = game.transcribe_frames();
    assert_eq!(transcript.moves, ["e2e4", "c7c5", "b1c3"]);
    assert_eq!(transcript.taken_back, game.frames[4..5]);
}

#[test]
fn a_position_that_legal_moves_repeat_is_no_take_back() {
    let game = draw_game("g1f3 g8f6 f3g1 f6g8 g1f3 g8f6", WOODEN_PIECES);
    assert_eq!(game.transcribe_frames().moves, game.moves);
}

#[test]
fn arm_is_reported_and_a_later_photo_reveals_its_move() {
    let Some(game) = PhotoSequence::load_game("overhead") else { return };
    // The fifth move takes the pawn from e2 to e3.
    let mut hiding = game.truncate_plies(6);
    hiding.alter_frame(5, draw_sleeve);
    assert!(hiding.truncate_plies(5).transcribe_frames().error.unwrap().contains("an arm"));
    let transcript = hiding.transcribe_frames();
    assert_eq!((&transcript.moves, &transcript.unclear[..]), (&hiding.moves, &hiding.frames[5..6]));

    let mut passing = reorder_frames(&game, [0, 1, 2, 2, 3]);
    passing.alter_frame(3, draw_sleeve);
    let transcript = passing.transcribe_frames();
    assert_eq!(
        (&transcript.moves[..], &transcript.skipped[..]),
        (&game.moves[..3], &passing.frames[3..4])
    );
}

#[test]
fn an_arm_that_lies_as_in_an_earlier_photo_is_no_illegal_move() {
    let Some(game) = PhotoSequence::load_game("overhead") else { return };
    // The photos of the first and the fourth move show a real arm.
    for order in [&[0, 1, 2, 1][..], &[0, 1, 2, 3, 4, 5, 4]] {
        let error = reorder_frames(&game, order.iter().copied()).transcribe_frames().error.unwrap();
        assert!(error.contains("an arm"), "{error}");
    }
}

#[test]
fn rotated_photo_shows_the_same_board() {
    for mut game in PhotoSequence::load_all_games().map(|game| game.truncate_plies(4)) {
        game.alter_frame(1, |photo| imageops::rotate180(&photo));
        game.alter_frame(2, |photo| imageops::rotate90(&photo));
        game.alter_frame(4, |photo| imageops::rotate270(&photo));
        assert_eq!(game.transcribe_frames().moves, game.moves);
    }
}
