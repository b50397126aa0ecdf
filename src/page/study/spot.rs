//! Parses the inputs of a spot, and computes what the Study view shows for it.

use serde::Deserialize;
use serde_json::{Value, json};

use poker::Card;
use poker::equity::{EquityError, HandOdds, Hit, Matchup, Range, RangeError, RangeOdds};
use web::ApiError;

const MAX_PLAYERS: usize = 6;
const FLOP_CARDS: usize = 3;
/// Enough to list every hand with its own weight.
const MAX_TEXT_BYTES: usize = 32_000;
/// Fixed, so that a URL always shows the same equities.
const SEED: u64 = 0;

#[derive(Deserialize)]
pub(super) struct SpotInput {
    /// The range text of each player.
    ranges: Vec<String>,
    #[serde(default)]
    board: String,
    #[serde(default)]
    dead: String,
}

pub(super) fn check_length(text: &str) -> Result<(), ApiError> {
    let create_error =
        || ApiError::input(format!("a text is longer than the limit of {MAX_TEXT_BYTES} bytes"));
    if text.len() > MAX_TEXT_BYTES { Err(create_error()) } else { Ok(()) }
}

impl SpotInput {
    fn check_size(&self) -> Result<(), ApiError> {
        let player_count = self.ranges.len();
        if !(2..=MAX_PLAYERS).contains(&player_count) {
            let cause =
                format!("Study takes 2 to {MAX_PLAYERS} players, but there are {player_count}");
            return Err(ApiError::input(cause));
        }
        self.ranges.iter().chain([&self.board, &self.dead]).try_for_each(|text| check_length(text))
    }

    /// Returns the parsed value or the `error` of each input. A range lists its unblocked hands.
    pub fn describe_inputs(&self) -> Result<Value, ApiError> {
        self.check_size()?;
        let board = self.parse_board();
        let board_cards = board.as_deref().unwrap_or_default();
        let dead = self.parse_dead_cards(board_cards);
        let complete_board = if board_cards.len() < FLOP_CARDS { &[] } else { board_cards };
        let ranges: Vec<Result<Range, RangeError>> =
            self.ranges.iter().map(|text| text.parse()).collect();
        let describe_player = |(player, range): (usize, &Result<Range, RangeError>)| {
            let other_ranges = ranges.iter().enumerate().filter(|&(index, _)| index != player);
            let opponent_cards = other_ranges
                .filter_map(|(_, range)| range.as_ref().ok()?.as_single_hand())
                .flatten();
            let removed_cards = board_cards.iter().chain(dead.iter().flatten());
            let blockers: Vec<Card> = removed_cards.chain(opponent_cards).copied().collect();
            describe_range(range, complete_board, &blockers)
        };
        let players: Vec<Value> = ranges.iter().enumerate().map(describe_player).collect();
        let [board, dead] = [&board, &dead].map(describe_cards);
        Ok(json!({"board": board, "dead": dead, "players": players}))
    }

    /// Returns the odds of each player and of each hand.
    pub fn compute_equities(&self, is_cancelled: &dyn Fn() -> bool) -> Result<Value, ApiError> {
        self.check_size()?;
        let board = self.parse_board().map_err(ApiError::input)?;
        let dead = self.parse_dead_cards(&board).map_err(ApiError::input)?;
        let ranges = self.ranges.iter().map(|text| text.parse().map_err(ApiError::input));
        let matchup = Matchup { ranges: ranges.collect::<Result<_, _>>()?, board, dead };
        let describe_player = |RangeOdds { odds, hands }| {
            let describe_hand = |HandOdds { cards, probability: chance, equity }| {
                (format_hand(cards), json!({"chance": chance, "equity": equity}))
            };
            json!({"odds": odds, "hands": Value::from_iter(hands.into_iter().map(describe_hand))})
        };
        let players = matchup.compute_odds_by_hand(SEED, is_cancelled).map_err(ApiError::input)?;
        Ok(json!({"players": Value::from_iter(players.into_iter().map(describe_player))}))
    }

    /// Accepts one or two cards, as a flop that is still being typed.
    fn parse_board(&self) -> Result<Vec<Card>, String> {
        let cards = Card::parse_list(&self.board).map_err(|error| error.to_string())?;
        match cards.len() {
            ..=5 => Ok(cards),
            count => Err(EquityError::BoardSize(count).to_string()),
        }
    }

    fn parse_dead_cards(&self, board: &[Card]) -> Result<Vec<Card>, String> {
        let cards = Card::parse_list(&self.dead).map_err(|error| error.to_string())?;
        match cards.iter().find(|card| board.contains(card)) {
            Some(card) => Err(format!("the card {card} is on the board too")),
            None => Ok(cards),
        }
    }
}

fn format_hand([high, low]: [Card; 2]) -> String {
    format!("{high}{low}")
}

fn describe_cards(cards: &Result<Vec<Card>, String>) -> Value {
    json!({"cards": cards.as_deref().unwrap_or_default(), "error": cards.as_ref().err()})
}

/// An empty range is not an error, since painting starts from one.
fn describe_range(range: &Result<Range, RangeError>, board: &[Card], blockers: &[Card]) -> Value {
    let error = range.as_ref().err().filter(|error| !error.is_empty()).map(RangeError::to_string);
    let range = range.as_ref().ok();
    let weights = range
        .iter()
        .flat_map(|range| range.hands())
        .map(|&(cards, weight)| (format_hand(cards), weight));
    let mut hits = range.map(|range| range.classify_hands(board, blockers)).unwrap_or_default();
    hits.sort_by_key(|hit| std::cmp::Reverse(hit.kind));
    let describe_hit = |hit: Hit| {
        let draws: Vec<_> = hit.draws.iter().map(|draw| draw.name()).collect();
        json!({"cards": format_hand(hit.cards), "weight": hit.weight, "made": hit.kind.name(), "draws": draws})
    };
    json!({
        "error": error,
        "text": range.map(Range::to_string).unwrap_or_default(),
        "weights": Value::from_iter(weights),
        "live": Value::from_iter(hits.into_iter().map(describe_hit)),
    })
}
