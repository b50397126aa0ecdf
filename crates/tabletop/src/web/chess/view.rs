//! The JSON view of a game. page/chess/view.js declares the same shape.

use serde::Serialize;

use crate::chess::game::{self, ChessGame, GameResult};
use crate::chess::play::{
    EngineOpponent, GameDetails, GameRecord, GameSession, LastPhoto, PhotoKind,
};
use vision::{Homography, Point};

#[derive(Serialize)]
pub(super) struct GameView {
    revision: u32,
    has_empty: bool,
    calibrated: bool,
    begun: bool,
    over: bool,
    opponent: Option<EngineOpponent>,
    details: GameDetails,
    /// As in `2025-12-31`, or empty before play begins.
    date: String,
    #[serde(flatten)]
    line: LineView,
    announcement: String,
    promotion: Option<usize>,
    engine_due: bool,
    engine_waits: bool,
    engine_fault: Option<String>,
    reply: Option<MoveView>,
    photo: Option<PhotoView>,
    trouble: Option<String>,
    suspects: Vec<String>,
    earlier_ply: Option<usize>,
    shows_start_position: bool,
    undo: Option<UndoView>,
    warning: Option<String>,
}

/// The effect of undoing the last take-back.
#[derive(Serialize)]
struct UndoView {
    /// The number of plies played since, which the undo would move to the archive.
    replaced_plies: usize,
}

/// The moves of a game, with their positions.
#[derive(Serialize)]
pub(super) struct LineView {
    moves: Vec<MoveView>,
    /// The position before each move, and the one after the last.
    positions: Vec<PositionView>,
}

#[derive(Serialize)]
struct MoveView {
    uci: String,
    san: String,
    doubtful: bool,
}

#[derive(Serialize)]
struct PositionView {
    fen: String,
    check: bool,
    legal: Vec<String>,
}

#[derive(Serialize)]
struct PhotoView {
    id: u64,
    shows: PhotoKind,
    refused: bool,
    size: [u32; 2],
    /// The 81 corners of the squares in the photo's pixels, rank by rank from a1's outer one.
    grid: Option<Vec<[f32; 2]>>,
}

impl GameView {
    pub fn new(session: &GameSession, warning: Option<String>) -> Self {
        let GameSession { record, problem, .. } = session;
        let game = &record.game;
        let suspects = problem.iter().flat_map(|problem| &problem.squares);
        Self {
            revision: record.revision,
            has_empty: record.empty.is_some(),
            calibrated: record.start.is_some(),
            begun: record.begun.is_some(),
            over: record.get_result().is_some(),
            opponent: record.opponent,
            details: record.details.clone(),
            date: record.format_date("-"),
            line: LineView::new(game, |ply| record.doubtful.contains(ply)),
            announcement: format_announcement(record),
            promotion: record.promotion,
            engine_due: record.get_pending_search_level().is_some(),
            engine_waits: record.is_engine_blocked(),
            engine_fault: session.engine_error.clone(),
            reply: record.parse_reply().map(|reply| MoveView {
                uci: game::format_uci(game.board(), reply),
                san: game::format_san(game.board(), reply),
                doubtful: false,
            }),
            photo: session.last_photo.as_ref().map(build_photo_view),
            trouble: problem.as_ref().map(|problem| problem.message.clone()),
            suspects: suspects.map(ToString::to_string).collect(),
            earlier_ply: problem.as_ref().and_then(|problem| problem.earlier_ply),
            shows_start_position: problem.iter().any(|problem| problem.start_corners.is_some()),
            undo: (record.count_plies_since_take_back())
                .map(|replaced_plies| UndoView { replaced_plies }),
            warning,
        }
    }
}

impl LineView {
    pub fn new(game: &ChessGame, is_uncertain: impl Fn(&usize) -> bool) -> Self {
        let moves = (0..).zip(game.to_uci().into_iter().zip(game.to_san()));
        Self {
            moves: moves
                .map(|(ply, (uci, san))| MoveView { uci, san, doubtful: is_uncertain(&ply) })
                .collect(),
            positions: (0..=game.moves().len())
                .map(|ply| build_position_view(&game.truncate_to(ply)))
                .collect(),
        }
    }
}

fn build_position_view(game: &ChessGame) -> PositionView {
    let board = game.board();
    let legal =
        game::list_legal_moves(board).into_iter().map(|played| game::format_uci(board, played));
    PositionView { fen: game.to_fen(), check: !board.checkers().is_empty(), legal: legal.collect() }
}

fn format_announcement(record: &GameRecord) -> String {
    let status = record.game.evaluate_status();
    match record.outcome.filter(|_| status.to_result().is_none()) {
        _ if record.promotion.is_some() => String::new(),
        Some(GameResult::WhiteWins) => "White wins.".into(),
        Some(GameResult::BlackWins) => "Black wins.".into(),
        Some(GameResult::Draw) => "The game is drawn.".into(),
        None => status.to_string(),
    }
}

fn build_photo_view(last_photo: &LastPhoto) -> PhotoView {
    let grid = last_photo.corners.and_then(project_grid);
    PhotoView {
        id: last_photo.photo.id,
        shows: last_photo.kind,
        refused: last_photo.is_rejected,
        size: last_photo.size,
        grid,
    }
}

fn project_grid(corners: [Point; 4]) -> Option<Vec<[f32; 2]>> {
    let board = [[0.0, 0.0], [8.0, 0.0], [8.0, 8.0], [0.0, 8.0]].map(Point::from);
    let to_photo = Homography::fit(&board.into_iter().zip(corners).collect::<Vec<_>>())?;
    let points =
        (0..81u8).map(|index| to_photo.apply(Point::new((index % 9).into(), (index / 9).into())));
    Some(points.map(|point| [point.x, point.y]).collect())
}
