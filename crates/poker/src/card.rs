//! Playing cards and their two-letter names.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize, Serializer};

/// A card's rank, ordered from the two to the ace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "the variants are self-explanatory")]
pub enum Rank {
    Two,
    Three,
    Four,
    Five,
    Six,
    Seven,
    Eight,
    Nine,
    Ten,
    Jack,
    Queen,
    King,
    Ace,
}

impl Rank {
    /// From the two to the ace.
    pub const ALL: [Self; 13] = {
        use Rank::*;
        [Two, Three, Four, Five, Six, Seven, Eight, Nine, Ten, Jack, Queen, King, Ace]
    };

    /// Returns the rank's letter: `2` to `9`, `T`, `J`, `Q`, `K` or `A`.
    pub fn to_letter(self) -> char {
        char::from(b"23456789TJQKA"[self as usize])
    }

    /// Parses a rank's letter, in either case.
    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|rank| rank.to_letter() == letter.to_ascii_uppercase())
    }
}

/// A card's suit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the variants are self-explanatory")]
pub enum Suit {
    Spades,
    Clubs,
    Hearts,
    Diamonds,
}

impl Suit {
    /// Spades, clubs, hearts and diamonds.
    pub const ALL: [Self; 4] = [Self::Spades, Self::Clubs, Self::Hearts, Self::Diamonds];

    /// Returns `s`, `c`, `h` or `d`.
    pub fn to_letter(self) -> char {
        ['s', 'c', 'h', 'd'][self as usize]
    }

    /// Returns the suit's Unicode symbol.
    pub fn to_symbol(self) -> char {
        ['♠', '♣', '♥', '♦'][self as usize]
    }

    /// Parses a suit's letter, in either case, or its Unicode symbol.
    pub fn from_letter(letter: char) -> Option<Self> {
        match letter.to_ascii_lowercase() {
            's' | '♠' | '♤' => Some(Self::Spades),
            'c' | '♣' | '♧' => Some(Self::Clubs),
            'h' | '♥' | '♡' | '❤' => Some(Self::Hearts),
            'd' | '♦' | '♢' => Some(Self::Diamonds),
            _ => None,
        }
    }
}

/// Zero-width characters that may follow a pasted suit symbol, to select text or emoji presentation.
pub(crate) const VARIATION_SELECTORS: [char; 2] = ['\u{fe0e}', '\u{fe0f}'];

/// One of the 52 cards. It is written as rank and suit, such as `As` or `Td`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Card {
    /// The rank.
    pub rank: Rank,
    /// The suit.
    pub suit: Suit,
}

/// An error from parsing a card or a list of distinct cards.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CardError {
    /// The text that is not a card.
    #[error("`{0}` is not a card: expected a rank (2-9, T, J, Q, K, A) and a suit (s, h, d, c)")]
    Malformed(String),
    /// The card that occurs twice.
    #[error("the card {0} is given twice")]
    Repeated(Card),
}

impl Card {
    /// Iterates over the 52 cards, by rank and then by suit.
    pub fn iter_deck() -> impl Iterator<Item = Self> + Clone {
        Rank::ALL.into_iter().flat_map(|rank| Suit::ALL.map(|suit| Self { rank, suit }))
    }

    /// Formats `cards` with spaces between them: `As Qs`.
    pub fn format_list(cards: &[Self]) -> String {
        cards.iter().map(Self::to_string).collect::<Vec<_>>().join(" ")
    }

    /// Returns the first card that equals an earlier one.
    pub(crate) fn find_duplicate<'a>(cards: impl IntoIterator<Item = &'a Self>) -> Option<Self> {
        let mut seen = [[false; 4]; 13];
        let was_seen = |card: &Self| {
            std::mem::replace(&mut seen[card.rank as usize][card.suit as usize], true)
        };
        cards.into_iter().copied().find(was_seen)
    }

    /// Parses a list of distinct cards, such as `AsQs`, `as, qs` or `10♥ 9♥`.
    pub fn parse_list(text: &str) -> Result<Vec<Self>, CardError> {
        let text = text.replace("10", "T").replace(VARIATION_SELECTORS, "");
        let letters: Vec<char> = text.chars().filter(|&c| !c.is_whitespace() && c != ',').collect();
        let mut cards = Vec::new();
        for name in letters.chunks(2) {
            let card: Self = String::from_iter(name).parse()?;
            if cards.contains(&card) {
                return Err(CardError::Repeated(card));
            }
            cards.push(card);
        }
        Ok(cards)
    }
}

impl FromStr for Card {
    type Err = CardError;

    fn from_str(text: &str) -> Result<Self, CardError> {
        let name = text.trim().trim_end_matches(VARIATION_SELECTORS);
        let letters: Vec<char> = name.replace("10", "T").chars().collect();
        match letters[..] {
            [rank, suit] => Rank::from_letter(rank).zip(Suit::from_letter(suit)),
            _ => None,
        }
        .map(|(rank, suit)| Self { rank, suit })
        .ok_or_else(|| CardError::Malformed(text.to_owned()))
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.rank.to_letter(), self.suit.to_letter())
    }
}

impl fmt::Debug for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Card {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_card_round_trips_through_its_name() {
        assert_eq!(Card::iter_deck().count(), 52);
        for card in Card::iter_deck() {
            assert_eq!(card.to_string().parse(), Ok(card));
            let emoji = format!("{}{}\u{fe0f}", card.rank.to_letter(), card.suit.to_symbol());
            assert_eq!(emoji.parse(), Ok(card));
        }
    }

    #[test]
    fn parse_list_accepts_common_notations() {
        for text in ["AsTh", "as th", " AS, 10H ", "A♠10♥", "A♠\u{fe0f}T❤\u{fe0f}", "A♤ T♥\u{fe0e}"]
        {
            assert_eq!(format!("{:?}", Card::parse_list(text).unwrap()), "[As, Th]", "{text}");
        }
    }

    #[test]
    fn parse_list_error_names_the_invalid_card() {
        assert_eq!(Card::parse_list("AsQx"), Err(CardError::Malformed("Qx".into())));
        assert_eq!(Card::parse_list("AsQ"), Err(CardError::Malformed("Q".into())));
        assert_eq!(
            Card::parse_list("As as").unwrap_err().to_string(),
            "the card As is given twice"
        );
    }
}
