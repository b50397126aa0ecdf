//! Hero's made hand, and the cards that improve it to a straight or better.

use std::fmt;

use rs_poker::core::{CoreRank, Rank as Strength, SevenCardAccum};

use crate::{Card, Rank, Suit};

/// Hero's hand on the current street.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Holding {
    /// The best hand among hero's cards and the board.
    pub made: MadeHand,
    /// The unseen cards that improve hero's hand to a higher category, a straight or better; `None`
    /// except on the flop and the turn.
    ///
    /// A card that gives every player the same combination is not an out, regardless of hero's
    /// kicker. An out need not win, since it may also improve an opponent.
    pub outs: Option<Vec<Card>>,
}

/// The best hand among two to seven cards, without its kickers. A straight or flush carries its top
/// rank. It is displayed as `Pair of nines`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the variants are self-explanatory")]
pub enum MadeHand {
    HighCard(Rank),
    Pair(Rank),
    TwoPair(Rank, Rank),
    Trips(Rank),
    Straight(Rank),
    Flush(Rank),
    FullHouse(Rank, Rank),
    Quads(Rank),
    StraightFlush(Rank),
}

impl Holding {
    /// `visible_cards` are the opponents' face-up cards, which cannot be dealt.
    pub fn new(hero: [Card; 2], board: &[Card], visible_cards: &[Card]) -> Self {
        let cards = [&hero, board].concat();
        let outs = matches!(board.len(), 3 | 4).then(|| {
            Card::iter_deck()
                .filter(|card| !cards.contains(card) && !visible_cards.contains(card))
                .filter(|&card| is_out(card, hero, board))
                .collect()
        });
        Self { made: MadeHand::from_cards(&cards), outs }
    }
}

pub(super) fn is_out(card: Card, hero: [Card; 2], board: &[Card]) -> bool {
    let held = accumulate_cards(hero.iter().chain(board));
    let (before, after) = (held.rank().category(), (held + card.to_rs_poker()).rank().category());
    let board_plays = || {
        let next_board = [board, &[card]].concat();
        matches!(MadeHand::from_cards(&next_board), MadeHand::Quads(_))
            || is_playing_the_board(hero, &next_board)
    };
    after > before && after >= CoreRank::Straight && !board_plays()
}

/// Whether the board is complete and the hole cards do not improve it.
pub(super) fn is_playing_the_board(hole: [Card; 2], board: &[Card]) -> bool {
    board.len() == 5 && evaluate_cards(board) == evaluate_cards(&[&hole, board].concat())
}

/// `cards` must hold five to seven cards.
pub(crate) fn evaluate_cards(cards: &[Card]) -> Strength {
    accumulate_cards(cards).rank()
}

pub(super) fn accumulate_cards<'a>(cards: impl IntoIterator<Item = &'a Card>) -> SevenCardAccum {
    cards.into_iter().fold(SevenCardAccum::new(), |hand, card| hand + card.to_rs_poker())
}

impl Card {
    pub(crate) fn to_rs_poker(self) -> rs_poker::core::Card {
        rs_poker::core::Card::new((self.rank as u8).into(), (self.suit as u8).into())
    }
}

impl MadeHand {
    /// rs_poker returns the category but not the ranks that form it, so they are computed here.
    pub(super) fn from_cards(cards: &[Card]) -> Self {
        let count = |rank| cards.iter().filter(|card| card.rank == rank).count();
        let mut ranks = Rank::ALL;
        ranks.sort_by_key(|&rank| (count(rank), rank));
        let [.., second, first] = ranks;
        let flush = find_flush(cards).unwrap_or_default();
        let straight_flush = find_straight(&flush).map(Self::StraightFlush);
        let flush = flush.iter().map(|card| card.rank).max().map(Self::Flush);
        let run = flush.or(find_straight(cards).map(Self::Straight));
        straight_flush.unwrap_or(match (count(first), count(second), run) {
            (4.., _, _) => Self::Quads(first),
            (3, 2.., _) => Self::FullHouse(first, second),
            (_, _, Some(run)) => run,
            (3, _, _) => Self::Trips(first),
            (2, 2, _) => Self::TwoPair(first, second),
            (2, _, _) => Self::Pair(first),
            _ => Self::HighCard(first),
        })
    }
}

fn find_flush(cards: &[Card]) -> Option<Vec<Card>> {
    let of_suit = |suit| cards.iter().copied().filter(|card| card.suit == suit).collect::<Vec<_>>();
    Suit::ALL.into_iter().map(of_suit).find(|suited| suited.len() >= 5)
}

/// Returns the top rank of the highest straight.
pub(super) fn find_straight(cards: &[Card]) -> Option<Rank> {
    let ranks_from_low_ace = [&[Rank::Ace][..], &Rank::ALL].concat();
    let held = |rank: &Rank| cards.iter().any(|card| card.rank == *rank);
    ranks_from_low_ace.windows(5).rfind(|run| run.iter().all(held)).map(|run| run[4])
}

impl fmt::Display for MadeHand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = match *self {
            Self::HighCard(top) => format!("{} high", get_rank_name(top)),
            Self::Pair(rank) => format!("pair of {}", format_plural_rank(rank)),
            Self::TwoPair(high, low) => {
                format!("two pair, {} and {}", format_plural_rank(high), format_plural_rank(low))
            }
            Self::Trips(rank) => format!("three {}", format_plural_rank(rank)),
            Self::Straight(top) => format!("straight, {} high", get_rank_name(top)),
            Self::Flush(top) => format!("flush, {} high", get_rank_name(top)),
            Self::FullHouse(three, two) => {
                format!("{} full of {}", format_plural_rank(three), format_plural_rank(two))
            }
            Self::Quads(rank) => format!("four {}", format_plural_rank(rank)),
            Self::StraightFlush(Rank::Ace) => "royal flush".to_owned(),
            Self::StraightFlush(top) => format!("straight flush, {} high", get_rank_name(top)),
        };
        text[..1].make_ascii_uppercase();
        f.pad(&text)
    }
}

/// Formats the made hand.
impl fmt::Display for Holding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.made.fmt(f)
    }
}

pub(super) fn get_rank_name(rank: Rank) -> &'static str {
    const NAMES: [&str; 13] = [
        "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen",
        "king", "ace",
    ];
    NAMES[rank as usize]
}

pub(super) fn format_plural_rank(rank: Rank) -> String {
    format!("{}{}", get_rank_name(rank), if rank == Rank::Six { "es" } else { "s" })
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::seq::SliceRandom;

    use super::*;

    fn create_holding(hero: &str, board: &str, visible_cards: &str) -> Holding {
        let cards = |text| Card::parse_list(text).unwrap();
        Holding::new(cards(hero).try_into().unwrap(), &cards(board), &cards(visible_cards))
    }

    #[test]
    fn made_hands_are_named() {
        for (hero, board, name) in [
            ("AsQs", "", "Ace high"),
            ("9s9d", "", "Pair of nines"),
            ("AsQs", "9h5d6d9c", "Pair of nines"),
            ("As4s", "Ah4d2c2d9h", "Two pair, aces and fours"),
            ("6s6c", "6hKd2c", "Three sixes"),
            ("As2c", "3h4d5c5d5h", "Straight, five high"),
            ("As2c", "3h4d5c6d", "Straight, six high"),
            ("8h7h", "Kh9h2hTsJs", "Flush, king high"),
            ("Ks8s", "KhKd8h8d2c", "Kings full of eights"),
            ("2s2c", "2hKdKc9s9h", "Twos full of kings"),
            ("7s7c", "7h7dKsKhKd", "Four sevens"),
            ("Ah9h", "8h7h6h5hTs", "Straight flush, nine high"),
            ("AsKs", "QsJsTs", "Royal flush"),
        ] {
            assert_eq!(create_holding(hero, board, "").to_string(), name, "{hero} {board}");
        }
    }

    #[test]
    fn the_named_category_is_that_of_rs_poker() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut deck: Vec<Card> = Card::iter_deck().collect();
        for round in 0..30_000 {
            let (cards, _) = deck.partial_shuffle(&mut rng, 5 + round % 3);
            let category = match MadeHand::from_cards(cards) {
                MadeHand::HighCard(_) => CoreRank::HighCard,
                MadeHand::Pair(_) => CoreRank::OnePair,
                MadeHand::TwoPair(..) => CoreRank::TwoPair,
                MadeHand::Trips(_) => CoreRank::ThreeOfAKind,
                MadeHand::Straight(_) => CoreRank::Straight,
                MadeHand::Flush(_) => CoreRank::Flush,
                MadeHand::FullHouse(..) => CoreRank::FullHouse,
                MadeHand::Quads(_) => CoreRank::FourOfAKind,
                MadeHand::StraightFlush(_) => CoreRank::StraightFlush,
            };
            assert_eq!(category, evaluate_cards(cards).category(), "{cards:?}");
        }
    }

    #[test]
    fn outs_are_counted() {
        for (description, hero, board, visible_cards, outs) in [
            ("before the flop", "AsKs", "", "", None),
            ("on the river", "AsKs", "2s7s9dJc3h", "", None),
            ("a pair is no out", "AsKd", "2c7h9d", "", Some(0)),
            ("flush draw", "AsKs", "2s7s9d", "", Some(9)),
            ("two of its cards show", "AsKs", "2s7s9d", "QsJs", Some(7)),
            ("gutshot to the wheel", "Ah2c", "3d4s9h", "", Some(4)),
            ("open-ended and flush draw", "9h8h", "7h6h2c", "", Some(15)),
            ("a set on the flop", "9s9c", "9h5d2c", "", Some(7)),
            ("a set on the turn", "9s9c", "9h5d2cKs", "", Some(10)),
            ("a longer straight is the same category", "9h8c", "7d6s5c", "", Some(0)),
            ("a straight that draws to a flush", "9h8h", "7h6h5c", "", Some(9)),
            ("the board's straight", "AsAd", "5c6d7h8s", "", Some(0)),
            ("a straight above the board's", "Ts2d", "5c6d7h8s", "", Some(4)),
            ("the board's flush", "AsKd", "2h7h9hJh", "", Some(0)),
            ("the board's quads with a kicker", "As2d", "KhKdKc", "", Some(6)),
            ("the board's full house", "As2d", "KhKdKc5s", "", Some(6)),
        ] {
            assert_eq!(
                create_holding(hero, board, visible_cards).outs.map(|outs| outs.len()),
                outs,
                "{description}"
            );
        }
    }
}
