//! Estimates a matchup of any ranges by sampling.

use rand::SeedableRng;

use super::sums::{MatchupSums, ValidatedMatchup};
use crate::equity::deck::add_cards;
use crate::equity::error::EquityError;
use crate::equity::sampling::{BATCH_SIZE, RangeDealer, Rng, should_stop_sampling};

/// Samples until every player's standard error is small enough, with at least `min_samples`
/// effective samples.
pub(super) fn sample_deals(
    matchup: &ValidatedMatchup,
    sums: &mut MatchupSums,
    min_samples: f64,
    seed: u64,
    is_cancelled: &dyn Fn() -> bool,
) -> Result<(), EquityError> {
    // Dealing the narrowest range first minimises failed deals.
    let mut order: Vec<usize> = (0..matchup.ranges.len()).collect();
    order.sort_by_key(|&player| matchup.ranges[player].len());
    let dealer =
        RangeDealer::new(order.iter().map(|&player| &matchup.ranges[player][..]), matchup.removed);
    let mut rng = Rng::seed_from_u64(seed);
    let (known_board, _) = matchup.get_known_board();
    let mut hands: Vec<_> = matchup.ranges.iter().map(|range| range[0].cards).collect();
    let mut dealt = Vec::new();
    let mut deal_count = 0;
    while !is_cancelled() {
        for _ in 0..BATCH_SIZE {
            dealt.clear();
            let Some((weight, mut used)) = dealer.deal_hands(&mut rng, &mut dealt) else {
                continue;
            };
            order.iter().zip(&dealt).for_each(|(&player, &hand)| hands[player] = hand);
            let board = (0..matchup.count_undealt_board_cards()).fold(known_board, |board, _| {
                add_cards(board, &[dealer.draw_card(&mut rng, &mut used)])
            });
            sums.add_showdown(board, &hands, weight);
        }
        deal_count += BATCH_SIZE;
        if should_stop_sampling(&sums.tallies, deal_count, min_samples)? {
            return Ok(());
        }
    }
    Err(EquityError::Cancelled)
}
