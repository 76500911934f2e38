//! The captured result of a run of the program, and access to the repository's test data.

use std::fs;
use std::path::{Path, PathBuf};

#[derive(Debug, PartialEq, Eq)]
pub struct CapturedOutput {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl CapturedOutput {
    /// Asserts that the status is 0 and `stderr` is empty, and returns `stdout`.
    #[track_caller]
    pub fn expect_success(self) -> String {
        assert_eq!((self.status, &*self.stderr), (0, ""));
        self.stdout
    }

    #[track_caller]
    pub fn assert_error(&self, expected_stdout: &str, expected_message: &str) {
        assert_eq!((self.status, &*self.stdout), (2, expected_stdout), "{}", self.stderr);
        assert!(
            self.stderr.contains(expected_message),
            "{:?} does not contain {expected_message:?}",
            self.stderr
        );
    }
}

pub fn resolve_repository_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Returns the sorted paths of the `.in` files in `directory`, which is relative to the repository.
pub fn list_inputs(directory: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(resolve_repository_path(directory))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut inputs: Vec<_> = paths.filter(|path| path.extension().unwrap() == "in").collect();
    inputs.sort();
    assert!(!inputs.is_empty(), "{directory} has no `.in` files");
    inputs
}

pub fn read_expected_output(input: &Path) -> String {
    fs::read_to_string(input.with_extension("out")).unwrap()
}
