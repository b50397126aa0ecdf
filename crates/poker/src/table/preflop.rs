//! Preflop inference: the size of the big blind, and who has put in chips voluntarily.
//!
//! The parameter `big_blind` is the size known from the title or an earlier frame. Without it, a
//! big blind who has min-raised, or called a single raise, may be mistaken for one who has not
//! acted.

use super::Table;
use crate::{Amount, Field, Position, Seat, Unit};

/// The largest ratio of big blind to small blind at any stakes. Every raise exceeds it.
const MAX_BLIND_RATIO: u64 = 3;

impl Table {
    /// Returns the big blind in the table's unit, if this frame alone determines it: when the unit
    /// is big blinds, or preflop while a player before the blinds has yet to act.
    pub fn infer_big_blind(&self) -> Option<Amount> {
        if self.unit == Unit::BigBlinds {
            return Some(Amount::ONE);
        }
        self.board.as_ref().read().filter(|board| board.is_empty())?;
        let seat = self.seats.iter().find(|seat| has_position(seat, Position::BigBlind))?;
        let bet = get_full_bet(seat).filter(|_| seat.holds_cards() == Some(true));
        bet.filter(|_| self.seats.iter().any(has_yet_to_act))
    }

    /// Whether the street is preflop and no bet exceeds the big blind.
    pub fn is_unraised(&self, big_blind: Option<Amount>) -> Field<bool> {
        let try_compute = || {
            if !self.board.as_ref().read()?.is_empty() {
                return Some(false);
            }
            Some(self.find_highest_bet()? <= self.compute_max_big_blind(big_blind)?)
        };
        Field::from_option(try_compute())
    }

    /// Returns the required equity; `None` if there is nothing to call or the pot is unraised.
    pub fn compute_pot_odds(&self, big_blind: Option<Amount>) -> Field<Option<f64>> {
        match (self.to_call(), self.is_unraised(big_blind)) {
            (Field::Read(None | Some(Amount::ZERO)), _) | (_, Field::Read(true)) => {
                Field::Read(None)
            }
            (_, Field::Read(false)) => self.required_equity(),
            (_, Field::Unread) => Field::Unread,
        }
    }

    /// Returns, for each seat, whether it holds cards and has called, raised or is all in. Returns
    /// `None` if that depends on an unread field.
    pub(crate) fn find_callers(&self, big_blind: Option<Amount>) -> Option<Vec<bool>> {
        let big_blind = self.compute_max_big_blind(big_blind)?;
        let has_called = |(index, seat): (usize, &Seat)| {
            if !seat.holds_cards()? {
                return Some(false);
            }
            let bet = seat.bet.read()?;
            if bet > big_blind || seat.is_all_in() == Some(true) {
                return Some(true);
            }
            if bet == Amount::ZERO {
                return Some(false);
            }
            // A forced bet may have put the player all in, so the stack must be known.
            seat.is_all_in()?;
            Some(match seat.position.read()? {
                Some(Position::BigBlind) => false,
                _ => bet == big_blind && !self.is_behind_player_to_act(index),
            })
        };
        self.seats.iter().enumerate().map(has_called).collect()
    }

    /// Whether an earlier seat has yet to act, in which case the bet of seat `index` is a posted blind.
    fn is_behind_player_to_act(&self, index: usize) -> bool {
        let earlier = self.seats[..index].iter().rev().chain(self.seats[index + 1..].iter().rev());
        let mut since_blinds = earlier.take_while(|seat| !has_position(seat, Position::BigBlind));
        since_blinds.any(has_yet_to_act)
    }

    /// Returns an upper bound of the big blind. Any player with a bet and chips left, except the
    /// small blind, has put in at least one big blind.
    fn compute_max_big_blind(&self, known: Option<Amount>) -> Option<Amount> {
        if let Some(inferred) = self.infer_big_blind() {
            return Some(inferred);
        }
        let compute_bound = |seat: &Seat| {
            let bet = get_full_bet(seat)?.hundredths();
            let is_small = seat.position.read()? == Some(Position::SmallBlind);
            let multiplier = if is_small { MAX_BLIND_RATIO } else { 1 };
            Some(Amount::from_hundredths(bet.saturating_mul(multiplier)))
        };
        let is_read = |seat: &Seat| match seat.bet.read() {
            Some(Amount::ZERO) => true,
            bet => bet.and(seat.position.read()).and(seat.stack.read()).is_some(),
        };
        if known.is_none() && !self.seats.iter().all(is_read) {
            return None;
        }
        self.seats
            .iter()
            .filter_map(compute_bound)
            .chain(known)
            .min()
            .or_else(|| self.find_highest_bet())
    }
}

fn has_position(seat: &Seat, position: Position) -> bool {
    seat.position == Field::Read(Some(position))
}

/// Returns the seat's bet, unless it is zero or the player is, or may be, all in.
fn get_full_bet(seat: &Seat) -> Option<Amount> {
    seat.bet.read().filter(|&bet| bet > Amount::ZERO && seat.is_all_in() == Some(false))
}

fn has_yet_to_act(seat: &Seat) -> bool {
    seat.holds_cards() == Some(true)
        && seat.bet == Field::Read(Amount::ZERO)
        && seat.is_all_in() == Some(false)
}
