//! A tracker with a simulated clock, and a compact notation for tables.

use std::time::Duration;

use poker::position::Lineup;
use poker::{Amount, Card, Field, FieldId, Seat, SeatState, Table};
use tracker::Tracker;

pub const FRAME_INTERVAL: Duration = Duration::from_millis(35);

#[derive(Default)]
pub struct TrackerFixture {
    pub tracker: Tracker,
    pub now: Duration,
}

impl TrackerFixture {
    pub fn observe_optional(&mut self, reading: Option<&Table>) -> Option<Table> {
        self.now += FRAME_INTERVAL;
        self.tracker.observe(reading, self.now).cloned()
    }

    pub fn observe(&mut self, reading: &Table) -> Option<Table> {
        self.observe_optional(Some(reading))
    }

    /// Observes `reading` until the tracker is no longer settling, as the capture loop does.
    pub fn settle(&mut self, reading: &Table) -> Table {
        let deadline = self.now + Duration::from_secs(1);
        loop {
            let shown = self.observe(reading);
            if !self.tracker.is_settling() {
                return shown.unwrap();
            }
            assert!(self.now < deadline, "the tracker is still settling after 1 s");
        }
    }
}

/// Builds a table as the reader reports it for a single frame.
///
/// `seats` has one word for each seat: its face-up cards, `#` for face-down cards, `-` for no
/// cards, `out` or `empty`, optionally followed by `:` and its bet. Every stack is 1,000.
/// `collected_pot` is the pot without the bets.
pub fn build_table(dealer: usize, board: &str, collected_pot: u64, seats: &str) -> Table {
    let seats: Vec<Seat> = seats.split_whitespace().map(parse_seat).collect();
    let face_up: Vec<usize> =
        (0..seats.len()).filter(|&index| seats[index].cards != Field::Read(None)).collect();
    let pot = to_amount(collected_pot) + seats.iter().filter_map(|seat| seat.bet.read()).sum();
    let mut table = Table {
        hero_seat: Field::Read(match face_up[..] {
            [index] | [index @ 0, ..] => Some(index),
            _ => None,
        }),
        hero_turn: Field::Read(false),
        board: Field::Read(Card::parse_list(board).unwrap()),
        pot: Field::Read(Some(pot).filter(|&pot| pot > Amount::ZERO)),
        dealer: Field::Read(Some(dealer)),
        seats,
        ..Table::default()
    };
    table.set_positions(Lineup::from_table(&table).as_ref());
    table
}

fn parse_seat(word: &str) -> Seat {
    let (holding, bet) = word.split_once(':').unwrap_or((word, "0"));
    let bet = bet.parse().unwrap();
    let (state, cards) = match holding {
        "#" => (SeatState::InHand, None),
        "-" => (SeatState::NoCards, None),
        "out" => (SeatState::SittingOut, None),
        "empty" => (SeatState::Empty, None),
        cards => (SeatState::InHand, Some(Card::parse_list(cards).unwrap().try_into().unwrap())),
    };
    let is_seated = matches!(state, SeatState::InHand | SeatState::NoCards);
    Seat::new(
        Field::Read(state),
        Field::Read(is_seated.then(|| to_amount(1000))),
        Field::Read(to_amount(bet)),
        Field::Read(cards),
    )
}

pub fn to_amount(count: u64) -> Amount {
    Amount::from_hundredths(100 * count)
}

pub fn modify_table(table: &Table, change: impl FnOnce(&mut Table)) -> Table {
    let mut table = table.clone();
    change(&mut table);
    table
}

/// Formats each seat's position, with `-` for none and `?` for unread.
pub fn format_positions(table: &Table) -> String {
    let name = |seat: &Seat| match seat.position {
        Field::Read(Some(position)) => position.to_string(),
        Field::Read(None) => "-".to_owned(),
        Field::Unread => "?".to_owned(),
    };
    table.seats.iter().map(name).collect::<Vec<_>>().join(" ")
}

/// Whether each recognised field of `actual` is unread or equal to that of `expected`. Hero's seat
/// is excluded, because the tracker infers it.
pub fn is_consistent_with(actual: &Table, expected: &Table) -> bool {
    let is_consistent = |id| {
        let value = actual.get_field(id);
        id == FieldId::HeroSeat || value.is_unread() || value == expected.get_field(id)
    };
    actual.seats.len() == expected.seats.len()
        && FieldId::iter_recognised(actual.seats.len()).all(is_consistent)
}
