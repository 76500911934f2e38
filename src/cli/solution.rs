//! Interprets the arguments after `--`: a source file, a command, or several submissions.
//!
//! The first argument decides. A command that may be meant as a list of submissions is rejected.

use super::arguments::Arguments;
use super::reject_unexpanded_wildcard;
use crate::judge::{Solution, find_program};
use crate::platform::is_executable;
use crate::util::{Result, quote_path};
use std::path::{Path, PathBuf};

/// A command that ends with this many source files looks like `python3 *.py`.
const MIN_EXPANDED_SOURCES: usize = 3;

/// Removes the arguments after `--` and returns them, with the solution that they name. The
/// solution is `None` if they name several submissions. `example` starts a sample command line.
pub fn take_solution(
    arguments: &mut Arguments,
    example: &str,
) -> Result<(Option<Solution>, Vec<PathBuf>)> {
    let argv: Vec<PathBuf> = arguments.trailing.drain(..).map(Into::into).collect();
    let Some((first, others)) = argv.split_first() else {
        let message = format!("this needs `-- SOLUTION`, as in `{example} -- solution.cpp`");
        return Err(arguments.make_usage_error(message));
    };
    reject_unexpanded_wildcard(arguments, first)?;
    let is_one_file = others.is_empty() && !first.is_dir();
    let source = Solution::from_source_path(first);
    if source.is_none() && (is_one_file || !first.exists() || is_program(first)) {
        if may_be_submissions(&argv) {
            return Err(arguments.make_usage_error(format!(
                "ambiguous arguments after `--`: {} is a program, but this may be a directory or \
                 an expanded `*`. To judge several submissions, pass their directory, as in \
                 `-- ./submissions`. To run one command, write `env` before it (`cmd /c` on Windows)",
                quote_path(first)
            )));
        }
        return Ok((Some(Solution::Command(argv.iter().map(Into::into).collect())), argv));
    }
    others.iter().try_for_each(|path| reject_unexpanded_wildcard(arguments, path))?;
    let is_script_argument = |path: &&PathBuf| {
        path.symlink_metadata().is_err() && Solution::from_source_path(path).is_none()
    };
    match others.iter().find(is_script_argument) {
        Some(argument) => Err(arguments.make_usage_error(format!(
            "{} is not a file: to give a script arguments, name its interpreter, as in \
             `-- python3 solution.py ARG`",
            quote_path(argument)
        ))),
        None => Ok((source.filter(|_| is_one_file), argv)),
    }
}

/// Returns true if `name` is an executable file, as a path or on the PATH.
fn is_program(name: &Path) -> bool {
    is_executable(name) || find_program(name).is_some_and(|path| is_executable(&path))
}

/// Returns true if `argv` is a directory, or looks like the expansion of `./*`, `*/a.out` or
/// `python3 *.py`.
fn may_be_submissions(argv: &[PathBuf]) -> bool {
    let [first, second, others @ ..] = argv else { return argv[0].is_dir() };
    let trailing_sources = argv.iter().rev().map_while(|path| Solution::from_source_path(path));
    if *first == *"env" || *first == *"cmd" {
        return false;
    } else if trailing_sources.count() >= MIN_EXPANDED_SOURCES {
        return true;
    }
    let depth = first.components().count();
    argv.iter().all(|path| path.symlink_metadata().is_ok() && path.components().count() == depth)
        && (!others.is_empty()
            || first.file_name() == second.file_name()
            || first.extension().is_some_and(|extension| second.extension() == Some(extension))
            || first.parent() == second.parent())
}
