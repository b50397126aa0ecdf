//! Deals random hands from ranges, by importance sampling.
//!
//! Dealing the ranges in sequence is biased towards hands that leave the later ranges few choices.
//! Rejection sampling is unbiased, but very slow when many narrow ranges overlap. So the ranges are
//! dealt in sequence, and each deal is weighted by its true probability divided by its proposal
//! probability.

use rand::RngExt;

use super::sampler::Rng;
use crate::equity::deal::Combo;
use crate::equity::deck::{CardCode, CardSet};

/// A hand of average weight has this many entries in its range's table, plus one that every hand
/// has. Even a hand of very low weight is therefore sampled; it may be the only one without a
/// conflict.
const ENTRIES_PER_HAND: f64 = 8.0;

pub(in crate::equity) struct RangeDealer<'a> {
    tables: Vec<ProposalTable<'a>>,
    deck: Vec<CardCode>,
}

impl<'a> RangeDealer<'a> {
    /// No hand of `ranges` may contain a `removed` card.
    pub fn new(ranges: impl Iterator<Item = &'a [Combo]>, removed: CardSet) -> Self {
        Self { tables: ranges.map(ProposalTable::new).collect(), deck: removed.list_complement() }
    }

    /// Appends one hand per range to `hands`. Returns the deal's weight and cards, or `None` if
    /// every hand of some range conflicts.
    pub fn deal_hands(
        &self,
        rng: &mut Rng,
        hands: &mut Vec<[CardCode; 2]>,
    ) -> Option<(f64, CardSet)> {
        let first = hands.len();
        let mut weight = 1.0;
        let mut used = CardSet::default();
        for table in &self.tables {
            let available = table.count_entries_without(hands[first..].as_flattened());
            if available == 0 {
                return None;
            }
            let combo = table.draw_combo(rng, used);
            weight *= combo.weight * f64::from(available)
                / f64::from(table.count_entries_of(combo.cards));
            used = used | combo.set;
            hands.push(combo.cards);
        }
        Some((weight, used))
    }

    pub fn draw_card(&self, rng: &mut Rng, used: &mut CardSet) -> CardCode {
        loop {
            let card = self.deck[rng.random_range(..self.deck.len())];
            let set = CardSet::from_cards(&[card]);
            if !used.overlaps(set) {
                *used = *used | set;
                return card;
            }
        }
    }
}

/// The proposal distribution of a range: each hand has a number of entries roughly proportional to
/// its weight.
struct ProposalTable<'a> {
    entries: Vec<&'a Combo>,
    by_card: [u32; CardCode::COUNT],
    by_hand: Vec<[u32; CardCode::COUNT]>,
}

impl<'a> ProposalTable<'a> {
    fn new(range: &'a [Combo]) -> Self {
        let mean = range.iter().map(|combo| combo.weight).sum::<f64>() / range.len() as f64;
        let zeros = [0; CardCode::COUNT];
        let mut table =
            Self { entries: Vec::new(), by_card: zeros, by_hand: vec![zeros; CardCode::COUNT] };
        for combo in range {
            let entries = 1 + (ENTRIES_PER_HAND * combo.weight / mean).round() as u32;
            table.entries.extend((0..entries).map(|_| combo));
            let [first, second] = combo.cards.map(CardCode::to_index);
            for (card, other_card) in [(first, second), (second, first)] {
                table.by_card[card] += entries;
                table.by_hand[card][other_card] = entries;
            }
        }
        table
    }

    fn count_entries_of(&self, [first, second]: [CardCode; 2]) -> u32 {
        self.by_hand[first.to_index()][second.to_index()]
    }

    /// Counts the entries of the hands that contain none of `cards`.
    fn count_entries_without(&self, cards: &[CardCode]) -> u32 {
        let mut available = self.entries.len() as u32;
        for (index, &card) in cards.iter().enumerate() {
            let double_counted: u32 = cards[..index]
                .iter()
                .map(|&other_card| self.count_entries_of([card, other_card]))
                .sum();
            available -= self.by_card[card.to_index()] - double_counted;
        }
        available
    }

    /// At least one hand must be disjoint from `used`.
    fn draw_combo(&self, rng: &mut Rng, used: CardSet) -> &'a Combo {
        loop {
            let combo = self.entries[rng.random_range(..self.entries.len())];
            if !combo.set.overlaps(used) {
                return combo;
            }
        }
    }
}
