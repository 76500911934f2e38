//! Sets of cells and of edges, as bitboards.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// A set of cells in `WORD_COUNT` words. The bit index of a cell is `STRIDE * row + column + 1`.
/// Each row's first bit is a wall, so a shift by one never moves a cell into another row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Bitboard<const WORD_COUNT: usize, const STRIDE: usize>([u64; WORD_COUNT]);

impl<const WORD_COUNT: usize, const STRIDE: usize> Bitboard<WORD_COUNT, STRIDE> {
    pub const EMPTY: Self = Self([0; WORD_COUNT]);
    pub const ROW_COUNT: usize = 64 * WORD_COUNT / STRIDE;

    /// The cells of one chessboard colour.
    pub const DARK_MASK: Self = {
        let mut words = [0; WORD_COUNT];
        let mut bit_index = 0;
        while bit_index < 64 * WORD_COUNT {
            let colour = (bit_index / STRIDE + bit_index % STRIDE) as u64 % 2;
            words[bit_index / 64] |= colour << (bit_index % 64);
            bit_index += 1;
        }
        Self(words)
    };

    /// Creates a bitboard that holds `bits`, shifted left by `bit_offset`.
    pub fn from_shifted_bits(bit_offset: usize, bits: u64) -> Self {
        let shifted_bits = u128::from(bits) << (bit_offset % 64);
        #[expect(clippy::cast_possible_truncation, reason = "the u128 is split into two words")]
        Self(from_fn(|word_index| match word_index.wrapping_sub(bit_offset / 64) {
            0 => shifted_bits as u64,
            1 => (shifted_bits >> 64) as u64,
            _ => 0,
        }))
    }

    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |union, word| union | word) == 0
    }

    pub fn count_ones(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Returns only the lowest set bit, or the empty set if `self` is empty.
    pub fn isolate_lowest_one(self) -> Self {
        let mut mask = u64::MAX;
        Self(from_fn(|word_index| {
            let word = self.0[word_index] & mask;
            mask = if word == 0 { mask } else { 0 };
            word.isolate_lowest_one()
        }))
    }

    pub fn find_neighbours(self) -> Self {
        self << 1 | self >> 1 | self << STRIDE | self >> STRIDE
    }

    /// Returns the cells with at least two neighbours in `self`, and those with at least three.
    pub fn find_shared_neighbours(self) -> [Self; 2] {
        let (left, right, above, below) = (self << 1, self >> 1, self << STRIDE, self >> STRIDE);
        [
            left & right | above & below | (left | right) & (above | below),
            left & right & (above | below) | above & below & (left | right),
        ]
    }

    /// Applies `transform` repeatedly until the set no longer changes, and returns that set.
    pub fn iterate_to_fixed_point(mut self, transform: impl Fn(Self) -> Self) -> Self {
        loop {
            // The loop's exit branch is hard to predict. For one word, two extra calls of
            // `transform` cost less than a branch misprediction.
            if WORD_COUNT == 1 {
                self = transform(transform(self));
            }
            let transformed = transform(self);
            if (transformed ^ self).is_empty() {
                return self;
            }
            self = transformed;
        }
    }
}

/// Implements an operator trait for [`Bitboard`], given an expression for each word of the result.
macro_rules! impl_operator {
    (
        $trait:path,
        $method:ident($receiver:ident $(, $operand:ident: $type:ty)?),
        |$index:ident| $word:expr
    ) => {
        impl<const WORD_COUNT: usize, const STRIDE: usize> $trait for Bitboard<WORD_COUNT, STRIDE> {
            type Output = Self;

            fn $method($receiver $(, $operand: $type)?) -> Self {
                Self(from_fn(|$index| $word))
            }
        }
    };
}

impl_operator!(Not, not(self), |index| !self.0[index]);
impl_operator!(BitAnd, bitand(self, other: Self), |index| self.0[index] & other.0[index]);
impl_operator!(BitOr, bitor(self, other: Self), |index| self.0[index] | other.0[index]);
impl_operator!(BitXor, bitxor(self, other: Self), |index| self.0[index] ^ other.0[index]);
impl_operator!(Shl<usize>, shl(self, shift: usize), |index| {
    self.0[index] << shift | if index > 0 { self.0[index - 1] >> (64 - shift) } else { 0 }
});
impl_operator!(Shr<usize>, shr(self, shift: usize), |index| {
    self.0[index] >> shift
        | if index + 1 < WORD_COUNT { self.0[index + 1] << (64 - shift) } else { 0 }
});

/// A set of edges. Each edge is stored as the bit of its left or upper cell.
#[derive(Clone, Copy)]
pub struct EdgeBitboard<const WORD_COUNT: usize, const STRIDE: usize> {
    pub horizontal: Bitboard<WORD_COUNT, STRIDE>,
    pub vertical: Bitboard<WORD_COUNT, STRIDE>,
}

impl<const WORD_COUNT: usize, const STRIDE: usize> EdgeBitboard<WORD_COUNT, STRIDE> {
    pub const EMPTY: Self = Self { horizontal: Bitboard::EMPTY, vertical: Bitboard::EMPTY };

    /// Creates the set of all edges that join two adjacent members of `cells`.
    pub fn from_cells(cells: Bitboard<WORD_COUNT, STRIDE>) -> Self {
        Self { horizontal: cells & cells >> 1, vertical: cells & cells >> STRIDE }
    }

    pub fn intersects(self, other: Self) -> bool {
        !(self.horizontal & other.horizontal | self.vertical & other.vertical).is_empty()
    }

    pub fn toggle_edges(&mut self, edges: Self) {
        *self = Self {
            horizontal: self.horizontal ^ edges.horizontal,
            vertical: self.vertical ^ edges.vertical,
        };
    }
}
