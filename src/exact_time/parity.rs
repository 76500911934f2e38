//! The parity prune: half of all cases are NO with no search.
//!
//! Colour the cells like a chessboard. Every move changes the colour, so all walks between two
//! cells of one colour take an even number of moves, and all others an odd number, regardless of
//! the walls and of the route:
//!
//! ```text
//! S ○ ● ○       S is ● and D is ○,
//! ○ ● ○ ●       so a walk may take 5, 7, 9 ... moves,
//! ● ○ ● D       but never 6
//! ```
//!
//! Each move also changes the parity of the remaining moves, so one check at the start holds for
//! the whole search.

use crate::maze::MazeView;

/// Returns true if the colours of the start and the goal allow a walk of `target_moves` moves.
pub fn is_feasible(maze: MazeView, target_moves: usize) -> bool {
    maze.start.has_same_colour(maze.goal) == target_moves.is_multiple_of(2)
}
