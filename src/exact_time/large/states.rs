//! The states of the [frontier DP](super::frontier_dp), and the hash table that merges equal ones.

#![expect(clippy::cast_possible_truncation, reason = "casts extract bit fields from packed words")]

use super::prices::CELL_VALUE;
use std::cmp::Reverse;

/// The number of a frontier edge, from 1 to [`MAX_FRONTIER_WIDTH`], or one of the sentinels
/// [`UNUSED`] and [`ENDPOINT`].
pub type FrontierSlot = u8;

/// The maximum number of edges in [`Mates`].
pub const MAX_FRONTIER_WIDTH: FrontierSlot = 25;
/// The mate of an edge that the walk does not use.
pub const UNUSED: FrontierSlot = 0;
/// The mate of an edge whose path fragment ends at the head or the goal.
pub const ENDPOINT: FrontierSlot = 31;

/// For each frontier edge, a five-bit field with its *mate*: the other end of its path fragment.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Mates(u128);

/// The lowest bit of each slot's field in [`Mates`], or 0 for a slot value that is not an edge.
static FIELD_LOW_BITS: [u128; 32] = {
    let mut low_bits = [0; 32];
    let mut slot = 1;
    while slot <= MAX_FRONTIER_WIDTH as usize {
        low_bits[slot] = 1 << (5 * (slot - 1));
        slot += 1;
    }
    low_bits
};

impl Mates {
    /// The sentinel for a complete walk: the head is connected to the goal, and no other path
    /// fragment remains.
    pub const COMPLETE: Self = Self(u128::MAX);

    /// Returns the mate of `slot`, and resets it to [`UNUSED`].
    pub fn take_mate(&mut self, slot: FrontierSlot) -> FrontierSlot {
        let mate = (self.0 >> (5 * (slot - 1))) as FrontierSlot % 32;
        self.set_mate(slot, UNUSED);
        mate
    }

    /// Returns a copy in which `first_slot` and `second_slot` are the ends of one path fragment.
    pub fn with_pair(mut self, first_slot: FrontierSlot, second_slot: FrontierSlot) -> Self {
        self.set_mate(first_slot, second_slot);
        self.set_mate(second_slot, first_slot);
        self
    }

    fn set_mate(&mut self, slot: FrontierSlot, mate: FrontierSlot) {
        let low_bit = FIELD_LOW_BITS[usize::from(slot % 32)];
        self.0 = (self.0 & !(low_bit * 31)) | (low_bit * u128::from(mate));
    }
}

/// The set of partial walks that have the same `mates`.
#[derive(Clone, Copy)]
pub struct State {
    pub mates: Mates,
    /// The total price of the used frontier edges, for the processed cells.
    pub price_sum: i32,
    /// The number of cells in the longest partial walk.
    pub max_cell_count: i32,
    /// Bit `i` is set if a partial walk has `max_cell_count - 2 * i` cells. All cell counts in a
    /// state have the same parity.
    pub length_mask: u64,
}

impl State {
    /// The state before the first step.
    pub const INITIAL: Self =
        Self { mates: Mates(0), price_sum: 0, max_cell_count: 0, length_mask: 1 };

    /// Returns true if one of the partial walks has exactly `cell_count` cells.
    pub fn has_cell_count(&self, cell_count: i32) -> bool {
        u32::try_from(self.max_cell_count - cell_count).is_ok_and(|difference| {
            difference % 2 == 0 && self.length_mask.unbounded_shr(difference / 2) & 1 == 1
        })
    }

    /// Returns the total score of the processed cells for the longest partial walk.
    fn compute_score(&self) -> i64 {
        i64::from(self.max_cell_count * CELL_VALUE + self.price_sum)
    }

    /// Keeps only the partial walks with a score of at least `min_score` and fewer than
    /// `target_cell_count` cells. Returns `None` if none remains.
    pub fn prune_lengths(mut self, min_score: i64, target_cell_count: i32) -> Option<Self> {
        let slack = u64::try_from(self.compute_score() - min_score).ok()?;
        let max_bit_index = slack / (2 * u64::from(CELL_VALUE.unsigned_abs()));
        self.length_mask &= u64::MAX >> 63_u64.saturating_sub(max_bit_index);
        if self.max_cell_count >= target_cell_count {
            let shift = (self.length_mask & !1).lowest_one()?;
            self.length_mask >>= shift;
            self.max_cell_count -= 2 * shift.cast_signed();
        }
        Some(self)
    }
}

/// The states that a step produces, keyed by their mates.
#[derive(Default)]
pub struct StateTable {
    states: Vec<State>,
    /// A hash table with open addressing. Each bucket is an index into `states` plus 1, or 0 if
    /// empty.
    buckets: Vec<u32>,
    /// True if a merge shifted a set bit out of a [`State::length_mask`].
    has_mask_overflow: bool,
}

impl StateTable {
    /// Clears the table, and sizes it for the successors of `predecessor_count` states.
    pub fn clear_and_reserve(&mut self, predecessor_count: usize) {
        self.states.clear();
        self.buckets.clear();
        // A state has at most four successors, except the initial state, which has seven.
        self.buckets.resize((4 * predecessor_count + 4).next_power_of_two(), 0);
        self.has_mask_overflow = false;
    }

    /// Inserts `state`, or merges its lengths into the existing state with the same mates.
    pub fn insert(&mut self, state: State) {
        const HASH_MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;
        let key = state.mates.0;
        let folded_key = key as u64 ^ ((key >> 64) as u64).wrapping_mul(HASH_MULTIPLIER);
        let hash = (folded_key ^ folded_key >> 29).wrapping_mul(HASH_MULTIPLIER);
        let mut bucket_index = (hash >> (64 - self.buckets.len().trailing_zeros())) as usize;
        while let Some(state_index) = self.buckets[bucket_index].checked_sub(1) {
            let existing = &mut self.states[state_index as usize];
            if existing.mates == state.mates {
                let (longer, shorter) = if existing.max_cell_count < state.max_cell_count {
                    (state, *existing)
                } else {
                    (*existing, state)
                };
                let shift = longer.max_cell_count.abs_diff(shorter.max_cell_count) / 2;
                self.has_mask_overflow |= shift > shorter.length_mask.leading_zeros();
                let length_mask = longer.length_mask | shorter.length_mask.unbounded_shl(shift);
                *existing = State { length_mask, ..longer };
                return;
            }
            bucket_index = (bucket_index + 1) & (self.buckets.len() - 1);
        }
        self.states.push(state);
        self.buckets[bucket_index] = self.states.len() as u32;
    }

    /// Returns true if the table has at most `max_states` states, and no length mask overflowed.
    pub fn is_exact_within(&self, max_states: usize) -> bool {
        self.states.len() <= max_states && !self.has_mask_overflow
    }

    /// Replaces the contents of `layer` with the `max_states` states that have the highest scores.
    pub fn move_best_states(&mut self, max_states: usize, layer: &mut Vec<State>) {
        if self.states.len() > max_states {
            self.states
                .select_nth_unstable_by_key(max_states, |state| Reverse(state.compute_score()));
            self.states.truncate(max_states);
        }
        std::mem::swap(&mut self.states, layer);
    }
}
