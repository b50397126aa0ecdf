//! Computes the exact odds of two ranges after the flop.
//!
//! On each runout, every hand is evaluated once, and the hands are swept in ascending order of
//! strength. Running sums, in total and per card, then give the weight of the weaker hands that
//! share no card with the current one.

use std::collections::BTreeMap;

use super::sums::{MatchupSums, ValidatedMatchup};
use crate::equity::deal::{Combo, FULL_WEIGHT};
use crate::equity::deck::{CardCode, add_cards, compute_score, count_combinations, for_each_board};
use crate::equity::error::EquityError;
use crate::equity::tally::{LOSS, WIN};

/// The number of runouts whose sums fit into 64 bits, which add faster than 128.
const RUNOUTS_IN_64_BITS: u32 = (u64::MAX / (MAX_OPPOSING_HANDS * FULL_WEIGHT as u64)) as u32;
/// The number of hands that remain after a complete board and one hand.
const MAX_OPPOSING_HANDS: u64 = 45 * 44 / 2;
/// The number of cards rounded up to a power of two, which eliminates bounds checks.
const CARD_SLOTS: usize = CardCode::COUNT.next_power_of_two();

/// A hand of either range. `weights` and the sums have one element per player.
struct SweptHand {
    /// The indices of its cards.
    cards: [u8; 2],
    /// Its weight in the player's range.
    weights: [u64; 2],
    /// The sums over the runouts since the last flush.
    recent: Outcomes<u64>,
}

/// The sums over runouts for one hand, with one element per player.
#[derive(Clone, Copy, Default)]
struct Outcomes<Sum> {
    /// The weight of the player's hands that it beats.
    beats: [Sum; 2],
    /// The weight of the player's hands that it beats or ties with.
    beats_or_ties: [Sum; 2],
}

/// The total weight of the hands added so far, in each player's range.
struct RunningSums {
    total: [u64; 2],
    by_card: [[u64; 2]; CARD_SLOTS],
}

#[inline]
fn add_pairs(left: [u64; 2], right: [u64; 2]) -> [u64; 2] {
    [left[0] + right[0], left[1] + right[1]]
}

impl RunningSums {
    const ZERO: Self = Self { total: [0; 2], by_card: [[0; 2]; CARD_SLOTS] };

    #[inline]
    fn add_hand(&mut self, hand: &SweptHand) {
        self.total = add_pairs(self.total, hand.weights);
        for card in hand.cards {
            let sum = &mut self.by_card[usize::from(card) % CARD_SLOTS];
            *sum = add_pairs(*sum, hand.weights);
        }
    }

    /// Returns the weight of the hands that share no card with `hand`. If `hand` itself `is_added`,
    /// it is subtracted once for each of its cards, so it is added back once.
    #[inline]
    fn sum_disjoint_from(&self, hand: &SweptHand, is_added: bool) -> [u64; 2] {
        let get_card_sum = |card: u8| self.by_card[usize::from(card) % CARD_SLOTS];
        let sharing = add_pairs(get_card_sum(hand.cards[0]), get_card_sum(hand.cards[1]));
        let all = if is_added { add_pairs(self.total, hand.weights) } else { self.total };
        [all[0] - sharing[0], all[1] - sharing[1]]
    }
}

pub(super) fn sweep_runouts(
    matchup: &ValidatedMatchup,
    ranges: [&[Combo]; 2],
    sums: &mut MatchupSums,
    is_cancelled: &dyn Fn() -> bool,
) -> Result<(), EquityError> {
    let (combos, mut hands) = merge_ranges(ranges);
    let mut totals = vec![Outcomes::default(); hands.len()];
    let mut order = Vec::new();
    let mut scratch = Vec::new();
    let mut runout_count = 0;
    for_each_board(
        matchup.get_known_board(),
        &matchup.removed.list_complement(),
        matchup.count_undealt_board_cards(),
        &mut |(board, cards)| {
            if is_cancelled() {
                return Err(EquityError::Cancelled);
            }
            let live = (0..).zip(&combos).filter(|(_, combo)| !combo.set.overlaps(cards));
            order.clear();
            order.extend(
                live.map(|(index, combo)| (compute_score(add_cards(board, &combo.cards)), index)),
            );
            sort_by_score(&mut order, &mut scratch);
            sweep_runout(&mut hands, &order);
            runout_count += 1;
            if runout_count % RUNOUTS_IN_64_BITS == 0 {
                flush_recent_sums(&mut hands, &mut totals);
            }
            Ok(())
        },
    )?;
    flush_recent_sums(&mut hands, &mut totals);

    let mut all_hands = RunningSums::ZERO;
    hands.iter().for_each(|hand| all_hands.add_hand(hand));
    // Every pair of disjoint hands occurs on the same number of runouts.
    let runouts =
        count_combinations(matchup.count_remaining_cards(), matchup.count_undealt_board_cards())
            .round() as u128;
    for ((hand, total), combo) in hands.iter().zip(totals).zip(combos) {
        let disjoint_weight =
            all_hands.sum_disjoint_from(hand, true).map(|weight| u128::from(weight) * runouts);
        for (player, opponent) in [(0, 1), (1, 0)] {
            let (beats, beats_or_ties) = (total.beats[opponent], total.beats_or_ties[opponent]);
            for (outcome, weight) in [
                (WIN, beats),
                (WIN + 1, beats_or_ties - beats),
                (LOSS, disjoint_weight[opponent] - beats_or_ties),
            ] {
                sums.add_outcome(
                    player,
                    combo.cards,
                    outcome,
                    weight as f64 * hand.weights[player] as f64,
                );
            }
        }
    }
    Ok(())
}

/// Lists each hand of either range once.
fn merge_ranges(ranges: [&[Combo]; 2]) -> (Vec<Combo>, Vec<SweptHand>) {
    let mut hands = BTreeMap::new();
    for (player, range) in ranges.into_iter().enumerate() {
        for &combo in range {
            let cards = combo.cards.map(|card| card.to_index() as u8);
            let new = SweptHand { cards, weights: [0; 2], recent: Outcomes::default() };
            let (_, hand) = hands.entry(combo.set).or_insert((combo, new));
            hand.weights[player] = (combo.weight * FULL_WEIGHT) as u64;
        }
    }
    hands.into_values().unzip()
}

fn flush_recent_sums(hands: &mut [SweptHand], totals: &mut [Outcomes<u128>]) {
    for (hand, total) in hands.iter_mut().zip(totals) {
        let recent = std::mem::take(&mut hand.recent);
        for player in 0..2 {
            total.beats[player] += u128::from(recent.beats[player]);
            total.beats_or_ties[player] += u128::from(recent.beats_or_ties[player]);
        }
    }
}

/// A hand's score on one runout, and its index.
type Scored = (u16, u16);

/// Sorts `hands` by score, with a radix sort of one byte per pass.
fn sort_by_score(hands: &mut Vec<Scored>, scratch: &mut Vec<Scored>) {
    scratch.resize(hands.len(), (0, 0));
    let mut counts = [[0_u32; 256]; 2];
    for (score, _) in hands.iter() {
        let [low, high] = score.to_le_bytes().map(usize::from);
        counts[0][low] += 1;
        counts[1][high] += 1;
    }
    for (byte, offsets) in counts.iter_mut().enumerate() {
        offsets.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        let sorted = scratch.as_mut_slice();
        for &hand in hands.iter() {
            let offset = &mut offsets[usize::from((hand.0 >> (8 * byte)) as u8)];
            sorted[*offset as usize] = hand;
            *offset += 1;
        }
        std::mem::swap(hands, scratch);
    }
}

/// Adds one runout. `order` lists the hands that are possible on it, weakest first.
fn sweep_runout(hands: &mut [SweptHand], order: &[Scored]) {
    let mut running = RunningSums::ZERO;
    for tied_hands in order.chunk_by(|left, right| left.0 == right.0) {
        let tied_hands = || tied_hands.iter().map(|&(_, index)| usize::from(index));
        for index in tied_hands() {
            let hand = &mut hands[index];
            hand.recent.beats =
                add_pairs(hand.recent.beats, running.sum_disjoint_from(hand, false));
        }
        tied_hands().for_each(|index| running.add_hand(&hands[index]));
        for index in tied_hands() {
            let hand = &mut hands[index];
            hand.recent.beats_or_ties =
                add_pairs(hand.recent.beats_or_ties, running.sum_disjoint_from(hand, true));
        }
    }
}
