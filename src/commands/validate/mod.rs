//! `validate`: checks that a file has the canonical layout and satisfies the statement's rules.
//!
//! The reader accepts many layouts. Each parsed case is therefore serialized in the canonical form,
//! and the first byte at which the two texts differ is reported.

mod layout;

use super::files::Input;
use super::{Outcome, write_ignoring_closed_pipe};
use crate::input::recorder::{InputRecorder, TRUNCATED_MESSAGE};
use crate::input::{InputSource, Reader};
use crate::maze::{Batch, Format};
use crate::problem_list::find_problem;
use crate::util::{Diagnostic, Error, Location, Position, Result, print_message};
use layout::LayoutChecker;
use std::io::Write;

/// The maximum number of rule violations that are listed.
pub const MAX_VIOLATIONS: usize = 20;

/// Collects the first layout violation and the rule violations of one file.
#[derive(Default)]
struct Validator {
    layout_checker: LayoutChecker,
    rule_violations: Vec<Diagnostic>,
}

/// Writes the violations of each of `inputs`, prefixed with the input's name if there are several.
/// An unreadable input is reported, and the remaining inputs are still checked.
pub fn run_validate(inputs: &[Input], output: &mut dyn Write) -> Result<Outcome> {
    let mut outcome = Outcome::Done;
    for input in inputs {
        let prefix = if inputs.len() > 1 { input.format_name() + ": " } else { String::new() };
        let violations =
            input.open_source().and_then(|source| list_violations(source, &input.list_formats()));
        let violations = violations.unwrap_or_else(|error| {
            print_message(error);
            outcome = Outcome::Error;
            Vec::new()
        });
        for violation in violations {
            write_ignoring_closed_pipe(output, format!("{prefix}{violation}\n").as_bytes())?;
            outcome = outcome.max(Outcome::Negative);
        }
    }
    Ok(outcome)
}

/// Returns one message for each violation in `source`. The result is empty for a valid file.
pub fn list_violations(source: InputSource, formats: &[&'static Format]) -> Result<Vec<String>> {
    let (source, recorder) = InputRecorder::wrap_source(source);
    let mut validator = Validator::default();
    let read_result = Reader::open(source, formats)
        .and_then(|mut reader| validator.check_cases(&mut reader, &recorder));
    let is_truncated = recorder.lock_input().is_truncated;
    let syntax_error = match read_result {
        Ok(()) => None,
        Err(Error::Input(diagnostic)) if is_truncated => {
            Some(diagnostic.location.to_diagnostic(TRUNCATED_MESSAGE))
        }
        Err(Error::Input(diagnostic)) => Some(*diagnostic),
        Err(error) => return Err(error),
    };
    let diagnostics = validator
        .layout_checker
        .violation()
        .into_iter()
        .chain(validator.rule_violations.iter().take(MAX_VIOLATIONS));
    let mut messages: Vec<_> =
        diagnostics.chain(&syntax_error).map(Diagnostic::to_string).collect();
    if is_truncated && syntax_error.is_none() {
        messages.push(TRUNCATED_MESSAGE.into());
    } else if validator.rule_violations.len() > MAX_VIOLATIONS {
        messages
            .push(format!("too many rule violations; only the first {MAX_VIOLATIONS} are listed"));
    }
    Ok(messages)
}

impl Validator {
    fn check_cases(&mut self, reader: &mut Reader, recorder: &InputRecorder) -> Result<()> {
        let format = reader.format();
        let mut batch = Batch::default();
        let problem = find_problem(format);
        let mut pending_case_count = Some(reader.declared_count().unwrap_or(0));
        loop {
            let has_cases = reader.fill_batch(&mut batch)?;
            let mut input = recorder.lock_input();
            // The line end after the count may not have been read before the first batch.
            if let Some(case_count) = pending_case_count.take() {
                self.layout_checker.check_lines(&input, None, |canonical| {
                    format.write_case_count(case_count, canonical);
                });
            }
            if !has_cases {
                self.layout_checker
                    .check_lines(&input, None, |canonical| format.write_terminator(canonical));
                self.layout_checker.check_end(&input);
                break;
            }
            for (index, case) in batch.iter_cases().enumerate() {
                let case_number = Some(batch.get_case_number(index));
                self.layout_checker.check_lines(&input, case_number, |canonical| {
                    format.write_case(case, canonical);
                });
                let mut parts = Vec::new();
                let mut messages = Vec::new();
                problem.check_rules(case, &mut |part, rule| {
                    if self.rule_violations.len() + messages.len() <= MAX_VIOLATIONS {
                        parts.push(part);
                        messages.push(rule.describe_violation(format, case));
                    }
                });
                if !parts.is_empty() {
                    let positions = input.locate_parts(
                        batch.get_location(index).position,
                        case.maze.size,
                        &parts,
                    );
                    let locations =
                        positions.into_iter().map(|position| Location::new(case_number, position));
                    self.rule_violations.extend(
                        locations
                            .zip(messages)
                            .map(|(location, message)| location.to_diagnostic(message)),
                    );
                }
            }
            if self.layout_checker.violation().is_some()
                && self.rule_violations.len() > MAX_VIOLATIONS
            {
                break;
            }
            input.discard_before(batch.get_location(batch.len() - 1).position.offset);
        }
        if reader.parsed_count() == 0 {
            let location = Location::new(None, Position::START);
            self.rule_violations
                .push(location.to_diagnostic("the file has no case, expected at least one"));
        }
        Ok(())
    }
}
