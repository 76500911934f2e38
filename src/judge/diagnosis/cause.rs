//! The causes of a failure, and their text in a report. Each text states the observed fact first,
//! and any guess follows "usual reasons".

use super::Rewrite;
use crate::input::layout_variant::LayoutVariant;
use crate::judge::compiler::SourceLine;
use crate::maze::Format;
use crate::problem::{Mistake, MistakeKind};
use crate::util::quote_text;
use std::fmt::{self, Display};

const LAYOUT_FACT: &str =
    "the layout of the file, since the same cases pass in the standard layout";
const READ_TOKENS_ADVICE: &str =
    "read each row as a word (`scanf(\"%s\")`, `cin >>`, `next()`, `split()`)";

/// Why a solution fails.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The file passes without this variant, and a canonical file fails with it.
    LayoutVariant(LayoutVariant),
    /// The cases pass in a canonical file, and no known variant explains the difference.
    Layout,
    /// No run reads standard input. The value is the line of an executed `freopen` for `stdin`.
    NeverReads(Option<SourceLine>),
    /// No run prints an answer. The value is the line of an executed `freopen` for `stdout`.
    NoOutput(Option<SourceLine>),
    /// The solution exits with a message on standard error before it reads its input.
    EarlyError {
        is_source: bool,
    },
    /// The solution passes after this rewrite of its input.
    Misreads(Rewrite, &'static Format),
    SameOutput,
    /// The answers have the form of the problem with this name.
    OtherProblem(&'static str),
    /// The sanitizers reported a missing `return`. The value is the function's `file:line`.
    MissingReturn(String),
    /// Every answer is correct, but the exit status is not 0.
    ExitStatus,
    OnlyFirstCase,
    AnswersTerminator,
    /// The output is not one answer per case. `line` is the first line that shows this.
    WrongForm {
        violation: FormViolation,
        line: String,
        is_endless: bool,
    },
    /// The last case passes alone, and so do the cases before it.
    LeftoverState,
    /// Every failure has a side of this length, which is the statement's maximum.
    LargestSide(usize),
    OnlySquares,
    /// A mistake that is specific to the problem.
    Mistake(Mistake),
}

/// How a line of output differs from the required form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FormViolation {
    /// The value describes a well-formed answer.
    NotAnAnswer(&'static str),
    /// The line follows the answers to all cases.
    ExtraLine,
}

impl Cause {
    /// Returns true if the cause identifies the bug, and not only a symptom of several bugs.
    pub fn is_exact(&self) -> bool {
        matches!(
            self,
            Self::LayoutVariant(_)
                | Self::Layout
                | Self::Misreads(..)
                | Self::NeverReads(Some(_))
                | Self::NoOutput(Some(_))
                | Self::Mistake(Mistake { kind: MistakeKind::Exact, .. })
        )
    }
}

impl Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let text: &str = match self {
            Self::LayoutVariant(variant) => {
                &format!("{LAYOUT_FACT}: it {}", describe_layout_failure(&[*variant]))
            }
            Self::Layout => LAYOUT_FACT,
            Self::NeverReads(Some(line)) => {
                &format!("it never reads its input: {}", describe_freopen(line))
            }
            Self::NeverReads(None) => {
                "it never reads its input; usual reasons: it reads a file instead of standard \
                 input, or it stops or hangs before the first read"
            }
            Self::NoOutput(Some(line)) => &format!("no output: {}", describe_freopen(line)),
            Self::NoOutput(None) => {
                "no output; usual reasons: the loop over the cases is never entered, a buffered \
                 writer is not flushed, or the answers go to a file or to standard error"
            }
            Self::EarlyError { is_source } => &format!(
                "it stops before it reads its input, with the message below{}",
                if *is_source { "; a source runs alone, without the files beside it" } else { "" }
            ),
            Self::Misreads(rewrite, format) => &describe_rewrite(*rewrite, format),
            Self::SameOutput => "the same output for every input tried",
            Self::OtherProblem(name) => {
                &format!("its answers have the form of the other problem: check it with `{name}`")
            }
            Self::MissingReturn(file_and_line) => &format!(
                "the function at {file_and_line} ends without returning a value: add a `return`, or \
                 make it `void`; older compilers may accept this"
            ),
            Self::ExitStatus => {
                "on this input the answers are correct, but the exit status is not 0; usual \
                 reasons: `main` does not end with `return 0`"
            }
            Self::OnlyFirstCase => {
                "only the first case is answered; usual reasons: there is no loop over the cases, \
                 or it ends early. For a solution that takes one case per run, use --each"
            }
            Self::WrongForm { violation, line, is_endless } => {
                &describe_wrong_form(*violation, line, *is_endless)
            }
            Self::AnswersTerminator => "it prints an answer to `0 0 0`: stop at that line",
            Self::LeftoverState => {
                "state left over: the last case is correct alone, but fails after another; usual \
                 reasons: a variable or an array is not reset, or a case is not read to its end"
            }
            Self::LargestSide(side) => &format!(
                "every failure found has a side of {side}, the statement's largest, and many \
                 smaller mazes pass; usual reasons: an array or a bound is too small"
            ),
            Self::OnlySquares => {
                "it is reliably correct only on square mazes: many of those pass, and some others \
                 fail; usual reasons: a loop, a bound or a prune uses one side instead of the other"
            }
            Self::Mistake(mistake) => mistake.description,
        };
        f.write_str(text)
    }
}

fn describe_wrong_form(violation: FormViolation, line: &str, is_endless: bool) -> String {
    let line = quote_text(line.as_bytes());
    let fact = match violation {
        FormViolation::NotAnAnswer(form) => format!("the line {line} is not an answer ({form})"),
        FormViolation::ExtraLine => {
            format!("there are more lines than cases, starting with {line}")
        }
    };
    let rest = match violation {
        _ if is_endless => {
            ", and it goes on printing until it is stopped; usual reasons: a loop does not stop at \
             the end of the input, or it prints inside the search"
        }
        FormViolation::NotAnAnswer(_) => {
            "; usual reasons: a prompt, debug output, or a missing or misplaced line end"
        }
        FormViolation::ExtraLine => {
            "; usual reasons: it prints inside the search, or it reads more cases than there are"
        }
    };
    format!("its output has the wrong form: {fact}{rest}")
}

fn describe_freopen(SourceLine { file_and_line, text }: &SourceLine) -> String {
    format!("remove the `freopen` at {file_and_line}\n    {text}")
}

fn describe_rewrite(rewrite: Rewrite, format: &Format) -> String {
    let location = match rewrite {
        Rewrite::NoLineEndAfterHeader => "after the header",
        Rewrite::NoLineEndBetweenRows => "between the rows",
        Rewrite::NoLineEndInCase => "after the header and between the rows",
        Rewrite::NoCaseCount => {
            return "it does not read the first line, since it passes when that line is removed: \
                    the input starts with the number of mazes"
                .into();
        }
        Rewrite::SidesExchanged => {
            let [first_side, _] = format.to_header_order(["width", "number of rows"]);
            return format!(
                "it reads the two sides in the wrong order, since it passes when they are \
                 exchanged: in `{}`, the {first_side} comes first",
                format.header
            );
        }
    };
    format!(
        "it takes line ends for cells, since it passes when there are none {location}: \
         {READ_TOKENS_ADVICE}"
    )
}

/// Says that a solution fails on `variants`, and how to fix the first of them.
pub fn describe_layout_failure(variants: &[LayoutVariant]) -> String {
    const END_OF_FILE_ADVICE: &str = "stop at the end of the input too";
    let texts = variants.iter().map(|variant| match variant {
        LayoutVariant::NoTerminator => ("a missing `0 0 0`", END_OF_FILE_ADVICE),
        LayoutVariant::BlankLines => ("blank lines", READ_TOKENS_ADVICE),
        LayoutVariant::TrailingBlanks => ("trailing blanks", READ_TOKENS_ADVICE),
        LayoutVariant::NoFinalNewline => ("a missing final newline", END_OF_FILE_ADVICE),
        LayoutVariant::Crlf => ("CRLF line ends", READ_TOKENS_ADVICE),
        LayoutVariant::ByteOrderMark => ("a byte-order mark", "save the file without one"),
    });
    let (names, fixes): (Vec<_>, Vec<_>) = texts.unzip();
    format!("misreads {}: {}", names.join(" and "), fixes[0])
}
