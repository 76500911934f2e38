//! The chain of blocks between the head and the goal, and the bound from its colours.
//!
//! **Blocks.** A *block*, or biconnected component, is a maximal set of cells that stays connected
//! when any one is removed. The *chain* is the path from the head to the goal in the block-cut
//! tree. A walk that entered any other block would have to leave through the same cell, so only the
//! chain is kept:
//!
//! ```text
//!          ( )           blocks outside the chain are removed
//!           |
//! head ( A )•( B )•( C ) goal
//! ```
//!
//! **Colours.** The walk crosses each block of the chain once, between two known cells, and
//! alternates chessboard colours. The less frequent colour of each block bounds the number of moves
//! in that block.
//!
//! Both steps take time linear in the number of remaining cells.

use super::{CellIndex, INFINITY, Region};
use crate::maze::Direction;

impl Region {
    /// Removes the cells outside the chain of blocks, and returns an upper bound on the move count
    /// of any walk. The goal must be reachable.
    pub fn retain_block_chain(&mut self) -> usize {
        let mut max_moves = 0;
        self.retain_block_chain_with(|entry, exit, block_cells| {
            max_moves += compute_colour_bound(entry, exit, block_cells);
        });
        max_moves
    }

    /// Removes the cells outside the chain of blocks, and calls `visit_block` for each block of the
    /// chain, from the goal to the head. Its arguments are the block's entry, the block's exit, and
    /// all the block's cells except the entry.
    pub fn retain_block_chain_with(
        &mut self,
        mut visit_block: impl FnMut(CellIndex, CellIndex, &[CellIndex]),
    ) {
        // Tarjan's algorithm. A cell's low link is the earliest discovery time that its subtree
        // reaches.
        let mut discovery_times = self.take_scratch_buffer(0);
        let mut low_links = self.take_scratch_buffer(1);
        let mut dfs_stack = Vec::with_capacity(self.len);
        dfs_stack.push((self.head, Direction::ALL.iter()));
        let mut cell_stack = Vec::with_capacity(self.len);
        let mut excluded_cells = Vec::new();
        let mut discovery_time = 0;
        let mut exit = self.goal;
        discovery_times[self.head] = 0;
        low_links[self.head] = 0;
        while let Some((cell_index, directions)) = dfs_stack.last_mut() {
            let cell_index = *cell_index;
            if let Some(&direction) = directions.next() {
                let neighbour = self.get_neighbour(cell_index, direction);
                if self.contains(neighbour) && discovery_times[neighbour] == INFINITY {
                    discovery_time += 1;
                    discovery_times[neighbour] = discovery_time;
                    low_links[neighbour] = discovery_time;
                    cell_stack.push(neighbour);
                    dfs_stack.push((neighbour, Direction::ALL.iter()));
                } else if self.contains(neighbour) {
                    low_links[cell_index] = low_links[cell_index].min(discovery_times[neighbour]);
                }
                continue;
            }
            dfs_stack.pop();
            let Some(&(parent, _)) = dfs_stack.last() else { break };
            low_links[parent] = low_links[parent].min(low_links[cell_index]);
            if low_links[cell_index] >= discovery_times[parent] {
                let subtree_time = discovery_times[cell_index];
                let block_start =
                    cell_stack.partition_point(|&member| discovery_times[member] < subtree_time);
                let block_cells = cell_stack.drain(block_start..);
                if (subtree_time..INFINITY).contains(&discovery_times[self.goal]) {
                    visit_block(parent, exit, block_cells.as_slice());
                    exit = parent;
                } else {
                    excluded_cells.extend(block_cells);
                }
            }
        }
        for cell_index in excluded_cells {
            discovery_times[cell_index] = INFINITY;
        }
        self.scratch_buffers = [discovery_times, low_links];
        self.retain(|region, cell_index| region.scratch_buffers[0][cell_index] < INFINITY);
    }
}

/// Returns the maximum number of moves from `entry` to `exit` that the colours of `block_cells`
/// allow. `block_cells` includes `exit` and excludes `entry`.
pub fn compute_colour_bound(entry: CellIndex, exit: CellIndex, block_cells: &[CellIndex]) -> usize {
    let other_colour_count =
        block_cells.iter().filter(|&cell_index| cell_index % 2 != entry % 2).count();
    let same_colour_count = block_cells.len() - other_colour_count;
    if exit % 2 == entry % 2 {
        2 * same_colour_count.min(other_colour_count)
    } else {
        2 * other_colour_count.min(same_colour_count + 1) - 1
    }
}
