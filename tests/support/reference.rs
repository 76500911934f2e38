//! Reference implementations that follow the problem statements directly, without optimization.

use super::grid::{Coordinates, Grid, step};
use std::collections::VecDeque;

/// Solves POJ 3083. Returns the square counts of the left-hand walk, the right-hand walk and the
/// shortest route.
pub fn solve_poj(maze: &Grid) -> Option<[usize; 3]> {
    let shortest = find_shortest_distance(maze, b'E')? + 1;
    Some([follow_wall(maze, 3).len(), follow_wall(maze, 1).len(), shortest])
}

/// Returns the squares of a wall-following walk. `wall_side` is the direction of the wall in
/// clockwise quarter turns from the heading: 1 for the right hand, and 3 for the left hand.
pub fn follow_wall(maze: &Grid, wall_side: usize) -> Vec<Coordinates> {
    let mut cell = maze.find_letter(b'S');
    let mut heading = match cell {
        (0, _) => 2,
        (row, _) if row == maze.height() - 1 => 0,
        (_, 0) => 1,
        _ => 3,
    };
    let mut squares = vec![cell];
    while maze.get(cell) != b'E' {
        let directions = [wall_side, 0, wall_side + 2, 2].map(|turn| (heading + turn) % 4);
        heading = directions
            .into_iter()
            .find(|&direction| maze.is_open(step(cell, direction)))
            .expect("the cell should have an open neighbour");
        cell = step(cell, heading);
        squares.push(cell);
    }
    squares
}

/// Returns the minimum number of moves from S to the cell with `goal_letter`.
pub fn find_shortest_distance(maze: &Grid, goal_letter: u8) -> Option<usize> {
    let mut maze = maze.clone();
    let mut queue = VecDeque::from([(maze.find_letter(b'S'), 0)]);
    while let Some((cell, move_count)) = queue.pop_front() {
        if maze.get(cell) == goal_letter {
            return Some(move_count);
        } else if maze.is_open(cell) {
            maze.set(cell, b'#');
            queue.extend((0..4).map(|direction| (step(cell, direction), move_count + 1)));
        }
    }
    None
}

/// Solves HDU 1010. Returns the number of self-avoiding walks from S to D, indexed by move count.
pub fn count_walks_by_length(maze: &Grid) -> Vec<u64> {
    fn extend_walk(maze: &mut Grid, cell: Coordinates, move_count: usize, walk_counts: &mut [u64]) {
        if maze.get(cell) == b'D' {
            walk_counts[move_count] += 1;
        } else if maze.is_open(cell) {
            maze.set(cell, b'X');
            (0..4).for_each(|direction| {
                extend_walk(maze, step(cell, direction), move_count + 1, walk_counts);
            });
            maze.set(cell, b'.');
        }
    }
    let mut walk_counts = vec![0; maze.height() * maze.width() + 2];
    extend_walk(&mut maze.clone(), maze.find_letter(b'S'), 0, &mut walk_counts);
    walk_counts
}
