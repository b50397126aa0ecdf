//! Splitting, parsing and the statistics of one hand.

use std::io::{self, Read};

use poker::hand::{HandError, Limit};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use railbird_history::stats::Stat;
use railbird_history::{GameKind, HandRecord, Rejection, Splitter, parse_hand};

use super::{CASH, TOURNAMENT, repeat_cash_hand};

fn parse_record(text: &str) -> HandRecord {
    parse_hand(text).unwrap().0
}

/// Parses every text of a file, and omits those that are not hands.
fn parse_file(file: impl Read) -> Vec<Result<HandRecord, Rejection>> {
    let parsed =
        Splitter::new(file).map(|text| parse_hand(&text.unwrap().text).map(|(record, _)| record));
    parsed.filter(|outcome| *outcome != Err(Rejection::NoHand)).collect()
}

/// Formats each player's name, position and net result, then each statistic as `key did/could`.
fn describe_players(record: &HandRecord) -> Vec<String> {
    let positions = record.compute_positions();
    let counts = record.compute_counts();
    let line = |(index, counts): (usize, &railbird_history::stats::StatCounts)| {
        let pairs = Stat::ALL.into_iter().filter(|&stat| counts[stat][1] > 0);
        let pairs = pairs
            .map(|stat| format!(", {} {}/{}", stat.as_str(), counts[stat][0], counts[stat][1]));
        let name = &record.participants[index].name;
        format!(
            "{name} {} {}{}",
            positions[index],
            record.compute_net(index),
            pairs.collect::<String>()
        )
    };
    counts.iter().enumerate().map(line).collect()
}

#[test]
fn parses_ambiguous_names_a_dead_blind_and_a_side_pot() {
    let record = parse_record(CASH);
    assert_eq!((record.id, record.time.to_string().as_str()), (1001, "2024-03-09 21:05:00"));
    assert_eq!((record.table.kind, record.table.currency), (GameKind::Cash, Some("USD")));
    assert_eq!((record.hero, record.table.name.as_str()), (Some(1), "Halley II"));
    let pots: Vec<_> =
        record.hand.compute_pots().iter().map(|pot| pot.amount.to_string()).collect();
    assert_eq!(pots, ["63.50", "7"]);
    assert_eq!(
        describe_players(&record),
        [
            "[Eve] SB -50, vpip 0/1, pfr 0/1",
            "Ann BB -1700, vpip 1/1, pfr 0/1, fold_to_cbet 0/1, aggression 1/2, \
             went_to_showdown 1/1, won_at_showdown 1/1",
            "Ann: folds MP 4050, vpip 1/1, pfr 1/1, fold_to_three_bet 0/1, fold_to_cbet 0/1, \
             aggression 0/1, went_to_showdown 1/1, won_at_showdown 1/1",
            "=1+1 CO -150, vpip 0/1, pfr 0/1, three_bet 0/1",
            "Zoë (x) BTN -2400, vpip 1/1, pfr 1/1, three_bet 1/1, cbet 1/1, aggression 1/2, \
             went_to_showdown 0/1",
        ]
    );
}

#[test]
fn parses_antes_a_steal_and_absent_players() {
    let record = parse_record(TOURNAMENT);
    assert_eq!(
        (record.table.kind, record.hand.stakes().limit),
        (GameKind::Tournament, Limit::Fixed)
    );
    assert_eq!(record.not_dealt_in, [(5, "Dan".to_owned())]);
    assert_eq!(
        describe_players(&record),
        [
            "Eve SB -6000, vpip 0/1, pfr 0/1, three_bet 0/1, fold_to_steal 1/1",
            "Ann BB 28000, vpip 1/1, pfr 1/1, three_bet 1/1, fold_to_steal 0/1",
            "Bob CO -1000",
            "Cat BTN -21000, vpip 1/1, pfr 1/1, fold_to_three_bet 1/1, steal 1/1",
        ]
    );
    assert_eq!(parse_record(&record.to_string()), record);
}

#[test]
fn normalises_no_break_spaces() {
    let file = repeat_cash_hand(0..60).replace("=1+1", "àÀ¯");
    let expected = parse_file(file.as_bytes());
    assert!(expected.len() == 60 && expected.iter().all(Result::is_ok));
    for space in ["\u{a0}", "\u{202f}"] {
        // The padding moves the end of each read through a space's bytes.
        for padding in 0..12 {
            let altered = "\n".repeat(padding) + &file.replace(' ', space);
            assert_eq!(parse_file(altered.as_bytes()), expected);
        }
    }
    let old: Vec<_> = file.replace(' ', "\u{a0}").chars().map(|letter| letter as u8).collect();
    assert_eq!(parse_file(&old[..]), expected);
}

#[test]
fn infers_an_omitted_uncalled_bet() {
    let silent = TOURNAMENT.replace("Uncalled bet (100) returned to Ann\n", "");
    assert_eq!(parse_record(&silent), parse_record(TOURNAMENT));
    assert_eq!(parse_record(&silent.replace("490", "590")), parse_record(TOURNAMENT));
}

#[test]
fn accepts_add_ons_before_the_seats() {
    let add_on = "button\nAnn takes the add-on and receives 1000 chips for $10\n";
    assert_eq!(parse_record(&TOURNAMENT.replace("button\n", add_on)), parse_record(TOURNAMENT));
}

#[test]
fn ignores_hole_cards_that_conflict_with_the_board() {
    let record = parse_record(&CASH.replace("9s 9h", "9c 9h"));
    assert_eq!((record.hand.players()[2].cards, record.compute_net(2)), (None, 4050));
}

#[test]
fn distinguishes_play_money_from_real_money() {
    for (text, kind) in [
        (CASH.replace('$', "").replace(" USD", ""), GameKind::PlayMoney),
        (CASH.replace('$', "€").replace(" USD", ""), GameKind::Cash),
        (TOURNAMENT.replace("$10+$1 USD", "300+20"), GameKind::PlayMoneyTournament),
        (TOURNAMENT.replace("$10+$1 USD", "Freeroll "), GameKind::Tournament),
        (TOURNAMENT.replace("$10+$1 USD", "100 FPP"), GameKind::Tournament),
    ] {
        assert_eq!(parse_record(&text).table.kind, kind, "{text}");
    }
}

#[test]
fn reports_the_kind_of_each_rejection() {
    for (from, to, kind) in [
        ("Hold'em No Limit (", "Omaha Pot Limit (", "other_game"),
        ("Hold'em No Limit (", "6+ Hold'em No Limit (", "other_game"),
        ("*** HOLE CARDS ***", "Hand cancelled", "cancelled"),
        ("Ann: calls $8", "Ann: calls $7", "inconsistent"),
        ("collected $61", "collected $62", "inconsistent"),
        ("Rake $2.50", "Rake $2", "inconsistent"),
        ("[3d]", "[3x]", "malformed"),
        ("2024/03/09", "2024/13/09", "malformed"),
        ("Seat 3: =1+1 ($", "Seat 2: =1+1 ($", "malformed"),
        ("PokerStars Hand", "PokerStars Hnad", "malformed"),
        (" in chips", " en fichas", "other_language"),
        ("said, \"Ann", &format!("said, \"{}", "x".repeat(5000)), "too_long"),
        ("Ann: checks\n", &"Ann is connected\n".repeat(9000), "too_long"),
    ] {
        assert_eq!(
            parse_hand(&CASH.replace(from, to)).map_err(|cause| cause.kind()).err(),
            Some(kind),
            "{from}"
        );
    }
    let beyond_stack = CASH.replace("$20.50 in", "$20 in");
    assert_eq!(parse_hand(&beyond_stack).err(), Some(HandError::BeyondStack.into()));
}

#[test]
fn rejects_a_truncated_hand_and_accepts_the_next() {
    let last_line = CASH.rfind("Seat 6:").unwrap();
    for length in "PokerStars Hand #1001:".len()..last_line {
        let file = [&CASH.as_bytes()[..length], TOURNAMENT.as_bytes()].concat();
        let parsed = parse_file(&file[..]);
        assert_eq!(
            parsed.iter().flatten().collect::<Vec<_>>(),
            [&parse_record(TOURNAMENT)],
            "{length}"
        );
        assert_eq!(parsed[0], Err(Rejection::CutOff), "{length}");
    }
}

#[test]
fn accepts_every_encoding_and_line_ending() {
    let text = format!("{CASH}\n\n{TOURNAMENT}");
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [Vec<u8>; 7] = [
        format!("\u{feff}{CASH}\u{feff}{TOURNAMENT}").replace('\n', " \r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', "\n\n  ").into(),
        format!("{}{}", CASH.trim_end(), TOURNAMENT.trim_end()).into(),
        format!("Transcript\n**** # 1 ****\n{CASH}**** # 2 ****\n{TOURNAMENT}Good luck").into(),
        text.chars().map(|letter| letter as u8).collect(),
        utf16,
    ];
    for (index, file) in files.iter().enumerate() {
        assert_eq!(
            parse_file(&file[..]),
            [Ok(parse_record(CASH)), Ok(parse_record(TOURNAMENT))],
            "{index}"
        );
    }
}

#[test]
fn counts_lines_across_buffer_boundaries() {
    let texts: Vec<_> =
        Splitter::new(repeat_cash_hand(0..300).as_bytes()).map(Result::unwrap).collect();
    let lines: Vec<_> = texts.iter().map(|text| text.line).collect();
    assert_eq!(
        lines,
        (0..300).map(|index| 1 + index * (CASH.lines().count() + 2)).collect::<Vec<_>>()
    );
}

#[test]
fn stops_reading_endless_input() {
    let texts: Vec<_> = Splitter::new(io::repeat(b'x')).map(Result::unwrap).collect();
    assert!(texts.len() == 1 && texts[0].is_too_long);
}

proptest! {
    #![proptest_config(Config { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn mutated_hand_is_rejected_or_conserves_chips(
        text in prop::sample::select(vec![CASH, TOURNAMENT]),
        edits in prop::collection::vec((0_usize..2000, 0_usize..40, 0_usize..2000, 0_usize..40), 1..3),
    ) {
        let mut bytes = text.as_bytes().to_vec();
        for (start, removed, from, copied) in edits {
            let start = start % bytes.len();
            let copy = text.bytes().cycle().skip(from).take(copied);
            bytes.splice(start..bytes.len().min(start + removed), copy);
        }
        for record in parse_file(&bytes[..]).into_iter().flatten() {
            let nets: i64 = (0..record.participants.len()).map(|index| record.compute_net(index)).sum();
            prop_assert_eq!(nets + record.rake.hundredths() as i64, 0);
            prop_assert_eq!(describe_players(&record).len(), record.participants.len());
        }
    }
}
