//! The [parity](crate::exact_time::parity) prune, generalised to the modulus that a maze's
//! corridors impose.
//!
//! Maze generators put junctions on a lattice. If the length of every corridor between two
//! junctions is a multiple of `g`, a walk moves on a chessboard of `g`×`g` squares, and its length
//! is constant modulo `2g`:
//!
//! ```text
//! S . + . +
//! . X . X .       g = 2: walks take 6, 10, 14 ... moves, and never 8
//! + . + . D
//! ```
//!
//! An endpoint in the middle of a corridor allows two remainders, so there is no simple formula.
//! Instead a search collects the remainders of all non-backtracking walks that never return to an
//! earlier block. Those include the self-avoiding walks, so the result is valid for any modulus.

use super::{CellIndex, Region};
use crate::maze::Direction;

/// The possible lengths of a walk, modulo `modulus`.
pub struct RemainderSet {
    pub modulus: usize,
    /// Bit `r` is set if the remainder `r` is possible.
    mask: u64,
}

impl RemainderSet {
    /// Returns true if the set contains `move_count % self.modulus`.
    pub fn is_feasible(&self, move_count: usize) -> bool {
        self.mask >> (move_count % self.modulus) & 1 == 1
    }
}

impl Region {
    /// Returns the possible remainders of walk lengths, or `None` if the corridors impose no
    /// modulus greater than 2. The goal must be reachable.
    pub fn find_remainders(&mut self) -> Option<RemainderSet> {
        // Ranks decrease towards the goal. They are even at the endpoints and the articulation
        // points, and odd at other cells.
        let mut ranks = vec![0; self.grid_len()];
        let mut rank = 0;
        self.retain_block_chain_with(|entry, exit, block_cells| {
            for &cell_index in block_cells {
                ranks[cell_index] = rank + 1;
            }
            ranks[exit] = rank;
            rank += 2;
            ranks[entry] = rank;
        });
        let spacing = Some(self.compute_lattice_spacing(&ranks)).filter(|&spacing| spacing > 1)?;
        // A mask holds 64 remainders, so a spacing above 32 is replaced by one of its divisors.
        let modulus = 2 * (2..=32).rev().find(|&divisor| spacing.is_multiple_of(divisor))?;

        // For each cell and direction, the remainders with which a walk can take that edge.
        let mut edge_masks = vec![[0_u64; 4]; self.grid_len()];
        let mut worklist = vec![(self.head, None, 1)];
        let mut goal_mask = 0;
        while let Some((cell_index, reverse_direction, mask)) = worklist.pop() {
            goal_mask |= if cell_index == self.goal { mask } else { 0 };
            for (direction, neighbour) in self.iter_neighbours(cell_index) {
                let new_bits = mask & !edge_masks[cell_index][direction as usize];
                if new_bits != 0
                    && Some(direction) != reverse_direction
                    && ranks[neighbour] <= ranks[cell_index]
                {
                    edge_masks[cell_index][direction as usize] |= new_bits;
                    let rotated_bits =
                        (new_bits << 1 | new_bits >> (modulus - 1)) & u64::MAX >> (64 - modulus);
                    worklist.push((neighbour, Some(direction.opposite()), rotated_bits));
                }
            }
        }
        Some(RemainderSet { modulus, mask: goal_mask })
    }

    /// Returns the greatest common divisor of the lengths of the corridors between junctions inside
    /// blocks, or 0 if there is no such corridor.
    fn compute_lattice_spacing(&self, ranks: &[usize]) -> usize {
        let iter_block_neighbours = |cell_index: CellIndex| {
            self.iter_neighbours(cell_index)
                .filter(move |&(_, neighbour)| ranks[neighbour] == ranks[cell_index])
        };
        let is_junction = |cell_index| iter_block_neighbours(cell_index).count() > 2;
        let measure_corridor = |(mut direction, mut cell_index): (Direction, CellIndex)| {
            let mut length = 1;
            while iter_block_neighbours(cell_index).count() == 2 {
                (direction, cell_index) = iter_block_neighbours(cell_index)
                    .find(|&(next_direction, _)| next_direction != direction.opposite())?;
                length += 1;
            }
            is_junction(cell_index).then_some(length)
        };
        let junctions = self.as_slice().iter().filter(|&&cell_index| is_junction(cell_index));
        junctions
            .flat_map(|&junction| iter_block_neighbours(junction).filter_map(measure_corridor))
            .try_fold(0, |spacing, length| {
                Some(compute_gcd(spacing, length)).filter(|&divisor| divisor > 1)
            })
            .unwrap_or(1)
    }
}

fn compute_gcd(dividend: usize, divisor: usize) -> usize {
    if divisor == 0 { dividend } else { compute_gcd(divisor, dividend % divisor) }
}
