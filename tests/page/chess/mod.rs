//! The chess tab. Real photos test recognition; drawn boards provide the positions that they lack.

mod archive;
mod camera;
#[cfg(unix)]
mod engine;
#[cfg(unix)]
use testkit::mock_engine as mock;
mod actions;
#[path = "../../chess_drawing/mod.rs"]
mod drawing;
mod mistakes;
mod page;
mod photos;
mod record;
mod take_back;

use serde_json::{Value, json};

use crate::server::Server;

/// The requests that the page makes, each with the game's current revision.
impl Server {
    fn get_game(&self) -> Value {
        self.get("/api/chess").1
    }

    fn try_action(&self, mut action: Value) -> (u16, Value) {
        action["revision"] = self.get_game()["revision"].take();
        self.post("/api/chess", &action)
    }

    #[track_caller]
    fn send_action(&self, action: Value) -> Value {
        expect_success(self.try_action(action))
    }

    fn try_photo(&self, shows: &str, photo: &[u8]) -> (u16, Value) {
        let revision = &self.get_game()["revision"];
        self.upload(&format!("/api/chess/photo?shows={shows}&revision={revision}"), photo)
    }

    #[track_caller]
    fn send_photo(&self, shows: &str, photo: &[u8]) -> Value {
        expect_success(self.try_photo(shows, photo))
    }

    /// Calibrates, and begins against `opponent`, which may be null.
    #[track_caller]
    fn begin_game(&self, start: &[u8], opponent: Value) {
        assert_eq!(self.send_photo("start", start)["trouble"], Value::Null);
        self.send_action(json!({"action": "begin", "date": [2025, 1, 31], "opponent": opponent}));
    }

    #[track_caller]
    fn enter_moves(&self, moves: &str) {
        for text in moves.split_whitespace() {
            self.send_action(json!({"action": "enter", "text": text}));
        }
    }

    /// Restarts on the stored game with `plies` marked as uncertain.
    fn restart_with_uncertain_plies(self, plies: &[usize]) -> Self {
        let path = self.data_directory.path().join("game.json");
        let mut stored: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        stored["doubtful"] = json!(plies);
        std::fs::write(path, stored.to_string()).unwrap();
        self.restart()
    }

    fn request_engine_move(&self) -> Value {
        expect_success(self.post("/api/chess/engine", &json!({})))
    }

    fn get_pgn(&self) -> String {
        self.get("/api/chess/pgn").1.as_str().unwrap().into()
    }
}

#[track_caller]
fn expect_success((status, response): (u16, Value)) -> Value {
    assert_eq!(status, 200, "{response}");
    response
}

/// Formats the game's moves in SAN, separated by spaces.
fn format_moves(game: &Value) -> String {
    let moves = game["moves"].as_array().unwrap().iter();
    moves.map(|played| played["san"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_contains(message: &Value, words: &str) {
    assert!(message.as_str().is_some_and(|text| text.contains(words)), "{message}");
}
