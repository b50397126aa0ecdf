//! The routes of the Qwirkle tab. The page holds the tiles, so these routes are stateless.

use axum::routing::{get, post};
use axum::{Json, Router};
use base64::Engine;
use serde::Deserialize;
use serde_json::{Value, json};

use super::api::{self, ApiError, ImageUpload, JsonBody, run_blocking};
use crate::qwirkle::advice::{self, BoardAndHand, Flagged};
use crate::qwirkle::board::{PlacedTile, TileBoard};
use crate::qwirkle::hand::GOING_OUT_POINTS;
use crate::qwirkle::tile::{FULL_LINE, Tile, TileColor, TileShape};
use crate::qwirkle::top_view::{self, CellRange};
use crate::qwirkle::{recognition, symbol, tile_parser};

/// The number of moves that the player can step through.
const MAX_MOVES: usize = 20;

type JsonResult = Result<Json<Value>, ApiError>;

pub(super) fn build_routes() -> Router {
    Router::new()
        .route("/api/qwirkle/symbols", get(get_symbols))
        .route("/api/qwirkle/board", post(read_board_photo))
        .route("/api/qwirkle/hand", post(read_hand_photo))
        .route("/api/qwirkle/typed", post(parse_typed_hand))
        .route("/api/qwirkle/moves", post(find_moves))
}

async fn get_symbols() -> Json<Value> {
    let inks = TileColor::ALL.map(|color| (color, format!("#{:06x}", symbol::to_rgb(color))));
    let outlines = TileShape::ALL.map(|shape| (shape, symbol::build_outline(shape)));
    Json(json!({"inks": inks, "outlines": outlines, "going_out_points": GOING_OUT_POINTS}))
}

async fn read_board_photo(upload: ImageUpload) -> JsonResult {
    run_blocking(move || {
        let photo = upload.decode()?;
        let reading = recognition::read_board(&photo).map_err(ApiError::input)?;
        let tiles: Vec<Flagged<PlacedTile>> = reading.tiles.iter().map(Flagged::from).collect();
        // A move may extend a whole line's length from the board.
        let margin = FULL_LINE as i32;
        let area = CellRange::from_cells(reading.tiles.iter().map(|seen| seen.cell))
            .expand(margin, margin);
        let rectified = top_view::rectify_board(&photo, reading.to_photo, area);
        let jpeg = api::encode_jpeg(&rectified.map_err(ApiError::internal)?)?;
        let jpeg = base64::prelude::BASE64_STANDARD.encode(jpeg);
        let left_out = advice::list_omission_warnings(&photo, &reading);
        let warning = (!left_out.is_empty()).then(|| left_out.join("; and "));
        let photo = json!({"jpeg": jpeg, "area": area, "warning": warning});
        Ok(Json(json!({"tiles": tiles, "covered": reading.occluded, "photo": photo})))
    })
    .await
}

async fn read_hand_photo(upload: ImageUpload) -> JsonResult {
    run_blocking(move || {
        let held = recognition::read_hand(&upload.decode()?).map_err(ApiError::input)?;
        let tiles: Vec<Flagged<Tile>> = held.iter().map(Flagged::from).collect();
        Ok(Json(json!({"tiles": tiles})))
    })
    .await
}

#[derive(Deserialize)]
struct TypedHandRequest {
    text: String,
}

async fn parse_typed_hand(
    JsonBody(TypedHandRequest { text }): JsonBody<TypedHandRequest>,
) -> JsonResult {
    Ok(Json(json!({"tiles": tile_parser::parse_tiles(&text).map_err(ApiError::input)?})))
}

/// A rule violation is a successful response, since the player is about to correct it.
async fn find_moves(JsonBody(situation): JsonBody<BoardAndHand>) -> JsonResult {
    run_blocking(move || {
        let found = match situation.hand[..] {
            [] => situation.validate_board().map(|_| Vec::new()),
            _ => situation.find_best_moves(MAX_MOVES),
        };
        let (moves, problem, faults) = match found {
            Ok(moves) if moves.is_empty() && !situation.hand.is_empty() => {
                (moves, Some(situation.describe_no_move().into()), Vec::new())
            }
            Ok(moves) => (moves, None, Vec::new()),
            Err(error) => (Vec::new(), Some(error.to_string()), error.list_cells()),
        };
        // While cells are occluded, the board's connectivity is unknown.
        let parts = TileBoard::from_components(&advice::strip_flags(&situation.board)).ok();
        let apart =
            parts.filter(|_| situation.covered.is_empty()).map(|board| board.list_detached_tiles());
        let warnings = [
            situation.describe_occlusion(),
            situation.describe_uncertain_tiles(),
            situation.describe_mixed_editions(),
            situation.describe_excess_copies(),
        ];
        Ok(Json(json!({
            "moves": moves,
            "sure": situation.is_certain(),
            "apart": apart.unwrap_or_default(),
            "problem": problem,
            "faults": faults,
            "warnings": Vec::from_iter(warnings.into_iter().flatten()),
        })))
    })
    .await
}
