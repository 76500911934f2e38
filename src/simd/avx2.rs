//! The primitives in AVX2.

#![expect(unsafe_code, reason = "instructions beyond the baseline can only be called unsafely")]
#![expect(clippy::undocumented_unsafe_blocks, reason = "one argument, on `Avx2`, covers them all")]

use super::{Isa, WORDS};
use std::arch::is_x86_feature_detected as has;
use std::arch::x86_64::{
    __m256i, _mm256_and_si256, _mm256_blend_epi16, _mm256_blend_epi32, _mm256_cmpeq_epi8,
    _mm256_loadu_si256, _mm256_movemask_epi8, _mm256_or_si256, _mm256_permute2x128_si256,
    _mm256_permute4x64_epi64, _mm256_set1_epi8, _mm256_set1_epi64x, _mm256_setzero_si256,
    _mm256_slli_epi64, _mm256_srli_epi64, _mm256_storeu2_m128i, _mm256_testz_si256,
    _mm256_unpackhi_epi64, _mm256_unpacklo_epi64, _mm256_xor_si256,
};
use std::array::from_fn;
use std::mem::transmute;

/// Every `unsafe` block here is sound because only [`Self::detect`] makes this value, each load
/// and store is unaligned and stays inside the array that it is given, and any bits are a valid word.
#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

impl Avx2 {
    /// Returns a value if this processor has the instructions.
    pub fn detect() -> Option<Self> {
        (has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt")).then_some(Self(()))
    }
}

impl Isa for Avx2 {
    /// The even and the odd elements, so that a shift by one element shuffles only one half.
    type Vector = [__m256i; 2];

    #[inline(always)]
    fn run_kernel<R>(self, kernel: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn run_with_features<R>(kernel: impl FnOnce() -> R) -> R {
            kernel()
        }
        unsafe { run_with_features(kernel) }
    }

    #[inline(always)]
    fn eq_mask(self, block: &[u8; 64], byte: u8) -> u64 {
        unsafe {
            let byte = _mm256_set1_epi8(byte.cast_signed());
            let low = _mm256_cmpeq_epi8(_mm256_loadu_si256(block[..32].as_ptr().cast()), byte);
            let high = _mm256_cmpeq_epi8(_mm256_loadu_si256(block[32..].as_ptr().cast()), byte);
            u64::from(_mm256_movemask_epi8(low).cast_unsigned())
                | u64::from(_mm256_movemask_epi8(high).cast_unsigned()) << 32
        }
    }

    /// Does the steps of [`super::portable::transpose_bits`] on vectors of four rows.
    #[inline(always)]
    fn transpose_bits(self, rows: &[u64; 64], columns: &mut [[u64; WORDS]]) {
        unsafe {
            let mut vectors = [_mm256_setzero_si256(); 16];
            for index in 0..8 {
                let top = _mm256_loadu_si256(rows[4 * index..][..4].as_ptr().cast());
                let bottom = _mm256_loadu_si256(rows[4 * index + 32..][..4].as_ptr().cast());
                [vectors[index], vectors[index + 8]] = exchange_blocks::<32>(top, bottom);
            }
            for index in [0, 1, 2, 3, 8, 9, 10, 11] {
                [vectors[index], vectors[index + 4]] =
                    exchange_blocks::<16>(vectors[index], vectors[index + 4]);
            }
            for index in [0, 1, 4, 5, 8, 9, 12, 13] {
                [vectors[index], vectors[index + 2]] =
                    exchange_blocks::<8>(vectors[index], vectors[index + 2]);
            }
            for (&[top, bottom], output) in vectors.as_chunks().0.iter().zip(columns) {
                // The rows that the last two steps combine are in one vector, so they are shuffled:
                // 0123 4567, then 0145 2367, then 0246 1357, and back.
                let [top, bottom] = exchange_blocks::<4>(top, bottom);
                let [top, bottom] = exchange_halves(top, bottom);
                let [top, bottom] = exchange_blocks::<2>(top, bottom);
                let [top, bottom] = exchange_words(top, bottom);
                let [top, bottom] = exchange_blocks::<1>(top, bottom);
                let [top, bottom] = exchange_words(top, bottom);
                // A second `exchange_halves` would compile to slower shuffles than these stores.
                let words = output.as_mut_ptr();
                _mm256_storeu2_m128i(words.add(4).cast(), words.cast(), top);
                _mm256_storeu2_m128i(words.add(6).cast(), words.add(2).cast(), bottom);
            }
        }
    }

    #[inline(always)]
    fn reverse_bits(self, words: [u64; WORDS]) -> [u64; WORDS] {
        unsafe {
            // The compiler vectorises `reverse_bits` well, but not together with the word order.
            let [first, second]: [__m256i; 2] =
                transmute(from_fn::<u64, WORDS, _>(|index| words[index].reverse_bits()));
            transmute([
                _mm256_permute4x64_epi64::<0b00_01_10_11>(second),
                _mm256_permute4x64_epi64::<0b00_01_10_11>(first),
            ])
        }
    }

    #[inline(always)]
    fn load_words(self, words: [u64; WORDS]) -> Self::Vector {
        unsafe {
            let even = [words[0], words[2], words[4], words[6]];
            let odd = [words[1], words[3], words[5], words[7]];
            [_mm256_loadu_si256(even.as_ptr().cast()), _mm256_loadu_si256(odd.as_ptr().cast())]
        }
    }

    #[inline(always)]
    fn or(self, left: Self::Vector, right: Self::Vector) -> Self::Vector {
        unsafe { [_mm256_or_si256(left[0], right[0]), _mm256_or_si256(left[1], right[1])] }
    }

    #[inline(always)]
    fn and(self, left: Self::Vector, right: Self::Vector) -> Self::Vector {
        unsafe { [_mm256_and_si256(left[0], right[0]), _mm256_and_si256(left[1], right[1])] }
    }

    #[inline(always)]
    fn or_adjacent_bits(self, vector: Self::Vector) -> Self::Vector {
        unsafe {
            self.or(
                [_mm256_slli_epi64::<1>(vector[0]), _mm256_slli_epi64::<1>(vector[1])],
                [_mm256_srli_epi64::<1>(vector[0]), _mm256_srli_epi64::<1>(vector[1])],
            )
        }
    }

    #[inline(always)]
    fn shift_words_up(self, vector: Self::Vector) -> Self::Vector {
        unsafe {
            let moved = _mm256_permute4x64_epi64::<0b10_01_00_00>(vector[1]);
            [_mm256_blend_epi32::<0b0000_0011>(moved, _mm256_setzero_si256()), vector[0]]
        }
    }

    #[inline(always)]
    fn shift_words_down(self, vector: Self::Vector) -> Self::Vector {
        unsafe {
            let moved = _mm256_permute4x64_epi64::<0b11_11_10_01>(vector[0]);
            [vector[1], _mm256_blend_epi32::<0b1100_0000>(moved, _mm256_setzero_si256())]
        }
    }

    #[inline(always)]
    fn has_set_bit(self, vector: Self::Vector) -> bool {
        unsafe {
            let both = _mm256_or_si256(vector[0], vector[1]);
            _mm256_testz_si256(both, both) == 0
        }
    }
}

/// Exchanges the high `SIDE` bits of each block in `top` with the low `SIDE` bits in `bottom`.
#[inline(always)]
unsafe fn exchange_blocks<const SIDE: i32>(top: __m256i, bottom: __m256i) -> [__m256i; 2] {
    unsafe {
        let shifted_top = _mm256_srli_epi64::<SIDE>(top);
        let shifted_bottom = _mm256_slli_epi64::<SIDE>(bottom);
        match SIDE {
            32 => [
                _mm256_blend_epi32::<0xAA>(top, shifted_bottom),
                _mm256_blend_epi32::<0xAA>(shifted_top, bottom),
            ],
            16 => [
                _mm256_blend_epi16::<0xAA>(top, shifted_bottom),
                _mm256_blend_epi16::<0xAA>(shifted_top, bottom),
            ],
            _ => {
                let mask = _mm256_set1_epi64x((u64::MAX / ((1 << SIDE) + 1)).cast_signed());
                let difference = _mm256_and_si256(_mm256_xor_si256(shifted_top, bottom), mask);
                [
                    _mm256_xor_si256(top, _mm256_slli_epi64::<SIDE>(difference)),
                    _mm256_xor_si256(bottom, difference),
                ]
            }
        }
    }
}

/// Exchanges the high half of `top` with the low half of `bottom`.
#[inline(always)]
unsafe fn exchange_halves(top: __m256i, bottom: __m256i) -> [__m256i; 2] {
    unsafe {
        [
            _mm256_permute2x128_si256::<0x20>(top, bottom),
            _mm256_permute2x128_si256::<0x31>(top, bottom),
        ]
    }
}

/// Exchanges the odd words of `top` with the even words of `bottom`.
#[inline(always)]
unsafe fn exchange_words(top: __m256i, bottom: __m256i) -> [__m256i; 2] {
    unsafe { [_mm256_unpacklo_epi64(top, bottom), _mm256_unpackhi_epi64(top, bottom)] }
}
