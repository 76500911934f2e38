//! Builds a source file as the judges would, whatever its dialect and this machine's compiler.
//!
//! A row of [`languages`] lists the dialects in which to [`compile`] a [`source_file`] with this
//! machine's [`toolchain`]. Some dialects add a [`forced_include`]. The build also gives
//! [`warnings`], and a second build has the [`sanitizers`].

mod compile;
mod forced_include;
mod java;
mod languages;
pub mod sanitizers;
mod source_file;
mod toolchain;
mod warnings;

pub use compile::Executable;
pub use languages::LanguageId;
pub use sanitizers::Finding;
pub use source_file::{SourceFile, SourceLine};
pub use toolchain::{COMPILE_LIMITS, Toolchain};

use super::program::{Limits, Runner, Termination};
use super::row::ExtraRow;
use crate::platform::is_interrupted;
use crate::util::{Error, Result, escape_text, map_in_order};
use compile::{CompileOptions, CompileResult};
use forced_include::ForcedInclude;
use languages::Dialect;
use std::io;

/// The messages for a source that does not compile.
pub struct CompileError {
    pub messages: String,
    pub toolchain: &'static Toolchain,
}

impl SourceFile {
    /// Builds the executable that gets the verdict. A toolchain that does not work is an error.
    pub fn build(&self) -> Result<CompileResult> {
        if let [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] = self.bytes[..] {
            let messages = format!("{}: error: the file is UTF-16: save it as UTF-8", self.name);
            return Ok(CompileResult { executable: None, messages, has_exceeded_limit: false });
        }
        let mut result = match self.compile_with_any_main(self.get_default_options()) {
            Ok(result) => result,
            Err(error) => return self.check_toolchain().and(Err(error)),
        };
        let mut remarks = Vec::new();
        if result.executable.is_none() && !result.has_exceeded_limit {
            remarks.extend(self.try_other_dialects(&mut result)?);
        }
        let error = find_first_error(&result.messages);
        if let Some(Executable { options, warnings, .. }) = &mut result.executable {
            if self.has_i64_conversion {
                remarks.push("`%I64d` works only on Windows, and is judged as `%lld`".into());
            }
            if options.includes.contains(&ForcedInclude::VoidMain) {
                remarks.insert(0, "some judges refuse `void main`: write `int main`".into());
            }
            warnings
                .extend((!remarks.is_empty()).then(|| (ExtraRow::Standard, remarks.join("; "))));
        } else if !error.contains(&self.name)
            || error.contains("fatal")
            || error.contains("undefined")
        {
            // An error in a header or in linking may mean that the toolchain is broken.
            self.check_toolchain()?;
        }
        Ok(result)
    }

    /// Replaces the failed `result` with that of the first dialect that compiles, and returns a
    /// remark that names the dialect. If none compiles, `result` gets the fewest errors.
    fn try_other_dialects(&self, result: &mut CompileResult) -> Result<Option<String>> {
        let language = self.toolchain.language;
        let dialects = &language.dialects[1..];
        let default_error = escape_text(find_first_error(&result.messages));
        let compile_dialect = |&dialect: &Dialect| {
            let options = CompileOptions::from_dialect(dialect).with_flags(language.relaxed_flags);
            self.compile_with_any_main(options)
        };
        // The dialect with the fewest errors is probably the author's. A fatal error hides others.
        let rank_errors = |CompileResult { messages, .. }: &CompileResult| {
            (messages.contains("fatal error"), messages.matches("error").count())
        };
        map_in_order(dialects, usize::MAX, compile_dialect, |candidates| {
            for (&(standard, includes), candidate) in dialects.iter().zip(candidates) {
                let candidate = candidate?;
                if candidate.executable.is_some() {
                    *result = candidate;
                    let checks =
                        if language.relaxed_flags.is_empty() { "" } else { ", relaxed checks" };
                    let headers = if includes.is_empty() { "" } else { ", compatibility headers" };
                    return Ok(Some(format!(
                        "it compiles with `{standard}`{checks}{headers}, but not by default: \
                         {default_error}"
                    )));
                }
                // An error that names the standard means that the compiler does not support it.
                if rank_errors(&candidate) < rank_errors(result)
                    && !find_first_error(&candidate.messages).contains(standard)
                {
                    *result = candidate;
                }
            }
            Ok(None)
        })
    }

    pub fn get_default_options(&self) -> CompileOptions {
        CompileOptions::from_dialect(self.toolchain.language.dialects[0])
    }

    /// If the compiler reports the type of `main`, a second run shows whether that type is `void`.
    fn compile_with_any_main(&self, options: CompileOptions) -> Result<CompileResult> {
        let wrapper_options = options.with_include(ForcedInclude::VoidMain);
        let result = self.compile(options)?;
        // In C the report is a warning, and in C++ it is an error.
        if ["[-Wmain", "must return"].iter().any(|marker| result.messages.contains(marker))
            && self.toolchain.language.is_c_or_cpp()
            && let wrapped @ CompileResult { executable: Some(_), .. } =
                self.compile(wrapper_options)?
        {
            return Ok(wrapped);
        }
        Ok(result)
    }

    /// Fails if the toolchain cannot build and run a minimal test program.
    pub fn check_toolchain(&self) -> Result<()> {
        let Toolchain { language, probe_error, .. } = self.toolchain;
        let run_probe =
            || self.run_probe(language.probe_source, self.get_default_options(), COMPILE_LIMITS);
        match probe_error.get_or_init(run_probe) {
            _ if is_interrupted() => Err(Error::Interrupted),
            None => Ok(()),
            Some(error) => Err(Error::Io(
                format!("cannot use {}", self.toolchain.describe_compiler()),
                io::Error::other(format!(
                    "{error}; {}; a compiled program or `.exe` can be judged too",
                    self.toolchain.describe_selection()
                )),
            )),
        }
    }

    /// Builds and runs `probe_source`, which must print `ok`. Returns the error, if there is one.
    fn run_probe(
        &self,
        probe_source: &str,
        options: CompileOptions,
        limits: Limits,
    ) -> Option<String> {
        let result = match Self::new(self.toolchain, "probe", probe_source.into()).compile(options)
        {
            Ok(result) => result,
            Err(error) => return Some(error.to_string()),
        };
        let (failure, messages) = match result.executable.map(|probe| probe.execute(&[], limits)) {
            None => ("does not build".into(), result.messages),
            Some(Err(error)) => return Some(error.to_string()),
            Some(Ok(run))
                if run.termination == Termination::SUCCESS && run.stdout.trim() == "ok" =>
            {
                return None;
            }
            Some(Ok(run)) => {
                (format!("fails ({})", run.termination), run.stdout + "\n" + &run.stderr)
            }
        };
        let lines = messages.lines().map(str::trim).filter(|line| !line.is_empty()).take(2);
        let details: Vec<_> = lines.map(|line| format!(": {}", escape_text(line))).collect();
        Some(format!("a minimal test program {failure}{}", details.concat()))
    }

    /// Returns the line of the first call of `freopen` for `stream` that is executed on `input`.
    pub fn find_freopen_line(
        &self,
        options: &CompileOptions,
        stream: &str,
        input: &[u8],
        limits: Limits,
    ) -> Result<Option<SourceLine>> {
        if !self.toolchain.language.is_c_or_cpp() || !self.text.contains("freopen") {
            return Ok(None);
        }
        let options = options.with_flags(&format!("-DTRACED_STREAM={stream}"));
        let result = self.compile(options.with_include(ForcedInclude::Freopen))?;
        let Some(executable) = result.executable else { return Ok(None) };
        let stderr = executable.execute(input, limits)?.stderr;
        Ok(stderr.rsplit_once("\nfreopen").and_then(|(_, trace)| self.find_mentioned_line(trace)))
    }
}

/// Returns true if `line` of a compiler's messages reports an error.
pub fn is_error(line: &str) -> bool {
    line.contains("error:") || line.starts_with("error") || line.contains("undefined reference")
}

/// Returns the first error in `messages`, or the first line if no error is recognised.
fn find_first_error(messages: &str) -> &str {
    messages.lines().find(|line| is_error(line)).or(messages.lines().next()).unwrap_or_default()
}
