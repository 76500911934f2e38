//! Examines a failure: does it repeat, does the file's layout cause it, and how small can its
//! input be?
//!
//! The [`shrinker`] makes [`edits`] to the input. The [`analyzer`] then looks for a [`cause`], in
//! part by trying each [`rewrite`].

mod analyzer;
mod cause;
mod edits;
mod rewrite;
mod shrinker;
#[cfg(test)]
mod tests;

pub use cause::{Cause, describe_layout_failure};
pub use rewrite::Rewrite;
pub use shrinker::{ShrinkResult, StopReason};

use super::compiler::sanitizers::{Finding, FindingKind, ScanResult};
use super::timing::{
    EXTRA_RUN_FRACTION, FAST_RUN_FRACTION, HANG_TIMEOUT_SLACK, NEAR_TIMEOUT_FRACTION,
    RERUN_TIMEOUT_FACTOR, SANITIZED_HANG_SLACK, SLOW_SOLUTION_FRACTION, compute_rerun_timeout,
    compute_shrink_budget,
};
use super::{Failure, Judge, Origin, Run, TestFile, Verdict};
use crate::input::layout_variant::{LayoutVariant, Removal};
use crate::problem::Mistake;
use crate::util::{Error, Result};
use shrinker::Shrinker;
use std::time::{Duration, Instant};

/// A random failure could repeat once by chance, so a fast run is repeated this many times.
const CONFIRMATION_COUNT: usize = 3;

/// What is known about a failure. After Ctrl-C, it holds the results up to that time.
pub struct Diagnosis {
    pub kind: FailureKind,
    pub smallest: ShrinkResult,
    pub cause: Option<Cause>,
    /// What the sanitizers report for the input that is shown.
    pub sanitizer_findings: Vec<Finding>,
    /// The compiler's warnings that probably mean a bug.
    pub compiler_findings: Vec<Finding>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    /// The smallest input has failed in a run of its own.
    Reproduced,
    /// The same input passed in a later run.
    Flaky,
    /// No single case hangs: the first `case_count` cases already take `charged_time`.
    Slow { case_count: usize, charged_time: Duration },
    /// Only the suite's test of speed exceeds the timeout.
    SpeedTest,
}

impl Judge<'_> {
    /// Examines `failure` for about `budget`. All `runs` so far are evidence for its cause.
    pub(super) fn diagnose_failure(
        &self,
        failure: &Failure,
        runs: &[Run],
        budget: Duration,
    ) -> Result<Diagnosis> {
        let mut diagnosis = Diagnosis {
            kind: FailureKind::Reproduced,
            smallest: ShrinkResult::new(failure.run.clone()),
            cause: None,
            sanitizer_findings: Vec::new(),
            compiler_findings: self
                .solution
                .build
                .map_or_default(|(_, build)| build.findings.clone()),
        };
        if let Origin::Suite { cause_if_slow: Some(mistake), .. } = failure.origin
            && failure.run.verdict == Verdict::TimeLimitExceeded
        {
            diagnosis.kind = FailureKind::SpeedTest;
            diagnosis.cause = Some(Cause::Mistake(mistake));
            return Ok(diagnosis);
        }
        match diagnosis.examine_failure(self, &failure.run, runs, budget) {
            Err(Error::Interrupted) => diagnosis.smallest.stop_reason = StopReason::Interrupt,
            result => result?,
        }
        Ok(diagnosis)
    }
}

impl Diagnosis {
    /// Returns the run whose output the report compares with the expected output.
    pub fn get_shown_run(&self) -> Option<&Run> {
        matches!(self.kind, FailureKind::Reproduced | FailureKind::Flaky)
            .then_some(&self.smallest.run)
    }

    fn examine_failure(
        &mut self,
        judge: &Judge,
        first_failure: &Run,
        runs: &[Run],
        budget: Duration,
    ) -> Result<()> {
        let start = Instant::now();
        let shrink_budget = compute_shrink_budget(budget, first_failure.execution.wall_time);
        self.kind = self.find_smallest_input(judge, first_failure, runs, start + shrink_budget)?;
        if self.kind != FailureKind::Reproduced {
            self.smallest = ShrinkResult::new(first_failure.clone());
            self.cause = None;
        }
        if self.get_shown_run().is_some() {
            self.cause = analyzer::find_cause(judge, first_failure, runs, self, start + budget)?;
            self.sanitizer_findings = scan_with_sanitizers(judge, &self.smallest.run, runs)?;
        }
        if let Some(Finding { kind: FindingKind::MissingReturn, line: Some(line), .. }) =
            self.sanitizer_findings.first()
            && !self.cause.as_ref().is_some_and(Cause::is_exact)
        {
            self.cause = Some(Cause::MissingReturn(line.file_and_line.clone()));
        }
        Ok(())
    }

    /// The shrinker writes canonical files, so this first tests whether the layout matters.
    fn find_smallest_input(
        &mut self,
        judge: &Judge,
        first_failure: &Run,
        runs: &[Run],
        deadline: Instant,
    ) -> Result<FailureKind> {
        let original_file = &first_failure.file;
        let canonical_file = original_file.with_layout(&[]);
        let canonical_run = if canonical_file.bytes == original_file.bytes {
            first_failure.clone()
        } else {
            judge.run_file(canonical_file)?
        };
        if canonical_run.has_failed() {
            // Shrinking is slow here, because many trials would run until their timeout.
            if let Some((run, mistake)) = run_scaling_experiment(judge, &canonical_run, runs)? {
                self.smallest = ShrinkResult::new(run);
                self.cause = Some(Cause::Mistake(mistake));
                return Ok(FailureKind::Reproduced);
            }
            return self.shrink_failure(judge, canonical_run, None, deadline);
        }
        // Near the timeout, the layout may not be the reason why one run passes and another fails.
        let is_layout_significant = !first_failure.has_exceeded_limit()
            || canonical_run.execution.charged_time <= judge.scale_timeout(NEAR_TIMEOUT_FRACTION);
        // The cause is the variant whose removal makes the file pass, if adding that variant also
        // makes the canonical file fail.
        let removals = original_file.remove_layout_variants().filter(|_| is_layout_significant);
        for Removal { variant, text, .. } in removals {
            if !judge
                .run_file(TestFile { bytes: text.into(), ..original_file.clone() })?
                .has_failed()
            {
                let run = judge.run_file(original_file.with_layout(&[variant]))?;
                if run.has_failed() {
                    return self.shrink_failure(judge, run, Some(variant), deadline);
                }
                break;
            }
        }
        let kind = classify_failure(judge, &mut self.smallest.run)?;
        self.cause = is_layout_significant.then_some(Cause::Layout);
        Ok(kind)
    }

    /// Shrinks the input of `failure`, which is canonical except for `variant`.
    fn shrink_failure(
        &mut self,
        judge: &Judge,
        failure: Run,
        variant: Option<LayoutVariant>,
        deadline: Instant,
    ) -> Result<FailureKind> {
        self.smallest = ShrinkResult::new(failure.clone());
        self.cause = variant.map(Cause::LayoutVariant);
        let mut shrinker = Shrinker::new(judge, &mut self.smallest, variant.as_slice(), deadline);
        if failure.verdict == Verdict::TimeLimitExceeded {
            // A hang before the first read does not depend on the input. If the input is short,
            // a shorter one is not worth another full timeout.
            let is_short = failure.file.bytes.len() <= failure.file.problem.format().sample.len();
            if is_short && !failure.execution.has_read_input {
                return Ok(FailureKind::Reproduced);
            }
            return find_hang(&mut shrinker);
        } else if !failure.has_exceeded_limit()
            && !judge.run_file(failure.file.clone())?.has_failed()
        {
            return Ok(FailureKind::Flaky);
        }
        shrinker.shrink_input()?;
        let kind = classify_failure(judge, &mut self.smallest.run)?;
        if kind == FailureKind::Reproduced || self.smallest.run.file.bytes == failure.file.bytes {
            return Ok(kind);
        }
        // The original input may still fail in every run.
        self.smallest =
            ShrinkResult { stop_reason: StopReason::Unstable, ..ShrinkResult::new(failure) };
        classify_failure(judge, &mut self.smallest.run)
    }
}

/// Returns the shortest time of `runs`, which is mostly the program's start-up.
fn estimate_start_up_time(runs: &[Run]) -> Duration {
    let finished_runs = runs.iter().filter(|run| !run.has_exceeded_limit());
    finished_runs.map(|run| run.execution.charged_time).min().unwrap_or_default()
}

/// If `failure` is TLE or MLE, runs the problem's experiment. Returns the run of the first probe
/// that exceeds a limit too, provided that its input is not larger than that of `failure`.
fn run_scaling_experiment(
    judge: &Judge,
    failure: &Run,
    runs: &[Run],
) -> Result<Option<(Run, Mistake)>> {
    let is_too_costly = |run: &Run| {
        matches!(run.verdict, Verdict::TimeLimitExceeded | Verdict::MemoryLimitExceeded)
    };
    let problem = failure.file.problem;
    let Some(experiment) = problem.make_scaling_experiment().filter(|_| is_too_costly(failure))
    else {
        return Ok(None);
    };
    let timeout = compute_rerun_timeout(estimate_start_up_time(runs))
        .max(judge.scale_timeout(FAST_RUN_FRACTION));
    let control_file = TestFile::from_cases(problem, &experiment.control_cases)?;
    if judge.run_with_timeout(control_file, timeout)?.has_failed() {
        return Ok(None);
    }
    for probe in experiment.probes {
        let file = TestFile::from_cases(problem, &[probe])?;
        if file.bytes.len() <= failure.file.bytes.len()
            && let run = judge.run_file(file)?
            && is_too_costly(&run)
        {
            return Ok(Some((run, experiment.mistake)));
        }
    }
    Ok(None)
}

/// Returns the sanitizers' findings for the input of `failure`. `runs` give the start-up time.
fn scan_with_sanitizers(judge: &Judge, failure: &Run, runs: &[Run]) -> Result<Vec<Finding>> {
    let Some(sanitizers) = judge.solution.sanitizers else { return Ok(Vec::new()) };
    let (expected_time, slack) = if failure.has_exceeded_limit() {
        (estimate_start_up_time(runs), SANITIZED_HANG_SLACK)
    } else {
        (failure.execution.charged_time, judge.scale_timeout(EXTRA_RUN_FRACTION))
    };
    Ok(match sanitizers.scan_run(failure, expected_time, slack)? {
        ScanResult::Done(findings) => findings,
        ScanResult::Skipped(_) => Vec::new(),
    })
}

/// A failure is flaky only if its input passes in a rerun. Another failing verdict does not count.
fn classify_failure(judge: &Judge, failure: &mut Run) -> Result<FailureKind> {
    let has_passed = find_differing_rerun(judge, failure)?.is_some_and(|run| !run.has_failed());
    Ok(if has_passed { FailureKind::Flaky } else { FailureKind::Reproduced })
}

/// Repeats `failure` with the user's limits, and returns the first rerun with another verdict. Each
/// rerun with the same verdict replaces `failure`.
fn find_differing_rerun(judge: &Judge, failure: &mut Run) -> Result<Option<Run>> {
    for _ in 0..CONFIRMATION_COUNT {
        let run = judge.run_file(failure.file.clone())?;
        if run.verdict != failure.verdict {
            return Ok(Some(run));
        }
        *failure = run;
        let is_slow = failure.execution.charged_time > judge.scale_timeout(FAST_RUN_FRACTION);
        if failure.has_exceeded_limit() || is_slow {
            break;
        }
    }
    Ok(None)
}

/// Distinguishes a hang from a slow solution, by running longer and longer prefixes of the file. A
/// hang shows as a jump in their times, and a slow solution as steady growth.
fn find_hang(shrinker: &mut Shrinker) -> Result<FailureKind> {
    let judge = shrinker.judge;
    let failure = shrinker.best.run.clone();
    let cases = &failure.file.cases;
    let minimal_file = TestFile::generate_minimal(failure.file.problem)?;
    let minimal_run = judge.run_file(minimal_file.with_layout(shrinker.variants))?;
    if minimal_run.verdict == Verdict::TimeLimitExceeded {
        *shrinker.best = ShrinkResult::new(minimal_run);
        return Ok(FailureKind::Reproduced);
    }
    let start_up_time = if minimal_run.has_exceeded_limit() {
        Duration::ZERO
    } else {
        minimal_run.execution.charged_time
    };
    shrinker.base_timeout = RERUN_TIMEOUT_FACTOR * start_up_time + HANG_TIMEOUT_SLACK;
    let mut case_count = cases.len().min(1);
    while shrinker.has_time() {
        let prefix = failure.file.with_cases(cases[..case_count].to_vec(), shrinker.variants);
        let run = judge.run_with_timeout(prefix, shrinker.compute_max_timeout(case_count))?;
        if run.verdict == Verdict::TimeLimitExceeded {
            *shrinker.best = ShrinkResult::new(run);
            shrinker.shrink_input()?;
            let Some(rerun) = find_differing_rerun(judge, &mut shrinker.best.run)? else {
                return Ok(FailureKind::Reproduced);
            };
            // These cases are only slow, so later trials need a longer timeout.
            shrinker.base_timeout =
                RERUN_TIMEOUT_FACTOR * shrinker.base_timeout.max(rerun.execution.charged_time);
            *shrinker.best = ShrinkResult::new(failure.clone());
            continue;
        } else if case_count == cases.len() {
            return Ok(if run.has_failed() { FailureKind::Reproduced } else { FailureKind::Flaky });
        }
        let charged_time = run.execution.charged_time;
        let solving_time = charged_time.saturating_sub(start_up_time);
        shrinker.time_per_case = solving_time / case_count.try_into().unwrap_or(u32::MAX);
        let predicted_time = start_up_time + shrinker.estimate_solving_time(cases.len());
        if solving_time > judge.scale_timeout(FAST_RUN_FRACTION)
            && predicted_time > judge.scale_timeout(SLOW_SOLUTION_FRACTION)
        {
            return Ok(FailureKind::Slow { case_count, charged_time });
        }
        case_count = cases.len().min(2 * case_count);
    }
    Ok(FailureKind::Reproduced)
}
