//! The depth-first search on bitboards.
//!
//! It extends the walk from the endpoint with fewer free neighbours. Before it branches, each node
//!
//! 1. removes dead ends until none remain: an interior cell of a walk has two neighbours on it;
//! 2. counts the remaining cells by chessboard colour, since a walk alternates colours;
//! 3. flood-fills from the goal, which gives the shortest distance;
//! 4. lengthens a shortest path by two moves at a time, which finds most walks that exist;
//! 5. flood-fills from both endpoints, and counts again with only the cells that both reach.
//!
//! ```text
//! . . . .        . ┌─┐ .
//! S─────D   →    S─┘ └─D
//! ```
//!
//! Step 4 only accepts a valid walk, and the other steps only discard cells that no walk can use,
//! so the answer is exact. Most cases end at the root, after a few hundred instructions.

use super::Board;
use super::bitboard::{Bitboard, EdgeBitboard};
use crate::exact_time::SearchResult;

/// The search's buffers, which are reused for each board.
#[derive(Default)]
pub struct Dfs<const WORD_COUNT: usize, const STRIDE: usize> {
    /// The nodes that have branched, each with the candidates for its next cell that have not
    /// failed yet. The lowest bit is the current candidate.
    stack: Vec<(Board<WORD_COUNT, STRIDE>, Bitboard<WORD_COUNT, STRIDE>)>,
    /// Entry `n` holds the cells at most `n` moves from the goal.
    distance_layers: Vec<Bitboard<WORD_COUNT, STRIDE>>,
}

impl<const WORD_COUNT: usize, const STRIDE: usize> Dfs<WORD_COUNT, STRIDE> {
    /// Searches at most `node_limit` nodes for a walk of `target_moves` moves. The parity of
    /// `target_moves` must be feasible.
    #[inline(always)]
    pub fn find_walk(
        &mut self,
        mut board: Board<WORD_COUNT, STRIDE>,
        target_moves: usize,
        node_limit: usize,
    ) -> SearchResult<EdgeBitboard<WORD_COUNT, STRIDE>> {
        if target_moves == 0 || !board.satisfies_colour_bound(Bitboard::EMPTY, target_moves) {
            return SearchResult::NoWalk;
        }
        self.stack.clear();
        for _ in 0..node_limit {
            match self.visit_node(&mut board, target_moves - self.stack.len()) {
                SearchResult::Walk(mut walk) => {
                    for (node, candidates) in &self.stack {
                        let next_cell = candidates.isolate_lowest_one();
                        walk.toggle_edges(EdgeBitboard::from_cells(node.head | next_cell));
                    }
                    return SearchResult::Walk(walk);
                }
                SearchResult::Undecided => {
                    self.stack.push((board, board.head.find_neighbours() & board.free_cells));
                }
                SearchResult::NoWalk => loop {
                    let Some((_, candidates)) = self.stack.last_mut() else {
                        return SearchResult::NoWalk;
                    };
                    *candidates = *candidates ^ candidates.isolate_lowest_one();
                    if !candidates.is_empty() {
                        break;
                    }
                    self.stack.pop();
                },
            }
            let (node, candidates) = self.stack[self.stack.len() - 1];
            let head = candidates.isolate_lowest_one();
            board = Board { free_cells: node.free_cells ^ head, head, ..node };
        }
        SearchResult::Undecided
    }

    /// Runs the five steps in the module documentation. If the result is `Undecided`, `board` is
    /// pruned, and `board.head` is the endpoint with fewer free neighbours.
    #[inline(always)]
    fn visit_node(
        &mut self,
        board: &mut Board<WORD_COUNT, STRIDE>,
        remaining_moves: usize,
    ) -> SearchResult<EdgeBitboard<WORD_COUNT, STRIDE>> {
        let Board { head, goal, .. } = *board;
        let free_cells = board.free_cells.iterate_to_fixed_point(|cells| {
            cells & (cells | head | goal).find_shared_neighbours()[0]
        });
        board.free_cells = free_cells;
        if !board.satisfies_colour_bound(board.find_overconstrained_cells(), remaining_moves) {
            return SearchResult::NoWalk;
        }
        self.distance_layers.clear();
        let mut layer = goal;
        loop {
            self.distance_layers.push(layer);
            if !(layer & head.find_neighbours()).is_empty() {
                break;
            }
            let next_layer = layer | layer.find_neighbours() & free_cells;
            if (next_layer ^ layer).is_empty() || self.distance_layers.len() >= remaining_moves {
                return SearchResult::NoWalk;
            }
            layer = next_layer;
        }
        if let Some(walk) = board.lengthen_shortest_path(&self.distance_layers, remaining_moves) {
            return SearchResult::Walk(walk);
        }
        let add_neighbours =
            |cells: Bitboard<WORD_COUNT, STRIDE>| cells | cells.find_neighbours() & free_cells;
        board.free_cells = layer.iterate_to_fixed_point(add_neighbours)
            & head.iterate_to_fixed_point(add_neighbours);
        if !board.satisfies_colour_bound(Bitboard::EMPTY, remaining_moves) {
            return SearchResult::NoWalk;
        }
        let goal_degree = (goal.find_neighbours() & board.free_cells).count_ones();
        let head_degree = (head.find_neighbours() & board.free_cells).count_ones();
        if goal_degree < head_degree {
            (board.head, board.goal) = (goal, head);
        }
        SearchResult::Undecided
    }
}

impl<const WORD_COUNT: usize, const STRIDE: usize> Board<WORD_COUNT, STRIDE> {
    /// Builds a shortest path from the head to the goal through `distance_layers`, then greedily
    /// lengthens it to `target_moves`. Returns `None` if no further detour fits.
    #[inline(always)]
    fn lengthen_shortest_path(
        self,
        distance_layers: &[Bitboard<WORD_COUNT, STRIDE>],
        target_moves: usize,
    ) -> Option<EdgeBitboard<WORD_COUNT, STRIDE>> {
        let Self { mut free_cells, mut head, .. } = self;
        let mut walk = EdgeBitboard::EMPTY;
        for &layer in distance_layers.iter().rev() {
            let next_cell = (head.find_neighbours() & layer).isolate_lowest_one();
            walk.toggle_edges(EdgeBitboard::from_cells(head | next_cell));
            free_cells = free_cells & !next_cell;
            head = next_cell;
        }
        for _ in 0..(target_moves - distance_layers.len()) / 2 {
            let EdgeBitboard { horizontal, vertical } = EdgeBitboard::from_cells(free_cells);
            // The top left cells of the 2×2 squares that have one side on the walk and two free
            // cells.
            let corners = walk.horizontal & horizontal >> STRIDE
                | walk.horizontal >> STRIDE & horizontal
                | walk.vertical & vertical >> 1
                | walk.vertical >> 1 & vertical;
            if corners.is_empty() {
                return None;
            }
            let corner = corners.isolate_lowest_one();
            let left_cells = corner | corner << STRIDE;
            let top_cells = corner | corner << 1;
            // Toggling all four sides replaces the side on the walk with the other three.
            walk.toggle_edges(EdgeBitboard { horizontal: left_cells, vertical: top_cells });
            free_cells = free_cells & !(left_cells | left_cells << 1);
        }
        Some(walk)
    }

    /// Returns the cells that are adjacent to more free cells of degree 2 than a walk can visit.
    /// A walk through a cell of degree 2 uses both of its edges, but a walk has only two edges at
    /// an interior cell, and one at an endpoint.
    #[inline(always)]
    fn find_overconstrained_cells(self) -> Bitboard<WORD_COUNT, STRIDE> {
        let endpoints = self.head | self.goal;
        let [_, junctions] = (self.free_cells | endpoints).find_shared_neighbours();
        let [adjacent_to_two, adjacent_to_three] =
            (self.free_cells & !junctions).find_shared_neighbours();
        self.free_cells & adjacent_to_three | endpoints & adjacent_to_two
    }

    /// Returns true if there are enough cells of each colour for `move_count` moves. Each of the
    /// `overconstrained_cells` leaves one degree-2 cell of the other colour unvisited, and at most
    /// two of them can share that cell.
    ///
    /// Seven moves from a dark head enter four light cells and three dark ones. If three dark cells
    /// are overconstrained, at least two light cells are unvisited, so six must be available.
    #[inline(always)]
    fn satisfies_colour_bound(
        self,
        overconstrained_cells: Bitboard<WORD_COUNT, STRIDE>,
        move_count: usize,
    ) -> bool {
        let is_head_light = (self.head & Bitboard::DARK_MASK).is_empty();
        let head_colour = if is_head_light { !Bitboard::DARK_MASK } else { Bitboard::DARK_MASK };
        let cells = self.free_cells | self.goal;
        ((cells & head_colour).count_ones()
            >= move_count / 2 + (overconstrained_cells & !head_colour).count_ones().div_ceil(2))
            & ((cells & !head_colour).count_ones()
                >= move_count.div_ceil(2)
                    + (overconstrained_cells & head_colour).count_ones().div_ceil(2))
    }
}
