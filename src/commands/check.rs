//! `check`: a judge's verdict on a solution, with a report on its first failure.

use super::files::Input;
use super::report::{self, Report, ShowInput};
use super::{Outcome, write_ignoring_closed_pipe};
use crate::judge::{
    Evaluation, ExtraRow, Limits, Purpose, Row, RowStatus, Solution, Test, Verdict,
    evaluate_solution,
};
use crate::platform::process::Memory;
use crate::problem::Problem;
use crate::util::{Error, Result};
use std::io::Write;
use std::time::Duration;

/// With one case per process, the number of cases that are run from each test of the suite.
pub const SUITE_SAMPLE_SIZE: usize = 40;
/// With one case per process, the number of cases that are run from each of the user's files.
pub const FILE_SAMPLE_SIZE: usize = 1000;
const COLUMN_HEADINGS: &str = "verdict      right      time   memory";

/// The options of `check`.
pub struct Request {
    pub test_source: TestSource,
    pub limits: Limits,
    pub one_case_per_run: bool,
    pub purpose: Purpose,
}

/// The fields of a submission's row.
pub struct Summary {
    pub verdict: Verdict,
    pub failed_test: Option<String>,
    /// The names of the rows that gave a warning before any failure.
    pub warnings: Vec<String>,
}

/// Where the tests come from.
pub enum TestSource {
    Suite {
        problem: &'static dyn Problem,
        seed: u64,
    },
    /// The user's files. `time_limit` applies to computing the expected answer of one case.
    Files {
        inputs: Vec<Input>,
        time_limit: Option<Duration>,
    },
}

impl Request {
    /// Reads or generates the tests, and solves them.
    pub fn load_tests(&self) -> Result<Vec<Test>> {
        let (mut tests, sample_size) = match &self.test_source {
            &TestSource::Suite { problem, seed } => {
                (Test::generate_suite(problem, seed)?, SUITE_SAMPLE_SIZE)
            }
            TestSource::Files { inputs, time_limit } => {
                let load_test = |input: &Input| match input.load_test_file(*time_limit) {
                    Ok(file) => Ok(Test::new(input.format_name(), vec![file])),
                    Err(error @ Error::Io(..)) => Err(error),
                    Err(error) => Err(Error::InFile(input.format_name(), error.into())),
                };
                (inputs.iter().map(load_test).collect::<Result<_>>()?, FILE_SAMPLE_SIZE)
            }
        };
        for test in tests.iter_mut().filter(|_| self.one_case_per_run) {
            test.split_cases(sample_size);
        }
        Ok(tests)
    }
}

/// Runs `check` on one solution.
pub fn run_check(
    request: &Request,
    solution: &Solution,
    output: &mut dyn Write,
) -> Result<Outcome> {
    let tests = request.load_tests()?;
    Ok(check_solution(solution, &tests, request.limits, request.purpose, output)?.verdict.into())
}

/// Judges `solution`, and writes a row for each test, the report and the verdict to `output`.
pub fn check_solution(
    solution: &Solution,
    tests: &[Test],
    limits: Limits,
    purpose: Purpose,
    output: &mut dyn Write,
) -> Result<Summary> {
    let row_names = tests.iter().map(|test| &*test.name).chain(ExtraRow::ALL.map(ExtraRow::name));
    let name_width = row_names.map(|name| name.chars().count()).max().unwrap_or_default();
    // The heading is written with the first row, so a command that cannot start prints no table.
    let mut heading = format!("{:name_width$}  {COLUMN_HEADINGS}\n", "test");
    let mut failed_test = None;
    let mut warnings = Vec::new();
    let mut write_row = |row: Row| {
        match row.status {
            _ if failed_test.is_some() => {}
            RowStatus::Judged(Verdict::Accepted) | RowStatus::Skipped => {}
            RowStatus::Judged(_) => failed_test = Some(row.name.into()),
            RowStatus::Warning => warnings.push(row.name.into()),
        }
        write_ignoring_closed_pipe(
            output,
            std::mem::take(&mut heading) + &format_row(&row, name_width),
        )
    };
    let evaluation = evaluate_solution(solution, tests, limits, purpose, &mut write_row)?;
    let report = match &evaluation {
        Evaluation::CompileError(error) if purpose == Purpose::Report => {
            format!("{}\n\n", report::format_compile_error(error))
        }
        Evaluation::Failed(failure, Some(diagnosis)) => {
            format!("\n{}\n\n", Report { failure, diagnosis, limits }.format_text(ShowInput::Yes))
        }
        _ => String::new(),
    };
    let verdict = evaluation.get_verdict();
    write_ignoring_closed_pipe(output, format!("{report}verdict: {verdict}\n"))?;
    Ok(Summary { verdict, failed_test, warnings })
}

fn format_row(row: &Row, name_width: usize) -> String {
    let status = match row.status {
        RowStatus::Judged(verdict) => verdict.to_string(),
        RowStatus::Warning => "warning".into(),
        RowStatus::Skipped => "skipped".into(),
    };
    let score = row.score.map_or_default(|score| {
        let counts = format!("{}/{}", score.correct_count, score.case_count);
        let memory = match score.memory {
            Memory::Unknown => "unknown".into(),
            Memory::AtMost(bytes) => format!("<{} MB", (bytes >> 20) + 1),
            Memory::Peak(bytes) => format!("{} MB", bytes.div_ceil(1 << 20)),
        };
        format!("{counts:>9}  {:5.0} ms  {memory:>7}  ", score.cpu_time.as_secs_f64() * 1e3)
    });
    let remark = row.remark.as_deref().unwrap_or_default();
    let line = format!("{:name_width$}  {status:7}  {score}{remark}", row.name);
    format!("{}\n", line.trim_end())
}
