//! The JSON form of a table: an unread field is `null`, and is listed in `unread`.

use serde::Serialize;

use super::{Amount, Card, FieldId, Position, Seat, SeatState, Table, Unit};

/// The keys of a table in `read --json` and `run --json`. Callers flatten it beside their own.
///
/// `S` is the type of a player's statistics, which is defined in another crate.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TableReport<S = ()> {
    /// `None` if the number of seats is unknown.
    max_seats: Option<usize>,
    hero_seat: Option<usize>,
    hero_turn: Option<bool>,
    hero_cards: Option<Vec<Card>>,
    board: Option<Vec<Card>>,
    unit: Unit,
    pot: Option<Amount>,
    dealer: Option<usize>,
    seats: Vec<SeatReport<S>>,
    to_call: Option<Amount>,
    required_equity: Option<f64>,
    spr: Option<f64>,
    /// The fields that could not be read.
    pub unread: Vec<FieldId>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
struct SeatReport<S> {
    #[serde(flatten)]
    values: SeatValues,
    name: Option<String>,
    stats: Option<S>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
struct SeatValues {
    state: Option<SeatState>,
    stack: Option<Amount>,
    bet: Option<Amount>,
    position: Option<Position>,
    cards: Option<Vec<Card>>,
}

impl From<&Seat> for SeatReport<()> {
    fn from(seat: &Seat) -> Self {
        let values = SeatValues {
            state: seat.state.read(),
            stack: seat.stack.read().flatten(),
            bet: seat.bet.read(),
            position: seat.position.read().flatten(),
            cards: seat.get_hole_cards().read().filter(|cards| !cards.is_empty()),
        };
        Self { values, name: None, stats: None }
    }
}

/// Rounds a ratio to the four decimal places that it has in JSON.
pub fn round_for_json(ratio: f64) -> f64 {
    (ratio * 1e4).round() / 1e4
}

impl TableReport {
    /// Adds the name and statistics of each seat's player, in seat order.
    pub fn with_players<S>(
        self,
        players: impl IntoIterator<Item = (Option<String>, Option<S>)>,
    ) -> TableReport<S> {
        let mut players = players.into_iter();
        let seats = self.seats.into_iter().map(|seat| {
            let (name, stats) = players.next().unwrap_or_default();
            SeatReport { values: seat.values, name, stats }
        });
        TableReport {
            seats: seats.collect(),
            max_seats: self.max_seats,
            hero_seat: self.hero_seat,
            hero_turn: self.hero_turn,
            hero_cards: self.hero_cards,
            board: self.board,
            unit: self.unit,
            pot: self.pot,
            dealer: self.dealer,
            to_call: self.to_call,
            required_equity: self.required_equity,
            spr: self.spr,
            unread: self.unread,
        }
    }

    /// Whether `unread` lists `field`. An entry `seats` covers every field of every seat.
    pub fn is_unread(&self, field: FieldId) -> bool {
        self.unread.contains(&field)
            || (matches!(field, FieldId::Seat(..)) && self.unread.contains(&FieldId::Seats))
    }
}

impl From<&Table> for TableReport {
    fn from(table: &Table) -> Self {
        // Without the seat count, a seat index would not identify one of the client's seats.
        let has_seat_indices = !table.has_unknown_seat_count;
        let seats = if has_seat_indices { &table.seats[..] } else { &[] };
        let is_unread = |&id: &FieldId| {
            table.get_field(id).is_unread()
                || (!has_seat_indices && matches!(id, FieldId::HeroSeat | FieldId::Dealer))
        };
        Self {
            max_seats: table.get_seat_count(),
            hero_seat: table.hero_seat.read().flatten().filter(|_| has_seat_indices),
            hero_turn: table.hero_turn.read(),
            hero_cards: table.get_hero_hole_cards().read(),
            board: table.board.clone().read(),
            unit: table.unit,
            pot: table.pot.read().flatten(),
            dealer: table.dealer.read().flatten().filter(|_| has_seat_indices),
            seats: seats.iter().map(SeatReport::from).collect(),
            to_call: table.to_call().read().flatten(),
            required_equity: table.required_equity().read().flatten().map(round_for_json),
            spr: table.compute_spr().read().flatten().map(round_for_json),
            unread: FieldId::iter_all(seats.len()).filter(is_unread).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::{Card, Field, FieldId, Seat, SeatField, Table, TableReport};

    #[test]
    fn table_without_seats_reports_the_seat_count_as_unread() {
        let report = TableReport::from(&Table { board: Field::Read(vec![]), ..Table::default() });
        let json = json!(report);
        assert_eq!([&json["max_seats"], &json["seats"]], [&json!(null), &json!([])]);
        assert_eq!(report.unread[..2], [FieldId::MaxSeats, FieldId::Seats]);
        assert!(report.is_unread(FieldId::Seat(3, SeatField::Stack)));
        assert!(!report.is_unread(FieldId::Board));
    }

    #[test]
    fn unknown_seat_count_hides_the_seat_indices_but_not_the_hole_cards() {
        let mut seat = Seat::default();
        seat.set_hole_cards(&Card::parse_list("As Ks Qd Jd").unwrap());
        let mut table = Table {
            hero_seat: Field::Read(Some(0)),
            dealer: Field::Read(Some(0)),
            seats: vec![seat],
            ..Table::default()
        };
        let cards = json!(["As", "Ks", "Qd", "Jd"]);
        assert_eq!(json!(TableReport::from(&table))["seats"][0]["cards"], cards);

        table.has_unknown_seat_count = true;
        let report = TableReport::from(&table);
        let json = json!(report);
        for field in [FieldId::MaxSeats, FieldId::HeroSeat, FieldId::Dealer] {
            assert!(report.is_unread(field) && json[field.key()].is_null(), "{field}");
        }
        assert_eq!([&json["seats"], &json["hero_cards"]], [&json!([]), &cards]);
        assert!(!report.is_unread(FieldId::HeroCards));
    }
}
