use std::arch::x86_64::__m256i;
use std::array;
use std::collections::BTreeMap;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rs_poker::core::SevenCardAccum;

use super::*;
use crate::equity::deck::{CardSet, add_cards};
use crate::equity::tally;

/// The number of distinct strengths of the best five of seven cards.
const SEVEN_CARD_STRENGTH_COUNT: usize = 4824;

fn run_if_avx2(test: unsafe fn()) {
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the tests need AVX2 and nothing else.
        unsafe { test() }
    } else {
        eprintln!("skipped: this processor has no AVX2");
    }
}

#[target_feature(enable = "avx2")]
fn build_lanes(value: impl FnMut(usize) -> u16) -> Lanes {
    // SAFETY: both are 32 bytes, and any bits are valid in either.
    Lanes::new(unsafe { std::mem::transmute::<[u16; LANES], __m256i>(array::from_fn(value)) })
}

/// Maps each rs_poker strength to the strength from the vector evaluator.
#[derive(Default)]
struct StrengthMap(BTreeMap<rs_poker::core::Rank, (i16, i16)>);

impl StrengthMap {
    /// Evaluates up to sixteen hands, each with its board first.
    #[target_feature(enable = "avx2")]
    fn add_hands(&mut self, hands: &[[CardCode; 7]]) {
        let cards = |index: usize| CardLanes {
            rank: build_lanes(|lane| 1 << hands[lane % hands.len()][index].rank()),
            suit: build_lanes(|lane| 1 << (4 * hands[lane % hands.len()][index].suit())),
        };
        let actual =
            HandLanes::from_board(&array::from_fn(cards)).evaluate_with([cards(5), cards(6)]);
        let (main, kickers) = (actual.main.to_array(), actual.mask_kickers_of(actual).to_array());
        for (lane, hand) in hands.iter().enumerate() {
            let strength = (main[lane].cast_signed(), kickers[lane].cast_signed());
            let reference = add_cards(SevenCardAccum::new(), hand).rank();
            assert_eq!(*self.0.entry(reference).or_insert(strength), strength, "{hand:?}");
        }
    }

    fn assert_same_order(&self) {
        assert!(self.0.values().is_sorted_by(|lower, higher| lower < higher));
    }
}

#[test]
fn order_of_sampled_hands_matches_rs_poker() {
    #[target_feature(enable = "avx2")]
    fn test() {
        let (mut rng, mut strengths) = (Rng::seed_from_u64(1), StrengthMap::default());
        // Reduced decks make the rare categories frequent.
        let filters: [fn(&CardCode) -> bool; 4] =
            [|_| true, |card| card.suit() < 2, |card| card.rank() % 3 == 0, |card| card.rank() < 6];
        for filter in filters {
            let mut deck: Vec<_> =
                CardSet::default().list_complement().into_iter().filter(filter).collect();
            for _ in 0..20_000 {
                let hand = |_| deck.partial_shuffle(&mut rng, 7).0.try_into().unwrap();
                strengths.add_hands(&array::from_fn::<_, LANES, _>(hand));
            }
        }
        strengths.assert_same_order();
        assert!(strengths.0.len() > SEVEN_CARD_STRENGTH_COUNT * 9 / 10, "{}", strengths.0.len());
    }
    run_if_avx2(test);
}

#[test]
#[ignore = "ranks 133,784,560 hands"]
fn order_of_all_hands_matches_rs_poker() {
    fn for_each_hand(
        hand: &mut [CardCode; 7],
        index: usize,
        deck: &[CardCode],
        visit: &mut dyn FnMut([CardCode; 7]),
    ) {
        if index == hand.len() {
            return visit(*hand);
        }
        for (taken, &card) in deck.iter().enumerate() {
            hand[index] = card;
            for_each_hand(hand, index + 1, &deck[taken + 1..], visit);
        }
    }

    #[target_feature(enable = "avx2")]
    fn test() {
        let deck = CardSet::default().list_complement();
        let (mut strengths, mut pending, mut hands) = (StrengthMap::default(), Vec::new(), 0);
        for_each_hand(&mut [deck[0]; 7], 0, &deck, &mut |mut hand| {
            // Without the rotation, the hole cards would always be the highest cards.
            hand.rotate_left(hands % 7);
            pending.push(hand);
            if pending.len() == LANES {
                strengths.add_hands(&pending);
                pending.clear();
            }
            hands += 1;
        });
        assert_eq!(
            (hands, pending.len(), strengths.0.len()),
            (133_784_560, 0, SEVEN_CARD_STRENGTH_COUNT)
        );
        strengths.assert_same_order();
    }
    run_if_avx2(test);
}

#[test]
fn showdown_outcomes_match_rs_poker() {
    #[target_feature(enable = "avx2")]
    fn test() {
        let mut rng = Rng::seed_from_u64(1);
        // Reduced decks make ties and close kickers frequent in every category.
        let filters: [fn(&CardCode) -> bool; 4] =
            [|_| true, |card| card.suit() < 2, |card| card.rank() % 3 == 0, |card| card.rank() < 6];
        for filter in filters {
            let mut deck: Vec<_> =
                CardSet::default().list_complement().into_iter().filter(filter).collect();
            for _ in 0..5000 {
                let deal = |_| deck.partial_shuffle(&mut rng, 11).0.try_into().unwrap();
                let deals: [[CardCode; 11]; LANES] = array::from_fn(deal);
                let cards = |index: usize| CardLanes {
                    rank: build_lanes(|lane| 1 << deals[lane][index].rank()),
                    suit: build_lanes(|lane| 1 << (4 * deals[lane][index].suit())),
                };
                let cards: [CardLanes; 11] = array::from_fn(cards);
                let outcomes =
                    evaluate_showdown(&cards, 2, [&[], &cards[7..]], Lanes::splat(WIN as u16))
                        .to_array();
                for (deal, outcome) in deals.iter().zip(outcomes) {
                    let board = add_cards(SevenCardAccum::new(), &deal[2..7]);
                    let hero = add_cards(board, &deal[..2]).rank();
                    let expected = tally::evaluate_showdown(hero, board, deal[7..].as_chunks().0);
                    assert_eq!(usize::from(outcome), expected, "{deal:?}");
                }
            }
        }
    }
    run_if_avx2(test);
}

#[test]
fn deals_have_distinct_and_uniformly_distributed_cards() {
    #[target_feature(enable = "avx2")]
    fn test() {
        const ROUNDS: usize = 2000;
        const DEALT: usize = dealer::MAX_CARDS - 2;
        let mut deck = CardSet::default().list_complement().split_off(2);
        let mut dealer = Dealer::new(&mut deck, &mut Rng::seed_from_u64(1));
        let [mut first, mut second] = [[dealer::broadcast_card(deck[0]); DEALT]; 2];
        let mut counts = BTreeMap::new();
        for _ in 0..ROUNDS {
            dealer.draw_indices(0..DEALT);
            dealer.write_cards(0..DEALT, &mut first, &mut second);
            for (cards, lane) in (0..LANES).flat_map(|lane| [(&first, lane), (&second, lane)]) {
                let deal = cards.map(|card| {
                    let bit = |lanes: Lanes| lanes.to_array()[lane].ilog2() as u8;
                    CardCode::new(bit(card.rank), bit(card.suit) / 4)
                });
                assert_eq!(
                    (CardSet::from_cards(&deal) & CardSet::from_cards(&deck)).len() as usize,
                    DEALT
                );
                for (index, card) in deal.into_iter().enumerate() {
                    *counts.entry((index, card.to_index())).or_insert(0.0) += 1.0;
                }
            }
        }
        assert_eq!(counts.len(), DEALT * deck.len());
        let expected_count = (ROUNDS * 2 * LANES) as f64 / deck.len() as f64;
        let chi_square: f64 = counts
            .values()
            .map(|count: &f64| (count - expected_count).powi(2) / expected_count)
            .sum();
        let degrees_of_freedom = (DEALT * (deck.len() - 1)) as f64;
        assert!(
            (chi_square - degrees_of_freedom).abs() < 4.0 * (2.0 * degrees_of_freedom).sqrt(),
            "{chi_square}"
        );
    }
    run_if_avx2(test);
}
