//! Judges a user's solution, for `check` and `shrink`. The entry point is [`evaluate_solution`].
//!
//! 1. A [`solution`] is a command, or a source file for the [`compiler`].
//! 2. The [`program`] runs on a [`test_file`], within limits.
//! 3. A pure function gives that run its [`verdict`]. [`grade`] does so for a list of tests, with
//!    a [`row`] for each. The [`extra_rows`] follow.
//! 4. After a failure, a [`diagnosis`] finds a small failing input, and its cause if the runs prove
//!    one.
//!
//! [`timing`] has every timeout and time budget.

mod compiler;
mod diagnosis;
mod extra_rows;
mod grade;
mod program;
mod row;
mod solution;
mod test_file;
#[cfg(test)]
mod tests;
pub mod timing;
mod verdict;

pub use compiler::{CompileError, Finding, Toolchain, is_error};
pub use diagnosis::{Cause, Diagnosis, FailureKind, StopReason};
pub use grade::Failure;
pub use program::{Limits, Termination};
pub use row::{ExtraRow, Row, RowStatus};
pub use solution::{Solution, find_program};
pub use test_file::{Origin, Test, TestFile, solve_cases};
pub use verdict::{Run, Verdict};

use crate::util::Result;
use grade::SkipPolicy;
use row::RowCallback;
use solution::RunnableSolution;
use std::time::{Duration, Instant};
use timing::{CHECK_BUDGET, MIN_DIAGNOSIS_BUDGET, SHRINK_BUDGET};
use verdict::TrailingBlanks;

/// More concurrent runs would gain little, and each may use the whole memory limit.
pub const MAX_PARALLEL_RUNS: usize = 4;
/// The output limit of a run grows by this many times the length of the expected output.
const OUTPUT_LIMIT_FACTOR: usize = 4;

/// What the caller of [`evaluate_solution`] needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// The rows up to the first failure.
    Summary,
    /// All rows.
    Rows,
    /// All rows, and a diagnosis of the first failure.
    Report,
    /// Only a diagnosis, with a larger time budget. Trailing blanks in the output are accepted.
    Shrink,
}

/// The result of [`evaluate_solution`].
pub enum Evaluation {
    Accepted,
    CompileError(CompileError),
    /// The first failure, and its diagnosis if the [`Purpose`] has one.
    Failed(Box<Failure>, Option<Box<Diagnosis>>),
}

impl Evaluation {
    pub fn get_verdict(&self) -> Verdict {
        match self {
            Self::Accepted => Verdict::Accepted,
            Self::CompileError(_) => Verdict::CompileError,
            Self::Failed(failure, _) => failure.run.verdict,
        }
    }
}

/// Builds `solution`, runs it on `tests`, and diagnoses its first failure. Each row of the result
/// table is passed to `on_row` as soon as it is known.
pub fn evaluate_solution(
    solution: &Solution,
    tests: &[Test],
    limits: Limits,
    purpose: Purpose,
    on_row: RowCallback,
) -> Result<Evaluation> {
    let start = Instant::now();
    let (skip_policy, trailing_blanks) = match purpose {
        Purpose::Summary => (SkipPolicy::AfterFailure, TrailingBlanks::Reject),
        Purpose::Rows | Purpose::Report => (SkipPolicy::AfterLimit, TrailingBlanks::Reject),
        Purpose::Shrink => (SkipPolicy::AfterFailure, TrailingBlanks::Ignore),
    };
    let result = solution.run_with_build(limits, |solution| {
        let judge = Judge { solution, limits, trailing_blanks };
        let mut grades = judge.grade_tests(tests, skip_policy, on_row)?;
        if purpose != Purpose::Shrink {
            judge.run_extra_rows(tests, &mut grades, on_row)?;
        }
        let Some(failure) = grades.failure else { return Ok(Evaluation::Accepted) };
        let budget = match purpose {
            Purpose::Summary | Purpose::Rows => {
                return Ok(Evaluation::Failed(failure.into(), None));
            }
            Purpose::Report => {
                CHECK_BUDGET.saturating_sub(start.elapsed()).max(MIN_DIAGNOSIS_BUDGET)
            }
            Purpose::Shrink => SHRINK_BUDGET,
        };
        let diagnosis = judge.diagnose_failure(&failure, &grades.runs, budget)?;
        Ok(Evaluation::Failed(failure.into(), Some(diagnosis.into())))
    });
    Ok(result?.unwrap_or_else(Evaluation::CompileError))
}

/// Runs one solution, and judges each run.
struct Judge<'a> {
    solution: RunnableSolution<'a>,
    limits: Limits,
    trailing_blanks: TrailingBlanks,
}

impl Judge<'_> {
    /// Runs the solution on `file` with the user's limits.
    fn run_file(&self, file: TestFile) -> Result<Run> {
        self.run_with_timeout(file, self.limits.timeout)
    }

    /// Runs the solution on `file` with `timeout`, or with the user's timeout if that is shorter.
    fn run_with_timeout(&self, file: TestFile, timeout: Duration) -> Result<Run> {
        let expected_bytes: usize = file.cases.iter().map(|solved| solved.answer.len() + 1).sum();
        let limits = Limits {
            timeout: timeout.min(self.limits.timeout),
            output_bytes: self.limits.output_bytes + OUTPUT_LIMIT_FACTOR * expected_bytes,
            ..self.limits
        };
        let execution = self.solution.runner.execute(&file.bytes, limits)?;
        Ok(Run::new(file, execution, self.trailing_blanks))
    }

    /// Multiplies the user's timeout by a `factor` from [`timing`].
    fn scale_timeout(&self, factor: f64) -> Duration {
        timing::scale_timeout(self.limits.timeout, factor)
    }

    /// Each run of a source has its own directory, but the runs of a command may share a file.
    fn get_max_threads(&self) -> usize {
        if self.solution.build.is_some() { MAX_PARALLEL_RUNS } else { 1 }
    }
}
