//! Compares the HDU 1010 solvers with the reference implementation.

use super::small::{Board, Dfs};
use super::{FORMAT, SearchResult, Solver, has_walk};
use crate::in_process::{assert_walk, solve_text, to_hdu_maze};
use crate::support::grid::{Grid, format_hdu_input};
use crate::support::mazes::{self, generate_enumerable_maze};
use crate::support::reference;
use crate::util::{Random, SearchTimer};

/// Asserts that the solver matches the reference implementation on each of `mazes`, for every T up
/// to and beyond the maze's cell count.
fn assert_matches_reference(mazes: impl IntoIterator<Item = Grid>) {
    let mut cases = Vec::new();
    let mut expected_answers = Vec::new();
    for maze in mazes {
        let walk_counts = reference::count_walks_by_length(&maze);
        for (target_moves, walk_count) in walk_counts.into_iter().enumerate() {
            cases.push((maze.clone(), target_moves));
            expected_answers.push(if walk_count > 0 { "YES" } else { "NO" });
        }
    }
    let output = solve_text(format_hdu_input(&cases)).expect_success();
    assert_eq!(output.lines().count(), cases.len());
    for ((actual, expected), case) in output.lines().zip(expected_answers).zip(cases) {
        assert_eq!(actual, expected, "{}", format_hdu_input(&[case]));
    }
}

#[test]
fn reference_matches_known_corner_to_corner_walk_counts() {
    for (side, expected_count) in [(2, 2), (3, 12), (4, 184), (5, 8512)] {
        let mut board = Grid::from_fn(side, side, |_| b'.');
        board.set((0, 0), b'S');
        board.set((side - 1, side - 1), b'D');
        assert_eq!(reference::count_walks_by_length(&board).iter().sum::<u64>(), expected_count);
    }
}

#[test]
fn solver_matches_reference_on_all_mazes_of_up_to_ten_cells() {
    for height in 1..=10 {
        for width in 1..=10 / height {
            assert_matches_reference(mazes::enumerate_mazes(height, width, *b"XD"));
        }
    }
}

#[test]
fn solver_matches_reference_on_random_mazes_within_and_beyond_contest_sizes() {
    let random = &mut Random::new(1);
    assert_matches_reference((0..3000).map(|_| generate_enumerable_maze(random, 6)));
    assert_matches_reference((0..500).map(|_| generate_enumerable_maze(random, 10)));
}

#[test]
fn solver_matches_reference_on_max_contest_size_with_few_walls() {
    let random = &mut Random::new(2);
    assert_matches_reference((0..30).map(|_| {
        let maze = mazes::generate_scattered_maze(random, 6, 6, 8);
        mazes::add_hdu_endpoints(random, maze)
    }));
}

#[test]
fn plain_dfs_matches_reference() {
    let random = &mut Random::new(5);
    for maze in (0..200).map(|_| generate_enumerable_maze(random, 6)) {
        let walk_counts = reference::count_walks_by_length(&maze);
        for (target_moves, &walk_count) in walk_counts.iter().enumerate() {
            assert_eq!(has_walk(to_hdu_maze(&maze).as_view(), target_moves), walk_count > 0);
        }
    }
}

#[test]
fn bitboard_dfs_decides_slowest_known_contest_cases_within_node_limit() {
    const NODE_LIMIT: usize = 16_000;
    let cases = crate::parse_cases(&FORMAT, include_str!("../../tests/data/hdu-slowest.in"));
    let expected_answers = include_str!("../../tests/data/hdu-slowest.out").lines();
    for (case, expected) in cases.iter().zip(expected_answers) {
        let board = Board::new(case.maze.as_view());
        match Dfs::<1, 8>::default().find_walk(board, case.target_moves, NODE_LIMIT) {
            SearchResult::Undecided => panic!("{case:?} exceeds the limit of {NODE_LIMIT} nodes"),
            result => assert_eq!(matches!(result, SearchResult::Walk(_)), expected == "YES"),
        }
    }
}

#[test]
fn find_walk_returns_valid_walks_on_small_boards() {
    let random = &mut Random::new(3);
    let mut walk_count = 0;
    for _ in 0..3000 {
        let grid = mazes::generate_any_maze(random, 6, 6);
        let grid = mazes::add_hdu_endpoints(random, grid);
        let maze = to_hdu_maze(&grid);
        let timer = SearchTimer::default();
        for target_moves in 0..37 {
            let walk = Solver::default().find_walk(maze.as_view(), target_moves, &timer).unwrap();
            if let Some(moves) = walk {
                assert_walk(&grid, &moves, target_moves);
                walk_count += 1;
            }
        }
    }
    assert!(walk_count > 10_000);
}

#[test]
fn swapping_endpoints_or_transposing_preserves_the_answer() {
    let random = &mut Random::new(4);
    let mut case_lists = [const { Vec::new() }; 3];
    for _ in 0..5000 {
        let height = random.next_in_range(2..=10);
        let width = random.next_in_range(2..=10);
        let maze = mazes::generate_any_maze(random, height, width);
        let maze = mazes::add_hdu_endpoints(random, maze);
        let target_moves = maze.count_open_cells().saturating_sub(random.next_below(15));
        let mut swapped_maze = maze.clone();
        swapped_maze.set(maze.find_letter(b'S'), b'D');
        swapped_maze.set(maze.find_letter(b'D'), b'S');
        let transposed_maze = maze.transpose();
        for (cases, maze) in case_lists.iter_mut().zip([maze, swapped_maze, transposed_maze]) {
            cases.push((maze, target_moves));
        }
    }
    let [original_output, swapped_output, transposed_output] =
        case_lists.map(|cases| solve_text(format_hdu_input(&cases)).expect_success());
    assert!(original_output.contains("YES"));
    assert!(original_output == swapped_output && original_output == transposed_output);
}
