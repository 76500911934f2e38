//! Tests of `Judge` with fake solutions, whose output, termination and time are deterministic.

use super::compiler::sanitizers::parse_findings;
use super::compiler::{SourceFile, Toolchain};
use super::diagnosis::ShrinkResult;
use super::program::{Execution, Runner};
use super::timing::compute_charged_time;
use super::{
    Cause, Diagnosis, FailureKind, Judge, Limits, Run, RunnableSolution, SkipPolicy, StopReason,
    Termination, Test, TestFile, TrailingBlanks, Verdict,
};
use crate::exact_time::ExactTime;
use crate::input::layout_variant::LayoutVariant;
use crate::maze::generate_size;
use crate::platform::process::{Exit, Usage};
use crate::problem::Problem;
use crate::support::grid::parse_grids;
use crate::support::wrong;
use crate::util::{Error, Random, Result};
use crate::wall_follower::WallFollower;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

const LIMITS: Limits =
    Limits { timeout: Duration::from_secs(2), memory_bytes: 1 << 28, output_bytes: 1 << 20 };

pub fn make_execution(stdout: impl Into<String>) -> Execution {
    let termination = Termination::Exit(Exit::Status(0));
    let duration = Duration::from_millis(1);
    Execution {
        termination,
        stdout: stdout.into(),
        stderr: String::new(),
        usage: Usage::default(),
        charged_time: duration,
        wall_time: duration,
        has_read_input: true,
    }
}

pub fn make_segfault() -> Termination {
    Termination::Exit(Exit::Crash("signal 11".into()))
}

pub fn compute_correct_output(input: &str) -> String {
    wrong::compute_output("none", input)
}

pub fn has_long_walk(input: &str) -> bool {
    parse_grids(input).iter().any(|&(_, target_moves)| target_moves >= 9)
}

pub fn make_timed_execution(millis: usize, input: &str) -> Execution {
    Execution {
        charged_time: Duration::from_millis(millis as u64),
        ..make_execution(compute_correct_output(input))
    }
}

fn make_sample_file(problem: &'static dyn Problem) -> TestFile {
    let format = problem.format();
    TestFile::from_cases(problem, &crate::parse_cases(format, format.sample)).unwrap()
}

/// Generates a file of 200 random cases, with sizes within the contest's bounds.
pub fn generate_random_file(problem: &'static dyn Problem, seed: u64) -> TestFile {
    let random = &mut Random::new(seed);
    let generate_case = |_| {
        let size = generate_size(random, problem.format().side_bounds.contest.clone());
        problem.generate_case(random, size)
    };
    TestFile::from_cases(problem, &(0..200).map(generate_case).collect::<Vec<_>>()).unwrap()
}

pub fn generate_hdu_file() -> TestFile {
    generate_random_file(&ExactTime, 1)
}

/// Runs a function of the input as a solution. A panic, as on a rewritten input, becomes a
/// segfault. A run that exceeds the timeout loses its output, like an unflushed `printf` buffer.
pub struct FakeRunner<F>(pub F);

impl<F: Fn(&str) -> Execution + Sync> Runner for FakeRunner<F> {
    fn execute(&self, input: &[u8], limits: Limits) -> Result<Execution> {
        let execution = catch_unwind(AssertUnwindSafe(|| self.0(str::from_utf8(input).unwrap())))
            .unwrap_or_else(|_| Execution { termination: make_segfault(), ..make_execution("") });
        let timed_out_execution = Execution {
            termination: Termination::TimeLimit,
            charged_time: limits.timeout,
            stdout: String::new(),
            ..execution.clone()
        };
        Ok(if execution.charged_time > limits.timeout { timed_out_execution } else { execution })
    }
}

/// Simulates Ctrl-C: every run after the first `max_run_count` returns `Error::Interrupted`.
struct InterruptingRunner<'a> {
    inner: &'a dyn Runner,
    max_run_count: usize,
    run_count: AtomicUsize,
}

impl Runner for InterruptingRunner<'_> {
    fn execute(&self, input: &[u8], limits: Limits) -> Result<Execution> {
        let is_allowed = self.run_count.fetch_add(1, Relaxed) < self.max_run_count;
        if is_allowed { self.inner.execute(input, limits) } else { Err(Error::Interrupted) }
    }
}

fn make_judge(runner: &dyn Runner) -> Judge<'_> {
    let solution = RunnableSolution { runner, build: None, sanitizers: None, is_java: false };
    Judge { solution, limits: LIMITS, trailing_blanks: TrailingBlanks::Reject }
}

/// Grades `runner` on `tests` and diagnoses the first failure. Returns `None` if all tests pass.
pub fn diagnose_tests(
    tests: &[Test],
    budget_seconds: u64,
    runner: &dyn Runner,
) -> Option<Diagnosis> {
    let judge = make_judge(runner);
    let grade_result = judge.grade_tests(tests, SkipPolicy::AfterLimit, &mut |_| Ok(())).unwrap();
    Some(
        judge
            .diagnose_failure(
                &grade_result.failure?,
                &grade_result.runs,
                Duration::from_secs(budget_seconds),
            )
            .unwrap(),
    )
}

fn diagnose_file(file: TestFile, budget_seconds: u64, runner: &dyn Runner) -> Diagnosis {
    diagnose_tests(&[Test::new("test".into(), vec![file])], budget_seconds, runner)
        .expect("the solution should fail")
}

pub fn diagnose_function(
    file: TestFile,
    budget_seconds: u64,
    solution: impl Fn(&str) -> Execution + Sync,
) -> Diagnosis {
    diagnose_file(file, budget_seconds, &FakeRunner(solution))
}

#[track_caller]
fn shrink_failure(
    file: TestFile,
    solution: impl Fn(&str) -> Execution + Sync,
) -> (ShrinkResult, Option<Cause>) {
    let diagnosis = diagnose_function(file, 600, solution);
    assert_eq!(diagnosis.kind, FailureKind::Reproduced);
    (diagnosis.smallest, diagnosis.cause)
}

#[test]
fn an_interruption_at_any_run_keeps_the_smallest_input_found() {
    let fake_runner =
        FakeRunner(|input: &str| make_execution(wrong::compute_output("marks-not-reset", input)));
    let file = generate_hdu_file();
    let mut previous_len = file.bytes.len();
    for max_run_count in 1.. {
        let runner = InterruptingRunner {
            inner: &fake_runner,
            max_run_count,
            run_count: AtomicUsize::new(0),
        };
        let Diagnosis { kind, smallest, cause, .. } = diagnose_file(file.clone(), 600, &runner);
        assert!(
            kind == FailureKind::Reproduced && smallest.run.file.bytes.len() <= previous_len,
            "{max_run_count} runs"
        );
        if smallest.stop_reason != StopReason::Interrupt {
            assert_eq!(
                (smallest.run.file.bytes.len(), cause),
                (previous_len, Some(Cause::LeftoverState))
            );
            break;
        }
        previous_len = smallest.run.file.bytes.len();
    }
}

#[test]
fn the_first_error_in_a_run_determines_the_verdict() {
    let exit_failure = Termination::Exit(Exit::Status(1));
    let exit_success = Termination::Exit(Exit::Status(0));
    let terminations = [
        exit_success,
        exit_failure,
        make_segfault(),
        Termination::TimeLimit,
        Termination::MemoryLimit,
        Termination::OutputLimit,
    ];
    for (output, expected_verdicts) in [
        ("37 5 5\n17 17 9\n", "AC RE RE TLE MLE OLE"),
        ("37 5 5\r\n17 17 9", "AC RE RE TLE MLE OLE"),
        ("37 5 5 \n17 17 9\n", "PE RE RE TLE MLE OLE"),
        ("37 5 5\n\n17 17 9\n", "PE RE RE TLE MLE OLE"),
        ("37 5 5 17 17 9\n", "PE RE RE TLE MLE OLE"),
        ("37\n5\n5\n17\n17\n9\n", "PE RE RE TLE MLE OLE"),
        ("", "WA RE RE TLE MLE OLE"),
        ("37 5 5\n", "WA RE RE TLE MLE OLE"),
        ("37 5 5\n17 1", "WA RE RE TLE MLE OLE"),
        ("37\n5\n5\n17\n", "WA RE RE TLE MLE OLE"),
        ("37 5 6\n", "WA WA WA WA WA WA"),
        ("37 5 5\n17 17 8\n", "WA WA WA WA WA WA"),
        ("37 5 5\n17 17 9\n1 1 1\n", "WA WA WA WA WA OLE"),
        ("debug\n37 5 5\n", "WA WA WA WA WA OLE"),
    ] {
        let actual_verdicts = terminations.clone().map(|termination| {
            let execution = Execution { termination, ..make_execution(output) };
            Run::new(make_sample_file(&WallFollower), execution, TrailingBlanks::Reject)
                .verdict
                .to_string()
        });
        assert_eq!(actual_verdicts.join(" "), expected_verdicts, "{output:?}");
    }
    let run = Run::new(
        make_sample_file(&ExactTime),
        make_execution("NO \nYES\n\n"),
        TrailingBlanks::Ignore,
    );
    assert_eq!(run.verdict, Verdict::Accepted);
}

#[test]
fn no_row_is_skipped_before_a_failure_even_if_runs_are_slow() {
    let suite = Test::generate_suite(&ExactTime, 0).unwrap();
    let last_input = &suite.last().unwrap().files[0].1.bytes;
    let timeout = Duration::from_millis(2);
    let fake_runner = FakeRunner(|input: &str| {
        std::thread::sleep(timeout);
        make_execution(if input.as_bytes() == last_input {
            String::new()
        } else {
            compute_correct_output(input)
        })
    });
    let judge = Judge { limits: Limits { timeout, ..LIMITS }, ..make_judge(&fake_runner) };
    let grade_result = judge.grade_tests(&suite, SkipPolicy::AfterLimit, &mut |_| Ok(())).unwrap();
    assert_eq!(grade_result.failure.unwrap().file_name, "parity-speed");
}

#[test]
fn only_time_that_the_solution_caused_is_charged() {
    for (scenario, seconds, expected_seconds) in [
        ("busy loop", [3, 3, 0], 3),
        ("machine under load", [1, 9, 8], 1),
        ("slow start-up", [1, 3, 0], 1),
        ("four threads", [4, 1, 0], 1),
        ("sleeping process", [0, 9, 0], 3),
        ("suspended by Ctrl-Z", [1, 60, 59], 1),
    ] {
        let [cpu_time, wall_time, delay] = seconds.map(Duration::from_secs);
        assert_eq!(
            compute_charged_time(cpu_time, wall_time, delay).as_secs(),
            expected_seconds,
            "{scenario}"
        );
    }
}

#[test]
fn the_largest_side_is_not_the_cause_if_smaller_mazes_also_fail() {
    let cases = crate::parse_cases(ExactTime.format(), "2 6 5\nS....D\n......\n");
    let (shrink_result, cause) =
        shrink_failure(TestFile::from_cases(&ExactTime, &cases).unwrap(), |input| {
            let is_wrong = input.starts_with("2 6 ") || input.contains("\n5 5 ");
            make_execution(if is_wrong { String::new() } else { compute_correct_output(input) })
        });
    assert!(shrink_result.run.file.bytes.starts_with(b"2 6 ") && cause.is_none());
}

#[test]
fn shrinking_keeps_the_verdict() {
    let (shrink_result, _) = shrink_failure(generate_hdu_file(), |input| {
        let termination = make_segfault();
        if has_long_walk(input) {
            Execution { termination, ..make_execution("") }
        } else {
            make_execution("MAYBE\n")
        }
    });
    assert_eq!(shrink_result.run.verdict, Verdict::RuntimeError);
    assert!(shrink_result.run.file.bytes.starts_with(b"2 2 9\n"));
}

#[test]
fn a_hang_is_detected_despite_slow_start_up_and_slow_cases() {
    for (start_up_millis, millis_per_case) in [(1, 0), (300, 0), (700, 0), (1, 2)] {
        let (shrink_result, cause) = shrink_failure(generate_hdu_file(), |input| {
            let hang_millis = 10_000 * usize::from(has_long_walk(input));
            make_timed_execution(
                start_up_millis + millis_per_case * parse_grids(input).len() + hang_millis,
                input,
            )
        });
        assert!(shrink_result.run.file.bytes.starts_with(b"2 2 9\n") && cause.is_none());
        assert_eq!(
            shrink_result.run.execution.charged_time, LIMITS.timeout,
            "the hang should be confirmed with the full timeout"
        );
    }
}

#[test]
fn a_uniformly_slow_solution_is_diagnosed_as_slow() {
    for millis_per_case in [11, 40, 900] {
        let diagnosis = diagnose_function(generate_hdu_file(), 600, |input| {
            make_timed_execution(millis_per_case * parse_grids(input).len(), input)
        });
        assert!(
            matches!(diagnosis.kind, FailureKind::Slow { case_count: 1..200, .. }),
            "{millis_per_case}"
        );
    }
}

#[test]
fn a_failure_that_does_not_reproduce_is_flaky() {
    for failure in [make_execution("MAYBE\n"), make_timed_execution(9000, "0 0 0\n")] {
        for file in
            [generate_hdu_file(), generate_hdu_file().with_layout(&[LayoutVariant::NoFinalNewline])]
        {
            let first_execution = Mutex::new(Some(failure.clone()));
            let solution = |input: &str| {
                first_execution.lock().unwrap().take().unwrap_or_else(|| {
                    make_execution(compute_correct_output(&format!("{}\n", input.trim_end())))
                })
            };
            assert_eq!(diagnose_function(file, 600, solution).kind, FailureKind::Flaky);
        }
    }
}

#[test]
fn a_failure_with_changing_verdicts_is_not_flaky() {
    for other_failure in [
        Execution { termination: make_segfault(), ..make_execution("") },
        make_timed_execution(9000, "0 0 0\n"),
    ] {
        for first_index in 0..2 {
            let run_index = AtomicUsize::new(first_index);
            let diagnosis = diagnose_function(generate_hdu_file(), 600, |_| {
                let is_even = run_index.fetch_add(1, Relaxed).is_multiple_of(2);
                if is_even { make_execution("") } else { other_failure.clone() }
            });
            assert_eq!(diagnosis.kind, FailureKind::Reproduced);
        }
    }
}

#[test]
fn the_original_input_is_shown_if_only_it_fails_in_every_run() {
    let file = generate_hdu_file();
    let seen_inputs = Mutex::new(std::collections::HashSet::new());
    let diagnosis = diagnose_function(file.clone(), 600, |input| {
        let should_fail =
            seen_inputs.lock().unwrap().insert(input.to_owned()) || input.as_bytes() == file.bytes;
        make_execution(if should_fail { String::new() } else { compute_correct_output(input) })
    });
    assert_eq!(
        (diagnosis.kind, diagnosis.smallest.stop_reason),
        (FailureKind::Reproduced, StopReason::Unstable)
    );
    assert_eq!(diagnosis.smallest.run.file.bytes, file.bytes);
}

#[test]
fn no_failing_case_is_reported_if_every_answer_is_correct() {
    let solution = |input: &str| make_execution(compute_correct_output(input) + "NO\n");
    let diagnosis = diagnose_function(generate_hdu_file(), 600, solution);
    assert_eq!(
        (diagnosis.smallest.first_failing_case, diagnosis.cause),
        (None, Some(Cause::AnswersTerminator))
    );
}

#[test]
fn a_misread_layout_variant_is_reported_and_preserved() {
    for variant in [
        LayoutVariant::Crlf,
        LayoutVariant::BlankLines,
        LayoutVariant::ByteOrderMark,
        LayoutVariant::NoTerminator,
    ] {
        let file = generate_hdu_file().with_layout(&[variant]);
        let (shrink_result, cause) = shrink_failure(file, |input| {
            let is_canonical = input.ends_with("0 0 0\n") && input.is_ascii();
            make_execution(if is_canonical { compute_correct_output(input) } else { String::new() })
        });
        assert_eq!(cause, Some(Cause::LayoutVariant(variant)));
        let file = shrink_result.run.file;
        assert!(file.cases.len() == 1 && file.bytes == file.with_layout(&[variant]).bytes);
    }
}

#[test]
fn a_layout_variant_is_not_reported_for_another_layout_error() {
    let line_based_solution = |input: &str| {
        let is_parsable = input.starts_with(char::is_numeric) && !input.trim_end().contains("\n\n");
        make_execution(if is_parsable {
            compute_correct_output(&(input.trim_end().to_owned() + "\n"))
        } else {
            String::new()
        })
    };
    let find_cause = |text: String| {
        shrink_failure(TestFile { bytes: text.into(), ..generate_hdu_file() }, line_based_solution)
            .1
    };
    let canonical_text = String::from_utf8(generate_hdu_file().bytes).unwrap();
    assert_eq!(find_cause(format!("Title\n{canonical_text}\n")), Some(Cause::Layout));
    assert_eq!(
        find_cause(canonical_text.replacen('\n', "\n\n", 1)),
        Some(Cause::LayoutVariant(LayoutVariant::BlankLines))
    );
}

#[test]
fn a_split_case_keeps_only_its_own_layout_variants() {
    let canonical_texts = ["1 2 1\nSD\n0 0 0\n", "1 2 2\nDS\n0 0 0\n"];
    for (text, expected) in [
        ("1 2 1\nSD\n1 2 2\nDS\n0 0 0\n\n", canonical_texts),
        ("Title \r\n\n1 2 1\nSD\n\n1 2 2\nDS\n0 0 0\n", canonical_texts),
        ("\u{FEFF}1 2 1\nSD\n1 2 2\nDS", ["\u{FEFF}1 2 1\nSD\n0 0 0\n", "1 2 2\nDS"]),
        (
            "1 2 1 \r\nSD \r\n1 2 2 \r\nDS \r\n0 0 0 \r\n",
            ["1 2 1 \r\nSD \r\n0 0 0 \r\n", "1 2 2 \r\nDS \r\n0 0 0 \r\n"],
        ),
    ] {
        let file = TestFile::from_cases(&ExactTime, &crate::parse_cases(ExactTime.format(), text))
            .unwrap();
        let mut test = Test::new("test".into(), vec![TestFile { bytes: text.into(), ..file }]);
        test.split_cases(2);
        let actual = test.files.iter().map(|(_, file)| str::from_utf8(&file.bytes).unwrap());
        assert_eq!(actual.collect::<Vec<_>>(), expected);
    }
}

#[test]
fn sampled_cases_are_evenly_spaced_in_the_file() {
    let mut test = Test::new("test".into(), vec![generate_hdu_file()]);
    test.split_cases(4);
    let case_numbers: Vec<_> = test.files.iter().map(|(_, file)| file.cases[0].number).collect();
    assert_eq!(case_numbers, [1, 51, 101, 151]);
}

#[test]
fn shrinking_returns_the_smallest_input_found_at_the_deadline() {
    let shrink_result = diagnose_function(generate_hdu_file(), 0, |_| make_execution("")).smallest;
    assert!(
        shrink_result.stop_reason == StopReason::Deadline
            && shrink_result.run.file.bytes == generate_hdu_file().bytes
    );
}

#[test]
fn a_finding_has_the_top_frame_in_the_source_file_and_writes_sort_first() {
    let stderr = "\
debug output
x.cpp:2:9: runtime error: index -1 out of bounds for type 'char [8]'
    #0 0x55 in dfs(int) x.cpp:2
==7==ERROR: AddressSanitizer: global-buffer-overflow on address 0x55 at pc 0x7f
READ of size 1 at 0x55 thread T0
    #0 0x55 in dfs(int) x.cpp:2
==7==ERROR: AddressSanitizer: stack-buffer-overflow on address 0x55 at pc 0x7f
WRITE of size 7 at 0x55 thread T0
    #0 0x7f in scanf_common ../asan/asan_linux.cpp:342
    #1 0x55 in main x.cpp:3
stl_vector.h:1263: operator[](size_type): Assertion '__n < this->size()' failed.
==7==ERROR: AddressSanitizer: ABRT on unknown address 0x07
    #5 0x55 in main x.cpp:1
";
    let toolchain = Toolchain::from_path("x.cpp".as_ref()).unwrap();
    let source = SourceFile::new(toolchain, "x.cpp", "one\n\ttwo\nthree\x1B\n".into());
    let findings = parse_findings(stderr, &make_segfault(), &source);
    let actual: Vec<_> = findings
        .iter()
        .map(|finding| [&finding.message, &finding.line.as_ref().unwrap().text])
        .collect();
    let expected = [
        ["x.cpp:3: stack-buffer-overflow (write of size 7)", "three\\u{1b}"],
        ["x.cpp:2: index -1 out of bounds for type 'char [8]'", "two"],
        ["x.cpp:1: index out of bounds (Assertion '__n < this->size()' failed.)", "one"],
    ];
    assert_eq!(actual, expected);
}
