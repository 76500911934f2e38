//! Tests that the output of `gen` is valid and deterministic, and detects wrong solutions.

use crate::harness::{run_binary, solve_text};
use crate::support::grid::{Grid, parse_grids};
use crate::support::reference;
use crate::support::wrong::{self, BasicDfs, HDU_MISTAKES, POJ_MISTAKES};

fn run_gen(problem: &str, seed: u64, extra_arguments: &[&str]) -> String {
    run_binary(&[&["gen", problem, "--seed", &seed.to_string()], extra_arguments].concat(), "")
        .expect_success()
}

fn get_sides(maze: &Grid) -> [usize; 2] {
    [maze.height(), maze.width()]
}

#[test]
fn the_default_data_rejects_every_wrong_solution_and_accepts_a_correct_one() {
    for (problem, mistakes) in [("poj3083", &POJ_MISTAKES[..]), ("hdu1010", &HDU_MISTAKES)] {
        for seed in 0..10 {
            let input = run_gen(problem, seed, &[]);
            let answers = solve_text(&input).expect_success();
            assert_eq!(answers.lines().count(), 1000);
            assert_eq!(wrong::compute_output("none", &input), answers);
            for mistake in mistakes {
                let output = wrong::compute_output(mistake, &input);
                let mismatch_count = output
                    .lines()
                    .zip(answers.lines())
                    .filter(|(actual, expected)| actual != expected)
                    .count();
                assert!(
                    mismatch_count >= 12,
                    "seed {seed} detects {mistake} in only {mismatch_count} cases"
                );
            }
        }
    }
}

#[test]
fn every_size_is_valid_and_starts_with_the_maximum_and_minimum() {
    for (problem, min_side, sizes) in
        [("poj3083", 3, vec![3, 4, 5, 17, 40]), ("hdu1010", 2, vec![2, 3, 4, 5, 6])]
    {
        for size in sizes {
            let input = run_gen(problem, 7, &["--size", &size.to_string(), "--cases", "3000"]);
            assert_eq!(run_binary(&["validate"], &input).expect_success(), "");
            let cases = parse_grids(&input);
            assert_eq!(
                (cases.len(), get_sides(&cases[0].0), get_sides(&cases[1].0)),
                (3000, [size; 2], [min_side; 2])
            );
            assert!(cases.iter().flat_map(|(maze, _)| get_sides(maze)).all(|side| side <= size));
        }
    }
}

#[test]
fn poj_mazes_may_exceed_the_contest_size() {
    let input = run_gen("poj3083", 1, &["--size", "200", "--cases", "10"]);
    assert_eq!(get_sides(&parse_grids(&input)[0].0), [200; 2]);
    assert_eq!(solve_text(&input).expect_success(), wrong::compute_output("none", &input));
    let violations = run_binary(&["validate"], &input).stdout;
    assert!(
        violations.lines().all(|violation| violation.ends_with("expected 3 to 40")),
        "{violations}"
    );
}

#[test]
fn hdu_boards_may_have_sides_up_to_ten() {
    let input = run_gen("hdu1010", 1, &["--size", "10"]);
    assert_eq!(get_sides(&parse_grids(&input)[0].0), [10; 2]);
    assert_eq!(solve_text(&input).expect_success(), wrong::compute_output("none", &input));
    assert!(parse_grids(&input).iter().all(|(_, target_moves)| (1..=49).contains(target_moves)));
}

#[test]
fn the_default_data_detects_undersized_arrays_and_bounds() {
    for (problem, mistake) in [
        ("poj3083", "walk-in-1800"),
        ("poj3083", "infinity-of-900"),
        ("poj3083", "queue-of-1440"),
        ("hdu1010", "path-in-32"),
        ("hdu1010", "t-in-five-bits"),
    ] {
        for input in (0..3).map(|seed| run_gen(problem, seed, &[])) {
            assert!(
                wrong::compute_output(mistake, &input) != solve_text(&input).expect_success(),
                "{mistake}"
            );
        }
    }
}

#[test]
fn poj_endpoints_are_on_every_pair_of_edges() {
    let mut pair_counts = [[0; 4]; 4];
    for (maze, _) in parse_grids(&run_gen("poj3083", 1, &[])) {
        let get_edge_index = |(row, column)| {
            [row == 0, column == 0, row == maze.height() - 1, true]
                .iter()
                .position(|&is_on_edge| is_on_edge)
                .unwrap()
        };
        pair_counts[get_edge_index(maze.find_letter(b'S'))]
            [get_edge_index(maze.find_letter(b'E'))] += 1;
    }
    assert!(pair_counts.as_flattened().iter().all(|&count| count >= 20), "{pair_counts:?}");
}

#[test]
fn hdu_target_moves_cover_boundary_values_and_basic_dfs_is_fast_enough() {
    for seed in 0..5 {
        let mut search = BasicDfs::new("none");
        let mut yes_count = 0;
        let mut boundary_counts = [0; 5];
        for (maze, target_moves) in parse_grids(&run_gen("hdu1010", seed, &[])) {
            let has_walk = search.has_walk(&maze, target_moves);
            yes_count += usize::from(has_walk);
            let walk_counts = reference::count_walks_by_length(&maze);
            if let Some(shortest) = walk_counts.iter().position(|&count| count > 0) {
                let longest = walk_counts.iter().rposition(|&count| count > 0).unwrap();
                let is_missing_length = !has_walk
                    && (shortest..longest).step_by(2).any(|length| length == target_moves);
                let boundary_flags = [
                    target_moves == shortest,
                    target_moves == longest,
                    target_moves + 2 == shortest,
                    target_moves == longest + 2,
                    is_missing_length,
                ];
                boundary_counts
                    .iter_mut()
                    .zip(boundary_flags)
                    .for_each(|(count, is_boundary)| *count += usize::from(is_boundary));
            }
        }
        assert!(
            (430..570).contains(&yes_count) && boundary_counts.iter().all(|&count| count >= 25),
            "{yes_count} {boundary_counts:?}"
        );
        assert!(search.node_count < 2_000_000, "{} nodes", search.node_count);
    }
}

#[test]
fn a_seed_gives_the_same_output_on_every_platform() {
    assert_eq!(
        run_gen("hdu1010", 5, &["--cases", "1", "--size", "4"]),
        "4 4 4\nDXSX\n....\n..X.\n....\n0 0 0\n"
    );
    assert_eq!(
        run_gen("poj3083", 5, &["--cases", "1", "--size", "7"]),
        "1\n7 7\n#######\n#.....E\n#.#####\n#.#...#\n#.###.#\n#.....#\n##S####\n"
    );
    assert_ne!(run_gen("hdu1010", 5, &[]), run_gen("hdu1010", 6, &[]));
}

#[test]
fn a_random_seed_is_reported() {
    let run = run_binary(&["gen", "poj3083", "--cases", "20"], "");
    let seed = run.stderr.strip_prefix("mazejudge: using --seed ").unwrap().trim_end();
    assert_eq!(run_gen("poj3083", seed.parse().unwrap(), &["--cases", "20"]), run.stdout);
}
