//! The routes of the Players view.

use std::cmp::Reverse;

use axum::Json;
use axum::http::StatusCode;
use axum::routing::{get, post};
use serde::Deserialize;
use serde_json::{Value, json};

use super::context::{Context, JsonResult, PageRouter, map_store_error, run_short_job};
use super::query::{PAGE_SIZE, QueryParams};
use history::stats::StatCounts;
use history::{HandStore, PlayerStats, StoreError};
use web::{ApiError, JsonBody, Params};

const MAX_NOTE_CHARS: usize = 10_000;

pub(super) fn build_routes() -> PageRouter {
    PageRouter::new()
        .route("/api/players", get(search_players))
        .route("/api/player", get(get_player))
        .route("/api/note", post(set_note))
}

async fn search_players(context: Context, Params(query): Params<QueryParams>) -> JsonResult {
    run_short_job(move || {
        let first_index = query.parse_first_index()?;
        let Some(store) = context.open_store()? else {
            return Ok(Json(json!({"count": 0, "players": []})));
        };
        let names = store
            .find_players(query.get_text("find").unwrap_or_default())
            .map_err(map_store_error)?;
        let players = names
            .iter()
            .skip(first_index)
            .take(PAGE_SIZE)
            .map(|name| describe_player(&store, name, false));
        let players = players.collect::<Result<Vec<_>, _>>().map_err(map_store_error)?;
        Ok(Json(json!({"count": names.len(), "players": players})))
    })
    .await
}

async fn get_player(context: Context, Params(query): Params<QueryParams>) -> JsonResult {
    run_short_job(move || {
        let name =
            query.get_text("name").ok_or(ApiError::input("choose a player under Players"))?;
        Ok(Json(match context.open_store()? {
            Some(store) => describe_player(&store, name, true).map_err(map_store_error)?,
            None => json!({"name": name, "note": "", "tables": []}),
        }))
    })
    .await
}

/// Returns the note, and the counts for each game kind and table size by descending hand count.
fn describe_player(
    store: &HandStore,
    name: &str,
    includes_positions: bool,
) -> Result<Value, StoreError> {
    let position_rows = store.query_stats_by_position(name)?;
    let mut tables = Vec::new();
    for rows in position_rows
        .chunk_by(|(_, left), (_, right)| (left.kind, left.size) == (right.kind, right.size))
    {
        let PlayerStats { kind, size, .. } = &rows[0].1;
        let counts: StatCounts = rows.iter().map(|(_, stats)| stats.counts).sum();
        let by_position = rows.iter().map(|(position, stats)| (position, stats.counts));
        let by_position = includes_positions.then(|| Vec::from_iter(by_position));
        let table = json!({
            "kind": kind.as_str(), "size": size.as_str(), "counts": counts, "by_position": by_position,
        });
        tables.push((counts.hands, table));
    }
    tables.sort_by_key(|&(hand_count, _)| Reverse(hand_count));
    let tables = Vec::from_iter(tables.into_iter().map(|(_, table)| table));
    Ok(json!({"name": name, "note": store.find_note(name)?.unwrap_or_default(), "tables": tables}))
}

#[derive(Deserialize)]
struct NoteRequest {
    name: String,
    note: String,
    /// The note that the user saw before editing.
    #[serde(rename = "was")]
    previous_note: String,
}

async fn set_note(context: Context, JsonBody(request): JsonBody<NoteRequest>) -> JsonResult {
    let NoteRequest { name, note, previous_note } = request;
    if note.chars().count() > MAX_NOTE_CHARS {
        return Err(ApiError::input(format!(
            "a note can have at most {MAX_NOTE_CHARS} characters; shorten it"
        )));
    }
    run_short_job(move || {
        let store = context.open_store()?.map_or_else(|| context.open_store_for_import(), Ok)?;
        let stored_note = store.find_note(&name).map_err(map_store_error)?.unwrap_or_default();
        if stored_note != previous_note && stored_note != note.trim() {
            let message = "the note was changed in another tab; copy your text, then reload the page and add it";
            return Err(ApiError::new(StatusCode::CONFLICT, message));
        }
        store.set_note(&name, &note).map_err(map_store_error)?;
        Ok(Json(json!({"note": note.trim()})))
    })
    .await
}
