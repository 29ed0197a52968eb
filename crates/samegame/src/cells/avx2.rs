//! A 16×16 set in one AVX2 register.
//!
//! Nothing outside the crate can name the type, and `Position::run` hands it to a job only after
//! [`Avx2::is_active`]. That is what makes each intrinsic here safe.
#![expect(unsafe_code, reason = "a bot of one file has no library to wrap the intrinsics")]
#![allow(clippy::wildcard_imports, reason = "the intrinsics name themselves")]

use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{BitAnd, BitOr, BitXor};

use super::private::Sealed;
use super::{Cells, Small};

macro_rules! avx2 {
    ($intrinsics:expr) => {
        // SAFETY: the processor has AVX2, as the module's docs explain, and every transmutation
        // is between 32 bytes of plain integers.
        unsafe { $intrinsics }
    };
}

/// Up to 16×16 cells.
#[derive(Clone, Copy)]
pub struct Avx2(__m256i);

impl Avx2 {
    #[inline]
    pub(crate) fn is_active() -> bool {
        #[cfg(feature = "vector-path")]
        if !tilewright_simd::VectorPath::active().has_avx2() {
            return false;
        }
        is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("popcnt")
    }

    #[inline(always)]
    pub(crate) fn new(set: Small) -> Self {
        Self(avx2!(transmute::<Small, __m256i>(set)))
    }

    /// The number of cells in each 64-bit word, by Muła's table of nibbles.
    #[inline(always)]
    fn word_counts(self) -> __m256i {
        avx2!({
            let table = _mm256_broadcastsi128_si256(_mm_setr_epi8(
                0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4,
            ));
            let nibble = _mm256_set1_epi8(15);
            let low = _mm256_shuffle_epi8(table, _mm256_and_si256(self.0, nibble));
            let high = _mm256_and_si256(_mm256_srli_epi16(self.0, 4), nibble);
            let bytes = _mm256_add_epi8(low, _mm256_shuffle_epi8(table, high));
            _mm256_sad_epu8(bytes, _mm256_setzero_si256())
        })
    }
}

#[inline(always)]
fn sum_of_words(words: __m256i) -> u64 {
    avx2!({
        let two = _mm_add_epi64(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1));
        _mm_cvtsi128_si64(_mm_add_epi64(two, _mm_unpackhi_epi64(two, two))) as u64
    })
}

macro_rules! operators {
    ($($operator:ident $method:ident $intrinsic:ident),+) => {$(
        impl $operator for Avx2 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(avx2!($intrinsic(self.0, other.0)))
            }
        }
    )+};
}

operators!(
    BitAnd bitand _mm256_and_si256, BitOr bitor _mm256_or_si256, BitXor bitxor _mm256_xor_si256
);

impl Sealed for Avx2 {}

impl Cells for Avx2 {
    const SIDE: usize = 16;

    #[inline(always)]
    fn from_columns(column: impl Fn(usize) -> u32) -> Self {
        Self::new(Small::from_columns(column))
    }

    #[inline(always)]
    fn column(self, index: usize) -> u32 {
        avx2!(transmute::<__m256i, Small>(self.0)).column(index)
    }

    #[inline(always)]
    fn columns(self) -> u32 {
        let vacant = self.vacant_columns().0;
        avx2!({
            let high = _mm256_extracti128_si256(vacant, 1);
            _mm_movemask_epi8(_mm_packs_epi16(_mm256_castsi256_si128(vacant), high)) as u32 ^ 0xFFFF
        })
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        Self(avx2!(_mm256_andnot_si256(other.0, self.0)))
    }

    #[inline(always)]
    fn up(self) -> Self {
        Self(avx2!(_mm256_add_epi16(self.0, self.0)))
    }

    #[inline(always)]
    fn down(self) -> Self {
        Self(avx2!(_mm256_srli_epi16(self.0, 1)))
    }

    #[inline(always)]
    fn left(self) -> Self {
        Self(avx2!(_mm256_alignr_epi8(_mm256_permute2x128_si256(self.0, self.0, 0x81), self.0, 2)))
    }

    #[inline(always)]
    fn right(self) -> Self {
        Self(avx2!(_mm256_alignr_epi8(self.0, _mm256_permute2x128_si256(self.0, self.0, 0x08), 14)))
    }

    #[inline(always)]
    fn underneath(self) -> Self {
        Self(avx2!(_mm256_sub_epi16(self.0, _mm256_set1_epi16(1)))).without(self)
    }

    #[inline(always)]
    fn shadow(self) -> Self {
        let two = self | self.down();
        let four = two | Self(avx2!(_mm256_srli_epi16(two.0, 2)));
        let eight = four | Self(avx2!(_mm256_srli_epi16(four.0, 4)));
        eight | Self(avx2!(_mm256_srli_epi16(eight.0, 8)))
    }

    #[inline(always)]
    fn lowest(self) -> Self {
        self & Self(avx2!(_mm256_sub_epi16(_mm256_setzero_si256(), self.0)))
    }

    #[inline(always)]
    fn vacant_columns(self) -> Self {
        Self(avx2!(_mm256_cmpeq_epi16(self.0, _mm256_setzero_si256())))
    }

    #[inline(always)]
    fn in_column(self, index: usize) -> Self {
        self & Self(avx2!({
            let indices = _mm256_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
            _mm256_cmpeq_epi16(indices, _mm256_set1_epi16(index as i16))
        }))
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        avx2!(_mm256_testz_si256(self.0, self.0)) != 0
    }

    #[inline(always)]
    fn count(self) -> u32 {
        sum_of_words(self.word_counts()) as u32
    }

    #[inline(always)]
    fn count_four([a, b, c, d]: [Self; 4]) -> [u16; 4] {
        let sums = sum_of_words(avx2!(_mm256_or_si256(
            _mm256_or_si256(a.word_counts(), _mm256_slli_epi64(b.word_counts(), 16)),
            _mm256_or_si256(
                _mm256_slli_epi64(c.word_counts(), 32),
                _mm256_slli_epi64(d.word_counts(), 48),
            ),
        )));
        [sums as u16, (sums >> 16) as u16, (sums >> 32) as u16, (sums >> 48) as u16]
    }

    #[inline(always)]
    fn word(self, index: usize) -> u64 {
        avx2!(transmute::<__m256i, [u64; 4]>(self.0))[index]
    }

    #[inline(always)]
    fn vectorized<T>(code: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,popcnt")]
        fn enabled<T>(code: impl FnOnce() -> T) -> T {
            code()
        }
        avx2!(enabled(code))
    }
}
