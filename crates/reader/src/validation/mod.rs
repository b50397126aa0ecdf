//! Applies the rules of poker to an observation. It is pure: a field that violates a rule becomes unread.

mod hero;
mod money;
mod seat;
#[cfg(test)]
mod tests;

use serde::Serialize;

pub(crate) use money::elect_number_format;

use crate::observation::{HoleCards, HoleObservation, Observation, Plate};
use crate::profile::Pins;
use crate::scored::Scored;
use poker::position::Lineup;
use poker::{Card, Field, Seat, SeatState, Table};

/// The confidence in each recognised field: 0 if it is unread, and otherwise 0.5 to 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Confidence {
    hero_turn: f32,
    board: f32,
    pot: f32,
    dealer: f32,
    seats: Vec<SeatConfidence>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
struct SeatConfidence {
    state: f32,
    stack: f32,
    bet: f32,
    cards: f32,
}

/// Converts `scored` to a field, and writes its rounded confidence to `confidence`.
fn to_field<T>(scored: Option<Scored<T>>, confidence: &mut f32) -> Field<T> {
    *confidence = scored.as_ref().map_or(0.0, |scored| (100.0 * scored.confidence).round() / 100.0);
    Field::from_option(scored.map(|scored| scored.value))
}

pub(crate) fn validate_observation(observation: &Observation, pins: &Pins) -> (Table, Confidence) {
    let format =
        elect_number_format(&observation.seats, observation.pot, &observation.wagers.piles, pins);
    let money = money::validate_money(observation, &format);
    let marks_empty_seats =
        observation.seats.iter().any(|seat| matches!(seat.plate, Plate::Marked(_)));
    let hands: Vec<&[Card]> = (observation.seats.iter())
        .filter_map(|seat| match &seat.hole {
            HoleObservation::FaceUp(cards) => Some(cards.value.as_slice()),
            _ => None,
        })
        .collect();
    let board = observation.board.as_ref().map_or(&[][..], |board| &board.value);
    let visible_cards = [hands.concat(), board.to_vec()].concat();
    let are_unique = |cards: &[Card]| {
        cards
            .iter()
            .all(|card| visible_cards.iter().filter(|visible| *visible == card).count() == 1)
    };
    // Every player holds the same number of cards, and no game deals three.
    let is_valid_hand = |cards: &[Card]| {
        cards.len() != 3 && hands.iter().all(|hand| hand.len() <= cards.len()) && are_unique(cards)
    };

    let mut confidence = Confidence::default();
    let mut table = Table {
        unit: format.unit.unwrap_or_default(),
        has_unknown_seat_count: observation.has_unknown_seat_count,
        ..Table::default()
    };
    for (observed, bet) in observation.seats.iter().zip(money.bets) {
        let mut scores = SeatConfidence::default();
        let state = seat::validate_state(observed, marks_empty_seats);
        let cards = seat::validate_cards(observed, state)
            .filter(|cards| cards.value.is_none_or(|cards| is_valid_hand(cards.as_slice())));
        let mut validated = Seat {
            state: to_field(state, &mut scores.state),
            stack: to_field(seat::validate_stack(observed, state, &format), &mut scores.stack),
            bet: to_field(bet, &mut scores.bet),

            has_no_cards: state.is_none() && seat::has_no_cards(observed),
            ..Seat::default()
        };
        if let Field::Read(cards) = to_field(cards, &mut scores.cards) {
            validated.set_hole_cards(cards.as_ref().map_or(&[], HoleCards::as_slice));
        }
        table.seats.push(validated);
        confidence.seats.extend((!observation.has_unknown_seat_count).then_some(scores));
    }
    let is_valid_board = matches!(board.len(), 0 | 3..=5) && are_unique(board);
    table.board =
        to_field(observation.board.clone().filter(|_| is_valid_board), &mut confidence.board);
    table.pot = to_field(money.pot, &mut confidence.pot);
    table.dealer = to_field(validate_dealer(observation, &table), &mut confidence.dealer);
    table.hero_seat = hero::infer_hero_seat(observation, &table, pins.hero_seat);
    table.hero_turn = to_field(hero::validate_turn(observation, &table), &mut confidence.hero_turn);
    let lineup = Lineup::from_table(&table).filter(|_| !observation.has_unknown_seat_count);
    table.set_positions(lineup.as_ref());
    (table, confidence)
}

/// A table has no button only while no hand is in progress.
fn validate_dealer(observation: &Observation, table: &Table) -> Option<Scored<Option<usize>>> {
    let is_idle = |seat: &Seat| seat.state.read().is_some_and(|state| state != SeatState::InHand);
    let has_no_button = table.pot == Field::Read(None) && table.seats.iter().all(is_idle);
    observation
        .dealer
        .map(|dealer| dealer.map(Some))
        .or(has_no_button.then_some(Scored::certain(None)))
}
