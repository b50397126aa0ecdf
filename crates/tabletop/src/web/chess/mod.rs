//! The routes of the chess tab. Each change responds with the complete [`GameView`].

mod archive;
mod shared_game;
mod view;

use std::sync::Arc;

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;

pub(super) use shared_game::SharedGame;
use view::GameView;

use super::api::{self, ApiError, ImageUpload, JsonBody, Params, run_blocking};
use crate::chess::game::GameResult;
use crate::chess::play::{
    EngineOpponent, GameDate, GameDetails, GameSession, PhotoFile, PhotoKind, PhotoTrigger,
};
use vision::{Point, warp};

/// The longer side of the photo that the page shows, in pixels.
const PREVIEW_SIDE: f32 = 1400.0;

type GameState = State<Arc<SharedGame>>;

pub(super) fn build_routes(shared: Arc<SharedGame>) -> Router {
    let archive_routes = archive::build_routes(shared.open_archive());
    Router::new()
        .route("/api/chess", get(get_game).post(apply_action))
        .route("/api/chess/photo", get(get_photo_preview).post(upload_photo))
        .route("/api/chess/engine", post(play_engine_move))
        .route("/api/chess/pgn", get(download_pgn))
        .with_state(shared)
        .merge(archive_routes)
}

/// An action, and the game revision on which the client based it.
#[derive(Deserialize)]
struct ActionRequest {
    revision: u32,
    #[serde(flatten)]
    action: GameAction,
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
enum GameAction {
    NewGame,
    NewGameFromPhoto,
    ForgetEmpty,
    FindBoard { corners: Option<[[f32; 2]; 4]> },
    SwapSides,
    Begin { date: GameDate, opponent: Option<EngineOpponent> },
    BeginByHand { date: GameDate, opponent: Option<EngineOpponent> },
    Describe { details: GameDetails },
    Enter { text: String },
    Correct { ply: usize, text: String },
    TakeBack,
    TakeBackTo { plies: usize },
    UndoTakeBack,
    End { outcome: GameResult },
}

#[derive(Deserialize)]
struct PhotoRequest {
    revision: u32,
    shows: PhotoKind,
    #[serde(default)]
    trigger: PhotoTrigger,
}

async fn get_game(State(shared): GameState) -> Result<Json<GameView>, ApiError> {
    run_blocking(move || Ok(Json(shared.build_view()))).await
}

async fn apply_action(
    State(shared): GameState,
    JsonBody(request): JsonBody<ActionRequest>,
) -> Result<Json<GameView>, ApiError> {
    let change = |session: &mut GameSession, store: &_| match request.action {
        GameAction::NewGame => session.start_new_game(store),
        GameAction::NewGameFromPhoto => session.start_new_game_from_photo(store),
        GameAction::UndoTakeBack => session.undo_take_back(store),
        GameAction::ForgetEmpty => session.discard_empty_photo(),
        GameAction::FindBoard { corners } => {
            session.find_board(corners.map(|corners| corners.map(Point::from)))
        }
        GameAction::SwapSides => session.swap_sides(),
        GameAction::Begin { date, opponent } => session.begin(date, opponent),
        GameAction::BeginByHand { date, opponent } => session.begin_without_photos(date, opponent),
        GameAction::Describe { details } => session.set_details(details),
        GameAction::Enter { text } => session.enter_move(&text),
        GameAction::Correct { ply, text } => session.correct_move(ply, &text),
        GameAction::TakeBack => session.take_back(),
        GameAction::TakeBackTo { plies } => session.take_back_to(plies),
        GameAction::End { outcome } => session.end_game(outcome),
    };
    run_blocking(move || shared.apply_change(request.revision, change).map(Json)).await
}

async fn upload_photo(
    State(shared): GameState,
    Params(request): Params<PhotoRequest>,
    upload: ImageUpload,
) -> Result<Json<GameView>, ApiError> {
    run_blocking(move || {
        // Moves the whole upload into the closure, so that its permit is held until the job ends.
        let upload = upload;
        let photo = PhotoFile::new(&upload.bytes);
        let PhotoRequest { revision, shows, trigger } = request;
        shared
            .apply_change(revision, |session, _| session.submit_photo(photo, shows, trigger))
            .map(Json)
    })
    .await
}

/// Runs the engine's search if one is pending.
async fn play_engine_move(State(shared): GameState) -> Result<Json<GameView>, ApiError> {
    let search_guard = shared.search_lock.clone().lock_owned().await;
    run_blocking(move || {
        let _search_guard = search_guard;
        Ok(Json(shared.play_engine_move()))
    })
    .await
}

async fn download_pgn(State(shared): GameState) -> Result<impl IntoResponse, ApiError> {
    let record = run_blocking(move || Ok(shared.clone_session().record)).await?;
    let name = format!("chess-{}", record.format_date("-"));
    let headers = [
        (header::CONTENT_TYPE, "application/x-chess-pgn".into()),
        (
            header::CONTENT_DISPOSITION,
            format!("attachment; filename=\"{}.pgn\"", name.trim_end_matches('-')),
        ),
    ];
    Ok((headers, record.to_pgn()))
}

/// Serves the last photo as decoded here, so that the grid matches regardless of how a browser
/// applies EXIF orientation.
async fn get_photo_preview(State(shared): GameState) -> Result<impl IntoResponse, ApiError> {
    let jpeg = run_blocking(move || {
        let missing = || ApiError::new(StatusCode::NOT_FOUND, "there is no photo yet");
        let last_photo = shared.clone_session().last_photo.ok_or_else(missing)?;
        let photo = last_photo.photo.decode().map_err(ApiError::internal)?;
        let factor = (PREVIEW_SIDE / photo.width().max(photo.height()) as f32).min(1.0);
        api::encode_jpeg(&warp::resize_frame(&photo, factor).map_err(ApiError::internal)?)
    });
    Ok(([(header::CONTENT_TYPE, "image/jpeg")], jpeg.await?))
}
