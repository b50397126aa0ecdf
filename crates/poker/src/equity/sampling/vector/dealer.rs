//! Deals 32 deals in parallel, with one byte per card and no rejection sampling.

use std::arch::x86_64::*;
use std::array;
use std::ops::Range;

use rand::RngExt;
use rand::seq::SliceRandom;

use super::evaluator::CardLanes;
use super::lanes::Lanes;
use crate::equity::deck::CardCode;
use crate::equity::sampling::sampler::Rng;
use crate::equity::tally::MAX_OPPONENTS;

/// The cards of hero, of the opponents and of the board.
pub(super) const MAX_CARDS: usize = 2 + 2 * MAX_OPPONENTS + 5;

pub(super) struct Dealer {
    generator: Sfc64,
    /// The deck in four rows of sixteen bytes, encoded by [`encode_card`].
    deck: [__m256i; 4],
    size: usize,
    /// For each drawn card, its index in the remaining deck, minus one.
    pub draws: [__m256i; MAX_CARDS],
}

impl Dealer {
    /// Sixteen random bits select two indices in the deck, with a bias of up to 4% for some pairs.
    /// Shuffling `deck` here makes every deal equally likely nevertheless.
    #[target_feature(enable = "avx2")]
    pub fn new(deck: &mut [CardCode], rng: &mut Rng) -> Self {
        deck.shuffle(rng);
        let row = |row: usize| {
            build_shuffle_table(|index| {
                deck.get(16 * row + index).map_or(0, |&card| encode_card(card))
            })
        };
        Self {
            generator: Sfc64::new(rng),
            deck: array::from_fn(row),
            size: deck.len(),
            draws: [_mm256_setzero_si256(); MAX_CARDS],
        }
    }

    /// Draws the cards in the index range `cards` for each deal, and keeps the earlier draws.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn draw_indices(&mut self, cards: Range<usize>) {
        for (card, pair) in cards.clone().step_by(2).zip(self.draws[cards].chunks_mut(2)) {
            for (output, position) in
                pair.iter_mut().zip(self.generator.generate_bytes_below(self.size - card))
            {
                *output = _mm256_sub_epi8(position, _mm256_set1_epi8(1));
            }
        }
    }

    /// Writes the drawn `cards` to the same indices of `first` and `second`, which hold sixteen
    /// deals each.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn write_cards(
        &self,
        cards: Range<usize>,
        first: &mut [CardLanes],
        second: &mut [CardLanes],
    ) {
        for card in cards {
            // Reinserting each earlier card increments every position at or after its own.
            let mut position = _mm256_add_epi8(self.draws[card], _mm256_set1_epi8(1));
            for &earlier in self.draws[..card].iter().rev() {
                position = _mm256_sub_epi8(position, _mm256_cmpgt_epi8(position, earlier));
            }
            [first[card], second[card]] = unpack_cards(self.look_up_cards(position));
        }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn look_up_cards(&self, positions: __m256i) -> __m256i {
        let row = |row: usize| _mm256_shuffle_epi8(self.deck[row], positions);
        // A blend selects by the top bit of each byte.
        let (odd_row, later_row) =
            (_mm256_slli_epi16::<3>(positions), _mm256_slli_epi16::<2>(positions));
        let earlier = _mm256_blendv_epi8(row(0), row(1), odd_row);
        _mm256_blendv_epi8(earlier, _mm256_blendv_epi8(row(2), row(3), odd_row), later_row)
    }
}

/// Returns `card` in every lane.
#[target_feature(enable = "avx2")]
pub(super) fn broadcast_card(card: CardCode) -> CardLanes {
    unpack_cards(_mm256_set1_epi8(encode_card(card).cast_signed()))[0]
}

fn encode_card(card: CardCode) -> u8 {
    card.suit() << 4 | card.rank()
}

/// Widens 32 cards from bytes to lanes.
#[inline]
#[target_feature(enable = "avx2")]
fn unpack_cards(bytes: __m256i) -> [CardLanes; 2] {
    let suits = _mm256_and_si256(_mm256_srli_epi16::<4>(bytes), _mm256_set1_epi8(3));
    let (ranks, suits) = (expand_to_bits(bytes), expand_to_bits(_mm256_slli_epi16::<2>(suits)));
    [CardLanes { rank: ranks[0], suit: suits[0] }, CardLanes { rank: ranks[1], suit: suits[1] }]
}

/// Returns `1 << n` for each byte, where `n` is its low four bits.
#[inline]
#[target_feature(enable = "avx2")]
fn expand_to_bits(bytes: __m256i) -> [Lanes; 2] {
    let one_to_128 = 0x8040_2010_0804_0201_u64.cast_signed();
    let low = _mm256_shuffle_epi8(_mm256_setr_epi64x(one_to_128, 0, one_to_128, 0), bytes);
    let high = _mm256_shuffle_epi8(_mm256_setr_epi64x(0, one_to_128, 0, one_to_128), bytes);
    [Lanes::new(_mm256_unpacklo_epi8(low, high)), Lanes::new(_mm256_unpackhi_epi8(low, high))]
}

/// Builds a lookup table for a byte shuffle: sixteen bytes, repeated in both halves of the register.
#[target_feature(enable = "avx2")]
fn build_shuffle_table(entry: impl Fn(usize) -> u8) -> __m256i {
    let half = |start: usize| i64::from_le_bytes(array::from_fn(|index| entry(start + index)));
    _mm256_setr_epi64x(half(0), half(8), half(0), half(8))
}

/// Four streams of Chris Doty-Humphrey's SFC64 generator, which needs no multiplication.
struct Sfc64([__m256i; 4]);

impl Sfc64 {
    #[target_feature(enable = "avx2")]
    fn new(rng: &mut Rng) -> Self {
        let word = |_| _mm256_setr_epi64x(rng.random(), rng.random(), rng.random(), rng.random());
        Self(array::from_fn(word))
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn generate_bits(&mut self) -> __m256i {
        let [a, b, c, counter] = self.0;
        let output = _mm256_add_epi64(_mm256_add_epi64(a, b), counter);
        let rotated = _mm256_or_si256(_mm256_slli_epi64::<24>(c), _mm256_srli_epi64::<40>(c));
        self.0 = [
            _mm256_xor_si256(b, _mm256_srli_epi64::<11>(b)),
            _mm256_add_epi64(c, _mm256_slli_epi64::<3>(c)),
            _mm256_add_epi64(rotated, output),
            _mm256_add_epi64(counter, _mm256_set1_epi64x(1)),
        ];
        output
    }

    /// Returns 32 random bytes below `bound`, and 32 below `bound - 1`.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn generate_bytes_below(&mut self, bound: usize) -> [__m256i; 2] {
        let (low, high) = (self.generate_bits(), self.generate_bits());
        let (bound, next) = (_mm256_set1_epi16(bound as i16), _mm256_set1_epi16(bound as i16 - 1));
        let scaled = |low, high, bound| {
            _mm256_packus_epi16(_mm256_mulhi_epu16(low, bound), _mm256_mulhi_epu16(high, bound))
        };
        // The fractional part of the first product is the second random number.
        let rest = |bits| _mm256_mullo_epi16(bits, bound);
        [scaled(low, high, bound), scaled(rest(low), rest(high), next)]
    }
}
