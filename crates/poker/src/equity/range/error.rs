//! The errors from parsing a range, with their position in the text.

use std::fmt;
use std::ops::Range as Span;

use crate::Card;

/// The maximum number of characters quoted from a token, and from each side of it.
const MAX_QUOTED: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum SyntaxError {
    #[error(
        "is not a hand: expected a form such as `QQ+`, `77-TT`, `A2s+`, `AhKh`, `15%` or `random`"
    )]
    Hand,
    #[error("is a pair, which takes no `s` or `o`")]
    SuitedPair,
    #[error("has the card {0} twice")]
    Repeated(Card),
    #[error("is not a span: expected a form such as `77-TT`, `KJs-K9s` or `T9s-65s`")]
    Span,
    #[error(
        "has an invalid weight: expected 0 to 1, such as `0.5`, or a percentage, such as `50%`"
    )]
    Weight,
    #[error("is not a percentage of hands: expected 0% to 100%, such as `15%` or `5%-20%`")]
    Percent,
    #[error("may have a decimal comma: write a point, or put a space after the comma")]
    DecimalComma,
    #[error("the range holds no hand")]
    Empty,
}

/// An error from parsing a range. It is displayed as the cause, followed by the text with the token
/// underlined.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct RangeError {
    before: String,
    token: String,
    after: String,
    cause: SyntaxError,
}

impl RangeError {
    /// Whether the text is valid but contains no hand.
    pub fn is_empty(&self) -> bool {
        self.cause == SyntaxError::Empty
    }

    pub(super) fn new(text: &str, token: Span<usize>, cause: SyntaxError) -> Self {
        // Line breaks and tabs would misalign the underline.
        let replace_controls = |part: &str| part.replace(char::is_control, " ");
        let (before, after) =
            (replace_controls(&text[..token.start]), replace_controls(&text[token.end..]));
        Self { before, token: replace_controls(&text[token]), after, cause }
    }
}

impl fmt::Display for RangeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { before, token, after, cause } = self;
        if *cause == SyntaxError::Empty {
            return cause.fmt(f);
        }
        let offset = before.chars().count();
        let before: String = before.chars().skip(offset.saturating_sub(MAX_QUOTED)).collect();
        let underline = "^".repeat(token.chars().count().min(MAX_QUOTED));
        writeln!(f, "`{token:.MAX_QUOTED$}` at column {} {cause}", offset + 1)?;
        writeln!(f, "  {before}{token:.MAX_QUOTED$}{after:.MAX_QUOTED$}")?;
        write!(f, "  {}{underline}", " ".repeat(offset.min(MAX_QUOTED)))
    }
}
