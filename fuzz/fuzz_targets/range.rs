//! Any text is a short error or a sound range, whatever its letter case.

#![no_main]

use poker::equity::Range;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let parsed = text.parse::<Range>();
    assert_eq!(parsed.as_ref().ok(), text.to_ascii_uppercase().parse().as_ref().ok());
    match parsed {
        Ok(range) => check(&range),
        Err(error) => assert!(error.to_string().chars().count() < 400),
    }
});

fn check(range: &Range) {
    let hands = range.hands();
    assert!(hands.is_sorted_by(|one, next| one.0 < next.0), "a hand stands twice");
    assert!(hands.iter().all(|&([high, low], weight)| high > low && weight > 0.0 && weight <= 1.0));
    let list: String = hands.iter().map(|([a, b], weight)| format!("{a}{b}:{weight},")).collect();
    assert_eq!(list.parse().as_ref(), Ok(range));
}
