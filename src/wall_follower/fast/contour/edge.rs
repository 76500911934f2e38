//! A contour in plain form: one edge of one cell at a time.

use crate::maze::{Cell, Direction, MazeView, Size, Turn};
use std::hint::select_unpredictable;

/// An edge of a contour: the wall is on the left of a walker that is in `cell` with `heading`.
#[derive(Clone, Copy)]
pub struct ContourEdge {
    pub cell: Cell,
    pub heading: Direction,
}

impl ContourEdge {
    /// Creates the edge of `endpoint` that faces the outside of a maze of `size`.
    ///
    /// # Panics
    /// `endpoint` is not on the edge of the maze, which the reader never allows.
    #[inline(always)]
    pub fn new_outer(size: Size, endpoint: Cell) -> Self {
        let inward = size.inward_direction(endpoint).expect("an endpoint is on the edge");
        Self { cell: endpoint, heading: inward.rotate(Turn::Left) }
    }

    /// Returns the next edge of the contour, and the number of moves that the walker makes.
    #[inline(always)]
    pub fn find_next(self, maze: MazeView) -> (Self, usize) {
        let Self { cell, heading } = self;
        let ahead = cell.step(heading);
        let left = heading.rotate(Turn::Left);
        if !maze.is_open(ahead) {
            (Self { cell, heading: heading.rotate(Turn::Right) }, 0)
        } else if maze.is_open(ahead.step(left)) {
            (Self { cell: ahead.step(left), heading: left }, 2)
        } else {
            (Self { cell: ahead, heading }, 1)
        }
    }

    /// Returns true if the walker moves along the first or the last row or column of the maze.
    #[inline(always)]
    pub fn is_along_maze_edge(self, size: Size) -> bool {
        let (index, line_count) = select_unpredictable(
            self.heading.is_horizontal(),
            (self.cell.row, size.height),
            (self.cell.column, size.width),
        );
        index == 0 || index == line_count - 1
    }

    /// Returns the start and the end of the edge. A vertex is the top left corner of a cell.
    pub fn get_vertices(self) -> [Cell; 2] {
        let (row, column) = [(1, 0), (0, 0), (0, 1), (1, 1)][self.heading as usize];
        let start = Cell { row: self.cell.row + row, column: self.cell.column + column };
        [start, start.step(self.heading)]
    }
}

impl PartialEq for ContourEdge {
    fn eq(&self, other: &Self) -> bool {
        let pack_edge = |edge: &Self| pack_cell(edge.cell) << 2 | edge.heading as usize;
        pack_edge(self) == pack_edge(other)
    }
}

/// Packs `cell` into one number, so that a comparison needs one unpredictable branch, not two.
pub fn pack_cell(cell: Cell) -> usize {
    (cell.row << 14).wrapping_add(cell.column)
}

const _: () = assert!(crate::wall_follower::MAX_SIDE + 1 < 1 << 14);
