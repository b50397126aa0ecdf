//! Computes exact odds by enumerating every deal.
//!
//! For each runout, the hands of the last two face-down opponents are ranked once, instead of once
//! per hand of the other opponent. Per-card sums then give the pairs of hands that share no card.
//! Any further face-down opponents are iterated hand by hand.

mod random;
mod ranges;
mod runout;

use rs_poker::core::SevenCardAccum;
use runout::Runout;

use super::deal::{Combo, Deal};
use super::deck::{CardCode, CardSet, add_cards, count_combinations, for_each_board};
use super::error::EquityError;
use super::tally::{LOSS, Odds, OutcomeTally, evaluate_showdown};

/// The maximum number of hand evaluations, which takes tens of milliseconds. It covers every spot
/// with all cards known, and every postflop spot with at most two face-down opponents.
const MAX_EVALUATIONS: f64 = 5e6;
/// The number of runouts between two checks for cancellation.
const RUNOUTS_PER_CHECK: u32 = 256;

/// The counter for the last one or two face-down opponents.
enum OpponentCounter {
    None,
    Random(random::Counter),
    Ranges(ranges::Counter),
}

/// The strategy for enumerating a deal.
pub(super) struct EnumerationPlan<'a> {
    deal: &'a Deal,
    iterated: Vec<Vec<Combo>>,
    counter: OpponentCounter,
}

impl<'a> EnumerationPlan<'a> {
    /// Returns `None` if the enumeration would exceed [`MAX_EVALUATIONS`].
    pub fn new(deal: &'a Deal) -> Option<Self> {
        let face_down = deal.ranges.len() + deal.random;
        let unseen = deal.dealt.list_complement().len();
        let random_range_size = count_combinations(unseen, 2);
        let sizes: Vec<f64> = (0..face_down)
            .map(|index| {
                deal.ranges.get(index).map_or(random_range_size, |range| range.len() as f64)
            })
            .collect();
        let iterated = face_down.saturating_sub(2);
        let are_all_random = deal.ranges.len() <= iterated;
        let counter_cost = match face_down {
            0 => 0.0,
            _ if are_all_random => random::COST,
            _ => sizes[iterated..].iter().sum::<f64>() + ranges::FIXED_COST,
        };
        let runout_count = sizes[..iterated].iter().product::<f64>()
            * count_combinations(unseen - 2 * iterated, deal.count_undealt_board_cards());
        if runout_count * (counter_cost + (1 + deal.known.len() + iterated) as f64)
            > MAX_EVALUATIONS
        {
            return None;
        }
        let range =
            |index| deal.ranges.get(index).cloned().unwrap_or_else(|| deal.list_all_combos());
        let counter = match face_down - iterated {
            0 => OpponentCounter::None,
            opponents if are_all_random => OpponentCounter::Random(random::Counter::new(opponents)),
            _ => OpponentCounter::Ranges(ranges::Counter::new(
                (iterated..face_down).map(range).collect(),
            )),
        };
        Some(Self { deal, iterated: (0..iterated).map(range).collect(), counter })
    }

    pub fn enumerate_deals(self, is_cancelled: &dyn Fn() -> bool) -> Result<Odds, EquityError> {
        let mut enumeration = Enumeration {
            deal: self.deal,
            counter: self.counter,
            is_cancelled,
            hands: self.deal.known.clone(),
            tally: OutcomeTally::default(),
            runout_count: 0,
        };
        enumeration.visit_hands(&self.iterated, self.deal.dealt, 1.0)?;
        enumeration.tally.to_exact_odds().ok_or(EquityError::Undealable)
    }
}

/// The state of an enumeration.
struct Enumeration<'a> {
    deal: &'a Deal,
    counter: OpponentCounter,
    is_cancelled: &'a dyn Fn() -> bool,
    /// The known hands, followed by the current hands of the iterated opponents.
    hands: Vec<[CardCode; 2]>,
    tally: OutcomeTally,
    runout_count: u32,
}

impl Enumeration<'_> {
    fn visit_hands(
        &mut self,
        ranges: &[Vec<Combo>],
        dealt: CardSet,
        weight: f64,
    ) -> Result<(), EquityError> {
        let Some((range, remaining_ranges)) = ranges.split_first() else {
            return self.visit_runouts(dealt, weight);
        };
        for combo in range.iter().filter(|combo| !combo.set.overlaps(dealt)) {
            self.hands.push(combo.cards);
            self.visit_hands(remaining_ranges, dealt | combo.set, weight * combo.weight)?;
            self.hands.pop();
        }
        Ok(())
    }

    fn visit_runouts(&mut self, dealt: CardSet, weight: f64) -> Result<(), EquityError> {
        let deal = self.deal;
        let known_board =
            (add_cards(SevenCardAccum::new(), &deal.board), CardSet::from_cards(&deal.board));
        for_each_board(
            known_board,
            &dealt.list_complement(),
            deal.count_undealt_board_cards(),
            &mut |(board, board_cards)| {
                if self.runout_count.is_multiple_of(RUNOUTS_PER_CHECK) && (self.is_cancelled)() {
                    return Err(EquityError::Cancelled);
                }
                self.runout_count += 1;
                let hero = add_cards(board, &deal.hero).rank();
                self.add_runout(
                    &Runout { board, board_cards, hero, removed: dealt | board_cards },
                    weight,
                );
                Ok(())
            },
        )
    }

    #[inline]
    fn add_runout(&mut self, runout: &Runout, weight: f64) {
        let outcome = evaluate_showdown(runout.hero, runout.board, &self.hands);
        let weights = match &mut self.counter {
            OpponentCounter::None => return self.tally.add_deals(outcome, weight),
            OpponentCounter::Random(counter) => counter.count_deals(runout),
            OpponentCounter::Ranges(counter) => counter.count_deals(runout),
        };
        let mut lost = weights.total;
        for (ties, &unbeaten) in weights.unbeaten.iter().enumerate() {
            if outcome != LOSS && unbeaten > 0.0 {
                self.tally.add_deals(outcome + ties, weight * unbeaten);
                lost -= unbeaten;
            }
        }
        self.tally.add_deals(LOSS, weight * lost.max(0.0));
    }
}
