//! Seeded random numbers (`SplitMix64`) that are the same on every platform.

use std::ops::RangeInclusive;

/// A pseudorandom number generator.
#[derive(Clone, Debug)]
pub struct Random(u64);

impl Random {
    /// Creates a generator from `seed`.
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// Returns 64 random bits.
    pub fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    /// Returns a number in `0..bound`. `bound` must be from 1 to 2³².
    pub fn next_below(&mut self, bound: usize) -> usize {
        (((self.next_u64() >> 32) * bound as u64) >> 32) as usize
    }

    /// Returns a number in `range`, which must not be empty.
    pub fn next_in_range(&mut self, range: RangeInclusive<usize>) -> usize {
        range.start() + self.next_below(range.end() - range.start() + 1)
    }

    /// Returns true with probability `percent / 100`.
    pub fn next_bool(&mut self, percent: usize) -> bool {
        self.next_below(100) < percent
    }

    /// Returns a random element of `items`, or `None` if `items` is empty.
    pub fn choose<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.next_below(items.len())).copied()
    }
}
