//! The list of a table's fields, and their names in JSON.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

/// Identifies one field of a table. It is displayed as in JSON: `pot`, `seats[2].stack`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FieldId {
    /// The number of seats.
    MaxSeats,
    /// Every field of every seat.
    Seats,
    /// The player's own seat.
    HeroSeat,
    /// Whether the player is to act.
    HeroTurn,
    /// The player's hole cards.
    HeroCards,
    /// The community cards.
    Board,
    /// The displayed total.
    Pot,
    /// The seat that has the button.
    Dealer,
    /// The amount to call.
    ToCall,
    /// The equity at which a call breaks even.
    RequiredEquity,
    /// The stack-to-pot ratio.
    Spr,
    /// The player's equity.
    Equity,
    /// A field of the seat with this index.
    Seat(usize, SeatField),
}

/// Identifies one field of a seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SeatField {
    /// The seat's state.
    State,
    /// The remaining chips.
    Stack,
    /// The bet on this street.
    Bet,
    /// The position in the order of play.
    Position,
    /// The hole cards, if they are face up.
    Cards,
}

/// The error for a name that is not that of a field.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a field of a table")]
pub struct UnknownField(String);

impl SeatField {
    /// In the order of the JSON.
    pub const ALL: [Self; 5] = [Self::State, Self::Stack, Self::Bet, Self::Position, Self::Cards];

    /// Returns the field's key in a seat's JSON object.
    pub fn key(self) -> &'static str {
        match self {
            Self::State => "state",
            Self::Stack => "stack",
            Self::Bet => "bet",
            Self::Position => "position",
            Self::Cards => "cards",
        }
    }
}

impl FieldId {
    /// Iterates over every field of a table with `seat_count` seats, in the order of the JSON.
    pub fn iter_all(seat_count: usize) -> impl Iterator<Item = Self> + Clone {
        use FieldId::*;
        let seat_fields =
            (0..seat_count).flat_map(|index| SeatField::ALL.map(|field| Seat(index, field)));
        [MaxSeats, Seats, HeroSeat, HeroTurn, HeroCards, Board, Pot, Dealer]
            .into_iter()
            .chain(seat_fields)
            .chain([ToCall, RequiredEquity, Spr, Equity])
    }

    /// Iterates over the fields for which [`Self::is_recognised`] holds. The fields for a smaller
    /// `seat_count` are a prefix of those for a larger one.
    pub fn iter_recognised(seat_count: usize) -> impl Iterator<Item = Self> + Clone {
        Self::iter_all(seat_count).filter(|id| id.is_recognised())
    }

    /// Whether the field is recognised in the frame and stored in the table. Every other field is
    /// derived from those.
    pub fn is_recognised(self) -> bool {
        match self {
            Self::HeroSeat | Self::HeroTurn | Self::Board | Self::Pot | Self::Dealer => true,
            Self::Seat(_, field) => field != SeatField::Position,
            _ => false,
        }
    }

    /// Returns the field's key in the table's JSON object, or in the seat's for a seat's field.
    pub fn key(self) -> &'static str {
        match self {
            Self::MaxSeats => "max_seats",
            Self::Seats => "seats",
            Self::HeroSeat => "hero_seat",
            Self::HeroTurn => "hero_turn",
            Self::HeroCards => "hero_cards",
            Self::Board => "board",
            Self::Pot => "pot",
            Self::Dealer => "dealer",
            Self::ToCall => "to_call",
            Self::RequiredEquity => "required_equity",
            Self::Spr => "spr",
            Self::Equity => "equity",
            Self::Seat(_, field) => field.key(),
        }
    }

    /// Returns the JSON pointer (RFC 6901) to the field's value, such as `/seats/2/stack`.
    pub fn to_json_pointer(self) -> String {
        match self {
            Self::Seat(seat, field) => format!("/seats/{seat}/{}", field.key()),
            _ => format!("/{}", self.key()),
        }
    }
}

impl fmt::Display for FieldId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Seat(seat, field) => write!(f, "seats[{seat}].{}", field.key()),
            _ => f.write_str(self.key()),
        }
    }
}

impl FromStr for FieldId {
    type Err = UnknownField;

    fn from_str(name: &str) -> Result<Self, UnknownField> {
        let parse_seat_field = || {
            let (seat, key) = name.strip_prefix("seats[")?.split_once("].")?;
            let field = SeatField::ALL.into_iter().find(|field| field.key() == key)?;
            Some(Self::Seat(seat.parse().ok()?, field))
        };
        let table_field = Self::iter_all(0).find(|field| field.key() == name);
        table_field.or_else(parse_seat_field).ok_or_else(|| UnknownField(name.into()))
    }
}

impl Serialize for FieldId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{FieldId, SeatField};
    use crate::{Seat, Table, TableReport};

    #[test]
    fn every_name_parses_to_its_field() {
        for field in FieldId::iter_all(10) {
            assert_eq!(field.to_string().parse(), Ok(field));
        }
        assert_eq!(json!(FieldId::Seat(2, SeatField::Stack)), "seats[2].stack");
        for name in ["", "stack", "Pot", "seats[2]", "seats[-1].bet", "seats[2].pot", "seats[].bet"]
        {
            assert!(name.parse::<FieldId>().is_err(), "{name}");
        }
    }

    #[test]
    fn report_contains_every_field_except_equity() {
        let table = Table { seats: vec![Seat::default(); 2], ..Table::default() };
        let report = json!(TableReport::from(&table));
        for field in FieldId::iter_all(2) {
            let is_present = report.pointer(&field.to_json_pointer()).is_some();
            assert_eq!(is_present, field != FieldId::Equity, "{field}");
        }
    }
}
