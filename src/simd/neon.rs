//! The primitives in NEON.

#![expect(unsafe_code, reason = "intrinsics can only be called unsafely")]
#![expect(clippy::undocumented_unsafe_blocks, reason = "one argument, on `Neon`, covers them all")]

use super::{Isa, WORDS};
use std::arch::aarch64::{
    uint64x2_t, vaddq_u64, vandq_u64, vceqq_u8, vdupq_n_u8, vdupq_n_u64, vextq_u64, vget_lane_u64,
    vld4q_u8, vmaxvq_u32, vorrq_u64, vreinterpret_u64_u8, vreinterpretq_u16_u8,
    vreinterpretq_u32_u64, vshrn_n_u16, vshrq_n_u64, vsriq_n_u8,
};
use std::mem::transmute;

/// Every `unsafe` block here is sound because the build's target has NEON, each load is unaligned
/// and reads exactly the array that it is given, and any bits are valid bytes.
#[derive(Clone, Copy, Debug)]
pub struct Neon;

impl Isa for Neon {
    /// Register `i` holds words `i` and `i + 4`, so that shifting the words shuffles only one.
    type Vector = [uint64x2_t; 4];

    fn run_kernel<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    #[inline(always)]
    fn eq_mask(self, block: &[u8; 64], byte: u8) -> u64 {
        unsafe {
            // The load puts bytes 4i to 4i + 3 in element i of four registers. Their four results are
            // packed into both nibbles of that element, and then one nibble of each element is kept.
            let deinterleaved = vld4q_u8(block.as_ptr());
            let byte = vdupq_n_u8(byte);
            let low =
                vsriq_n_u8::<1>(vceqq_u8(deinterleaved.1, byte), vceqq_u8(deinterleaved.0, byte));
            let high =
                vsriq_n_u8::<1>(vceqq_u8(deinterleaved.3, byte), vceqq_u8(deinterleaved.2, byte));
            let nibbles = vsriq_n_u8::<2>(high, low);
            let both = vreinterpretq_u16_u8(vsriq_n_u8::<4>(nibbles, nibbles));
            vget_lane_u64::<0>(vreinterpret_u64_u8(vshrn_n_u16::<4>(both)))
        }
    }

    #[inline(always)]
    fn load_words(self, words: [u64; WORDS]) -> Self::Vector {
        unsafe { transmute([0, 1, 2, 3].map(|i| [words[i], words[i + 4]])) }
    }

    #[inline(always)]
    fn or(self, left: Self::Vector, right: Self::Vector) -> Self::Vector {
        [0, 1, 2, 3].map(|i| unsafe { vorrq_u64(left[i], right[i]) })
    }

    #[inline(always)]
    fn and(self, left: Self::Vector, right: Self::Vector) -> Self::Vector {
        [0, 1, 2, 3].map(|i| unsafe { vandq_u64(left[i], right[i]) })
    }

    #[inline(always)]
    fn or_adjacent_bits(self, vector: Self::Vector) -> Self::Vector {
        vector.map(|words| unsafe { vorrq_u64(vaddq_u64(words, words), vshrq_n_u64::<1>(words)) })
    }

    #[inline(always)]
    fn shift_words_up(self, vector: Self::Vector) -> Self::Vector {
        [unsafe { vextq_u64::<1>(vdupq_n_u64(0), vector[3]) }, vector[0], vector[1], vector[2]]
    }

    #[inline(always)]
    fn shift_words_down(self, vector: Self::Vector) -> Self::Vector {
        [vector[1], vector[2], vector[3], unsafe { vextq_u64::<1>(vector[0], vdupq_n_u64(0)) }]
    }

    #[inline(always)]
    fn has_set_bit(self, vector: Self::Vector) -> bool {
        unsafe {
            let all = vorrq_u64(vorrq_u64(vector[0], vector[1]), vorrq_u64(vector[2], vector[3]));
            vmaxvq_u32(vreinterpretq_u32_u64(all)) != 0
        }
    }
}
