//! Poker itself: cards, exact amounts, the betting rules, the state of a table, and equity.

mod amount;
mod card;
pub mod equity;
mod field;
mod field_id;
mod field_value;
pub mod hand;
pub mod holding;
pub mod position;
mod pot_odds;
pub mod printed;
mod report;
mod seat;
mod table;
#[cfg(test)]
mod tests;

pub use amount::{Amount, Unit};
pub use card::{Card, CardError, Rank, Suit};
pub use field::Field;
pub use field_id::{FieldId, SeatField, UnknownField};
pub use field_value::FieldValue;
pub use report::{TableReport, round_for_json};
pub use seat::{Position, Seat, SeatState};
pub use table::{Blinds, Table};
