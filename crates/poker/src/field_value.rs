//! Gets and sets the fields of a table by [`FieldId`], for code that treats all fields alike.

use crate::{Amount, Card, Field, FieldId, Position, Seat, SeatField, SeatState, Table};

/// The value of any field of a table.
#[derive(Clone, Debug, PartialEq)]
pub enum FieldValue {
    /// The number of seats.
    SeatCount(usize),
    /// Hero's seat or the dealer's.
    SeatIndex(Option<usize>),
    /// Whether it is hero's turn.
    Flag(bool),
    /// The board or hole cards; empty if none are face up.
    Cards(Vec<Card>),
    /// The pot, a stack, a bet or the amount to call.
    Amount(Option<Amount>),
    /// The required equity or the stack-to-pot ratio.
    Ratio(Option<f64>),
    /// A seat's state.
    State(SeatState),
    /// A seat's position.
    Position(Option<Position>),
    /// The table does not store the value, but every input of it is read. Used for the equity.
    Computable,
}

/// Converts a `Field<FieldValue>` to the payload of one variant. Any other variant is unread.
macro_rules! extract {
    ($field:expr, $variant:ident) => {
        match $field {
            Field::Read(FieldValue::$variant(value)) => Field::Read(value),
            _ => Field::Unread,
        }
    };
}

impl Table {
    /// Returns the value of the field `id`. A field of a seat that does not exist is unread.
    pub fn get_field(&self, id: FieldId) -> Field<FieldValue> {
        match id {
            FieldId::MaxSeats | FieldId::Seats => {
                Field::from_option(self.get_seat_count().map(FieldValue::SeatCount))
            }
            FieldId::HeroSeat => self.hero_seat.map(FieldValue::SeatIndex),
            FieldId::HeroTurn => self.hero_turn.map(FieldValue::Flag),
            FieldId::HeroCards => self.get_hero_hole_cards().map(FieldValue::Cards),
            FieldId::Board => self.board.clone().map(FieldValue::Cards),
            FieldId::Pot => self.pot.map(FieldValue::Amount),
            FieldId::Dealer => self.dealer.map(FieldValue::SeatIndex),
            FieldId::ToCall => self.to_call().map(FieldValue::Amount),
            FieldId::RequiredEquity => self.required_equity().map(FieldValue::Ratio),
            FieldId::Spr => self.compute_spr().map(FieldValue::Ratio),
            FieldId::Equity => {
                Field::from_option((!self.is_equity_unread()).then_some(FieldValue::Computable))
            }
            FieldId::Seat(index, field) => {
                self.seats.get(index).map_or(Field::Unread, |seat| seat.get_field(field))
            }
        }
    }

    /// Sets the field `id`. A `value` of the wrong variant makes it unread. Does nothing for a field
    /// that the table does not store, or for a seat that does not exist.
    pub fn set_field(&mut self, id: FieldId, value: Field<FieldValue>) {
        match id {
            FieldId::HeroSeat => self.hero_seat = extract!(value, SeatIndex),
            FieldId::HeroTurn => self.hero_turn = extract!(value, Flag),
            FieldId::Board => self.board = extract!(value, Cards),
            FieldId::Pot => self.pot = extract!(value, Amount),
            FieldId::Dealer => self.dealer = extract!(value, SeatIndex),
            FieldId::Seat(index, field) => {
                if let Some(seat) = self.seats.get_mut(index) {
                    seat.set_field(field, value);
                }
            }
            _ => debug_assert!(!id.is_recognised(), "`{id}` has no setter"),
        }
    }
}

impl Seat {
    fn get_field(&self, field: SeatField) -> Field<FieldValue> {
        match field {
            SeatField::State => self.state.map(FieldValue::State),
            SeatField::Stack => self.stack.map(FieldValue::Amount),
            SeatField::Bet => self.bet.map(Some).map(FieldValue::Amount),
            SeatField::Position => self.position.map(FieldValue::Position),
            SeatField::Cards => self.get_hole_cards().map(FieldValue::Cards),
        }
    }

    fn set_field(&mut self, field: SeatField, value: Field<FieldValue>) {
        match field {
            SeatField::State => self.state = extract!(value, State),
            SeatField::Stack => self.stack = extract!(value, Amount),
            SeatField::Bet => self.bet = extract!(value, Amount).map(Option::unwrap_or_default),
            SeatField::Position => self.position = extract!(value, Position),
            SeatField::Cards => match extract!(value, Cards) {
                Field::Read(cards) => self.set_hole_cards(&cards),
                Field::Unread => {
                    self.cards = Field::Unread;
                    self.other_game_cards.clear();
                }
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copying_each_recognised_field_copies_the_table() {
        let parse_cards = |text| Card::parse_list(text).unwrap();
        let create_seat = |hundredths, cards| {
            Seat::new(
                Field::Read(SeatState::InHand),
                Field::Read(Some(Amount::from_hundredths(10 * hundredths))),
                Field::Read(Amount::from_hundredths(hundredths)),
                Field::Read(parse_cards(cards).try_into().ok()),
            )
        };
        let mut source = Table {
            hero_seat: Field::Read(Some(0)),
            hero_turn: Field::Read(true),
            board: Field::Read(parse_cards("9h 5d 6d")),
            pot: Field::Read(Some(Amount::from_hundredths(900))),
            dealer: Field::Read(Some(1)),
            seats: vec![create_seat(100, "As Qs"), create_seat(300, "")],
            ..Table::default()
        };
        source.seats[1].set_hole_cards(&parse_cards("2c 3c 4c 5c"));
        let mut copy = Table { seats: vec![Seat::default(); 2], ..Table::default() };
        for id in FieldId::iter_recognised(2) {
            assert_ne!(copy, source, "before {id}");
            copy.set_field(id, source.get_field(id));
        }
        assert_eq!(copy, source);
    }
}
