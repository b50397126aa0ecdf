//! The routes of the Hands view and its replayer.

use std::io;

use axum::Json;
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::{get, post};
use serde::Deserialize;
use serde_json::{Value, json};

use super::context::{Context, JsonResult, PageRouter, map_store_error, run_short_job};
use super::query::{PAGE_SIZE, QueryParams};
use super::replay;
use history::export::{ExportFormat, export_hands};
use history::{GameCategory, HandRecord, HandStore, StoreError};
use web::{ApiError, JsonBody, Params};

pub(super) fn build_routes() -> PageRouter {
    PageRouter::new()
        .route("/api/hands", get(search_hands))
        .route("/api/hand", get(get_hand))
        .route("/api/mark", post(set_mark))
        .route("/api/export", get(download_hands))
}

/// Returns one page of the matching hands, and `count`, the number on all pages.
async fn search_hands(context: Context, Params(query): Params<QueryParams>) -> JsonResult {
    run_short_job(move || {
        let search = query.parse_search()?;
        let first_index = query.parse_first_index()?;
        let row_count = query.parse_value("rows")?.unwrap_or(PAGE_SIZE).min(PAGE_SIZE);
        let Some(store) = context.open_store()? else {
            return Ok(Json(json!({"count": 0, "hands": [], "games": []})));
        };
        let matches = store
            .search_hands(&search, first_index..first_index.saturating_add(row_count))
            .map_err(map_store_error)?;
        let hands = matches.ids.iter().map(|&id| summarise_hand(&store, &store.load_hand(id)?.0));
        Ok(Json(json!({
            "count": matches.count,
            "hands": hands.collect::<Result<Vec<_>, _>>().map_err(map_store_error)?,
            "games": store.list_games().map_err(map_store_error)?,
        })))
    })
    .await
}

/// Returns the fields of a row in a hand list. `id` is a string, since it may exceed 2^53.
fn summarise_hand(store: &HandStore, record: &HandRecord) -> Result<Value, StoreError> {
    let HandRecord { hand, hero, .. } = record;
    Ok(json!({
        "id": record.id.to_string(),
        "time": record.time,
        "table": record.table.name,
        "game": GameCategory::from_table(&record.table),
        "small_blind": hand.stakes().small_blind,
        "big_blind": hand.stakes().big_blind,
        "position": hero.and_then(|hero| record.compute_positions().get(hero).copied()),
        "cards": hero.and_then(|hero| hand.players()[hero].cards),
        "board": hand.board(),
        "pot": hand.compute_total_pot(),
        "net": hero.map(|hero| record.compute_net(hero) as f64 / 100.0),
        "opponent": record.find_main_opponent().map(|index| &record.participants[index].name),
        "is_marked": store.is_marked(record.id)?,
    }))
}

async fn get_hand(context: Context, Params(query): Params<QueryParams>) -> JsonResult {
    run_short_job(move || {
        let (store, id) = context
            .open_store()?
            .zip(query.parse_value("id")?)
            .ok_or_else(create_not_found_error)?;
        let (record, text) =
            store.find_hand(id).map_err(map_store_error)?.ok_or_else(create_not_found_error)?;
        let players =
            record.hand.players().iter().zip(&record.participants).zip(record.compute_positions());
        let players = players.map(|((player, participant), position)| {
            json!({
                "name": participant.name,
                "seat": player.seat,
                "position": position,
                "cards": player.cards,
                "collected": participant.collected,
                "cash_out": participant.cash_out,
            })
        });
        Ok(Json(json!({
            "outline": summarise_hand(&store, &record).map_err(map_store_error)?,
            "text": text,
            "seats": record.table.seats,
            "button": record.table.button,
            "hero": record.hero,
            "players": Vec::from_iter(players),
            "second_board": record.second_board,
            "rake": record.rake,
            "expected_net": record.compute_expected_net().map(|hundredths| hundredths / 100.0),
            "steps": replay::build_steps(&record).map_err(ApiError::internal)?,
        })))
    })
    .await
}

fn create_not_found_error() -> ApiError {
    ApiError::new(StatusCode::NOT_FOUND, "this hand is not in the database; choose one under Hands")
}

#[derive(Deserialize)]
struct MarkRequest {
    id: String,
    is_marked: bool,
}

async fn set_mark(context: Context, JsonBody(request): JsonBody<MarkRequest>) -> JsonResult {
    run_short_job(move || {
        let (store, id) = context
            .open_store()?
            .zip(request.id.parse().ok())
            .ok_or_else(create_not_found_error)?;
        store.set_marked(id, request.is_marked).map_err(map_store_error)?;
        Ok(Json(json!({"is_marked": store.is_marked(id).map_err(map_store_error)?})))
    })
    .await
}

/// Exports all matching hands, in the search's sort order.
async fn download_hands(
    context: Context,
    Params(query): Params<QueryParams>,
) -> Result<Response, ApiError> {
    let (file_name, format) = match query.get_text("format") {
        Some("text") => ("hands.txt", ExportFormat::Text),
        Some("phh") => ("hands.phhs", ExportFormat::Phhs),
        Some("csv") => ("hands.csv", ExportFormat::Csv),
        _ => return Err(ApiError::input("“format” must be text, phh or csv")),
    };
    let (store, ids) = run_short_job(move || {
        let store = context.open_store()?.ok_or_else(create_not_found_error)?;
        let matches =
            store.search_hands(&query.parse_search()?, 0..usize::MAX).map_err(map_store_error)?;
        Ok((store, matches.ids))
    })
    .await?;
    Ok(web::stream_download(file_name, move |output| {
        export_hands(&store, &ids, format, output, |_| ()).map(drop).map_err(io::Error::other)
    }))
}
