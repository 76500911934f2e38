//! The depth-first search (DFS) in its plain form, as a contestant would write it.
//!
//! Mark the current cell as a wall, recurse into each open neighbour, and reopen the cell when
//! backtracking. Only [`parity`] prunes the search, so its running time grows exponentially with
//! the number of cycles in the maze.

use super::parity;
use crate::maze::{Cell, Direction, Maze, MazeView};

/// Returns true if a self-avoiding walk of exactly `target_moves` moves leads from the start of
/// `maze` to its goal.
pub fn has_walk(maze: MazeView, target_moves: usize) -> bool {
    parity::is_feasible(maze, target_moves)
        && has_walk_from(&mut maze.to_owned_maze(), maze.start, target_moves)
}

fn has_walk_from(maze: &mut Maze, cell: Cell, remaining_moves: usize) -> bool {
    if cell == maze.goal || remaining_moves == 0 {
        return cell == maze.goal && remaining_moves == 0;
    }
    maze.set_wall(cell);
    let is_found = Direction::ALL.into_iter().any(|direction| {
        let neighbour = cell.step(direction);
        maze.is_open(neighbour) && has_walk_from(maze, neighbour, remaining_moves - 1)
    });
    maze.open_if(cell, true);
    is_found
}
