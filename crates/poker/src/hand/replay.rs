//! Replays a recorded hand one event at a time.

use super::action::{Move, Street};
use super::betting::{Hand, HandError};
use crate::{Amount, Card};

/// One step of a [`HandReplay`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReplayEvent {
    /// A player posted or acted.
    Move(Move),
    /// The street's betting ended, and its bets moved to the pot.
    BetsCollected {
        /// The index of the player whose bet was not called, and the amount returned.
        uncalled: Option<(usize, Amount)>,
    },
    /// The board cards of this street were dealt.
    Deal(Street),
}

/// A cursor over the events of a recorded hand. See [`Hand::replay`].
#[derive(Clone, Debug)]
pub struct HandReplay<'recorded> {
    hand: Hand,
    remaining_moves: &'recorded [Move],
    final_board: &'recorded [Card],
    street: Street,
    are_bets_collected: bool,
}

impl Hand {
    /// Starts a replay with the same players and hole cards, before anything is posted.
    pub fn replay(&self) -> HandReplay<'_> {
        HandReplay {
            hand: self.to_initial_state(),
            remaining_moves: self.moves(),
            final_board: self.board(),
            street: Street::Preflop,
            are_bets_collected: false,
        }
    }
}

impl HandReplay<'_> {
    /// The state after the latest event.
    pub fn hand(&self) -> &Hand {
        &self.hand
    }

    /// Returns the next move of the current street without playing it.
    pub fn peek_move(&self) -> Option<Move> {
        self.remaining_moves.first().copied().filter(|next| next.street == self.street)
    }

    /// Plays the next event and returns it, or `None` after the last street's bets are collected.
    pub fn advance(&mut self) -> Result<Option<ReplayEvent>, HandError> {
        if let Some(next) = self.peek_move() {
            self.hand.record_action(next.player, next.action)?;
            self.remaining_moves = &self.remaining_moves[1..];
            return Ok(Some(ReplayEvent::Move(next)));
        }
        if !std::mem::replace(&mut self.are_bets_collected, true) {
            return Ok(Some(ReplayEvent::BetsCollected { uncalled: self.hand.collect_bets() }));
        }
        let Some(&street) = Street::ALL.get(self.street as usize + 1) else { return Ok(None) };
        let new_cards = self.final_board.get(self.hand.board().len()..street.count_board_cards());
        let Some(new_cards) = new_cards else { return Ok(None) };
        self.hand.deal_street(new_cards)?;
        self.street = street;
        self.are_bets_collected = false;
        Ok(Some(ReplayEvent::Deal(street)))
    }
}
