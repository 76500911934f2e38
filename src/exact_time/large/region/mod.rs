//! The cells that a walk can still use, and the bounds that result from pruning them.
//!
//! A walk through a cell is at least as long as the sum of that cell's distances to the head and to
//! the goal, so cells where that sum exceeds the target length are removed. [`blocks`] then removes
//! the cells that a walk could enter but never leave. Pruning takes time linear in the number of
//! remaining cells.

mod blocks;
mod modulus;

pub use blocks::compute_colour_bound;

use crate::maze::{Cell, Direction, MazeView};

/// The row-major index of a cell in the grid, which is padded with a border of walls.
pub type CellIndex = usize;

/// Greater than any distance or index, but small enough that a sum of two does not overflow.
const INFINITY: usize = usize::MAX / 4;

/// A sparse set of cells, so removals can be undone in constant time.
#[derive(Clone)]
pub struct Region {
    /// The first `len` elements are the members. Removed cells follow, in reverse order of removal.
    dense: Vec<CellIndex>,
    len: usize,
    /// For each cell of the grid, its index in `dense`, or [`INFINITY`] for a wall.
    sparse: Vec<usize>,
    stride: usize,
    /// The first cell of the remaining walk.
    pub head: CellIndex,
    /// The last cell of the walk.
    pub goal: CellIndex,
    /// Two arrays indexed by cell, which BFS and Tarjan's algorithm reuse.
    scratch_buffers: [Vec<usize>; 2],
}

impl Region {
    /// Creates the region of all open cells of `maze`.
    pub fn new(maze: MazeView) -> Self {
        // With an odd stride, a cell's colour is the parity of its index.
        let stride = (maze.size.width + 1) | 1;
        let to_cell_index = |cell: Cell| (cell.row + 1) * stride + cell.column + 1;
        let mut dense = Vec::with_capacity(maze.size.area());
        maze.size
            .cells()
            .filter(|&cell| maze.is_open(cell))
            .for_each(|cell| dense.push(to_cell_index(cell)));
        let mut sparse = vec![INFINITY; (maze.size.height + 2) * stride + 1];
        let scratch_buffers = [sparse.clone(), sparse.clone()];
        dense.iter().enumerate().for_each(|(dense_index, &cell_index)| {
            sparse[cell_index] = dense_index;
        });
        let head = to_cell_index(maze.start);
        let goal = to_cell_index(maze.goal);
        Self { len: dense.len(), dense, sparse, stride, head, goal, scratch_buffers }
    }

    /// Returns the members, in unspecified order.
    pub fn as_slice(&self) -> &[CellIndex] {
        &self.dense[..self.len]
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Returns the length of an array with an entry for every [`CellIndex`] of the grid.
    pub fn grid_len(&self) -> usize {
        self.sparse.len()
    }

    /// Yields the open cells that are no longer members.
    pub fn iter_removed(&self) -> impl Iterator<Item = CellIndex> {
        self.dense[self.len..].iter().copied()
    }

    /// Converts `cell_index` to a row and a column of the maze.
    pub fn get_cell(&self, cell_index: CellIndex) -> Cell {
        Cell { row: (cell_index - 1) / self.stride - 1, column: (cell_index - 1) % self.stride }
    }

    pub fn contains(&self, cell_index: CellIndex) -> bool {
        self.sparse[cell_index] < self.len
    }

    /// Returns true if `cell_index` is the head or the goal, where a walk has degree 1, not 2.
    pub fn is_endpoint(&self, cell_index: CellIndex) -> bool {
        cell_index == self.head || cell_index == self.goal
    }

    /// Returns the cell adjacent to the member `cell_index` in `direction`. It may be a wall.
    pub fn get_neighbour(&self, cell_index: CellIndex, direction: Direction) -> CellIndex {
        cell_index.wrapping_add(direction.to_index_delta(self.stride))
    }

    /// Yields the members adjacent to `cell_index`, each with its direction.
    pub fn iter_neighbours(
        &self,
        cell_index: CellIndex,
    ) -> impl Iterator<Item = (Direction, CellIndex)> {
        Direction::ALL
            .into_iter()
            .map(move |direction| (direction, self.get_neighbour(cell_index, direction)))
            .filter(|&(_, neighbour)| self.contains(neighbour))
    }

    pub fn remove(&mut self, cell_index: CellIndex) {
        self.len -= 1;
        let dense_index = self.sparse[cell_index];
        let last_member = self.dense[self.len];
        self.dense.swap(dense_index, self.len);
        self.sparse[last_member] = dense_index;
        self.sparse[cell_index] = self.len;
    }

    /// Undoes every removal since the region had `len` members.
    pub fn restore_len(&mut self, len: usize) {
        self.len = len;
    }

    /// Removes cells that no walk of `target_moves` moves can use. Returns false if a bound proves
    /// that no such walk exists. The parity of `target_moves` must be feasible.
    pub fn prune_cells(&mut self, target_moves: usize) -> bool {
        if self.find_shortest_distance().is_none_or(|distance| distance > target_moves) {
            return false;
        }
        self.compute_distances(self.head, 1);
        self.retain(|region, cell_index| {
            let [goal_distances, head_distances] = &region.scratch_buffers;
            goal_distances[cell_index] + head_distances[cell_index] <= target_moves
        });
        self.retain_block_chain() >= target_moves
    }

    /// Returns the minimum number of moves from the head to the goal, or `None` if the goal is
    /// unreachable. Leaves each member's distance to the goal in `scratch_buffers[0]`.
    pub fn find_shortest_distance(&mut self) -> Option<usize> {
        self.compute_distances(self.goal, 0);
        Some(self.scratch_buffers[0][self.head]).filter(|&distance| distance < INFINITY)
    }

    /// Removes the cells that are unreachable from the head.
    pub fn retain_reachable(&mut self) {
        self.compute_distances(self.head, 0);
        self.retain(|region, cell_index| region.scratch_buffers[0][cell_index] < INFINITY);
    }

    /// Returns the moves of a shortest walk. The goal must be reachable.
    pub fn find_shortest_walk(&mut self) -> Vec<Direction> {
        self.compute_distances(self.goal, 0);
        let mut cell_index = self.head;
        let distances = &self.scratch_buffers[0];
        std::iter::from_fn(|| {
            let (direction, neighbour) = self
                .iter_neighbours(cell_index)
                .find(|&(_, neighbour)| distances[neighbour] < distances[cell_index])?;
            cell_index = neighbour;
            Some(direction)
        })
        .collect()
    }

    /// Stores the BFS distances from the endpoint `source` in `scratch_buffers[buffer_index]`. No
    /// path may pass through the other endpoint.
    fn compute_distances(&mut self, source: CellIndex, buffer_index: usize) {
        let mut distances = self.take_scratch_buffer(buffer_index);
        let mut queue = Vec::with_capacity(self.len);
        distances[source] = 0;
        queue.push(source);
        let mut queue_index = 0;
        while let Some(&cell_index) = queue.get(queue_index) {
            queue_index += 1;
            if cell_index == source || !self.is_endpoint(cell_index) {
                for (_, neighbour) in self.iter_neighbours(cell_index) {
                    if distances[neighbour] == INFINITY {
                        distances[neighbour] = distances[cell_index] + 1;
                        queue.push(neighbour);
                    }
                }
            }
        }
        self.scratch_buffers[buffer_index] = distances;
    }

    /// Takes `scratch_buffers[buffer_index]`, with the entry of every member reset to [`INFINITY`].
    fn take_scratch_buffer(&mut self, buffer_index: usize) -> Vec<usize> {
        let mut buffer = std::mem::take(&mut self.scratch_buffers[buffer_index]);
        self.as_slice().iter().for_each(|&cell_index| buffer[cell_index] = INFINITY);
        buffer
    }

    fn retain(&mut self, predicate: impl Fn(&Self, CellIndex) -> bool) {
        for dense_index in (0..self.len).rev() {
            if !predicate(self, self.dense[dense_index]) {
                self.remove(self.dense[dense_index]);
            }
        }
    }
}
