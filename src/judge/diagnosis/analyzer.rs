//! Finds the cause of a failure by experiment. A cause is a fact that the runs show, and it must
//! explain the smallest failing input.

use super::cause::FormViolation;
use super::{Cause, Diagnosis, FailureKind, Rewrite, StopReason};
use crate::judge::compiler::SourceLine;
use crate::judge::program::Execution;
use crate::judge::timing::{EXTRA_RUN_FRACTION, FAST_RUN_FRACTION, RERUN_TIMEOUT_FACTOR};
use crate::judge::{Judge, Limits, Run, Termination, TestFile, Verdict};
use crate::maze::{Framing, Size};
use crate::platform::process::Exit;
use crate::problem::{Answer, MistakeKind, Problem};
use crate::problem_list::PROBLEMS;
use crate::util::{Result, map_in_order};
use std::borrow::Cow;
use std::collections::HashSet;
use std::time::{Duration, Instant};

/// A claim about all cases of some kind must hold on this many cases.
const MANY_CASES: usize = 500;
/// A frequent bug shows in this many cases, and a rare bug almost never does.
const FEW_CASES: usize = 40;
/// A claim about all inputs must hold on this many inputs with several cases.
const MIN_MULTI_CASE_RUNS: usize = 3;
/// A writer that is never flushed still emits output when its buffer of this size is full.
const WRITER_BUFFER_BYTES: usize = 4 << 10;

/// The runs of a solution on one problem, and the judge for making more.
struct CauseAnalyzer<'a> {
    judge: &'a Judge<'a>,
    problem: &'static dyn Problem,
    runs: Vec<Cow<'a, Run>>,
    /// The run that decided the verdict.
    first_failure: &'a Run,
    /// The run of the input that the report shows.
    smallest: &'a Run,
    /// True if the shrinker has found that no edit makes the input smaller.
    is_minimal: bool,
    deadline: Instant,
}

/// Finds the cause of `first_failure`, given all `runs` and the `diagnosis` so far.
pub fn find_cause(
    judge: &Judge,
    first_failure: &Run,
    runs: &[Run],
    diagnosis: &Diagnosis,
    deadline: Instant,
) -> Result<Option<Cause>> {
    let smallest = &diagnosis.smallest.run;
    let problem = smallest.file.problem;
    let runs = runs.iter().chain([smallest]).chain(&diagnosis.smallest.other_trial);
    let runs = runs.filter(|run| run.file.problem.format() == problem.format());
    let mut analyzer = CauseAnalyzer {
        judge,
        problem,
        runs: runs.map(Cow::Borrowed).collect(),
        first_failure,
        smallest,
        is_minimal: diagnosis.smallest.stop_reason == StopReason::Minimal,
        deadline,
    };
    let needs_detectors = diagnosis.kind == FailureKind::Reproduced && diagnosis.cause.is_none();
    if needs_detectors || analyzer.is_input_unread() {
        analyzer.add_random_run()?;
    }
    // An unread input explains any failure, even one that does not repeat or that seems to depend
    // on the layout.
    if let Some(cause) = analyzer.detect_unread_input()? {
        return Ok(Some(cause));
    }
    if needs_detectors { analyzer.run_detectors() } else { Ok(diagnosis.cause.clone()) }
}

impl CauseAnalyzer<'_> {
    /// Returns the first cause that is detected. The detectors follow the flow of data through a
    /// solution, because a bug in one stage also produces the symptoms of the later stages.
    fn run_detectors(&self) -> Result<Option<Cause>> {
        let detectors = [
            // Reading: a misread input can produce any output.
            Self::detect_misread_input,
            // The form of the output: its values mean nothing unless they line up with the cases.
            // The special forms come before the general detector.
            Self::detect_constant_output,
            Self::detect_other_problem,
            Self::detect_exit_status,
            Self::detect_only_first_case,
            Self::detect_terminator_answer,
            Self::detect_wrong_form,
            // The inputs that fail. These point to a line of code more precisely than the values.
            Self::detect_leftover_state,
            Self::detect_largest_side,
            Self::detect_only_squares,
            // The values of the wrong answers.
            Self::detect_mistake,
        ];
        detectors.into_iter().find_map(|detect| detect(self).transpose()).transpose()
    }

    /// Runs `file`, unless the deadline has passed.
    fn try_run(&self, file: TestFile) -> Result<Option<Run>> {
        let timeout = self.judge.scale_timeout(EXTRA_RUN_FRACTION);
        let has_time = Instant::now() < self.deadline;
        has_time.then(|| self.judge.run_with_timeout(file, timeout)).transpose()
    }

    fn passes_file(&self, file: TestFile) -> Result<bool> {
        Ok(self.try_run(file)?.is_some_and(|run| !run.has_failed()))
    }

    /// Generates `case_count` random cases whose sizes satisfy `predicate`.
    fn generate_file(
        &self,
        case_count: usize,
        predicate: impl Fn(Size) -> bool,
    ) -> Result<TestFile> {
        TestFile::generate_random(self.problem, 0, case_count, predicate)
    }

    fn holds_for_all_runs(&self, predicate: impl Fn(&Run) -> bool) -> bool {
        self.runs.iter().all(|run| predicate(run))
    }

    /// Adds a run of [`MANY_CASES`] random cases if the inputs so far are few or similar.
    fn add_random_run(&mut self) -> Result<()> {
        let case_counts = self.runs.iter().map(|run| run.file.cases.len());
        let has_enough_runs = case_counts.clone().sum::<usize>() >= MANY_CASES
            && case_counts.filter(|&count| count > 1).count() >= MIN_MULTI_CASE_RUNS;
        if !has_enough_runs && !self.smallest.has_exceeded_limit() {
            let run = self.try_run(self.generate_file(MANY_CASES, |_| true)?)?;
            self.runs.extend(run.map(Cow::Owned));
        }
        Ok(())
    }

    fn find_freopen_line(&self, stream: &str) -> Result<Option<SourceLine>> {
        let Some((source, executable)) = self.judge.solution.build else { return Ok(None) };
        let timeout = self.judge.scale_timeout(FAST_RUN_FRACTION);
        let limits = Limits { timeout, ..self.judge.limits };
        source.find_freopen_line(&executable.options, stream, &self.smallest.file.bytes, limits)
    }

    fn is_input_unread(&self) -> bool {
        self.holds_for_all_runs(|run| !run.execution.has_read_input)
    }

    fn detect_unread_input(&self) -> Result<Option<Cause>> {
        if !self.is_input_unread() {
            return Ok(None);
        }
        // Not every system records a read through `mmap`. But a solution has read its input if it
        // prints one answer per case for two different numbers of cases.
        let complete_runs = self.runs.iter().filter(|run| run.has_one_answer_per_case());
        let answer_counts: HashSet<_> = complete_runs.map(|run| run.answers.len()).collect();
        let Execution { termination, stderr, .. } = &self.smallest.execution;
        let has_error_exit = *termination != Termination::SUCCESS && !termination.is_limit();
        Ok(match self.find_freopen_line("stdin")? {
            None if answer_counts.len() > 1 => None,
            None if has_error_exit && !stderr.trim().is_empty() => {
                Some(Cause::EarlyError { is_source: self.judge.solution.build.is_some() })
            }
            line => Some(Cause::NeverReads(line)),
        })
    }

    /// Looks for a rewrite with which both the smallest input and [`MANY_CASES`] random cases pass.
    /// The random cases must fail without it.
    fn detect_misread_input(&self) -> Result<Option<Cause>> {
        // The solution's parser may hang on a rewritten input, so the timeout is short.
        let expected_time = if self.smallest.has_exceeded_limit() {
            Duration::ZERO
        } else {
            self.smallest.execution.charged_time
        };
        let timeout =
            self.judge.scale_timeout(FAST_RUN_FRACTION).max(RERUN_TIMEOUT_FACTOR * expected_time);
        let repairs_smallest = |rewrite: &Rewrite| {
            let file = rewrite.apply_to(&self.smallest.file);
            Ok(file.bytes != self.smallest.file.bytes
                && Instant::now() < self.deadline
                && !self.judge.run_with_timeout(file, timeout)?.has_failed())
        };
        let max_threads = self.judge.get_max_threads();
        let results: Result<Vec<bool>> =
            map_in_order(&Rewrite::ALL, max_threads, repairs_smallest, |results| results.collect());
        for (rewrite, is_repaired) in Rewrite::ALL.into_iter().zip(results?) {
            if is_repaired
                && let random_file = self.generate_file(MANY_CASES, |_| true)?
                && self.passes_file(rewrite.apply_to(&random_file))?
                && self.judge.run_with_timeout(random_file, timeout)?.has_failed()
            {
                return Ok(Some(Cause::Misreads(rewrite, self.problem.format())));
            }
        }
        Ok(None)
    }

    /// Detects a solution that exits normally, with an output that does not depend on the input.
    fn detect_constant_output(&self) -> Result<Option<Cause>> {
        let has_filled_buffer =
            |run: &Run| run.has_failed() && run.execution.stdout.len() >= WRITER_BUFFER_BYTES;
        if !self.holds_for_all_runs(|run| run.execution.termination == Termination::SUCCESS) {
            return Ok(None);
        } else if self.smallest.answers.is_empty()
            && self.holds_for_all_runs(|run| run.answers.is_empty() || has_filled_buffer(run))
        {
            return Ok(Some(Cause::NoOutput(self.find_freopen_line("stdout")?)));
        }
        // If all inputs have the same first answer, the solution may answer only the first case.
        let get_first_answer =
            |run: &Run| run.file.cases.first().map(|solved| solved.answer.clone());
        let is_constant = self
            .holds_for_all_runs(|run| run.execution.stdout == self.smallest.execution.stdout)
            && !self
                .holds_for_all_runs(|run| get_first_answer(run) == get_first_answer(self.smallest));
        Ok(is_constant.then_some(Cause::SameOutput))
    }

    #[expect(clippy::unnecessary_wraps, reason = "all detectors have one signature")]
    fn detect_other_problem(&self) -> Result<Option<Cause>> {
        // The text after the last line end may be truncated.
        let lines = self.runs.iter().flat_map(|run| run.execution.stdout.rsplit('\n').skip(1));
        let lines = lines.map(str::trim).filter(|line| !line.is_empty());
        let other_problem = PROBLEMS.into_iter().find(|problem| {
            problem.format() != self.problem.format()
                && lines.clone().next().is_some()
                && lines.clone().all(|line| problem.is_answer(line))
        });
        Ok(other_problem.map(|problem| Cause::OtherProblem(problem.format().name)))
    }

    #[expect(clippy::unnecessary_wraps, reason = "all detectors have one signature")]
    fn detect_exit_status(&self) -> Result<Option<Cause>> {
        // An uncaught exception also sets the status, but it writes to standard error.
        let is_only_status_wrong = |run: &Run| {
            run.verdict == Verdict::RuntimeError
                && matches!(run.execution.termination, Termination::Exit(Exit::Status(_)))
                && run.are_all_answers_correct()
                && run.execution.stderr.is_empty()
        };
        let is_detected = [self.first_failure, self.smallest].into_iter().all(is_only_status_wrong);
        Ok(is_detected.then_some(Cause::ExitStatus))
    }

    fn detect_only_first_case(&self) -> Result<Option<Cause>> {
        let has_one_correct_answer = |run: &Run| {
            run.answers.len() == 1
                && run.correct_prefix_len() == 1
                && run.execution.termination == Termination::SUCCESS
        };
        let [_, second_case] = &self.smallest.file.cases[..] else { return Ok(None) };
        let is_detected = self.holds_for_all_runs(has_one_correct_answer)
            && self.passes_file(self.smallest.file.with_cases(vec![second_case.clone()], &[]))?;
        Ok(is_detected.then_some(Cause::OnlyFirstCase))
    }

    fn detect_terminator_answer(&self) -> Result<Option<Cause>> {
        let has_one_extra_answer = |run: &Run| {
            let extra_lines = run.answers.get(run.file.cases.len()..);
            run.are_all_answers_correct()
                && matches!(extra_lines, Some([line]) if self.problem.is_answer(line))
        };
        let empty_file = self.smallest.file.with_cases(Vec::new(), &[]);
        let is_detected = self.problem.format().framing == Framing::Terminated
            && has_one_extra_answer(self.smallest)
            && self.try_run(empty_file)?.as_ref().is_some_and(has_one_extra_answer);
        Ok(is_detected.then_some(Cause::AnswersTerminator))
    }

    #[expect(clippy::unnecessary_wraps, reason = "all detectors have one signature")]
    fn detect_wrong_form(&self) -> Result<Option<Cause>> {
        let Run { file, execution, verdict, answers } = self.smallest;
        let is_endless = execution.termination == Termination::OutputLimit;
        // `answers` ignores misplaced line ends, which alone would be a presentation error.
        let has_wrong_form = answers.len() > file.cases.len()
            || answers.iter().any(|answer| !self.problem.is_answer(answer));
        if !(is_endless || *verdict == Verdict::WrongAnswer && has_wrong_form) {
            return Ok(None);
        }
        let lines = execution.stdout.lines().map(str::trim_ascii).filter(|line| !line.is_empty());
        Ok(lines.enumerate().find_map(|(index, line)| {
            let normalized = line.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
            let violation = if self.problem.is_answer(&normalized) {
                (index >= file.cases.len()).then_some(FormViolation::ExtraLine)?
            } else {
                FormViolation::NotAnAnswer(self.problem.answer_form())
            };
            Some(Cause::WrongForm { violation, line: line.into(), is_endless })
        }))
    }

    fn detect_leftover_state(&self) -> Result<Option<Cause>> {
        let run = self.smallest;
        let [earlier_cases @ .., last_case] = &run.file.cases[..] else { return Ok(None) };
        // A bug in printing needs two cases too, if it loses or reorders lines.
        let is_printed_correctly = match run.verdict {
            Verdict::PresentationError => false,
            Verdict::WrongAnswer => {
                run.has_one_answer_per_case() && run.correct_prefix_len() == earlier_cases.len()
            }
            _ => true,
        };
        // A failure that needs many cases may come from an input buffer that is too small.
        let is_detected = is_printed_correctly
            && (1..=2).contains(&earlier_cases.len())
            && self.passes_file(run.file.with_cases(vec![last_case.clone()], &[]))?
            && self.passes_file(run.file.with_cases(earlier_cases.to_vec(), &[]))?;
        Ok(is_detected.then_some(Cause::LeftoverState))
    }

    fn detect_largest_side(&self) -> Result<Option<Cause>> {
        let max_side = *self.problem.format().side_bounds.contest.end();
        let is_detected = self.is_minimal
            // A solution that is only slow also fails only on large mazes.
            && !self.smallest.has_exceeded_limit()
            && iter_sizes(self.smallest).all(|size| size.longest_side() <= max_side)
            && self.fails_only_on_sizes(|size| size.longest_side() >= max_side)?;
        Ok(is_detected.then_some(Cause::LargestSide(max_side)))
    }

    /// Detects that square mazes pass, and that [`FEW_CASES`] non-square mazes of other areas fail.
    /// The second check excludes a bug that needs one specific size.
    fn detect_only_squares(&self) -> Result<Option<Cause>> {
        let is_non_square = |size: Size| size.width != size.height;
        let is_other_non_square = |size: Size| {
            is_non_square(size)
                && iter_sizes(self.smallest).all(|known| known.area() != size.area())
        };
        let is_detected = self.smallest.file.cases.len() == 1
            && self.fails_only_on_sizes(is_non_square)?
            && self
                .try_run(self.generate_file(FEW_CASES, is_other_non_square)?)?
                .is_some_and(|run| run.has_failed());
        Ok(is_detected.then_some(Cause::OnlySquares))
    }

    /// Returns true if every failed run has a size that satisfies `is_suspect`, and other sizes
    /// pass. It tests [`MANY_CASES`] random cases, and the cases that had a wrong answer so far.
    fn fails_only_on_sizes(&self, is_suspect: impl Fn(Size) -> bool) -> Result<bool> {
        if !self.holds_for_all_runs(|run| !run.has_failed() || iter_sizes(run).any(&is_suspect)) {
            return Ok(false);
        }
        let mut cases = self.generate_file(MANY_CASES, |size| !is_suspect(size))?.cases;
        let pairs = self.runs.iter().flat_map(|run| run.file.cases.iter().zip(&run.answers));
        let wrong_pairs = pairs.filter(|(solved, actual)| {
            solved.answer != **actual && !is_suspect(solved.case.maze.size)
        });
        cases.extend(wrong_pairs.map(|(solved, _)| solved.clone()).take(MANY_CASES));
        self.passes_file(self.smallest.file.with_cases(cases, &[]))
    }

    /// Asks the problem for a mistake that explains all answers, if the smallest input has a wrong
    /// answer.
    #[expect(clippy::unnecessary_wraps, reason = "all detectors have one signature")]
    fn detect_mistake(&self) -> Result<Option<Cause>> {
        if !self.smallest.iter_answers().any(|answer| answer.is_wrong()) {
            return Ok(None);
        }
        let answers: Vec<Answer> = self.runs.iter().flat_map(|run| run.iter_answers()).collect();
        let is_aligned = |run: &Run| {
            run.execution.termination != Termination::SUCCESS || run.has_one_answer_per_case()
        };
        let mistake = self.problem.find_mistake(&answers).filter(|mistake| {
            mistake.kind != MistakeKind::SearchSymptom || self.holds_for_all_runs(is_aligned)
        });
        Ok(mistake.map(Cause::Mistake))
    }
}

fn iter_sizes(run: &Run) -> impl Iterator<Item = Size> {
    run.file.cases.iter().map(|solved| solved.case.maze.size)
}
