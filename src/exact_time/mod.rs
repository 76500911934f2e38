//! HDU 1010, *Tempter of the Bone*: is there a self-avoiding walk of exactly T moves from the
//! start to the goal?
//!
//! In plain form it is a [depth-first search](dfs) with the [`parity`] prune:
//!
//! ```
//! use mazejudge::exact_time::{FORMAT, has_walk};
//!
//! let cases = mazejudge::parse_cases(&FORMAT, "2 3 4\nS.D\n...\n");
//! let maze = cases[0].maze.as_view();
//! let answers = [2, 3, 4, 6].map(|target_moves| has_walk(maze, target_moves));
//! assert_eq!(answers, [true, false, true, false]);
//! ```
//!
//! The plain search is exponential, so only tests run it. Every command runs the [`solver`], which
//! applies the same parity prune and then a faster search: [`small`] for a board that fits in a few
//! words, and [`large`] for any other, or if the small search reaches its node limit. Both are
//! exact. [`explain`] gives the reason for an answer, [`testgen`] generates test data, and
//! [`mistakes`] recognises common bugs in a user's solution.

mod dfs;
mod explain;
mod large;
pub(crate) mod mistakes;
mod parity;
mod small;
mod solver;
mod testgen;
#[cfg(test)]
mod tests;

pub use dfs::has_walk;

use crate::maze::{Batch, Bounds, Case, CasePart, CaseView, Format, Framing, MazeView, Size};
use crate::problem::{Answer, Explanation, Mistake, Problem, Rule, SuiteTest, Unsolved};
use crate::simd::{InstructionSet, dispatch};
use crate::util::{Random, Result, SearchTimer, TimerConfig};
use solver::{SearchResult, Solver};
use testgen::{generate, suite};

/// The maximum T that the problem statement allows.
const MAX_TARGET_MOVES: usize = 49;

/// The [`Problem`] implementation for HDU 1010.
pub(crate) struct ExactTime;

/// The input format of HDU 1010.
pub const FORMAT: Format = Format {
    name: "hdu1010",
    alias: "zoj2110",
    sample: include_str!("../../samples/hdu1010.in"),
    memory_limit_mb: 32,
    java_memory_limit_mb: 64,
    framing: Framing::Terminated,
    header: "N M T",
    is_width_first: false,
    side_bounds: Bounds { contest: 2..=6, accepted: 1..=100 },
    max_generated_side: 10,
    target_moves_bounds: Some(Bounds {
        contest: 1..=MAX_TARGET_MOVES,
        accepted: 0..=1_000_000_000,
    }),
    wall: b'X',
    goal: b'D',
    has_endpoints_on_edge: false,
};

impl Problem for ExactTime {
    fn format(&self) -> &'static Format {
        &FORMAT
    }

    fn solve_batch(
        &self,
        batch: &Batch,
        instruction_set: InstructionSet,
        timer_config: TimerConfig,
        output: &mut Vec<u8>,
    ) -> Result<()> {
        dispatch!(instruction_set, |_isa| solver::solve_batch(batch, timer_config, output))
    }

    fn explain_case(&self, case: CaseView, timer: &SearchTimer) -> Result<Explanation, Unsolved> {
        Ok(explain::explain_case(case, timer)?)
    }

    fn generate_case(&self, random: &mut Random, size: Size) -> Case {
        generate::generate_case(random, size)
    }

    fn generate_suite(&self, random: &mut Random) -> Vec<SuiteTest> {
        suite::generate_suite(random)
    }

    fn answer_form(&self) -> &'static str {
        "YES or NO"
    }

    fn is_answer(&self, line: &str) -> bool {
        ["YES", "NO"].iter().any(|answer| answer.eq_ignore_ascii_case(line))
    }

    fn find_mistake(&self, answers: &[Answer]) -> Option<Mistake> {
        mistakes::find_mistake(answers)
    }

    /// Reports no violations: the problem statement allows any walls, even around the goal.
    fn check_cells(&self, _: MazeView, _: &mut dyn FnMut(CasePart, Rule)) {}
}
