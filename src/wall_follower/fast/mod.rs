//! The fast forms, which count squares without listing the routes.
//!
//! Both walks come from the wall's [`contour`], which often gives the shortest route too. Otherwise
//! a search finds it: a bit-parallel [`flood`] fill in a maze of up to 62×64 cells, and [`hadlock`]'s
//! algorithm, which heads for the goal, in a larger one.

pub(super) mod contour;
pub(super) mod flood;
pub(super) mod hadlock;

use super::UNREACHABLE_MESSAGE;
use crate::maze::{Batch, MazeView, write_number};
use crate::simd::{InstructionSet, dispatch};
use crate::util::Result;

/// Appends the answer to each case of `batch`, up to the first with an unreachable goal.
pub fn solve_batch(
    batch: &Batch,
    instruction_set: InstructionSet,
    output: &mut Vec<u8>,
) -> Result<()> {
    let all_counts = dispatch!(instruction_set, |isa| contour::count_squares(isa, batch));
    for (index, counts) in all_counts.into_iter().enumerate() {
        let maze = batch.get_case(index).maze;
        let shorter_walk = counts.walks[0].min(counts.walks[1]);
        let shortest = match counts.shortest {
            None if shorter_walk == 0 => None,
            None if is_known_minimal(maze, shorter_walk - 1) => Some(shorter_walk),
            None => find_shortest_distance(maze, instruction_set).map(|distance| distance + 1),
            shortest => shortest,
        };
        let shortest =
            shortest.ok_or_else(|| batch.get_location(index).to_error(UNREACHABLE_MESSAGE))?;
        write_number(counts.walks[0] as u64, b' ', output);
        write_number(counts.walks[1] as u64, b' ', output);
        write_number(shortest as u64, b'\n', output);
    }
    Ok(())
}

/// Returns true if no route can be shorter than the shorter walk, which has `move_count` moves.
///
/// The moves of any route are the Manhattan distance, or at least 2 more. If both endpoints are on
/// one edge, the only route without a detour runs along that edge, and a walk would have taken it.
fn is_known_minimal(MazeView { size, start, goal, .. }: MazeView, move_count: usize) -> bool {
    let is_same_edge = size.inward_direction(start) == size.inward_direction(goal);
    move_count <= start.manhattan_distance(goal) + 2 * usize::from(is_same_edge)
}

/// Returns the minimum number of moves from the start to the goal, if the goal is reachable.
fn find_shortest_distance(maze: MazeView, instruction_set: InstructionSet) -> Option<usize> {
    if flood::supports_size(maze.size) {
        dispatch!(instruction_set, |isa| flood::find_shortest_distance(isa, maze))
    } else {
        hadlock::find_shortest_distance(maze)
    }
}

pub fn is_solvable(maze: MazeView) -> bool {
    find_shortest_distance(maze, InstructionSet::detect_best()).is_some()
}
