//! Tests of manual edits between photos.

mod camera;
mod irregular_photos;

use cozy_chess::Move;

use super::*;
use testkit::find_corpus;
use vision::Frame;

/// The first photos of a real game: 1. e4 c5 2. Nc3 d6 3. Bb5+.
fn load_game() -> Option<(GameTracker, Vec<Frame>)> {
    let directory = find_corpus()?.join("chess/green-blue");
    let photos: Vec<Frame> =
        (0..6).map(|ply| Frame::open(directory.join(format!("{ply:03}.jpg"))).unwrap()).collect();
    let setup = StartPhotos { start: &photos[0], empty: None, corners: None, white_near: None };
    Some((GameTracker::new(setup).unwrap(), photos))
}

fn parse_move(text: &str) -> Move {
    text.parse().unwrap()
}

fn format_moves(tracker: &GameTracker) -> String {
    tracker.plies().iter().map(|ply| ply.played.to_string()).collect::<Vec<_>>().join(" ")
}

#[test]
fn expected_move_is_accepted_only_when_the_board_shows_it() {
    let Some((mut tracker, photos)) = load_game() else { return };
    tracker.read_move(&photos[1]).unwrap();
    let unmoved = tracker.verify_move(&photos[1], parse_move("c7c5"));
    assert!(matches!(unmoved, Err(RecognitionError::Unchanged)), "{unmoved:?}");
    let other = tracker.verify_move(&photos[2], parse_move("c7c6"));
    assert!(matches!(other, Err(RecognitionError::OtherMove(seen)) if seen == parse_move("c7c5")));
    tracker.verify_move(&photos[2], parse_move("c7c5")).unwrap();
    assert_eq!(format_moves(&tracker), "e2e4 c7c5");
}

#[test]
fn tracking_continues_after_take_back_correction_and_typed_move() {
    let Some((mut tracker, photos)) = load_game() else { return };
    tracker.read_move(&photos[1]).unwrap();
    tracker.correct_last_move(parse_move("e2e3")).unwrap();
    assert!(matches!(
        tracker.correct_last_move(parse_move("e2e5")),
        Err(RecognitionError::Illegal(_))
    ));
    tracker.correct_last_move(parse_move("e2e4")).unwrap();
    tracker.read_move(&photos[2]).unwrap();
    tracker.take_back();
    assert_eq!(format_moves(&tracker), "e2e4");
    tracker.enter_move(parse_move("c7c5")).unwrap();
    tracker.read_move(&photos[3]).unwrap();
    assert_eq!(format_moves(&tracker), "e2e4 c7c5 b1c3");
}

#[test]
fn tracking_continues_after_relocation_and_take_back_across_it() {
    let Some((mut tracker, photos)) = load_game() else { return };
    let shifted = |photo: &Frame| {
        let mut bgrx = photo.bgrx().to_vec();
        bgrx.rotate_right(4 * 150);
        Frame::from_bgrx(photo.width(), photo.height(), bgrx).unwrap()
    };
    tracker.read_move(&photos[1]).unwrap();
    tracker.read_move(&photos[2]).unwrap();
    assert!(matches!(tracker.read_move(&shifted(&photos[3])), Err(RecognitionError::CameraMoved)));
    let empty = Frame::open(find_corpus().unwrap().join("chess/green-blue/empty.jpg")).unwrap();
    assert!(matches!(tracker.relocate(&empty, None), Err(RecognitionError::OtherPosition { .. })));
    let mut early_tracker = tracker.clone();
    early_tracker.relocate(&shifted(&photos[3]), None).unwrap();
    early_tracker.read_move(&shifted(&photos[3])).unwrap();
    assert_eq!(format_moves(&early_tracker), "e2e4 c7c5 b1c3");
    tracker.relocate(&shifted(&photos[2]), None).unwrap();
    tracker.read_move(&shifted(&photos[3])).unwrap();
    assert_eq!(format_moves(&tracker), "e2e4 c7c5 b1c3");
    (0..2).for_each(|_| tracker.take_back());
    tracker.read_move(&shifted(&photos[2])).unwrap();
    assert_eq!(format_moves(&tracker), "e2e4 c7c5");
}
