//! The compiler of each language on this machine.

use super::languages::{LANGUAGES, Language};
use crate::judge::program::{Limits, Program, Runner, Termination};
use crate::judge::timing::COMPILE_TIMEOUT;
use crate::util::{escape_text, quote_path};
use std::env;
use std::ffi::OsString;
use std::path::{self, Path};
use std::sync::{LazyLock, OnceLock};

/// The limits of one run of a compiler.
pub const COMPILE_LIMITS: Limits =
    Limits { timeout: COMPILE_TIMEOUT, memory_bytes: 2 << 30, output_bytes: 1 << 20 };

/// Environment variables that add options or colours to a compiler or an interpreter. A judge has
/// none of them, so a source is built and run without them.
pub const OPTION_VARIABLES: &[&str] = &[
    "CLASSPATH",
    "CLICOLOR_FORCE",
    "FORCE_COLOR",
    "JAVA_TOOL_OPTIONS",
    "JDK_JAVAC_OPTIONS",
    "JDK_JAVA_OPTIONS",
    "PYTHONDEVMODE",
    "PYTHONINSPECT",
    "PYTHONIOENCODING",
    "PYTHONOPTIMIZE",
    "PYTHONPYCACHEPREFIX",
    "PYTHONVERBOSE",
    "PYTHONWARNINGS",
    "PYTHON_COLORS",
    "_JAVA_OPTIONS",
];

/// A language, with cached facts about its compiler. All sources in that language share it.
pub struct Toolchain {
    pub language: &'static Language,
    compiler_argv: OnceLock<Vec<OsString>>,
    /// The error from building and running a minimal test program, or `None` if that succeeded.
    pub probe_error: OnceLock<Option<String>>,
    /// The error from a minimal test program that is built with the sanitizers.
    pub sanitizer_probe_error: OnceLock<Option<String>>,
}

impl Toolchain {
    /// Returns the toolchain for the extension of `path`. Letter case matters only for `.C`.
    pub fn from_path(path: &Path) -> Option<&'static Self> {
        static TOOLCHAINS: LazyLock<[Toolchain; LANGUAGES.len()]> = LazyLock::new(|| {
            LANGUAGES.each_ref().map(|language| Toolchain {
                language,
                compiler_argv: OnceLock::new(),
                probe_error: OnceLock::new(),
                sanitizer_probe_error: OnceLock::new(),
            })
        });
        let find_toolchain = |extension: &str| {
            TOOLCHAINS.iter().find(|toolchain| toolchain.language.extensions.contains(&extension))
        };
        let extension = path.extension()?.to_str()?;
        find_toolchain(extension).or_else(|| find_toolchain(&extension.to_lowercase()))
    }

    /// Returns the command that starts the compiler.
    pub fn get_compiler_argv(&self) -> &[OsString] {
        self.compiler_argv.get_or_init(|| {
            let Language { compiler_variable, compilers, .. } = self.language;
            let user_command = compiler_variable.and_then(|name| env::var(name).ok());
            let user_argv = user_command.map_or_default(|command| split_command(&command));
            if !user_argv.is_empty() {
                return user_argv;
            }
            let is_usable =
                |command| compilers.len() == 1 || query_version(&split_command(command)).is_some();
            split_command(compilers.iter().find(|name| is_usable(name)).unwrap_or(&compilers[0]))
        })
    }

    /// Formats the compiler's name for a message. On macOS, only the version shows that `c++` is
    /// Clang.
    pub fn describe_compiler(&self) -> String {
        let argv = self.get_compiler_argv();
        let version = self.language.compiler_variable.and_then(|_| query_version(argv));
        quote_path(argv[0].as_ref()) + &version.map_or_default(|text| format!(", version `{text}`"))
    }

    /// Formats the instruction for selecting another compiler.
    pub fn describe_selection(&self) -> String {
        match self.language.compiler_variable {
            Some(name) => format!("to use another compiler, name it in {name}"),
            None => format!(
                "to use another version of {}, put it first on the PATH",
                quote_path(self.get_compiler_argv()[0].as_ref())
            ),
        }
    }
}

/// Creates a program that runs in `build_directory`, with messages in English.
pub fn make_isolated_program(argv: Vec<OsString>, build_directory: &Path) -> Program {
    Program {
        argv,
        working_directory: Some(build_directory.into()),
        // A compiler that is killed must not leave its temporary files in another directory.
        environment: vec![("TMPDIR", ".".into()), ("TMP", ".".into()), ("LANGUAGE", "en".into())],
        removed_variables: OPTION_VARIABLES,
        aborts_at_timeout: false,
    }
}

/// Returns the first line of the compiler's `--version`, or `None` if that command fails.
fn query_version(compiler_argv: &[OsString]) -> Option<String> {
    let argv = [compiler_argv, &["--version".into()]].concat();
    let execution = Program { argv, ..Program::default() }.execute(&[], COMPILE_LIMITS).ok()?;
    let first_line = execution.stdout.trim().lines().next().unwrap_or_default();
    (execution.termination == Termination::SUCCESS).then(|| escape_text(first_line))
}

/// Splits `command` into arguments. As in `make`, `$CC` may have options, and a path in quotes.
fn split_command(command: &str) -> Vec<OsString> {
    let quote = if command.starts_with('\'') { '\'' } else { '"' };
    let mut is_quoted = Path::new(command).is_file();
    let is_separator = |character| {
        is_quoted ^= character == quote;
        character == ' ' && !is_quoted
    };
    // The compiler runs in a temporary directory, where a relative path would not be found.
    let resolve_path = |argument: String| match path::absolute(&argument) {
        Ok(path) if argument.contains(path::is_separator) && path.exists() => path.into(),
        _ => argument.into(),
    };
    let arguments = command.split(is_separator).map(|argument| argument.replace(quote, ""));
    arguments.filter(|argument| !argument.is_empty()).map(resolve_path).collect()
}
