//! Computes equity: by exact enumeration where that is cheap, and otherwise by Monte Carlo sampling.
//!
//! docs/players/equity.md describes the syntax of ranges, and which spots are enumerated.

pub mod all_in;
mod contest;
mod deal;
mod deck;
mod error;
mod exact;
mod matchup;
mod range;
mod sampling;
mod solve;
mod spot;
mod tally;
#[cfg(test)]
mod tests;

pub use contest::{Contest, ContestedPot, OpponentScope, Pots};
pub use error::EquityError;
pub use matchup::{HandOdds, Matchup, RangeOdds};
pub use range::{Hit, Range, RangeError};
pub use sampling::Kernel;
pub use spot::{Opponent, Spot};
pub use tally::Odds;
