//! A walk as a set of edges, so that a local change takes constant time.

use super::region::{CellIndex, Region};
use crate::maze::Direction;

/// A set of undirected edges between the cells of a region.
#[derive(Clone)]
pub struct EdgeSet<'a> {
    pub region: &'a Region,
    /// For each cell, one bit for each direction in which it has an edge.
    direction_masks: Vec<u8>,
}

impl<'a> EdgeSet<'a> {
    /// Creates the edge set of the walk that makes `moves` from `region.head`.
    pub fn from_moves(region: &'a Region, moves: &[Direction]) -> Self {
        let mut edges = Self { region, direction_masks: vec![0; region.grid_len()] };
        let mut cell_index = region.head;
        for &direction in moves {
            edges.toggle_edge(cell_index, direction);
            cell_index = region.get_neighbour(cell_index, direction);
        }
        edges
    }

    /// Returns true if the set contains the edge from `cell_index` in `direction`.
    pub fn has_edge(&self, cell_index: CellIndex, direction: Direction) -> bool {
        self.direction_masks[cell_index] >> direction as u8 & 1 == 1
    }

    /// Returns true if any edge in the set is incident to `cell_index`.
    pub fn has_incident_edge(&self, cell_index: CellIndex) -> bool {
        self.direction_masks[cell_index] != 0
    }

    /// Adds the edge from `cell_index` in `direction`, or removes it if it is present.
    pub fn toggle_edge(&mut self, cell_index: CellIndex, direction: Direction) {
        self.direction_masks[cell_index] ^= 1 << direction as u8;
        let neighbour = self.region.get_neighbour(cell_index, direction);
        self.direction_masks[neighbour] ^= 1 << direction.opposite() as u8;
    }

    /// Yields each move and its destination cell, from `start` to the end of its path, or once
    /// around its cycle.
    pub fn iter_path(&self, start: CellIndex) -> impl Iterator<Item = (Direction, CellIndex)> {
        let mut cell_index = start;
        let mut outgoing_mask = self.direction_masks[start];
        std::iter::from_fn(move || {
            let direction = Direction::ALL[outgoing_mask.lowest_one()? as usize];
            cell_index = self.region.get_neighbour(cell_index, direction);
            outgoing_mask = if cell_index == start {
                0
            } else {
                self.direction_masks[cell_index] ^ 1 << direction.opposite() as u8
            };
            Some((direction, cell_index))
        })
    }

    /// Returns the moves from the head to the goal.
    pub fn to_moves(&self) -> Vec<Direction> {
        self.iter_path(self.region.head).map(|(direction, _)| direction).collect()
    }
}
