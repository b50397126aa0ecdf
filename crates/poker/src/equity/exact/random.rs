//! Counts the deals of one or two random opponents on one runout.
//!
//! Only a suit with three cards on the board can make a flush. In the other suits, cards of equal
//! rank are equivalent, so about 150 hands represent all 990, and the 1,081 runouts of a flop fall
//! into a few hundred equivalence classes.

use std::collections::HashMap;

use super::runout::{DealWeights, Runout};
use crate::equity::deck::{CardCode, CardSet, add_cards};

/// The cost of one runout, in hand evaluations.
pub(super) const COST: f64 = 200.0;
/// One group for each rank in the flush suit, and one for each rank outside it.
const MAX_GROUPS: usize = 26;

/// Cards that are equivalent on the current board.
#[derive(Clone, Copy)]
struct Group {
    /// Two cards of the group, or its only card twice.
    cards: [CardCode; 2],
    size: u32,
    /// The number of other cards with which each card of the group makes a hand weaker than hero's.
    weaker: u32,
    /// The number of other cards with which it ties with hero's hand.
    tied: u32,
}

pub(super) struct Counter {
    opponent_count: usize,
    /// Keyed by the rank counts and flush-suit cards of the board and of the removed cards.
    cache: HashMap<[(u64, CardSet); 2], DealWeights>,
}

impl Counter {
    pub fn new(opponent_count: usize) -> Self {
        Self { opponent_count, cache: HashMap::new() }
    }

    pub fn count_deals(&mut self, runout: &Runout) -> DealWeights {
        let can_flush = |&suit: &CardSet| (runout.board_cards & suit).len() >= 3;
        let flush_suit = CardSet::iter_suits().find(can_flush).unwrap_or_default();
        let key = [runout.board_cards, runout.removed]
            .map(|cards| (cards.count_by_rank(), cards & flush_suit));
        *self
            .cache
            .entry(key)
            .or_insert_with(|| compute_weights(runout, flush_suit, self.opponent_count))
    }
}

fn compute_weights(runout: &Runout, flush_suit: CardSet, opponent_count: usize) -> DealWeights {
    let mut buffer = [Group::from_card(CardCode::new(0, 0)); MAX_GROUPS];
    let groups = group_cards(!runout.removed, flush_suit, &mut buffer);
    rank_hands(runout, groups);

    let sum_over_cards = |term: fn(&Group) -> u32| -> u32 {
        groups.iter().map(|group| group.size * term(group)).sum()
    };
    let cards = sum_over_cards(|_| 1);
    let hands = cards * (cards - 1) / 2;
    let (weaker, tied) =
        (sum_over_cards(|group| group.weaker) / 2, sum_over_cards(|group| group.tied) / 2);
    if opponent_count == 1 {
        return DealWeights { total: hands.into(), unbeaten: [weaker, tied, 0].map(f64::from) };
    }
    // All pairs of hands, minus those that share a card. A hand paired with itself is subtracted twice.
    let unbeaten = [
        weaker * weaker + weaker - sum_over_cards(|group| group.weaker * group.weaker),
        2 * (weaker * tied - sum_over_cards(|group| group.weaker * group.tied)),
        tied * tied + tied - sum_over_cards(|group| group.tied * group.tied),
    ];
    DealWeights {
        total: (hands * (cards - 2) * (cards - 3) / 2).into(),
        unbeaten: unbeaten.map(f64::from),
    }
}

impl Group {
    fn from_card(card: CardCode) -> Self {
        Self { cards: [card; 2], size: 1, weaker: 0, tied: 0 }
    }
}

fn group_cards(
    remaining: CardSet,
    flush_suit: CardSet,
    buffer: &mut [Group; MAX_GROUPS],
) -> &mut [Group] {
    let mut count = 0;
    for rank in CardSet::iter_ranks() {
        for equivalent in [remaining & rank & flush_suit, remaining & rank & !flush_suit] {
            if let Some(cards) = equivalent.get_first_and_last() {
                buffer[count] = Group { cards, size: equivalent.len(), weaker: 0, tied: 0 };
                count += 1;
            }
        }
    }
    &mut buffer[..count]
}

fn rank_hands(runout: &Runout, mut groups: &mut [Group]) {
    while let Some((group, later_groups)) = groups.split_first_mut() {
        let with_first = add_cards(runout.board, &group.cards[..1]);
        let (mut weaker, mut tied) = (0, 0);
        if group.size > 1 {
            let strength = add_cards(with_first, &group.cards[1..]).rank();
            weaker = (group.size - 1) * u32::from(strength < runout.hero);
            tied = (group.size - 1) * u32::from(strength == runout.hero);
        }
        for later_group in later_groups.iter_mut() {
            let strength = add_cards(with_first, &later_group.cards[..1]).rank();
            let (is_weaker, is_tied) =
                (u32::from(strength < runout.hero), u32::from(strength == runout.hero));
            weaker += is_weaker * later_group.size;
            tied += is_tied * later_group.size;
            later_group.weaker += is_weaker * group.size;
            later_group.tied += is_tied * group.size;
        }
        group.weaker += weaker;
        group.tied += tied;
        groups = later_groups;
    }
}
