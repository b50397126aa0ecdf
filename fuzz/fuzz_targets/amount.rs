//! Any text is no amount, or one that has the text's digits and reads back from its written form.

#![no_main]

use poker::printed::PrintedAmount;
use poker::{Amount, Unit};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some((amount, unit)) = parse_amount(text) else { return };
    assert_eq!(significant_digits(text), significant_digits(&amount.to_string()));

    let other_marks = text.chars().map(|sign| match sign {
        '.' => ',',
        ',' => '.',
        sign => sign,
    });
    assert_eq!(parse_amount(&other_marks.collect::<String>()), Some((amount, unit)));

    // With K or M, an amount can have more digits than the parser takes when it is written out.
    if !text.contains(['K', 'k', 'M']) {
        assert_eq!(parse_amount(&unit.format(amount)), Some((amount, unit)));
    }
});

fn parse_amount(text: &str) -> Option<(Amount, Unit)> {
    PrintedAmount::parse(text).map(|printed| (printed.amount, printed.unit))
}

fn significant_digits(text: &str) -> String {
    text.replace(|sign: char| !sign.is_ascii_digit(), "").trim_matches('0').to_owned()
}
