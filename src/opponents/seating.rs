//! Assigns names to seats, from the name plates and the table's latest history.
//!
//! The plates show a new player immediately, and the history has the exact spelling. If they differ
//! and the pixels fit both, the seat gets no name.

use super::recognised_name::{NameMatch, RecognisedName};
use history::{HandRecord, RecentHand};
use poker::Amount;
use reader::names::NameIndex;

/// The observations of one seat on the screen.
#[derive(Clone, Copy, Default)]
pub(super) struct SeatEvidence<'a> {
    pub name: Option<&'a RecognisedName>,
    /// The seat has been empty since the latest history's hand, so that history does not apply to it.
    pub was_vacated: bool,
    /// The latest history is of the previous hand, and the seat has been observed since.
    pub is_watched_since: bool,
}

/// Returns the name in each seat. `record` is the latest hand at this table, unless it is Zoom.
pub(super) fn assign_names(
    seats: &[SeatEvidence],
    hero: Option<usize>,
    record: Option<&HandRecord>,
    index: &NameIndex,
) -> Vec<Option<String>> {
    let matches: Vec<_> = seats.iter().map(|seat| Some(seat.name?.match_against(index))).collect();
    let known = matches
        .iter()
        .map(|name_match| name_match.as_ref().filter(|name_match| name_match.is_known));
    let identified: Vec<_> = known.map(|name_match| name_match?.name.as_deref()).collect();
    let record = record.filter(|record| record.table.seats == seats.len());
    let history_names = record.and_then(|record| {
        Some(list_rotated_names(record, find_rotation(record, hero, &identified)?))
    });
    let assign_name = |(seat_index, seat): (usize, &SeatEvidence)| {
        let expected = history_names
            .as_ref()
            .and_then(|names| names[seat_index])
            .filter(|_| !seat.was_vacated);
        let read = matches[seat_index].as_ref().and_then(|NameMatch { name, .. }| name.as_deref());
        let name = match (seat.name, expected) {
            (Some(name), Some(expected))
                if read != Some(expected) && name.text.could_be(expected) =>
            {
                read.is_none().then_some(expected)
            }
            (Some(_), _) => read,
            (None, expected) => expected.filter(|_| seat.is_watched_since),
        };
        name.map(str::to_owned)
    };
    remove_duplicate_names(&Vec::from_iter(seats.iter().enumerate().map(assign_name)))
}

/// Removes every name that occurs at two seats, since at least one of them is misread.
pub(crate) fn remove_duplicate_names(names: &[Option<String>]) -> Vec<Option<String>> {
    let is_unique = |name: &String| {
        names.iter().flatten().filter(|other_name| *other_name == name).count() == 1
    };
    names.iter().map(|name| name.clone().filter(is_unique)).collect()
}

/// Returns the clockwise offset from `record`'s seats to the screen's, if the hero is at `seat`.
pub(super) fn find_rotation_by_hero(record: &HandRecord, seat: usize) -> Option<usize> {
    let history_seat = record.hand.players()[record.hero?].seat;
    let seat_count = record.table.seats;
    (seat < seat_count).then(|| (seat + seat_count - history_seat) % seat_count)
}

/// Returns the offset that the hero and all `identified` players imply, or `None` if they disagree.
fn find_rotation(
    record: &HandRecord,
    hero: Option<usize>,
    identified: &[Option<&str>],
) -> Option<usize> {
    let history_names = list_rotated_names(record, 0);
    let seat_count = identified.len();
    let find_rotation_by_name = |(seat_index, name): (usize, &Option<&str>)| {
        let history_seat =
            history_names.iter().position(|listed| listed.is_some() && listed == name)?;
        Some((seat_index + seat_count - history_seat) % seat_count)
    };
    let hero_rotation = hero.and_then(|seat| find_rotation_by_hero(record, seat));
    let mut rotations =
        identified.iter().enumerate().filter_map(find_rotation_by_name).chain(hero_rotation);
    let first = rotations.next()?;
    rotations.all(|rotation| rotation == first).then_some(first)
}

/// Lists `record`'s names by screen seat, given the clockwise offset `rotation`.
pub(super) fn list_rotated_names(record: &HandRecord, rotation: usize) -> Vec<Option<&str>> {
    let dealt_in = record.hand.players().iter().zip(&record.participants);
    let dealt_in = dealt_in.map(|(player, participant)| (player.seat, &participant.name));
    let mut names = vec![None; record.table.seats];
    for (seat, name) in dealt_in.chain(record.not_dealt_in.iter().map(|(seat, name)| (*seat, name)))
    {
        names[(seat + rotation) % record.table.seats] = Some(name.as_str());
    }
    names
}

/// Lists the players who are still at the table after `hand`, by seat, with the hero in seat 0.
pub(super) fn list_remaining_names(hand: &RecentHand) -> Option<Vec<Option<String>>> {
    let record = &hand.record;
    let mut names = list_rotated_names(record, find_rotation_by_hero(record, 0)?);
    for (index, participant) in record.participants.iter().enumerate() {
        let is_eliminated = record.table.tournament.is_some()
            && record.compute_finishing_stack(index) == Amount::ZERO;
        if record.hero != Some(index) && (is_eliminated || hand.is_zoom) {
            names.iter_mut().for_each(|name| _ = name.take_if(|name| *name == participant.name));
        }
    }
    Some(names.into_iter().map(|name| name.map(str::to_owned)).collect())
}
