//! A maze as rows of bits.
//!
//! A set bit is an open cell; the start and the goal are open too. Zero bits of padding
//! represent the wall outside the grid, so no algorithm needs a bounds check at the edge:
//!
//! ```text
//! #S#     bit 0 1 2 3 4 ...
//! #.E         0 0 0 0 0      padding
//!             0 0 1 0 0      row 0: column c is bit c + 1
//!             0 0 1 1 0      row 1
//!             0 0 0 0 0      padding, with more rows to complete the row group
//! ```

use super::{Cell, Direction};

/// The stored height is rounded up to a multiple of this row count, so that SIMD code can load
/// whole groups of rows.
pub const ROW_GROUP: usize = 8;

/// The dimensions of a maze, in cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub width: usize,
    pub height: usize,
}

impl Size {
    /// Creates a size whose width and height are both `side`.
    pub const fn new_square(side: usize) -> Self {
        Self { width: side, height: side }
    }

    /// The number of cells.
    pub fn area(self) -> usize {
        self.width * self.height
    }

    /// The maximum of the width and the height.
    pub fn longest_side(self) -> usize {
        self.width.max(self.height)
    }

    /// Iterates over all cells in row-major order.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.height)
            .flat_map(move |row| (0..self.width).map(move |column| Cell { row, column }))
    }

    /// Returns true if `cell` is inside the grid.
    pub fn contains(self, cell: Cell) -> bool {
        cell.row < self.height && cell.column < self.width
    }

    /// Returns the direction that points into the grid from `cell`, or `None` if `cell` is not on
    /// an edge. If `cell` is on several edges, the priority is top, bottom, left, right.
    pub fn inward_direction(self, cell: Cell) -> Option<Direction> {
        static DIRECTIONS: [Direction; 4] =
            [Direction::Down, Direction::Up, Direction::Right, Direction::Left];
        let edge_mask = u8::from(cell.row == 0)
            | u8::from(cell.row == self.height - 1) << 1
            | u8::from(cell.column == 0) << 2
            | u8::from(cell.column == self.width - 1) << 3;
        edge_mask.lowest_one().map(|edge_index| DIRECTIONS[edge_index as usize])
    }

    /// The number of words in a stored row, including the padding.
    pub const fn words_per_row(self) -> usize {
        (self.width + 1) / 64 + 1
    }

    /// The number of bits in a stored row, including the padding.
    pub fn stride(self) -> usize {
        self.words_per_row() * 64
    }

    /// The number of words in a stored maze, including the padding.
    pub const fn word_count(self) -> usize {
        (self.height.next_multiple_of(ROW_GROUP) + 2) * self.words_per_row()
    }

    /// Returns the index of the word that contains `cell` in a stored maze.
    pub fn word_index(self, cell: Cell) -> usize {
        (cell.row + 1) * self.words_per_row() + (cell.column + 1) / 64
    }

    /// Returns the index of the bit for `cell` in a stored maze.
    pub fn bit_index(self, cell: Cell) -> usize {
        (cell.row + 1) * self.stride() + cell.column + 1
    }
}

/// A maze that owns its bits or, as a [`MazeView`], borrows them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Maze<Words = Vec<u64>> {
    pub size: Size,
    /// The cell marked `S`.
    pub start: Cell,
    /// The cell marked `E` or `D`.
    pub goal: Cell,
    /// [`Size::word_count`] words, in the layout that the module documentation describes.
    pub words: Words,
}

/// A maze that borrows its words.
pub type MazeView<'a> = Maze<&'a [u64]>;

impl<Words: AsRef<[u64]>> Maze<Words> {
    /// Returns true if `cell` is inside the grid and not a wall.
    pub fn is_open(&self, cell: Cell) -> bool {
        self.size.contains(cell)
            && self.words.as_ref()[self.size.word_index(cell)] >> ((cell.column + 1) % 64) & 1 == 1
    }

    /// Counts the cells that are not walls.
    pub fn count_open_cells(&self) -> usize {
        // The remainder after the last whole group is padding, so it can be ignored.
        let count_set_bits =
            |group: &[u64; ROW_GROUP]| group.map(u64::count_ones).iter().sum::<u32>() as usize;
        self.rows().as_chunks().0.iter().map(count_set_bits).sum()
    }

    /// The words from row 0 onwards, without the top padding row.
    pub fn rows(&self) -> &[u64] {
        &self.words.as_ref()[self.size.words_per_row()..]
    }

    pub fn as_view(&self) -> MazeView<'_> {
        Maze { size: self.size, start: self.start, goal: self.goal, words: self.words.as_ref() }
    }

    pub fn to_owned_maze(&self) -> Maze {
        let words = self.words.as_ref().to_vec();
        Maze { size: self.size, start: self.start, goal: self.goal, words }
    }
}

impl Maze {
    /// Creates a maze in which every cell is a wall. Call [`Self::set_endpoints`] before using it.
    pub fn new_all_walls(size: Size) -> Self {
        Self {
            size,
            start: Cell::default(),
            goal: Cell::default(),
            words: vec![0; size.word_count()],
        }
    }

    /// Creates a maze whose open cells are those for which `is_open` returns true. `is_open` is
    /// called in row-major order. Call [`Self::set_endpoints`] before using the maze.
    pub fn from_fn(size: Size, mut is_open: impl FnMut(Cell) -> bool) -> Self {
        let mut maze = Self::new_all_walls(size);
        size.cells().for_each(|cell| maze.open_if(cell, is_open(cell)));
        maze
    }

    /// Opens `cell`, which must be inside the grid, if `condition` is true. The code is branchless.
    pub fn open_if(&mut self, cell: Cell, condition: bool) {
        let bit_index = self.size.bit_index(cell);
        self.words[bit_index / 64] |= u64::from(condition) << (bit_index % 64);
    }

    /// Makes `cell` a wall.
    pub fn set_wall(&mut self, cell: Cell) {
        let bit_index = self.size.bit_index(cell);
        self.words[bit_index / 64] &= !(1 << (bit_index % 64));
    }

    /// Sets the endpoints to `start` and `goal`, and opens both cells.
    pub fn set_endpoints(&mut self, start: Cell, goal: Cell) {
        (self.start, self.goal) = (start, goal);
        self.open_if(start, true);
        self.open_if(goal, true);
    }
}
