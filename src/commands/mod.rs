//! The commands, each written once for both problems. Only these write to standard output.

pub mod check;
pub mod explain;
pub mod files;
pub mod generate;
mod report;
pub mod shrink;
pub mod submissions;
pub mod validate;
mod workers;

use crate::input::Reader;
use crate::judge::Verdict;
use crate::problem_list::find_problem;
use crate::util::{Error, Result};
use std::io::Write;
use std::time::Duration;

/// The result of a command that ran to completion, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// No failure was found.
    Done,
    /// The file is invalid, or the solution fails.
    Negative,
    /// One of several files had an error, which has been reported.
    Error,
}

impl From<Verdict> for Outcome {
    fn from(verdict: Verdict) -> Self {
        if verdict == Verdict::Accepted { Self::Done } else { Self::Negative }
    }
}

/// The writer for standard output.
pub type Stdout<'a> = dyn Write + Send + 'a;

/// The default command: writes the judge's answers.
pub fn run_solve(
    reader: &mut Reader,
    time_limit: Option<Duration>,
    output: &mut Stdout,
) -> Result<()> {
    let problem = find_problem(reader.format());
    let job: workers::Job = &|batch, instruction_set, timer_config, answers| {
        problem.solve_batch(batch, instruction_set, timer_config, answers)
    };
    workers::write_all_batches(job, reader, time_limit, output)
}

pub fn write_and_flush(output: &mut dyn Write, text: &[u8]) -> Result<()> {
    output.write_all(text).and_then(|()| output.flush()).map_err(Error::from_output_write)
}

/// Writes and flushes `text`. A closed pipe is not an error, because it must not change a verdict.
fn write_ignoring_closed_pipe(output: &mut dyn Write, text: impl AsRef<[u8]>) -> Result<()> {
    match write_and_flush(output, text.as_ref()) {
        Err(Error::ClosedPipe) => Ok(()),
        result => result,
    }
}
