//! The test suite of `check`.

use super::generate::{
    BOTTOM_AND_RIGHT_INWARD, EXTREME_CASES, generate_connected_maze, generate_endpoints,
    generate_valid_maze,
};
use crate::input;
use crate::maze::{
    Case, Cell, Direction, Maze, SYMMETRY_COUNT, Size, apply_symmetry, generate_size,
};
use crate::problem::SuiteTest;
use crate::util::Random;
use crate::wall_follower::FORMAT;
use std::ops::RangeInclusive;

const MAX_SIDE: usize = *FORMAT.side_bounds.contest.end();

/// Generates the suite. Each test is small enough for a Python solution to pass in time.
pub fn generate_tests(random: &mut Random) -> Vec<SuiteTest> {
    let make_test = |name, description, files: Vec<Vec<Maze>>| {
        let to_cases =
            |mazes: Vec<_>| mazes.into_iter().map(|maze| Case { maze, target_moves: 0 }).collect();
        SuiteTest::new(name, description, files.into_iter().map(to_cases).collect())
    };
    let sample_cases = input::parse_cases(&FORMAT, FORMAT.sample);
    let wide_frontier_cases =
        input::parse_cases(&FORMAT, include_str!("../../../samples/poj-wide-frontier.in"));
    let extreme_mazes = (0..SYMMETRY_COUNT).flat_map(|symmetry| {
        EXTREME_CASES.iter().map(move |case| apply_symmetry(&case.maze, symmetry))
    });
    vec![
        SuiteTest::new("sample", "the statement's sample", vec![sample_cases]),
        make_test(
            "first-case",
            "each kind of maze as the first in its file",
            generate_first_case_files(random),
        ),
        make_test(
            "small-mazes",
            "sides up to 8, with S and E on all edges",
            vec![generate_mazes(random, 600, 3..=8)],
        ),
        make_test(
            "shapes",
            "corridors, loops, rooms and spirals",
            vec![generate_mazes(random, 150, 7..=MAX_SIDE)],
        ),
        make_test(
            "neighbours",
            "mazes slightly smaller than the one before, whose cells may remain in memory",
            vec![(0..200).flat_map(|_| generate_room_and_smaller_maze(random)).collect()],
        ),
        make_test(
            "corners",
            "the largest sizes, with S and E beside each corner",
            vec![generate_corner_mazes(random)],
        ),
        make_test(
            "longest-routes",
            "walks of over 1,900 squares, shortest routes of over 900, and rooms of 1,444 cells",
            vec![extreme_mazes.collect()],
        ),
        make_test(
            "wide-frontier",
            "over 200 cells at one distance from S, which a BFS must queue together",
            vec![
                (0..SYMMETRY_COUNT)
                    .map(|symmetry| apply_symmetry(&wide_frontier_cases[0].maze, symmetry))
                    .collect(),
            ],
        ),
    ]
}

fn generate_mazes(
    random: &mut Random,
    maze_count: usize,
    side_range: RangeInclusive<usize>,
) -> Vec<Maze> {
    Vec::from_fn(maze_count, |_| {
        let size = generate_size(random, side_range.clone());
        generate_valid_maze(random, size)
    })
}

/// Returns short input files. The first mazes of the files have S on each edge in several sizes,
/// and include each of [`EXTREME_CASES`].
fn generate_first_case_files(random: &mut Random) -> Vec<Vec<Maze>> {
    let mut first_mazes = Vec::new();
    for (width, height) in [(3, 3), (9, 6), (5, 12), (MAX_SIDE, MAX_SIDE)] {
        for inward in Direction::ALL {
            let size = Size { width, height };
            let endpoints =
                std::iter::repeat_with(|| generate_endpoints(random, size, &Direction::ALL))
                    .find(|[start, _]| size.inward_direction(*start) == Some(inward));
            first_mazes.extend(
                endpoints.map(|endpoints| generate_connected_maze(random, size, endpoints)),
            );
        }
    }
    first_mazes.extend(EXTREME_CASES.iter().map(|case| case.maze.clone()));
    let make_file = |(index, first_maze)| {
        [vec![first_maze], generate_mazes(random, (index + 2) % 3, 3..=9)].concat()
    };
    first_mazes.into_iter().enumerate().map(make_file).collect()
}

/// Returns an empty room, followed by a maze whose sides are up to two cells shorter. Where
/// possible, each endpoint of the room is the cell just outside an endpoint of the maze.
fn generate_room_and_smaller_maze(random: &mut Random) -> [Maze; 2] {
    let max_side = if random.next_bool(5) { MAX_SIDE - 2 } else { 10 };
    let size = generate_size(random, 3..=max_side);
    let inward_directions: &[_] =
        if random.next_bool(70) { &BOTTOM_AND_RIGHT_INWARD } else { &Direction::ALL };
    let maze_endpoints = generate_endpoints(random, size, inward_directions);
    let size_increments = [(0, 1), (1, 0), (1, 1), (1, 1), (0, 2), (2, 0), (2, 2), (2, 2)];
    let (extra_width, extra_height) = size_increments[random.next_below(size_increments.len())];
    let room_size = Size { width: size.width + extra_width, height: size.height + extra_height };
    let mut room_endpoints = generate_endpoints(random, room_size, &Direction::ALL);
    for (index, endpoint) in maze_endpoints.into_iter().enumerate() {
        let outside_cell =
            size.inward_direction(endpoint).map(|inward| endpoint.step(inward.opposite()));
        if let Some(cell) = outside_cell.filter(|&cell| room_size.contains(cell))
            && room_size.inward_direction(cell).is_some()
            && cell.manhattan_distance(room_endpoints[1 - index]) > 1
        {
            room_endpoints[index] = cell;
        }
    }
    let mut room = Maze::from_fn(room_size, |cell| room_size.inward_direction(cell).is_none());
    let start_index = random.next_below(2);
    room.set_endpoints(room_endpoints[start_index], room_endpoints[1 - start_index]);
    [room, generate_connected_maze(random, size, maze_endpoints)]
}

/// Returns mazes whose endpoints are adjacent to corners: every pair of endpoints at the maximum
/// size, and a random sample of the pairs at near-maximum and narrow sizes.
fn generate_corner_mazes(random: &mut Random) -> Vec<Maze> {
    let mut mazes = Vec::new();
    for (width, height) in [
        (MAX_SIDE, MAX_SIDE),
        (MAX_SIDE, 3),
        (3, MAX_SIDE),
        (MAX_SIDE - 1, MAX_SIDE),
        (MAX_SIDE, MAX_SIDE - 1),
    ] {
        let size = Size { width, height };
        let corners = [0, height - 1].map(|row| [0, width - 1].map(|column| Cell { row, column }));
        let is_adjacent_to_corner = |cell: &Cell| {
            corners.as_flattened().iter().any(|corner| corner.manhattan_distance(*cell) == 1)
        };
        let endpoint_candidates: Vec<_> = size.cells().filter(is_adjacent_to_corner).collect();
        for &start in &endpoint_candidates {
            for &goal in endpoint_candidates.iter().filter(|&&goal| goal != start) {
                if width == height || random.next_bool(20) {
                    mazes.push(generate_connected_maze(random, size, [start, goal]));
                }
            }
        }
    }
    mazes
}
