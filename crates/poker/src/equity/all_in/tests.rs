//! Compares the equities with a brute-force enumeration of every board.

use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::Amount;
use crate::hand::{Action, Limit, Player, Stakes};
use crate::tests::create_seeded_config;

fn parse_hands(text: &str) -> Vec<[Card; 2]> {
    Card::parse_list(text).unwrap().as_chunks().0.to_vec()
}

fn enumerate_naively(hands: &[[Card; 2]], board: &[Card], pot: &[usize]) -> Vec<f64> {
    let codes = |cards: &[Card]| cards.iter().map(|&card| card.into()).collect::<Vec<CardCode>>();
    let (holes, board) = (codes(hands.as_flattened()), codes(board));
    let deck = (CardSet::from_cards(&holes) | CardSet::from_cards(&board)).list_complement();
    let (mut sums, mut boards) = (vec![0.0; hands.len()], 0.0);
    let shown = (add_cards(SevenCardAccum::new(), &board), CardSet::default());
    for_each_board(shown, &deck, 5 - board.len(), &mut |(board, _)| {
        let rank = |&index: &usize| add_cards(board, &holes[2 * index..][..2]).rank();
        let best = pot.iter().map(rank).max();
        let winners = || pot.iter().filter(|index| Some(rank(index)) == best);
        winners().for_each(|&index| sums[index] += 1.0 / winners().count() as f64);
        boards += 1.0;
        Ok::<_, ()>(())
    })
    .unwrap();
    sums.into_iter().map(|sum| sum / boards).collect()
}

proptest! {
    #![proptest_config(create_seeded_config(24))]

    #[test]
    fn pot_equities_match_brute_force_enumeration(
        deck in select(vec![0, 24]).prop_flat_map(|skip| Just(Card::iter_deck().skip(skip).collect::<Vec<_>>()).prop_shuffle()),
        board in select(vec![0, 0, 0, 3, 4, 5]),
        players in select(vec![2, 2, 3, 4, 6, 10]),
    ) {
        let (board, hands) = (&deck[..board], &deck[board..].as_chunks().0[..players]);
        let pots = [(0..players).collect(), (1..players).collect::<Vec<_>>()];
        for (pot, actual) in pots.iter().zip(compute_pot_equities(hands, board, &pots).unwrap()) {
            for (actual, expected) in actual.into_iter().zip(enumerate_naively(hands, board, pot)) {
                prop_assert!((actual - expected).abs() < 1e-9, "{actual} is not {expected}");
            }
        }
    }
}

#[test]
fn cache_distinguishes_hands_by_shared_suits() {
    for text in ["AsKs QsJs", "AsKs QhJh", "QhJh AsKs", "AsKh QsJh", "AsKh QhJs", "AdKc QcJd"] {
        let (actual, expected) = (
            compute_equities(&parse_hands(text), &[]).unwrap(),
            enumerate_naively(&parse_hands(text), &[], &[0, 1]),
        );
        assert!((actual[0] - expected[0]).abs() < 1e-9, "{text}");
    }
}

#[test]
fn invalid_showdowns_are_rejected() {
    let board = Card::parse_list("As7d2c").unwrap();
    assert_eq!(
        compute_equities(&parse_hands("AsKs QhQd"), &board),
        Err(EquityError::Repeated(board[0]))
    );
    assert_eq!(
        compute_equities(&parse_hands("AhKs QhQd"), &board[..2]),
        Err(EquityError::BoardSize(2))
    );
    assert_eq!(compute_equities(&parse_hands("AhKs"), &board), Err(EquityError::OpponentCount(0)));
}

#[test]
fn expected_winnings_cover_each_pot_and_exclude_an_uncalled_bet() {
    let chips = Amount::from_hundredths;
    let stakes =
        Stakes { limit: Limit::No, small_blind: chips(1), big_blind: chips(2), chip: chips(1) };
    let holes = parse_hands("AsAd KsKd QsQd");
    let players = [20, 50, 100].into_iter().enumerate();
    let players =
        players.map(|(index, stack)| Player::new(index, chips(stack), Some(holes[index])));
    let mut hand = Hand::new(stakes, players.collect()).unwrap();
    hand.post_blinds(Amount::ZERO).unwrap();
    assert_eq!(hand.compute_expected_winnings(), None);
    hand.apply_legal_action(2, Action::RaiseTo(chips(100))).unwrap();
    while let Some(turn) = hand.find_next_turn() {
        hand.apply_legal_action(turn.player, turn.to_call_action()).unwrap();
    }
    let before_the_board = hand.compute_expected_winnings().unwrap();
    hand.deal_street(&Card::parse_list("Qh7d2c").unwrap()).unwrap();
    assert_eq!(hand.compute_expected_winnings().unwrap(), before_the_board);
    let (main, side) =
        (enumerate_naively(&holes, &[], &[0, 1, 2]), enumerate_naively(&holes, &[], &[1, 2]));
    for index in 0..3 {
        assert!((before_the_board[index] - 60.0 * (main[index] + side[index])).abs() < 1e-6);
    }
}
