use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use super::*;
use crate::equity::{Kernel, Opponent, Spot};
use crate::holding::{Draw, HandKind};
use crate::tests::create_seeded_config;

fn parse_range(text: &str) -> Range {
    text.parse().unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn each_form_has_its_number_of_hands() {
    for (text, hands) in [
        ("AA", 6),
        ("AKs", 4),
        ("AKo", 12),
        ("AK", 16),
        ("AhKh", 1),
        ("22+", 78),
        ("A2s+", 48),
        ("random", 1326),
        ("random, AA:0", 1320),
        ("22+,A2s+,K9s+,Q9s+,J9s+,T9s,98s,ATo+,KTo+,QJo", 266),
    ] {
        assert_eq!(parse_range(text).hands().len(), hands, "{text}");
    }
}

#[test]
fn short_forms_expand_to_their_lists() {
    for (short, list) in [
        ("QQ+", "QQ,KK,AA"),
        ("77-TT", "77,88,99,TT"),
        ("TT-77", "77,88,99,TT"),
        ("KJs-K9s", "K9s,KTs,KJs"),
        ("KTo+", "KTo,KJo,KQo"),
        ("T9s+", "T9s"),
        ("T9s-76s", "T9s,98s,87s,76s"),
        ("KA", "AKs,AKo"),
        ("QQ+ AKs", "QQ+,AKs"),
        ("1010;109s", "TT,T9s"),
        ("K♥ A♥", "AhKh"),
        ("K♥\u{fe0f}A♥\u{fe0f}:1", "AhKh"),
        ("\u{feff}77 – 99,\r\naks : 50 %,\r\n", "77-99,AKs:0.5"),
        ("AK:.25,AKs", "AKo:0.25,AKs:1"),
        ("0.1%", "AA"),
        ("2.3 %:0.5", "TT+:0.5"),
        ("1%-2.3%", "QQ-TT"),
        ("100%", "random"),
        ("AKs:1,55", "AKs,55"),
        ("AKs:0, 55", "55"),
    ] {
        assert_eq!(parse_range(short), parse_range(list), "{short}");
    }
}

#[test]
fn a_percentage_takes_the_nearest_number_of_hands() {
    for percent in 1..=100 {
        let hands = parse_range(&format!("{percent}%")).hands().len() as f64;
        assert!((hands - 13.26 * f64::from(percent)).abs() <= 6.0, "{percent}");
    }
}

#[test]
fn the_best_hands_come_in_the_order_of_their_equity_against_three() {
    let mut lowest = 1.0_f64;
    for name in best::BEST_FIRST.split_whitespace() {
        let (hero, opponents) = (parse_range(name).hands()[0].0, vec![Opponent::Random; 3]);
        let spot = Spot { hero, board: Vec::new(), opponents };
        let equity = spot.sample_odds(Kernel::Fastest, 100_000, 2).unwrap().equity;
        assert!(equity < lowest + 0.008, "{name}");
        lowest = lowest.min(equity);
    }
}

#[test]
fn range_formats_compactly() {
    for (input, expected) in [
        ("KK AA QQ 77 88 22", "QQ+, 88-77, 22"),
        ("AJ+, A5s-A2s:0.5, KQs", "AJs+, A5s-A2s:0.5, KQs, AJo+"),
        ("AKs, AsKs:0, AhKh:0.5", "AcKc, AhKh:0.5, AdKd"),
        ("100%", "random"),
    ] {
        assert_eq!(parse_range(input).to_string(), expected);
    }
}

#[test]
fn classification_omits_blocked_hands() {
    let [board, blockers] = ["Ah7h2c", "KsKc"].map(|text| Card::parse_list(text).unwrap());
    let hits = parse_range("AA, KK, KQs:0.5").classify_hands(&board, &blockers);
    let weight =
        |kind| hits.iter().filter(|hit| hit.kind == kind).map(|hit| hit.weight).sum::<f64>();
    assert_eq!(
        [HandKind::Set, HandKind::PocketPair, HandKind::HighCard].map(weight),
        [3.0, 1.0, 1.0]
    );
    assert_eq!(hits.iter().flat_map(|hit| &hit.draws).collect::<Vec<_>>(), [&Draw::NutFlush]);
}

#[test]
fn a_weight_goes_to_the_hands_of_its_token() {
    let weights: Vec<f64> =
        parse_range("AKs:0.25 2c2d").hands().iter().map(|hand| hand.1).collect();
    assert_eq!(weights, [1.0, 0.25, 0.25, 0.25, 0.25]);
}

#[test]
fn an_error_points_at_its_token() {
    assert_eq!(
        "QQ+,\tAXs, 77".parse::<Range>().unwrap_err().to_string(),
        format!("`AXs` at column 6 {}\n  QQ+, AXs, 77\n       ^^^", SyntaxError::Hand)
    );
    for (token, cause) in [
        ("A", SyntaxError::Hand),
        ("AKx", SyntaxError::Hand),
        ("AKQJ", SyntaxError::Hand),
        ("AhK", SyntaxError::Hand),
        ("AhKh+", SyntaxError::Hand),
        ("QQ++", SyntaxError::Hand),
        ("AAs", SyntaxError::SuitedPair),
        ("AhAh", SyntaxError::Repeated("Ah".parse().unwrap())),
        ("77-", SyntaxError::Span),
        ("77-AK", SyntaxError::Span),
        ("AA-A2", SyntaxError::Span),
        ("KJs - K9o", SyntaxError::Span),
        ("KJs-Q2s", SyntaxError::Span),
        ("101%", SyntaxError::Percent),
        ("5%-", SyntaxError::Percent),
        ("1.2.3%", SyntaxError::Percent),
        ("AK:", SyntaxError::Weight),
        ("AK:50", SyntaxError::Weight),
        ("AK:-1", SyntaxError::Weight),
        ("AK:0.5x", SyntaxError::Weight),
        ("AK:0.0000000001", SyntaxError::Weight),
        ("AK:0,55", SyntaxError::DecimalComma),
    ] {
        let message = format!("22, {token}, 33").parse::<Range>().unwrap_err().to_string();
        assert!(message.starts_with(&format!("`{token}` at column 5 {cause}\n")), "{message}");
    }
}

#[test]
fn a_range_of_no_hands_is_an_error() {
    for text in ["", " , ", "AA:0"] {
        assert_eq!(text.parse::<Range>().unwrap_err().to_string(), "the range holds no hand");
    }
}

#[test]
fn a_long_text_gets_a_short_error() {
    let text = format!("{0}{1},{0}", "AA,".repeat(500), "x".repeat(500));
    assert!(text.parse::<Range>().unwrap_err().to_string().len() < 400);
}

proptest! {
    #![proptest_config(create_seeded_config(300))]

    #[test]
    fn case_and_spacing_make_no_difference(
        tokens in subsequence(vec!["22+", "77-TT", "A2s+", "KJo-K9o", "AhKh", "QJ"], 1..6),
        noise in prop::collection::vec((any::<bool>(), select(vec!["", " ", "\t", "\r\n"])), 40),
    ) {
        let clean = tokens.join(",");
        let input = clean.chars().zip(noise).map(|(symbol, (upper, space))| match upper {
            true => format!("{space}{}", symbol.to_ascii_uppercase()),
            false => format!("{space}{}", symbol.to_ascii_lowercase()),
        });
        prop_assert_eq!(parse_range(&input.collect::<String>()), parse_range(&clean));
    }

    #[test]
    fn any_text_is_rejected_or_round_trips(
        text in "([AKT92]{2}[so]?[+-]?(:0?\\.[0-9])?[, ]?|[AK][h♠]|[0-9]{1,3}%[-,]?|\\PC){0,4}",
    ) {
        match text.parse::<Range>() {
            Ok(parsed) => {
                let hands = parsed.hands().iter().map(|([first, second], weight)| format!("{first}{second}:{weight} "));
                prop_assert_eq!(&parse_range(&hands.collect::<String>()), &parsed);
                prop_assert_eq!(parse_range(&parsed.to_string()), parsed);
            }
            Err(error) => prop_assert!(!error.to_string().is_empty()),
        }
    }
}
