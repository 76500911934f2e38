//! The hand rule, in its basic form: keep one hand on the wall, and walk until the goal is reached.
//!
//! ```text
//!       2           Heading up with the left hand on the wall, the walker tries
//!     1 ▲ 3         left, ahead, right and back, and takes the first that is open.
//!       4           The right hand mirrors that. Nothing is marked as visited.
//! ```
//!
//! The walker enters from outside the grid, so its hand is on the outer wall. It visits every
//! reachable cell that touches that wall before it returns to the start. The goal is on the edge,
//! so the walk always reaches a reachable goal, within four moves per cell.

use crate::maze::{Ahead, Back, Direction, Left, MazeView, Right, Turn};

/// The hand that stays on the wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the variant names are self-explanatory")]
pub enum Hand {
    Left,
    Right,
}

impl Hand {
    /// Both hands, in the order of their numbers in an answer.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// Returns the opposite hand.
    pub const fn opposite(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    /// Returns the turns that the walker tries, in order of priority.
    pub const fn get_turn_order(self) -> [Turn; 4] {
        match self {
            Self::Left => [Left, Ahead, Right, Back],
            Self::Right => [Right, Ahead, Left, Back],
        }
    }
}

/// Returns the moves from the start to the goal, with `hand` on the wall.
///
/// # Panics
/// Panics if the start is not on the edge, or if the walk never reaches the goal.
pub fn follow_wall(maze: MazeView, hand: Hand) -> Vec<Direction> {
    let mut cell = maze.start;
    let mut moves = Vec::with_capacity(256);
    let mut heading = maze.size.inward_direction(cell).expect("the start should be on the edge");
    while cell != maze.goal {
        assert!(moves.len() < 4 * maze.size.area(), "the goal should be reachable");
        let mut directions = hand.get_turn_order().into_iter().map(|turn| heading.rotate(turn));
        heading = directions
            .find(|&direction| maze.is_open(cell.step(direction)))
            .expect("the goal should be reachable");
        cell = cell.step(heading);
        moves.push(heading);
    }
    moves
}
