//! Photos that do not show the next move. Each gives its own error, and the moves so far are kept.

use image::{Rgb, RgbImage};

use crate::photos::{PhotoSequence, warp_image};
use crate::{run_transcribe, transcribe};

/// Asserts that transcription stops at `frame` with `message`, keeping every earlier move. Returns
/// the changed squares.
#[track_caller]
fn assert_stops(game: &PhotoSequence, frame: usize, message: &str) -> Vec<String> {
    let transcript = game.transcribe_frames();
    assert!(
        transcript.error.as_ref().is_some_and(|error| error.contains(message)),
        "{transcript:?}"
    );
    assert_eq!(transcript.file.as_ref(), Some(&game.frames[frame]));
    assert_eq!(transcript.moves, game.moves[..frame.saturating_sub(1)]);
    transcript.changed
}

#[test]
fn two_moves_in_one_photo_match_no_move() {
    for game in PhotoSequence::load_all_games() {
        let mut game = game.truncate_plies(6);
        game.frames.remove(2);
        let changed = assert_stops(&game, 2, "no legal move fits");
        for played in &game.moves[1..3] {
            assert!(changed.iter().any(|square| played.starts_with(square)), "{changed:?}");
        }
    }
}

#[test]
fn a_second_move_from_behind_a_tall_piece_is_noticed() {
    let Some(game) = PhotoSequence::load_game("oblique") else { return };
    let mut game = game.truncate_plies(11);
    game.frames.remove(10);
    assert!(assert_stops(&game, 10, "no legal move fits").contains(&"f3".into()));
}

#[test]
fn camera_shift_is_reported_even_by_whole_squares() {
    let Some(game) = PhotoSequence::load_game("green-blue") else { return };
    // A square is 106 pixels wide.
    for (right, zoom) in [(50.0, 1.0), (106.0, 1.0), (212.0, 1.0), (0.0, 1.3)] {
        let mut game = game.truncate_plies(3);
        for frame in 2..=3 {
            game.alter_frame(frame, |photo| {
                warp_image(&photo, photo.dimensions(), |x, y| ((x - right) * zoom, y * zoom))
            });
        }
        assert_stops(&game, 2, "the camera or the board has moved");
    }
}

#[test]
fn a_lost_board_or_a_broken_file_ends_the_game() {
    let Some(game) = PhotoSequence::load_game("overhead") else { return };
    let mut game = game.truncate_plies(4);
    game.alter_frame(3, |photo| RgbImage::new(photo.width(), photo.height()));
    assert_stops(&game, 3, "no chessboard found where it was");
    std::fs::write(&game.frames[3], "text").unwrap();
    assert_stops(&game, 3, "not a complete PNG, JPEG");
}

#[test]
fn other_real_photos_have_no_board() {
    let Some(corpus) = testkit::find_corpus() else { return };
    for path in ["qwirkle/table/move-20.jpg", "qwirkle/retail/turned.jpg"] {
        for options in [&[][..], &["--cropped"]] {
            let error = transcribe(options, &[corpus.join(path)]).error.unwrap();
            assert!(error.starts_with("no chessboard found"), "{path}: {error}");
        }
    }
}

#[test]
fn blanks_slivers_and_chequers_of_another_size_have_no_board() {
    let chequers = |squares: u32| {
        RgbImage::from_fn(40 * (squares + 2), 40 * (squares + 2), |x, y| {
            let (x, y) = (x / 40, y / 40);
            let is_inside = [x, y].iter().all(|coordinate| (1..=squares).contains(coordinate));
            Rgb([if is_inside { 60 + 160 * ((x + y) % 2) as u8 } else { 140 }; 3])
        })
    };
    let blanks = [(1, 1), (3000, 2), (2, 3000), (640, 480)].map(|(x, y)| RgbImage::new(x, y));
    let mut game = PhotoSequence::default();
    for image in blanks.iter().chain(&[chequers(6), chequers(7), chequers(10)]) {
        game.frames = vec![game.save_photo(image)];
        assert_stops(&game, 0, "no chessboard found");
    }
    for image in &blanks {
        let transcript = transcribe(&["--cropped"], &[game.save_photo(image)]);
        assert!(transcript.error.is_some_and(|error| error.contains("board")));
    }
}

#[test]
fn the_first_photo_must_show_the_start_and_the_empty_one_no_pieces() {
    let Some(game) = PhotoSequence::load_game("green-blue") else { return };
    for first in [game.empty.as_ref().unwrap(), &game.frames[1], &game.frames[12]] {
        let error = transcribe(&[], &[first]).error.unwrap();
        assert!(error.contains("not in the start position"), "{error}");
    }
    let transcript = transcribe(&["--empty", game.frames[0].to_str().unwrap()], &game.frames[..2]);
    assert!(transcript.error.unwrap().contains("should be empty"));
}

#[test]
fn corners_must_outline_the_board() {
    let Some(game) = PhotoSequence::load_game("green-blue") else { return };
    let cases = [
        ("0,0 10,10 20,20 30,30", "do not outline"),
        ("0,0 1e30,0 1e30,1e30 0,1e30", "do not outline"),
        ("1100,0 1900,0 1900,900 1100,900", "no chessboard found within the four corners"),
    ];
    for (corners, message) in cases {
        let error = transcribe(&["--corners", corners], &game.frames[..1]).error.unwrap();
        assert!(error.contains(message), "{corners}: {error}");
    }
}

#[test]
fn wrong_usage_has_status_2() {
    for options in [["--corners", "1,2,3"], ["--promote", "king"], ["--white", "middle"]] {
        assert_eq!(run_transcribe(&options, &["a.jpg"]).status.code(), Some(2), "{options:?}");
    }
}
