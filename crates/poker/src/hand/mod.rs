//! One hand of Hold'em: the players, their actions on each street, and the payout.
//!
//! [`Hand::act`] accepts only legal actions. [`Hand::record`] trusts a site's history for the turn
//! order and bet sizes, and checks only that the player has the chips.

mod action;
mod betting;
mod pots;
mod replay;
#[cfg(test)]
mod tests;

pub use action::{Action, Limit, Move, Post, Stakes, Street};
pub use betting::{Hand, HandError, Player, Turn};
pub use pots::Pot;
pub use replay::{HandReplay, ReplayEvent};
