//! Sums the deals of one or two weighted ranges on one runout.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::runout::{DealWeights, Runout};
use crate::equity::deal::{Combo, FULL_WEIGHT};
use crate::equity::deck::{CardCode, CardSet, add_cards};

/// The cost of one runout in addition to evaluating the ranges' hands, in hand evaluations.
pub(super) const FIXED_COST: f64 = 200.0;

struct WeightedHand {
    cards: [CardCode; 2],
    set: CardSet,
    /// The fixed-point weights in the first and in the second range.
    weights: [u64; 2],
}

pub(super) struct Counter {
    hands: Vec<WeightedHand>,
    opponent_count: usize,
}

impl Counter {
    pub fn new(ranges: Vec<Vec<Combo>>) -> Self {
        let mut hands = BTreeMap::new();
        for (opponent, range) in ranges.iter().enumerate() {
            for &Combo { cards, set, weight } in range {
                let hand = hands.entry(set).or_insert(WeightedHand { cards, set, weights: [0; 2] });
                hand.weights[opponent] = (weight * FULL_WEIGHT) as u64;
            }
        }
        Self { hands: hands.into_values().collect(), opponent_count: ranges.len() }
    }

    pub fn count_deals(&self, runout: &Runout) -> DealWeights {
        let [mut live, mut weaker, mut tied] = [WeightSums::ZERO; 3];
        for hand in self.hands.iter().filter(|hand| !hand.set.overlaps(runout.removed)) {
            live.add_hand(hand);
            match add_cards(runout.board, &hand.cards).rank().cmp(&runout.hero) {
                Ordering::Less => weaker.add_hand(hand),
                Ordering::Equal => tied.add_hand(hand),
                Ordering::Greater => {}
            }
        }
        if self.opponent_count == 1 {
            let [live, weaker, tied] = [live, weaker, tied].map(|sums| sums.total[0] as f64);
            return DealWeights { total: live, unbeaten: [weaker, tied, 0.0] };
        }
        let one_tie =
            weaker.sum_disjoint_pairs_with(&tied, 0) + tied.sum_disjoint_pairs_with(&weaker, 0);
        DealWeights {
            total: live.sum_disjoint_pairs(),
            unbeaten: [weaker.sum_disjoint_pairs(), one_tie, tied.sum_disjoint_pairs()],
        }
    }
}

/// The total weight of a set of hands, in the first and in the second range.
struct WeightSums {
    total: [u64; 2],
    by_card: [[u64; 2]; CardCode::COUNT],
    /// The weight of the deals in which both opponents hold the same hand.
    identical: u128,
}

impl WeightSums {
    const ZERO: Self = Self { total: [0; 2], by_card: [[0; 2]; CardCode::COUNT], identical: 0 };

    #[inline]
    fn add_hand(&mut self, hand: &WeightedHand) {
        for (range, weight) in hand.weights.into_iter().enumerate() {
            self.total[range] += weight;
            self.by_card[hand.cards[0].to_index()][range] += weight;
            self.by_card[hand.cards[1].to_index()][range] += weight;
        }
        self.identical += multiply_weights(hand.weights, hand.weights);
    }

    /// Returns the weight of the deals in which both opponents hold a hand of this set.
    fn sum_disjoint_pairs(&self) -> f64 {
        self.sum_disjoint_pairs_with(self, self.identical)
    }

    /// Returns the weight of the deals in which the first opponent holds a hand of this set and the
    /// second a hand of `other`: all pairs minus those that share a card. Identical hands are
    /// subtracted twice, so their weight is added back.
    fn sum_disjoint_pairs_with(&self, other: &Self, identical: u128) -> f64 {
        let conflicts: u128 = self
            .by_card
            .iter()
            .zip(&other.by_card)
            .map(|(&left, &right)| multiply_weights(left, right))
            .sum();
        (multiply_weights(self.total, other.total) + identical - conflicts) as f64
    }
}

fn multiply_weights([first, _]: [u64; 2], [_, second]: [u64; 2]) -> u128 {
    u128::from(first) * u128::from(second)
}
