//! The solution that the user names after `--`: a command, or a source file.

use super::compiler::sanitizers::Sanitizers;
use super::compiler::{CompileError, Executable, LanguageId, SourceFile, Toolchain};
use super::program::{Limits, Program, Runner};
use crate::util::{Result, run_with_background};
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// A solution to judge.
pub enum Solution {
    /// An executable and its arguments.
    Command(Vec<OsString>),
    Source(PathBuf, &'static Toolchain),
}

/// A solution that is ready to run.
#[derive(Clone, Copy)]
pub struct RunnableSolution<'a> {
    pub runner: &'a dyn Runner,
    /// `None` for a command.
    pub build: Option<(&'a SourceFile, &'a Executable)>,
    /// `None` unless the source is in C or C++.
    pub sanitizers: Option<&'a Sanitizers<'a>>,
    pub is_java: bool,
}

impl Solution {
    /// Returns the source file at `path`, if it has the extension of a known language.
    pub fn from_source_path(path: &Path) -> Option<Self> {
        Toolchain::from_path(path).map(|toolchain| Self::Source(path.into(), toolchain))
    }

    /// Returns the files that building or running the solution may read.
    pub fn list_files(&self) -> Vec<PathBuf> {
        match self {
            Self::Command(argv) => {
                argv.iter().map(PathBuf::from).chain(find_program(argv[0].as_ref())).collect()
            }
            Self::Source(path, _) => vec![path.clone()],
        }
    }

    /// Builds the solution if it is a source, calls `evaluate`, and then removes the build's files.
    /// The inner result is an error if the source does not compile.
    pub(super) fn run_with_build<T>(
        &self,
        limits: Limits,
        evaluate: impl FnOnce(RunnableSolution) -> Result<T>,
    ) -> Result<Result<T, CompileError>> {
        let source = &match self {
            Self::Source(path, toolchain) => SourceFile::from_path(path, toolchain)?,
            Self::Command(argv) => {
                let runner = &make_command_program(argv);
                let is_java = Path::new(&argv[0]).file_stem().is_some_and(|name| name == "java");
                let solution = RunnableSolution { runner, build: None, sanitizers: None, is_java };
                return evaluate(solution).map(Ok);
            }
        };
        let Toolchain { language, sanitizer_probe_error, .. } = source.toolchain;
        // The default options usually compile, so their sanitized build starts at the same time.
        let default_sanitizers = &Sanitizers::new(source, &source.get_default_options(), limits);
        let may_sanitize =
            language.is_c_or_cpp() && sanitizer_probe_error.get().is_none_or(Option::is_none);
        let build_and_evaluate = || {
            let result = source.build()?;
            let Some(executable @ Executable { options, .. }) = &result.executable else {
                let messages = result.messages;
                return Ok(Err(CompileError { messages, toolchain: source.toolchain }));
            };
            let sanitizers = if *options == source.get_default_options() {
                default_sanitizers
            } else {
                &Sanitizers::new(source, options, limits)
            };
            let solution = RunnableSolution {
                runner: executable,
                build: Some((source, executable)),
                sanitizers: language.is_c_or_cpp().then_some(sanitizers),
                is_java: language.id == LanguageId::Java,
            };
            evaluate(solution).map(Ok)
        };
        let build_sanitizers = || _ = default_sanitizers.get_executable();
        run_with_background(usize::from(may_sanitize), build_sanitizers, build_and_evaluate)
    }
}

fn make_command_program(argv: &[OsString]) -> Program {
    // A script, or a program with arguments, may be a wrapper that needs the shell.
    match argv {
        [path] if Path::new(path).extension().is_none_or(|extension| extension == "exe") => {
            Program::without_shell(argv.into())
        }
        _ => Program { argv: argv.into(), ..Program::default() },
    }
}

/// Returns the file that the system starts for the command `name`.
pub fn find_program(name: &Path) -> Option<PathBuf> {
    let search_path = env::var_os("PATH").filter(|_| name.components().count() == 1);
    let mut name_with_suffix = name.as_os_str().to_owned();
    name_with_suffix.push(env::consts::EXE_SUFFIX);
    env::split_paths(search_path.as_deref().unwrap_or_default())
        .flat_map(|directory| [directory.join(name), directory.join(&name_with_suffix)])
        .find(|path| path.is_file())
}
