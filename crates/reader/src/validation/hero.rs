//! Hero's seat and turn.

use crate::observation::{HoleObservation, Observation};
use crate::profile::HeroSeat;
use crate::scored::Scored;
use poker::{Field, Seat, SeatState, Table};

/// Hero is the player whose cards are face up while the opponents' are face down.
pub(super) fn infer_hero_seat(
    observation: &Observation,
    table: &Table,
    pin: HeroSeat,
) -> Field<Option<usize>> {
    let holes = || observation.seats.iter().map(|seat| seat.hole);
    let is_face_up = |hole| matches!(hole, HoleObservation::FaceUp(_) | HoleObservation::Illegible);
    let face_up_seats: Vec<usize> =
        holes().enumerate().filter(|&(_, hole)| is_face_up(hole)).map(|(index, _)| index).collect();
    let has_face_down = holes().any(|hole| matches!(hole, HoleObservation::FaceDown));
    let action_buttons = observation.action_buttons.map(|buttons| buttons.value);
    let must_act = action_buttons == Some(true);
    let is_before_river = table.board.as_ref().read().is_some_and(|board| board.len() < 5);
    let is_occluded = |seat: &Seat| seat.get_hole_cards().is_unread();
    let has_bottom_seat = !observation.has_unknown_seat_count;
    match (pin, &face_up_seats[..]) {
        (HeroSeat::At(seat), _) => {
            Field::from_option((has_bottom_seat && seat < table.seats.len()).then_some(Some(seat)))
        }
        (HeroSeat::Observing, _) => Field::Read(None),
        // Nobody acts at a showdown, so buttons there are an observer's, such as "Join Waiting List".
        (_, [_, _, ..]) if must_act => Field::Unread,
        (_, [0, ..]) if has_bottom_seat => Field::Read(Some(0)),
        _ if table.seats.first().is_some_and(is_occluded) => Field::Unread,
        (_, &[seat]) if must_act || (has_face_down && is_before_river) => Field::Read(Some(seat)),
        // On the river, this may be the first player to show down.
        (_, [_]) if has_face_down => Field::Unread,
        // Hero can sit anywhere, so any occluded or undetected seat may be hero's.
        _ if !has_bottom_seat || table.seats.iter().any(is_occluded) => Field::Unread,
        _ => Field::Read(None),
    }
}

/// Buttons that a player without cards sees, such as "I'm Back", are not a turn. Nobody acts once two hands
/// are face up.
pub(super) fn validate_turn(observation: &Observation, table: &Table) -> Option<Scored<bool>> {
    let is_showdown = table
        .seats
        .iter()
        .filter(|seat| seat.get_hole_cards().read().is_some_and(|cards| !cards.is_empty()))
        .count()
        >= 2;
    let get_state = |seat: usize| table.seats.get(seat)?.state.read();
    match table.hero_seat.read().and_then(|hero| hero.map_or(Some(SeatState::Empty), get_state)) {
        Some(SeatState::InHand) | None if !is_showdown => observation.action_buttons,
        _ => Some(Scored::certain(false)),
    }
}
