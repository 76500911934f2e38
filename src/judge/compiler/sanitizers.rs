//! A second build of a C or C++ source, with the address and undefined-behaviour sanitizers. It
//! finds the line of an invalid operation. Its runs never give a verdict.

use super::{CompileOptions, Executable, LanguageId, SourceFile, SourceLine, find_first_error};
use crate::judge::program::{Limits, Runner, Termination};
use crate::judge::timing::{SANITIZER_PROBE_FRACTION, SANITIZER_SLOWDOWN, scale_timeout};
use crate::judge::verdict::Run;
use crate::util::{Result, escape_text};
use std::collections::HashSet;
use std::sync::OnceLock;
use std::time::Duration;

/// Without optimisation the build is fast, and no invalid access is optimised away.
const SANITIZER_FLAGS: &str = "-O0 -g1 -fsanitize=address,undefined -fsanitize-recover=address";
/// Judges ignore leaks. The program continues after a finding, because a worse one may follow.
const SANITIZER_ENVIRONMENT: [(&str, &str); 2] = [
    ("ASAN_OPTIONS", "detect_leaks=0:halt_on_error=0:handle_abort=1:quarantine_size_mb=16"),
    ("UBSAN_OPTIONS", "print_stacktrace=1"),
];
/// A minimal test program in both C and C++. `_Exit` skips the leak check.
const PROBE_SOURCE: &str = "#include <stdio.h>\n#include <stdlib.h>\n\
                            int main(void) { puts(\"ok\"); fflush(stdout); _Exit(0); }";
/// A sanitized program may use this many times the memory and the output of the normal build.
const OVERHEAD_FACTOR: u8 = 4;
/// The sanitizers' own memory does not depend on `--memory`, so a lower limit is raised to this.
const MIN_MEMORY_BYTES: u64 = 256 << 20;
/// The maximum number of findings of one tool in a report.
pub const MAX_FINDINGS: usize = 3;

/// The sanitized build of one source file.
pub struct Sanitizers<'a> {
    source: &'a SourceFile,
    options: CompileOptions,
    limits: Limits,
    /// The executable, or the reason why the build failed.
    executable: OnceLock<Result<Executable, String>>,
}

/// The result of a sanitized run.
pub enum ScanResult {
    Done(Vec<Finding>),
    /// The input could not be checked. The value is the reason.
    Skipped(String),
}

/// The kinds of report. Those that most often cause a failure come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FindingKind {
    MissingReturn,
    InvalidWrite,
    Other,
    Crash,
    StackOverflow,
    /// The program was aborted at its timeout.
    Hang,
}

/// An invalid operation that the sanitizers report, or a warning of the compiler.
#[derive(Clone)]
pub struct Finding {
    pub kind: FindingKind,
    /// For example, `solution.cpp:42: index -1 out of bounds for type 'char [8]'`. It is escaped.
    pub message: String,
    pub line: Option<SourceLine>,
}

impl<'a> Sanitizers<'a> {
    pub fn new(source: &'a SourceFile, options: &CompileOptions, limits: Limits) -> Self {
        let mut options = options.with_flags(SANITIZER_FLAGS);
        if source.toolchain.language.id == LanguageId::C {
            // Without optimisation, a plain `inline` function of C99 would have no definition.
            options = options.with_flags("-fgnu89-inline");
        }
        Self { source, options, limits, executable: OnceLock::new() }
    }

    /// Builds the executable, or waits for the thread that is building it.
    pub fn get_executable(&self) -> &Result<Executable, String> {
        self.executable.get_or_init(|| {
            let result =
                self.source.compile(self.options.clone()).map_err(|error| error.to_string())?;
            let error = escape_text(find_first_error(&result.messages));
            let mut executable = result.executable.ok_or(format!("they do not build: {error}"))?;
            let variables = SANITIZER_ENVIRONMENT.map(|(name, value)| (name, value.into()));
            executable.program.environment.extend(variables);
            executable.program.aborts_at_timeout = true;
            Ok(executable)
        })
    }

    /// Repeats `run` with the sanitizers. The normal build needs about `expected_time`, and `slack`
    /// is added to the timeout.
    pub fn scan_run(
        &self,
        run: &Run,
        expected_time: Duration,
        slack: Duration,
    ) -> Result<ScanResult> {
        let Limits { timeout, memory_bytes, output_bytes } = self.limits;
        let limits = Limits {
            timeout: timeout.min(slack + SANITIZER_SLOWDOWN * expected_time),
            memory_bytes: memory_bytes.max(MIN_MEMORY_BYTES) * u64::from(OVERHEAD_FACTOR),
            output_bytes: output_bytes + run.file.bytes.len() * usize::from(OVERHEAD_FACTOR),
        };
        let run_probe = || {
            let options = self.source.get_default_options().with_flags(SANITIZER_FLAGS);
            let timeout = scale_timeout(timeout, SANITIZER_PROBE_FRACTION);
            self.source.run_probe(PROBE_SOURCE, options, Limits { timeout, ..limits })
        };
        if let Some(error) = self.source.toolchain.sanitizer_probe_error.get_or_init(run_probe) {
            return Ok(ScanResult::Skipped(format!("they do not work here: {error}")));
        }
        let execution = match self.get_executable() {
            Ok(executable) => executable.execute(&run.file.bytes, limits)?,
            Err(reason) => return Ok(ScanResult::Skipped(reason.clone())),
        };
        let mut findings = parse_findings(&execution.stderr, &execution.termination, self.source);
        let is_complete = findings.is_empty() && !execution.termination.is_limit();
        // The sanitized build needs more time and stack, which is not a bug in the solution.
        findings.retain(|finding| match finding.kind {
            FindingKind::StackOverflow => run.execution.termination != Termination::SUCCESS,
            FindingKind::Hang => run.has_exceeded_limit() && finding.line.is_some(),
            // A global named `mmap`, for example, crashes the sanitizers' own start-up code.
            FindingKind::Crash => finding.line.is_some(),
            _ => true,
        });
        let reason = "this build crashes, hangs, or needs too much time, stack or memory";
        Ok(if is_complete || !findings.is_empty() {
            ScanResult::Done(findings)
        } else {
            ScanResult::Skipped(reason.into())
        })
    }
}

/// Parses the findings in a sanitized program's `stderr`, at most one for each line of `source`.
pub fn parse_findings(
    stderr: &str,
    termination: &Termination,
    source: &SourceFile,
) -> Vec<Finding> {
    let lines: Vec<_> = stderr.lines().collect();
    let assertion = lines.iter().rev().find_map(|line| Some(&line[line.find("Assertion ")?..]));
    let mut findings = Vec::new();
    for report in lines.chunk_by(|_, next_line| parse_title(next_line).is_none()) {
        let Some(title) = parse_title(report[0]) else { continue };
        let access = report.get(1).and_then(|line| line.split(" at 0x").next());
        let access = access.filter(|line| line.contains(" of size ")).map(str::to_lowercase);
        let (kind, text) = match (title, access, assertion) {
            ("ABRT", ..) if *termination == Termination::TimeLimit => {
                (FindingKind::Hang, "still running here".into())
            }
            ("ABRT", _, Some(assertion)) if assertion.contains("__n < ") => {
                (FindingKind::Other, format!("index out of bounds ({assertion})"))
            }
            ("ABRT", ..) => (FindingKind::Other, assertion.unwrap_or("aborted").into()),
            ("SEGV", ..) => (FindingKind::Crash, "invalid memory access".into()),
            ("stack-overflow", ..) => (FindingKind::StackOverflow, title.into()),
            (_, Some(access), _) if access.starts_with("write") => {
                (FindingKind::InvalidWrite, format!("{title} ({access})"))
            }
            (_, Some(access), _) => (FindingKind::Other, format!("{title} ({access})")),
            _ if title.starts_with("store to") => (FindingKind::InvalidWrite, title.into()),
            _ if title.contains("without returning") => (FindingKind::MissingReturn, title.into()),
            _ => (FindingKind::Other, title.to_owned()),
        };
        // The first frame in the user's file is the operation, or the call that led to it.
        let line = report.iter().find_map(|line| source.find_mentioned_line(line));
        let location = line.as_ref().map_or(&source.name, |line| &line.file_and_line);
        findings.push(Finding {
            kind,
            message: format!("{location}: {}", escape_text(&text)),
            line,
        });
    }
    findings.sort_by_key(|finding| finding.kind);
    let mut seen_lines = HashSet::new();
    findings.retain(|finding| seen_lines.insert(finding.line.clone()));
    findings.truncate(MAX_FINDINGS);
    findings
}

/// Returns the description of the error, if `line` is the first line of a sanitizer's report.
fn parse_title(line: &str) -> Option<&str> {
    let parse_asan_title = || line.split_once("ERROR: AddressSanitizer: ")?.1.split(" on ").next();
    line.split_once(": runtime error: ").map(|(_, text)| text).or_else(parse_asan_title)
}
