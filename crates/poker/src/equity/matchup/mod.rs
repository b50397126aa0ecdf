//! Range against range: computes the odds of every player, and of each hand in their ranges.
//!
//! Every deal without a duplicate card is weighted by the product of its hands' weights. A hand
//! that blocks much of another range is therefore held less often than its weight alone implies.

mod enumerate;
mod sample;
mod sums;
mod sweep;
#[cfg(test)]
mod tests;

use sums::{MatchupSums, ValidatedMatchup};

use super::deal::{collect_distinct_cards, list_live_combos, validate_card_counts};
use super::error::EquityError;
use super::range::Range;
use super::tally::Odds;
use crate::Card;

/// The number of samples per hand of the widest range. In an unweighted range, it gives the four
/// combinations of a suited hand a standard error of at most 0.006.
const SAMPLES_PER_HAND: f64 = 2000.0;

/// Two to ten ranges at a showdown.
#[derive(Clone, Debug, PartialEq)]
pub struct Matchup {
    /// One for each player.
    pub ranges: Vec<Range>,
    /// No cards, or three to five.
    pub board: Vec<Card>,
    /// The cards that are removed from the deck.
    pub dead: Vec<Card>,
}

/// The odds of one player's range.
#[derive(Clone, Debug, PartialEq)]
pub struct RangeOdds {
    /// The odds of the whole range.
    pub odds: Odds,
    /// The hands that are possible given the other ranges, in the range's order.
    pub hands: Vec<HandOdds>,
}

/// The odds of one hand of a range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HandOdds {
    /// The higher card first.
    pub cards: [Card; 2],
    /// The probability that the player holds this hand, given the other ranges.
    pub probability: f64,
    /// The hand's expected fraction of the pot.
    pub equity: f64,
}

impl Matchup {
    /// Computes the first player's odds. They are exact for two ranges after the flop and for
    /// narrow ranges, and otherwise sampled from `seed` to a standard error of 0.001.
    ///
    /// `is_cancelled` is polled at least every few milliseconds.
    pub fn compute_odds(
        &self,
        seed: u64,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Odds, EquityError> {
        Ok(self.compute_range_odds(0.0, seed, is_cancelled)?[0].odds)
    }

    /// Computes the odds of every player and every hand. It samples more deals than [`Self::compute_odds`],
    /// so that single hands are precise too.
    pub fn compute_odds_by_hand(
        &self,
        seed: u64,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Vec<RangeOdds>, EquityError> {
        self.compute_range_odds(SAMPLES_PER_HAND, seed, is_cancelled)
    }

    fn compute_range_odds(
        &self,
        samples_per_hand: f64,
        seed: u64,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Vec<RangeOdds>, EquityError> {
        let matchup = self.validate()?;
        let mut sums = MatchupSums::new(self.ranges.len());
        let is_exact = match &matchup.ranges[..] {
            [first, second] if !matchup.board.is_empty() => {
                sweep::sweep_runouts(&matchup, [first, second], &mut sums, is_cancelled)
                    .map(|()| true)
            }
            _ if enumerate::is_cheap(&matchup) => {
                enumerate::enumerate_deals(&matchup, &mut sums, is_cancelled).map(|()| true)
            }
            ranges => {
                let widest = ranges.iter().map(Vec::len).max().unwrap_or_default();
                let samples = samples_per_hand * widest as f64;
                sample::sample_deals(&matchup, &mut sums, samples, seed, is_cancelled)
                    .map(|()| false)
            }
        }?;
        let compute_player_odds = |(player, range): (usize, &Range)| {
            let tally = &sums.tallies[player];
            let odds = if is_exact { tally.to_exact_odds() } else { tally.to_estimated_odds() };
            let compute_hand_odds = |&(cards, _): &([Card; 2], f64)| {
                let hand = sums.get_hand_sum(player, cards.map(Into::into));
                let (chance, equity) = (hand.weight / tally.sum_weights(), hand.won / hand.weight);
                (hand.weight > 0.0).then_some(HandOdds { cards, probability: chance, equity })
            };
            let hands = range.hands().iter().filter_map(compute_hand_odds).collect();
            Ok(RangeOdds { odds: odds.ok_or(EquityError::Undealable)?, hands })
        };
        self.ranges.iter().enumerate().map(compute_player_odds).collect()
    }

    fn validate(&self) -> Result<ValidatedMatchup, EquityError> {
        validate_card_counts(&self.board, self.ranges.len().saturating_sub(1), self.dead.len())?;
        let known = self.ranges.iter().filter_map(Range::as_single_hand).flatten();
        collect_distinct_cards(known.chain(&self.board).chain(&self.dead))?;
        let removed = collect_distinct_cards(self.board.iter().chain(&self.dead))?;
        let ranges = (self.ranges.iter().zip(1..)).map(|(range, player)| {
            list_live_combos(range, removed).ok_or(EquityError::PlayerBlocked(player))
        });
        let board = self.board.iter().map(|&card| card.into()).collect();
        Ok(ValidatedMatchup { ranges: ranges.collect::<Result<_, _>>()?, board, removed })
    }
}
