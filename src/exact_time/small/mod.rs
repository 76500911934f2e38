//! Boards that fit in a few words, and the depth-first search on them.

mod bitboard;
mod dfs;

pub use dfs::Dfs;

use crate::maze::{Cell, Direction, MazeView, Size};
use bitboard::{Bitboard, EdgeBitboard};

/// A maze as bitboards. The search may swap `head` and `goal`, and `free_cells` contains neither.
#[derive(Clone, Copy)]
pub struct Board<const WORD_COUNT: usize, const STRIDE: usize> {
    free_cells: Bitboard<WORD_COUNT, STRIDE>,
    head: Bitboard<WORD_COUNT, STRIDE>,
    goal: Bitboard<WORD_COUNT, STRIDE>,
}

impl<const WORD_COUNT: usize, const STRIDE: usize> Board<WORD_COUNT, STRIDE> {
    /// Returns true if a maze of `size` fits in `WORD_COUNT` words with `STRIDE` bits per row.
    pub fn supports_size(size: Size) -> bool {
        size.width < STRIDE && size.height <= Bitboard::<WORD_COUNT, STRIDE>::ROW_COUNT
    }

    /// Packs `maze` into bitboards.
    ///
    /// # Panics
    /// Panics if [`Self::supports_size`] is false for `maze.size`.
    #[inline(always)]
    pub fn new(maze: MazeView) -> Self {
        assert!(Self::supports_size(maze.size));
        let mut open_cells = Bitboard::EMPTY;
        for row in 0..Bitboard::<WORD_COUNT, STRIDE>::ROW_COUNT {
            let row_bits = maze.rows().get(row).copied().unwrap_or(0);
            open_cells = open_cells | Bitboard::from_shifted_bits(STRIDE * row, row_bits);
        }
        let to_bitboard = |cell: Cell| {
            // The `%` does not change `bit_index`, but proves to the compiler that it is in range.
            let bit_index = (STRIDE * cell.row + cell.column + 1) % (64 * WORD_COUNT);
            Bitboard::from_shifted_bits(bit_index, 1)
        };
        let head = to_bitboard(maze.start);
        let goal = to_bitboard(maze.goal);
        Self { free_cells: open_cells ^ head ^ goal, head, goal }
    }

    /// Converts the edges of `walk` to a sequence of moves that starts at `self.head`.
    pub fn collect_moves(self, mut walk: EdgeBitboard<WORD_COUNT, STRIDE>) -> Vec<Direction> {
        let mut cell = self.head;
        let mut moves = Vec::with_capacity(64);
        loop {
            let neighbours = [cell >> STRIDE, cell << 1, cell << STRIDE, cell >> 1];
            let Some(direction_index) = neighbours
                .iter()
                .position(|&neighbour| walk.intersects(EdgeBitboard::from_cells(cell | neighbour)))
            else {
                return moves;
            };
            walk.toggle_edges(EdgeBitboard::from_cells(cell | neighbours[direction_index]));
            moves.push(Direction::ALL[direction_index]);
            cell = neighbours[direction_index];
        }
    }
}
