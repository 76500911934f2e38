//! One run of a compiler, in its own temporary directory.
//!
//! The compiler sees only a copy with a fixed name, so the user's file may have any name. Each run
//! of the executable has an empty directory too, so it finds no `in.txt` and leaves no `out.txt`.

use super::forced_include::ForcedInclude;
use super::java::{self, MAIN_CLASS};
use super::languages::{Dialect, LanguageId};
use super::toolchain::{COMPILE_LIMITS, OPTION_VARIABLES, make_isolated_program};
use super::warnings::{WARNING_FLAGS, parse_warnings};
use super::{Finding, SourceFile};
use crate::judge::program::{Execution, Limits, Program, Runner, Termination};
use crate::judge::row::ExtraRow;
use crate::util::{Result, TempDir, escape_text, write_file};
use std::env;
use std::ffi::OsString;
use std::path::Path;

const LIMIT_MESSAGE: &str = "error: the compiler exceeded its time or memory limit";
/// Makes Python decode the source in the encoding that the source declares.
const PYTHON_DECODE_OPTIONS: &str = "-c __import__('tokenize').open('solution.py').read()";

/// What one run of the compiler adds to the options of the language.
#[derive(Clone, PartialEq, Eq)]
pub struct CompileOptions {
    pub flags: String,
    pub includes: Vec<ForcedInclude>,
}

impl CompileOptions {
    pub fn from_dialect((standard, includes): Dialect) -> Self {
        Self { flags: standard.into(), includes: includes.into() }
    }

    pub fn with_flags(&self, flags: &str) -> Self {
        Self { flags: format!("{} {flags}", self.flags), includes: self.includes.clone() }
    }

    pub fn with_include(&self, include: ForcedInclude) -> Self {
        Self { flags: self.flags.clone(), includes: [&self.includes[..], &[include]].concat() }
    }
}

/// The result of one run of the compiler.
pub struct CompileResult {
    /// `None` if the source does not compile.
    pub executable: Option<Executable>,
    pub messages: String,
    /// True if the compiler exceeded one of the [`COMPILE_LIMITS`].
    pub has_exceeded_limit: bool,
}

/// A compiled source. Dropping it removes its files.
pub struct Executable {
    pub program: Program,
    pub options: CompileOptions,
    /// What a judge may reject, as rows with their remarks.
    pub warnings: Vec<(ExtraRow, String)>,
    /// The compiler's warnings that probably mean a bug.
    pub findings: Vec<Finding>,
    copy: SourceCopy,
}

/// The copy of a source in its build directory.
struct SourceCopy {
    build_directory: TempDir,
    file_name: String,
    original_name: String,
}

impl SourceCopy {
    /// Replaces the path of the copy in `messages` with the name of the original file.
    fn restore_name(&self, messages: &str) -> String {
        let path = self.build_directory.path().join(&self.file_name);
        let messages = messages.replace(&*path.to_string_lossy(), &self.file_name);
        messages.replace(&self.file_name, &self.original_name)
    }
}

impl SourceFile {
    pub fn compile(&self, options: CompileOptions) -> Result<CompileResult> {
        self.compile_as(self.toolchain.language.file_name, options)
    }

    fn compile_as(&self, file_name: &str, options: CompileOptions) -> Result<CompileResult> {
        let language = self.toolchain.language;
        let copy = self.create_copy(file_name)?;
        let directory = copy.build_directory.path();
        // A dialect may disable one of these warnings, so its flags come last.
        let warning_flags = if language.is_c_or_cpp() { WARNING_FLAGS } else { "" };
        let mut arguments =
            format!("{} {warning_flags} {}", language.compile_arguments, options.flags);
        for include in &options.includes {
            arguments = format!("{arguments} {}", include.write_header(directory)?);
        }
        let Execution { termination, stdout, stderr, .. } = self.run_compiler(&arguments, &copy)?;
        let output = copy.restore_name(&format!("{stderr}{stdout}"));
        let lines = output.split_inclusive('\n');
        let mut messages: String = lines.filter(|line| !language.is_noise(line)).collect();
        if let Some(required_name) = java::find_required_file_name(&stderr)
            && file_name == language.file_name
        {
            return self.compile_as(required_name, options);
        } else if termination != Termination::SUCCESS {
            let has_exceeded_limit = termination.is_limit();
            if has_exceeded_limit {
                messages = format!("{LIMIT_MESSAGE}\n{messages}");
            }
            return Ok(CompileResult { executable: None, messages, has_exceeded_limit });
        }

        let main_class = match language.id {
            LanguageId::Java => java::find_main_class(directory, file_name, &stderr)?,
            _ => None,
        };
        let main_class = main_class.as_deref().unwrap_or(MAIN_CLASS);
        let mut warnings = Vec::new();
        if main_class != MAIN_CLASS {
            let name = escape_text(main_class);
            let remark =
                format!("`main` is in `{name}`; judges need the class `Main`, in no package");
            warnings.push((ExtraRow::MainClass, remark));
        }
        let argv = match language.run_command {
            Some(command) => expand_command(command, directory, file_name, main_class),
            None => {
                [self.toolchain.get_compiler_argv(), &[directory.join(file_name).into()]].concat()
            }
        };
        let program =
            Program { removed_variables: OPTION_VARIABLES, ..Program::without_shell(argv) };
        let findings = parse_warnings(&messages, self);
        let executable = Some(Executable { program, options, warnings, findings, copy });
        Ok(CompileResult { executable, messages, has_exceeded_limit: false })
    }

    /// Writes the source as `file_name` into a new build directory.
    fn create_copy(&self, file_name: &str) -> Result<SourceCopy> {
        // MinGW fails in a directory whose path is not ASCII, as a user's home directory may be.
        let is_usable = !cfg!(windows) || env::temp_dir().as_os_str().is_ascii();
        let shared_directory = env::var_os("ProgramData").filter(|_| !is_usable);
        let copy = SourceCopy {
            build_directory: TempDir::new_in(
                &shared_directory.map_or_else(env::temp_dir, Into::into),
            )?,
            file_name: file_name.into(),
            original_name: self.name.clone(),
        };
        let path = copy.build_directory.path().join(file_name);
        write_file(&path, &self.bytes)?;
        let needs_utf8 = match self.toolchain.language.id {
            // `javac` rejects a byte-order mark, and text in other encodings such as GBK.
            LanguageId::Java => true,
            // Python rejects such text too, unless the source declares its encoding.
            LanguageId::Python => {
                str::from_utf8(&self.bytes).is_err()
                    && self.run_compiler(PYTHON_DECODE_OPTIONS, &copy)?.termination
                        != Termination::SUCCESS
            }
            LanguageId::C | LanguageId::Cpp | LanguageId::Rust => false,
        };
        if needs_utf8 {
            write_file(&path, self.convert_to_utf8())?;
        }
        Ok(copy)
    }

    fn run_compiler(&self, arguments: &str, copy: &SourceCopy) -> Result<Execution> {
        let arguments = expand_command(arguments, "".as_ref(), &copy.file_name, "");
        let argv = [self.toolchain.get_compiler_argv(), &arguments].concat();
        make_isolated_program(argv, copy.build_directory.path()).execute(&[], COMPILE_LIMITS)
    }
}

impl Runner for Executable {
    fn execute(&self, input: &[u8], limits: Limits) -> Result<Execution> {
        let run_directory = TempDir::new_in(self.copy.build_directory.path())?;
        let working_directory = Some(run_directory.path().into());
        let execution =
            Program { working_directory, ..self.program.clone() }.execute(input, limits)?;
        Ok(Execution { stderr: self.copy.restore_name(&execution.stderr), ..execution })
    }
}

/// Splits a `command` from the table of languages into arguments, and replaces its placeholders.
fn expand_command(
    command: &str,
    directory: &Path,
    file_name: &str,
    main_class: &str,
) -> Vec<OsString> {
    let expand_argument = |argument| match argument {
        "SOURCE" => directory.join(file_name).into(),
        "PROGRAM" => directory.join("solution").with_extension(env::consts::EXE_EXTENSION).into(),
        "CLASS" => main_class.into(),
        _ => OsString::from(argument),
    };
    command.split_whitespace().map(expand_argument).collect()
}
