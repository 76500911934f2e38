//! Asks `javac` for the file name of a Java source, and `java` for its main class.

use super::toolchain::{COMPILE_LIMITS, make_isolated_program};
use crate::judge::program::{Limits, Runner, Termination};
use crate::judge::timing::JAVA_LAUNCH_TIMEOUT;
use crate::util::{Result, list_files_recursively};
use std::path::{self, Path};

/// The class that judges run.
pub const MAIN_CLASS: &str = "Main";
/// Loads a class and validates its `main` without calling it. Java 8 ignores `--dry-run`, and calls
/// `main` with an empty input.
const DRY_RUN_COMMAND: &str =
    "java -XX:+IgnoreUnrecognizedVMOptions --dry-run -XX:-UsePerfData -Duser.language=en -cp .";

/// Returns the file name that a public class requires, if `javac` has reported it in `messages`.
pub fn find_required_file_name(messages: &str) -> Option<&str> {
    let name = messages.split("should be declared in a file named ").nth(1)?.lines().next()?;
    let is_identifier = |stem: &str| {
        stem.chars().all(|character| character.is_alphanumeric() || "_$".contains(character))
    };
    name.strip_suffix(".java").is_some_and(is_identifier).then_some(name)
}

/// Returns the first class in `build_directory` that `java` starts. The order is `Main`, then the
/// public class, which `file_name` is named after, then the order of the classes in `javac_log`.
pub fn find_main_class(
    build_directory: &Path,
    file_name: &str,
    javac_log: &str,
) -> Result<Option<String>> {
    let to_class_name = |path: &Path| {
        let name = path.strip_prefix(build_directory).ok()?.to_str()?.strip_suffix(".class")?;
        Some(name.replace(path::is_separator, "."))
    };
    let files = list_files_recursively(build_directory, |_| false)?;
    let mut classes: Vec<_> = files.iter().filter_map(|path| to_class_name(path)).collect();
    if classes == [MAIN_CLASS] {
        return Ok(classes.pop());
    }
    classes.sort_by_key(|class| {
        let is_public = class.rsplit('.').next() == file_name.strip_suffix(".java");
        // The log lists only the top-level classes, so the nested ones come last.
        let log_offset = javac_log.find(&format!("[checking {class}]")).unwrap_or(usize::MAX);
        (class != MAIN_CLASS, !is_public, log_offset)
    });
    for class in classes {
        if can_launch_class(build_directory, &class)? {
            return Ok(Some(class));
        }
    }
    Ok(None)
}

fn can_launch_class(build_directory: &Path, class: &str) -> Result<bool> {
    let argv = DRY_RUN_COMMAND.split(' ').chain([class]).map(Into::into).collect();
    let limits = Limits { timeout: JAVA_LAUNCH_TIMEOUT, ..COMPILE_LIMITS };
    let execution = make_isolated_program(argv, build_directory).execute(&[], limits)?;
    // An uncaught exception in `main` starts with `Exception in thread`.
    let has_launcher_error = execution.stderr.lines().any(|line| line.starts_with("Error: "));
    Ok(execution.termination == Termination::SUCCESS || !has_launcher_error)
}
