//! Cell coordinates, directions and turns.

/// The 0-based coordinates of a cell in a maze. The origin is the top left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    /// The row index, which increases downwards.
    pub row: usize,
    /// The column index, which increases to the right.
    pub column: usize,
}

impl Cell {
    /// Returns the number of moves to `other` in a grid with no walls.
    pub fn manhattan_distance(self, other: Self) -> usize {
        self.row.abs_diff(other.row) + self.column.abs_diff(other.column)
    }

    /// Returns true if `self` and `other` have the same colour in a checkerboard colouring.
    pub fn has_same_colour(self, other: Self) -> bool {
        self.manhattan_distance(other).is_multiple_of(2)
    }

    /// Returns the adjacent cell in `direction`. A coordinate below 0 wraps around to `usize::MAX`,
    /// which is outside every maze.
    pub fn step(self, direction: Direction) -> Self {
        let (row_delta, column_delta) = direction.offset();
        Self {
            row: self.row.wrapping_add_signed(row_delta),
            column: self.column.wrapping_add_signed(column_delta),
        }
    }
}

/// The direction of a move to an adjacent cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Up,
    Right,
    Down,
    Left,
}

impl Direction {
    /// All directions in clockwise order, which is also the order of the discriminants.
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    /// Returns the direction after `turn`.
    pub const fn rotate(self, turn: Turn) -> Self {
        Self::ALL[(self as usize + turn as usize) % 4]
    }

    /// Returns the direction rotated by 180 degrees.
    pub const fn is_horizontal(self) -> bool {
        matches!(self, Self::Left | Self::Right)
    }

    pub const fn opposite(self) -> Self {
        self.rotate(Turn::Back)
    }

    /// Returns the row delta and the column delta of one move.
    pub const fn offset(self) -> (isize, isize) {
        static OFFSETS: [(isize, isize); 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];
        OFFSETS[self as usize]
    }

    /// Returns the index delta of one move in a row-major array with `stride` elements per row.
    /// Apply the delta with `wrapping_add`.
    pub const fn to_index_delta(self, stride: usize) -> usize {
        [stride.wrapping_neg(), 1, stride, usize::MAX][self as usize]
    }
}

/// A change of direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    Ahead,
    Right,
    Back,
    Left,
}

impl Turn {
    /// All turns, indexed by the number of clockwise quarter turns.
    pub const ALL: [Self; 4] = [Self::Ahead, Self::Right, Self::Back, Self::Left];
}
