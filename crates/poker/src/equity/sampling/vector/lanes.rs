//! Sixteen 16-bit integers in an AVX2 register, with operators.

use std::arch::x86_64::*;
use std::ops::{Add, BitAnd, BitOr, BitXor, Sub};

pub(super) const LANES: usize = 16;

/// One integer for each of sixteen deals. A comparison returns a mask: all ones (-1) or zero in
/// each lane.
///
/// Every constructor requires AVX2, so the existence of a value proves that AVX2 is available.
#[derive(Clone, Copy)]
pub(super) struct Lanes(__m256i);

macro_rules! operators {
    ($($operator:ident $method:ident $intrinsic:ident),*) => {$(
        impl $operator for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: a `Lanes` exists only where the processor has AVX2.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    )*};
}

operators!(
    Add add _mm256_add_epi16,
    Sub sub _mm256_sub_epi16,
    BitAnd bitand _mm256_and_si256,
    BitOr bitor _mm256_or_si256,
    BitXor bitxor _mm256_xor_si256
);

impl Lanes {
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn new(register: __m256i) -> Self {
        Self(register)
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn splat(value: u16) -> Self {
        Self(_mm256_set1_epi16(value.cast_signed()))
    }

    #[inline]
    pub fn to_register(self) -> __m256i {
        self.0
    }

    #[inline]
    pub fn to_array(self) -> [u16; LANES] {
        // SAFETY: both are 32 bytes, and any bits are valid in either.
        unsafe { std::mem::transmute(self.0) }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn shift_left<const BITS: i32>(self) -> Self {
        Self(_mm256_slli_epi16::<BITS>(self.0))
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn shift_right<const BITS: i32>(self) -> Self {
        Self(_mm256_srli_epi16::<BITS>(self.0))
    }

    /// Returns `self & !other`.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn and_not(self, other: Self) -> Self {
        Self(_mm256_andnot_si256(other.0, self.0))
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn max(self, other: Self) -> Self {
        Self(_mm256_max_epu16(self.0, other.0))
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn compare_equal(self, other: Self) -> Self {
        Self(_mm256_cmpeq_epi16(self.0, other.0))
    }

    /// Compares as signed integers.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn compare_greater(self, other: Self) -> Self {
        Self(_mm256_cmpgt_epi16(self.0, other.0))
    }

    /// Selects `if_set` in the lanes where this mask is set, and `if_clear` in the others.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn select(self, if_set: Self, if_clear: Self) -> Self {
        Self(_mm256_blendv_epi8(if_clear.0, if_set.0, self.0))
    }
}
