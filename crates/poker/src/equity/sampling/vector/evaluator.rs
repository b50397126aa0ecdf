//! Evaluates sixteen seven-card hands in parallel, without lookup tables or branches.
//!
//! A rank set has bit 0 for the two and bit 12 for the ace. Comparing two sets of equal size as
//! integers gives their poker order.

use super::lanes::Lanes;

/// The hand categories, in the three bits above a rank set. High card and one pair both use 0, and
/// differ in their set of paired ranks.
const TWO_PAIR: u16 = 1 << 13;
const TRIPS: u16 = 2 << 13;
const STRAIGHT: u16 = 3 << 13;
const FLUSH: u16 = 4 << 13;
const FULL_HOUSE: u16 = 5 << 13;
const QUADS: u16 = 6 << 13;
// A straight flush is STRAIGHT | FLUSH.

/// One card for each deal.
#[derive(Clone, Copy)]
pub(super) struct CardLanes {
    /// A rank set with one element.
    pub rank: Lanes,
    /// A 1 in the suit's 4-bit field, so that summing cards counts each suit.
    pub suit: Lanes,
}

/// A board, or a board with hole cards, for each deal.
#[derive(Clone, Copy)]
pub(super) struct HandLanes {
    /// The ranks that are held at least once, twice, three times and four times.
    held: [Lanes; 4],
    /// The suit that has at least three cards on the board, or 0.
    flush_suit: Lanes,
    flush_ranks: Lanes,
    flush_cards: Lanes,
}

/// The strength of each deal's hand. `main` is the primary key, and compares as a signed integer.
#[derive(Clone, Copy)]
pub(super) struct StrengthLanes {
    pub main: Lanes,
    /// The ranks from which the kickers, or the five cards of a flush, are taken.
    candidates: Lanes,
    /// The ranks, from the lowest kicker up, that `main` does not use.
    kicker_mask: Lanes,
}

impl StrengthLanes {
    /// Returns the kickers of `other` that break a tie in `main` with this hand, as an integer.
    ///
    /// A rank below this hand's lowest kicker cannot beat it, so the exact kickers of `other` need
    /// not be extracted. That saves a quarter of the work per opponent.
    #[inline]
    pub fn mask_kickers_of(self, other: Self) -> Lanes {
        other.candidates & self.kicker_mask
    }
}

impl HandLanes {
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn from_board(cards: &[CardLanes; 5]) -> Self {
        // A counter that starts at 5 sets its top bit at the third card.
        let counts = cards.iter().fold(Lanes::splat(0x5555), |counts, card| counts + card.suit);
        let flush_suit = counts.shift_right::<3>() & Lanes::splat(0x1111);
        let zero = Lanes::splat(0);
        let mut board = Self { held: [zero; 4], flush_suit, flush_ranks: zero, flush_cards: zero };
        for &card in cards {
            board = board.add_card(card);
        }
        board
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn add_card(self, CardLanes { rank, suit }: CardLanes) -> Self {
        let [once, twice, thrice, four] = self.held;
        let suited = suit.compare_equal(self.flush_suit);
        Self {
            held: [once | rank, twice | once & rank, thrice | twice & rank, four | thrice & rank],
            flush_suit: self.flush_suit,
            flush_ranks: self.flush_ranks | rank & suited,
            flush_cards: self.flush_cards - suited,
        }
    }

    /// Evaluates this board with two hole cards.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn evaluate_with(self, [first, second]: [CardLanes; 2]) -> StrengthLanes {
        let hands = self.add_card(first).add_card(second);
        let RankMatches { main, ranks, kicker_mask, is_full_house } = hands.evaluate_rank_matches();
        let flush = hands.flush_cards.compare_greater(Lanes::splat(4));
        let run_ranks = flush.select(hands.flush_ranks, hands.held[0]);
        let (straight, is_straight) = find_straight(run_ranks);
        // Adding a mask subtracts 1, so these lines clear the lowest rank only where the mask is set.
        let six = run_ranks & (run_ranks + hands.flush_cards.compare_greater(Lanes::splat(6)));
        let five = six & (six + hands.flush_cards.compare_greater(Lanes::splat(5)));
        let kicker_mask = flush.select(fill_from_lowest(five), kicker_mask.and_not(ranks));
        // Five distinct ranks leave too few cards for a full house or quads, so a straight or flush
        // always takes precedence.
        let run = straight & is_straight | flush & Lanes::splat(FLUSH);
        StrengthLanes {
            main: main.max(run) ^ Lanes::splat(0x8000),
            candidates: is_full_house.select(hands.held[1], run_ranks),
            kicker_mask: kicker_mask.and_not(is_straight),
        }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn evaluate_rank_matches(self) -> RankMatches {
        let [once, twice, thrice, four] = self.held;
        let (upper_pairs, upper_trips) = (clear_lowest(twice), clear_lowest(thrice));
        let (two_pair, trips, quads) =
            (mask_non_empty(upper_pairs), mask_non_empty(thrice), mask_non_empty(four));
        let full_house = two_pair & trips;

        let best_pairs = twice ^ (twice ^ upper_pairs) & mask_non_empty(clear_lowest(upper_pairs));
        let best_trips = upper_trips.max(thrice ^ upper_trips);
        let ranks = quads.select(four, trips.select(best_trips, best_pairs));
        let category = (two_pair & Lanes::splat(TWO_PAIR))
            .max(trips & Lanes::splat(TRIPS))
            .max(full_house & Lanes::splat(FULL_HOUSE))
            .max(quads & Lanes::splat(QUADS));

        // Two pair, a full house and quads use one more rank. The other categories drop two cards.
        let is_full_house = full_house.and_not(quads);
        let rest = is_full_house.select(twice, once).and_not(ranks);
        let one_kicker =
            Lanes::splat(u16::MAX).and_not(fill_below_highest(rest).shift_right::<1>());
        let more_kickers = fill_from_lowest(clear_lowest(clear_lowest(rest)));
        let kicker_mask = (two_pair | quads).select(one_kicker, more_kickers);
        RankMatches { main: category | ranks, ranks, kicker_mask, is_full_house }
    }
}

/// The strength of a hand, ignoring straights and flushes.
struct RankMatches {
    /// The category combined with `ranks`.
    main: Lanes,
    /// The ranks that make the category.
    ranks: Lanes,
    /// The lowest kicker and all ranks above it.
    kicker_mask: Lanes,
    is_full_house: Lanes,
}

/// Returns the straight category with its deciding rank, and a mask of the lanes that hold a straight.
#[inline]
#[target_feature(enable = "avx2")]
fn find_straight(ranks: Lanes) -> (Lanes, Lanes) {
    let with_low_ace = ranks.shift_left::<1>() | ranks.shift_right::<12>();
    let two_in_a_row = with_low_ace & with_low_ace.shift_right::<1>();
    let starts = two_in_a_row & two_in_a_row.shift_right::<2>() & with_low_ace.shift_right::<4>();
    // Seven cards contain at most one run, so its start positions are adjacent.
    (starts.and_not(starts.shift_right::<1>()) | Lanes::splat(STRAIGHT), mask_non_empty(starts))
}

/// Sets the lowest set bit and every bit above it.
#[inline]
#[target_feature(enable = "avx2")]
fn fill_from_lowest(ranks: Lanes) -> Lanes {
    ranks | (Lanes::splat(0) - ranks)
}

/// Returns a mask of the lanes that are not empty.
#[inline]
#[target_feature(enable = "avx2")]
fn mask_non_empty(ranks: Lanes) -> Lanes {
    ranks.compare_greater(Lanes::splat(0))
}

#[inline]
#[target_feature(enable = "avx2")]
fn clear_lowest(ranks: Lanes) -> Lanes {
    ranks & (ranks - Lanes::splat(1))
}

/// Sets the highest set bit and every bit below it.
#[inline]
#[target_feature(enable = "avx2")]
fn fill_below_highest(ranks: Lanes) -> Lanes {
    let ranks = ranks | ranks.shift_right::<1>();
    let ranks = ranks | ranks.shift_right::<2>();
    let ranks = ranks | ranks.shift_right::<4>();
    ranks | ranks.shift_right::<8>()
}
