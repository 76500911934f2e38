//! Table-driven tests of the diagnosis. Each row has a wrong solution and its valid causes. Any
//! other cause fails the test.

use super::cause::FormViolation;
use super::{Cause, FailureKind, Rewrite};
use crate::exact_time::mistakes::{
    AT_MOST_T, FINDS_FALSE_WALKS, LETTER_CASE, MISSES_WALKS, NEVER_YES, ONLY_SHORTEST,
};
use crate::exact_time::{self, ExactTime};
use crate::judge::program::Execution;
use crate::judge::tests::{
    FakeRunner, compute_correct_output, diagnose_function, diagnose_tests, generate_hdu_file,
    generate_random_file, has_long_walk, make_execution, make_segfault, make_timed_execution,
};
use crate::judge::{Termination, Test};
use crate::platform::process::Exit;
use crate::problem::Problem;
use crate::support::grid::{Grid, format_hdu_input, parse_grids};
use crate::support::reference;
use crate::support::wrong::{self, HDU_MISTAKES, POJ_MISTAKES, RARE_MISTAKES};
use crate::wall_follower::WallFollower;
use crate::wall_follower::mistakes::{
    COUNTS_MOVES, HANDS_SWAPPED, LEFT_WALK, REPEATS_WORK, SHORTEST_ROUTE,
};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const FALSE_NO: Cause = Cause::Mistake(MISSES_WALKS);
const FALSE_YES: Cause = Cause::Mistake(FINDS_FALSE_WALKS);
const EARLY_ARRIVAL: Cause = Cause::Mistake(AT_MOST_T);
const WRONG_SHORTEST: Cause = Cause::Mistake(SHORTEST_ROUTE);
const WRONG_LEFT_WALK: Cause = Cause::Mistake(LEFT_WALK);

/// Asserts that the diagnosis of `solution` on the suite is the first of `valid_causes`, or no
/// cause if that slice is empty. On random files it may be any of `valid_causes`, or no cause.
#[track_caller]
fn assert_causes(
    problem: &'static dyn Problem,
    name: &str,
    solution: impl Fn(&str) -> Execution + Sync,
    valid_causes: &[Cause],
) {
    let fake_runner = FakeRunner(solution);
    let suite = Test::generate_suite(problem, 0).unwrap();
    let diagnosis = diagnose_tests(&suite, 600, &fake_runner).expect(name);
    // "t-in-five-bits" gives both a false YES and a false NO on the suite, so it gets no cause
    // there. A random file may trigger only one of the two.
    let expected = valid_causes.first().filter(|_| name != "t-in-five-bits");
    assert_eq!(diagnosis.cause.as_ref(), expected, "{name}");
    for seed in 1..=3 {
        let tests = [Test::new("random".into(), vec![generate_random_file(problem, seed)])];
        let cause = diagnose_tests(&tests, 600, &fake_runner).and_then(|diagnosis| diagnosis.cause);
        assert!(
            cause.iter().all(|cause| valid_causes.contains(cause)),
            "{name}, seed {seed}: {cause:?}"
        );
    }
}

#[test]
fn each_known_mistake_gets_only_a_valid_cause() {
    let rows: [(&str, &[Cause]); 28] = [
        ("hands-swapped", &[Cause::Mistake(HANDS_SWAPPED)]),
        ("sides-swapped", &[Cause::OnlySquares]),
        ("revisits-not-counted", &[]),
        ("shorter-walk-as-shortest", &[WRONG_SHORTEST]),
        ("buffer-off-by-one", &[Cause::LargestSide(40)]),
        ("stale-rows", &[Cause::LeftoverState, WRONG_SHORTEST]),
        ("heading-not-set", &[]),
        ("stale-exit", &[Cause::LeftoverState, WRONG_SHORTEST]),
        ("row-40", &[Cause::LargestSide(40)]),
        ("walk-in-1800", &[Cause::LargestSide(40), WRONG_LEFT_WALK]),
        ("infinity-of-900", &[Cause::LargestSide(40), WRONG_SHORTEST]),
        ("queue-of-1440", &[Cause::LargestSide(40)]),
        ("ring-of-200", &[Cause::LargestSide(40)]),
        ("early-arrival", &[EARLY_ARRIVAL, FALSE_YES]),
        ("cell-count", &[FALSE_NO]),
        ("start-not-marked", &[FALSE_YES]),
        ("marks-not-reset", &[Cause::LeftoverState, FALSE_NO]),
        ("bounds-only", &[EARLY_ARRIVAL, FALSE_YES]),
        ("flag-not-set", &[FALSE_YES]),
        ("no-turn-in-2x2", &[FALSE_NO]),
        ("visited-by-move-count", &[FALSE_NO]),
        ("t-in-five-bits", &[FALSE_NO, FALSE_YES]),
        ("stale-row", &[Cause::LeftoverState, FALSE_YES]),
        ("last-cell-lost", &[Cause::LargestSide(6), FALSE_NO]),
        ("path-in-32", &[Cause::LargestSide(6), FALSE_NO]),
        ("width-for-height", &[Cause::OnlySquares, FALSE_NO]),
        ("square-prune", &[Cause::OnlySquares, FALSE_NO]),
        ("never-unmarks", &[FALSE_NO]),
    ];
    let mut known_mistakes: Vec<_> =
        RARE_MISTAKES.iter().map(|&(problem, mistake, _)| (problem, mistake)).collect();
    known_mistakes.extend(POJ_MISTAKES.map(|mistake| ("poj3083", mistake)));
    known_mistakes.extend(HDU_MISTAKES.map(|mistake| ("hdu1010", mistake)));
    assert_eq!(known_mistakes.len(), rows.len());
    for (problem_name, mistake) in known_mistakes {
        let problem: &dyn Problem =
            if problem_name == "poj3083" { &WallFollower } else { &ExactTime };
        let (_, valid_causes) = rows.iter().find(|(name, _)| *name == mistake).expect(mistake);
        assert_causes(
            problem,
            mistake,
            |input| make_execution(wrong::compute_output(mistake, input)),
            valid_causes,
        );
    }
}

type Solution = fn(&str) -> Execution;

fn make_terminated_execution(termination: Termination, stdout: &str) -> Execution {
    Execution { termination, ..make_execution(stdout) }
}

fn make_crash(stdout: &str) -> Execution {
    make_terminated_execution(make_segfault(), stdout)
}

/// Prints the correct output for `input`, then exits with status 1.
fn exit_with_error(input: &str) -> Execution {
    make_terminated_execution(Termination::Exit(Exit::Status(1)), &compute_correct_output(input))
}

/// Prints the result of applying `edit` to the correct output for `input`.
fn edit_output(input: &str, edit: fn(&str) -> String) -> Execution {
    make_execution(edit(&compute_correct_output(input)))
}

/// Prints the correct output for `input`, with every `old` replaced by `new`.
fn replace_in_output(input: &str, old: &str, new: &str) -> Execution {
    make_execution(compute_correct_output(input).replace(old, new))
}

fn crash_if(input: &str, should_crash: bool) -> Execution {
    if should_crash { make_crash("") } else { make_execution(compute_correct_output(input)) }
}

fn hang_if(input: &str, should_hang: bool) -> Execution {
    make_timed_execution(9000 * usize::from(should_hang), input)
}

fn crash_on_maze(input: &str, predicate: fn(&Grid) -> bool) -> Execution {
    crash_if(input, parse_grids(input).iter().any(|(maze, _)| predicate(maze)))
}

fn mark_input_unread(execution: Execution) -> Execution {
    Execution { has_read_input: false, ..execution }
}

/// Answers YES for each case in which `predicate(shortest_distance, target_moves)` is true.
fn solve_by_distance(input: &str, predicate: fn(usize, usize) -> bool) -> Execution {
    let solve_case = |(maze, target_moves): &(_, _)| {
        let distance = reference::find_shortest_distance(maze, b'D');
        let is_yes = distance.is_some_and(|distance| predicate(distance, *target_moves));
        if is_yes { "YES\n" } else { "NO\n" }
    };
    make_execution(parse_grids(input).iter().map(solve_case).collect::<String>())
}

/// Reads cells as `scanf("%c")` does, and solves each case with `mistake`. It skips `header_skip`
/// bytes after the header and `row_skip` bytes after each row, as calls of `getchar` would.
fn solve_bytewise(input: &str, mistake: &str, [header_skip, row_skip]: [usize; 2]) -> Execution {
    let read_number = |remaining: &mut &str| {
        let text = remaining.trim_start();
        let digits;
        (digits, *remaining) = text.split_at(text.find(|character: char| !character.is_numeric())?);
        digits.parse::<usize>().ok()
    };
    let mut remaining = input;
    let mut output = String::new();
    while let [Some(height @ 1..), Some(width), Some(target_moves)] =
        [(); 3].map(|()| read_number(&mut remaining))
    {
        let row_stride = width + row_skip;
        let maze = Grid::from_fn(height, width, |(row, column)| {
            let byte = remaining.as_bytes().get(header_skip + row * row_stride + column).copied();
            byte.filter(|byte| b"SD.".contains(byte)).unwrap_or(b'X')
        });
        remaining = remaining.get(header_skip + height * row_stride..).unwrap_or("");
        let has_endpoints = b"SD".iter().all(|endpoint| maze.0.concat().contains(endpoint));
        output += &if has_endpoints {
            wrong::compute_output(mistake, &format_hdu_input(&[(maze, target_moves)]))
        } else {
            "NO\n".into()
        };
    }
    make_execution(output)
}

fn make_misread_cause(rewrite: Rewrite) -> Cause {
    Cause::Misreads(rewrite, &exact_time::FORMAT)
}

fn make_malformed_cause(line: &str) -> Cause {
    let violation = FormViolation::NotAnAnswer("YES or NO");
    Cause::WrongForm { violation, line: line.into(), is_endless: false }
}

fn make_extra_line_cause(line: &str, is_endless: bool) -> Cause {
    Cause::WrongForm { violation: FormViolation::ExtraLine, line: line.into(), is_endless }
}

fn assert_hdu_causes(rows: &[(&str, Solution, &[Cause])]) {
    for (name, solution, valid_causes) in rows {
        assert_causes(&ExactTime, name, solution, valid_causes);
    }
}

#[test]
fn a_misread_input_is_reported_only_if_a_rewrite_fixes_the_failure() {
    fn swap_dimensions(input: &str) -> Execution {
        let swap_in_header = |line: &str| match line.split(' ').collect::<Vec<_>>()[..] {
            [height, width, target_moves] => format!("{width} {height} {target_moves}\n"),
            _ => format!("{line}\n"),
        };
        let input: String = input.lines().map(swap_in_header).collect();
        solve_bytewise(&input, "none", [1, 1])
    }
    assert_hdu_causes(&[
        (
            "no getchar",
            |input| solve_bytewise(input, "none", [0, 0]),
            &[make_misread_cause(Rewrite::NoLineEndInCase)],
        ),
        (
            "no getchar after a row",
            |input| solve_bytewise(input, "none", [1, 0]),
            &[make_misread_cause(Rewrite::NoLineEndBetweenRows)],
        ),
        (
            "no getchar after the header",
            |input| solve_bytewise(input, "none", [0, 1]),
            &[make_misread_cause(Rewrite::NoLineEndAfterHeader)],
        ),
        ("M before N", swap_dimensions, &[make_misread_cause(Rewrite::SidesExchanged)]),
        (
            "no getchar, and a search mistake",
            |input| solve_bytewise(input, "early-arrival", [0, 0]),
            &[Cause::SameOutput],
        ),
        ("only a search mistake", |input| solve_bytewise(input, "cell-count", [1, 1]), &[FALSE_NO]),
    ]);
}

#[test]
fn an_output_or_termination_mistake_gets_only_a_valid_cause() {
    fn keep_first_line(output: &str) -> String {
        output.lines().next().unwrap_or("").into()
    }
    fn keep_last_line(output: &str) -> String {
        output.lines().last().unwrap_or("").into()
    }
    fn invert_first_answer(output: &str) -> String {
        if output.starts_with('N') { "YES" } else { "NO" }.into()
    }
    fn sort_answers(output: &str) -> String {
        output.replace("YES\n", "") + &output.replace("NO\n", "")
    }
    assert_hdu_causes(&[
        ("no output", |_| make_execution(""), &[Cause::NoOutput(None)]),
        ("no output for NO", |input| replace_in_output(input, "NO\n", ""), &[]),
        (
            "hard-coded sample output",
            |_| make_execution("NO\nYES\n"),
            &[Cause::SameOutput, make_extra_line_cause("YES", false)],
        ),
        ("crash on every input", |_| make_crash(""), &[]),
        ("exit status 1", exit_with_error, &[Cause::ExitStatus]),
        (
            "exception",
            |input| Execution { stderr: "EOFError".into(), ..exit_with_error(input) },
            &[],
        ),
        ("crash at exit", |input| make_crash(&compute_correct_output(input)), &[]),
        ("no case loop", |input| edit_output(input, keep_first_line), &[Cause::OnlyFirstCase]),
        ("no case loop, inverted answer", |input| edit_output(input, invert_first_answer), &[]),
        ("output after the case loop", |input| edit_output(input, keep_last_line), &[]),
        (
            "timing line",
            |input| edit_output(input, |output| format!("{output}5 ms\n")),
            &[make_malformed_cause("5 ms")],
        ),
        (
            "echoed header, wrong answers",
            |input| edit_output(input, |output| format!("4 4 5\n{}", output.replace("YES", "NO"))),
            &[make_malformed_cause("4 4 5")],
        ),
        (
            "prompt",
            |input| replace_in_output(input, "NO", "rows? NO"),
            &[make_malformed_cause("rows? NO")],
        ),
        (
            "no newline after NO",
            |input| replace_in_output(input, "NO\n", "NO"),
            &[make_malformed_cause("NONO"), make_malformed_cause("NOYES")],
        ),
        (
            "infinite output",
            |_| make_terminated_execution(Termination::OutputLimit, &"NO\n".repeat(2000)),
            &[make_extra_line_cause("NO", true)],
        ),
        (
            "one extra answer",
            |input| edit_output(input, |output| format!("{output}NO\n")),
            &[Cause::AnswersTerminator],
        ),
        (
            "YES twice",
            |input| replace_in_output(input, "YES", "YES\nYES"),
            &[make_extra_line_cause("YES", false)],
        ),
        ("separate buffers for NO and YES", |input| edit_output(input, sort_answers), &[]),
        (
            "lower case",
            |input| edit_output(input, str::to_lowercase),
            &[Cause::Mistake(LETTER_CASE)],
        ),
        (
            "wrong token for YES",
            |input| replace_in_output(input, "YES", "true"),
            &[make_malformed_cause("true")],
        ),
        (
            "POJ answers",
            |input| make_execution("1 1 1\n".repeat(input.len())),
            &[Cause::OtherProblem("poj3083")],
        ),
        (
            "one number",
            |input| make_execution("1\n".repeat(input.len())),
            &[make_malformed_cause("1")],
        ),
    ]);
}

#[test]
fn a_wrong_condition_or_size_is_reported_only_if_it_explains_every_run() {
    fn solve_by_bounded_bfs(input: &str) -> Execution {
        solve_by_distance(input, |distance, target| distance == target && target < 6)
    }
    fn truncate_output(execution: &Execution) -> Execution {
        make_execution(execution.stdout.split_inclusive('\n').take(150).collect::<String>())
    }
    assert_hdu_causes(&[
        (
            "at most T",
            |input| solve_by_distance(input, |distance, target| distance <= target),
            &[EARLY_ARRIVAL],
        ),
        (
            "at most T, for T below 20",
            |input| solve_by_distance(input, |distance, target| distance <= target && target < 20),
            &[],
        ),
        (
            "BFS",
            |input| solve_by_distance(input, |distance, target| distance == target),
            &[Cause::Mistake(ONLY_SHORTEST)],
        ),
        ("bounded BFS", solve_by_bounded_bfs, &[FALSE_NO]),
        ("bounded BFS, truncated", |input| truncate_output(&solve_by_bounded_bfs(input)), &[]),
        ("always NO", |input| solve_by_distance(input, |_, _| false), &[Cause::Mistake(NEVER_YES)]),
        (
            "crash at width 6",
            |input| crash_on_maze(input, |maze| maze.width() == 6),
            &[Cause::LargestSide(6)],
        ),
        ("crash from width 5", |input| crash_on_maze(input, |maze| maze.width() >= 5), &[]),
        (
            "crash at size 2x3",
            |input| crash_on_maze(input, |maze| (maze.height(), maze.width()) == (2, 3)),
            &[],
        ),
        ("input buffer overflow", |input| crash_if(input, input.len() > 1000), &[]),
        ("hang", |input| hang_if(input, has_long_walk(input)), &[]),
    ]);
}

/// Prints the result of applying `edit_answer` to each correct answer for a POJ `input`.
fn edit_poj_answers(input: &str, edit_answer: fn([usize; 3]) -> Vec<usize>) -> Execution {
    let format_line = |(maze, _): &(Grid, usize)| {
        let numbers = edit_answer(reference::solve_poj(maze).unwrap());
        numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(" ") + "\n"
    };
    make_execution(parse_grids(input).iter().map(format_line).collect::<String>())
}

/// Exceeds the timeout if a maze in `input` has a `min_side` by `min_side` square of open cells.
fn hang_in_open_area(input: &str, min_side: usize) -> Execution {
    let has_open_area = |(maze, _): &(Grid, usize)| {
        let is_area_corner = |(row, column)| {
            (0..min_side * min_side)
                .all(|index| maze.is_open((row + index / min_side, column + index % min_side)))
        };
        maze.cells().any(is_area_corner)
    };
    hang_if(input, parse_grids(input).iter().any(has_open_area))
}

#[test]
fn a_common_poj_mistake_is_reported_only_if_the_runs_confirm_it() {
    let one_number_cause = Cause::WrongForm {
        violation: FormViolation::NotAnAnswer("three integers"),
        line: "0".into(),
        is_endless: false,
    };
    let rows: [(&str, Solution, &[Cause]); 8] = [
        (
            "counts moves",
            |input| {
                edit_poj_answers(input, |answer| answer.map(|square_count| square_count - 1).into())
            },
            &[Cause::Mistake(COUNTS_MOVES)],
        ),
        (
            "counts moves in the BFS",
            |input| {
                edit_poj_answers(input, |[left, right, shortest]| vec![left, right, shortest - 1])
            },
            &[Cause::Mistake(COUNTS_MOVES)],
        ),
        (
            "shortest distance rounded down to even",
            |input| {
                edit_poj_answers(input, |[left, right, shortest]| {
                    vec![left, right, shortest / 2 * 2]
                })
            },
            &[WRONG_SHORTEST],
        ),
        ("one number", |input| edit_poj_answers(input, |_| vec![0]), &[one_number_cause]),
        (
            "case count not read",
            |input| {
                let has_case_count = !input.lines().next().unwrap().contains(' ');
                make_execution(if has_case_count {
                    "1 1 1\n".into()
                } else {
                    compute_correct_output(input)
                })
            },
            &[Cause::Misreads(Rewrite::NoCaseCount, &crate::wall_follower::FORMAT)],
        ),
        (
            "hang in a large open area",
            |input| hang_in_open_area(input, 15),
            &[Cause::Mistake(REPEATS_WORK)],
        ),
        ("hang in any open area", |input| hang_in_open_area(input, 3), &[]),
        ("hang in any 40x40 maze", |input| hang_if(input, input.contains("\n40 40\n")), &[]),
    ];
    for (name, solution, valid_causes) in rows {
        assert_causes(&WallFollower, name, solution, valid_causes);
    }
}

#[test]
fn unread_input_is_reported_even_if_the_verdict_changes_between_runs() {
    fn fail_at_start_up(_: &str) -> Execution {
        mark_input_unread(Execution { stderr: "No module".into(), ..exit_with_error("0 0 0\n") })
    }
    assert_hdu_causes(&[
        ("crash", |_| mark_input_unread(make_crash("")), &[Cause::NeverReads(None)]),
        ("hang", |_| mark_input_unread(hang_if("0 0 0\n", true)), &[Cause::NeverReads(None)]),
        ("error message", fail_at_start_up, &[Cause::EarlyError { is_source: false }]),
        (
            "error message after reading",
            |input| Execution { has_read_input: true, ..fail_at_start_up(input) },
            &[],
        ),
        (
            "undetected read through mmap",
            |input| {
                mark_input_unread(make_execution(wrong::compute_output("start-not-marked", input)))
            },
            &[FALSE_YES],
        ),
    ]);
    let run_count = AtomicUsize::new(0);
    let diagnosis = diagnose_function(generate_hdu_file(), 600, |_| {
        let is_even = run_count.fetch_add(1, Relaxed).is_multiple_of(2);
        mark_input_unread(if is_even { make_execution("") } else { make_crash("") })
    });
    assert_eq!(
        (diagnosis.kind, diagnosis.cause),
        (FailureKind::Reproduced, Some(Cause::NeverReads(None)))
    );
}
