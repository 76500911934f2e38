//! The test suite that `check` runs. Only the last test measures speed.

use super::generate::{
    CHEAP_LONGEST_WALK_COUNT, CaseKind, LONGEST_WALK_CASES, apply_random_symmetry,
    choose_endpoints, generate_case,
};
use super::search_cost;
use crate::exact_time::{FORMAT, MAX_TARGET_MOVES, mistakes, parity};
use crate::input;
use crate::maze::{Case, Cell, Maze, Size, generate_size};
use crate::problem::SuiteTest;
use crate::util::Random;

const MAX_SIDE: usize = *FORMAT.side_bounds.contest.end();
/// The step limit of a search with no pruning on a random case. It is low enough for Python
/// solutions.
const STEP_LIMIT: usize = 12_000;

pub fn generate_suite(random: &mut Random) -> Vec<SuiteTest> {
    let make_test = |name, description, cases| SuiteTest::new(name, description, vec![cases]);
    let sample_cases = input::parse_cases(&FORMAT, FORMAT.sample);
    vec![
        make_test("sample", "the statement's sample", sample_cases),
        SuiteTest::new(
            "first-case",
            "each kind of case as the first in its file",
            generate_first_case_files(random),
        ),
        make_test(
            "tiny-boards",
            "every 2x2 board, and others up to 3x3, at every T",
            generate_tiny_board_cases(random),
        ),
        make_test(
            "exact-t",
            "T at the shortest and the longest walk, just past both, and in the gaps",
            generate_cheap_cases(random, 900, generate_boundary_case),
        ),
        make_test(
            "any-t",
            "scattered walls, and any T up to 49",
            generate_cheap_cases(random, 600, generate_random_wall_case),
        ),
        make_test(
            "neighbours",
            "boards slightly smaller than the one before, whose open cells, S and D may remain in memory",
            (0..300).flat_map(|_| generate_stale_cell_pair(random)).collect(),
        ),
        make_test(
            "corners",
            "the largest size, with S and D at the corners",
            generate_cheap_cases(random, 200, generate_corner_endpoint_case),
        ),
        make_test(
            "longest-walks",
            "walks of up to 35 moves, and T beyond them",
            generate_longest_walk_cases(random),
        ),
        SuiteTest {
            cause_if_slow: Some(mistakes::NO_PARITY_PRUNE),
            ..make_test(
                "parity-speed",
                "open boards with T of the wrong parity, which need no search",
                (0..400).map(|_| generate_wrong_parity_case(random)).collect(),
            )
        },
    ]
}

/// Returns `case_count` cases from `generator` that are cheap even for a search with no pruning.
fn generate_cheap_cases(
    random: &mut Random,
    case_count: usize,
    generator: impl Fn(&mut Random) -> Option<Case>,
) -> Vec<Case> {
    let is_cheap =
        |case: &Case| search_cost::is_cheap_without_pruning(case.maze.as_view(), STEP_LIMIT);
    let cases = std::iter::repeat_with(|| generator(random)).flatten();
    cases.filter(is_cheap).take(case_count).collect()
}

/// Generates a case of a random [`CaseKind`] and a random contest size.
#[expect(clippy::unnecessary_wraps, reason = "`generate_cheap_cases` requires this signature")]
fn generate_boundary_case(random: &mut Random) -> Option<Case> {
    let size = generate_size(random, FORMAT.side_bounds.contest);
    Some(generate_case(random, size))
}

/// Generates a maze in which each cell except `start` and `goal` is a wall with a probability of
/// `wall_percent` per cent.
fn generate_random_wall_maze(
    random: &mut Random,
    size: Size,
    wall_percent: usize,
    [start, goal]: [Cell; 2],
) -> Maze {
    let mut maze = Maze::from_fn(size, |_| !random.next_bool(wall_percent));
    maze.set_endpoints(start, goal);
    maze
}

/// Generates a case with random walls and a random T. Returns `None` for most cases with infeasible
/// parity, because they detect few mistakes.
fn generate_random_wall_case(random: &mut Random) -> Option<Case> {
    let size = generate_size(random, FORMAT.side_bounds.contest);
    let wall_percent = random.next_below(40);
    let endpoints = choose_endpoints(random, size);
    let max_moves = random.choose(&[size.area(), size.area(), MAX_TARGET_MOVES])?;
    let maze = generate_random_wall_maze(random, size, wall_percent, endpoints);
    let target_moves = random.next_in_range(1..=max_moves);
    (parity::is_feasible(maze.as_view(), target_moves) || random.next_bool(20))
        .then_some(Case { maze, target_moves })
}

fn generate_corner_endpoint_case(random: &mut Random) -> Option<Case> {
    let get_border_distance = |coordinate: usize| coordinate.min(MAX_SIDE - 1 - coordinate);
    let is_near_corner =
        |cell: Cell| get_border_distance(cell.row) + get_border_distance(cell.column) <= 1;
    let case = generate_case(random, Size::new_square(MAX_SIDE));
    (is_near_corner(case.maze.start) && is_near_corner(case.maze.goal)).then_some(case)
}

/// Returns every 2×2 maze. Bit `2 * row + column` of `wall_mask` is set if that cell is a wall.
fn enumerate_2x2_mazes() -> impl Iterator<Item = Maze> {
    let to_cell = |index: usize| Cell { row: index / 2, column: index % 2 };
    let endpoint_pairs = (0..4).flat_map(|start| (0..4).map(move |goal| (start, goal)));
    endpoint_pairs.filter(|(start, goal)| start != goal).flat_map(move |(start, goal)| {
        let endpoint_mask = 1 << start | 1 << goal;
        (0..16).filter(move |wall_mask| wall_mask & endpoint_mask == 0).map(move |wall_mask| {
            let is_open = |cell: Cell| wall_mask >> (2 * cell.row + cell.column) & 1 == 0;
            let mut maze = Maze::from_fn(Size::new_square(2), is_open);
            maze.set_endpoints(to_cell(start), to_cell(goal));
            maze
        })
    })
}

/// Returns a case of `maze` for each T from 1 to its area plus 1.
fn enumerate_cases(maze: Maze) -> impl Iterator<Item = Case> {
    (1..=maze.size.area() + 1).map(move |target_moves| Case { maze: maze.clone(), target_moves })
}

fn generate_tiny_board_cases(random: &mut Random) -> Vec<Case> {
    let random_mazes = (0..80).map(|_| {
        let size = Size { width: random.next_in_range(2..=3), height: random.next_in_range(2..=3) };
        let endpoints = choose_endpoints(random, size);
        generate_random_wall_maze(random, size, 15, endpoints)
    });
    enumerate_2x2_mazes().chain(random_mazes).flat_map(enumerate_cases).collect()
}

/// Generates files of one to three cases. Their first cases cover each [`CaseKind`] in two sizes,
/// and 2×2 boards with no walls.
fn generate_first_case_files(random: &mut Random) -> Vec<Vec<Case>> {
    let mut first_cases = Vec::new();
    for kind in CaseKind::ALL {
        for size in [Size { width: 4, height: 3 }, Size::new_square(MAX_SIDE)] {
            let generator = |random: &mut Random| kind.try_generate_case(random, size);
            first_cases.extend(generate_cheap_cases(random, 1, generator));
        }
    }
    let open_mazes = enumerate_2x2_mazes()
        .filter(|maze| maze.count_open_cells() == 4 && maze.start == Cell::default());
    first_cases.extend(open_mazes.skip(1).flat_map(enumerate_cases));
    let generate_file = |(index, first_case)| {
        let other_cases = generate_cheap_cases(random, (index + 2) % 3, generate_boundary_case);
        [vec![first_case], other_cases].concat()
    };
    first_cases.into_iter().enumerate().map(generate_file).collect()
}

/// Generates a board with its endpoints in an open last row or column, followed by a smaller board
/// without that row and column. Detects a solution that reads stale cells of the previous case.
fn generate_stale_cell_pair(random: &mut Random) -> [Case; 2] {
    let generate_smaller_case = |random: &mut Random| {
        generate_boundary_case(random).filter(|case| case.maze.size.area() < MAX_SIDE * MAX_SIDE)
    };
    let smaller_case = generate_cheap_cases(random, 1, generate_smaller_case).remove(0);
    let smaller_size = smaller_case.maze.size;
    let larger_size = Size {
        width: MAX_SIDE.min(smaller_size.width + 1),
        height: MAX_SIDE.min(smaller_size.height + 1),
    };
    let generate_larger_case = |random: &mut Random| {
        let [start, goal] = choose_endpoints(random, larger_size);
        // `smaller_case` overwrites the cells within `smaller_size`, so walls there only reduce the
        // search cost.
        let mut maze =
            Maze::from_fn(larger_size, |cell| !smaller_size.contains(cell) || random.next_bool(65));
        maze.set_endpoints(start, goal);
        let target_moves = random.next_in_range(1..=4);
        (!smaller_size.contains(start) && !smaller_size.contains(goal))
            .then_some(Case { maze, target_moves })
    };
    let larger_case = generate_cheap_cases(random, 1, generate_larger_case).remove(0);
    [larger_case, smaller_case]
}

fn generate_longest_walk_cases(random: &mut Random) -> Vec<Case> {
    let mut cases = Vec::new();
    for (index, case) in LONGEST_WALK_CASES.iter().enumerate() {
        let copy_count = if index < CHEAP_LONGEST_WALK_COUNT { 2 } else { 1 };
        cases.extend((0..copy_count).map(|_| apply_random_symmetry(random, case)));
    }
    cases.extend(generate_cheap_cases(random, 40, |random| {
        let case = CaseKind::Longest.try_generate_case(random, Size::new_square(MAX_SIDE));
        case.filter(|case| case.target_moves >= 22)
    }));
    // A solution that truncates T to five bits answers YES to the following cases.
    cases.extend(generate_cheap_cases(random, 40, |random| {
        let case = CaseKind::AnyLength.try_generate_case(random, Size::new_square(MAX_SIDE))?;
        Some(Case { target_moves: case.target_moves + 32, ..case })
            .filter(|case| case.target_moves <= MAX_TARGET_MOVES)
    }));
    cases
}

/// Generates a case on which a plain search without the parity prune takes millions of steps.
fn generate_wrong_parity_case(random: &mut Random) -> Case {
    let size = Size::new_square(MAX_SIDE);
    let max_moves = MAX_SIDE * MAX_SIDE - 2 - random.next_below(3);
    let endpoints = choose_endpoints(random, size);
    let maze = generate_random_wall_maze(random, size, 0, endpoints);
    let target_moves = max_moves - usize::from(parity::is_feasible(maze.as_view(), max_moves));
    Case { maze, target_moves }
}
