//! Runs a list of tests, and produces a row for each.

use super::row::{RowCallback, Score};
use super::timing::ROWS_BUDGET_FACTOR;
use super::{Judge, Origin, Row, RowStatus, Run, Termination, Test, TestFile, Verdict};
use crate::util::{Result, map_in_order};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

/// The runs of a solution on a list of tests. They are the evidence for a diagnosis.
pub struct GradeResult {
    pub runs: Vec<Run>,
    /// The first failure, which decides the verdict.
    pub failure: Option<Failure>,
    skip_policy: SkipPolicy,
    /// After a failure in the suite, no row starts later than this, so the report is ready soon.
    deadline: Option<Instant>,
}

/// A failed run, and the source of its input.
pub struct Failure {
    pub origin: Origin,
    pub file_name: String,
    pub run: Run,
}

/// Which tests are skipped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SkipPolicy {
    /// The tests after a run that exceeded a limit, because each could take as long.
    AfterLimit,
    AfterFailure,
}

impl Judge<'_> {
    /// Runs each of `tests` up to its first failure. The inputs of all tests share the cores.
    pub fn grade_tests(
        &self,
        tests: &[Test],
        skip_policy: SkipPolicy,
        on_row: RowCallback,
    ) -> Result<GradeResult> {
        for (row, remark) in self.solution.build.iter().flat_map(|(_, build)| &build.warnings) {
            on_row(Row::without_score(row.name(), RowStatus::Warning, remark))?;
        }
        let start = Instant::now();
        let mut grades =
            GradeResult { runs: Vec::new(), failure: None, skip_policy, deadline: None };
        // For each test, the index of its first failed input. Later inputs are not run.
        let failure_indices = Vec::from_fn(tests.len(), |_| AtomicUsize::new(usize::MAX));
        let mut inputs = Vec::new();
        for (test, failure_index) in tests.iter().zip(&failure_indices) {
            let files = test.files.iter().enumerate();
            inputs.extend(files.map(|(index, (_, file))| (file, index, failure_index)));
        }
        let run_input = |&(file, index, failure_index): &(&TestFile, usize, &AtomicUsize)| {
            let run = (index < failure_index.load(Relaxed)).then(|| self.run_file(file.clone()))?;
            if run.as_ref().is_ok_and(Run::has_failed) {
                failure_index.fetch_min(index, Relaxed);
            }
            Some(run)
        };
        map_in_order(&inputs, self.get_max_threads(), run_input, |results| {
            let mut unused_count = 0;
            for test in tests {
                if let Some(reason) = grades.find_skip_reason() {
                    on_row(Row::without_score(&test.name, RowStatus::Skipped, &reason))?;
                    continue;
                }
                let first_index = grades.runs.len();
                for ((name, _), run) in test.files.iter().zip(results.skip(unused_count)) {
                    let run = run.expect("no earlier input of the test has failed")?;
                    if grades.push_run(run, test.origin, name).has_failed() {
                        break;
                    }
                }
                let runs = &grades.runs[first_index..];
                unused_count = test.files.len() - runs.len();
                if let Some((source, _)) = self.solution.build
                    && suggests_broken_toolchain(&grades.runs[0], &source.name)
                {
                    source.check_toolchain()?;
                }
                if grades.failure.is_some() && test.is_in_suite() {
                    grades.deadline = start.checked_add(self.scale_timeout(ROWS_BUDGET_FACTOR));
                }
                on_row(make_test_row(test, runs))?;
            }
            Ok(grades)
        })
    }
}

impl GradeResult {
    /// Records `run`, whose input has this `origin` and `file_name`.
    pub fn push_run(&mut self, run: Run, origin: Origin, file_name: &str) -> &Run {
        if run.has_failed() && self.failure.is_none() {
            self.failure = Some(Failure { origin, file_name: file_name.into(), run: run.clone() });
        }
        self.runs.push_mut(run)
    }

    /// Returns the reason for skipping the remaining rows, if they must be skipped.
    pub fn find_skip_reason(&self) -> Option<String> {
        if let Some(run) = self.runs.last().filter(|run| run.has_exceeded_limit()) {
            Some(format!("an earlier run was stopped: {}", run.execution.termination))
        } else if self.skip_policy == SkipPolicy::AfterFailure && self.failure.is_some() {
            Some("an earlier run failed".into())
        } else {
            let is_late = self.deadline.is_some_and(|deadline| Instant::now() > deadline);
            is_late.then(|| "an earlier run failed, and the runs are slow".into())
        }
    }
}

/// A broken toolchain fails the first run, with no answers and no stack trace through the source.
fn suggests_broken_toolchain(run: &Run, source_name: &str) -> bool {
    let has_only_answers = run.execution.termination == Termination::SUCCESS
        && !run.answers.is_empty()
        && run.answers.iter().all(|line| run.file.problem.is_answer(line));
    let has_stack_trace = run.execution.stderr.contains(&format!("({source_name}:"));
    run.has_failed() && !has_only_answers && !has_stack_trace
}

fn make_test_row<'a>(test: &'a Test, runs: &[Run]) -> Row<'a> {
    let score = Score::from_runs(runs);
    let remark = if let [.., run] = runs
        && run.verdict == Verdict::WrongAnswer
        && run.has_exceeded_limit()
    {
        Some(format!("and then {}", run.execution.termination))
    } else if runs.len() < test.files.len() {
        Some(format!("stopped at input {} of {}", runs.len(), test.files.len()))
    } else {
        let is_sample = score.case_count < test.case_count;
        is_sample.then(|| format!("sampled from {} cases", test.case_count))
    };
    let status = RowStatus::Judged(runs.last().map_or(Verdict::Accepted, |run| run.verdict));
    Row { name: &test.name, status, score: Some(score), remark }
}
