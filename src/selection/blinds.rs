//! Parses the blinds in one part of a title, such as `Blinds 1,000/2,000 Ante 250`.

use std::sync::LazyLock;

use regex::Regex;

use crate::config::title_format::TitleFormat;
use poker::printed::PrintedAmount;
use poker::{Amount, Blinds};

const AMOUNT_PATTERN: &str = r"[$€£]?[0-9]+(?:[.,][0-9]+| [0-9]{3}\b)*(?:[KkM]\b)?(?: ?[€£])?";

static AMOUNT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(AMOUNT_PATTERN).expect("the pattern is valid"));
static AMOUNT_PAIR: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = format!("({AMOUNT_PATTERN}) ?/ ?({AMOUNT_PATTERN})");
    Regex::new(&pattern).expect("the pattern is valid")
});

/// Two amounts that can be a small and a big blind.
pub(super) struct BlindPair<'part> {
    small: Amount,
    big: Amount,
    /// The text after the big blind.
    suffix: &'part str,
}

impl<'part> BlindPair<'part> {
    /// Finds the last pair in `part`. A date (`01/02/2027`) or a counter (`1/24`) is not a pair.
    pub fn find(part: &'part str, format: &TitleFormat) -> Option<Self> {
        let groups = AMOUNT_PAIR.captures_iter(part).last()?;
        let small = parse_amount(&groups[1])?;
        let big = parse_amount(&groups[2])?;
        let suffix = &part[groups.get(0)?.end()..];
        let is_date = suffix.starts_with('/') && !groups[0].contains(['$', '€', '£', '.', ',']);
        let is_plausible =
            (1.0..=f64::from(format.max_blind_ratio)).contains(&big.ratio_to(small)?);
        (is_plausible && !is_date).then_some(Self { small, big, suffix })
    }

    /// Returns `None` if a number follows an unknown word, because that number may be an ante.
    pub fn to_blinds(&self, format: &TitleFormat) -> Option<Blinds> {
        let Self { small, big, suffix } = *self;
        let ante = match format.ante.0.find(suffix) {
            Some(word) => parse_amount(AMOUNT.find(&suffix[word.end()..])?.as_str())?,
            None if AMOUNT.is_match(suffix) && !format.holdem.0.is_match(suffix) => return None,
            None => Amount::ZERO,
        };
        Some(Blinds { small, big, ante })
    }
}

fn parse_amount(text: &str) -> Option<Amount> {
    PrintedAmount::parse(text).map(|printed| printed.amount)
}
