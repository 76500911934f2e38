//! Tests each method of the large search in isolation on small mazes, and the combined search on
//! large mazes.

use super::budget::Budget;
use super::dfs::Dfs;
use super::frontier_dp::{FrontierDp, StateLimits};
use super::local_search::LocalSearch;
use super::order::find_cell_order;
use super::prices::Prices;
use super::states::{MAX_FRONTIER_WIDTH, State};
use super::{Region, SearchResult, iter_round_limits};
use crate::exact_time::{Solver, large, parity};
use crate::in_process::{assert_walk, solve_text, to_hdu_maze};
use crate::support::grid::{Grid, format_hdu_input, parse_grids};
use crate::support::mazes::{self, generate_enumerable_maze};
use crate::support::reference;
use crate::support::run::{list_inputs, read_expected_output};
use crate::util::{Random, SearchTimer, TimerConfig};
use std::fs;
use std::time::Duration;

/// The number of cases with each [`SearchResult`].
#[derive(Debug, Default)]
struct ResultCounts {
    walk: usize,
    no_walk: usize,
    undecided: usize,
}

/// Asserts that `method` never contradicts the reference implementation, on random cases that
/// [`Region::prune_cells`] does not decide. Returns the counts of the results of `method`.
fn compare_with_reference(
    mut method: impl FnMut(&mut Region, usize, &SearchTimer) -> SearchResult,
) -> ResultCounts {
    let random = &mut Random::new(1);
    let mut counts = ResultCounts::default();
    for _ in 0..1000 {
        let maze = generate_enumerable_maze(random, 9);
        let Some(distance) = reference::find_shortest_distance(&maze, b'D') else { continue };
        let unpruned_region = Region::new(to_hdu_maze(&maze).as_view());
        let walk_counts = reference::count_walks_by_length(&maze);
        for (target_moves, &walk_count) in walk_counts.iter().enumerate().skip(distance).step_by(2)
        {
            let mut region = unpruned_region.clone();
            let format_case = || format_hdu_input(&[(maze.clone(), target_moves)]);
            if !region.prune_cells(target_moves) {
                assert_eq!(walk_count, 0, "{}", format_case());
                continue;
            }
            match method(&mut region, target_moves, &SearchTimer::default()) {
                SearchResult::Walk(moves) => {
                    assert_walk(&maze, &moves, target_moves);
                    counts.walk += 1;
                }
                SearchResult::NoWalk => {
                    assert_eq!(walk_count, 0, "{}", format_case());
                    counts.no_walk += 1;
                }
                SearchResult::Undecided => counts.undecided += 1,
            }
        }
    }
    counts
}

fn compare_frontier_dp_with_reference(beam_width: usize) -> ResultCounts {
    let random = &mut Random::new(2);
    let limits = StateLimits { max_exact_states: 2 * beam_width, beam_width };
    compare_with_reference(|region, target_moves, timer| {
        let mut prices = Prices::new(region);
        prices.tighten_bound(random.next_below(40), timer).unwrap();
        let order = find_cell_order(region, Budget::new(200, timer), random).unwrap().unwrap();
        FrontierDp::new(region, &prices, &order, target_moves, limits).run_sweep(timer).unwrap()
    })
}

#[test]
fn block_bound_is_at_least_the_max_walk_length() {
    let random = &mut Random::new(3);
    let mut tight_bound_count = 0;
    for _ in 0..3000 {
        let maze = generate_enumerable_maze(random, 9);
        let mut region = Region::new(to_hdu_maze(&maze).as_view());
        assert_eq!(region.find_shortest_distance(), reference::find_shortest_distance(&maze, b'D'));
        let walk_counts = reference::count_walks_by_length(&maze);
        if let Some(max_length) = walk_counts.iter().rposition(|&walk_count| walk_count > 0) {
            let bound = region.retain_block_chain();
            assert!(bound >= max_length, "{}", format_hdu_input(&[(maze, max_length)]));
            tight_bound_count += usize::from(bound == max_length);
        }
    }
    assert!(tight_bound_count > 1500);
}

#[test]
fn remainder_set_accepts_every_walk_and_rejects_some_lengths_on_lattices() {
    let random = &mut Random::new(8);
    let mut rejection_counts = [0; 6];
    for iteration in 0..6000 {
        let spacing = iteration % 6;
        let maze = match spacing {
            0 | 1 => generate_enumerable_maze(random, 9),
            _ => {
                // A few extra open cells make the lattice irregular, or add open areas and dead
                // ends to it.
                let mut maze = mazes::generate_lattice_maze(random, 4, spacing, 75);
                maze.cells()
                    .filter(|_| random.next_below(200) == 0)
                    .for_each(|cell| maze.set(cell, b'.'));
                mazes::add_hdu_endpoints(random, maze)
            }
        };
        let mut region = Region::new(to_hdu_maze(&maze).as_view());
        let Some(distance) = region.find_shortest_distance() else { continue };
        let Some(remainders) = region.find_remainders() else { continue };
        for (length, &walk_count) in reference::count_walks_by_length(&maze).iter().enumerate() {
            assert!(
                walk_count == 0 || remainders.is_feasible(length),
                "{}",
                format_hdu_input(&[(maze, length)])
            );
        }
        rejection_counts[spacing] += usize::from(!remainders.is_feasible(distance + 2));
    }
    assert!(rejection_counts[2..].iter().all(|&count| count > 20), "{rejection_counts:?}");
}

#[test]
fn infeasible_remainder_on_large_lattice_is_rejected_without_search() {
    // With a zero limit, any search would time out at its second call of `check_timeout`.
    let timer_config = TimerConfig { limit: Some(Duration::ZERO), on_progress: None };
    let random = &mut Random::new(9);
    for spacing in 2..=7 {
        let mut maze = mazes::generate_lattice_maze(random, 99 / spacing, spacing, 90);
        let max_coordinate = (99 / spacing - 1) * spacing;
        maze.set((spacing, spacing), b'S');
        maze.set((max_coordinate - spacing, max_coordinate), b'D');
        let distance = reference::find_shortest_distance(&maze, b'D').unwrap();
        let target_moves = distance + 20 * spacing + 2;
        let timer = timer_config.create_timer(1, &[]);
        assert_eq!(large::find_walk(to_hdu_maze(&maze).as_view(), target_moves, &timer), Ok(None));
    }
}

#[test]
fn bridge_of_any_length_between_two_lattices_preserves_the_modulus() {
    let lattice_rows = mazes::generate_pillar_maze(&mut Random::new(0), 9, 9, 100).0;
    let make_row = |row: usize| {
        let bridge_cells: &[u8] = if row == 4 { b".." } else { b"XX" };
        [&lattice_rows[row], bridge_cells, &lattice_rows[row]].concat()
    };
    let mut maze = Grid((0..9).map(make_row).collect());
    maze.set((0, 0), b'S');
    maze.set((8, 19), b'D');
    let remainders = Region::new(to_hdu_maze(&maze).as_view()).find_remainders().unwrap();
    let actual = [27, 29, 31, 33].map(|length| remainders.is_feasible(length));
    assert_eq!(actual, [true, false, true, false]);
}

#[test]
fn price_bound_is_sound_for_any_pass_count() {
    let random = &mut Random::new(4);
    let counts = compare_with_reference(|region, target_moves, timer| {
        let mut prices = Prices::new(region);
        prices.tighten_bound(random.next_below(100), timer).unwrap();
        if prices.is_feasible(target_moves) {
            SearchResult::Undecided
        } else {
            SearchResult::NoWalk
        }
    });
    assert!(counts.no_walk > 20, "{counts:?}");
}

#[test]
fn resumed_dfs_decides_every_case() {
    let counts = compare_with_reference(|region, target_moves, timer| {
        let mut dfs = Dfs::new(region, target_moves);
        std::iter::repeat_with(|| dfs.resume_search(Budget::new(50, timer)).unwrap())
            .find(|result| *result != SearchResult::Undecided)
            .unwrap()
    });
    assert!(counts.walk > 1000 && counts.no_walk > 100, "{counts:?}");
}

#[test]
fn local_search_finds_most_walks_and_never_answers_no() {
    let random = &mut Random::new(5);
    let counts = compare_with_reference(|region, target_moves, timer| {
        let shortest_walk = region.find_shortest_walk();
        let mut search = LocalSearch::new(region, &shortest_walk, target_moves, 2);
        search.resume_search(Budget::new(2000, timer), random).unwrap()
    });
    assert!(counts.no_walk == 0 && counts.walk > 4 * counts.undecided, "{counts:?}");
}

#[test]
fn frontier_dp_with_wide_beam_decides_every_case() {
    let counts = compare_frontier_dp_with_reference(100_000);
    assert!(counts.walk > 1000 && counts.no_walk > 100 && counts.undecided == 0, "{counts:?}");
}

#[test]
fn frontier_dp_with_narrow_beam_is_correct_or_undecided() {
    let counts = compare_frontier_dp_with_reference(2);
    assert!(counts.walk > 20 && counts.no_walk > 20 && counts.undecided > 20, "{counts:?}");
}

#[test]
fn small_and_large_searches_agree_on_boards_with_too_many_walks_to_enumerate() {
    let random = &mut Random::new(6);
    for _ in 0..1000 {
        let grid = mazes::generate_scattered_maze(random, 6, 6, 8);
        let maze = to_hdu_maze(&mazes::add_hdu_endpoints(random, grid));
        let walk_lengths = Solver::default().find_walk_lengths(maze.as_view());
        for length in (0..37).filter(|&length| parity::is_feasible(maze.as_view(), length)) {
            let walk = large::find_walk(maze.as_view(), length, &SearchTimer::default()).unwrap();
            assert_eq!(walk.is_some(), walk_lengths.contains(&length));
        }
    }
}

#[test]
fn large_fixtures_produce_expected_answers_and_valid_walks() {
    for path in list_inputs("tests/data/large") {
        let input = fs::read_to_string(&path).unwrap();
        let expected_output = read_expected_output(&path);
        assert_eq!(solve_text(&input).expect_success(), expected_output, "{}", path.display());
        let cases = parse_grids(&input);
        for ((maze, target_moves), answer) in cases.iter().zip(expected_output.lines()) {
            if answer == "YES" {
                let timer = SearchTimer::default();
                let walk = large::find_walk(to_hdu_maze(maze).as_view(), *target_moves, &timer);
                assert_walk(maze, &walk.unwrap().unwrap(), *target_moves);
            }
        }
    }
}

#[test]
fn walk_of_ten_thousand_cells_does_not_overflow_a_small_stack() {
    let mut open_maze = Grid::from_fn(100, 100, |_| b'.');
    open_maze.set((0, 0), b'S');
    open_maze.set((99, 0), b'D');
    let mut corridor_maze = open_maze.clone();
    let walls =
        open_maze.cells().filter(|&(row, column)| row % 2 == 1 && column != [99, 0][row / 2 % 2]);
    walls.for_each(|cell| corridor_maze.set(cell, b'X'));
    let thread_builder = std::thread::Builder::new().stack_size(128 << 10);
    let run_searches = move || {
        let timer = SearchTimer::default();
        let walk = large::find_walk(to_hdu_maze(&open_maze).as_view(), 9999, &timer);
        assert_walk(&open_maze, &walk.unwrap().unwrap(), 9999);

        let mut region = Region::new(to_hdu_maze(&corridor_maze).as_view());
        let target_moves = corridor_maze.count_open_cells() - 1;
        assert!(region.prune_cells(target_moves));
        let budget = Budget::new(usize::MAX, &timer);
        match Dfs::new(&region, target_moves).resume_search(budget).unwrap() {
            SearchResult::Walk(moves) => assert_walk(&corridor_maze, &moves, target_moves),
            result => panic!("expected a walk of {target_moves} moves, got {result:?}"),
        }
    };
    thread_builder.spawn(run_searches).unwrap().join().unwrap();
}

/// Returns a maze of two cycles in series. The long path around cycle `i` has
/// `2 * detour_widths[i]` more moves than the short path.
fn make_two_cycle_maze(detour_widths: [usize; 2]) -> Grid {
    let mut maze = Grid::from_fn(7, detour_widths[1] + 1, |(row, column)| {
        let width = detour_widths[row / 4];
        let is_on_cycle = row % 2 == 0 && column <= width || row % 4 == 1 && column == width;
        if column == 0 || is_on_cycle { b'.' } else { b'X' }
    });
    maze.set((0, 0), b'S');
    maze.set((6, 0), b'D');
    maze
}

#[test]
fn length_mask_holds_64_lengths_and_overflow_never_causes_a_wrong_answer() {
    for (detour_width, must_find_walk) in [(20, true), (63, true), (64, false), (80, false)] {
        // The only walk takes the first cycle's short path, which is bit `detour_width` of the
        // length mask.
        let maze = make_two_cycle_maze([detour_width, detour_width + 9]);
        let target_moves = 6 + 2 * (detour_width + 9);
        let region = Region::new(to_hdu_maze(&maze).as_view());
        let row_major_order = region.as_slice();
        let limits = StateLimits { max_exact_states: 1000, beam_width: 1000 };
        let frontier_dp =
            FrontierDp::new(&region, &Prices::new(&region), row_major_order, target_moves, limits);
        match frontier_dp.run_sweep(&SearchTimer::default()).unwrap() {
            SearchResult::Walk(moves) => assert_walk(&maze, &moves, target_moves),
            result => assert!(
                result == SearchResult::Undecided && !must_find_walk,
                "detour_width {detour_width}: {result:?}"
            ),
        }
    }
}

#[test]
fn cell_order_never_exceeds_max_frontier_width() {
    // On a board with no walls, every order has a frontier of at least `width + 1` edges.
    for (width, has_order) in [(MAX_FRONTIER_WIDTH - 1, true), (MAX_FRONTIER_WIDTH, false)] {
        let random = &mut Random::new(7);
        let maze = mazes::add_hdu_endpoints(random, Grid::from_fn(40, width.into(), |_| b'.'));
        let region = Region::new(to_hdu_maze(&maze).as_view());
        let timer = SearchTimer::default();
        let order = find_cell_order(&region, Budget::new(200_000, &timer), random).unwrap();
        assert_eq!(order.is_some(), has_order);
    }
}

#[test]
fn layers_stay_within_memory_limit_in_every_round() {
    for cell_count in [50, 256, 10_000] {
        // The traceback holds about this number of layers at the same time.
        let layer_count = 2 * usize::isqrt(cell_count);
        assert!(iter_round_limits(cell_count).take(40).all(|limits| {
            let state_count = limits.max_exact_states.max(limits.beam_width);
            state_count * size_of::<State>() * layer_count < 512 << 20
        }));
    }
}
