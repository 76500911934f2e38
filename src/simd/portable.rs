//! The primitives in plain Rust, for any processor.

use super::{Isa, WORDS};
use std::array::from_fn;

/// Byte `i` of entry `n` is all ones if bit `i` of `n` is set.
pub static BYTE_PER_BIT: [u64; 256] = {
    let mut table = [0; 256];
    let mut n = 1;
    while n < 256 {
        table[n] = table[n / 2] << 8 | if n % 2 == 1 { 0xFF } else { 0 };
        n += 1;
    }
    table
};

/// Uses only the instructions that every processor of the target has.
#[derive(Clone, Copy)]
pub struct Portable;

impl Isa for Portable {
    type Vector = [u64; WORDS];

    #[inline(always)]
    fn run_kernel<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    #[inline(always)]
    fn eq_mask(self, block: &[u8; 64], byte: u8) -> u64 {
        let flags: [u8; 64] = from_fn(|i| u8::from(block[i] == byte));
        // The product gathers the low bits of eight bytes in the top byte.
        let gather = |eight| u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        flags.as_chunks().0.iter().rfold(0, |mask, &eight| mask << 8 | gather(eight))
    }

    #[inline(always)]
    fn load_words(self, words: [u64; WORDS]) -> Self::Vector {
        words
    }

    #[inline(always)]
    fn or(self, left: Self::Vector, right: Self::Vector) -> Self::Vector {
        from_fn(|element| left[element] | right[element])
    }

    #[inline(always)]
    fn and(self, left: Self::Vector, right: Self::Vector) -> Self::Vector {
        from_fn(|element| left[element] & right[element])
    }

    #[inline(always)]
    fn or_adjacent_bits(self, vector: Self::Vector) -> Self::Vector {
        from_fn(|element| vector[element] << 1 | vector[element] >> 1)
    }

    #[inline(always)]
    fn shift_words_up(self, vector: Self::Vector) -> Self::Vector {
        from_fn(|element| if element > 0 { vector[element - 1] } else { 0 })
    }

    #[inline(always)]
    fn shift_words_down(self, vector: Self::Vector) -> Self::Vector {
        from_fn(|element| if element + 1 < WORDS { vector[element + 1] } else { 0 })
    }

    #[inline(always)]
    fn has_set_bit(self, vector: Self::Vector) -> bool {
        vector.iter().fold(0, |bits, word| bits | word) != 0
    }
}

/// Transposes a 64×64 bit matrix by exchanging blocks. Exchanging the top right and the bottom left quarter leaves four
/// 32×32 blocks to transpose, and all four are done together by the next step:
///
/// ```text
/// A B  →  A C      for blocks with sides 32, 16, 8, 4, 2 and 1
/// C D     B D
/// ```
#[inline(always)]
pub fn transpose_bits(mut words: [u64; 64]) -> [u64; 64] {
    exchange_blocks::<32, 32>(&mut words);
    exchange_blocks::<16, 16>(&mut words);
    exchange_blocks::<8, 8>(&mut words);
    exchange_blocks::<4, 4>(&mut words);
    exchange_blocks::<2, 2>(&mut words);
    exchange_blocks::<1, 1>(&mut words);
    words
}

/// Transposes an 8×8 matrix of bytes, in the same way as [`transpose_bits`].
#[inline(always)]
pub fn transpose_bytes(rows: &mut [u64; 8]) {
    exchange_blocks::<4, 32>(rows);
    exchange_blocks::<2, 16>(rows);
    exchange_blocks::<1, 8>(rows);
}

/// Does one step of a transposition, on blocks of `ROWS` words and `BITS` bits.
#[inline(always)]
fn exchange_blocks<const ROWS: usize, const BITS: usize>(words: &mut [u64]) {
    // The low half of each group of `2 * BITS` bits: 0x5555…, 0x3333…, 0x0F0F… and so on.
    let mask = u64::MAX / ((1 << BITS) + 1);
    for [top, bottom] in words.as_chunks_mut::<ROWS>().0.as_chunks_mut().0 {
        for (top, bottom) in top.iter_mut().zip(bottom) {
            let difference = (*top >> BITS ^ *bottom) & mask;
            *top ^= difference << BITS;
            *bottom ^= difference;
        }
    }
}
