//! The persistent state of a game. Its JSON form is the format of the stored file.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hasher};
use std::io::Cursor;
use std::sync::Arc;

use cozy_chess::{Color, Move};
use serde::{Deserialize, Serialize};

use super::date::GameDate;
use crate::chess::engine::EngineLevel;
use crate::chess::game::{ChessGame, GameResult, PgnTags};
use vision::{Frame, FrameError, Point};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct GameRecord {
    /// Incremented on each change, so that a stale request can be detected.
    pub revision: u32,
    /// The date on which play began. It is `None` during calibration.
    pub begun: Option<GameDate>,
    pub opponent: Option<EngineOpponent>,
    #[serde(rename = "moves", with = "uci_moves")]
    pub game: ChessGame,
    /// The zero-based plies whose moves are uncertain.
    pub doubtful: BTreeSet<usize>,
    /// The ply of a promotion that counts as a queen until the player chooses the piece.
    pub promotion: Option<usize>,
    /// The engine's move in UCI, until it is made on the board.
    pub reply: Option<String>,
    /// A manually entered result: a resignation or an agreed draw.
    pub outcome: Option<GameResult>,
    pub empty: Option<PhotoFile>,
    pub start: Option<LocatedPhoto>,
    pub latest: Option<LocatedPhoto>,
    #[serde(default, skip_serializing_if = "GameDetails::is_empty")]
    pub details: GameDetails,
    /// The take-backs that can be undone, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub take_backs: Vec<TakeBack>,
    /// The latest photos that were rejected for an arm since the last accepted one, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub occluded: Vec<OccludedPhoto>,
}

/// The fields of a [`GameRecord`] as they were before a take-back.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct TakeBack {
    pub begun: Option<GameDate>,
    pub opponent: Option<EngineOpponent>,
    #[serde(rename = "moves", with = "uci_moves")]
    pub game: ChessGame,
    pub doubtful: BTreeSet<usize>,
    pub promotion: Option<usize>,
    pub reply: Option<String>,
    pub outcome: Option<GameResult>,
}

/// A photo that was rejected for an arm over the board.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct OccludedPhoto {
    pub photo: PhotoFile,
    /// The number of plies played when it was rejected.
    pub ply: usize,
}

/// The values that the players entered for the PGN's tags.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct GameDetails {
    pub white: String,
    pub black: String,
    pub event: String,
    /// Defaults to the date on which play began.
    pub date: Option<GameDate>,
}

/// Stockfish's colour and strength in a game.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct EngineOpponent {
    pub plays_white: bool,
    pub level: EngineLevel,
}

/// An uploaded image file. Only its `id` is serialised.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct PhotoFile {
    pub id: u64,
    #[serde(skip)]
    pub file: Arc<[u8]>,
}

/// A photo in which the board was found.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LocatedPhoto {
    pub photo: PhotoFile,
    /// The outer corners of a1, h1, h8 and a8.
    corners: [[f32; 2]; 4],
    /// The number of plies played when the photo was taken.
    pub ply: usize,
    /// The FEN of the photographed position, if it has since been taken back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub taken_back: Option<String>,
}

impl GameDetails {
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl GameRecord {
    /// Returns the game's result, or `None` while it is in progress.
    pub fn get_result(&self) -> Option<GameResult> {
        // The provisional queen may give a mate that the actual promoted piece does not.
        self.game
            .evaluate_status()
            .to_result()
            .or(self.outcome)
            .filter(|_| self.promotion.is_none())
    }

    /// Returns the engine's level if it is the engine's turn.
    pub fn get_engine_to_move(&self) -> Option<EngineLevel> {
        let opponent = self.begun.and(self.opponent)?;
        let is_engine_turn =
            opponent.plays_white == (self.game.board().side_to_move() == Color::White);
        (is_engine_turn && self.promotion.is_none() && self.get_result().is_none())
            .then_some(opponent.level)
    }

    /// Returns the engine's level if the engine should search for a move now.
    pub fn get_pending_search_level(&self) -> Option<EngineLevel> {
        self.get_engine_to_move()
            .filter(|_| self.parse_reply().is_none() && self.doubtful.is_empty())
    }

    /// Whether the engine is waiting for an uncertain move to be confirmed.
    pub fn is_engine_blocked(&self) -> bool {
        self.get_engine_to_move().is_some()
            && self.parse_reply().is_none()
            && !self.doubtful.is_empty()
    }

    pub fn parse_reply(&self) -> Option<Move> {
        self.game.parse_move(self.reply.as_ref()?).ok()
    }

    pub fn to_pgn(&self) -> String {
        let name = |white| match self.opponent {
            Some(EngineOpponent { plays_white, level }) if plays_white == white => {
                format!("Stockfish, level {level}")
            }
            _ if white => self.details.white.clone(),
            _ => self.details.black.clone(),
        };
        let tags = PgnTags {
            date: &self.format_date("."),
            event: &self.details.event,
            white: &name(true),
            black: &name(false),
            agreed: self.outcome,
        };
        self.game.to_pgn(tags, |ply| self.doubtful.contains(&ply).then_some("doubtful"))
    }

    /// Formats the date with `separator`. Returns an empty string before play begins.
    pub fn format_date(&self, separator: &str) -> String {
        let date = self.begun.map(|begun| self.details.date.unwrap_or(begun));
        date.map(|date| date.format(separator)).unwrap_or_default()
    }

    pub fn photos_mut(&mut self) -> impl Iterator<Item = &mut PhotoFile> {
        let located = self.start.iter_mut().chain(&mut self.latest);
        let occluded = self.occluded.iter_mut().map(|occluded| &mut occluded.photo);
        self.empty.iter_mut().chain(located.map(|located| &mut located.photo)).chain(occluded)
    }
}

impl PhotoFile {
    pub fn new(file: &[u8]) -> Self {
        let mut hasher = DefaultHasher::new();
        hasher.write(file);
        // Tools that read JSON numbers as floats keep only 53 bits.
        Self { id: hasher.finish() >> 11, file: file.into() }
    }

    pub fn decode(&self) -> Result<Frame, FrameError> {
        Frame::decode(Cursor::new(&self.file))
    }
}

impl LocatedPhoto {
    pub fn new(photo: PhotoFile, corners: [Point; 4], ply: usize) -> Self {
        Self { photo, corners: corners.map(|corner| [corner.x, corner.y]), ply, taken_back: None }
    }

    pub fn corners(&self) -> [Point; 4] {
        self.corners.map(Point::from)
    }
}

mod uci_moves {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::ChessGame;

    pub fn serialize<S: Serializer>(game: &ChessGame, serializer: S) -> Result<S::Ok, S::Error> {
        game.to_uci().serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<ChessGame, D::Error> {
        let mut game = ChessGame::default();
        for text in Vec::<String>::deserialize(deserializer)? {
            let played = game.parse_move(&text).map_err(Error::custom)?;
            game.play(played).map_err(Error::custom)?;
        }
        Ok(game)
    }
}
