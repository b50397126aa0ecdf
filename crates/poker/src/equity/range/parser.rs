//! Parses a range. It is case-insensitive, and allows whitespace between any two symbols.
//!
//! ```text
//! range  = token, separated by commas, semicolons or spaces
//! token  = hands [":" weight]
//! hands  = "random" | card card | class ["+" | "-" class] | number "%" ["-" number "%"]
//! class  = rank rank ["s" | "o"]
//! weight = number ["%"]
//! ```

use super::best;
use super::class::HandClass;
use super::error::{RangeError, SyntaxError};
use crate::card::VARIATION_SELECTORS;
use crate::{Card, Rank, Suit};

/// Hands and their weight.
type Token = (Vec<[Card; 2]>, f64);

/// Smaller weights are rejected, because their products would underflow.
const MIN_WEIGHT: f64 = 1e-9;

pub(super) struct Parser<'a> {
    text: &'a str,
    /// The unparsed suffix of `text`.
    rest: &'a str,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, rest: text }
    }

    /// Returns `None` at the end of the text.
    pub fn next_token(&mut self) -> Result<Option<Token>, RangeError> {
        self.rest = self.rest.trim_start_matches(is_separator);
        if self.rest.is_empty() {
            return Ok(None);
        }
        let start = self.get_offset();
        self.parse_token().map(Some).map_err(|cause| {
            self.rest = self.rest.trim_start_matches(|symbol| !is_separator(symbol));
            RangeError::new(self.text, start..self.get_offset(), cause)
        })
    }

    fn parse_token(&mut self) -> Result<Token, SyntaxError> {
        let hands = self.parse_hands()?;
        let (weight, cause) = if self.consume(":") {
            (self.parse_weight()?, SyntaxError::Weight)
        } else {
            (1.0, SyntaxError::Hand)
        };
        if self.rest.chars().next().is_none_or(is_separator) {
            Ok((hands, weight))
        } else {
            Err(cause)
        }
    }

    fn parse_hands(&mut self) -> Result<Vec<[Card; 2]>, SyntaxError> {
        if self.consume("random") {
            let with_lower =
                |high| Card::iter_deck().filter(move |&low| low < high).map(move |low| [high, low]);
            return Ok(Card::iter_deck().flat_map(with_lower).collect());
        }
        if let Some(first) = self.parse_percent()? {
            let second = if self.consume_dash() {
                self.parse_percent()?.ok_or(SyntaxError::Percent)?
            } else {
                0.0
            };
            return Ok(best::list_hands_between(first, second));
        }
        let rank = self.parse_rank()?;
        if let Some(suit) = self.parse_symbol(Suit::from_letter) {
            let first = Card { rank, suit };
            let second = Card {
                rank: self.parse_rank()?,
                suit: self.parse_symbol(Suit::from_letter).ok_or(SyntaxError::Hand)?,
            };
            return if first == second {
                Err(SyntaxError::Repeated(first))
            } else {
                Ok(vec![[first, second]])
            };
        }
        let start = self.parse_class(rank)?;
        if self.consume("+") {
            start.expand_to(start.get_plus_limit())
        } else if self.consume_dash() {
            let end = self.parse_rank().and_then(|rank| self.parse_class(rank));
            start.expand_to(end.map_err(|_| SyntaxError::Span)?)
        } else {
            start.expand_to(start)
        }
    }

    fn parse_class(&mut self, first: Rank) -> Result<HandClass, SyntaxError> {
        let second = self.parse_rank()?;
        let suited =
            if self.consume("s") { Some(true) } else { self.consume("o").then_some(false) };
        HandClass::new(first, second, suited)
    }

    fn parse_rank(&mut self) -> Result<Rank, SyntaxError> {
        if self.consume("10") {
            Ok(Rank::Ten)
        } else {
            self.parse_symbol(Rank::from_letter).ok_or(SyntaxError::Hand)
        }
    }

    fn parse_weight(&mut self) -> Result<f64, SyntaxError> {
        let number = self.consume_number();
        // `AKs:0,55` is ambiguous: a weight of 0.55, or a weight of 0 followed by the pair of fives.
        if let ("0", [b',', b'0'..=b'9', ..]) = (number, self.rest.as_bytes()) {
            self.consume(",");
            return Err(SyntaxError::DecimalComma);
        }
        let number: f64 = number.parse().map_err(|_| SyntaxError::Weight)?;
        let weight = if self.consume("%") { number / 100.0 } else { number };
        if weight == 0.0 || (MIN_WEIGHT..=1.0).contains(&weight) {
            Ok(weight)
        } else {
            Err(SyntaxError::Weight)
        }
    }

    /// Consumes a number with a percent sign, if one comes next.
    fn parse_percent(&mut self) -> Result<Option<f64>, SyntaxError> {
        let before = self.rest;
        let number = self.consume_number();
        if !self.consume("%") {
            self.rest = before;
            return Ok(None);
        }
        number
            .parse()
            .ok()
            .filter(|&percent| percent <= 100.0)
            .map(Some)
            .ok_or(SyntaxError::Percent)
    }

    /// Consumes any digits and decimal points.
    fn consume_number(&mut self) -> &'a str {
        let text = self.rest.trim_start();
        self.rest =
            text.trim_start_matches(|symbol: char| symbol.is_ascii_digit() || symbol == '.');
        &text[..text.len() - self.rest.len()]
    }

    fn consume_dash(&mut self) -> bool {
        self.consume("-") || self.consume("–")
    }

    /// Consumes `word` if it comes next, and returns whether it did.
    fn consume(&mut self, word: &str) -> bool {
        let split = self.rest.trim_start().split_at_checked(word.len());
        let found = split.filter(|(next, _)| next.eq_ignore_ascii_case(word));
        found.inspect(|(_, rest)| self.rest = rest).is_some()
    }

    /// Consumes the next character if `convert` accepts it.
    fn parse_symbol<T>(&mut self, convert: fn(char) -> Option<T>) -> Option<T> {
        let mut symbols = self.rest.trim_start().chars();
        let value = convert(symbols.next()?)?;
        self.rest = symbols.as_str().trim_start_matches(VARIATION_SELECTORS);
        Some(value)
    }

    fn get_offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }
}

/// The byte-order mark counts as a separator, because a file saved on Windows may begin with one.
fn is_separator(symbol: char) -> bool {
    matches!(symbol, ',' | ';' | '\u{feff}') || symbol.is_whitespace()
}
