//! Runs one generic algorithm with the widest instructions that this processor has.
//!
//! An algorithm is written against [`Isa`], and `dispatch!` compiles it once per instruction set
//! and picks one at run time. So the binary runs anywhere, and each back end defines only a few
//! primitives. Those need `unsafe`; the algorithms do not.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;

pub use portable::{BYTE_PER_BIT, Portable, transpose_bytes};
#[cfg(target_arch = "x86_64")]
pub use {avx2::Avx2, avx512::Avx512};

/// The number of words in a vector.
pub const WORDS: usize = 8;

/// An instruction set. A value is proof that the processor has it.
pub trait Isa: Copy {
    /// [`WORDS`] words.
    type Vector: Copy;

    /// Calls `kernel` with these instructions enabled. The closure, and whatever it calls that
    /// should use them, must be `#[inline(always)]`.
    fn run_kernel<R>(self, kernel: impl FnOnce() -> R) -> R;

    /// Bit `i` of the result is set if `block[i]` equals `byte`.
    fn eq_mask(self, block: &[u8; 64], byte: u8) -> u64;

    /// Transposes a 64×64 bit matrix: bit `c` of `rows[r]` becomes bit `r` of column `c`. Writes only
    /// as many groups of columns as `columns` has.
    #[inline(always)]
    fn transpose_bits(self, rows: &[u64; 64], columns: &mut [[u64; WORDS]]) {
        columns
            .iter_mut()
            .zip(portable::transpose_bits(*rows).as_chunks().0)
            .for_each(|(target, group)| *target = *group);
    }

    /// Reverses the order of all 512 bits, so the last word becomes the first.
    #[inline(always)]
    fn reverse_bits(self, words: [u64; WORDS]) -> [u64; WORDS] {
        std::array::from_fn(|index| words[WORDS - 1 - index].reverse_bits())
    }

    fn load_words(self, words: [u64; WORDS]) -> Self::Vector;

    /// The bitwise OR.
    fn or(self, left: Self::Vector, right: Self::Vector) -> Self::Vector;

    /// The bitwise AND.
    fn and(self, left: Self::Vector, right: Self::Vector) -> Self::Vector;

    /// `word << 1 | word >> 1` in every element.
    fn or_adjacent_bits(self, vector: Self::Vector) -> Self::Vector;

    /// Moves each word to the next element, and sets the first element to 0.
    fn shift_words_up(self, vector: Self::Vector) -> Self::Vector;

    /// Moves each word to the previous element, and sets the last element to 0.
    fn shift_words_down(self, vector: Self::Vector) -> Self::Vector;

    fn has_set_bit(self, vector: Self::Vector) -> bool;
}

/// The instruction set to use.
#[derive(Clone, Copy, Debug, Default)]
pub enum InstructionSet {
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon),
    #[default]
    Portable,
}

impl InstructionSet {
    /// Returns the instruction sets of this processor, fastest first.
    pub fn detect_all() -> impl Iterator<Item = Self> {
        let instruction_sets = [
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "aarch64")]
            Some(Self::Neon(neon::Neon)),
            Some(Self::Portable),
        ];
        instruction_sets.into_iter().flatten()
    }

    /// Returns the fastest instruction set of this processor. In a virtual machine, the first call
    /// can take longer than solving a sample.
    pub fn detect_best() -> Self {
        Self::detect_all().next().unwrap_or_default()
    }
}

/// Evaluates `$body` with `$isa` as the [`Isa`] that an [`InstructionSet`] names.
#[rustfmt::skip]
macro_rules! dispatch {
    ($choice:expr, |$isa:ident| $body:expr) => {{
        use $crate::simd::{self, Isa};
        match $choice {
            #[cfg(target_arch = "x86_64")]
            simd::InstructionSet::Avx512($isa) => Isa::run_kernel($isa, #[inline(always)] || $body),
            #[cfg(target_arch = "x86_64")]
            simd::InstructionSet::Avx2($isa) => Isa::run_kernel($isa, #[inline(always)] || $body),
            #[cfg(target_arch = "aarch64")]
            simd::InstructionSet::Neon($isa) => Isa::run_kernel($isa, || $body),
            simd::InstructionSet::Portable => { let $isa = simd::Portable; Isa::run_kernel($isa, || $body) }
        }
    }};
}
pub(crate) use dispatch;

#[cfg(test)]
mod tests {
    use super::{InstructionSet, Isa, WORDS, transpose_bytes};
    use crate::util::Random;
    use std::array::from_fn;

    /// Builds a word from the indices of its set bits.
    fn collect_bits(is_set: impl Fn(usize) -> bool) -> u64 {
        (0..64).filter(|&index| is_set(index)).map(|index| 1 << index).sum()
    }

    /// Reads `vector` one bit at a time.
    fn extract_words<I: Isa>(isa: I, vector: I::Vector) -> [u64; WORDS] {
        from_fn(|element| {
            collect_bits(|bit| {
                let mask = isa.load_words(from_fn(|index| u64::from(index == element) << bit));
                isa.has_set_bit(isa.and(vector, mask))
            })
        })
    }

    fn check_primitives(isa: impl Isa) {
        let mut random = Random::new(1);
        for _ in 0..500 {
            let bytes = random.next_u64().to_le_bytes();
            let block = from_fn(|_| bytes[random.next_below(3)]);
            assert_eq!(
                isa.eq_mask(&block, bytes[0]),
                collect_bits(|index| block[index] == bytes[0])
            );

            let rows: [u64; 64] = from_fn(|_| random.next_u64());
            let mut columns = vec![[0; WORDS]; random.next_in_range(1..=64 / WORDS)];
            isa.transpose_bits(&rows, &mut columns);
            for (column, &actual) in columns.as_flattened().iter().enumerate() {
                assert_eq!(actual, collect_bits(|row| rows[row] >> column & 1 == 1));
            }

            let [words, other_words]: [[u64; WORDS]; 2] =
                from_fn(|_| from_fn(|_| random.next_u64()));
            let reversed = from_fn(|index| {
                collect_bits(|bit| words[WORDS - 1 - index] >> (63 - bit) & 1 == 1)
            });
            assert_eq!(isa.reverse_bits(words), reversed);
            let mut transposed = words;
            transpose_bytes(&mut transposed);
            assert_eq!(
                transposed.map(u64::to_le_bytes),
                from_fn(|column| words.map(|word| word.to_le_bytes()[column]))
            );

            let vector = isa.load_words(words);
            let get_word = |index: usize| words.get(index).copied().unwrap_or(0);
            for (actual, expected) in [
                (vector, words),
                (
                    isa.or(vector, isa.load_words(other_words)),
                    from_fn(|index| words[index] | other_words[index]),
                ),
                (isa.or_adjacent_bits(vector), words.map(|word| word << 1 | word >> 1)),
                (isa.shift_words_up(vector), from_fn(|index| get_word(index.wrapping_sub(1)))),
                (isa.shift_words_down(vector), from_fn(|index| get_word(index + 1))),
            ] {
                assert_eq!(extract_words(isa, actual), expected);
            }
        }
    }

    #[test]
    fn every_instruction_set_matches_the_reference_loops() {
        for instruction_set in InstructionSet::detect_all() {
            dispatch!(instruction_set, |isa| check_primitives(isa));
        }
    }
}
