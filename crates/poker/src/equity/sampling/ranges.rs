//! Samples deals against ranges.

use rs_poker::core::SevenCardAccum;

use super::range_dealer::RangeDealer;
use super::sampler::{BATCH_SIZE, Rng, Sampler};
use crate::equity::deal::Deal;
use crate::equity::deck::add_cards;
use crate::equity::tally::{OutcomeTally, evaluate_showdown};

pub(super) struct RangeSampler<'a> {
    deal: &'a Deal,
    dealer: RangeDealer<'a>,
}

impl<'a> RangeSampler<'a> {
    pub fn new(deal: &'a Deal) -> Self {
        Self { deal, dealer: RangeDealer::new(deal.ranges.iter().map(Vec::as_slice), deal.dealt) }
    }
}

impl Sampler for RangeSampler<'_> {
    fn run_batch(&mut self, rng: &mut Rng, tally: &mut OutcomeTally) {
        let Self { deal, dealer } = self;
        let known_board = add_cards(SevenCardAccum::new(), &deal.board);
        let mut hands = deal.known.clone();
        for _ in 0..BATCH_SIZE {
            hands.truncate(deal.known.len());
            let Some((weight, mut used)) = dealer.deal_hands(rng, &mut hands) else { continue };
            let mut draw = || dealer.draw_card(rng, &mut used);
            hands.extend((0..deal.random).map(|_| [draw(), draw()]));
            let board = (0..deal.count_undealt_board_cards())
                .fold(known_board, |board, _| add_cards(board, &[draw()]));
            tally.add_weighted(
                evaluate_showdown(add_cards(board, &deal.hero).rank(), board, &hands),
                weight,
            );
        }
    }
}
