//! Compares the equity engines with brute-force enumeration, and with each other.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use rs_poker::core::SevenCardAccum;

use super::*;
use crate::tests::create_seeded_config;
use crate::{Card, Field, Seat, SeatState, Table};

fn parse_cards(text: &str) -> Vec<Card> {
    Card::parse_list(text).unwrap()
}

fn build_spot(hero: &str, board: &str, opponents: &[&str]) -> Spot {
    let opponents = opponents.iter().map(|range| range.parse().unwrap()).collect();
    Spot { hero: parse_cards(hero).try_into().unwrap(), board: parse_cards(board), opponents }
}

fn compute_odds(spot: &Spot) -> Result<Odds, EquityError> {
    spot.compute_odds(1, &|| false)
}

/// Computes win, tie and equity by brute force, with one loop per opponent and per undealt board card.
fn enumerate_naively(spot: &Spot) -> Option<[f64; 3]> {
    fn sum_outcomes(ranges: &[Vec<([Card; 2], f64)>], held: &[Card], board: &[Card]) -> [f64; 4] {
        let is_free = |card: &Card| !held.contains(card) && !board.contains(card);
        let add = |sums: [f64; 4], (more, weight): ([f64; 4], f64)| {
            std::array::from_fn(|index| sums[index] + more[index] * weight)
        };
        if let Some((range, others)) = ranges.split_first() {
            return (range.iter().filter(|(hand, _)| hand.iter().all(is_free)))
                .map(|(hand, weight)| {
                    (sum_outcomes(others, &[held, hand].concat(), board), *weight)
                })
                .fold([0.0; 4], add);
        }
        if board.len() < 5 {
            return (Card::iter_deck().filter(is_free))
                .map(|card| (sum_outcomes(&[], held, &[board, &[card]].concat()), 1.0))
                .fold([0.0; 4], add);
        }
        let rank = |hand: &[Card]| {
            let cards = hand.iter().chain(board);
            cards.fold(SevenCardAccum::new(), |all, card| all + card.to_rs_poker()).rank()
        };
        let ranks: Vec<_> = held.chunks(2).map(rank).collect();
        match ranks.iter().filter(|&rank| *rank == ranks[0]).count() {
            _ if ranks.iter().any(|rank| *rank > ranks[0]) => [0.0, 0.0, 0.0, 1.0],
            1 => [1.0, 0.0, 1.0, 1.0],
            winner_count => [0.0, 1.0, 1.0 / winner_count as f64, 1.0],
        }
    }
    let ranges: Vec<_> = (spot.opponents.iter())
        .map(|opponent| match opponent {
            Opponent::Random => "random".parse::<Range>().unwrap().hands().to_vec(),
            Opponent::Known(hand) => vec![(*hand, 1.0)],
            Opponent::Range(range) => range.hands().to_vec(),
        })
        .collect();
    let [win, tie, equity, all] = sum_outcomes(&ranges, &spot.hero, &spot.board);
    (all > 0.0).then(|| [win / all, tie / all, equity / all])
}

fn assert_matches_brute_force(spot: &Spot) {
    let Some(expected) = enumerate_naively(spot) else {
        return assert!(compute_odds(spot).is_err(), "{spot:?}");
    };
    let actual = compute_odds(spot).unwrap();
    assert!(actual.exact && actual.stderr == 0.0, "{spot:?}");
    for (actual, expected) in [actual.win, actual.tie, actual.equity].into_iter().zip(expected) {
        assert!((actual - expected).abs() < 1e-9, "{actual} is not {expected} in {spot:?}");
    }
}

fn assert_sample_matches_exact(spot: &Spot, kernel: Kernel) {
    let exact = compute_odds(spot).unwrap();
    assert!(exact.exact, "{spot:?}");
    let actual = spot.sample_odds(kernel, 100_000, 1).unwrap();
    let is_close = (actual.equity - exact.equity).abs() <= 4.5 * actual.stderr + 1e-4
        && (actual.win - exact.win).abs().max((actual.tie - exact.tie).abs()) < 0.015;
    assert!(is_close, "{kernel:?} gave {actual:?}, not {exact:?}, in {spot:?}");
}

/// Generates spots with `board` board cards, `known` face-up opponents, and `others`. Half are
/// dealt from a deck of high cards, which makes ties and strong hands frequent and blocks the test
/// ranges.
fn generate_spots(
    board: impl Strategy<Value = usize>,
    known: impl Strategy<Value = usize>,
    others: impl Strategy<Value = Vec<Opponent>>,
) -> impl Strategy<Value = Spot> {
    let deck = select(vec![0, 28]).prop_flat_map(|skip| {
        Just(Card::iter_deck().skip(skip).collect::<Vec<_>>()).prop_shuffle()
    });
    (deck, board, known, others).prop_map(|(deck, board, known, mut opponents)| {
        let (hands, _) = deck[board..].as_chunks();
        opponents.extend(hands[1..=known].iter().map(|&hand| Opponent::Known(hand)));
        Spot { hero: hands[0], board: deck[..board].to_vec(), opponents }
    })
}

fn generate_random_opponents(
    count: impl Strategy<Value = usize>,
) -> impl Strategy<Value = Vec<Opponent>> {
    count.prop_map(|count| vec![Opponent::Random; count])
}

fn generate_narrow_ranges() -> impl Strategy<Value = Vec<Opponent>> {
    let tokens = vec!["AA", "KK:0.3", "QQ:0.01", "AKs", "AQs:0.7", "KQs", "77:50%", "T9s"];
    let range = subsequence(tokens, 1..4).prop_map(|tokens| tokens.join(",").parse().unwrap());
    prop::collection::vec(range, 1..=3)
}

proptest! {
    #![proptest_config(create_seeded_config(40))]

    #[test]
    fn one_random_hand_matches_brute_force(spot in generate_spots(4..=5usize, 0..3usize, generate_random_opponents(Just(1)))) {
        assert_matches_brute_force(&spot);
    }

    #[test]
    fn two_random_hands_match_brute_force(spot in generate_spots(Just(5), 0..3usize, generate_random_opponents(Just(2)))) {
        assert_matches_brute_force(&spot);
    }

    #[test]
    fn known_hands_match_brute_force(spot in generate_spots(3..=5usize, 1..=8usize, generate_random_opponents(Just(0)))) {
        assert_matches_brute_force(&spot);
    }

    #[test]
    fn ranges_match_brute_force(spot in generate_spots(4..=5usize, 0..2usize, generate_narrow_ranges())) {
        assert_matches_brute_force(&spot);
    }

    #[test]
    fn both_kernels_match_enumeration(spot in generate_spots(3..=5usize, 0..=7usize, generate_random_opponents(1..=2usize))) {
        assert_sample_matches_exact(&spot, Kernel::Fastest);
        assert_sample_matches_exact(&spot, Kernel::Scalar);
    }

    #[test]
    fn sampled_ranges_match_enumeration(spot in generate_spots(3..=5usize, 0..2usize, generate_narrow_ranges())) {
        prop_assume!(compute_odds(&spot).is_ok());
        assert_sample_matches_exact(&spot, Kernel::Fastest);
    }

    #[test]
    fn the_equities_of_all_players_add_up_to_one(
        mut spot in generate_spots(3..=5usize, 1..=8usize, generate_random_opponents(Just(0))),
    ) {
        let mut sum = compute_odds(&spot).unwrap().equity;
        for index in 0..spot.opponents.len() {
            let Opponent::Known(hand) = &mut spot.opponents[index] else { unreachable!() };
            std::mem::swap(hand, &mut spot.hero);
            sum += compute_odds(&spot).unwrap().equity;
        }
        prop_assert!((sum - 1.0).abs() < 1e-9);
    }
}

#[test]
fn flop_and_mixed_opponents_match_brute_force() {
    assert_matches_brute_force(&build_spot("AsQs", "9s5s6d", &["random"]));
    assert_matches_brute_force(&build_spot("Td9d", "8d7c2s2d", &["QQ+,AKs:0.5", "random"]));
    assert_matches_brute_force(&build_spot(
        "AdKd",
        "8d7c2sAsKc",
        &["AhKh,AcKs:0.2", "random", "random"],
    ));
}

#[test]
fn documented_exact_spots_are_enumerated() {
    let wide = "random,72o:0.5";
    let known = ["2c2d", "3c3d", "4c4d", "5c5h", "6c6h", "7c7d", "8c8d", "TcTd", "JcJd"];
    let mut spots =
        vec![build_spot("AsQs", "9h5d6d", &[wide, wide]), build_spot("AsQs", "9h5d6d", &[wide])];
    spots.extend((1..=known.len()).map(|count| build_spot("AsQs", "", &known[..count])));
    for spot in spots {
        assert!(compute_odds(&spot).unwrap().exact, "{spot:?}");
    }
}

#[test]
fn both_kernels_agree_at_a_full_table() {
    // The cases: hero loses early, ties often, rarely loses, or faces a known hand.
    for (board, known, random) in [
        ("9h5d6d", None, 9),
        ("", None, 8),
        ("Ah9d9cQh", None, 6),
        ("KsJs2s", None, 4),
        ("2c3d4h5s9c", Some("Ad7d"), 7),
    ] {
        let opponents: Vec<_> = known.into_iter().chain(vec!["random"; random]).collect();
        let spot = build_spot("AsQs", board, &opponents);
        let [fastest, scalar] = [Kernel::Fastest, Kernel::Scalar]
            .map(|kernel| spot.sample_odds(kernel, 400_000, 1).unwrap());
        let tolerance = 4.0 * fastest.stderr.hypot(scalar.stderr);
        assert!((fastest.equity - scalar.equity).abs() < tolerance, "{fastest:?} {scalar:?}");
        assert!((fastest.tie - scalar.tie).abs() < 0.005, "{fastest:?} {scalar:?}");
    }
}

#[test]
fn overlapping_ranges_are_sampled_without_bias() {
    // Dealing these in sequence without importance weights gives 0.25 instead of 6/19.
    let overlapping = build_spot("KsKd", "8h7c2d3s9c", &["AA,QQ", "AA,JJ"]);
    assert!((compute_odds(&overlapping).unwrap().equity - 6.0 / 19.0).abs() < 1e-12);
    assert_sample_matches_exact(&overlapping, Kernel::Fastest);
    // Only two players can hold aces, so every deal needs one of the low-weight hands.
    let light = ["AA,99:0.000001", "AA,33:0.000001", "AA,44:0.000001"];
    assert_sample_matches_exact(&build_spot("KsKd", "8h7c2d9c", &light), Kernel::Fastest);
}

#[test]
fn reported_standard_error_matches_the_observed_error() {
    for opponents in [["random", "random"], ["TT+,AK:0.3", "QQ+,AQ+,65s:0.1"]] {
        let spot = build_spot("AsQs", "9h5d6d", &opponents);
        let exact = compute_odds(&spot).unwrap().equity;
        let errors = (0..400).map(|seed| {
            let sampled = spot.sample_odds(Kernel::Fastest, 8192, seed).unwrap();
            (sampled.equity - exact) / sampled.stderr
        });
        let (sum, squares) = errors.fold((0.0, 0.0), |(sum, sq), z: f64| (sum + z, sq + z * z));
        assert!((sum / 400.0).abs() < 0.2, "mean {}", sum / 400.0);
        assert!((0.75..1.3).contains(&(squares / 400.0)), "variance {}", squares / 400.0);
    }
}

#[test]
fn a_sample_reaches_its_error_and_repeats_with_its_seed() {
    for opponents in [&["random"; 9][..], &["88+,ATs+,KQs,AQo+"; 8]] {
        let spot = build_spot("7s6s", "", opponents);
        let sampled = compute_odds(&spot).unwrap();
        assert!(!sampled.exact && (0.0005..=0.001).contains(&sampled.stderr), "{sampled:?}");
        assert_eq!(compute_odds(&spot), Ok(sampled));
        assert_ne!(spot.compute_odds(2, &|| false), Ok(sampled));
    }
}

#[test]
fn every_engine_stops_when_cancelled() {
    for (board, opponent) in [("", "random"), ("", "22+"), ("", "KhKd"), ("9h5d6d", "random")] {
        let poll_count = Cell::new(0);
        let is_cancelled = || poll_count.replace(poll_count.get() + 1) == 2;
        let result = build_spot("AsQs", board, &[opponent]).compute_odds(1, &is_cancelled);
        assert_eq!((result, poll_count.get()), (Err(EquityError::Cancelled), 3), "{opponent}");
    }
}

#[test]
fn an_impossible_spot_names_its_cause() {
    use EquityError::*;
    let ace = parse_cards("As")[0];
    for (board, opponents, error) in [
        ("As5d6d", &["random"][..], Repeated(ace)),
        ("", &["KhAs"], Repeated(ace)),
        ("9h5d", &["random"], BoardSize(2)),
        ("9h5d6d2c3c4c", &["random"], BoardSize(6)),
        ("", &[], OpponentCount(0)),
        ("", &["random"; 10], OpponentCount(10)),
        ("AhAd2c", &["random", "AA"], Blocked(2)),
        ("9h5d6d", &["AA:0.3,AhAd:0.7", "AA:0.1,AhAc:0.9"], Undealable),
        ("", &["AA", "AA"], Undealable),
        ("", &["A2+"; 4], Undealable),
        ("", &["JJ+"; 9], Undealable),
    ] {
        assert_eq!(
            compute_odds(&build_spot("AsQs", board, opponents)),
            Err(error),
            "{opponents:?}"
        );
    }
}

#[test]
fn spot_from_table_requires_every_input_to_be_read() {
    let seat = |state, hand: &str| Seat {
        state: Field::Read(state),
        cards: Field::Read(parse_cards(hand).try_into().ok()),
        ..Seat::default()
    };
    let table = Table {
        hero_seat: Field::Read(Some(1)),
        board: Field::Read(parse_cards("9h5d6d")),
        seats: vec![
            seat(SeatState::InHand, ""),
            seat(SeatState::InHand, "AsQs"),
            seat(SeatState::NoCards, ""),
            seat(SeatState::InHand, "KhKd"),
        ],
        ..Table::default()
    };
    let mut expected = build_spot("AsQs", "9h5d6d", &["random"]);
    expected.opponents.push(Opponent::Known(parse_cards("KhKd").try_into().unwrap()));
    assert_eq!(Spot::from_table(&table), Some(expected));

    let changes: [fn(&mut Table); 7] = [
        |table| table.hero_seat = Field::Read(None),
        |table| table.board = Field::Unread,
        |table| table.seats[1].cards = Field::Unread,
        |table| table.seats[1].state = Field::Read(SeatState::NoCards),
        |table| table.seats[2].state = Field::Unread,
        |table| table.seats[3].cards = Field::Unread,
        |table| table.seats = vec![table.seats[2].clone(), table.seats[1].clone()],
    ];
    for change in changes {
        let mut changed = table.clone();
        change(&mut changed);
        assert_eq!(Spot::from_table(&changed), None, "{changed:?}");
    }
}

#[test]
fn ranges_replace_the_face_down_opponents() {
    let against = |opponents: &[&str]| build_spot("AsQs", "", opponents);
    let with =
        |ranges| against(&["random", "KhKd", "random"]).with_ranges(&against(ranges).opponents);
    assert_eq!(with(&[]), Ok(against(&["random", "KhKd", "random"])));
    assert_eq!(with(&["22+"]), Ok(against(&["22+", "KhKd", "22+"])));
    assert_eq!(with(&["22+", "AK"]), Ok(against(&["22+", "KhKd", "AK"])));
    assert_eq!(with(&["22"; 3]), Err(EquityError::RangeCount { ranges: 3, face_down: 2 }));
}
