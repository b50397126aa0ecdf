//! The state that the game passes to the painter.

use std::time::Duration;

use poker::hand::Hand;
use poker::{Amount, Table};

/// One static state of a hand.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// The expected reading. Only positions that a single frame cannot determine are unread.
    pub table: Table,
    /// The hand's index, from 0.
    pub hand: usize,
    /// The player in each seat.
    pub names: Vec<String>,
    /// How long the step is displayed.
    pub hold: Duration,
    /// The seat that has just acted, and the word on its plate.
    pub action: Option<(usize, &'static str)>,
    /// The captions of the action buttons, from the left: a word and an optional amount.
    pub(super) buttons: [Option<(&'static str, Option<Amount>)>; 3],
    /// The finished hand, in the step that follows its end.
    pub(super) finished: Option<Box<Hand>>,
}
