//! `shrink`: a small input on which a solution fails.

use super::files::{Input, check_output_path};
use super::report::{self, Report, ShowInput};
use super::{Outcome, write_ignoring_closed_pipe};
use crate::judge::{
    Evaluation, FailureKind, Limits, Purpose, Row, RowStatus, Solution, Test, evaluate_solution,
};
use crate::util::{Result, format_count, print_message, write_file};
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

/// The options of `shrink`.
pub struct Request {
    pub solution: Solution,
    pub limits: Limits,
    pub one_case_per_run: bool,
    /// The time limit for computing the expected answer of one case.
    pub time_limit: Option<Duration>,
    /// The file for the failing input. `None` means standard output.
    pub output_path: Option<PathBuf>,
}

/// Runs the solution on `input`. If it fails, writes the smallest failing input found, and a report
/// on standard error.
pub fn run_shrink(input: &Input, request: &Request, output: &mut dyn Write) -> Result<Outcome> {
    let Request { solution, limits, output_path, .. } = request;
    if let Some(path) = output_path {
        check_output_path(path, input, &solution.list_files())?;
    }
    let name = if input.path.is_some() { input.format_name() } else { "the input".into() };
    let mut tests = [Test::new(name, vec![input.load_test_file(request.time_limit)?])];
    if request.one_case_per_run {
        tests[0].split_cases(usize::MAX);
    }
    let mut print_warning = |row: Row| {
        row.remark.iter().filter(|_| row.status == RowStatus::Warning).for_each(print_message);
        Ok(())
    };
    let evaluation =
        evaluate_solution(solution, &tests, *limits, Purpose::Shrink, &mut print_warning)?;
    match &evaluation {
        Evaluation::Accepted => {
            let case_count = format_count(tests[0].case_count, "case");
            print_message(format_args!("the answers agree on {case_count}"));
        }
        Evaluation::CompileError(error) => print_message(report::format_compile_error(error)),
        Evaluation::Failed(failure, diagnosis) => {
            let diagnosis = diagnosis.as_ref().expect("`Purpose::Shrink` has a diagnosis");
            print_message(
                Report { failure, diagnosis, limits: *limits }.format_text(ShowInput::No),
            );
            let bytes = &diagnosis.smallest.run.file.bytes;
            match output_path {
                _ if diagnosis.kind != FailureKind::Reproduced => {}
                Some(path) => write_file(path, bytes)?,
                None => write_ignoring_closed_pipe(output, bytes)?,
            }
        }
    }
    Ok(evaluation.get_verdict().into())
}
