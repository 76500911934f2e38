//! Mazes and test cases: their storage, serialization and random generation.

mod case;
mod cell;
mod format;
mod grid;
mod shapes;

pub use Turn::{Ahead, Back, Left, Right};
pub use case::{Batch, Case, CasePart, CaseView};
pub use cell::{Cell, Direction, Turn};
pub use format::{Bounds, Format, Framing, OPEN, START, TERMINATOR, write_number};
pub use grid::{Maze, MazeView, ROW_GROUP, Size};
pub use shapes::{SYMMETRY_COUNT, apply_symmetry, generate_maze, generate_size};
