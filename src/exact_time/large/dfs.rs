//! A resumable depth-first search. It needs bounded memory, and could decide any case alone.
//!
//! Each node moves the head, prunes the [`Region`], and first tries the neighbour with the fewest
//! free neighbours. A node's result depends only on its state: the head, the remaining moves and
//! the pruned region. So the state of each failed node is memoised, and is not searched again. The
//! stack is a `Vec`, so a long walk cannot overflow the call stack.

use super::SearchResult;
use super::budget::Budget;
use super::region::{CellIndex, Region};
use crate::maze::Direction;
use crate::util::SearchTimeout;
use std::collections::HashSet;

/// [`Dfs::failed_states`] is cleared when its estimated size exceeds this number of words.
const MAX_MEMO_WORDS: usize = 4 << 20;
/// The estimated overhead of the hash table and the allocator, for each memoised state.
const MEMO_ENTRY_OVERHEAD_WORDS: usize = 8;

/// A search for a walk of `target_moves` moves.
pub struct Dfs {
    region: Region,
    target_moves: usize,
    stack: Vec<Node>,
    failed_states: HashSet<Box<[u64]>>,
}

struct Node {
    head: CellIndex,
    /// The number of cells in the pruned region.
    region_len: usize,
    /// The moves that have not failed yet. The last element is the current move.
    directions: Vec<Direction>,
}

impl Dfs {
    /// Creates a search that starts at `region.head`. `region` must be pruned for `target_moves`.
    pub fn new(region: &Region, target_moves: usize) -> Self {
        let mut dfs = Self {
            region: region.clone(),
            target_moves,
            stack: Vec::new(),
            failed_states: HashSet::new(),
        };
        dfs.push_node();
        dfs
    }

    /// Runs until the case is decided or `budget` is exhausted.
    pub fn resume_search(&mut self, mut budget: Budget) -> Result<SearchResult, SearchTimeout> {
        while let Some(node) = self.stack.last() {
            if !budget.try_consume(node.region_len)? {
                return Ok(SearchResult::Undecided);
            }
            self.region.restore_len(node.region_len);
            self.region.head = node.head;
            let Some(&direction) = node.directions.last() else {
                self.stack.pop();
                self.record_failed_state();
                self.discard_current_move();
                continue;
            };
            let remaining_moves = self.target_moves - self.stack.len();
            self.region.remove(node.head);
            self.region.head = self.region.get_neighbour(node.head, direction);
            let is_at_goal = self.region.head == self.region.goal;
            if is_at_goal && remaining_moves == 0 {
                let moves = self.stack.iter().filter_map(|node| node.directions.last().copied());
                return Ok(SearchResult::Walk(moves.collect()));
            } else if !is_at_goal
                && self.region.prune_cells(remaining_moves)
                && !self.failed_states.contains(&self.encode_state())
            {
                self.push_node();
            } else {
                self.discard_current_move();
            }
        }
        Ok(SearchResult::NoWalk)
    }

    fn push_node(&mut self) {
        let region = &self.region;
        let head = self.region.head;
        let mut directions: Vec<_> =
            region.iter_neighbours(head).map(|(direction, _)| direction).collect();
        directions.sort_by_key(|&direction| {
            4 - region.iter_neighbours(region.get_neighbour(head, direction)).count()
        });
        self.stack.push(Node { head, region_len: region.len(), directions });
    }

    fn discard_current_move(&mut self) {
        if let Some(node) = self.stack.last_mut() {
            node.directions.pop();
        }
    }

    fn record_failed_state(&mut self) {
        let state = self.encode_state();
        if self.failed_states.len() * (state.len() + MEMO_ENTRY_OVERHEAD_WORDS) > MAX_MEMO_WORDS {
            self.failed_states.clear();
        }
        self.failed_states.insert(state);
    }

    /// Packs the depth, the head and a bitset of the region into a key for `failed_states`. A hash
    /// alone is not sufficient, because a collision could cause a wrong answer.
    fn encode_state(&self) -> Box<[u64]> {
        let mut words = vec![0; self.region.grid_len() / 64 + 2];
        words[0] = (self.stack.len() as u64) << 32 | self.region.head as u64;
        for cell_index in self.region.as_slice() {
            words[1 + cell_index / 64] |= 1 << (cell_index % 64);
        }
        words.into()
    }
}

#[cfg(test)]
mod tests {
    use super::{Dfs, MAX_MEMO_WORDS, Region};
    use crate::maze::{Maze, Size};

    #[test]
    fn failed_states_stay_within_memory_limit() {
        let mut dfs =
            Dfs::new(&Region::new(Maze::new_all_walls(Size::new_square(100)).as_view()), 0);
        let words_per_state = dfs.encode_state().len();
        for head in 0..=2 * MAX_MEMO_WORDS / words_per_state {
            dfs.region.head = head;
            dfs.record_failed_state();
            assert!(dfs.failed_states.len() * words_per_state <= MAX_MEMO_WORDS);
        }
    }
}
