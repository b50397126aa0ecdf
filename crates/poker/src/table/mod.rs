//! The state of a table at one instant, and the values derived from it.

mod metrics;
mod preflop;
#[cfg(test)]
mod tests;

pub use metrics::Blinds;

use crate::pot_odds::compute_required_equity;
use crate::{Amount, Card, Field, Seat, Unit};

/// A table at one instant. The default value has no seats, and every field is unread.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Table {
    /// The unit of every amount.
    pub unit: Unit,
    /// The player's own seat; `None` when observing.
    pub hero_seat: Field<Option<usize>>,
    /// Whether the action buttons are visible.
    pub hero_turn: Field<bool>,
    /// No cards, or three to five.
    pub board: Field<Vec<Card>>,
    /// The displayed total, which includes the bets; `None` when the table shows none.
    pub pot: Field<Option<Amount>>,
    /// The seat that has the button; `None` when there is no button.
    pub dealer: Field<Option<usize>>,
    /// Clockwise, from the bottom centre. Empty if the number of seats is not known.
    pub seats: Vec<Seat>,
    /// Whether `seats` holds only the players that were found, and may omit empty seats. Seat
    /// indices are then not the client's, and positions are unread.
    pub has_unknown_seat_count: bool,
}

impl Table {
    /// Returns hero's hole cards, or `None` if they are not visible.
    pub fn hero_cards(&self) -> Field<Option<[Card; 2]>> {
        match self.hero_seat {
            Field::Read(Some(seat)) => {
                self.seats.get(seat).map_or(Field::Unread, |seat| seat.cards)
            }
            Field::Read(None) if !self.seats.is_empty() => Field::Read(None),
            _ => Field::Unread,
        }
    }

    /// Returns hero's hole cards in any game; empty if they are not visible.
    pub fn get_hero_hole_cards(&self) -> Field<Vec<Card>> {
        match self.get_hero_index() {
            Some(Some(index)) => self.seats.get(index).map_or(Field::Unread, Seat::get_hole_cards),
            Some(None) => Field::Read(Vec::new()),
            None => Field::Unread,
        }
    }

    /// Returns the number of seats, if it is known.
    pub fn get_seat_count(&self) -> Option<usize> {
        Some(self.seats.len()).filter(|&count| count > 0 && !self.has_unknown_seat_count)
    }

    /// Returns the highest bet minus hero's, capped at hero's stack; `None` unless hero is in the hand.
    pub fn to_call(&self) -> Field<Option<Amount>> {
        self.compute_for_hero(|hero| self.compute_call(hero).map(Some))
    }

    /// Returns the equity, in 0..=1, at which a call breaks even; `None` unless hero is in the hand.
    pub fn required_equity(&self) -> Field<Option<f64>> {
        self.compute_for_hero(|hero| {
            let call = self.compute_call(hero)?;
            if call == Amount::ZERO {
                return Some(Some(0.0));
            }
            let total_bet = hero.bet.read()? + call;
            // After a full call no bet exceeds hero's, so an unread bet does not matter.
            let are_bets_known = self.find_highest_bet() == Some(total_bet)
                || self.seats.iter().all(|seat| !seat.bet.is_unread());
            let pot = self.pot.read()?.filter(|_| are_bets_known)?;
            Some(compute_required_equity(call, pot, total_bet, self.iter_known_bets()))
        })
    }

    /// Returns the stack-to-pot ratio: the effective stack divided by the pot.
    pub fn compute_spr(&self) -> Field<Option<f64>> {
        let try_compute = || {
            let Some(effective) = self.compute_effective_stack().read()? else { return Some(None) };
            Some(self.pot.read()?.and_then(|pot| effective.ratio_to(pot)))
        };
        Field::from_option(try_compute())
    }

    /// Returns the most that hero can still lose in addition to hero's bet; `None` unless hero is
    /// in the hand with an opponent.
    pub fn compute_effective_stack(&self) -> Field<Option<Amount>> {
        self.compute_for_hero(|hero| {
            let opponents =
                self.iter_other_seats()?.filter(|seat| seat.holds_cards() != Some(false));
            let (mut largest_stack, mut all_are_read) = (None, true);
            for seat in opponents {
                let (stack, bet) = (seat.stack.read().flatten(), seat.bet.read());
                all_are_read &= seat.holds_cards().and(stack).and(bet).is_some();
                let min_total = stack.unwrap_or_default() + bet.unwrap_or_default();
                largest_stack = largest_stack.max(seat.holds_cards().map(|_| min_total));
            }
            let Some(largest_stack) = largest_stack else { return all_are_read.then_some(None) };
            let (stack, at_risk) =
                (hero.stack.read()??, largest_stack.saturating_sub(hero.bet.read()?));
            // If one opponent covers hero, the other stacks do not affect the result.
            (all_are_read || at_risk >= stack).then(|| Some(stack.min(at_risk)))
        })
    }

    /// Whether hero may be in the hand, and an input of the equity is unread.
    pub fn is_equity_unread(&self) -> bool {
        let check_inputs = |hero: &Seat| {
            hero.cards
                .read()
                .and(self.board.as_ref().read())
                .and(self.collect_opponent_cards())
                .map(Some)
        };
        self.compute_for_hero(check_inputs).is_unread()
    }

    /// Returns an entry for each opponent in the hand, with the hole cards if they are face up.
    /// Returns `None` if any seat's state or cards are unread.
    pub fn collect_opponent_cards(&self) -> Option<Vec<Option<[Card; 2]>>> {
        let mut opponents = Vec::new();
        for seat in self.iter_other_seats()? {
            if seat.holds_cards()? {
                opponents.push(seat.cards.read()?);
            }
        }
        Some(opponents)
    }

    /// Returns hero's seat index. The outer `None` means that it, or the number of seats, is unread.
    fn get_hero_index(&self) -> Option<Option<usize>> {
        self.hero_seat.read().filter(|_| !self.seats.is_empty())
    }

    /// Iterates over every seat except hero's. Returns `None` if hero's seat is unread.
    fn iter_other_seats(&self) -> Option<impl Iterator<Item = &Seat>> {
        let hero = self.get_hero_index()?;
        let seats = self.seats.iter().enumerate();
        Some(seats.filter(move |&(index, _)| Some(index) != hero).map(|(_, seat)| seat))
    }

    fn iter_known_bets(&self) -> impl Iterator<Item = Amount> {
        self.seats.iter().filter_map(|seat| seat.bet.read())
    }

    /// Returns `None` if an unread bet could be the highest.
    fn find_highest_bet(&self) -> Option<Amount> {
        // A seat without cards never has the highest bet alone, except a big blind who has left
        // before anyone called. Then only the small blind shows beside it.
        let is_past_blinds = self.board.as_ref().read().is_some_and(|board| !board.is_empty())
            || self.iter_known_bets().filter(|&bet| bet > Amount::ZERO).count() >= 2;
        let cannot_be_highest = |seat: &Seat| is_past_blinds && seat.holds_cards() == Some(false);
        let is_known =
            self.seats.iter().all(|seat| !seat.bet.is_unread() || cannot_be_highest(seat));
        self.iter_known_bets().max().filter(|_| is_known)
    }

    fn compute_call(&self, hero: &Seat) -> Option<Amount> {
        let owed = self.iter_known_bets().max()?.saturating_sub(hero.bet.read()?);
        let stack = hero.stack.read().flatten();
        if stack.is_some_and(|stack| stack <= owed) {
            return stack;
        }
        self.find_highest_bet()?;
        (owed == Amount::ZERO || stack.is_some()).then_some(owed)
    }

    /// Applies `compute` to hero's seat if hero is in the hand. `compute` returns `None` if one of
    /// its inputs is unread.
    fn compute_for_hero<T>(
        &self,
        compute: impl FnOnce(&Seat) -> Option<Option<T>>,
    ) -> Field<Option<T>> {
        let try_compute = || {
            let Some(seat) = self.get_hero_index()? else { return Some(None) };
            let hero = self.seats.get(seat)?;
            if hero.holds_cards()? { compute(hero) } else { Some(None) }
        };
        Field::from_option(try_compute())
    }
}
