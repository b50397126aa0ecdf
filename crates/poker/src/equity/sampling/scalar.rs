//! Samples deals against random and known hands, one at a time, on any processor.

use rand::RngExt;
use rs_poker::core::SevenCardAccum;

use super::sampler::{BATCH_SIZE, Rng, Sampler};
use crate::equity::deal::Deal;
use crate::equity::deck::{CardCode, add_cards};
use crate::equity::tally::{OutcomeTally, evaluate_showdown};

pub(super) struct ScalarSampler<'a> {
    deal: &'a Deal,
    /// The known opponents' cards followed by the deck, so that all hands are contiguous after a
    /// shuffle.
    cards: Vec<CardCode>,
}

impl<'a> ScalarSampler<'a> {
    pub fn new(deal: &'a Deal) -> Self {
        Self { deal, cards: [deal.known.as_flattened(), &deal.dealt.list_complement()].concat() }
    }
}

impl Sampler for ScalarSampler<'_> {
    fn run_batch(&mut self, rng: &mut Rng, tally: &mut OutcomeTally) {
        let Self { deal, cards } = self;
        let known_board = add_cards(SevenCardAccum::new(), &deal.board);
        let hands_end = 2 * (deal.known.len() + deal.random);
        let board_end = hands_end + deal.count_undealt_board_cards();
        for _ in 0..BATCH_SIZE {
            for index in 2 * deal.known.len()..board_end {
                // The bias is at most one part in 80 million, and this is faster than `random_range`.
                let step = (u64::from(rng.random::<u32>()) * (cards.len() - index) as u64) >> 32;
                cards.swap(index, index + step as usize);
            }
            let board = add_cards(known_board, &cards[hands_end..board_end]);
            let (hands, _) = cards[..hands_end].as_chunks();
            tally.add_deals(
                evaluate_showdown(add_cards(board, &deal.hero).rank(), board, hands),
                1.0,
            );
        }
    }
}
