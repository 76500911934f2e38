//! The report on a solution's first failure, for both `check` and `shrink`.

use super::explain::terminal::{Style, write_explanation};
use super::validate::list_violations;
use crate::input::InputSource;
use crate::judge::timing::EXPLAIN_TIME_LIMIT;
use crate::judge::{
    Cause, CompileError, Diagnosis, Failure, FailureKind, Finding, Limits, Origin, Run, StopReason,
    Termination, Verdict, is_error,
};
use crate::util::{TimerConfig, escape_text, format_count, quote_text};

/// A longer input is not shown.
const MAX_INPUT_BYTES: usize = 4 << 10;
/// The number of lines that are shown of an output, and of each end of standard error.
const MAX_OUTPUT_LINES: usize = 6;
/// The number of lines that are shown of a compiler's messages.
const MAX_COMPILER_LINES: usize = 18;
const MAX_LINE_CHARS: usize = 200;
const FLAKY_FACT: &str = "the failure does not repeat in every run: the same input also passed";
/// Parts of the errors that a source gets if it depends on another file.
const MISSING_FILE_MARKERS: [&str; 8] = [
    "No such file",
    "file not found",
    "undefined reference",
    "Undefined symbols",
    "does not exist",
    "symbol:   class",
    "symbol: class",
    "couldn't read",
];

/// The lines of one paragraph, without line ends.
type Paragraph = Vec<String>;

/// Whether the failing input is part of the report.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ShowInput {
    Yes,
    No,
}

/// Everything that is known about a first failure.
pub struct Report<'a> {
    pub failure: &'a Failure,
    pub diagnosis: &'a Diagnosis,
    pub limits: Limits,
}

impl Report<'_> {
    /// Formats all paragraphs, without a final line end.
    pub fn format_text(&self, show_input: ShowInput) -> String {
        let Diagnosis { kind, smallest, compiler_findings, sanitizer_findings, .. } =
            self.diagnosis;
        let reproduced_run = (*kind == FailureKind::Reproduced).then_some(&smallest.run);
        let mut paragraphs = vec![self.format_summary()];
        paragraphs
            .extend(reproduced_run.filter(|_| show_input == ShowInput::Yes).map(format_input));
        paragraphs.extend(self.diagnosis.get_shown_run().map(format_comparison));
        paragraphs.extend(format_findings("the compiler warns about", compiler_findings));
        paragraphs.extend(format_findings("the sanitizers report", sanitizer_findings));
        paragraphs.extend(reproduced_run.and_then(format_explanation));
        let stderr = &smallest.run.execution.stderr;
        if !stderr.trim().is_empty() {
            paragraphs
                .push([vec!["its standard error:".into()], format_head_and_tail(stderr)].concat());
        }
        paragraphs.iter().map(|lines| lines.join("\n")).collect::<Vec<_>>().join("\n\n")
    }

    fn format_summary(&self) -> Paragraph {
        let Failure { origin, file_name, run } = self.failure;
        let Diagnosis { kind, smallest, cause, .. } = self.diagnosis;
        let prefix =
            smallest.first_failing_case.map_or_default(|number| format!("case {number} of "));
        let described_run = if smallest.run.verdict == run.verdict { &smallest.run } else { run };
        let description = describe_failure(described_run, self.limits);
        let mut lines = vec![format!("first failure: {prefix}{file_name}: {description}")];
        if let Origin::Suite { description, .. } = origin {
            lines.push(format!("this test has: {description}"));
        }
        lines.extend(cause.iter().map(|cause| match cause {
            Cause::Layout => format!("cause: {cause}: {}", describe_layout_violation(run)),
            _ => format!("cause: {cause}"),
        }));
        lines.extend(match (kind, smallest.stop_reason) {
            (FailureKind::Reproduced, StopReason::Minimal) | (FailureKind::SpeedTest, _) => None,
            (FailureKind::Reproduced, StopReason::Deadline) => {
                Some("out of time, so a smaller input may exist".into())
            }
            (FailureKind::Reproduced, StopReason::Interrupt) => {
                Some("interrupted, so a smaller input may exist".into())
            }
            (FailureKind::Reproduced, StopReason::Unstable) => {
                Some("a smaller input fails too, but only in some runs".into())
            }
            (FailureKind::Flaky, _) if cause.is_some() => Some(FLAKY_FACT.into()),
            (FailureKind::Flaky, _) => Some(format!(
                "{FLAKY_FACT}; usual reasons: an uninitialised variable, a read out of bounds, or \
                 a time close to the limit"
            )),
            (FailureKind::Slow { case_count, charged_time }, _) => Some(format!(
                "too slow for so many cases: the first {case_count} of {total} take {:.2} s, and \
                 --timeout is {} s for all {total}",
                charged_time.as_secs_f64(),
                self.limits.timeout.as_secs_f64(),
                total = run.file.cases.len(),
            )),
        });
        lines
    }
}

/// Formats the compiler's first errors and its name, without a final line end.
pub fn format_compile_error(CompileError { messages, toolchain }: &CompileError) -> String {
    // Many warnings may come first. The line before an error names the function that it is in.
    let error_index =
        messages.lines().position(is_error).filter(|&index| index >= MAX_OUTPUT_LINES);
    let lines = messages.lines().skip(error_index.map_or(0, |index| index - 1));
    let hint = if MISSING_FILE_MARKERS.iter().any(|marker| messages.contains(marker)) {
        "as on a judge, the file is built alone, without the files beside it\n"
    } else {
        ""
    };
    format!(
        "it does not compile:\n{}\n\n{hint}the compiler was {}\n{}",
        lines.take(MAX_COMPILER_LINES).map(format_external_line).collect::<Vec<_>>().join("\n"),
        toolchain.describe_compiler(),
        toolchain.describe_selection()
    )
}

/// Formats `findings` under a heading that starts with `subject`. Returns `None` if there are none.
fn format_findings(subject: &str, findings: &[Finding]) -> Option<Paragraph> {
    let mut lines = vec![format!("{subject} this, which may not be the cause:")];
    for finding in findings {
        lines.push(finding.message.clone());
        lines.extend(finding.line.iter().map(|line| format!("    {}", truncate_line(&line.text))));
    }
    (!findings.is_empty()).then_some(lines)
}

fn describe_failure(run: &Run, limits: Limits) -> String {
    let termination = &run.execution.termination;
    match (run.verdict, termination) {
        (Verdict::WrongAnswer, _) if run.are_all_answers_correct() => {
            "wrong answer: extra output after the correct answers".into()
        }
        (Verdict::WrongAnswer, _) => "wrong answer".into(),
        (Verdict::PresentationError, _) => {
            "correct answers, but other spacing or blank lines (some judges accept this)".into()
        }
        (_, Termination::TimeLimit) => {
            format!("{termination} (over {} s; see --timeout)", limits.timeout.as_secs_f64())
        }
        (_, Termination::MemoryLimit) => {
            format!("{termination} (over {} MB; see --memory)", limits.memory_bytes >> 20)
        }
        (_, Termination::OutputLimit) => {
            format!("{termination} (over {} MB)", limits.output_bytes >> 20)
        }
        (_, Termination::Exit(_)) => termination.to_string(),
    }
}

/// Describes the first difference between the input of `run` and its canonical layout.
fn describe_layout_violation(run: &Run) -> String {
    let source = InputSource::from_bytes(run.file.bytes.clone());
    let violations = list_violations(source, &[run.file.problem.format()]).unwrap_or_default();
    violations.into_iter().next().unwrap_or("see `validate`".into())
}

fn format_input(run: &Run) -> Paragraph {
    if run.file.bytes.len() > MAX_INPUT_BYTES {
        let case_count = format_count(run.file.cases.len(), "case");
        return vec![format!(
            "the smallest failing input found ({case_count}) is too long to show"
        )];
    }
    let text = String::from_utf8_lossy(&run.file.bytes);
    let lines = text.split_terminator('\n').map(escape_text);
    std::iter::once("smallest failing input found:".into()).chain(lines).collect()
}

/// Formats the expected and the actual output. A long output is shown from its first difference.
fn format_comparison(run: &Run) -> Paragraph {
    let expected: Vec<_> = run.file.cases.iter().map(|solved| &*solved.answer).collect();
    let actual: Vec<_> = match run.verdict {
        Verdict::PresentationError => run.execution.stdout.lines().collect(),
        _ => run.answers.iter().map(String::as_str).collect(),
    };
    let equal_count =
        expected.iter().zip(&actual).take_while(|(left, right)| left == right).count();
    let first_index =
        if expected.len() < MAX_OUTPUT_LINES { 0 } else { equal_count.min(expected.len() - 1) };
    let [expected, actual] = [expected, actual].map(|lines| {
        let quote_line = |line: &&str| match *line {
            "" => "a blank line".into(),
            line => quote_text(line.as_bytes()),
        };
        let mut parts: Vec<_> =
            lines.iter().skip(first_index).take(MAX_OUTPUT_LINES).map(quote_line).collect();
        parts.extend((lines.len() > first_index + MAX_OUTPUT_LINES).then(|| "and more".into()));
        if parts.is_empty() { "nothing".into() } else { parts.join(", ") }
    });
    let suffix =
        if first_index > 0 { format!(" (from answer {})", first_index + 1) } else { String::new() };
    vec![format!("expected: {expected}{suffix}"), format!("got:      {actual}")]
}

/// Explains the first case with a wrong answer, as `explain` does. Only the routes whose numbers
/// are wrong are shown.
fn format_explanation(run: &Run) -> Option<Paragraph> {
    let problem = run.file.problem;
    let solved = run.find_first_wrong_case()?;
    let actual = run.answers.get(run.correct_prefix_len())?;
    if run.answers.len() > run.file.cases.len()
        || !problem.is_answer(actual)
        || actual.eq_ignore_ascii_case(&solved.answer)
    {
        return None;
    }
    let timer =
        TimerConfig { limit: Some(EXPLAIN_TIME_LIMIT), on_progress: None }.create_timer(1, &[]);
    let mut explanation = problem.explain_case(solved.case.as_view(), &timer).ok()?;
    let mut tokens = solved.answer.split(' ').zip(actual.split(' '));
    explanation
        .routes
        .retain(|_| tokens.next().is_some_and(|(expected, actual)| expected != actual));
    let mut text = Vec::new();
    let format = problem.format();
    // A format without T asks for numbers of squares, which are one more than the moves shown.
    let style =
        Style { has_colour: false, has_square_counts: format.target_moves_bounds.is_none() };
    write_explanation(format, solved.case.maze.as_view(), &explanation, style, &mut text);
    Some(vec!["why:".into(), String::from_utf8_lossy(&text).trim_matches('\n').into()])
}

/// Formats the first and the last lines of `text`. A stack trace has its message at either end.
fn format_head_and_tail(text: &str) -> Paragraph {
    let mut lines: Vec<_> = text.trim().lines().collect();
    if lines.len() > 2 * MAX_OUTPUT_LINES + 1 {
        lines.splice(MAX_OUTPUT_LINES..lines.len() - MAX_OUTPUT_LINES, ["..."]);
    }
    lines.into_iter().map(format_external_line).collect()
}

/// Indents, escapes and truncates a line that another program has written.
fn format_external_line(line: &str) -> String {
    format!("  {}", truncate_line(&escape_text(&line.replace('\t', "    "))))
}

fn truncate_line(line: &str) -> String {
    match line.char_indices().nth(MAX_LINE_CHARS) {
        Some((end, _)) => format!("{} (cut)", &line[..end]),
        None => line.into(),
    }
}
