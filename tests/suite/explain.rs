//! Tests that `explain` prints correct routes and correct reasons.

use crate::harness::{resolve_repository_path, run_binary, write_temp_file};
use crate::support::grid::{Grid, assert_walk, format_hdu_input, format_poj_input, step};
use crate::support::{mazes, reference};
use mazejudge::Random;
use std::fs;

/// Runs `explain` on `input`, and returns the output for each case without the prefix `case `.
fn explain_cases(input: &str) -> Vec<String> {
    let text = format!("\n{}", run_binary(&["explain"], input).expect_success());
    text.split("\ncase ").skip(1).map(String::from).collect()
}

fn find_field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
}

fn parse_moves(text: &str, name: &str) -> Vec<usize> {
    find_field(text, name).unwrap().chars().map(|letter| "URDL".find(letter).unwrap()).collect()
}

#[test]
fn poj_routes_are_drawn_with_their_revisits() {
    let expected = "\
case 1, line 2: 9 5 5

  left         right        shortest
  1 2 3 4 5    1 2 3 4 5    1 2 3 4 5
1 # # # # #    # # # # #    # # # # #
2 # # v # #    # # . # #    # # . # #
3 # # 2 # #    # # . # #    # # . # #
4 S > 2 > E    S > > > E    S > > > E
5 # # # # #    # # # # #    # # # # #
(a digit counts the visits to a cell)

left: RRUUDDRR
right: RRRR
shortest: RRRR
";
    assert_eq!(
        run_binary(&["explain"], include_str!("../../samples/poj-revisits-count.in"))
            .expect_success(),
        expected
    );
}

#[test]
fn an_hdu_walk_is_drawn() {
    let expected = "case 1, line 1, T = 4: YES\n\n  1 2 3\n1 S X D\n2 > > ^\n\npath: DRRU\nvalues of T that work: 4\n";
    assert_eq!(run_binary(&["explain"], "2 3 4\nSXD\n...\n").expect_success(), expected);
}

#[test]
fn poj_routes_match_the_reference() {
    let random = &mut Random::new(1);
    let mazes = Vec::from_fn(400, |index| {
        mazes::generate_bordered_maze(random, |random| {
            mazes::generate_any_maze(random, 1 + index % 23, 1 + index % 70)
        })
    });
    let explanations = explain_cases(&format_poj_input(&mazes));
    assert_eq!(explanations.len(), mazes.len());
    for (maze, text) in mazes.iter().zip(explanations) {
        let [left_route, right_route, shortest_route] = ["left", "right", "shortest"].map(|name| {
            let mut squares = vec![maze.find_letter(b'S')];
            for direction in parse_moves(&text, name) {
                squares.push(step(squares[squares.len() - 1], direction));
            }
            squares
        });
        let answer = reference::solve_poj(maze).unwrap();
        assert_eq!(
            (left_route, right_route),
            (reference::follow_wall(maze, 3), reference::follow_wall(maze, 1))
        );
        assert!(shortest_route.iter().all(|&cell| maze.is_open(cell)));
        assert_eq!(
            (shortest_route.len(), shortest_route.last()),
            (answer[2], Some(&maze.find_letter(b'E')))
        );
        assert!(
            text.lines()
                .next()
                .unwrap()
                .ends_with(&format!(": {} {} {}", answer[0], answer[1], answer[2]))
        );
        assert_eq!(text.contains("not drawn"), maze.width() > 50);
        let is_tall = text.lines().filter(|line| line.contains('#')).count() > 24;
        assert!(!is_tall || text.trim_end().ends_with("--svg FILE` draws it as one picture)"));
        assert!(
            maze.width() > 40 || text.lines().all(|line| line.len() <= 80 || line.contains(": "))
        );
    }
}

#[test]
fn hdu_walks_reasons_and_lengths_match_the_reference() {
    let random = &mut Random::new(2);
    let generate_case = |_| {
        let maze = mazes::generate_enumerable_maze(random, 8);
        let target_moves = random.next_below(maze.count_open_cells() + 2);
        (maze, target_moves)
    };
    let cases = Vec::from_fn(3000, generate_case);
    let mut reason_kinds = std::collections::HashSet::new();
    for ((maze, target_moves), text) in cases.iter().zip(explain_cases(&format_hdu_input(&cases))) {
        let walk_counts = reference::count_walks_by_length(maze);
        let lengths: Vec<_> =
            (0..walk_counts.len()).filter(|&length| walk_counts[length] > 0).collect();
        let expected_list: Vec<_> = lengths.iter().map(usize::to_string).collect();
        let expected_list =
            if expected_list.is_empty() { "none".into() } else { expected_list.join(" ") };
        let is_contest_size = maze.height().max(maze.width()) <= 6;
        assert_eq!(
            find_field(&text, "values of T that work"),
            is_contest_size.then_some(&*expected_list)
        );
        if lengths.contains(target_moves) {
            assert_walk(maze, parse_moves(&text, "path"), *target_moves);
            continue;
        }
        assert!(text.lines().all(|line| line.len() <= 80), "{text}");
        assert_eq!(text.contains("(o is"), text.contains(" o ") || text.contains(" o\n"), "{text}");
        assert!(!text.contains(" 0 ruled") && !text.contains("least 0"), "{text}");
        let rows = text.lines().skip(3).take(maze.height());
        for (row, line) in rows.enumerate() {
            for (column, _) in line[2..].split(' ').enumerate().filter(|&(_, glyph)| glyph == "-") {
                // Replacing an excluded cell with a wall must not remove any walk.
                let mut modified_maze = maze.clone();
                modified_maze.set((row, column), b'X');
                assert!(
                    maze.get((row, column)) == b'.'
                        && reference::count_walks_by_length(&modified_maze) == walk_counts,
                    "{text}"
                );
            }
        }
        let (kind, details) = find_field(&text, "reason").unwrap().split_once(':').unwrap();
        reason_kinds.insert(kind.replace(char::is_numeric, ""));
        match lengths[..] {
            [] => assert_eq!(kind, "door walled off"),
            [shortest, ..] if shortest > *target_moves => {
                assert!(kind == "too far" && details.contains(&format!(" {shortest} move")));
            }
            [shortest, ..] if shortest % 2 != target_moves % 2 => assert_eq!(kind, "wrong parity"),
            [.., longest] if kind == "too few usable cells" => {
                let usable_cell_count: usize = details.rsplit(' ').next().unwrap().parse().unwrap();
                assert!(
                    longest < usable_cell_count && usable_cell_count <= *target_moves,
                    "{text}"
                );
                assert!(!is_contest_size || usable_cell_count == longest + 1, "{text}");
            }
            _ if kind.starts_with("wrong length") => {
                assert!(!is_contest_size, "{text}");
                let modulus: usize = kind.rsplit(' ').next().unwrap().parse().unwrap();
                assert!(
                    lengths.iter().all(|length| length % modulus != target_moves % modulus),
                    "{text}"
                );
                let remainders = find_field(&text, "all remainders are ruled out, except").unwrap();
                let has_listed_remainder = |length| {
                    remainders.split(' ').any(|token| token.parse() == Ok(length % modulus))
                };
                assert!(lengths.iter().all(has_listed_remainder), "{text}");
            }
            _ => assert!(
                kind == "search exhausted" && *target_moves < maze.count_open_cells(),
                "{text}"
            ),
        }
    }
    assert_eq!(reason_kinds.len(), 6);
}

#[test]
fn one_case_is_explained_without_solving_the_others() {
    let [unsolvable, solvable] = ["S#E", "S.E"].map(|row| Grid(vec![row.into()]));
    let input = format_poj_input(&[unsolvable.clone(), solvable, unsolvable]);
    assert!(
        run_binary(&["explain", "--case", "2"], &input)
            .expect_success()
            .starts_with("case 2, line 4: 3 3 3\n")
    );
    run_binary(&["explain", "--case", "3"], &input)
        .assert_error("", "case 3, line 6: E can't be reached");
    run_binary(&["explain", "--case", "4"], &input)
        .assert_error("", "no case 4: the input has 3 cases");
}

#[test]
fn earlier_explanations_are_written_before_an_error() {
    let first_explanation = run_binary(&["explain"], "1\n2 1\nSE\n").expect_success();
    run_binary(&["explain"], "3\n2 1\nSE\n3 1\nS#E\n2 1\nSE\n")
        .assert_error(&first_explanation, "case 2, line 4");
}

#[test]
fn a_no_answer_shows_the_counted_cells() {
    let expected = "\
case 1, line 1, T = 21: NO

  1 2 3 4 5 6 7
1 S . o X o . o
2 . o . o . o .
3 o . o X o . o
4 X - X X . X X
5 - - X - o D -
(o is a dark cell, like S, and . is a light one)
(- is ruled out: no walk from S to D can use it)

reason: too few usable cells: 21 moves need 22, but no walk has more than 20
cells: 27 open - 5 ruled out = 12 dark + 10 light
a walk alternates colours, so it must leave out at least 2:
  1 from S to (2, 3), where 5 are dark and 4 light
  1 from (2, 5) to (3, 5), where 5 are dark and 4 light
";
    let input = "5 7 21\nS..X...\n.......\n...X...\nX.XX.XX\n..X..D.\n";
    assert_eq!(run_binary(&["explain"], input).expect_success(), expected);
}

#[test]
fn a_missing_length_on_a_contest_board_reports_the_nearest_lengths() {
    let text = run_binary(&["explain"], "3 4 5\nS..D\n.XX.\n....\n").expect_success();
    let reason = "search exhausted: T is 5, but the nearest walks take 3 and 7 moves";
    assert_eq!(find_field(&text, "reason"), Some(reason));
}

#[test]
fn steps_are_the_squares_of_one_route_of_one_case() {
    let maze = mazes::generate_bordered_maze(&mut Random::new(3), |random| {
        mazes::generate_corridor_maze(random, 21, 33, 5)
    });
    let one_case_input = format_poj_input(std::slice::from_ref(&maze));
    let two_case_input = format_poj_input(&[maze.transpose(), maze.clone()]);
    for (name, wall_side) in [("left", 3), ("right", 1)] {
        let lines = reference::follow_wall(&maze, wall_side)
            .into_iter()
            .map(|(row, column)| format!("{} {}\n", row + 1, column + 1));
        let expected = lines.collect::<Vec<_>>().concat();
        assert_eq!(
            run_binary(&["explain", "--steps", name], &one_case_input).expect_success(),
            expected
        );
        assert_eq!(
            run_binary(&["explain", "--steps", name, "--case", "2"], &two_case_input)
                .expect_success(),
            expected
        );
    }
    let run_steps_path = |input| run_binary(&["explain", "--steps", "path"], input);
    assert_eq!(run_steps_path("2 2 3\nSD\n..\n").expect_success(), "1 1\n2 1\n2 2\n1 2\n");
    run_steps_path("2 2 2\nSD\n..\n").assert_error(
        "",
        "--steps path: this case has no such route (answer: NO; available routes: none)",
    );
    run_steps_path(&one_case_input).assert_error("", "available routes: left, right, shortest");
    run_steps_path(&two_case_input).assert_error("", "several cases: choose one with --case N");
}

#[test]
fn the_svg_in_the_readme_matches_the_output() {
    let input = resolve_repository_path("samples/poj-three-routes.in");
    let svg_path = write_temp_file("routes.svg", "");
    assert_eq!(
        run_binary(&["explain", input.to_str().unwrap(), "--svg", &svg_path], "").expect_success(),
        ""
    );
    assert!(fs::read(svg_path).unwrap() == fs::read(input.with_extension("svg")).unwrap());
}

#[test]
fn svg_output_is_under_2_mb_up_to_the_maximum_side() {
    let run_svg = |input: &str| run_binary(&["explain", "--svg", "-"], input);
    let make_corridor_input = |side| {
        format_poj_input(&[mazes::generate_bordered_maze(&mut Random::new(4), |random| {
            mazes::generate_corridor_maze(random, side, side, 0)
        })])
    };
    let make_open_input = |target_moves| {
        format!(
            "100 100 {target_moves}\nSD{}\n{}",
            ".".repeat(98),
            (".".repeat(100) + "\n").repeat(99)
        )
    };
    for (input, expected_legend) in [
        (make_corridor_input(198), "shortest: "),
        (make_open_input(9999), "path: 9999 moves"),
        (make_open_input(10_001), "reason: too few usable cells"),
        ("2 3 1\nSX.\nX.D\n".into(), "ruled out"),
    ] {
        let svg = run_svg(&input).expect_success();
        assert!(
            svg.len() < 2_000_000 && svg.contains(expected_legend) && svg.ends_with("</svg>\n")
        );
        assert_eq!(svg.matches("<g ").count(), svg.matches("</g>").count());
    }
    run_svg(&make_corridor_input(199)).assert_error("", "--svg draws sides up to 200");
}
