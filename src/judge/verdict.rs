//! Compares the output of a run with the expected answers. The first failure gives the verdict.

use super::program::{Execution, Termination};
use super::test_file::{SolvedCase, TestFile};
use crate::problem::Answer;
use std::fmt::{self, Display};

/// A judge's verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    /// The tokens are correct, but the whitespace differs.
    PresentationError,
    RuntimeError,
    TimeLimitExceeded,
    MemoryLimitExceeded,
    OutputLimitExceeded,
    CompileError,
}

impl Verdict {
    pub const NAMES: [&str; 8] = ["AC", "WA", "PE", "RE", "TLE", "MLE", "OLE", "CE"];
}

impl Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize])
    }
}

/// Whether blanks at the end of a line, or of the output, are a presentation error.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TrailingBlanks {
    Reject,
    Ignore,
}

/// One run of a solution, with its verdict.
#[derive(Clone)]
pub struct Run {
    pub file: TestFile,
    pub execution: Execution,
    pub verdict: Verdict,
    /// The output for each case, with single spaces, followed by any extra lines.
    pub answers: Vec<String>,
}

impl Run {
    /// Judges the `execution` of `file`. The result depends only on the arguments.
    pub fn new(file: TestFile, execution: Execution, trailing_blanks: TrailingBlanks) -> Self {
        let termination_verdict = match execution.termination {
            Termination::SUCCESS => None,
            Termination::Exit(_) => Some(Verdict::RuntimeError),
            Termination::TimeLimit => Some(Verdict::TimeLimitExceeded),
            Termination::MemoryLimit => Some(Verdict::MemoryLimitExceeded),
            Termination::OutputLimit => Some(Verdict::OutputLimitExceeded),
        };
        let output = &execution.stdout;
        let expected = file.format_expected_output();
        let answers = split_answers(output, &expected, termination_verdict.is_some());
        let is_wrong = if execution.termination == Termination::OutputLimit {
            // Extra answers and other text are only the beginning of the excess output.
            let well_formed = answers.iter().filter(|line| file.problem.is_answer(line));
            well_formed.zip(expected.lines()).any(|(actual, expected)| actual != expected)
        } else {
            !answers.iter().eq(expected.lines().take(answers.len()))
        };
        let is_exact = output.lines().eq(expected.lines())
            || trailing_blanks == TrailingBlanks::Ignore
                && output.trim_ascii_end().lines().map(str::trim_ascii_end).eq(expected.lines());
        let verdict = match termination_verdict {
            _ if is_wrong => Verdict::WrongAnswer,
            Some(verdict) => verdict,
            None if answers.len() < file.cases.len() => Verdict::WrongAnswer,
            None if is_exact => Verdict::Accepted,
            None => Verdict::PresentationError,
        };
        Self { file, execution, verdict, answers }
    }

    pub fn has_failed(&self) -> bool {
        self.verdict != Verdict::Accepted
    }

    /// Returns true if the run exceeded a limit, even if a wrong answer came first.
    pub fn has_exceeded_limit(&self) -> bool {
        self.execution.termination.is_limit()
    }

    pub fn has_one_answer_per_case(&self) -> bool {
        self.answers.len() == self.file.cases.len()
    }

    /// Returns true if every case has its correct answer. The run may have failed after that.
    pub fn are_all_answers_correct(&self) -> bool {
        self.correct_prefix_len() == self.file.cases.len()
    }

    /// Iterates over the cases that have an answer.
    pub fn iter_answers(&self) -> impl Iterator<Item = Answer<'_>> {
        let pairs = self.file.cases.iter().zip(&self.answers);
        pairs.map(|(solved, actual)| Answer {
            case: &solved.case,
            expected: &solved.answer,
            actual,
        })
    }

    pub fn count_correct_answers(&self) -> usize {
        self.iter_answers().filter(|answer| !answer.is_wrong()).count()
    }

    /// The number of correct answers before the first wrong or missing one.
    pub fn correct_prefix_len(&self) -> usize {
        self.iter_answers().take_while(|answer| !answer.is_wrong()).count()
    }

    /// Returns the first case with a wrong or missing answer. A crash may lose buffered output, so
    /// that case is known only for the verdict WA.
    pub fn find_first_wrong_case(&self) -> Option<&SolvedCase> {
        let case = self.file.cases.get(self.correct_prefix_len());
        case.filter(|_| self.verdict == Verdict::WrongAnswer).map(AsRef::as_ref)
    }
}

/// Splits `output` into answers, which are usually its non-blank lines. Line ends are ignored if
/// `output` has as many tokens as `expected`, or if its tokens are a prefix of those.
fn split_answers(mut output: &str, expected: &str, may_be_truncated: bool) -> Vec<String> {
    let tokenize = |text| str::split_ascii_whitespace(text).collect::<Vec<_>>();
    let expected_tokens = tokenize(expected);
    if may_be_truncated && tokenize(output) != expected_tokens {
        output = &output[..output.rfind('\n').unwrap_or(0)];
    }
    let tokens = tokenize(output);
    let tokens_per_answer = tokenize(expected.lines().next().unwrap_or_default()).len();
    if tokens_per_answer > 0
        && (tokens.len() == expected_tokens.len() || expected_tokens.starts_with(&tokens))
    {
        let answers = tokens.chunks(tokens_per_answer);
        let answers =
            answers.filter(|answer| answer.len() == tokens_per_answer || !may_be_truncated);
        answers.map(|answer| answer.join(" ")).collect()
    } else {
        let lines = output.lines().map(|line| tokenize(line).join(" "));
        lines.filter(|line| !line.is_empty()).collect()
    }
}
