//! Samples deals against random and known hands with AVX2, sixteen deals per register.
//!
//! At a full table, hero loses most deals to the first opponents. Those are evaluated in a first
//! stage, and the others are dealt only where hero has not lost yet.

mod dealer;
mod evaluator;
mod lanes;
mod survivors;
#[cfg(test)]
mod tests;

use dealer::Dealer;
use evaluator::{CardLanes, HandLanes};
use lanes::{LANES, Lanes};
use survivors::Survivors;

use super::sampler::{BATCH_SIZE, Rng, Sampler};
use crate::equity::deal::Deal;
use crate::equity::deck::CardCode;
use crate::equity::tally::{LOSS, OUTCOME_COUNT, OutcomeTally, WIN};

/// The number of random opponents in the first stage.
const FIRST_OPPONENTS: usize = 2;
/// The second stage is worth its overhead if it skips this many opponents per deal on average.
const MIN_OPPONENTS_SAVED: f64 = 1.6;

pub(super) struct VectorSampler<'a> {
    deal: &'a Deal,
    deck: Vec<CardCode>,
    /// `None` if all opponents are evaluated in one stage.
    survivors: Option<Survivors>,
}

impl<'a> VectorSampler<'a> {
    /// Returns `None` if the processor lacks AVX2.
    pub fn new(deal: &'a Deal) -> Option<Self> {
        let may_benefit = deal.random.saturating_sub(FIRST_OPPONENTS) as f64 > MIN_OPPONENTS_SAVED;
        let survivors = may_benefit
            .then(|| Survivors::new(deal.count_undealt_board_cards() + 2 * FIRST_OPPONENTS));
        is_x86_feature_detected!("avx2").then(|| Self {
            deal,
            deck: deal.dealt.list_complement(),
            survivors,
        })
    }

    /// Samples one batch, and returns the per-lane count of each outcome except a loss.
    #[target_feature(enable = "avx2")]
    fn count_outcomes(&mut self, rng: &mut Rng) -> [Lanes; OUTCOME_COUNT] {
        let Deal { hero, board, known, random, .. } = self.deal;
        // In this order, both the cards to be dealt and the board's cards are contiguous.
        let face_up = [hero, known.as_flattened(), board].concat();
        let (face_up_count, board_start) = (face_up.len(), face_up.len() - board.len());
        let undealt_count = self.deal.count_undealt_board_cards();
        let first_stage_count =
            undealt_count + 2 * if self.survivors.is_some() { FIRST_OPPONENTS } else { *random };
        let total_count = undealt_count + 2 * random;
        let mut first: Vec<CardLanes> =
            face_up.iter().map(|&card| dealer::broadcast_card(card)).collect();
        first.resize(face_up_count + total_count, first[0]);
        let mut second = first.clone();

        let mut dealer = Dealer::new(&mut self.deck, rng);
        let mut counts = [Lanes::splat(0); OUTCOME_COUNT];
        let possible = &mut counts[WIN..=WIN + known.len() + random];
        for _ in 0..BATCH_SIZE / (2 * LANES) {
            dealer.draw_indices(0..first_stage_count);
            dealer.write_cards(
                0..first_stage_count,
                &mut first[face_up_count..],
                &mut second[face_up_count..],
            );
            let mut outcomes = [Lanes::splat(WIN as u16); 2];
            for (cards, outcomes) in [&first, &second].into_iter().zip(&mut outcomes) {
                let hands = [
                    &cards[2..board_start],
                    &cards[face_up_count + undealt_count..face_up_count + first_stage_count],
                ];
                *outcomes = evaluate_showdown(cards, board_start, hands, *outcomes);
            }
            match &mut self.survivors {
                Some(survivors) => survivors.push_unbeaten(&dealer.draws, outcomes),
                None => {
                    accumulate_outcomes(possible, outcomes[0]);
                    accumulate_outcomes(possible, outcomes[1]);
                }
            }
        }
        let Some(survivors) = &mut self.survivors else { return counts };
        let saved = (BATCH_SIZE - survivors.count) * (random - FIRST_OPPONENTS);
        while survivors.count > 0 {
            let outcomes = survivors.pop_deals(&mut dealer.draws);
            dealer.draw_indices(first_stage_count..total_count);
            for cards in [0..undealt_count, first_stage_count..total_count] {
                dealer.write_cards(
                    cards,
                    &mut first[face_up_count..],
                    &mut second[face_up_count..],
                );
            }
            for (cards, outcomes) in [&first, &second].into_iter().zip(outcomes) {
                accumulate_outcomes(
                    possible,
                    evaluate_showdown(
                        cards,
                        board_start,
                        [&[], &cards[face_up_count + first_stage_count..]],
                        outcomes,
                    ),
                );
            }
        }
        self.survivors.take_if(|_| (saved as f64) < MIN_OPPONENTS_SAVED * BATCH_SIZE as f64);
        counts
    }
}

impl Sampler for VectorSampler<'_> {
    fn run_batch(&mut self, rng: &mut Rng, tally: &mut OutcomeTally) {
        // SAFETY: `new` has verified that the processor supports AVX2.
        let counts = unsafe { self.count_outcomes(rng) };
        let mut losses = BATCH_SIZE as f64;
        for (outcome, count) in counts.into_iter().enumerate() {
            let count = count.to_array().into_iter().map(u32::from).sum::<u32>().into();
            tally.add_deals(outcome, count);
            losses -= count;
        }
        tally.add_deals(LOSS, losses);
    }
}

/// Adds `outcomes` to `counts`, whose first element counts wins.
#[inline]
#[target_feature(enable = "avx2")]
fn accumulate_outcomes(counts: &mut [Lanes], outcomes: Lanes) {
    let mut outcome = Lanes::splat(WIN as u16);
    for count in counts {
        *count = *count - outcomes.compare_equal(outcome);
        outcome = outcome + Lanes::splat(1);
    }
}

/// Updates the `previous` outcome of each deal with more `opponents`. `cards` starts with hero's cards.
#[inline]
#[target_feature(enable = "avx2")]
fn evaluate_showdown(
    cards: &[CardLanes],
    board_start: usize,
    opponents: [&[CardLanes]; 2],
    previous: Lanes,
) -> Lanes {
    let board = HandLanes::from_board(&std::array::from_fn(|index| cards[board_start + index]));
    let hero = board.evaluate_with([cards[0], cards[1]]);
    let hero_kickers = hero.mask_kickers_of(hero);
    let mut winner_count = previous;
    let mut is_beaten = previous.compare_equal(Lanes::splat(LOSS as u16));
    for hands in opponents {
        for &hand in hands.as_chunks().0 {
            let opponent = board.evaluate_with(hand);
            let is_tied = opponent.main.compare_equal(hero.main);
            let kickers = hero.mask_kickers_of(opponent);
            is_beaten = is_beaten
                | opponent.main.compare_greater(hero.main)
                | is_tied & kickers.compare_greater(hero_kickers);
            winner_count = winner_count - (is_tied & kickers.compare_equal(hero_kickers));
        }
    }
    winner_count.and_not(is_beaten)
}
