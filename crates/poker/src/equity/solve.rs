//! Chooses between exact enumeration and sampling.

use super::deal::Deal;
use super::error::EquityError;
use super::exact::EnumerationPlan;
use super::sampling::{self, Kernel};
use super::spot::Spot;
use super::tally::Odds;
use crate::Card;

impl Spot {
    /// Computes hero's odds: exactly, or by sampling from `seed` to a standard error of 0.001.
    ///
    /// `is_cancelled` is polled at least every few milliseconds.
    pub fn compute_odds(
        &self,
        seed: u64,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Odds, EquityError> {
        self.compute_odds_with_dead_cards(&[], seed, is_cancelled)
    }

    /// Like [`Self::compute_odds`], with the `dead` cards removed from the deck.
    pub fn compute_odds_with_dead_cards(
        &self,
        dead: &[Card],
        seed: u64,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Odds, EquityError> {
        let deal = Deal::new(self, dead)?;
        match EnumerationPlan::new(&deal) {
            Some(plan) => plan.enumerate_deals(is_cancelled),
            None => sampling::estimate_odds(&deal, seed, is_cancelled),
        }
    }

    /// Estimates the odds from `deal_count` random deals, rounded up to whole batches, even if they
    /// could be enumerated.
    pub fn sample_odds(
        &self,
        kernel: Kernel,
        deal_count: usize,
        seed: u64,
    ) -> Result<Odds, EquityError> {
        sampling::sample_fixed_count(&Deal::new(self, &[])?, kernel, deal_count, seed)
    }
}
