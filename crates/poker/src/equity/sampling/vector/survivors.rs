//! The deals in which hero is not yet beaten, compacted so that they fill whole registers again.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::lanes::Lanes;
use crate::equity::sampling::sampler::BATCH_SIZE;

const BYTES: usize = 32;
/// One byte per deal, with padding for a partly used last register.
type Row = [u8; BATCH_SIZE + BYTES];

/// For each 8-bit mask, the indices of its set bits, one per byte.
static SET_BITS: [u64; 256] = {
    let mut table = [0; 256];
    let mut set = 1_usize;
    while set < 256 {
        table[set] = table[set & (set - 1)] << 8 | set.trailing_zeros() as u64;
        set += 1;
    }
    table
};

pub(super) struct Survivors {
    /// One row for each drawn card.
    draws: Vec<Row>,
    outcomes: Row,
    pub count: usize,
}

impl Survivors {
    pub fn new(card_count: usize) -> Self {
        Self { draws: vec![[0; _]; card_count], outcomes: [0; _], count: 0 }
    }

    /// Appends those of 32 deals whose current outcome is not a loss.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn push_unbeaten(&mut self, draws: &[__m256i], [first, second]: [Lanes; 2]) {
        let outcomes = _mm256_packus_epi16(first.to_register(), second.to_register());
        let kept = _mm256_movemask_epi8(_mm256_cmpgt_epi8(outcomes, _mm256_setzero_si256()));
        let groups = kept.to_le_bytes();
        // A shuffle indexes bytes from the start of each half of the register.
        let [a, b, c, d] = groups.map(|group| SET_BITS[usize::from(group)].cast_signed());
        let upper = 0x0808_0808_0808_0808;
        let order = _mm256_setr_epi64x(a, b + upper, c, d + upper);
        let starts = groups.map(|group| {
            let start = self.count;
            self.count += group.count_ones() as usize;
            start
        });
        let rows = self.draws.iter_mut().zip(draws).chain([(&mut self.outcomes, &outcomes)]);
        for (row, &bytes) in rows {
            // SAFETY: both are 32 bytes, and any bits are valid in either.
            let packed: [[u8; 8]; 4] = unsafe { transmute(_mm256_shuffle_epi8(bytes, order)) };
            for (start, group) in starts.into_iter().zip(packed) {
                row[start..start + 8].copy_from_slice(&group);
            }
        }
    }

    /// Removes up to 32 deals, writes their `draws`, and returns their current outcomes. Unused
    /// lanes hold a loss.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn pop_deals(&mut self, draws: &mut [__m256i]) -> [Lanes; 2] {
        self.outcomes[self.count..self.count + BYTES].fill(0);
        self.count = self.count.saturating_sub(BYTES);
        let load = |row: &Row| {
            let mut bytes = [0; BYTES];
            bytes.copy_from_slice(&row[self.count..self.count + BYTES]);
            // SAFETY: both are 32 bytes, and any bits are valid in either.
            unsafe { transmute::<[u8; BYTES], __m256i>(bytes) }
        };
        draws.iter_mut().zip(&self.draws).for_each(|(output, row)| *output = load(row));
        let outcomes = load(&self.outcomes);
        let zero = _mm256_setzero_si256();
        [
            Lanes::new(_mm256_unpacklo_epi8(outcomes, zero)),
            Lanes::new(_mm256_unpackhi_epi8(outcomes, zero)),
        ]
    }
}
