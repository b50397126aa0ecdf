//! The read-only routes that list, open and download archived games.

use std::io::{self, ErrorKind};

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Json, Router};
use serde::{Deserialize, Serialize};

use super::view::LineView;
use crate::chess::game::{ChessGame, ParsedPgn};
use crate::chess::play::GameArchive;
use crate::web::api::{ApiError, Params, run_blocking};

pub(super) fn build_routes(archive: GameArchive) -> Router {
    Router::new()
        .route("/api/chess/games", get(list_games))
        .route("/api/chess/games/moves", get(open_game))
        .route("/api/chess/games/pgn", get(download_game))
        .with_state(archive)
}

#[derive(Deserialize)]
struct GameFileQuery {
    file: String,
}

/// An archived game's header. An unknown tag is an empty string.
#[derive(Serialize)]
struct ArchivedGameSummary {
    file: String,
    white: String,
    black: String,
    event: String,
    date: String,
    result: String,
    plies: usize,
    /// Why the file, or the rest of its moves, cannot be read.
    fault: Option<String>,
}

#[derive(Serialize)]
struct ArchivedGame {
    #[serde(flatten)]
    summary: ArchivedGameSummary,
    #[serde(flatten)]
    line: LineView,
}

impl ArchivedGameSummary {
    fn new(file: String, pgn: &ParsedPgn, fault: Option<String>) -> Self {
        let [white, black, event, date, result] =
            ["White", "Black", "Event", "Date", "Result"].map(|name| pgn.get_tag(name).into());
        Self { file, white, black, event, date, result, plies: pgn.moves.len(), fault }
    }
}

fn parse_pgn(file: &[u8]) -> ParsedPgn {
    ParsedPgn::new(&String::from_utf8_lossy(file))
}

fn map_archive_error(error: io::Error) -> ApiError {
    match error.kind() {
        ErrorKind::NotFound => ApiError::new(StatusCode::NOT_FOUND, error),
        _ => ApiError::input(format!("cannot read the earlier games: {error}")),
    }
}

async fn list_games(
    State(archive): State<GameArchive>,
) -> Result<Json<Vec<ArchivedGameSummary>>, ApiError> {
    let summary = |(file, name): (io::Result<Vec<u8>>, _)| match file {
        Ok(file) => ArchivedGameSummary::new(name, &parse_pgn(&file), None),
        Err(error) => {
            ArchivedGameSummary::new(name, &ParsedPgn::default(), Some(error.to_string()))
        }
    };
    run_blocking(move || {
        Ok(Json(archive.read_all_games().map_err(map_archive_error)?.map(summary).collect()))
    })
    .await
}

async fn open_game(
    State(archive): State<GameArchive>,
    Params(GameFileQuery { file }): Params<GameFileQuery>,
) -> Result<Json<ArchivedGame>, ApiError> {
    run_blocking(move || {
        let pgn = parse_pgn(&archive.read_game(&file).map_err(map_archive_error)?);
        if ![String::new(), ChessGame::default().to_fen()]
            .iter()
            .any(|fen| fen == pgn.get_tag("FEN"))
        {
            return Err(ApiError::input("only a game from the start position can be shown"));
        }
        let (game, fault) = pgn.replay_moves();
        let number = game.moves().len() / 2 + 1;
        let fault =
            fault.map(|fault| format!("the file cannot be read from move {number} on: {fault}"));
        let line = LineView::new(&game, |ply| pgn.doubtful.contains(ply));
        Ok(Json(ArchivedGame { summary: ArchivedGameSummary::new(file, &pgn, fault), line }))
    })
    .await
}

/// Serves the file unchanged. The page's link supplies the download name.
async fn download_game(
    State(archive): State<GameArchive>,
    Params(GameFileQuery { file }): Params<GameFileQuery>,
) -> Result<impl IntoResponse, ApiError> {
    let pgn = run_blocking(move || archive.read_game(&file).map_err(map_archive_error)).await?;
    let headers = [
        (header::CONTENT_TYPE, "application/x-chess-pgn"),
        (header::CONTENT_DISPOSITION, "attachment"),
    ];
    Ok((headers, pgn))
}
