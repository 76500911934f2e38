//! The files that a command reads and writes.

use crate::input::recorder::InputRecorder;
use crate::input::{InputSource, Reader};
use crate::judge::{Test, TestFile, solve_cases};
use crate::maze::{Batch, Format};
use crate::platform;
use crate::problem_list::{PROBLEMS, find_format, find_problem, list_formats};
use crate::util::{Error, Result, escape_path, list_files_recursively, print_message, quote_path};
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Directories that tools generate: macOS in an archive, `CMake`, and Python's `pip`.
const GENERATED_DIRECTORIES: [&str; 3] = ["__MACOSX", "CMakeFiles", "site-packages"];

/// The file that a command reads its cases from.
pub struct Input {
    /// The file, or `None` for standard input.
    pub path: Option<PathBuf>,
    /// The problem, if the user has named it.
    pub format: Option<&'static Format>,
}

impl Input {
    pub fn open_source(&self) -> Result<InputSource> {
        match (InputSource::open(self.path.as_deref()), &self.path) {
            (Err(Error::Io(action, cause)), Some(path))
                if cause.kind() == ErrorKind::NotFound
                    && let Some(hint) = find_suite_hint(path) =>
            {
                Err(Error::Io(action, io::Error::other(hint)))
            }
            (result, _) => result,
        }
    }

    /// Calls `command` with a reader for `source`, and then prints the notices about skipped text.
    pub fn read_cases<T>(
        &self,
        source: InputSource,
        command: impl FnOnce(&mut Reader) -> Result<T>,
    ) -> Result<T> {
        let mut reader = Reader::open(source, &self.list_formats())?;
        let result = command(&mut reader)?;
        reader.notices.iter().for_each(print_message);
        Ok(result)
    }

    /// Reads the whole input, and solves its cases.
    pub fn load_test_file(&self, time_limit: Option<Duration>) -> Result<TestFile> {
        let (source, recorder) = InputRecorder::wrap_source(self.open_source()?);
        let file = self.read_cases(source, |reader| {
            let problem = find_problem(reader.format());
            let mut batch = Batch::default();
            let mut cases = Vec::new();
            while reader.fill_batch(&mut batch)? {
                cases.extend(solve_cases(problem, &batch, time_limit)?);
            }
            reader.read_remaining_input()?;
            Ok(TestFile { problem, cases, bytes: recorder.lock_input().get_bytes_from(0).to_vec() })
        });
        recorder.check_complete().and(file)
    }

    /// Formats the input's name for a table or a message.
    pub fn format_name(&self) -> String {
        self.path.as_deref().map_or("-".into(), escape_path)
    }

    /// Returns the formats that the input may have.
    pub fn list_formats(&self) -> Vec<&'static Format> {
        self.format.map_or_else(|| list_formats().into(), |format| vec![format])
    }
}

/// Reports name the built-in suite and its inputs, which are not files. If the missing `path` is
/// such a name, returns a hint on how to write them.
fn find_suite_hint(path: &Path) -> Option<String> {
    let name = path.to_str()?.trim_suffix(".in");
    let has_input = |test: &Test| {
        test.name == name || test.files.iter().any(|(file_name, _)| file_name == name)
    };
    let problems = PROBLEMS.into_iter().filter(|&problem| {
        find_format(name) == Some(problem.format())
            || Test::generate_suite(problem, 0).is_ok_and(|tests| tests.iter().any(has_input))
    });
    let problem_names: Vec<_> = problems.map(|problem| problem.format().name).collect();
    let problem = if let [only_name] = problem_names[..] { only_name } else { "PROBLEM" };
    (!problem_names.is_empty()).then(|| {
        format!(
            "there is no such file; the built-in tests of `check` become files with \
             `mazejudge gen {problem} --suite DIR`, and then you can name one, such as DIR/sample.in"
        )
    })
}

/// Fails if `output_path` cannot be written, or if it is `input` or one of `other_files`.
pub fn check_output_path(output_path: &Path, input: &Input, other_files: &[PathBuf]) -> Result<()> {
    // Opening a named pipe would block, so only regular files are opened.
    let open_file = |path: &Path| path.is_file().then(|| File::open(path).ok()).flatten();
    let input_file =
        input.path.as_deref().map_or_else(|| platform::open_standard_input().ok(), open_file);
    let files = other_files.iter().filter_map(|path| open_file(path)).chain(input_file);
    if let Some(output_id) = open_file(output_path).and_then(|file| platform::get_file_id(&file))
        && files.filter_map(|file| platform::get_file_id(&file)).any(|id| id == output_id)
    {
        return Err(Error::Usage(format!(
            "will not overwrite {}, which this command reads or runs: choose another name",
            quote_path(output_path)
        )));
    }
    let result = if output_path.is_file() || output_path.is_dir() {
        File::options().append(true).open(output_path).map(drop)
    } else {
        File::create_new(output_path).and_then(|_| fs::remove_file(output_path))
    };
    match result {
        Err(cause) if cause.kind() != ErrorKind::AlreadyExists => {
            Err(Error::from_create(output_path, cause))
        }
        _ => Ok(()),
    }
}

/// Returns true if `path` is hidden, or is one of the [`GENERATED_DIRECTORIES`].
pub fn is_ignored(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(b".")
        || GENERATED_DIRECTORIES.iter().any(|generated| name == *generated)
}

/// Returns the `.in` files below `path`, sorted by name. If `path` is not a directory, the result
/// is `path` itself.
pub fn expand_directory(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut files = list_files_recursively(path, is_ignored)?;
    files.retain(|file| file.extension().unwrap_or_default().eq_ignore_ascii_case("in"));
    if files.is_empty() {
        return Err(Error::Usage(format!("the directory {} has no `.in` file", quote_path(path))));
    }
    Ok(files)
}
