//! The rows after the tests. Most look for behaviour that only some judges reject, and can only
//! warn. The row `stress` runs more cases, and can change the verdict.

use super::compiler::sanitizers::{Sanitizers, ScanResult};
use super::diagnosis::describe_layout_failure;
use super::grade::GradeResult;
use super::row::{RowCallback, Score};
use super::timing::{
    EXTRA_RUN_FRACTION, FAST_RUN_FRACTION, NEAR_TIMEOUT_FRACTION, SANITIZER_BUDGET_FACTOR,
    STRESS_BUDGET, compute_rerun_timeout,
};
use super::{ExtraRow, Judge, Origin, Row, RowStatus, Run, Test, TestFile, Verdict};
use crate::input::layout_variant::LayoutVariant;
use crate::maze::Format;
use crate::platform::process::Memory;
use crate::util::{Result, map_in_order};
use std::time::Instant;

/// The number of inputs that are repeated with each layout variant.
const LAYOUT_FILE_COUNT: usize = 4;
/// A random failure looks like a layout failure in this many pairs of reruns at most once in 256.
const LAYOUT_RERUN_COUNT: usize = 4;
/// The layout variants that a judge's data may really have, though no statement allows them.
const JUDGE_VARIANTS: [LayoutVariant; 2] = [LayoutVariant::Crlf, LayoutVariant::TrailingBlanks];
/// The maximum number of cases of the row `stress`.
const STRESS_CASE_COUNT: usize = 30_000;
/// The number of cases in one of its inputs. The suite has longer inputs for both problems.
const STRESS_FILE_CASE_COUNT: usize = 150;
const STRESS_ORIGIN: Origin = Origin::Suite {
    description: "many random cases, which are run because the sanitizers have a finding",
    cause_if_slow: None,
};

impl Judge<'_> {
    /// Produces the rows that follow those of `tests`.
    pub fn run_extra_rows(
        &self,
        tests: &[Test],
        grades: &mut GradeResult,
        on_row: RowCallback,
    ) -> Result<()> {
        if tests[0].is_in_suite() {
            let passed_runs: Vec<_> = grades.runs.iter().filter(|run| !run.has_failed()).collect();
            on_row(match grades.find_skip_reason() {
                Some(reason) => make_skipped_row(ExtraRow::Layout, &reason),
                None => self.test_layout_variants(&passed_runs, grades.failure.is_some())?,
            })?;
            let format = grades.runs[0].file.problem.format();
            self.check_judge_memory(format, &passed_runs).map_or(Ok(()), &mut *on_row)?;
        }
        if let Some(sanitizers) = self.solution.sanitizers {
            let row = match grades.find_skip_reason() {
                Some(reason) => make_skipped_row(ExtraRow::Sanitizers, &reason),
                None => self.run_sanitizers(sanitizers, grades)?,
            };
            let has_finding = row.status == RowStatus::Warning;
            on_row(row)?;
            if has_finding && grades.failure.is_none() && tests[0].is_in_suite() {
                on_row(self.run_stress_test(grades)?)?;
            }
        }
        Ok(())
    }

    /// Repeats the inputs of some `passed_runs` with each of the [`JUDGE_VARIANTS`]. If the solution
    /// `may_be_flaky`, a failure needs more evidence.
    fn test_layout_variants(
        &self,
        passed_runs: &[&Run],
        may_be_flaky: bool,
    ) -> Result<Row<'static>> {
        let max_time = self.scale_timeout(NEAR_TIMEOUT_FRACTION);
        let fast_runs = passed_runs.iter().filter(|run| run.execution.charged_time < max_time);
        let fast_runs: Vec<_> = fast_runs.take(LAYOUT_FILE_COUNT).collect();
        if passed_runs.is_empty() {
            return Ok(make_skipped_row(ExtraRow::Layout, "no input passed"));
        } else if fast_runs.is_empty() {
            return Ok(make_skipped_row(ExtraRow::Layout, "the runs are near the timeout"));
        }
        let test_variant = |&variant: &LayoutVariant| {
            let mut runs = Vec::new();
            for canonical in &fast_runs {
                let timeout = compute_rerun_timeout(canonical.execution.charged_time);
                let run = self.run_with_timeout(canonical.file.with_layout(&[variant]), timeout)?;
                // A failure counts only if it repeats with the full timeout.
                let run = if run.has_failed() { self.run_file(run.file)? } else { run };
                if may_be_flaky && run.has_failed() && !self.is_layout_decisive(canonical, &run)? {
                    return Ok(Vec::new());
                } else if runs.push_mut(run).has_failed() {
                    break;
                }
            }
            Ok(runs)
        };
        let runs_by_variant: Result<Vec<_>> =
            map_in_order(&JUDGE_VARIANTS, self.get_max_threads(), test_variant, |runs| {
                runs.collect()
            });
        let runs_by_variant = runs_by_variant?;
        if runs_by_variant.iter().any(Vec::is_empty) {
            return Ok(make_skipped_row(ExtraRow::Layout, "the same input both passes and fails"));
        }
        let failed_variants: Vec<_> = std::iter::zip(JUDGE_VARIANTS, &runs_by_variant)
            .filter_map(|(variant, runs)| runs.iter().any(Run::has_failed).then_some(variant))
            .collect();
        let (status, remark) = if failed_variants.is_empty() {
            (RowStatus::Judged(Verdict::Accepted), None)
        } else {
            (RowStatus::Warning, Some(describe_layout_failure(&failed_variants)))
        };
        let score = Some(Score::from_runs(&runs_by_variant.concat()));
        Ok(Row { name: ExtraRow::Layout.name(), status, score, remark })
    }

    /// Returns true if the input of `passed_run` still passes, and that of `failed_run` still fails, in
    /// several reruns. A slow failure is not repeated.
    fn is_layout_decisive(&self, passed_run: &Run, failed_run: &Run) -> Result<bool> {
        let is_fast = failed_run.execution.charged_time < self.scale_timeout(FAST_RUN_FRACTION);
        for run in [passed_run, failed_run].repeat(if is_fast { LAYOUT_RERUN_COUNT } else { 0 }) {
            if self.run_file(run.file.clone())?.has_failed() != run.has_failed() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Returns a warning if one of `passed_runs` exceeds the memory limit of the original judge.
    fn check_judge_memory(&self, format: &Format, passed_runs: &[&Run]) -> Option<Row<'static>> {
        let limit_mb = if self.solution.is_java {
            format.java_memory_limit_mb
        } else {
            format.memory_limit_mb
        };
        passed_runs.iter().find(|run| run.execution.usage.memory > Memory::Peak(limit_mb << 20))?;
        let remark = format!("over {limit_mb} MB, the limit on the judge of {}", format.name);
        Some(Row::without_score(ExtraRow::Memory.name(), RowStatus::Warning, &remark))
    }

    /// Repeats the graded runs with the sanitizers, until one has a finding or the budget is used.
    fn run_sanitizers(
        &self,
        sanitizers: &Sanitizers,
        grades: &GradeResult,
    ) -> Result<Row<'static>> {
        let runs = &grades.runs;
        let slack = self.scale_timeout(EXTRA_RUN_FRACTION);
        let scan_run = |run: &Run| sanitizers.scan_run(run, run.execution.charged_time, slack);
        let (status, remark) = map_in_order(runs, self.get_max_threads(), scan_run, |scans| {
            let mut start = None;
            for (scan_count, scan) in (1..).zip(scans) {
                match scan? {
                    ScanResult::Skipped(reason) => return Ok((RowStatus::Skipped, reason)),
                    ScanResult::Done(ref findings) if let Some(finding) = findings.first() => {
                        return Ok((RowStatus::Warning, finding.message.clone()));
                    }
                    ScanResult::Done(_) => {}
                }
                // The budget starts after the first scan, which has waited for the build.
                let elapsed = start.get_or_insert_with(Instant::now).elapsed();
                let is_late = elapsed > self.scale_timeout(SANITIZER_BUDGET_FACTOR)
                    || grades.find_skip_reason().is_some();
                if is_late && scan_count < runs.len() {
                    let remark = format!("out of time after {scan_count} of {} inputs", runs.len());
                    return Ok((RowStatus::Skipped, remark));
                }
            }
            Result::Ok((RowStatus::Judged(Verdict::Accepted), String::new()))
        })?;
        Ok(Row::without_score(ExtraRow::Sanitizers.name(), status, &remark))
    }

    /// Runs random cases until one gives WA or RE, because an invalid operation may change only a
    /// rare answer. Any other failure is ignored, since these runs have a short timeout.
    fn run_stress_test(&self, grades: &mut GradeResult) -> Result<Row<'static>> {
        let name = ExtraRow::Stress.name();
        let problem = grades.runs[0].file.problem;
        // With `--each`, every input of the suite has one case.
        let max_case_count = grades.runs.iter().map(|run| run.file.cases.len()).max();
        let case_count = max_case_count.unwrap_or(1).min(STRESS_FILE_CASE_COUNT);
        let seeds: Vec<_> = (1..).take(STRESS_CASE_COUNT / case_count).collect();
        let start = Instant::now();
        let run_seed = |&seed: &u64| {
            let file = TestFile::generate_random(problem, seed, case_count, |_| true)?;
            self.run_with_timeout(file, STRESS_BUDGET.saturating_sub(start.elapsed()))
        };
        let first_index = grades.runs.len();
        let mut remark = None;
        map_in_order(&seeds, self.get_max_threads(), run_seed, |runs| {
            for (seed, run) in seeds.iter().zip(runs) {
                let run = run?;
                if matches!(
                    run.verdict,
                    Verdict::Accepted | Verdict::WrongAnswer | Verdict::RuntimeError
                ) && grades
                    .push_run(run, STRESS_ORIGIN, &format!("{name}-{seed:02}"))
                    .has_failed()
                {
                    break;
                } else if start.elapsed() >= STRESS_BUDGET {
                    remark = Some(format!("stopped after {} s", STRESS_BUDGET.as_secs()));
                    break;
                }
            }
            Result::Ok(())
        })?;
        let runs = &grades.runs[first_index..];
        let status = runs.last().map_or(RowStatus::Skipped, |run| RowStatus::Judged(run.verdict));
        Ok(Row { name, status, score: Some(Score::from_runs(runs)), remark })
    }
}

fn make_skipped_row(row: ExtraRow, reason: &str) -> Row<'static> {
    Row::without_score(row.name(), RowStatus::Skipped, reason)
}
