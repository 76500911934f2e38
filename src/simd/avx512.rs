//! The primitives in AVX-512.

#![expect(unsafe_code, reason = "instructions beyond the baseline can only be called unsafely")]
#![expect(
    clippy::undocumented_unsafe_blocks,
    reason = "one argument, on `Avx512`, covers them all"
)]

use super::{Avx2, Isa, WORDS};
use std::arch::is_x86_feature_detected as has;
use std::arch::x86_64::{
    __m512i, _mm512_alignr_epi64, _mm512_and_si512, _mm512_cmpeq_epi8_mask, _mm512_loadu_si512,
    _mm512_or_si512, _mm512_set1_epi8, _mm512_setzero_si512, _mm512_slli_epi64, _mm512_srli_epi64,
    _mm512_test_epi64_mask,
};

/// Every `unsafe` block here is sound because only [`Self::detect`] makes this value, and each
/// load is unaligned and reads exactly the array that it is given.
#[derive(Clone, Copy, Debug)]
pub struct Avx512(Avx2);

impl Avx512 {
    /// Returns a value if this processor has the instructions.
    pub fn detect() -> Option<Self> {
        Avx2::detect().filter(|_| has!("avx512bw") && has!("avx512vl")).map(Self)
    }
}

impl Isa for Avx512 {
    type Vector = __m512i;

    #[inline(always)]
    fn run_kernel<R>(self, kernel: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512bw,avx512vl,bmi1,bmi2,popcnt")]
        fn run_with_features<R>(kernel: impl FnOnce() -> R) -> R {
            kernel()
        }
        unsafe { run_with_features(kernel) }
    }

    #[inline(always)]
    fn eq_mask(self, block: &[u8; 64], byte: u8) -> u64 {
        unsafe {
            let bytes = _mm512_loadu_si512(block.as_ptr().cast());
            _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8(byte.cast_signed()))
        }
    }

    #[inline(always)]
    fn transpose_bits(self, rows: &[u64; 64], columns: &mut [[u64; WORDS]]) {
        self.0.transpose_bits(rows, columns);
    }

    #[inline(always)]
    fn reverse_bits(self, words: [u64; WORDS]) -> [u64; WORDS] {
        self.0.reverse_bits(words)
    }

    #[inline(always)]
    fn load_words(self, words: [u64; WORDS]) -> Self::Vector {
        unsafe { _mm512_loadu_si512(words.as_ptr().cast()) }
    }

    #[inline(always)]
    fn or(self, left: Self::Vector, right: Self::Vector) -> Self::Vector {
        unsafe { _mm512_or_si512(left, right) }
    }

    #[inline(always)]
    fn and(self, left: Self::Vector, right: Self::Vector) -> Self::Vector {
        unsafe { _mm512_and_si512(left, right) }
    }

    #[inline(always)]
    fn or_adjacent_bits(self, vector: Self::Vector) -> Self::Vector {
        unsafe { _mm512_or_si512(_mm512_slli_epi64::<1>(vector), _mm512_srli_epi64::<1>(vector)) }
    }

    #[inline(always)]
    fn shift_words_up(self, vector: Self::Vector) -> Self::Vector {
        unsafe { _mm512_alignr_epi64::<7>(vector, _mm512_setzero_si512()) }
    }

    #[inline(always)]
    fn shift_words_down(self, vector: Self::Vector) -> Self::Vector {
        unsafe { _mm512_alignr_epi64::<1>(_mm512_setzero_si512(), vector) }
    }

    #[inline(always)]
    fn has_set_bit(self, vector: Self::Vector) -> bool {
        unsafe { _mm512_test_epi64_mask(vector, vector) != 0 }
    }
}
