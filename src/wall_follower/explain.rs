//! Computes the three routes whose lengths form an answer.

use super::hand::{Hand, follow_wall};
use super::{UNREACHABLE_MESSAGE, bfs};
use crate::maze::{MazeView, Turn};
use crate::problem::{Explanation, Route, Unsolved};

/// Returns the answer for `maze`, with its routes.
pub fn explain_maze(maze: MazeView) -> Result<Explanation, Unsolved> {
    let shortest =
        bfs::find_shortest_route(maze).ok_or(Unsolved::Impossible(UNREACHABLE_MESSAGE))?;
    let [left, right] = Hand::BOTH.map(|hand| follow_wall(maze, hand));
    let answer = format!("{} {} {}", left.len() + 1, right.len() + 1, shortest.len() + 1);
    let routes = [
        ("left", left, Some(Turn::Left)),
        ("right", right, Some(Turn::Right)),
        ("shortest", shortest, None),
    ];
    let routes = routes.map(|(name, moves, wall_side)| Route { name, moves, wall_side }).into();
    Ok(Explanation { answer, routes, ..Explanation::default() })
}
