//! The seats of an adapted profile. Lengths are in table units.

use toml_edit::{Array, InlineTable, Value};

use super::draft::{self, Draft};
use crate::detection::generic::{TableRecognition, seats};
use crate::observation::{HoleObservation, Label, Plate, Stack};
use crate::profile::SeatRegions;
use crate::reading::Reading;
use poker::Field;
use vision::{Point, Rect};

/// Where face-up cards are looked for until some have been seen, from the top centre of the name.
const CARDS: Rect = Rect::new(-150.0, -165.0, 150.0, -2.0);
/// Where backs are taken to be until some have been seen anywhere.
const BACKS: Rect = Rect::new(-30.0, -50.0, 30.0, -28.0);
/// The share of the backs' width and height that is left out on each side, for corners and tags.
const BACKS_INSET: Point = Point::new(0.1, 0.18);
/// The room around a label that was seen. It moves sideways as stacks of chips are added.
const BET_ROOM: Point = Point::new(110.0, 14.0);
/// Within this distance of the axis, a seat has no side.
const MIDDLE: f32 = 100.0;

/// Writes each seat as `recognition` saw it. A seat keeps what it had where the survey saw nothing new.
pub(super) fn write_seats(draft: &mut Draft, recognition: &TableRecognition, reading: &Reading) {
    let ring = &recognition.findings.ring;
    let mut seats = Array::new();
    for (index, (seat, &known)) in ring.seats.iter().zip(&recognition.layout.seats).enumerate() {
        let (mut position, seen, name_top) =
            (known, &recognition.findings.seats[index], seats::name_top(seat, ring));
        match (seen.plate, &seat.text) {
            (Plate::Marked(_), Some(caption)) => position.plate = caption.area().centre(),
            (Plate::Taken { stack: Stack::Amount(_), .. }, _) => position.stack = Some(seat.centre),
            _ => {}
        }
        let faces = seen.faces.as_ref().filter(|_| matches!(seen.hole, HoleObservation::FaceUp(_)));
        let around_faces = faces.map(|row| row.faces().inflate(12.0, 12.0));
        let cards = position.cards.unwrap_or(CARDS.translate(name_top));
        position.cards = Some(around_faces.map_or(cards, |faces| faces.union(cards)));
        let backs = own_backs(recognition, index)
            .or(position.backs)
            .or_else(|| backs_like_another(recognition, index));
        position.backs = Some(backs.unwrap_or(BACKS.translate(name_top)));
        if let Some(label) = bet_label(recognition, reading, index) {
            let around = label.area.inflate(BET_ROOM.x, BET_ROOM.y);
            position.bet = if position.chips.is_some() {
                position.bet.union(label.area.inflate(20.0, BET_ROOM.y))
            } else {
                around
            };
            position.chips = position.chips.or(Some(label.chips));
        }
        seats.push_formatted(Value::from(table_of(position)).decorated("\n    ", ""));
    }
    seats.set_trailing_comma(true);
    seats.set_trailing("\n");
    draft.set("seats", seats);
}

fn own_backs(recognition: &TableRecognition, seat: usize) -> Option<Rect> {
    let area = recognition.findings.seats[seat].backs?.area;
    Some(area.inflate(-BACKS_INSET.x * area.width(), -BACKS_INSET.y * area.height()))
}

/// Where the backs of `seat` would be, going by those of a seat that has some.
fn backs_like_another(recognition: &TableRecognition, seat: usize) -> Option<Rect> {
    let seats = &recognition.findings.ring.seats;
    let side =
        |seat: usize| Some(seats[seat].centre.x).filter(|x| x.abs() > MIDDLE).map(f32::signum);
    let others = (0..seats.len()).filter_map(|other| Some((other, own_backs(recognition, other)?)));
    let (other, backs) = others.min_by_key(|&(other, _)| {
        (side(other).is_some() != side(seat).is_some(), side(other) != side(seat))
    })?;
    let backs = backs.translate(seats[other].centre * -1.0);
    let mirrored = Rect { left: -backs.right, right: -backs.left, ..backs };
    // On the axis, a plate's avatar pushes the stack to one side as it does at the sides.
    let faces_left = |seat: usize| seats[seat].centre.x < recognition.findings.ring.centre.x;
    Some(
        if faces_left(other) == faces_left(seat) { backs } else { mirrored }
            .translate(seats[seat].centre),
    )
}

/// The label of the bet at `seat`, if the pot's sum bears it out and no other has its amount there.
fn bet_label(recognition: &TableRecognition, reading: &Reading, seat: usize) -> Option<Label> {
    let Field::Read(bet) = reading.table.seats.get(seat)?.bet else { return None };
    recognition.observation.wagers.bets[seat].label.filter(|label| label.amount.value.amount == bet)
}

fn table_of(position: SeatRegions) -> InlineTable {
    let SeatRegions { plate, chips, bet, stack, cards, backs } = position;
    let points = [("plate", Some(plate)), ("stack", stack), ("chips", chips)];
    let zones = [("bet", Some(bet)), ("cards", cards), ("backs", backs)];
    let points = points
        .into_iter()
        .filter_map(|(key, position)| Some((key, draft::encode_point(position?))));
    let zones =
        zones.into_iter().filter_map(|(key, position)| Some((key, draft::encode_zone(position?))));
    points.chain(zones).collect()
}
