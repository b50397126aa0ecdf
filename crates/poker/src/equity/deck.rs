//! The compact representations of cards and card sets that the equity engines use.

use std::ops::{BitAnd, BitOr, Not};

use rs_poker::core::{SevenCardAccum, Suit, Value};

use crate::Card;

/// A card in rs_poker's representation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct CardCode(rs_poker::core::Card);

/// Indexed by [`CardCode::to_index`].
const DECK: [CardCode; CardCode::COUNT] = {
    let mut deck = [CardCode::new(0, 0); CardCode::COUNT];
    let mut index = 0;
    while index < deck.len() {
        deck[index] = CardCode::new(index as u8 / 4, index as u8 % 4);
        index += 1;
    }
    deck
};

impl CardCode {
    pub const COUNT: usize = 52;

    /// `rank` must be below 13, and `suit` below 4.
    pub const fn new(rank: u8, suit: u8) -> Self {
        let (value, suit) = (Value::values()[rank as usize], Suit::suits()[suit as usize]);
        Self(rs_poker::core::Card { value, suit })
    }

    /// Returns 4 * rank + suit.
    #[inline]
    pub fn to_index(self) -> usize {
        4 * usize::from(self.rank()) + usize::from(self.suit())
    }

    #[inline]
    pub fn rank(self) -> u8 {
        self.0.value as u8
    }

    #[inline]
    pub fn suit(self) -> u8 {
        self.0.suit as u8
    }
}

impl From<Card> for CardCode {
    fn from(card: Card) -> Self {
        Self(card.to_rs_poker())
    }
}

/// Returns `hand` with `cards` added.
#[inline]
pub(super) fn add_cards(hand: SevenCardAccum, cards: &[CardCode]) -> SevenCardAccum {
    cards.iter().fold(hand, |hand, card| hand + card.0)
}

/// Returns the strength of five to seven cards as a positive number; a higher one wins.
#[inline]
pub(super) fn compute_score(hand: SevenCardAccum) -> u16 {
    let strength = hand.rank();
    (strength.category() as u16 + 1) << 12 | strength.value_bits()
}

/// Returns the binomial coefficient: the number of ways to choose `count` of `total` cards.
pub(super) fn count_combinations(total: usize, count: usize) -> f64 {
    (0..count).map(|index| (total - index) as f64 / (index + 1) as f64).product()
}

pub(super) type Board = (SevenCardAccum, CardSet);

/// Calls `visit` with `board` completed by each combination of `undealt_count` cards from `deck`.
pub(super) fn for_each_board<E>(
    board: Board,
    deck: &[CardCode],
    undealt_count: usize,
    visit: &mut impl FnMut(Board) -> Result<(), E>,
) -> Result<(), E> {
    let add_card = |card| (add_cards(board.0, &[card]), board.1 | CardSet::from_cards(&[card]));
    match undealt_count {
        0 => visit(board),
        1 => deck.iter().try_for_each(|&card| visit(add_card(card))),
        _ => (deck.iter().enumerate()).try_for_each(|(index, &card)| {
            for_each_board(add_card(card), &deck[index + 1..], undealt_count - 1, visit)
        }),
    }
}

/// A set of cards, with one bit for each [`CardCode::to_index`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct CardSet(u64);

const FIRST_SUIT: u64 = 0x1_1111_1111_1111;

impl CardSet {
    #[inline]
    pub fn from_cards(cards: &[CardCode]) -> Self {
        Self(cards.iter().fold(0, |bits, card| bits | 1 << card.to_index()))
    }

    /// Iterates over the sets of the four cards of each rank.
    pub fn iter_ranks() -> impl Iterator<Item = Self> {
        (0..13).map(|rank| Self(0xF << (4 * rank)))
    }

    /// Iterates over the sets of the thirteen cards of each suit.
    pub fn iter_suits() -> impl Iterator<Item = Self> {
        (0..4).map(|suit| Self(FIRST_SUIT << suit))
    }

    #[inline]
    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Returns the number of cards of each rank, packed into four bits each.
    #[inline]
    pub fn count_by_rank(self) -> u64 {
        (0..4).map(|suit| self.0 >> suit & FIRST_SUIT).sum()
    }

    /// Returns the lowest and the highest card, which are equal in a set of one.
    #[inline]
    pub fn get_first_and_last(self) -> Option<[CardCode; 2]> {
        let last = self.0.checked_ilog2()?;
        Some([self.0.trailing_zeros(), last].map(|index| DECK[index as usize]))
    }

    /// Lists the cards that are not in the set, by ascending rank.
    pub fn list_complement(self) -> Vec<CardCode> {
        DECK.into_iter().filter(|&card| !self.overlaps(Self::from_cards(&[card]))).collect()
    }
}

impl BitOr for CardSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for CardSet {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for CardSet {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(!self.0 & ((1 << CardCode::COUNT) - 1))
    }
}
