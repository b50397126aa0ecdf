//! Accumulates showdown outcomes and converts them to odds.

use rs_poker::core::{Rank as Strength, SevenCardAccum};
use serde::Serialize;

use super::deck::{CardCode, add_cards};

/// The number of opponents at a ten-seat table.
pub(super) const MAX_OPPONENTS: usize = 9;
pub(super) const MAX_PLAYERS: usize = MAX_OPPONENTS + 1;

/// Hero's probabilities, each in 0..=1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Odds {
    /// The probability that hero alone has the best hand.
    pub win: f64,
    /// The probability that hero shares the best hand.
    pub tie: f64,
    /// Hero's expected fraction of the pot.
    pub equity: f64,
    /// The standard error of `equity`; 0 when it is exact.
    pub stderr: f64,
    /// Whether every deal was enumerated.
    pub exact: bool,
}

/// Hero's result at a showdown: 0 for a loss, and otherwise the number of players who split the pot.
pub(super) type Outcome = usize;

pub(super) const LOSS: Outcome = 0;
pub(super) const WIN: Outcome = 1;
pub(super) const OUTCOME_COUNT: usize = MAX_OPPONENTS + 2;

/// Compares hero's `strength` with `hands` on the complete `board`.
#[inline]
pub(super) fn evaluate_showdown(
    strength: Strength,
    board: SevenCardAccum,
    hands: &[[CardCode; 2]],
) -> Outcome {
    let mut winner_count = WIN;
    let mut is_beaten = false;
    for hand in hands {
        let opponent_strength = add_cards(board, hand).rank();
        winner_count += usize::from(opponent_strength == strength);
        is_beaten |= opponent_strength > strength;
    }
    if is_beaten { LOSS } else { winner_count }
}

/// The total weight of the deals with each outcome.
#[derive(Clone, Debug, Default)]
pub(super) struct OutcomeTally {
    weights: [f64; OUTCOME_COUNT],
    /// The sums of the squared sample weights, for the standard error.
    squares: [f64; OUTCOME_COUNT],
}

impl OutcomeTally {
    /// Hero's fraction of the pot for each outcome.
    pub const POT_FRACTIONS: [f64; OUTCOME_COUNT] = {
        let mut fractions = [0.0; OUTCOME_COUNT];
        let mut outcome = WIN;
        while outcome < OUTCOME_COUNT {
            fractions[outcome] = 1.0 / outcome as f64;
            outcome += 1;
        }
        fractions
    };

    /// Adds `count` deals of weight 1.
    #[inline]
    pub fn add_deals(&mut self, outcome: Outcome, count: f64) {
        self.weights[outcome] += count;
        self.squares[outcome] += count;
    }

    /// Adds one sampled deal.
    #[inline]
    pub fn add_weighted(&mut self, outcome: Outcome, weight: f64) {
        self.weights[outcome] += weight;
        self.squares[outcome] += weight * weight;
    }

    /// Returns the number of equally weighted samples that would give the same variance.
    pub fn compute_effective_sample_size(&self) -> f64 {
        self.sum_weights().powi(2) / self.squares.iter().sum::<f64>().max(f64::MIN_POSITIVE)
    }

    /// Treats the deals as a sample. Returns `None` if there are none.
    pub fn to_estimated_odds(&self) -> Option<Odds> {
        let total = self.sum_weights();
        let fraction = |outcome: Outcome| Self::POT_FRACTIONS[outcome];
        let equity =
            (0..OUTCOME_COUNT).map(|index| self.weights[index] * fraction(index)).sum::<f64>()
                / total;
        let squared_deviations: f64 = (0..OUTCOME_COUNT)
            .map(|index| self.squares[index] * (fraction(index) - equity).powi(2))
            .sum();
        (total > 0.0).then(|| Odds {
            win: self.weights[WIN] / total,
            tie: self.weights[WIN + 1..].iter().sum::<f64>() / total,
            equity,
            stderr: squared_deviations.sqrt() / total,
            exact: false,
        })
    }

    /// Treats the deals as a complete enumeration. Returns `None` if there are none.
    pub fn to_exact_odds(&self) -> Option<Odds> {
        self.to_estimated_odds().map(|odds| Odds { stderr: 0.0, exact: true, ..odds })
    }

    pub fn sum_weights(&self) -> f64 {
        self.weights.iter().sum()
    }
}
