//! `check` on many submissions: a row for each entry of the [`listing`], a report for each source in
//! the [`report_store`], and the totals.

mod listing;
mod report_store;

use super::check::{Request, Summary, check_solution};
use super::{Outcome, write_ignoring_closed_pipe};
use crate::judge::{MAX_PARALLEL_RUNS, Purpose, Solution, Verdict};
use crate::platform::is_interrupted;
use crate::util::{Error, Result, escape_path, map_in_order, print_message, quote_paths};
use listing::{Entry, Listing};
use report_store::ReportStore;
use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::io::Write;
use std::path::{Path, PathBuf};

/// The content of a field that has no value.
const EMPTY_FIELD: &str = "-";

/// The first field of a row. The totals are printed in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum SubmissionStatus {
    Judged(Verdict),
    Error,
    Skipped,
}

/// Judges every source that `operands` name. An error with one source does not stop the others.
pub fn check_submissions(
    request: &Request,
    operands: &[PathBuf],
    output_directory: Option<&Path>,
    output: &mut dyn Write,
) -> Result<Outcome> {
    let Listing { entries, paths_without_source } = Listing::from_operands(operands)?;
    let tests = request.load_tests()?;
    let mut store = output_directory.map(ReportStore::create).transpose()?;
    let purpose = if store.is_some() { request.purpose } else { Purpose::Summary };
    let mut solutions = Vec::new();
    for (path, entry) in &entries {
        if let Entry::Source(toolchain) = entry {
            solutions.push(Solution::Source(path.clone(), toolchain));
        }
    }

    let judge_solution = |solution: &Solution| {
        let mut report = Vec::new();
        let summary = check_solution(solution, &tests, request.limits, purpose, &mut report)?;
        // After Ctrl-C a diagnosis returns what it has found so far, which is no finished report.
        (!is_interrupted()).ok_or(Error::Interrupted)?;
        Ok((summary, String::from_utf8_lossy_owned(report)))
    };
    let mut totals = BTreeMap::new();
    let result = map_in_order(&solutions, MAX_PARALLEL_RUNS, judge_solution, |results| {
        entries.into_iter().try_for_each(|(path, entry)| {
            let name = escape_formula(escape_path(&path));
            let row = match entry {
                Entry::Source(_) => results.next().expect("each source has a result").and_then(
                    |(summary, report)| {
                        if let Some(store) = &mut store {
                            store.write_report(&path, &report)?;
                        }
                        Ok((SubmissionStatus::Judged(summary.verdict), format_fields(summary)))
                    },
                ),
                Entry::Skipped(reason) => {
                    Ok((SubmissionStatus::Skipped, format!("{reason}\t{EMPTY_FIELD}")))
                }
                Entry::Unreadable(error) => Err(error),
            };
            let (status, fields) = match row {
                Ok(row) => row,
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                Err(error) => {
                    print_message(format_args!("{name}: {error}"));
                    (SubmissionStatus::Error, format!("{EMPTY_FIELD}\t{EMPTY_FIELD}"))
                }
            };
            *totals.entry(status).or_insert(0) += 1;
            write_ignoring_closed_pipe(output, format!("{status}\t{fields}\t{name}\n"))
        })
    });
    if result.is_ok() {
        let counts: Vec<_> =
            totals.iter().map(|(status, count)| format!("{count} {status}")).collect();
        print_message(counts.join(", "));
        if !paths_without_source.is_empty() {
            print_message(format_args!("no source: {}", quote_paths(&paths_without_source)));
        }
    }
    // An interrupted run may have preserved files too.
    if let Some(store) = store {
        store.print_summary(operands);
    }
    result?;
    let outcomes = totals.keys().map(|status| match *status {
        SubmissionStatus::Judged(verdict) => verdict.into(),
        SubmissionStatus::Error => Outcome::Error,
        SubmissionStatus::Skipped => Outcome::Done,
    });
    Ok(outcomes.fold(Outcome::Done, Outcome::max))
}

impl Display for SubmissionStatus {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Judged(verdict) => verdict.fmt(f),
            Self::Error => f.write_str("error"),
            Self::Skipped => f.write_str("skipped"),
        }
    }
}

/// Formats the second and third field of a source's row: the first failed test and the warnings.
fn format_fields(Summary { failed_test, warnings, .. }: Summary) -> String {
    let failed_test = failed_test.map_or(EMPTY_FIELD.into(), escape_formula);
    let warnings = if warnings.is_empty() { EMPTY_FIELD.into() } else { warnings.join(",") };
    format!("{failed_test}\t{warnings}")
}

/// A spreadsheet would evaluate the path `=1+1.c` as a formula, so it becomes `./=1+1.c`. The name
/// `-` means standard input, and is no formula.
fn escape_formula(path: String) -> String {
    let is_formula = path.starts_with(['=', '+', '-', '@', '"', ' ']) && path != "-";
    if is_formula { format!("./{path}") } else { path }
}
