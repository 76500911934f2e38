//! The inputs for a solution, with their expected answers.

use crate::input::layout_variant::{LayoutVariant, Removal};
use crate::maze::{Batch, Case, CaseView, Size, generate_size};
use crate::problem::{Mistake, Problem};
use crate::simd::InstructionSet;
use crate::util::{Random, Result, run_with_time_limit};
use std::iter;
use std::sync::Arc;
use std::time::Duration;

/// A case with its answer, shared among the files that contain it.
pub struct SolvedCase {
    /// The number of the case in its original file, from 1.
    pub number: u64,
    pub case: Case,
    /// The expected line, without its line end.
    pub answer: String,
}

/// The bytes that a solution reads, and the cases in them.
#[derive(Clone)]
pub struct TestFile {
    pub problem: &'static dyn Problem,
    pub cases: Vec<Arc<SolvedCase>>,
    pub bytes: Vec<u8>,
}

impl TestFile {
    /// Solves `cases`, and writes them in the canonical layout.
    pub fn from_cases(problem: &'static dyn Problem, cases: &[Case]) -> Result<Self> {
        let batch = Batch::from_cases(0, cases.iter().map(Case::as_view));
        let empty = Self { problem, cases: Vec::new(), bytes: Vec::new() };
        Ok(empty.with_cases(solve_cases(problem, &batch, None)?, &[]))
    }

    /// Generates a file with one case of the statement's smallest size.
    pub fn generate_minimal(problem: &'static dyn Problem) -> Result<Self> {
        let size = Size::new_square(*problem.format().side_bounds.contest.start());
        Self::from_cases(problem, &[problem.generate_case(&mut Random::new(0), size)])
    }

    /// Generates `case_count` random cases of the statement's sizes that satisfy `predicate`.
    pub fn generate_random(
        problem: &'static dyn Problem,
        seed: u64,
        case_count: usize,
        predicate: impl Fn(Size) -> bool,
    ) -> Result<Self> {
        let random = &mut Random::new(seed);
        let try_generate_case = || {
            let size = generate_size(random, problem.format().side_bounds.contest.clone());
            predicate(size).then(|| problem.generate_case(random, size))
        };
        let cases: Vec<_> =
            iter::repeat_with(try_generate_case).flatten().take(case_count).collect();
        Self::from_cases(problem, &cases)
    }

    /// Returns a file of the same problem with `cases`. It is canonical except for `variants`.
    pub fn with_cases(&self, cases: Vec<Arc<SolvedCase>>, variants: &[LayoutVariant]) -> Self {
        let views = cases.iter().map(|solved| solved.case.as_view());
        let canonical = self.problem.format().serialize_cases(views);
        let bytes = variants.iter().fold(canonical, |bytes, variant| variant.add_to(&bytes));
        Self { problem: self.problem, cases, bytes }
    }

    /// Returns a file with the same cases. It is canonical except for `variants`.
    pub fn with_layout(&self, variants: &[LayoutVariant]) -> Self {
        self.with_cases(self.cases.clone(), variants)
    }

    /// Removes the layout variants that this file has, one in each step.
    pub fn remove_layout_variants(&self) -> impl Iterator<Item = Removal> + use<> {
        LayoutVariant::remove_all(&self.bytes, self.problem.format().framing)
    }

    /// Returns a file for each case, or for an even sample of `max_files` cases. A layout variant
    /// is kept only where the case certainly had it.
    fn split_cases(&self, max_files: usize) -> Vec<Self> {
        if self.cases.len() <= 1 {
            return vec![self.clone()];
        }
        let removals = self.remove_layout_variants().filter(|removal| removal.was_everywhere);
        let variants: Vec<_> = removals.map(|removal| removal.variant).collect();
        let extract_case = |index: usize| {
            let own_variants = variants.iter().rev().copied().filter(|variant| match variant {
                LayoutVariant::ByteOrderMark => index == 0,
                LayoutVariant::NoTerminator | LayoutVariant::NoFinalNewline => {
                    index == self.cases.len() - 1
                }
                LayoutVariant::BlankLines | LayoutVariant::TrailingBlanks | LayoutVariant::Crlf => {
                    true
                }
            });
            self.with_cases(vec![self.cases[index].clone()], &own_variants.collect::<Vec<_>>())
        };
        let file_count = self.cases.len().min(max_files);
        Vec::from_fn(file_count, |index| extract_case(index * self.cases.len() / file_count))
    }

    pub fn format_expected_output(&self) -> String {
        self.cases.iter().flat_map(|solved| [&solved.answer, "\n"]).collect()
    }
}

/// The inputs that share one row of the result table.
pub struct Test {
    pub name: String,
    pub origin: Origin,
    /// Each input, with its name.
    pub files: Vec<(String, TestFile)>,
    /// The number of cases before sampling.
    pub case_count: usize,
}

/// Where a test comes from.
#[derive(Clone, Copy)]
pub enum Origin {
    User,
    /// The fields are those of a [`SuiteTest`](crate::problem::SuiteTest).
    Suite {
        description: &'static str,
        cause_if_slow: Option<Mistake>,
    },
}

impl Test {
    /// Creates a test of the user's `files`. If there are several, their names are numbered.
    pub fn new(name: String, files: Vec<TestFile>) -> Self {
        let case_count = files.iter().map(|file| file.cases.len()).sum();
        let is_numbered = files.len() > 1;
        let format_name =
            |number| if is_numbered { format!("{name}-{number:02}") } else { name.clone() };
        let files = (1..).map(format_name).zip(files).collect();
        Self { name, origin: Origin::User, files, case_count }
    }

    /// Generates and solves the built-in tests of `problem`.
    pub fn generate_suite(problem: &'static dyn Problem, seed: u64) -> Result<Vec<Self>> {
        let tests = problem.generate_suite(&mut Random::new(seed)).into_iter().map(|test| {
            let files = test.files.iter().map(|cases| TestFile::from_cases(problem, cases));
            let origin =
                Origin::Suite { description: test.description, cause_if_slow: test.cause_if_slow };
            Ok(Self { origin, ..Self::new(test.name.into(), files.collect::<Result<_>>()?) })
        });
        tests.collect()
    }

    pub fn is_in_suite(&self) -> bool {
        matches!(self.origin, Origin::Suite { .. })
    }

    /// Gives each case its own input, for a sample of about `max_cases` cases.
    pub fn split_cases(&mut self, max_cases: usize) {
        let max_cases_per_file = max_cases.div_ceil(self.files.len());
        let split_file = |(name, file): (String, TestFile)| {
            file.split_cases(max_cases_per_file).into_iter().map(move |part| (name.clone(), part))
        };
        self.files = self.files.drain(..).flat_map(split_file).collect();
    }
}

/// Returns the cases of `batch` with their answers.
pub fn solve_cases(
    problem: &dyn Problem,
    batch: &Batch,
    time_limit: Option<Duration>,
) -> Result<Vec<Arc<SolvedCase>>> {
    let mut output = Vec::new();
    let instruction_set = InstructionSet::detect_best();
    run_with_time_limit(
        time_limit,
        |_| true,
        |timer_config| problem.solve_batch(batch, instruction_set, timer_config, &mut output),
    )?;
    let to_solved_case = |(index, (case, answer)): (usize, (CaseView, &str))| {
        let number = batch.get_case_number(index);
        Arc::new(SolvedCase { number, case: case.to_owned_case(), answer: answer.into() })
    };
    let answers = String::from_utf8_lossy_owned(output);
    Ok(batch.iter_cases().zip(answers.lines()).enumerate().map(to_solved_case).collect())
}
