//! The routes of the Results view.

use std::time::Duration;

use axum::Json;
use axum::routing::{get, post};
use serde_json::{Value, json};

use super::context::{Context, JsonResult, PageRouter, map_store_error, run_short_job};
use super::import::count_rejected_hands;
use super::query::QueryParams;
use history::{GameResults, HandFilter, HandStore, Winnings, WinningsTotals};
use web::{ApiError, Params, run_blocking};

/// The time limit of one all-in request. The view repeats the request until none is left.
const ALL_IN_TIME_BUDGET: Duration = Duration::from_millis(700);
const DEFAULT_SESSION_LIMIT: usize = 12;

pub(super) fn build_routes() -> PageRouter {
    PageRouter::new()
        .route("/api/results", get(get_results))
        .route("/api/hand-count", get(get_hand_count))
        .route("/api/all-ins", post(compute_all_ins))
}

async fn get_results(context: Context, Params(query): Params<QueryParams>) -> JsonResult {
    run_short_job(move || {
        let period = query.parse_period()?;
        let requested_game = query.parse_value("game")?;
        let session_limit = query.parse_value("sittings")?.unwrap_or(DEFAULT_SESSION_LIMIT);
        let Some(store) = context.open_store()? else {
            return Ok(Json(json!({"games": [], "hand_count": 0, "rejected_count": 0})));
        };
        // Counted first, so that the view's poll detects hands that arrive during this request.
        let hand_count = count_hands(&store)?;
        let rejected_count = count_rejected_hands(&store)?;
        let games = store.list_games().map_err(map_store_error)?;
        let Some(game) = requested_game.or(games.first().copied()) else {
            return Ok(Json(
                json!({"games": [], "hand_count": hand_count, "rejected_count": rejected_count}),
            ));
        };
        let results = store.compute_results(game, &period).map_err(map_store_error)?;
        Ok(Json(json!({
            "games": games,
            "game": game,
            "hand_count": hand_count,
            "rejected_count": rejected_count,
            "totals": results.totals,
            "times": Vec::from_iter(results.graph.iter().map(|(time, _)| time)),
            "hands": Vec::from_iter(results.graph.iter().map(|(_, totals)| totals.all.hands)),
            "money": build_series(&results, |winnings| winnings.hundredths.round() / 100.0),
            "bb": build_series(&results, |winnings| (100.0 * winnings.big_blinds).round() / 100.0),
            "all_ins": results.all_ins,
            "waiting_all_ins": results.pending_all_ins,
            "by_stakes": results.by_stakes,
            "by_position": results.by_position,
            "sittings": Vec::from_iter(results.sessions.iter().rev().take(session_limit)),
            "sitting_count": results.sessions.len(),
        })))
    })
    .await
}

/// Returns the graph's four series, in the unit of `get_amount`.
fn build_series(results: &GameResults, get_amount: fn(Winnings) -> f64) -> Value {
    let collect_series = |get_winnings: fn(&WinningsTotals) -> Winnings| {
        Vec::from_iter(results.graph.iter().map(|(_, totals)| get_amount(get_winnings(totals))))
    };
    json!({
        "all": collect_series(|totals| totals.all),
        "showdown": collect_series(|totals| totals.showdown),
        "non_showdown": collect_series(|totals| totals.non_showdown),
        "expected": collect_series(|totals| totals.expected),
    })
}

async fn get_hand_count(context: Context) -> JsonResult {
    run_short_job(move || {
        let count = context.open_store()?.as_ref().map_or(Ok(0), count_hands)?;
        Ok(Json(json!({"count": count})))
    })
    .await
}

fn count_hands(store: &HandStore) -> Result<u64, ApiError> {
    store.count_hands(&HandFilter::default()).map_err(map_store_error)
}

async fn compute_all_ins(context: Context) -> JsonResult {
    run_blocking(move || {
        let computed_count =
            context.open_store()?.map(|store| store.evaluate_all_ins(ALL_IN_TIME_BUDGET));
        Ok(Json(json!({"done": computed_count.transpose().map_err(map_store_error)?.unwrap_or(0)})))
    })
    .await
}
