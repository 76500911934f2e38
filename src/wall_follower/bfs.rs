//! A shortest route, by breadth-first search (BFS).
//!
//! The search starts at the goal and visits cells in order of their distance from the goal. The
//! route is then built from the start, by repeatedly moving to a neighbour whose distance is
//! smaller by one. The running time is linear in the number of cells.

use crate::maze::{Cell, Direction, MazeView};
use std::collections::VecDeque;

const UNVISITED: u32 = u32::MAX;

/// Returns the moves of a shortest route from the start to the goal, or `None` if the goal is
/// unreachable.
pub fn find_shortest_route(maze: MazeView) -> Option<Vec<Direction>> {
    let to_index = |cell: Cell| cell.row * maze.size.width + cell.column;
    let mut distances = vec![UNVISITED; maze.size.area()];
    distances[to_index(maze.goal)] = 0;
    let mut queue = VecDeque::from([maze.goal]);
    while distances[to_index(maze.start)] == UNVISITED {
        let cell = queue.pop_front()?;
        for direction in Direction::ALL {
            let neighbour = cell.step(direction);
            if maze.is_open(neighbour) && distances[to_index(neighbour)] == UNVISITED {
                distances[to_index(neighbour)] = distances[to_index(cell)] + 1;
                queue.push_back(neighbour);
            }
        }
    }

    let mut moves = Vec::new();
    let mut cell = maze.start;
    while cell != maze.goal {
        let is_nearer = |neighbour| {
            maze.is_open(neighbour) && distances[to_index(neighbour)] < distances[to_index(cell)]
        };
        let direction =
            Direction::ALL.into_iter().find(|&direction| is_nearer(cell.step(direction)))?;
        moves.push(direction);
        cell = cell.step(direction);
    }
    Some(moves)
}
