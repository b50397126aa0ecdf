//! Metrics of the hand in play: hero's hand, the bet-to-pot ratio, and M.

use super::Table;
use crate::holding::HandDescription;
use crate::{Amount, Card, Field, SeatState, Unit};

/// The forced bets of a hand, in chips or money.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Blinds {
    /// The small blind.
    pub small: Amount,
    /// The big blind.
    pub big: Amount,
    /// The ante of each player; zero if there is none.
    pub ante: Amount,
}

impl Table {
    /// Describes hero's hand; `None` if hero's cards are not visible. The outs are omitted while an
    /// opponent's cards are unread, because those could be outs.
    pub fn describe_hero_hand(&self) -> Field<Option<HandDescription>> {
        let try_compute = || {
            let Some(hole) = self.hero_cards().read()? else { return Some(None) };
            let opponents = self.collect_opponent_cards();
            let visible_cards: Vec<Card> =
                opponents.iter().flatten().flatten().flatten().copied().collect();
            let hand = HandDescription::new(hole, self.board.as_ref().read()?, &visible_cards);
            Some(Some(HandDescription { outs: opponents.and(hand.outs), ..hand }))
        };
        Field::from_option(try_compute())
    }

    /// Returns the highest bet divided by the pot at the start of this street; `None` before the
    /// flop, or if hero has nothing to call.
    pub fn compute_bet_to_pot_ratio(&self) -> Field<Option<f64>> {
        let try_compute = || {
            let is_free = matches!(self.to_call().read()?, None | Some(Amount::ZERO));
            if is_free || self.board.as_ref().read()?.is_empty() {
                return Some(None);
            }
            Some(self.find_highest_bet()?.ratio_to(self.compute_collected_pot()?))
        };
        Field::from_option(try_compute())
    }

    /// Returns the pot without this street's bets.
    pub(crate) fn compute_collected_pot(&self) -> Option<Amount> {
        let bets = self.seats.iter().map(|seat| seat.bet.read()).sum::<Option<_>>()?;
        Some(self.pot.read()??.saturating_sub(bets))
    }

    /// Returns Harrington's M: hero's stack plus bet, divided by the blinds and antes of one orbit;
    /// `None` if hero has no stack. `blinds` are in chips even if the table's unit is big blinds.
    pub fn compute_m_ratio(&self, blinds: Blinds) -> Field<Option<f64>> {
        let try_compute = || {
            let Some(hero) = self.get_hero_index()? else { return Some(None) };
            let hero = self.seats.get(hero)?;
            let Some(stack) = hero.stack.read()? else { return Some(None) };
            let mut orbit_cost = blinds.small + blinds.big;
            for seat in self.seats.iter().filter(|_| blinds.ante > Amount::ZERO) {
                // In a tournament, a player who sits out antes too.
                if seat.state.read()? != SeatState::Empty {
                    orbit_cost += blinds.ante;
                }
            }
            let chips_per_unit = match self.unit {
                Unit::BigBlinds => blinds.big.hundredths() as f64 / 100.0,
                _ => 1.0,
            };
            Some(
                (stack + hero.bet.read()?).ratio_to(orbit_cost).map(|ratio| ratio * chips_per_unit),
            )
        };
        Field::from_option(try_compute())
    }
}
