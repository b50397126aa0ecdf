//! Enumerates every deal of narrow ranges.

use super::sums::{MatchupSums, ValidatedMatchup};
use crate::equity::deck::{CardCode, CardSet, count_combinations, for_each_board};
use crate::equity::error::EquityError;

/// The maximum number of hand evaluations. It covers every spot in which all hands are known.
const MAX_EVALUATIONS: f64 = 5e6;
const DEALS_PER_CHECK: u32 = 4096;

pub(super) fn is_cheap(matchup: &ValidatedMatchup) -> bool {
    let hands: f64 = matchup.ranges.iter().map(|range| range.len() as f64).product();
    hands
        * count_combinations(matchup.count_remaining_cards(), matchup.count_undealt_board_cards())
        * matchup.ranges.len() as f64
        <= MAX_EVALUATIONS
}

pub(super) fn enumerate_deals(
    matchup: &ValidatedMatchup,
    sums: &mut MatchupSums,
    is_cancelled: &dyn Fn() -> bool,
) -> Result<(), EquityError> {
    Enumeration { matchup, sums, is_cancelled, hands: Vec::new(), deal_count: 0 }
        .deal_next_player(matchup.removed, 1.0)
}

struct Enumeration<'a> {
    matchup: &'a ValidatedMatchup,
    sums: &'a mut MatchupSums,
    is_cancelled: &'a dyn Fn() -> bool,
    /// The current hands of the players dealt so far.
    hands: Vec<[CardCode; 2]>,
    deal_count: u32,
}

impl Enumeration<'_> {
    fn deal_next_player(&mut self, removed: CardSet, weight: f64) -> Result<(), EquityError> {
        let matchup = self.matchup;
        let Some(range) = matchup.ranges.get(self.hands.len()) else {
            return for_each_board(
                matchup.get_known_board(),
                &removed.list_complement(),
                matchup.count_undealt_board_cards(),
                &mut |(board, _)| {
                    if self.deal_count.is_multiple_of(DEALS_PER_CHECK) && (self.is_cancelled)() {
                        return Err(EquityError::Cancelled);
                    }
                    self.deal_count += 1;
                    self.sums.add_showdown(board, &self.hands, weight);
                    Ok(())
                },
            );
        };
        for combo in range.iter().filter(|combo| !combo.set.overlaps(removed)) {
            self.hands.push(combo.cards);
            self.deal_next_player(removed | combo.set, weight * combo.weight)?;
            self.hands.pop();
        }
        Ok(())
    }
}
