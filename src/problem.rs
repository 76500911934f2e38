//! The trait through which the commands use both problems.

use crate::maze::{Batch, Case, CasePart, CaseView, Cell, Direction, Format, MazeView, Size, Turn};
use crate::simd::InstructionSet;
use crate::util::{Error, Location, Random, Result, SearchTimeout, SearchTimer, TimerConfig};

/// A maze problem.
pub trait Problem: Sync {
    fn format(&self) -> &'static Format;

    /// Appends the answer line for each case of `batch` to `output`. Stops with an error at the
    /// first case that has no answer.
    fn solve_batch(
        &self,
        batch: &Batch,
        instruction_set: InstructionSet,
        timer_config: TimerConfig,
        output: &mut Vec<u8>,
    ) -> Result<()>;

    /// Returns the answer to `case`, with its routes or its reason.
    fn explain_case(&self, case: CaseView, timer: &SearchTimer) -> Result<Explanation, Unsolved>;

    /// Generates a random case of `size`. It satisfies the statement's rules, except for its size.
    fn generate_case(&self, random: &mut Random, size: Size) -> Case;

    /// Generates the tests that a solution must pass. The statement's sample comes first.
    fn generate_suite(&self, random: &mut Random) -> Vec<SuiteTest>;

    /// Describes a well-formed answer, for a message.
    fn answer_form(&self) -> &'static str;

    /// Returns true if `line` has the form of an answer.
    fn is_answer(&self, line: &str) -> bool;

    /// Returns a mistake that explains all of a solution's `answers`, of which some are wrong.
    fn find_mistake(&self, answers: &[Answer]) -> Option<Mistake>;

    /// Creates the experiment for a solution that exceeds its time or memory limit.
    fn make_scaling_experiment(&self) -> Option<ScalingExperiment> {
        None
    }

    /// Calls `report` for each violation of the statement's rules about the cells of `maze`.
    fn check_cells(&self, maze: MazeView, report: &mut dyn FnMut(CasePart, Rule));

    /// Calls `report` for each violation of the statement's rules in `case`.
    fn check_rules(&self, case: CaseView, report: &mut dyn FnMut(CasePart, Rule)) {
        for (index, (value, bounds)) in self.format().iter_header_numbers(case).enumerate() {
            if value < *bounds.contest.start() {
                report(CasePart::Number(index), Rule::AtLeast(index));
            } else if value > *bounds.contest.end() {
                report(CasePart::Number(index), Rule::AtMost(index));
            }
        }
        self.check_cells(case.maze, report);
    }
}

/// An answer, and the evidence that it is correct.
#[derive(Default)]
pub struct Explanation {
    /// The answer line, without its line end.
    pub answer: String,
    pub routes: Vec<Route>,
    /// Lines of text that follow the routes.
    pub notes: Vec<String>,
    /// The open cells that no route can use, if the notes refer to them.
    pub excluded_cells: Vec<Cell>,
    /// True if the notes refer to the cells' chessboard colours.
    pub uses_colours: bool,
}

/// A sequence of moves from the start to the goal.
pub struct Route {
    /// The route's name in the output.
    pub name: &'static str,
    pub moves: Vec<Direction>,
    /// The side on which the route follows the wall, or `None` if it follows no wall.
    pub wall_side: Option<Turn>,
}

impl Route {
    /// Iterates over the visited cells, including `start` and repeats.
    pub fn iter_squares(&self, start: Cell) -> impl Iterator<Item = Cell> {
        let mut moves = self.moves.iter();
        std::iter::successors(Some(start), move |cell| Some(cell.step(*moves.next()?)))
    }
}

/// Valid inputs that are designed to detect one kind of mistake.
pub struct SuiteTest {
    /// The test's name in reports and file names.
    pub name: &'static str,
    /// Describes the cases, for the author of a solution that fails on them.
    pub description: &'static str,
    /// The cases of each input.
    pub files: Vec<Vec<Case>>,
    /// For a test of speed: the mistake that a timeout proves, if the earlier tests have passed.
    pub cause_if_slow: Option<Mistake>,
}

impl SuiteTest {
    /// Creates a test that does not measure speed.
    pub fn new(name: &'static str, description: &'static str, files: Vec<Vec<Case>>) -> Self {
        Self { name, description, files, cause_if_slow: None }
    }
}

/// The line that a solution printed for one case, and the expected line.
pub struct Answer<'a> {
    pub case: &'a Case,
    pub expected: &'a str,
    pub actual: &'a str,
}

impl Answer<'_> {
    pub fn is_wrong(&self) -> bool {
        self.actual != self.expected
    }
}

/// A common mistake in solving a problem. Each problem defines its own in its module `mistakes`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mistake {
    pub kind: MistakeKind,
    /// The text in a report. The observed fact comes first, and any guess follows "usual reasons".
    pub description: &'static str,
}

/// Whether a [`Mistake`] identifies one bug, or is a symptom of several.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MistakeKind {
    /// The evidence identifies the bug.
    Exact,
    /// The evidence is a symptom that several bugs can have.
    Symptom,
    /// A symptom of a bug in the search, provided that the solution prints one answer per case.
    /// With more or fewer answers, a bug in reading could cause it too.
    SearchSymptom,
}

/// Inputs that prove a `mistake`, if a solution passes `control_cases` but exceeds a limit on one of
/// the `probes`.
pub struct ScalingExperiment {
    pub control_cases: Vec<Case>,
    /// Each probe is run alone. The smallest comes first.
    pub probes: Vec<Case>,
    pub mistake: Mistake,
}

/// A rule of the statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// The lower bound of the header number with this index.
    AtLeast(usize),
    /// The upper bound of the header number with this index.
    AtMost(usize),
    /// A rule about cells. The value is the message for its violation.
    Cells(&'static str),
}

impl Rule {
    /// Formats the message for a violation of this rule in `case`.
    pub fn describe_violation(self, format: &Format, case: CaseView) -> String {
        match self {
            Self::Cells(message) => message.into(),
            Self::AtLeast(index) | Self::AtMost(index) => {
                let mut numbers = format.header.split(' ').zip(format.iter_header_numbers(case));
                let (name, (value, bounds)) = numbers.nth(index).expect("the index is valid");
                let (min, max) = (bounds.contest.start(), bounds.contest.end());
                format!("{name} is {value}, expected {min} to {max}")
            }
        }
    }
}

/// Why a well-formed case has no answer.
#[derive(Debug, PartialEq, Eq)]
pub enum Unsolved {
    /// The problem defines no answer. The value is the reason.
    Impossible(&'static str),
    /// The search exceeded its time limit.
    Undecided(SearchTimeout),
}

impl Unsolved {
    /// Converts this value to the error for the case at `location`.
    pub fn into_error(self, location: Location) -> Error {
        match self {
            Self::Impossible(reason) => location.to_error(reason),
            Self::Undecided(SearchTimeout(limit)) => Error::Undecided(Box::new(location), limit),
        }
    }
}

impl From<SearchTimeout> for Unsolved {
    fn from(timeout: SearchTimeout) -> Self {
        Self::Undecided(timeout)
    }
}
