//! Compares the three algorithms with brute-force enumeration.

use std::cell::Cell;
use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use super::*;
use crate::equity::{Opponent, Spot};
use crate::holding::evaluate_cards;
use crate::tests::create_seeded_config;

fn build_matchup(ranges: &[&str], board: &str, dead: &str) -> Matchup {
    let [board, dead] = [board, dead].map(|text| Card::parse_list(text).unwrap());
    Matchup { ranges: ranges.iter().map(|range| range.parse().unwrap()).collect(), board, dead }
}

fn solve_matchup(matchup: &Matchup) -> Result<Vec<RangeOdds>, EquityError> {
    matchup.compute_odds_by_hand(1, &|| false)
}

/// For each player and hand, the total weights of its deals, wins, ties and pot fractions.
type Counts = Vec<BTreeMap<[Card; 2], [f64; 4]>>;

/// Brute force, with one loop per player and per undealt board card.
fn enumerate_naively(
    matchup: &Matchup,
    hands: &[[Card; 2]],
    board: &[Card],
    weight: f64,
    counts: &mut Counts,
) {
    let is_free = |card: &Card| {
        !hands.as_flattened().contains(card)
            && !board.contains(card)
            && !matchup.dead.contains(card)
    };
    if let Some(range) = matchup.ranges.get(hands.len()) {
        for &(hand, hand_weight) in
            range.hands().iter().filter(|(hand, _)| hand.iter().all(is_free))
        {
            enumerate_naively(
                matchup,
                &[hands, &[hand]].concat(),
                board,
                weight * hand_weight,
                counts,
            );
        }
    } else if board.len() < 5 {
        let last = board[matchup.board.len()..].last();
        for card in Card::iter_deck().filter(|card| Some(card) > last).filter(is_free) {
            enumerate_naively(matchup, hands, &[board, &[card]].concat(), weight, counts);
        }
    } else {
        let ranks: Vec<_> =
            hands.iter().map(|hand| evaluate_cards(&[hand, board].concat())).collect();
        let is_best = |rank| ranks.iter().max() == Some(rank);
        let winners = ranks.iter().filter(|&rank| is_best(rank)).count() as f64;
        for ((&hand, rank), counts) in hands.iter().zip(&ranks).zip(counts) {
            let share = f64::from(is_best(rank)) / winners;
            let parts =
                [1.0, f64::from(share == 1.0), f64::from(share > 0.0 && share < 1.0), share];
            let sums = counts.entry(hand).or_default();
            sums.iter_mut().zip(parts).for_each(|(sum, part)| *sum += weight * part);
        }
    }
}

fn assert_matches_brute_force(matchup: &Matchup) {
    let mut counts = vec![BTreeMap::new(); matchup.ranges.len()];
    enumerate_naively(matchup, &[], &matchup.board, 1.0, &mut counts);
    if counts[0].is_empty() {
        return assert!(solve_matchup(matchup).is_err(), "{matchup:?}");
    }
    let assert_near = |actual: f64, expected: f64| {
        assert!((actual - expected).abs() < 1e-9, "{actual} is not {expected} in {matchup:?}");
    };
    for (actual, counts) in solve_matchup(matchup).unwrap().into_iter().zip(counts) {
        let sum = |index: usize| counts.values().map(|sums| sums[index]).sum::<f64>();
        assert!(
            actual.odds.exact && actual.odds.stderr == 0.0 && actual.hands.len() == counts.len()
        );
        for (actual, index) in
            [actual.odds.win, actual.odds.tie, actual.odds.equity].into_iter().zip(1..)
        {
            assert_near(actual, sum(index) / sum(0));
        }
        for hand in actual.hands {
            let [deals, _, _, won] = counts[&hand.cards];
            assert_near(hand.probability, deals / sum(0));
            assert_near(hand.equity, won / deals);
        }
    }
}

/// Half of the matchups have a board of high cards, which blocks the ranges and causes ties.
fn generate_matchups(
    players: impl Strategy<Value = usize>,
    board: impl Strategy<Value = usize>,
) -> impl Strategy<Value = Matchup> {
    let tokens = vec![
        "AA", "KK:0.3", "QQ:0.01", "AKs", "AQs:0.7", "KQs", "77:50%", "T9s", "Ah5h", "Kd2c:0.2",
    ];
    let range = subsequence(tokens, 1..4).prop_map(|tokens| tokens.join(",").parse().unwrap());
    let ranges =
        players.prop_flat_map(move |players| prop::collection::vec(range.clone(), players));
    let deck = select(vec![0, 28]).prop_flat_map(|skip| {
        Just(Card::iter_deck().skip(skip).collect::<Vec<_>>()).prop_shuffle()
    });
    (ranges, deck, board, 0..4_usize).prop_map(|(ranges, deck, board, dead)| Matchup {
        ranges,
        board: deck[..board].to_vec(),
        dead: deck[board..][..dead].to_vec(),
    })
}

proptest! {
    #![proptest_config(create_seeded_config(40))]

    #[test]
    fn two_ranges_after_the_flop_are_exact(matchup in generate_matchups(Just(2), 3..=5_usize)) {
        assert_matches_brute_force(&matchup);
    }

    #[test]
    fn several_narrow_ranges_are_exact(
        matchup in prop_oneof![generate_matchups(Just(3), Just(4)), generate_matchups(3..=5_usize, Just(5))],
    ) {
        assert_matches_brute_force(&matchup);
    }

    #[test]
    fn sampled_equity_is_within_its_error_of_the_exact_equity(
        matchup in prop_oneof![generate_matchups(Just(2), Just(3)), generate_matchups(3..=4_usize, Just(4)), generate_matchups(Just(6), Just(5))],
    ) {
        let Ok(validated) = matchup.validate() else { return Ok(()) };
        let [mut counted, mut sampled] = [(); 2].map(|()| MatchupSums::new(validated.ranges.len()));
        enumerate::enumerate_deals(&validated, &mut counted, &|| false).unwrap();
        let outcome = sample::sample_deals(&validated, &mut sampled, 0.0, 1, &|| false);
        prop_assume!(outcome.is_ok());
        for (counted, sampled) in counted.tallies.iter().zip(&sampled.tallies) {
            let (exact, actual) = (counted.to_exact_odds().unwrap(), sampled.to_estimated_odds().unwrap());
            prop_assert!((actual.equity - exact.equity).abs() <= 4.5 * actual.stderr + 1e-4, "{actual:?} {exact:?}");
        }
    }
}

#[test]
fn wide_ranges_on_the_river_are_exact() {
    assert_matches_brute_force(&build_matchup(
        &["random", "22+, A2+:0.5, T9s-54s"],
        "AhTh9h9c2d",
        "Ks",
    ));
}

/// A royal flush beats every hand on every runout, which produces the largest possible sums.
#[test]
fn full_ranges_on_the_flop_overflow_no_sum() {
    let players = solve_matchup(&build_matchup(&["random", "random"], "AsKsQs", "")).unwrap();
    let best = players[0].hands.iter().map(|hand| hand.equity).fold(0.0, f64::max);
    assert!((best - 1.0).abs() < 1e-12 && (players[0].odds.equity - 0.5).abs() < 1e-12, "{best}");
}

#[test]
fn one_hand_against_ranges_agrees_with_its_spot() {
    for (others, board, dead) in [
        (&["random"][..], "9h5d6d", "AdKd"),
        (&["KhKd"], "", "KsKc"),
        (&["random", "random"], "9h5d6d", "AhAdAc"),
        (&["QQ+, AK", "22+", "random"], "", "2s3s4s"),
        (&["random"; 5], "", "AhAdAcQhQd"),
    ] {
        let matchup = build_matchup(&[&["AsQs"], others].concat(), board, dead);
        let opponents: Vec<Opponent> = others.iter().map(|range| range.parse().unwrap()).collect();
        let hero = *matchup.ranges[0].as_single_hand().unwrap();
        let spot = Spot { hero, board: matchup.board.clone(), opponents };
        let expected = spot.compute_odds_with_dead_cards(&matchup.dead, 2, &|| false).unwrap();
        let actual = matchup.compute_odds(1, &|| false).unwrap();
        assert!(actual.stderr <= 0.001);
        assert!(
            (actual.equity - expected.equity).abs()
                <= 4.0 * (actual.stderr + expected.stderr) + 1e-9,
            "{others:?}"
        );
    }
}

#[test]
fn preflop_sample_gives_the_equity_of_each_hand() {
    let actual = solve_matchup(&build_matchup(&["AA, 72s", "random"], "", "")).unwrap();
    assert!((actual[0].odds.equity + actual[1].odds.equity - 1.0).abs() < 1e-9);
    for hand in &actual[0].hands {
        let expected = if hand.cards[0].rank == hand.cards[1].rank { 0.852 } else { 0.3816 };
        assert!(
            (hand.equity - expected).abs() < 0.005 && (hand.probability - 0.1).abs() < 0.002,
            "{hand:?}"
        );
    }
}

#[test]
fn the_deck_may_be_used_to_its_last_card() {
    let dead = |count| Card::iter_deck().take(count).collect::<Vec<_>>();
    for (board, opponents) in [("", 1), ("AsKdQh", 2), ("", 8)] {
        let spare = 52 - 5 - 2 * (opponents + 1);
        let mut matchup =
            build_matchup(&[&["AhAd"], &["random"; 8][..opponents]].concat(), board, "");
        let (hero, board) = (*matchup.ranges[0].as_single_hand().unwrap(), matchup.board.clone());
        let spot = Spot { hero, board, opponents: vec![Opponent::Random; opponents] };
        matchup.dead = dead(spare.min(40));
        let odds = [
            matchup.compute_odds(1, &|| false),
            spot.compute_odds_with_dead_cards(&matchup.dead, 1, &|| false),
        ];
        let [actual, expected] = odds.map(|odds| odds.unwrap().equity);
        assert!((actual - expected).abs() < 0.006, "{actual} {expected}");
        matchup.dead = dead(spare + 1);
        assert_eq!(solve_matchup(&matchup), Err(EquityError::TooManyDead(spare + 1)));
    }
}

#[test]
fn invalid_matchups_are_rejected() {
    let ace = "As".parse().unwrap();
    for (ranges, board, dead, error) in [
        (&["AA"][..], "", "", EquityError::OpponentCount(0)),
        (&["AA", "KK"], "2s3s", "", EquityError::BoardSize(2)),
        (&["AA", "KK"], "As3s4s", "As", EquityError::Repeated(ace)),
        (&["AsKs", "AsQs"], "", "", EquityError::Repeated(ace)),
        (&["KK", "AA"], "As3s4s", "AhAd", EquityError::PlayerBlocked(2)),
        (&["AA", "AA"], "As3s4s", "", EquityError::Undealable),
        (&["AA", "AA", "AA"], "", "", EquityError::Undealable),
    ] {
        assert_eq!(solve_matchup(&build_matchup(ranges, board, dead)), Err(error), "{ranges:?}");
    }
}

#[test]
fn every_method_stops_when_cancelled() {
    for (ranges, board) in [(["random"; 2], "9h5d6d"), (["AsKs", "QhQd"], ""), (["random"; 2], "")]
    {
        let poll_count = Cell::new(0);
        let is_cancelled = || poll_count.replace(poll_count.get() + 1) >= 3;
        let actual = build_matchup(&ranges, board, "").compute_odds_by_hand(1, &is_cancelled);
        assert_eq!((actual, poll_count.get()), (Err(EquityError::Cancelled), 4));
    }
}
