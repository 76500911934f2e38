//! Compares the POJ 3083 solver with the reference implementation.

use super::fast::{contour, flood, hadlock};
use super::{WallFollower, bfs};
use crate::in_process::{solve_text, to_poj_maze};
use crate::maze::{Batch, Case};
use crate::problem::Problem;
use crate::simd::{InstructionSet, Portable, dispatch};
use crate::support::grid::{Grid, format_poj_input, step};
use crate::support::{mazes, reference};
use crate::util::Random;

/// Compares the answers for `mazes` with the reference implementation. The solvable mazes are in
/// one input, so that they share batches. Each unsolvable maze is a separate input.
fn assert_matches_reference(mazes: impl IntoIterator<Item = Grid>) {
    let mut solvable_mazes = Vec::new();
    let mut expected = Vec::new();
    for maze in mazes {
        if let Some([left, right, shortest]) = reference::solve_poj(&maze) {
            solvable_mazes.push(maze);
            expected.push(format!("{left} {right} {shortest}"));
        } else {
            solve_text(format_poj_input(&[maze])).assert_error("", "E can't be reached");
        }
    }
    let answers = solve_text(format_poj_input(&solvable_mazes)).expect_success();
    assert_eq!(answers.lines().count(), solvable_mazes.len());
    for ((answer, expected), maze) in answers.lines().zip(expected).zip(solvable_mazes) {
        assert_eq!(answer, expected, "{}", format_poj_input(&[maze]));
    }
}

fn generate_random_maze(random: &mut Random, max_side: usize) -> Grid {
    let height = random.next_in_range(2..=max_side);
    let width = random.next_in_range(2..=max_side);
    let maze = mazes::generate_any_maze(random, height, width);
    mazes::add_poj_endpoints(random, &maze)
}

#[test]
fn all_mazes_of_up_to_ten_cells_match_the_reference() {
    for (height, width) in
        (1..=10).flat_map(|height| (1..=10 / height).map(move |width| (height, width)))
    {
        let all_mazes = mazes::enumerate_mazes(height, width, *b"#E");
        assert_matches_reference(all_mazes.filter(|maze| {
            b"SE".iter().all(|&letter| mazes::is_on_edge(maze, maze.find_letter(letter)))
        }));
    }
}

#[test]
fn random_mazes_of_contest_size_match_the_reference() {
    let random = &mut Random::new(1);
    assert_matches_reference((0..3000).map(|_| {
        let height = random.next_in_range(1..=38);
        let width = random.next_in_range(1..=38);
        mazes::generate_bordered_maze(random, |random| {
            mazes::generate_any_maze(random, height, width)
        })
    }));
}

#[test]
fn random_mazes_with_open_edges_match_the_reference() {
    let random = &mut Random::new(2);
    for (maze_count, max_side) in [(3000, 40), (1000, 70), (200, 200)] {
        assert_matches_reference((0..maze_count).map(|_| generate_random_maze(random, max_side)));
    }
}

#[test]
fn flood_fill_hadlock_and_bfs_match_the_reference() {
    let random = &mut Random::new(3);
    for _ in 0..2000 {
        let maze = generate_random_maze(random, 62);
        let expected = reference::find_shortest_distance(&maze, b'E');
        let maze = to_poj_maze(&maze);
        for instruction_set in InstructionSet::detect_all() {
            assert_eq!(
                dispatch!(instruction_set, |isa| flood::find_shortest_distance(
                    isa,
                    maze.as_view()
                )),
                expected
            );
        }
        assert_eq!(hadlock::find_shortest_distance(maze.as_view()), expected);
        assert_eq!(bfs::find_shortest_route(maze.as_view()).map(|moves| moves.len()), expected);
    }
}

/// Generates a maze with a reachable goal, whose edge is either wall or has gaps.
fn generate_solvable_maze(
    random: &mut Random,
    generate_inside: impl Fn(&mut Random) -> Grid,
) -> Grid {
    if random.next_bool(50) {
        return mazes::generate_bordered_maze(random, generate_inside);
    }
    loop {
        let inside = generate_inside(random);
        let maze = mazes::add_poj_endpoints(random, &inside);
        if reference::find_shortest_distance(&maze, b'E').is_some() {
            return maze;
        }
    }
}

#[test]
fn every_size_around_a_word_or_tile_boundary_matches_the_reference() {
    let random = &mut Random::new(5);
    // A border adds 2 to a side. Tiles end after 62, 114 and 166 cells, and words after 62 and 126.
    let boundary_sides = [1..=3, 53..=66, 110..=116, 123..=129, 163..=168].into_iter().flatten();
    let mut mazes = Vec::new();
    for height in boundary_sides.clone() {
        for width in boundary_sides.clone().filter(|width| width * height > 1) {
            mazes.push(generate_solvable_maze(random, |random| {
                mazes::generate_any_maze(random, height, width)
            }));
        }
    }
    assert_matches_reference(mazes);
}

#[test]
fn a_straight_corridor_on_the_edge_visits_each_cell_once() {
    // One arc of such a maze has no horizontal edge, so its trail is empty.
    for length in [50, 100, 200] {
        let row = format!("S{}E", ".".repeat(length - 2));
        let column: String = row.chars().flat_map(|cell| [cell, '\n']).collect();
        for input in [format!("1\n1 {length}\n{column}"), format!("1\n{length} 1\n{row}\n")] {
            assert_eq!(solve_text(input).expect_success(), format!("{length} {length} {length}\n"));
        }
    }
}

#[test]
fn mazes_with_more_tiles_than_the_cache_match_the_reference() {
    let random = &mut Random::new(8);
    let sizes = [(450, 450), (3, 10_000 - 2), (10_000 - 2, 3), (70, 2000), (2000, 70)];
    for (height, width) in sizes {
        assert_matches_reference([0, 0, 0, 1, 10].map(|loop_percent| {
            generate_solvable_maze(random, |random| {
                mazes::generate_corridor_maze(random, height, width, loop_percent)
            })
        }));
    }
}

#[test]
fn trails_give_only_correct_shortest_routes_and_find_those_of_loop_free_mazes() {
    let random = &mut Random::new(6);
    let mut found_counts = [0; 2];
    for (maze_count, max_half_side) in [(6000, 12), (600, 40), (60, 200)] {
        for loop_percent in (0..maze_count).map(|index| index % 2) {
            let [height, width] = [(); 2].map(|()| 2 * random.next_in_range(1..=max_half_side) + 1);
            let maze = generate_solvable_maze(random, |random| {
                mazes::generate_corridor_maze(random, height, width, loop_percent)
            });
            let [left, right, shortest] = reference::solve_poj(&maze).unwrap();
            let case = Case { maze: to_poj_maze(&maze), target_moves: 0 };
            let counts =
                contour::count_squares(Portable, &Batch::from_cases(0, [case.as_view()]))[0];
            assert_eq!(counts.walks, [left, right], "{maze:?}");
            assert!(counts.shortest.is_none_or(|actual| actual == shortest), "{maze:?}");
            // An endpoint that replaces a wall may close a loop.
            let count_pairs = |direction| {
                maze.cells()
                    .filter(|&cell| maze.is_open(cell) && maze.is_open(step(cell, direction)))
                    .count()
            };
            let is_loop_free =
                loop_percent == 0 && count_pairs(1) + count_pairs(2) + 1 == maze.count_open_cells();
            let is_tried = left.min(right) >= contour::MIN_TRAIL_SQUARES
                && 2 * (left + right) >= maze.height() * maze.width();
            assert!(counts.shortest.is_some() || !(is_loop_free && is_tried), "{maze:?}");
            found_counts[loop_percent] += usize::from(counts.shortest.is_some());
        }
    }
    assert!(found_counts.iter().all(|&count| count > 300), "{found_counts:?}");
}

#[test]
fn an_unreachable_goal_is_an_error_after_the_earlier_answers() {
    let random = &mut Random::new(7);
    let solvable_maze =
        mazes::generate_bordered_maze(random, |random| mazes::generate_any_maze(random, 9, 9));
    let answer =
        solve_text(format_poj_input(std::slice::from_ref(&solvable_maze))).expect_success();
    for row in ["S#E".into(), "S.#E".into(), format!("S#{}E", ".".repeat(70))] {
        let mut mazes = vec![solvable_maze.clone(); 20];
        mazes.extend(vec![Grid(vec![row.into_bytes()]); 9]);
        mazes.push(solvable_maze.clone());
        solve_text(format_poj_input(&mazes)).assert_error(&answer.repeat(20), "case 21, ");
    }
}

#[test]
fn a_corridor_of_a_million_cells_does_not_overflow_the_stack() {
    let side = 1501;
    let mut maze = Grid::from_fn(side, side, |(row, column)| {
        let opening_column = if row % 4 == 1 { side - 1 } else { 0 };
        if row % 2 == 0 || column == opening_column { b'.' } else { b'#' }
    });
    maze.set((0, 0), b'S');
    maze.set((side - 1, side - 1), b'E');
    let square_count = maze.count_open_cells();
    assert_eq!(
        solve_text(format_poj_input(&[maze])).expect_success(),
        format!("{square_count} {square_count} {square_count}\n")
    );
}

#[test]
fn mirroring_a_maze_swaps_the_left_and_right_counts() {
    let random = &mut Random::new(4);
    for _ in 0..2000 {
        let maze = generate_random_maze(random, 20);
        let mirrored = Grid(maze.0.iter().map(|row| row.iter().rev().copied().collect()).collect());
        let [original, mirrored] =
            [maze, mirrored].map(|maze| solve_text(format_poj_input(&[maze])).stdout);
        let mut numbers: Vec<_> = mirrored.split_whitespace().collect();
        if !numbers.is_empty() {
            numbers.swap(0, 1);
        }
        assert_eq!(original.trim_end(), numbers.join(" "));
    }
}

#[test]
fn rule_checks_match_the_reference() {
    let satisfies_rules = |maze: &Grid| {
        let start = maze.find_letter(b'S');
        let goal = maze.find_letter(b'E');
        let is_corner = |(row, column)| {
            [0, maze.height() - 1].contains(&row) && [0, maze.width() - 1].contains(&column)
        };
        [maze.height(), maze.width()].iter().all(|side| (3..=40).contains(side))
            && !is_corner(start)
            && !is_corner(goal)
            && start.0.abs_diff(goal.0) + start.1.abs_diff(goal.1) > 1
            && !maze.cells().any(|cell| mazes::is_on_edge(maze, cell) && maze.get(cell) == b'.')
            && reference::find_shortest_distance(maze, b'E').is_some()
    };
    let random = &mut Random::new(1);
    let mut valid_count = 0;
    for _ in 0..3000 {
        let height = random.next_in_range(1..=6);
        let width = random.next_in_range(1..=40);
        let mut maze = mazes::generate_bordered_maze(random, |random| {
            mazes::generate_any_maze(random, height, width)
        });
        let cell = (random.next_below(height + 2), random.next_below(width + 2));
        if let Some(letter_index) = b".#".iter().position(|&letter| letter == maze.get(cell)) {
            maze.set(cell, b"#."[letter_index]);
        }
        let expected = satisfies_rules(&maze);
        let mut is_valid = true;
        WallFollower.check_rules(
            Case { maze: to_poj_maze(&maze), target_moves: 0 }.as_view(),
            &mut |_, _| is_valid = false,
        );
        assert_eq!(is_valid, expected, "{maze:?}");
        valid_count += usize::from(expected);
    }
    assert!((500..2500).contains(&valid_count));
}
