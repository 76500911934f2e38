//! Makes a failing input small, while the verdict stays the same.
//!
//! The method is delta debugging: try to remove half of a sequence, then quarters, and so on down
//! to single items, and keep each change after which the failure remains. The sequences are the
//! cases, and each case's rows, columns, moves and walls. It ends when nothing can be removed.
//!
//! A trial run gets only a few times the time that it should need, so that a hang costs little.
//! The caller must therefore confirm the result with the full timeout.

use super::edits::ShrinkTarget;
use crate::input::layout_variant::LayoutVariant;
use crate::judge::test_file::SolvedCase;
use crate::judge::timing::{EDIT_SOLVE_TIME_LIMIT, RERUN_TIMEOUT_FACTOR, compute_rerun_timeout};
use crate::judge::{Judge, Run, solve_cases};
use crate::maze::{Batch, Case};
use crate::util::{Progress, Result, format_count};
use std::collections::HashSet;
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Makes the input of a failing run smaller.
pub(super) struct Shrinker<'a> {
    pub judge: &'a Judge<'a>,
    /// The smallest failure so far. It is updated immediately, so Ctrl-C loses nothing.
    pub best: &'a mut ShrinkResult,
    /// The layout variants that are applied to every trial input.
    pub variants: &'a [LayoutVariant],
    /// The part of a trial's maximum timeout that does not depend on the number of cases.
    pub base_timeout: Duration,
    /// The estimated time for one case, without the program's start-up.
    pub time_per_case: Duration,
    deadline: Instant,
    /// The hashes of the inputs that have been run.
    tried_inputs: HashSet<u64>,
    progress: Progress,
}

/// The result of shrinking.
pub struct ShrinkResult {
    /// The run of the smallest failing input.
    pub run: Run,
    /// The number of the first case that fails in the original file, if it is known.
    pub first_failing_case: Option<u64>,
    pub stop_reason: StopReason,
    /// A trial whose output differs from that of `run`. It is evidence for the cause.
    pub other_trial: Option<Run>,
}

/// Why shrinking ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopReason {
    /// No edit makes the input smaller.
    Minimal,
    Deadline,
    Interrupt,
    /// The smallest input passed in a later run, so the result is the original input.
    Unstable,
}

impl ShrinkResult {
    /// Creates the initial result from a failed `run`.
    pub fn new(run: Run) -> Self {
        let first_failing_case = run.find_first_wrong_case().map(|solved| solved.number);
        Self { run, first_failing_case, stop_reason: StopReason::Minimal, other_trial: None }
    }
}

impl<'a> Shrinker<'a> {
    pub fn new(
        judge: &'a Judge,
        best: &'a mut ShrinkResult,
        variants: &'a [LayoutVariant],
        deadline: Instant,
    ) -> Self {
        Self {
            judge,
            best,
            variants,
            base_timeout: judge.limits.timeout,
            time_per_case: Duration::ZERO,
            deadline,
            tried_inputs: HashSet::new(),
            progress: Progress::default(),
        }
    }

    /// Estimates the time for `case_count` cases, without the program's start-up.
    pub fn estimate_solving_time(&self, case_count: usize) -> Duration {
        self.time_per_case * case_count.try_into().unwrap_or(u32::MAX)
    }

    /// Computes the maximum timeout of a trial with `case_count` cases.
    pub fn compute_max_timeout(&self, case_count: usize) -> Duration {
        self.base_timeout + RERUN_TIMEOUT_FACTOR * self.estimate_solving_time(case_count)
    }

    fn cases(&self) -> &[Arc<SolvedCase>] {
        &self.best.run.file.cases
    }

    /// Returns true if shrinking may continue. Otherwise it records the reason in the result.
    pub fn has_time(&mut self) -> bool {
        if Instant::now() >= self.deadline {
            self.best.stop_reason = StopReason::Deadline;
        }
        self.best.stop_reason == StopReason::Minimal
    }

    /// Shrinks the best input, until it is minimal or the deadline has passed.
    pub fn shrink_input(&mut self) -> Result<()> {
        self.tried_inputs.clear();
        self.tried_inputs.insert(self.tried_inputs.hasher().hash_one(&self.best.run.file.bytes));
        let original_run = self.best.run.clone();
        self.truncate_after_first_failure()?;
        if let [_, .., last_case] = self.cases() {
            self.try_cases(vec![last_case.clone()])?;
        }
        self.try_small_cases(&original_run)?;
        while self.shrink_every_sequence()? {}
        Ok(())
    }

    /// Keeps the shortest prefix that fails. If the output does not show it, bisection finds it.
    fn truncate_after_first_failure(&mut self) -> Result<()> {
        let mut passing_count = self.best.run.correct_prefix_len();
        if self.best.run.find_first_wrong_case().is_some() {
            return self.try_cases(self.cases()[..=passing_count].to_vec()).map(drop);
        }
        // Such a run has failed after its last answer, or in its spacing.
        let is_every_case_correct = self.best.run.are_all_answers_correct();
        if is_every_case_correct {
            passing_count = 0;
        }
        while passing_count + 1 < self.cases().len() {
            let middle = passing_count.midpoint(self.cases().len());
            if !self.try_cases(self.cases()[..middle].to_vec())? {
                passing_count = middle;
            }
        }
        if self.has_time() && !is_every_case_correct {
            self.best.first_failing_case = self.cases().last().map(|solved| solved.number);
        }
        Ok(())
    }

    /// Looks for a smaller failing case in `original_run`, because editing a large maze takes many
    /// runs. The cases without a correct answer are tried in growing groups, smallest first.
    fn try_small_cases(&mut self, original_run: &Run) -> Result<()> {
        let cases = &original_run.file.cases;
        let mut suspects: Vec<_> = (0..cases.len()).collect();
        suspects.retain(|&index| original_run.answers.get(index) != Some(&cases[index].answer));
        suspects.sort_by_key(|&index| cases[index].case.maze.size.area());
        let mut remaining = &mut suspects[..];
        let mut group_len = 1;
        while let Some((indices, later)) = remaining.split_at_mut_checked(group_len) {
            indices.sort_unstable();
            let group: Vec<_> = indices.iter().map(|&index| cases[index].clone()).collect();
            if count_cells(&group) >= count_cells(self.cases()) || self.try_cases(group)? {
                break;
            }
            remaining = later;
            group_len *= 2;
        }
        Ok(())
    }

    /// Makes one pass over the cases and each [`ShrinkTarget`]. Returns true if the input shrank.
    fn shrink_every_sequence(&mut self) -> Result<bool> {
        let mut has_shrunk = self.remove_ranges(self.cases().len(), None, |shrinker, range| {
            let cases = [&shrinker.cases()[..range.start], &shrinker.cases()[range.end..]].concat();
            Ok(!cases.is_empty() && shrinker.try_cases(cases)?)
        })?;
        let format = self.best.run.file.problem.format();
        for index in (0..self.cases().len()).rev() {
            for target in ShrinkTarget::ALL {
                let item_count = target.count_items(format, &self.cases()[index].case);
                has_shrunk |= self.remove_ranges(item_count, Some(target), |shrinker, range| {
                    shrinker.try_edit(index, target, range)
                })?;
            }
        }
        Ok(has_shrunk)
    }

    /// Calls `try_remove` with shorter and shorter ranges of a sequence of `item_count` items.
    /// Returns true if any range was removed.
    fn remove_ranges(
        &mut self,
        mut item_count: usize,
        target: Option<ShrinkTarget>,
        try_remove: impl Fn(&mut Self, Range<usize>) -> Result<bool>,
    ) -> Result<bool> {
        let original_count = item_count;
        let mut range_len = item_count;
        while range_len > 0 {
            // Starts at the end, so that a removal does not change the earlier indices.
            let mut end = item_count;
            while end >= range_len && self.has_time() {
                if try_remove(self, end - range_len..end)? {
                    item_count -= range_len;
                    end -= range_len;
                } else if target == Some(ShrinkTarget::Moves) {
                    // All moves are equivalent, so the other ranges would give the same T.
                    break;
                } else {
                    // Removing two items keeps the parity, so every pair is tried.
                    end -= if range_len == 2 { 1 } else { range_len };
                }
            }
            range_len = if range_len == 1 { 0 } else { range_len.next_power_of_two() / 2 };
        }
        Ok(item_count < original_count)
    }

    /// Tries case `index` without the items in `range`. Rejects an edit that adds a rule violation.
    fn try_edit(
        &mut self,
        index: usize,
        target: ShrinkTarget,
        range: Range<usize>,
    ) -> Result<bool> {
        let problem = self.best.run.file.problem;
        let format = problem.format();
        let original = self.cases()[index].clone();
        let list_violations = |case: &Case| {
            let mut rules = Vec::new();
            problem.check_rules(case.as_view(), &mut |_, rule| rules.push(rule));
            rules.dedup();
            rules
        };
        let original_violations = list_violations(&original.case);
        for case in target.remove_items(format, &original.case, range) {
            let endpoints = [case.maze.start, case.maze.goal];
            if endpoints.iter().all(|&cell| format.allows_endpoint(case.maze.size, cell))
                && list_violations(&case).iter().all(|rule| original_violations.contains(rule))
                && let batch = Batch::from_cases(original.number - 1, [case.as_view()])
                && let Ok(edited) = solve_cases(problem, &batch, Some(EDIT_SOLVE_TIME_LIMIT))
                && let cases =
                    [&self.cases()[..index], &edited, &self.cases()[index + 1..]].concat()
                && self.try_cases(cases)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Runs `cases`. If the verdict is unchanged, makes them the best input and returns true.
    fn try_cases(&mut self, cases: Vec<Arc<SolvedCase>>) -> Result<bool> {
        if !self.has_time() {
            return Ok(false);
        }
        let file = self.best.run.file.with_cases(cases, self.variants);
        if !self.tried_inputs.insert(self.tried_inputs.hasher().hash_one(&file.bytes)) {
            return Ok(false);
        }
        let case_count = format_count(self.cases().len(), "case");
        let cell_count = count_cells(self.cases());
        self.progress.show_message(format_args!("shrinking: {case_count}, {cell_count} cells"));
        let timeout = compute_rerun_timeout(self.best.run.execution.charged_time)
            .min(self.compute_max_timeout(file.cases.len()));
        let run = self.judge.run_with_timeout(file, timeout)?;
        let is_same_failure = run.verdict == self.best.run.verdict;
        let other_run =
            if is_same_failure { std::mem::replace(&mut self.best.run, run) } else { run };
        if !other_run.has_exceeded_limit()
            && other_run.execution.stdout != self.best.run.execution.stdout
        {
            self.best.other_trial = Some(other_run);
        }
        Ok(is_same_failure)
    }
}

fn count_cells(cases: &[Arc<SolvedCase>]) -> usize {
    cases.iter().map(|solved| solved.case.maze.size.area()).sum()
}
