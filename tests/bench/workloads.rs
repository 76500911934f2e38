//! The benchmark inputs, generated from a seed.

use crate::support::grid::{Grid, format_hdu_input, format_poj_input, parse_grids};
use crate::support::mazes::{
    add_hdu_endpoints, generate_any_maze, generate_bordered_maze, generate_corridor_maze,
    generate_scattered_maze,
};
use crate::support::reference;
use mazejudge::Random;
use std::ops::RangeInclusive;

/// The name of a workload, and the function that generates its input.
pub type Workload = (&'static str, fn(&mut Random) -> String);

/// The workloads that the baseline can finish.
pub const WITH_BASELINE: [Workload; 12] = [
    ("POJ: 30,000 39×39 corridors", |random| {
        generate_poj_input(random, 30_000, |random| generate_corridor_maze(random, 37, 37, 0))
    }),
    ("POJ: 30,000 40×40 fields", |random| {
        generate_poj_input(random, 30_000, |random| generate_scattered_square(random, 38, 35))
    }),
    ("POJ: 100,000 mixed, sides to 40", |random| generate_mixed_poj_input(random, 100_000, 3..=40)),
    ("POJ: 30,000 40×39, one winding corridor", |random| {
        generate_poj_input(random, 30_000, |_| make_serpentine_maze(37, 38))
    }),
    ("POJ: 20,000 mixed, sides 41 to 60", |random| {
        generate_mixed_poj_input(random, 20_000, 41..=60)
    }),
    ("POJ: 2,000 mixed, sides 61 to 250", |random| {
        generate_mixed_poj_input(random, 2000, 61..=250)
    }),
    ("POJ: 40 mixed, 1,001×1,001", |random| generate_mixed_poj_input(random, 40, 1001..=1001)),
    ("POJ: one 5,001×5,001 of corridors", |random| {
        generate_poj_input(random, 1, |random| generate_corridor_maze(random, 4999, 4999, 0))
    }),
    ("POJ: one 5,000×5,000 field", |random| {
        generate_poj_input(random, 1, |random| generate_scattered_maze(random, 4998, 4998, 25))
    }),
    ("HDU: 300,000 mixed, sides to 6", |random| generate_mixed_hdu_input(random, 300_000, 2..=6)),
    ("HDU: 5,000 6×6, T near the cell count", |random| {
        generate_near_hamiltonian_input(random, 5000, 3, |random| {
            generate_scattered_square(random, 6, 15)
        })
    }),
    ("HDU: 24 6×6 chosen to be slow", |_| include_str!("../data/hdu-slowest.in").into()),
];

/// The workloads that are too slow for the baseline.
pub const WITHOUT_BASELINE: [Workload; 7] = [
    ("HDU: 100,000 7×7, any T", |random| generate_mixed_hdu_input(random, 100_000, 7..=7)),
    ("HDU: 50,000 with sides 7 to 10, any T", |random| {
        generate_mixed_hdu_input(random, 50_000, 7..=10)
    }),
    ("HDU: 200 60×60, T just over the shortest walk", generate_near_shortest_input),
    ("HDU: 1,000 12×12, T near the cell count", |random| {
        generate_near_hamiltonian_input(random, 1000, 25, |random| {
            generate_any_maze(random, 12, 12)
        })
    }),
    ("HDU: 1,000 16×16, T near the cell count", |random| {
        generate_near_hamiltonian_input(random, 1000, 45, |random| {
            generate_any_maze(random, 16, 16)
        })
    }),
    ("HDU: 1,000 8×40, T near the cell count", |random| {
        generate_near_hamiltonian_input(random, 1000, 55, |random| generate_any_maze(random, 8, 40))
    }),
    ("HDU: 10 open 100×100, T near the cell count", |random| {
        generate_near_hamiltonian_input(random, 10, 1, |random| {
            generate_scattered_square(random, 100, 0)
        })
    }),
];

fn generate_mixed_poj_input(
    random: &mut Random,
    case_count: usize,
    side_range: RangeInclusive<usize>,
) -> String {
    generate_poj_input(random, case_count, |random| {
        let [height, width] = [(); 2].map(|()| random.next_in_range(side_range.clone()) - 2);
        generate_any_maze(random, height, width)
    })
}

fn make_serpentine_maze(height: usize, width: usize) -> Grid {
    let is_wall = |(row, column)| row % 2 == 1 && column != [width - 1, 0][row / 2 % 2];
    Grid::from_fn(height, width, |cell: (usize, usize)| if is_wall(cell) { b'X' } else { b'.' })
}

fn generate_mixed_hdu_input(
    random: &mut Random,
    case_count: usize,
    side_range: RangeInclusive<usize>,
) -> String {
    format_hdu_input(&Vec::from_fn(case_count, |_| {
        let height = random.next_in_range(side_range.clone());
        let width = random.next_in_range(side_range.clone());
        let wall_percent = random.next_in_range(0..=40);
        let maze = generate_scattered_maze(random, height, width, wall_percent);
        (add_hdu_endpoints(random, maze), random.next_in_range(1..=height * width + 2))
    }))
}

fn generate_near_shortest_input(random: &mut Random) -> String {
    let generate_case = || {
        let maze = generate_any_maze(random, 60, 60);
        let maze = add_hdu_endpoints(random, maze);
        let shortest = reference::find_shortest_distance(&maze, b'D')?;
        Some((maze, shortest + 2 * random.next_in_range(1..=6)))
    };
    format_hdu_input(&std::iter::repeat_with(generate_case).flatten().take(200).collect::<Vec<_>>())
}

/// Returns the HDU `input` with every maze transposed. The answers do not change.
pub fn transpose_mazes(input: &str) -> String {
    format_hdu_input(
        &parse_grids(input)
            .into_iter()
            .map(|(maze, target_moves)| (maze.transpose(), target_moves))
            .collect::<Vec<_>>(),
    )
}

fn generate_scattered_square(random: &mut Random, side: usize, max_wall_percent: usize) -> Grid {
    let wall_percent = random.next_in_range(0..=max_wall_percent);
    generate_scattered_maze(random, side, side, wall_percent)
}

fn generate_poj_input(
    random: &mut Random,
    case_count: usize,
    generate_interior: impl Fn(&mut Random) -> Grid,
) -> String {
    format_poj_input(&Vec::from_fn(case_count, |_| {
        generate_bordered_maze(random, &generate_interior)
    }))
}

/// Generates HDU cases whose T has a feasible parity and leaves up to about `max_unused_cells` open
/// cells unused.
fn generate_near_hamiltonian_input(
    random: &mut Random,
    case_count: usize,
    max_unused_cells: usize,
    generate_maze: fn(&mut Random) -> Grid,
) -> String {
    let generate_case = |_| {
        let maze = generate_maze(random);
        let maze = add_hdu_endpoints(random, maze);
        let start = maze.find_letter(b'S');
        let goal = maze.find_letter(b'D');
        let target_moves = maze
            .count_open_cells()
            .saturating_sub(random.next_in_range(1..=max_unused_cells))
            .max(2);
        (maze, target_moves - (start.0 + start.1 + goal.0 + goal.1 + target_moves) % 2)
    };
    format_hdu_input(&Vec::from_fn(case_count, generate_case))
}
