use std::io::Write;
use std::process::Command;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::moves::find_en_passant_target;
use super::status::{DrawReason, GameStatus};
use super::*;

impl ChessGame {
    /// Parses a game from space-separated `moves`.
    pub fn from_san(moves: &str) -> Self {
        let mut game = Self::default();
        for text in moves.split_whitespace() {
            game.play(game.parse_move(text).unwrap()).unwrap();
        }
        game
    }
}

/// Plays random moves until the game ends or has `plies` plies, favouring castling and en passant.
fn generate_random_game(seed: u64, plies: usize) -> ChessGame {
    let mut random = proptest::test_runner::TestRng::from_seed(
        proptest::test_runner::RngAlgorithm::ChaCha,
        &seed.to_le_bytes().repeat(4),
    );
    let mut game = ChessGame::default();
    while game.moves().len() < plies && game.evaluate_status().to_result().is_none() {
        let board = game.board();
        let moves = list_legal_moves(board);
        let rare = moves.iter().find(|played| {
            board.color_on(played.to) == board.color_on(played.from)
                || Some(played.to) == find_en_passant_target(board)
        });
        let ordinary = &moves[random.next_u32() as usize % moves.len()];
        game.play(*rare.filter(|_| random.next_u32() & 1 == 0).unwrap_or(ordinary)).unwrap();
    }
    game
}

#[test]
fn castling_is_written_as_the_kings_own_move() {
    let game = ChessGame::from_san("e4 d5 Nf3 Be6 Be2 Nc6 O-O Qd7 a3 0-0-0");
    assert_eq!(game.moves()[6].to_string(), "e1h1");
    assert_eq!([&game.to_uci()[6], &game.to_uci()[9]], ["e1g1", "e8c8"]);
    assert_eq!([&game.to_san()[6], &game.to_san()[9]], ["O-O", "O-O-O"]);
}

#[test]
fn illegal_move_error_names_its_ply() {
    let moves = ["e2e4", "e7e4"].map(|text| text.parse().unwrap());
    assert_eq!(
        ChessGame::from_moves(&moves).unwrap_err(),
        IllegalMove { played: moves[1], ply: 2 }
    );
}

#[test]
fn a_repetition_ends_the_game_only_the_fifth_time() {
    let after = |times| ChessGame::from_san(&"Nf3 Nf6 Ng1 Ng8 ".repeat(times)).evaluate_status();
    assert_eq!(after(1).to_string(), "");
    assert_eq!(after(2).to_string(), "A draw by repetition can be claimed.");
    assert_eq!(after(3).to_result(), None);
    assert_eq!(after(4), GameStatus::Drawn(DrawReason::Repetition));
}

#[test]
fn pgn_has_the_roster_comments_and_result() {
    let tags = PgnTags {
        date: "2025.01.31",
        event: "Club night",
        white: "A \"B\"\r\n\\",
        black: " ",
        agreed: Some(GameResult::Draw),
    };
    let pgn =
        ChessGame::from_san("f3 e5 g4 Qh4").to_pgn(tags, |ply| (ply == 2).then_some("not} sure"));
    let expected = r#"[Event "Club night"]
[Site "?"]
[Date "2025.01.31"]
[Round "?"]
[White "A \"B\"  \\"]
[Black "?"]
[Result "0-1"]

1. f3 e5 2. g4 {not sure} 2... Qh4# 0-1
"#;
    assert_eq!(pgn, expected);
}

#[test]
fn typed_move_variants_are_parsed() {
    let castling = "e4 e5 Nf3 Nf6 Be2 Be7";
    let two_captures = "e4 d5 b3 d4 a3 c5 h3 c4";
    let promotion = "h4 g5 hxg5 h6 gxh6 a6 h7 a5";
    let cases: [(&str, &[&str], &str); 8] = [
        ("", &["e4", " E4\r\n", "e2e4", "E2-E4", "e2 e4", "1. e4!?", "Pe4"], "e4"),
        ("", &["nf3", "NF3", "Ng1–f3", "♘f3", "G1F3", "Ngf3"], "Nf3"),
        (castling, &["O-O", "0-0", "oo", "e1g1", "e1h1", "4.0-0"], "O-O"),
        (two_captures, &["bxc4", "bc4", "B3C4"], "bxc4"),
        (two_captures, &["Bxc4", "Bc4", "f1c4"], "Bxc4"),
        ("e4 e5", &["bc4"], "Bc4"),
        ("e4 a6 e5 d5", &["exd6 e.p.", "ed6", "exd6ep"], "exd6"),
        (promotion, &["hxg8=N", "hg8n", "h7g8n", "H7G8N", "hxg8(N)"], "hxg8=N"),
    ];
    for (moves, texts, expected) in cases {
        let game = ChessGame::from_san(moves);
        for text in texts {
            let read = game.parse_move(text).map(|played| format_san(game.board(), played));
            assert_eq!(read.as_deref(), Ok(expected), "{text}");
        }
    }
    for (moves, text, message) in [
        ("", "", "that is not a move"),
        ("", "knight", "that is not a move"),
        ("", "e5", "e5 is not a legal move"),
        ("e4 e5", "b1c4", "b1c4 is not a legal move"),
        ("Nf3 a6 d3 a5", "Nd2", "that could be Nbd2 or Nfd2"),
        (two_captures, "BXC4", "that could be bxc4 or Bxc4"),
        (promotion, "h7g8", "that could be hxg8=N or hxg8=B or hxg8=R or hxg8=Q"),
    ] {
        let error = ChessGame::from_san(moves).parse_move(text).unwrap_err().to_string();
        assert!(error.starts_with(message), "{text}: {error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), cases: 64, ..Default::default() })]

    #[test]
    fn every_legal_move_round_trips(seed: u64, plies in 0..200usize) {
        let game = generate_random_game(seed, plies);
        for played in list_legal_moves(game.board()) {
            prop_assert_eq!(game.parse_move(&format_san(game.board(), played)), Ok(played));
            prop_assert_eq!(game.parse_move(&format_uci(game.board(), played)), Ok(played));
        }
    }

    #[test]
    fn no_text_parses_to_an_illegal_move(seed: u64, text in "[a-hNBRQKx]{0,2}[1-8]|\\PC{0,9}") {
        let game = generate_random_game(seed, 30);
        prop_assert!(game.parse_move(&text).iter().all(|&played| game.board().is_legal(played)));
    }
}

/// Prints python-chess's interpretation of each game in the file named by its argument.
const PYTHON_CHESS_SCRIPT: &str = r#"
import chess.pgn, json, sys
file = open(sys.argv[1])
while game := chess.pgn.read_game(file):
    assert not game.errors, game.errors
    board, san, en_passant = game.board(), [], 0
    for move in game.mainline_moves():
        en_passant += board.is_en_passant(move)
        san.append(board.san_and_push(move))
    assert board.result() == game.headers["Result"] and chess.Board(board.fen()).is_valid()
    outcome = board.outcome()
    print(json.dumps([en_passant, {
        "uci": [move.uci() for move in board.move_stack], "san": san, "fen": board.fen(),
        "end": outcome and outcome.termination.name,
        "claim": not outcome and (board.is_fifty_moves() or board.is_repetition()),
    }]))
"#;

fn to_python_chess_json(game: &ChessGame) -> Value {
    let status = game.evaluate_status();
    let end = match status {
        GameStatus::Playing { .. } => None,
        GameStatus::Checkmate { .. } => Some("CHECKMATE"),
        GameStatus::Stalemate => Some("STALEMATE"),
        GameStatus::Drawn(DrawReason::InsufficientMaterial) => Some("INSUFFICIENT_MATERIAL"),
        GameStatus::Drawn(DrawReason::MoveRule) => Some("SEVENTYFIVE_MOVES"),
        GameStatus::Drawn(DrawReason::Repetition) => Some("FIVEFOLD_REPETITION"),
    };
    let claim = matches!(status, GameStatus::Playing { claimable: Some(_), .. });
    json!({"uci": game.to_uci(), "san": game.to_san(), "fen": game.to_fen(), "end": end, "claim": claim})
}

#[test]
fn python_chess_reads_the_same_games() {
    let python = |code| {
        let mut python = Command::new("python3");
        python.args(["-c", code]);
        python
    };
    if !python("import chess").output().is_ok_and(|run| run.status.success()) {
        return testkit::report_skipped_test("python-chess is not installed");
    }
    let mut games: Vec<_> = (0..90)
        .map(|seed| generate_random_game(seed, [seed as usize, 350, 999][seed as usize % 3]))
        .collect();
    games.extend([2, 4].map(|times| ChessGame::from_san(&"Nf3 Nf6 Ng1 Ng8 ".repeat(times))));
    games.extend(["e4", "e4 a6 e5 d5"].map(ChessGame::from_san));
    let mut file = tempfile::NamedTempFile::new().unwrap();
    for game in &games {
        let pgn =
            game.to_pgn(PgnTags::default(), |ply| (ply % 7 == 0).then_some("a doubtful move"));
        assert!(pgn.lines().all(|line| line.len() < 80));
        writeln!(file, "{pgn}").unwrap();
    }
    let run = python(PYTHON_CHESS_SCRIPT).arg(file.path()).output().unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    let printed = String::from_utf8(run.stdout).unwrap();
    let read: Vec<(u32, Value)> =
        printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(read.len(), games.len());
    for (game, (_, expected)) in games.iter().zip(&read) {
        assert_eq!(&to_python_chess_json(game), expected);
    }
    assert!(read.iter().any(|(en_passant, _)| *en_passant > 0));
    let ends = ["CHECKMATE", "STALEMATE", "INSUFFICIENT", "SEVENTYFIVE", "FIVEFOLD", "true"];
    for feature in ends.into_iter().chain(["\"O-O\"", "O-O-O", "=Q", "=N"]) {
        assert!(printed.contains(feature), "no game has {feature}");
    }
}
