//! Stockfish, over UCI.
//!
//! Each move starts a new process, which costs a fraction of a second. A failure then affects only
//! one move, and a newly installed engine is found without a restart.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use cozy_chess::Move;
use cozy_chess::util::parse_uci_move;
use crossbeam_channel::{Receiver, RecvTimeoutError};
use serde::{Deserialize, Serialize};

use super::game::ChessGame;

/// Where Debian installs it, which is not on every PATH.
const DEBIAN_PATH: &str = "/usr/games/stockfish";
/// Stockfish's skill level and search depth for each [`EngineLevel`].
const LEVELS: [(u8, u8); 8] =
    [(0, 1), (2, 2), (5, 4), (8, 6), (11, 8), (14, 12), (17, 16), (20, 99)];
const SEARCH_TIME_MS: u32 = 1000;
/// Timeout for the whole UCI exchange about one move.
const TIMEOUT: Duration = Duration::from_secs(15);
/// Longer output lines are split into chunks of this many bytes.
const MAX_LINE_BYTES: u64 = 4096;
/// How soon [`Engine::stop`] takes effect.
const STOP_POLL_INTERVAL: Duration = Duration::from_millis(50);

/// A strength from 1 to 8.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "usize")]
pub(crate) struct EngineLevel(usize);

impl TryFrom<usize> for EngineLevel {
    type Error = String;

    fn try_from(level: usize) -> Result<Self, String> {
        if (1..=LEVELS.len()).contains(&level) {
            Ok(Self(level))
        } else {
            Err(format!("the level must be from 1 to {}", LEVELS.len()))
        }
    }
}

impl std::fmt::Display for EngineLevel {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum EngineError {
    #[error(
        "Stockfish is not installed. Install it (on Debian: sudo apt install stockfish), or start the server with --stockfish PATH"
    )]
    Missing,
    #[error("Stockfish cannot be started from {}: {cause}. Check --stockfish and RAILBIRD_STOCKFISH", path.display())]
    Start { path: PathBuf, cause: io::Error },
    #[error("Stockfish ended without a move. Check that it runs in a terminal")]
    Ended,
    #[error("Stockfish gave no move in time, and was ended. Check that it runs in a terminal")]
    TimedOut,
    #[error(
        "Stockfish answered {0:?}, which is no legal move. Check that the program is Stockfish"
    )]
    IllegalAnswer(String),
}

#[derive(Debug)]
pub(crate) struct ChessEngine {
    program: Option<PathBuf>,
    timeout: Duration,
    stopped: AtomicBool,
}

impl ChessEngine {
    /// If `program` is `None`, Stockfish is looked up on PATH.
    pub fn new(program: Option<PathBuf>) -> Self {
        Self { program, timeout: TIMEOUT, stopped: AtomicBool::new(false) }
    }

    /// Returns a legal move for the current position of `game`. The process has exited when this
    /// returns.
    pub fn find_best_move(
        &self,
        game: &ChessGame,
        level: EngineLevel,
    ) -> Result<Move, EngineError> {
        let (skill, depth) = LEVELS[level.0 - 1];
        let mut exchange = UciExchange::begin(self.start()?, self)?;
        exchange.send_and_wait("uci", "uciok")?;
        exchange.send_and_wait(
            &format!("setoption name Skill Level value {skill}\nisready"),
            "readyok",
        )?;
        let position = format!("position startpos moves {}", game.to_uci().join(" "));
        let go = format!("go depth {depth} movetime {SEARCH_TIME_MS}");
        let answer = exchange.send_and_wait(&format!("{position}\n{go}"), "bestmove")?;
        let played = parse_uci_move(game.board(), &answer).ok();
        played
            .filter(|&played| game.board().is_legal(played))
            .ok_or(EngineError::IllegalAnswer(answer))
    }

    /// Cancels the running search and all later ones.
    pub fn stop(&self) {
        self.stopped.store(true, Ordering::Relaxed);
    }

    fn start(&self) -> Result<EngineProcess, EngineError> {
        match &self.program {
            Some(path) => EngineProcess::start(path)
                .map_err(|cause| EngineError::Start { path: path.clone(), cause }),
            None => EngineProcess::start("stockfish".as_ref())
                .or_else(|_| EngineProcess::start(DEBIAN_PATH.as_ref()))
                .map_err(|_| EngineError::Missing),
        }
    }
}

/// A child process that is killed on drop.
struct EngineProcess(Child);

impl EngineProcess {
    fn start(program: &Path) -> io::Result<Self> {
        let mut command = Command::new(program);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().map(Self)
    }
}

impl Drop for EngineProcess {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The UCI exchange for one move, with a single deadline.
struct UciExchange<'a> {
    process: EngineProcess,
    lines: Receiver<String>,
    deadline: Instant,
    stopped: &'a AtomicBool,
}

impl<'a> UciExchange<'a> {
    fn begin(mut process: EngineProcess, engine: &'a ChessEngine) -> Result<Self, EngineError> {
        let lines = spawn_line_reader(process.0.stdout.take().ok_or(EngineError::Ended)?);
        let deadline = Instant::now() + engine.timeout;
        Ok(Self { process, lines, deadline, stopped: &engine.stopped })
    }

    /// Sends `commands`, waits for a line that starts with `keyword`, and returns that line's
    /// second word.
    fn send_and_wait(&mut self, commands: &str, keyword: &str) -> Result<String, EngineError> {
        let input = self.process.0.stdin.as_mut().ok_or(EngineError::Ended)?;
        writeln!(input, "{commands}").map_err(|_| EngineError::Ended)?;
        while Instant::now() < self.deadline && !self.stopped.load(Ordering::Relaxed) {
            let line = match self.lines.recv_timeout(STOP_POLL_INTERVAL) {
                Ok(line) => line,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => return Err(EngineError::Ended),
            };
            let mut words = line.split_whitespace();
            if words.next() == Some(keyword) {
                return Ok(words.next().unwrap_or_default().into());
            }
        }
        Err(EngineError::TimedOut)
    }
}

/// Reads lines on a thread, since a pipe has no read timeout. The bounded channel limits memory use.
fn spawn_line_reader(output: ChildStdout) -> Receiver<String> {
    let (sender, lines) = crossbeam_channel::bounded(64);
    std::thread::spawn(move || {
        let (mut output, mut line) = (BufReader::new(output), Vec::new());
        while let Ok(1..) = output.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)
            && sender.send(String::from_utf8_lossy(&line).into_owned()).is_ok()
        {
            line.clear();
        }
    });
    lines
}

#[cfg(all(test, unix))]
use testkit::mock_engine as mock;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn real_stockfish_plays_an_opening_and_finds_a_mate() {
        let engine = ChessEngine::new(None);
        if engine.start().is_err() {
            return testkit::report_skipped_test("Stockfish is not installed");
        }
        let game = ChessGame::from_san("f3 e5 g4");
        assert_eq!(engine.find_best_move(&game, EngineLevel(8)).unwrap().to_string(), "d8h4");
        assert!(engine.find_best_move(&ChessGame::default(), EngineLevel(1)).is_ok());
    }

    #[test]
    fn missing_program_error_names_the_path() {
        let error = ChessEngine::new(Some("no/engine".into()))
            .find_best_move(&ChessGame::default(), EngineLevel(1));
        assert!(error.unwrap_err().to_string().contains("cannot be started from no/engine"));
    }

    /// Requests a move from a mock UCI engine that runs the shell code `on_go` instead of a search.
    #[cfg(unix)]
    fn query_mock_engine(on_go: &str, game: &ChessGame) -> Result<Move, EngineError> {
        let directory = tempfile::tempdir().unwrap();
        let program = mock::engine(directory.path(), on_go);
        let engine =
            ChessEngine { timeout: Duration::from_secs(2), ..ChessEngine::new(Some(program)) };
        engine.find_best_move(game, EngineLevel(3))
    }

    #[cfg(unix)]
    #[test]
    fn engine_receives_the_level_and_its_castling_move_is_parsed() {
        let game = ChessGame::from_san("e4 e5 Nf3 Nf6 Be2 Be7");
        let expected_commands = "*'Skill Level value 5'*'moves e2e4 e7e5 g1f3'*'go depth 4 '*";
        let on_go = format!(
            "case $heard in {expected_commands}) printf 'bestmove e1g1 ponder a7a6\\r\\n';; esac"
        );
        assert_eq!(query_mock_engine(&on_go, &game).unwrap().to_string(), "e1h1");
    }

    #[cfg(unix)]
    #[test]
    fn each_engine_failure_has_its_own_error() {
        for (on_go, expected_error) in [
            ("kill -9 $$", "ended without a move"),
            (":", "no move in time"),
            ("while printf '%9999s\\377' noise; do sleep 0.01; done", "no move in time"),
            ("echo bestmove e2e5", "\"e2e5\", which is no legal move"),
            ("echo 'bestmove (none)'", "no legal move"),
            ("echo bestmove é2é4", "no legal move"),
            ("echo bestmove", "no legal move"),
        ] {
            let error = query_mock_engine(on_go, &ChessGame::default()).unwrap_err().to_string();
            assert!(error.contains(expected_error), "{on_go}: {error}");
        }
    }
}
