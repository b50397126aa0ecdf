//! Parses amounts and cards.

use poker::{Amount, Card, Rank, Suit};

use crate::record::CURRENCIES;

/// Exceeds any real stack, and keeps every sum from overflowing.
const MAX_DIGITS: usize = 14;

/// Parses a leading amount such as `$1,234.5`. Returns it with the remaining text.
pub(super) fn parse_amount(text: &str) -> Option<(Amount, &str)> {
    let text = text
        .strip_prefix(|first| CURRENCIES.iter().any(|&(_, sign)| sign == first))
        .unwrap_or(text);
    let bytes = text.as_bytes();
    let count_digits =
        |start: usize| bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mut end = count_digits(0);
    while bytes.get(end) == Some(&b',') && end > 0 && count_digits(end + 1) == 3 {
        end += 4;
    }
    let decimals = if bytes.get(end) == Some(&b'.') { count_digits(end + 1) } else { 0 };
    if !(1..=MAX_DIGITS).contains(&end) || decimals > 2 {
        return None;
    }
    end += if decimals > 0 { 1 + decimals } else { 0 };
    let digits = bytes[..end].iter().filter(|byte| byte.is_ascii_digit());
    let number = digits.fold(0, |number, digit| 10 * number + u64::from(digit - b'0'));
    Some((Amount::from_hundredths(number * [100, 10, 1][decimals]), &text[end..]))
}

/// Parses the cards in all leading brackets, such as `[9h 5d 6d] [Qs]`.
pub(super) fn parse_cards(mut text: &str) -> Option<Vec<Card>> {
    let mut cards = Vec::new();
    while let Some(rest) = text.trim_ascii_start().strip_prefix('[') {
        let (list, rest) = rest.split_once(']')?;
        for name in list.split_ascii_whitespace() {
            let &[rank, suit] = name.as_bytes() else { return None };
            let (rank, suit) =
                Rank::from_letter(rank.into()).zip(Suit::from_letter(suit.into()))?;
            cards.push(Card { rank, suit });
        }
        text = rest;
    }
    Some(cards)
}
