//! The metrics of a table, with a one-line notation for each spot.

use super::Blinds;
use crate::equity::{Contest, OpponentScope, Pots, Spot};
use crate::position::Lineup;
use crate::{Amount, Card, Field, Seat, SeatState, Table, Unit};

fn to_amount(count: u64) -> Amount {
    Amount::from_hundredths(100 * count)
}

/// `seats` runs from the small blind to the button. Each word is a seat's bet, with `f` if it has
/// folded, `!` if it is all in, `h` for hero, who holds jacks, and any face-up cards after `=`.
fn build_table(board: &str, collected_pot: u64, seats: &str) -> Table {
    let cards = |text| Card::parse_list(text).unwrap();
    let seat = |word: &str| {
        let (flags, shown) = word.split_once('=').unwrap_or((word, ""));
        let shown = if flags.contains('h') { "JsJd" } else { shown };
        Seat::new(
            Field::Read(if flags.contains('f') { SeatState::NoCards } else { SeatState::InHand }),
            Field::Read(Some(to_amount(if flags.contains('!') { 0 } else { 1000 }))),
            Field::Read(to_amount(flags.trim_matches(['f', '!', 'h']).parse().unwrap())),
            Field::Read(Card::parse_list(shown).unwrap().try_into().ok()),
        )
    };
    let hero = seats.split(' ').position(|word| word.split('=').next().unwrap().contains('h'));
    let seats: Vec<Seat> = seats.split(' ').map(seat).collect();
    let bets: Amount = seats.iter().filter_map(|seat| seat.bet.read()).sum();
    let lineup = Lineup::new(seats.len() - 1, vec![true; seats.len()]);
    let mut table = Table {
        hero_seat: Field::Read(hero),
        board: Field::Read(cards(board)),
        pot: Field::Read(Some(to_amount(collected_pot) + bets)),
        dealer: Field::Read(Some(lineup.dealer)),
        seats,
        ..Table::default()
    };
    table.set_positions(Some(&lineup));
    table
}

fn build_contest(table: &Table) -> Contest {
    Contest::from_table(table, None).read().unwrap().unwrap()
}

#[test]
fn before_the_flop_only_calls_and_raises_count() {
    for (description, seats, callers, is_unraised) in [
        ("under the gun", "5 10 0h 0 0 0", 0, true),
        ("folded to the small blind", "5h 10 0f 0f 0f 0f", 0, true),
        ("two limpers", "5 10 10 10 0h 0", 2, true),
        ("a post behind hero", "5 10 0h 0 10 0", 0, true),
        ("the small blind completes", "10 10h 10 0f 0f 0f", 2, true),
        ("a raise and a call", "5 10 30 0f 30 0h", 2, false),
        ("the least raise", "5f 10h 20 0f 0f 0f", 1, false),
        ("the small blind raises", "30 10h 0f 0f 0f 0f", 1, false),
        ("the big blind raises a limp", "10h 40 0f 0f 0f 0f", 1, false),
        ("the big blind squeezes", "30 120 30h 30f 0f 0f", 2, false),
        ("a limper and a caller in the blind", "5f 40 10h 10 40 0f", 3, false),
        ("hero has raised", "5 10 30h 0 0 0", 0, false),
        ("a blind all in for less", "5 7! 10 0h 0 0", 2, true),
        ("a raise over a short blind", "5 7! 30 0h 0 0", 2, false),
    ] {
        let table = build_table("", 0, seats);
        let actual = build_contest(&table);
        let against = if callers == 0 { OpponentScope::OneToCome } else { OpponentScope::Callers };
        assert_eq!(
            (actual.against, actual.spot.opponents.len()),
            (against, callers.max(1)),
            "{description}"
        );
        assert_eq!(table.is_unraised(None), Field::Read(is_unraised), "{description}");
        let has_price = !is_unraised && table.to_call() != Field::Read(Some(Amount::ZERO));
        let price = if has_price { table.required_equity() } else { Field::Read(None) };
        assert_eq!(table.compute_pot_odds(None), price, "{description}");
    }
}

#[test]
fn jacks_under_the_gun_are_a_favourite() {
    let table = build_table("", 0, "5 10 0h 0 0 0");
    assert_eq!(build_contest(&table).to_string(), "vs 1 random hand");
    assert!(
        (build_contest(&table).compute_odds(0, &|| false).unwrap().equity - 0.7747).abs() < 0.005
    );
    assert_eq!(Spot::from_table(&table).unwrap().opponents.len(), 5);
}

#[test]
fn big_blind_is_inferred_only_before_it_can_have_acted() {
    assert_eq!(build_table("", 0, "5 10 30 0h 0 0").infer_big_blind(), Some(to_amount(10)));
    assert_eq!(build_table("", 0, "5 7! 0h 0 0 0").infer_big_blind(), None);
    assert_eq!(build_table("Kh7d2c", 60, "5 10 0h").infer_big_blind(), None);
    let mut min_raise = build_table("", 0, "10h 20 0f 0f 0f 0f");
    assert_eq!(min_raise.infer_big_blind(), None);
    assert_eq!(min_raise.is_unraised(Some(to_amount(10))), Field::Read(false));
    assert_eq!(min_raise.is_unraised(Some(to_amount(20))), Field::Read(true));
    min_raise.unit = Unit::BigBlinds;
    assert_eq!(min_raise.infer_big_blind(), Some(to_amount(1)));
}

#[test]
fn equity_is_weighted_by_the_pots_that_hero_can_win() {
    // The aces win 60 + 3 x 20, and hero beats the tens for 2 x 80.
    let table = build_table("Kh7d2c3s8h", 60, "20!=AsAd 100!=TsTd 0h");
    let odds = build_contest(&table).compute_odds(0, &|| false).unwrap();
    assert_eq!((odds.win, odds.exact), (0.0, true));
    assert!((odds.equity - 160.0 / 280.0).abs() < 1e-12);
    assert_eq!(table.compute_pot_odds(None), Field::Read(Some(100.0 / 280.0)));
    assert_eq!(build_contest(&table).to_string(), "vs 2 shown hands");
}

#[test]
fn short_stack_cards_are_dead_in_the_side_pot() {
    // Hero has no jack left to draw to, so the queens win both pots.
    let table = build_table("9h7d2c3s", 60, "20!=JhJc 100!=QsQd 0h");
    assert_eq!(build_contest(&table).compute_odds(0, &|| false).unwrap().equity, 0.0);
}

#[test]
fn side_pots_are_included_only_if_their_sizes_are_known() {
    let pots = |seats| build_contest(&build_table("Kh7d2c", 60, seats)).pots;
    assert_eq!(pots("20 100 0h"), Pots::One);
    assert_eq!(pots("100! 100 0h"), Pots::One);
    assert_eq!(pots("100! 200 50!h"), Pots::One);
    assert_eq!(pots("0! 0f 0h"), Pots::One);
    assert_eq!(pots("0! 100 0h"), Pots::MainOnly);
    let Pots::Several(pots) = pots("20! 30f 2000 0h") else { panic!() };
    let pots: Vec<_> = pots.into_iter().map(|pot| (pot.amount, pot.contenders)).collect();
    assert_eq!(pots, [(to_amount(140), vec![true, true]), (to_amount(1970), vec![false, true])]);
}

#[test]
fn effective_stack_bet_to_pot_ratio_and_m_are_computed() {
    let mut table = build_table("Kh7d2c", 200, "150 0 0h");
    table.seats[0].stack = Field::Read(Some(to_amount(250)));
    table.seats[1].stack = Field::Read(Some(to_amount(300)));
    assert_eq!(table.compute_effective_stack(), Field::Read(Some(to_amount(400))));
    assert_eq!(table.compute_bet_to_pot_ratio(), Field::Read(Some(0.75)));
    let blinds = Blinds { small: to_amount(25), big: to_amount(45), ante: to_amount(10) };
    assert_eq!(table.compute_m_ratio(blinds), Field::Read(Some(10.0)));
    table.unit = Unit::BigBlinds;
    assert_eq!(table.compute_m_ratio(blinds), Field::Read(Some(450.0)));
}

#[test]
fn unread_field_never_changes_a_metric() {
    fn is_consistent<T: PartialEq>(actual: Field<T>, complete: Field<T>) -> bool {
        actual.is_unread() || actual == complete
    }
    let blinds = Blinds { small: to_amount(5), big: to_amount(10), ante: to_amount(1) };
    let hide: [fn(&mut Seat); 5] = [
        |seat| seat.state = Field::Unread,
        |seat| seat.stack = Field::Unread,
        |seat| seat.bet = Field::Unread,
        |seat| seat.cards = Field::Unread,
        |seat| seat.position = Field::Unread,
    ];
    for (board, seats) in [
        ("", "5 10 10 10 0h 0"),
        ("", "5 7! 30 0h 0 0"),
        ("", "30 120 30h 30f 0f 0f"),
        ("", "5f 40 10h 10 40 0f"),
        ("Kh7d2c", "20! 30f 200 0h"),
    ] {
        let complete = build_table(board, 60, seats);
        for (index, hide) in
            (0..complete.seats.len()).flat_map(|index| hide.map(|hide| (index, hide)))
        {
            let mut actual = complete.clone();
            hide(&mut actual.seats[index]);
            let is_valid = match Contest::from_table(&actual, None) {
                Field::Read(Some(actual)) if actual.pots == Pots::MainOnly => {
                    actual.spot == build_contest(&complete).spot
                }
                actual => is_consistent(actual, Contest::from_table(&complete, None)),
            };
            let is_valid = is_valid
                && is_consistent(actual.is_unraised(None), complete.is_unraised(None))
                && is_consistent(actual.compute_pot_odds(None), complete.compute_pot_odds(None))
                && is_consistent(
                    actual.compute_effective_stack(),
                    complete.compute_effective_stack(),
                )
                && is_consistent(
                    actual.compute_bet_to_pot_ratio(),
                    complete.compute_bet_to_pot_ratio(),
                )
                && is_consistent(actual.compute_m_ratio(blinds), complete.compute_m_ratio(blinds));
            assert!(is_valid, "{seats}: {:?}", actual.seats[index]);
        }
    }
}
