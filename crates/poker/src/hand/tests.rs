//! The betting rules, on examples and on seeded random play.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use super::Action::{Bet, Call, Check, Fold, RaiseTo};
use super::*;
use crate::{Amount, Card};

fn to_amount(count: u64) -> Amount {
    Amount::from_hundredths(100 * count)
}

fn build_stakes(limit: Limit) -> Stakes {
    Stakes { limit, small_blind: to_amount(50), big_blind: to_amount(100), chip: to_amount(1) }
}

fn parse_cards(text: &str) -> Vec<Card> {
    Card::parse_list(text).unwrap()
}

/// Creates a hand with blinds of 50 and 100 posted.
fn build_hand(limit: Limit, players: &[(&str, u64)]) -> Hand {
    let player = |(seat, &(hole, stack))| {
        Player::new(seat, to_amount(stack), parse_cards(hole).try_into().ok())
    };
    let mut hand =
        Hand::new(build_stakes(limit), players.iter().enumerate().map(player).collect()).unwrap();
    hand.post_blinds(Amount::ZERO).unwrap();
    hand
}

fn play_actions(hand: &mut Hand, actions: &[Action]) {
    actions.iter().for_each(|&action| {
        hand.apply_legal_action(hand.find_next_turn().unwrap().player, action).unwrap()
    });
}

/// Returns the player to act, and the minimum and maximum totals of a raise.
fn get_raise_limits(hand: &Hand) -> (usize, Option<[u64; 2]>) {
    let Turn { player, raise_to, .. } = hand.find_next_turn().unwrap();
    (
        player,
        raise_to.map(|totals| [totals.start(), totals.end()].map(|total| total.hundredths() / 100)),
    )
}

fn check_to_showdown(hand: &mut Hand, board: &str) -> Vec<Amount> {
    let board = parse_cards(board);
    for street in [&board[..3], &board[3..4], &board[4..]] {
        hand.deal_street(street).unwrap();
        while hand.find_next_turn().is_some() {
            play_actions(hand, &[Check]);
        }
    }
    hand.compute_winnings().unwrap()
}

#[test]
fn heads_up_the_button_acts_first_only_before_the_flop() {
    let mut hand = build_hand(Limit::No, &[("", 1000); 2]);
    assert_eq!(hand.apply_legal_action(0, Check), Err(HandError::OutOfTurn));
    assert_eq!(hand.deal_street(&parse_cards("2c7d9c")), Err(HandError::BettingOpen));
    play_actions(&mut hand, &[Call(to_amount(50)), Check]);
    hand.deal_street(&parse_cards("2c7d9c")).unwrap();
    assert_eq!(get_raise_limits(&hand), (0, Some([100, 900])));
}

#[test]
fn a_short_all_in_does_not_reopen_the_betting() {
    let mut hand = build_hand(Limit::No, &[("", 350), ("", 5000), ("", 5000)]);
    play_actions(&mut hand, &[RaiseTo(to_amount(300)), RaiseTo(to_amount(350))]);
    assert_eq!(get_raise_limits(&hand), (1, Some([550, 5000])));
    play_actions(&mut hand, &[Call(to_amount(250))]);
    assert_eq!(get_raise_limits(&hand), (2, None));
}

#[test]
fn pot_limit_counts_the_call() {
    let mut hand = build_hand(Limit::Pot, &[("", 5000); 3]);
    assert_eq!(get_raise_limits(&hand), (2, Some([200, 350])));
    play_actions(&mut hand, &[RaiseTo(to_amount(350))]);
    assert_eq!(get_raise_limits(&hand), (0, Some([600, 1150])));
}

#[test]
fn fixed_limit_has_four_bets_that_double_on_the_turn() {
    let mut hand = build_hand(Limit::Fixed, &[("", 5000); 3]);
    play_actions(&mut hand, &[200, 300, 400].map(|total| RaiseTo(to_amount(total))));
    assert_eq!(get_raise_limits(&hand), (2, None));
    play_actions(&mut hand, &[Fold, Call(to_amount(100))]);
    hand.deal_street(&parse_cards("2c7d9c")).unwrap();
    assert_eq!(get_raise_limits(&hand), (0, Some([100, 100])));
    play_actions(&mut hand, &[Check, Check]);
    hand.deal_street(&parse_cards("3d")).unwrap();
    assert_eq!(get_raise_limits(&hand), (0, Some([200, 200])));
}

#[test]
fn straddle_acts_last_and_late_entry_acts_in_turn() {
    let mut hand = build_hand(Limit::No, &[("", 5000); 5]);
    hand.record_action(4, Action::Post(Post::DeadBlind, to_amount(50))).unwrap();
    hand.record_action(4, Action::Post(Post::BigBlind, to_amount(100))).unwrap();
    assert_eq!(get_raise_limits(&hand), (2, Some([200, 5000])));
    hand.record_action(2, Action::Post(Post::Straddle, to_amount(200))).unwrap();
    assert_eq!(get_raise_limits(&hand), (3, Some([400, 5000])));
    play_actions(&mut hand, &[Fold, Call(to_amount(100)), Fold, Fold, Check]);
    assert_eq!((hand.find_next_turn(), hand.compute_total_pot()), (None, to_amount(600)));
    assert_eq!(
        hand.record_action(4, Action::Post(Post::Ante, to_amount(5))),
        Err(HandError::LatePost)
    );
}

#[test]
fn a_short_big_blind_is_called_in_full_unless_nobody_else_can_bet() {
    let mut hand = build_hand(Limit::No, &[("", 1000), ("", 30), ("", 1000)]);
    assert_eq!(hand.find_next_turn().unwrap().to_call, to_amount(100));
    play_actions(&mut hand, &[Fold]);
    assert_eq!((hand.find_next_turn(), hand.collect_bets()), (None, Some((0, to_amount(20)))));
}

#[test]
fn a_short_stack_wins_only_the_main_pot() {
    let mut hand = build_hand(Limit::No, &[("AsAh", 300), ("KsKh", 1000), ("QsQh", 4000)]);
    play_actions(
        &mut hand,
        &[RaiseTo(to_amount(4000)), Call(to_amount(250)), Call(to_amount(900))],
    );
    assert_eq!(hand.collect_bets(), Some((2, to_amount(3000))));
    assert_eq!(hand.compute_winnings(), Err(HandError::CardsUnknown));
    assert_eq!(
        hand.deal_street(&parse_cards("2c7dAs")),
        Err(HandError::Repeated(parse_cards("As")[0]))
    );
    assert_eq!(check_to_showdown(&mut hand, "2c7d9c3dJh"), [900, 1400, 0].map(to_amount));
}

#[test]
fn the_odd_chip_goes_to_the_left_of_the_button() {
    let mut hand = build_hand(Limit::No, &[("AsKs", 900), ("AhKh", 900), ("4s4h", 900)]);
    play_actions(&mut hand, &[RaiseTo(to_amount(201)), Call(to_amount(151)), Call(to_amount(101))]);
    assert_eq!(check_to_showdown(&mut hand, "Ac7d9c3dJh"), [302, 301, 0].map(to_amount));
}

/// An independent implementation of the raise rules, using only the hand's moves.
fn is_legal_raise(hand: &Hand, index: usize, total: Amount) -> bool {
    let street = Street::ALL
        .into_iter()
        .find(|street| street.count_board_cards() == hand.board().len())
        .unwrap();
    let limit = hand.stakes().limit;
    let mut step =
        to_amount(if limit == Limit::Fixed && street >= Street::Turn { 200 } else { 100 });
    let mut level = to_amount(if street == Street::Preflop { 100 } else { 0 });
    for earlier in hand.moves().iter().filter(|earlier| earlier.street == street) {
        if let Bet(to) | RaiseTo(to) = earlier.action {
            (step, level) = (step.max(to.saturating_sub(level)), to);
        }
    }
    let Player { bet, stack, .. } = hand.players()[index];
    let is_within_limit = match limit {
        Limit::No => true,
        Limit::Pot => {
            total + bet <= level + level + hand.compute_total_pot() || total <= level + step
        }
        Limit::Fixed => total <= level + step,
    };
    let is_enough = total >= level + step || total == bet + stack;
    total > level && total <= bet + stack && is_enough && is_within_limit
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn chips_are_conserved_and_no_illegal_action_is_accepted(
        stacks in prop::collection::vec(prop_oneof![1_u64..200, 200_u64..3000], 2..=10),
        limit in prop::sample::select(vec![Limit::No, Limit::Pot, Limit::Fixed]),
        ante in prop_oneof![Just(0), 1_u64..40],
        attempts in prop::collection::vec((0_usize..40, 0..7, 0_u64..30), 200),
        seed: u64,
    ) {
        let mut deck: Vec<Card> = Card::iter_deck().collect();
        deck.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
        let player = |(seat, &stack)| Player::new(seat, to_amount(stack), Some([deck[5 + seat], deck[20 + seat]]));
        let mut hand = Hand::new(build_stakes(limit), stacks.iter().enumerate().map(player).collect()).unwrap();
        hand.post_blinds(to_amount(ante)).unwrap();
        let mut attempts = attempts.into_iter();
        let all_chips = to_amount(stacks.iter().sum());
        let in_stacks = |hand: &Hand| hand.players().iter().map(|player| player.stack).sum::<Amount>();
        for street in Street::ALL {
            if street != Street::Preflop && hand.is_contested() {
                hand.deal_street(&deck[hand.board().len()..street.count_board_cards()]).unwrap();
            }
            while let Some(turn) = hand.find_next_turn() {
                let (index, kind, size) = attempts.next().unwrap_or((usize::MAX, 6, 0));
                let (index, size) = (if index <= 10 { index } else { turn.player }, to_amount(50 * size));
                let actions = [Fold, Check, Call(size), Bet(size), RaiseTo(size), turn.to_raise_action(size).unwrap_or(Fold), turn.to_call_action()];
                let (action, before) = (actions[kind as usize], hand.clone());
                if hand.apply_legal_action(index, action).is_err() {
                    prop_assert_eq!(&hand, &before);
                    prop_assert!(kind < 5 || index != turn.player, "what the turn offers is refused");
                    continue;
                }
                let (previous, current) = (&before.players()[index], &hand.players()[index]);
                prop_assert!(index == turn.player && !previous.has_folded && previous.stack > Amount::ZERO);
                let is_legal = match action {
                    Check => previous.bet == before.find_highest_bet(),
                    Call(_) => current.stack == Amount::ZERO || [before.find_highest_bet(), to_amount(100)].contains(&current.bet),
                    Bet(total) | RaiseTo(total) => is_legal_raise(&before, index, total),
                    _ => true,
                };
                prop_assert!(is_legal, "{action:?} in {before:?}");
                prop_assert_eq!(in_stacks(&hand) + hand.compute_total_pot(), all_chips);
            }
            let has_matched = |player: &Player| player.has_folded || player.stack == Amount::ZERO || player.bet == hand.find_highest_bet();
            prop_assert!(!hand.is_contested() || hand.players().iter().all(has_matched));
            hand.collect_bets();
        }
        let winnings = hand.compute_winnings().unwrap();
        prop_assert_eq!(in_stacks(&hand) + winnings.iter().copied().sum(), all_chips);
        for (player, &won) in hand.players().iter().zip(&winnings) {
            let matched: Amount = hand.players().iter().map(|contributor| contributor.in_pot.min(player.in_pot)).sum();
            prop_assert!(won == Amount::ZERO || !player.has_folded);
            let is_deepest = hand.players().iter().all(|contributor| contributor.has_folded || contributor.in_pot <= player.in_pot);
            prop_assert!(won <= matched || is_deepest);
        }
    }
}
