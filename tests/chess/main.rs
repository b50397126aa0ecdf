//! `railbird-tabletop chess transcribe`, as users run it.
#![cfg(feature = "tabletop")]

mod altered;
#[path = "../chess_drawing/mod.rs"]
mod drawing;
mod drawn;
mod errors;
mod irregular_photos;
mod photos;

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde::Deserialize;

use photos::PhotoSequence;

#[derive(Debug, Deserialize)]
struct TranscriptJson {
    moves: Vec<String>,
    pgn: String,
    fen: String,
    doubtful: Vec<usize>,
    skipped: Vec<PathBuf>,
    unclear: Vec<PathBuf>,
    taken_back: Vec<PathBuf>,
    file: Option<PathBuf>,
    error: Option<String>,
    #[serde(default)]
    changed: Vec<String>,
}

fn run_transcribe(options: &[&str], photos: &[impl AsRef<OsStr>]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_railbird-tabletop"));
    command.args(["chess", "transcribe"]).args(options).args(photos).output().unwrap()
}

fn transcribe(options: &[&str], photos: &[impl AsRef<OsStr>]) -> TranscriptJson {
    let output = run_transcribe(&[&["--json"], options].concat(), photos);
    let transcript: TranscriptJson = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(transcript.error.is_some().into()), "{transcript:?}");
    transcript
}

#[test]
fn every_ply_of_the_real_games_is_correct_and_certain() {
    for game in PhotoSequence::load_all_games() {
        let transcript = game.transcribe_frames();
        assert_eq!(transcript.moves, game.moves, "{:?}", transcript.error);
        assert_eq!(
            (transcript.doubtful, transcript.skipped, transcript.unclear),
            Default::default()
        );
    }
}

#[test]
fn board_is_found_from_the_start_position_or_approximate_corners() {
    let Some(game) = PhotoSequence::load_game("green-blue") else { return };
    for options in [&[][..], &["--corners", "(1000, 940) (170, 90) (145, 950) (1015, 110)"]] {
        assert_eq!(transcribe(options, &game.frames[..7]).moves, game.moves[..6], "{options:?}");
    }
}

#[test]
fn without_json_standard_output_is_the_pgn_alone() {
    let Some(game) = PhotoSequence::load_game("overhead") else { return };
    let (output, transcript) = (
        run_transcribe(&["--cropped"], &game.frames[..4]),
        game.truncate_plies(3).transcribe_frames(),
    );
    assert!(transcript.pgn.ends_with("\n\n1. d4 d5 2. Bf4 *\n"), "{}", transcript.pgn);
    assert_eq!(String::from_utf8_lossy(&output.stdout).trim_end(), transcript.pgn.trim_end());
    assert_eq!(transcript.fen, "rnbqkbnr/ppp1pppp/8/3p4/3P1B2/8/PPP1PPPP/RN1QKBNR b KQkq - 1 2");
    assert!(String::from_utf8_lossy(&output.stderr).contains(&transcript.fen));
}
