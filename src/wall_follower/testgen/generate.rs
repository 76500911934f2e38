//! Generates valid mazes that detect common mistakes.
//!
//! | property of the data | mistake that it detects |
//! |---|---|
//! | endpoints on all four edges, in mostly non-square, asymmetric mazes | hands or sides swapped |
//! | corridors and spirals with dead ends | revisits not counted |
//! | cycles and open rooms | the shorter walk printed as the shortest route |
//! | sizes of exactly the maximum | a buffer too small by one |
//! | the longest routes that the statement's sizes allow | an array or a bound too small |
//! | small mazes after large ones | stale rows from the previous case |

use crate::input;
use crate::maze::{
    Case, Cell, Direction, Maze, SYMMETRY_COUNT, Size, apply_symmetry, generate_maze,
};
use crate::util::Random;
use crate::wall_follower::{FORMAT, fast::is_solvable};
use std::sync::LazyLock;

/// Three mazes of the statement's maximum size. One has a walk with more squares than the maze has
/// cells, and one has a shortest route of 924 squares; simulated annealing found both. The third is
/// an open room in which BFS must visit every cell.
pub static EXTREME_CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    input::parse_cases(&FORMAT, include_str!("../../../samples/poj-longest-routes.in"))
});

/// The inward directions of the bottom and the right edge. A search that goes out of bounds on
/// these edges reads stale cells of an earlier maze.
pub const BOTTOM_AND_RIGHT_INWARD: [Direction; 2] = [Direction::Up, Direction::Left];

/// Returns a maze of `size`, which must be at least 3×3. The maze satisfies all of the statement's
/// rules except the size limit.
pub fn generate_valid_maze(random: &mut Random, size: Size) -> Maze {
    if size == EXTREME_CASES[0].maze.size && random.next_bool(40) {
        return apply_symmetry(
            &EXTREME_CASES[random.next_below(EXTREME_CASES.len())].maze,
            random.next_below(SYMMETRY_COUNT),
        );
    }
    let inward_directions: &[_] =
        if random.next_bool(45) { &BOTTOM_AND_RIGHT_INWARD } else { &Direction::ALL };
    let endpoints = generate_endpoints(random, size, inward_directions);
    generate_connected_maze(random, size, endpoints)
}

/// Returns valid cells for S and E, on edges whose inward direction is in `inward_directions`.
pub fn generate_endpoints(
    random: &mut Random,
    size: Size,
    inward_directions: &[Direction],
) -> [Cell; 2] {
    loop {
        let [start, goal] = [(); 2].map(|()| generate_edge_cell(random, size, inward_directions));
        if goal.manhattan_distance(start) > 1 {
            return [start, goal];
        }
    }
}

/// Returns a maze of `size` in which the two `endpoints` are connected.
pub fn generate_connected_maze(random: &mut Random, size: Size, endpoints: [Cell; 2]) -> Maze {
    let mut maze = generate_maze(random, size, 1);
    let [start, goal] = endpoints;
    let [start_inward, goal_inward] = endpoints.map(|endpoint| {
        size.inward_direction(endpoint).expect("an endpoint should be on the edge")
    });
    maze.set_endpoints(start, goal);
    // Opening up to two cells connects an endpoint to the corridors, even through a double wall.
    for (endpoint, inward) in [(start, start_inward), (goal, goal_inward)] {
        let second_cell = endpoint.step(inward).step(inward);
        maze.open_if(
            second_cell,
            !maze.is_open(endpoint.step(inward)) && size.inward_direction(second_cell).is_none(),
        );
        maze.open_if(endpoint.step(inward), true);
    }
    if !is_solvable(maze.as_view()) {
        open_monotone_path(random, &mut maze, start.step(start_inward), goal.step(goal_inward));
    }
    maze
}

/// Returns a random edge cell that is not a corner.
fn generate_edge_cell(random: &mut Random, size: Size, inward_directions: &[Direction]) -> Cell {
    let row = random.next_in_range(1..=size.height - 2);
    let column = random.next_in_range(1..=size.width - 2);
    match inward_directions[random.next_below(inward_directions.len())] {
        Direction::Down => Cell { row: 0, column },
        Direction::Up => Cell { row: size.height - 1, column },
        Direction::Right => Cell { row, column: 0 },
        Direction::Left => Cell { row, column: size.width - 1 },
    }
}

/// Opens a random monotone path from `cell` to `target`.
fn open_monotone_path(random: &mut Random, maze: &mut Maze, mut cell: Cell, target: Cell) {
    while cell != target {
        let neighbour = cell.step(Direction::ALL[random.next_below(4)]);
        if neighbour.manhattan_distance(target) < cell.manhattan_distance(target) {
            cell = neighbour;
            maze.open_if(cell, true);
        }
    }
}
