//! Tests of `shrink` with real processes that give wrong answers, crash or exceed a limit.

use crate::harness::{CapturedOutput, SOLUTION, run_binary, solve_text};
use crate::support::grid::parse_grids;
use crate::support::wrong::{self, HDU_MISTAKES, POJ_MISTAKES};

pub fn generate_input(problem: &str) -> String {
    run_binary(&["gen", problem, "--seed", "1"], "").expect_success()
}

pub fn run_shrink(input: &str, timeout: &str, solution_arguments: &[&str]) -> CapturedOutput {
    run_binary(
        &[&["shrink", "--timeout", timeout, "--", &SOLUTION], solution_arguments].concat(),
        input,
    )
}

#[track_caller]
pub fn assert_shrunk_failure(run: &CapturedOutput, max_cell_count: usize, expected_message: &str) {
    let cell_count: usize =
        parse_grids(&run.stdout).iter().map(|(maze, _)| maze.cells().count()).sum();
    assert!(run.status == 1 && run.stderr.contains(expected_message), "{run:?}");
    assert!(
        cell_count <= max_cell_count,
        "{cell_count} cells, expected at most {max_cell_count}: {run:?}"
    );
    assert_eq!(run_binary(&["validate"], &run.stdout).expect_success(), "");
}

#[test]
fn a_correct_solution_passes_even_with_trailing_blanks() {
    for behaviour in ["none", "trailing-blanks"] {
        let run = run_shrink(&generate_input("hdu1010"), "60", &[behaviour]);
        assert_eq!((run.status, &*run.stdout), (0, ""));
        assert_eq!(run.stderr, "mazejudge: the answers agree on 1000 cases\n");
    }
}

#[test]
fn every_mistake_shrinks_to_a_small_valid_input_that_reproduces_it() {
    for (problem, mistakes) in [("poj3083", &POJ_MISTAKES[..]), ("hdu1010", &HDU_MISTAKES)] {
        let input = generate_input(problem);
        for &mistake in mistakes {
            let (expected_case_count, max_cell_count) = match mistake {
                "buffer-off-by-one" => (1, 1600),
                "stale-rows" => (2, 100),
                "marks-not-reset" => (2, 10),
                _ => (1, if problem == "poj3083" { 30 } else { 9 }),
            };
            let run = run_shrink(&input, "60", &[mistake]);
            assert_shrunk_failure(&run, max_cell_count, "wrong answer\n");
            assert_eq!(parse_grids(&run.stdout).len(), expected_case_count, "{mistake}");
            assert_ne!(
                wrong::compute_output(mistake, &run.stdout),
                solve_text(&run.stdout).expect_success()
            );
        }
    }
}

#[test]
fn the_report_has_the_original_case_and_both_answers() {
    let run = run_shrink("Title\r\n1 2 1\nSD\n2 2 3\nSD\nXX\n0 0 0\n", "60", &["early-arrival"]);
    assert_eq!((run.status, &*run.stdout), (1, "2 2 3\nSD\nX.\n0 0 0\n"));
    assert!(run.stderr.starts_with("mazejudge: first failure: case 2 of the input: "), "{run:?}");
    assert!(run.stderr.contains("expected: `NO`\ngot:      `YES`\n"), "{run:?}");
    let crash_run = run_shrink(
        "2 2 1\nSD\n..\n2 2 2\nSD\n..\n2 2 4\nSD\n..\n2 2 3\nSD\n..\n0 0 0\n",
        "60",
        &["crashes"],
    );
    assert!(crash_run.stderr.contains("case 3 of the input"), "{crash_run:?}");
}

#[test]
fn the_report_describes_the_cause() {
    for (problem, behaviour, expected_cause) in [
        ("hdu1010", "first-only", "only the first case is answered; usual reasons: "),
        ("hdu1010", "lower-case", "wrong letter case"),
        ("hdu1010", "marks-not-reset", "state left over"),
        ("hdu1010", "early-arrival", "it accepts a walk of fewer than T moves"),
        ("hdu1010", "never-unmarks", "it misses walks, since every wrong answer is NO; usual"),
        ("hdu1010", "start-not-marked", "it finds walks that do not exist"),
        ("hdu1010", "square-prune", "it is reliably correct only on square mazes: many of"),
        ("poj3083", "hands-swapped", "left and right are exchanged"),
        ("poj3083", "shorter-walk-as-shortest", "only the third number"),
    ] {
        let run = run_shrink(&generate_input(problem), "60", &[behaviour]);
        assert!(run.stderr.contains(&format!("\ncause: {expected_cause}")), "{run:?}");
    }
}

#[test]
fn a_misread_layout_is_reported() {
    let crlf_run =
        run_shrink(&generate_input("hdu1010").replace('\n', " \r\n"), "60", &["needs-lf"]);
    assert!(
        crlf_run.status == 1 && crlf_run.stderr.contains("it misreads CRLF line ends"),
        "{crlf_run:?}"
    );
    assert!(
        crlf_run.stdout.ends_with("\r\n0 0 0\r\n") && crlf_run.stdout.len() < 30,
        "{crlf_run:?}"
    );
    let input = "Input\n2 2 1\nSD\n..\n0 0 0\n";
    let leading_text_run = run_shrink(input, "60", &["rejects-leading-text"]);
    assert_eq!((leading_text_run.status, &*leading_text_run.stdout), (1, input));
    assert!(
        leading_text_run
            .stderr
            .contains("in the standard layout: case 1, line 1, column 1: found `Input`")
    );
}

#[test]
fn a_command_that_fails_on_every_input_is_reported_with_its_stderr() {
    let run = run_shrink(&generate_input("hdu1010"), "60", &["writes-stderr"]);
    assert!(run.status == 1 && run.stderr.contains("input, with the message below\n"), "{run:?}");
    assert!(run.stderr.contains("error:\n  no such file\\u{1b}[2J\n  frame 1\n"), "{run:?}");
    assert!(run.stderr.ends_with("frame 50\n") && !run.stderr.contains("frame 25"), "{run:?}");
}

#[test]
fn the_first_error_in_a_run_determines_the_verdict() {
    assert_shrunk_failure(
        &run_shrink(&generate_input("hdu1010"), "60", &["wrong-then-endless"]),
        4,
        "wrong answer",
    );
}

#[test]
fn an_oversized_maze_shrinks_to_a_valid_maze() {
    let input = run_binary(&["gen", "poj3083", "--seed", "1", "--size", "45", "--cases", "1"], "")
        .expect_success();
    let run = run_shrink(&input, "60", &["first-number-wrong"]);
    assert_shrunk_failure(&run, 9, "wrong answer");
}

#[test]
fn the_each_option_runs_one_process_per_case() {
    let input = run_binary(&["gen", "hdu1010", "--seed", "1", "--size", "10", "--cases", "60"], "")
        .expect_success();
    let shrink_each_case = |behaviour| {
        run_binary(&["shrink", "--each", "--timeout", "60", "--", &SOLUTION, behaviour], &input)
    };
    assert_eq!(shrink_each_case("first-only").stderr, "mazejudge: the answers agree on 60 cases\n");
    assert_shrunk_failure(&shrink_each_case("early-arrival"), 4, "wrong answer");
}

#[test]
fn shrinking_preserves_the_failure_kind() {
    let crash_run = run_shrink(&generate_input("hdu1010"), "60", &["crashes"]);
    assert_shrunk_failure(&crash_run, 4, "exit status 3");
    assert!(crash_run.stdout.starts_with("2 2 3\n") && !crash_run.stdout.contains('X'));
}

#[test]
fn a_large_t_is_reduced_by_bisection() {
    let run = run_shrink("1 2 1000000000\nSD\n", "60", &["crashes-late"]);
    assert_eq!((run.status, &*run.stdout), (1, "1 2 123456789\nSD\n0 0 0\n"));
    assert!(!run.stderr.contains("out of time"));
}

#[test]
fn a_solution_that_exceeds_the_output_limit_or_never_reads_is_stopped() {
    assert_shrunk_failure(
        &run_shrink(&generate_input("poj3083"), "60", &["endless-output"]),
        9,
        "output limit exceeded",
    );
    assert_shrunk_failure(
        &run_shrink(&generate_input("poj3083"), "60", &["never-reads"]),
        9,
        "got:      nothing",
    );
}

#[test]
fn a_command_that_cannot_start_or_a_malformed_input_is_an_error() {
    // Under an emulator, a failed start looks like an exit with status 127.
    if crate::harness::find_emulator().is_none() {
        run_binary(&["shrink", "--", "./no such; echo"], "0\n")
            .assert_error("", "cannot run `./no such; echo` (no shell splits it");
    }
    run_shrink("1\n3 1\nS#E\n", "60", &["none"]).assert_error("", "E can't be reached");
}
