//! Tests of positions, pot odds and amount parsing, on examples and on seeded random input.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::position::Lineup;
use super::printed::{DecimalMark, NumberFormat, PrintedAmount};
use super::{Amount, Field, Seat, SeatState, Table, TableReport, Unit};

pub(crate) fn create_seeded_config(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

fn to_amount(count: u64) -> Amount {
    Amount::from_hundredths(100 * count)
}

/// Hero is in seat 0. Each of `seats` is whether it holds cards, its stack and its bet.
fn build_table(collected_pot: u64, dealer: usize, seats: &[(bool, u64, u64)]) -> Table {
    let seat = |&(has_cards, stack, bet): &(bool, u64, u64)| Seat {
        state: Field::Read(if has_cards { SeatState::InHand } else { SeatState::NoCards }),
        stack: Field::Read(Some(to_amount(stack))),
        bet: Field::Read(to_amount(bet)),
        cards: Field::Read(None),
        position: Field::Read(None),
        ..Seat::default()
    };
    Table {
        hero_seat: Field::Read(Some(0)),
        hero_turn: Field::Read(true),
        board: Field::Read(Vec::new()),
        pot: Field::Read(Some(to_amount(
            collected_pot + seats.iter().map(|seat| seat.2).sum::<u64>(),
        ))),
        dealer: Field::Read(Some(dealer)),
        seats: seats.iter().map(seat).collect(),
        ..Table::default()
    }
}

fn format_positions(lineup: &Lineup) -> String {
    let name = |position: Field<Option<super::Position>>| match position {
        Field::Read(position) => position.map_or("-".into(), |position| position.to_string()),
        Field::Unread => "?".into(),
    };
    lineup.compute_positions().into_iter().map(name).collect::<Vec<_>>().join(" ")
}

fn parse_accepted_amounts(texts: &[&str], pinned: Option<DecimalMark>) -> Vec<Option<u64>> {
    let amounts: Vec<PrintedAmount> =
        texts.iter().map(|text| PrintedAmount::parse(text).unwrap()).collect();
    let format = NumberFormat::from_amounts(&amounts, pinned);
    amounts
        .iter()
        .map(|printed| format.accepts_amount(printed).then_some(printed.amount.hundredths()))
        .collect()
}

#[test]
fn every_client_format_parses() {
    for (text, hundredths, unit) in [
        ("1,550", 155_000, Unit::Chips),
        ("$2", 200, Unit::Dollars),
        ("€1.60", 160, Unit::Euros),
        ("1,60 €", 160, Unit::Euros),
        ("$2,09", 209, Unit::Dollars),
        ("£1,234.50", 123_450, Unit::Pounds),
        ("12 986", 1_298_600, Unit::Chips),
        ("101.614.000", 10_161_400_000, Unit::Chips),
        ("14.3 BB", 1430, Unit::BigBlinds),
        ("44,6 BB", 4460, Unit::BigBlinds),
        ("12 BB", 1200, Unit::BigBlinds),
        ("12BB", 1200, Unit::BigBlinds),
        ("12\u{a0}BB", 1200, Unit::BigBlinds),
        ("1.2k", 120_000, Unit::Chips),
        ("12\u{a0}986", 1_298_600, Unit::Chips),
        ("1\u{202f}234,50\u{a0}€", 123_450, Unit::Euros),
        ("22,7M", 2_270_000_000, Unit::Chips),
        ("$2.5K", 250_000, Unit::Dollars),
        ("4·732·000", 473_200_000, Unit::Chips),
    ] {
        let printed = PrintedAmount::parse(text).unwrap_or_else(|| panic!("{text}"));
        assert_eq!((printed.amount.hundredths(), printed.unit), (hundredths, unit), "{text}");
    }
}

#[test]
fn malformed_amounts_are_rejected() {
    for text in [
        "",
        "$",
        "$1.9",
        "$1 97",
        "$024",
        ",678",
        "24,",
        "1,4200",
        "1.000,000",
        "1,000,50",
        "93.2%",
        "1.420M",
        "2?8",
        "$2 BB",
        "99999999999999999999",
    ] {
        assert_eq!(PrintedAmount::parse(text), None, "{text}");
    }
}

#[test]
fn other_amounts_resolve_an_ambiguous_format() {
    assert_eq!(parse_accepted_amounts(&["1.420"], None), [None]);
    assert_eq!(parse_accepted_amounts(&["1.420"], Some(DecimalMark::Comma)), [Some(142_000)]);
    assert_eq!(parse_accepted_amounts(&["1.420", "700"], None), [Some(142_000), Some(70_000)]);
    assert_eq!(parse_accepted_amounts(&["$1.420", "$2.09"], None), [None, Some(209)]);
    assert_eq!(parse_accepted_amounts(&["$1.420", "$2,09"], None), [Some(142_000), Some(209)]);
    // 1,420 with its last digit occluded, and $2 with its currency symbol occluded.
    assert_eq!(
        parse_accepted_amounts(&["1,42", "2,433", "9,050"], None),
        [None, Some(243_300), Some(905_000)]
    );
    assert_eq!(
        parse_accepted_amounts(&["2", "$1.97", "$1.98"], None),
        [None, Some(197), Some(198)]
    );
}

#[test]
fn fractional_chips_are_accepted_if_a_third_of_the_amounts_have_them() {
    let texts = ["183.1", "97.5", "120", "200", "80", "45", "60"];
    assert_eq!(parse_accepted_amounts(&texts[..6], None)[0], Some(18_310));
    assert_eq!(parse_accepted_amounts(&texts, None)[0], None);
}

#[test]
fn positions_are_named_for_every_number_of_players() {
    let expected = [
        "SB BB",
        "BTN SB BB",
        "BTN SB BB CO",
        "BTN SB BB MP CO",
        "BTN SB BB UTG MP CO",
        "BTN SB BB UTG LJ HJ CO",
        "BTN SB BB UTG UTG+1 LJ HJ CO",
        "BTN SB BB UTG UTG+1 UTG+2 LJ HJ CO",
        "BTN SB BB UTG UTG+1 UTG+2 MP LJ HJ CO",
    ];
    for (players, expected) in (2..).zip(expected) {
        assert_eq!(format_positions(&Lineup::new(0, vec![true; players])), expected);
    }
}

#[test]
fn blinds_reveal_the_seats_that_were_not_dealt_in() {
    let infer_positions = |seats: &[(bool, u64)]| {
        let seats: Vec<_> = seats.iter().map(|&(has_cards, bet)| (has_cards, 1000, bet)).collect();
        format_positions(&Lineup::from_table(&build_table(0, 0, &seats)).unwrap())
    };
    assert_eq!(
        infer_positions(&[(true, 0), (false, 0), (true, 50), (true, 100), (true, 0)]),
        "BTN - SB BB CO"
    );
    assert_eq!(
        infer_positions(&[(true, 0), (false, 50), (true, 100), (false, 0), (true, 0)]),
        "BTN SB BB MP CO"
    );
    assert_eq!(infer_positions(&[(true, 50), (false, 0), (true, 100)]), "SB - BB");
    assert_eq!(infer_positions(&[(true, 0), (true, 100), (true, 0)]), "BTN BB CO");
}

#[test]
fn a_dead_small_blind_shifts_no_position() {
    // Each element is a seat's bet, or `None` for a seat without cards or a bet.
    let infer_positions = |bets: &[Option<u64>]| {
        let seats: Vec<_> =
            bets.iter().map(|bet| (bet.is_some(), 1000, bet.unwrap_or(0))).collect();
        format_positions(&Lineup::from_table(&build_table(0, 0, &seats)).unwrap())
    };
    assert_eq!(infer_positions(&[Some(0), None, Some(100), Some(0), Some(0)]), "BTN - BB MP CO");
    assert_eq!(infer_positions(&[Some(0), None, Some(100), None, Some(0)]), "BTN - BB MP CO");
    // A limper, a raiser, and a raiser after a fold: each could be the big blind.
    assert_eq!(infer_positions(&[Some(0), None, Some(100), Some(100), Some(0)]), "BTN - ? ? CO");
    assert_eq!(infer_positions(&[Some(0), None, Some(100), Some(250), Some(0)]), "BTN - ? ? CO");
    assert_eq!(
        infer_positions(&[Some(0), None, Some(100), None, Some(300), Some(0)]),
        "BTN - ? ? ? CO"
    );
}

#[test]
fn an_unread_seat_withholds_only_the_positions_that_depend_on_it() {
    let mut seats = [(true, 900, 0); 6];
    (seats[1].2, seats[2].2) = (50, 100);
    let mut table = build_table(0, 0, &seats);
    table.seats[4].state = Field::Unread;
    assert_eq!(format_positions(&Lineup::from_table(&table).unwrap()), "BTN SB BB ? ? CO");
}

#[test]
fn seat_known_to_hold_no_cards_blocks_no_metric() {
    let mut table = build_table(850, 0, &[(true, 2433, 0), (true, 1000, 700), (false, 100, 0)]);
    table.board = Field::Read(super::Card::parse_list("9h5d6d").unwrap());
    let compute_metrics = |table: &Table| {
        (
            table.to_call(),
            table.required_equity(),
            table.compute_spr(),
            table.collect_opponent_cards(),
        )
    };
    let known = compute_metrics(&table);
    table.seats[2] = Seat { has_no_cards: true, ..Seat::default() };
    assert_eq!(compute_metrics(&table), known);
    table.seats[2].has_no_cards = false;
    assert_eq!(compute_metrics(&table), (Field::Unread, Field::Unread, Field::Unread, None));
}

#[test]
fn table_without_seats_has_no_metrics() {
    for hero_seat in [Field::Unread, Field::Read(None), Field::Read(Some(0))] {
        let table = Table { hero_seat, ..build_table(850, 0, &[]) };
        assert!(table.hero_cards().is_unread() && table.to_call().is_unread());
        assert!(table.required_equity().is_unread() && table.compute_spr().is_unread());
        assert!(table.is_equity_unread() && table.collect_opponent_cards().is_none());
        assert_eq!(Lineup::from_table(&table), None);
        assert_eq!(super::equity::Spot::from_table(&table), None);
    }
}

#[test]
fn a_short_stack_pays_only_for_what_it_can_win() {
    let table = build_table(9450, 0, &[(true, 3071, 0), (true, 0, 8000)]);
    assert_eq!(table.to_call(), Field::Read(Some(to_amount(3071))));
    assert_eq!(table.required_equity(), Field::Read(Some(3071.0 / 15_592.0)));
}

#[test]
fn what_depends_on_an_unread_field_is_unread() {
    let mut table = build_table(850, 0, &[(true, 2433, 0), (true, 24_678, 700), (false, 100, 0)]);
    assert_eq!(table.compute_spr(), Field::Read(Some(2433.0 / 1550.0)));
    table.seats[2].bet = Field::Unread;
    let unread = serde_json::json!(TableReport::from(&table).unread);
    assert_eq!(unread, serde_json::json!(["seats[2].bet", "to_call", "required_equity"]));
    table.board = Field::Unread;
    assert_eq!(TableReport::from(&table).unread.last().unwrap().key(), "equity");
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn formatted_amount_round_trips_in_any_locale(hundredths in 0_u64..100_000_000_000, unit in 1_usize..5, locale in 0_usize..3) {
        let unit = [Unit::Chips, Unit::Dollars, Unit::Euros, Unit::Pounds, Unit::BigBlinds][unit];
        let [grouping, decimal] = [[',', '.'], ['.', ','], [' ', ',']][locale];
        let amount = Amount::from_hundredths(hundredths);
        let local = |character| match character { ',' => grouping, '.' => decimal, other => other };
        let printed = PrintedAmount::parse(&unit.format(amount).chars().map(local).collect::<String>());
        prop_assert_eq!(printed.map(|printed| (printed.amount, printed.unit)), Some((amount, unit)));
    }

    #[test]
    fn a_lost_digit_after_a_mark_never_passes_as_an_amount(count in 1000_u64..1_000_000_000, second_count in 1000_u64..99_999) {
        let mut text = to_amount(count).to_string();
        text.pop();
        let other = to_amount(second_count).to_string();
        prop_assert_eq!(PrintedAmount::parse(&text).and_then(|_| parse_accepted_amounts(&[&text, &other, &other], None)[0]), None);
    }

    #[test]
    fn parser_does_not_panic_on_any_text(text in "[0-9.,· $€£KMB%?é]{0,24}") {
        if let Some(printed) = PrintedAmount::parse(&text) {
            prop_assert!(text.contains(|character: char| character.is_ascii_digit()) && !text.contains(['%', '?', 'é']), "{printed:?}");
        }
    }

    #[test]
    fn positions_are_unique_and_rotate_with_the_table(
        dealt_in in prop::collection::vec(any::<bool>(), 2..=10), dealer in 0_usize..9, rotation in 0_usize..9,
    ) {
        let (seats, players) = (dealt_in.len(), dealt_in.iter().filter(|&&dealt| dealt).count());
        let lineup = Lineup::new(dealer % seats, dealt_in.clone());
        let mut positions = lineup.compute_positions();
        for (position, dealt) in positions.iter().zip(&dealt_in) {
            prop_assert_eq!(position.read().unwrap().is_some(), *dealt && players >= 2);
            prop_assert!(*position == Field::Read(None) || positions.iter().filter(|other| *other == position).count() == 1);
        }
        let mut rotated = Lineup { dealer: (lineup.dealer + rotation) % seats, ..lineup };
        rotated.dealt_in.rotate_right(rotation % seats);
        positions.rotate_right(rotation % seats);
        prop_assert_eq!(rotated.compute_positions(), positions);
    }

    #[test]
    fn unread_fields_never_change_a_metric(
        mut seats in prop::collection::vec((any::<bool>(), 0_u64..900, 0_u64..600), 2..=10),
        hidden in prop::collection::vec((0_usize..10, 0..4), 1..4),
    ) {
        seats[0].0 = true;
        let highest = seats.iter().filter(|seat| seat.0).map(|seat| seat.2).max().unwrap();
        seats.iter_mut().for_each(|seat| seat.2 = seat.2.min(highest));
        let complete = build_table(300, 0, &seats);
        let mut table = complete.clone();
        for (index, field) in hidden {
            let seat = &mut table.seats[index % seats.len()];
            match field {
                0 => seat.stack = Field::Unread,
                1 => seat.bet = Field::Unread,
                2 => seat.state = Field::Unread,
                _ => *seat = Seat { has_no_cards: seat.holds_cards() == Some(false), ..Seat::default() },
            }
        }
        prop_assert!([Field::Unread, complete.to_call()].contains(&table.to_call()));
        prop_assert!([Field::Unread, complete.required_equity()].contains(&table.required_equity()));
        prop_assert!([Field::Unread, complete.compute_spr()].contains(&table.compute_spr()));
    }

    #[test]
    fn a_call_at_the_required_equity_breaks_even(
        collected_pot in 0_u64..5000, seats in prop::collection::vec((Just(true), 1_u64..5000, 0_u64..5000), 2..=10),
    ) {
        let table = build_table(collected_pot, 0, &seats);
        let (_, stack, bet) = seats[0];
        let put_in = seats.iter().map(|seat| seat.2).max().unwrap().min(bet + stack);
        let winnable = collected_pot + put_in + seats[1..].iter().map(|seat| seat.2.min(put_in)).sum::<u64>();
        let required = table.required_equity().read().flatten().unwrap();
        prop_assert_eq!(table.to_call(), Field::Read(Some(to_amount(put_in - bet))));
        prop_assert!((required * winnable as f64 - (put_in - bet) as f64).abs() < 1e-6);
        prop_assert!((0.0..=0.5).contains(&required));
    }
}
