//! `gen`: generates valid test data, as one input file or as the files of the test suite.

use super::write_and_flush;
use crate::judge::Test;
use crate::maze::{Size, generate_size};
use crate::problem::Problem;
use crate::util::{Error, Random, Result, print_message, write_new_file};
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Output is buffered until it has at least this many bytes.
const CHUNK_BYTES: usize = 64 << 10;
/// The exclusive upper bound of a random seed, which keeps the seed short enough to type.
const RANDOM_SEED_BOUND: u64 = 1_000_000_000;

/// The options of `gen`.
pub struct Request {
    pub problem: &'static dyn Problem,
    /// The number of cases, at least 1.
    pub case_count: u64,
    /// The longest side, from the statement's minimum to the format's `max_generated_side`.
    pub max_side: usize,
    /// If it is `None`, a random seed is used and printed to standard error.
    pub seed: Option<u64>,
    /// The output file, or `None` for standard output.
    pub output_path: Option<PathBuf>,
}

/// Writes a case of the maximum size, then one of the minimum size, then cases of random sizes.
pub fn run_generate(request: &Request, stdout: &mut dyn Write) -> Result<()> {
    let create_file =
        |path: &PathBuf| File::create(path).map_err(|cause| Error::from_create(path, cause));
    let mut file = request.output_path.as_ref().map(create_file).transpose()?;
    let output = file.as_mut().map_or(stdout, |file| file);
    let seed = request.seed.unwrap_or_else(|| {
        let seed = RandomState::new().hash_one(()) % RANDOM_SEED_BOUND;
        print_message(format_args!("using --seed {seed}"));
        seed
    });
    let format = request.problem.format();
    let random = &mut Random::new(seed);
    let min_side = *format.side_bounds.contest.start();
    let mut text = Vec::new();
    format.write_case_count(request.case_count, &mut text);
    for index in 0..request.case_count {
        let size = match index {
            0 => Size::new_square(request.max_side),
            1 => Size::new_square(min_side),
            _ => generate_size(random, min_side..=request.max_side),
        };
        format.write_case(request.problem.generate_case(random, size).as_view(), &mut text);
        if text.len() >= CHUNK_BYTES {
            write_and_flush(output, &text)?;
            text.clear();
        }
    }
    format.write_terminator(&mut text);
    write_and_flush(output, &text)
}

/// Writes the tests of `check` into `output_directory`, as `NAME.in` and `NAME.out`. Fails without
/// writing any file if one of the files already exists.
pub fn write_suite(
    problem: &'static dyn Problem,
    seed: u64,
    output_directory: &Path,
) -> Result<()> {
    let mut files = Vec::new();
    for test in Test::generate_suite(problem, seed)? {
        for (name, file) in test.files {
            let path = output_directory.join(name);
            files.push((path.with_extension("out"), file.format_expected_output().into_bytes()));
            files.push((path.with_extension("in"), file.bytes));
        }
    }
    if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        return Err(Error::from_create(
            path,
            io::Error::other("the file exists, and nothing is overwritten"),
        ));
    }
    files.iter().try_for_each(|(path, bytes)| write_new_file(path, bytes))
}
