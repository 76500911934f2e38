//! POJ 3083, *Children of the Candy Corn*: how many squares the left-hand walk, the right-hand
//! walk and the shortest route visit.
//!
//! In plain form, the walks use the [hand rule](hand), and the shortest route uses
//! [breadth-first search](bfs):
//!
//! ```
//! use mazejudge::wall_follower::{FORMAT, Hand, find_shortest_route, follow_wall};
//!
//! let cases = mazejudge::parse_cases(&FORMAT, "1\n4 4\n#S##\n#..#\n#.##\n#E##\n");
//! let maze = cases[0].maze.as_view();
//! let [left, right] = Hand::BOTH.map(|hand| follow_wall(maze, hand));
//! let routes = [left, right, find_shortest_route(maze).unwrap()];
//! assert_eq!(routes.map(|moves| moves.len() + 1), [6, 4, 4]);
//! ```
//!
//! `explain` runs these plain forms, because it prints the routes. Solving runs the [`fast`]
//! forms. [`rules`] checks a maze against the statement, [`testgen`]
//! generates test data, and [`mistakes`] recognises common bugs in a user's solution.

mod bfs;
mod explain;
mod fast;
mod hand;
pub(crate) mod mistakes;
mod rules;
mod testgen;
#[cfg(test)]
mod tests;

pub use bfs::find_shortest_route;
pub use hand::{Hand, follow_wall};

use crate::maze::{Batch, Bounds, Case, CasePart, CaseView, Format, Framing, MazeView, Size};
use crate::problem::{
    Answer, Explanation, Mistake, Problem, Rule, ScalingExperiment, SuiteTest, Unsolved,
};
use crate::simd::InstructionSet;
use crate::util::{Random, Result, SearchTimer, TimerConfig};
use testgen::{generate, suite};

const MAX_SIDE: usize = 10_000;
const UNREACHABLE_MESSAGE: &str = "E can't be reached from S";

/// The [`Problem`] implementation for POJ 3083.
pub(crate) struct WallFollower;

/// The input format of POJ 3083.
pub const FORMAT: Format = Format {
    name: "poj3083",
    alias: "boj4545",
    sample: include_str!("../../samples/poj3083.in"),
    memory_limit_mb: 64,
    java_memory_limit_mb: 64,
    framing: Framing::Counted,
    header: "w h",
    is_width_first: true,
    side_bounds: Bounds { contest: 3..=40, accepted: 1..=MAX_SIDE },
    max_generated_side: MAX_SIDE,
    target_moves_bounds: None,
    wall: b'#',
    goal: b'E',
    has_endpoints_on_edge: true,
};

impl Problem for WallFollower {
    fn format(&self) -> &'static Format {
        &FORMAT
    }

    fn solve_batch(
        &self,
        batch: &Batch,
        instruction_set: InstructionSet,
        _: TimerConfig,
        output: &mut Vec<u8>,
    ) -> Result<()> {
        fast::solve_batch(batch, instruction_set, output)
    }

    fn explain_case(&self, case: CaseView, _: &SearchTimer) -> Result<Explanation, Unsolved> {
        explain::explain_maze(case.maze)
    }

    fn generate_case(&self, random: &mut Random, size: Size) -> Case {
        Case { maze: generate::generate_valid_maze(random, size), target_moves: 0 }
    }

    fn generate_suite(&self, random: &mut Random) -> Vec<SuiteTest> {
        suite::generate_tests(random)
    }

    fn answer_form(&self) -> &'static str {
        "three integers"
    }

    fn is_answer(&self, line: &str) -> bool {
        mistakes::parse_answer(line).is_some()
    }

    fn find_mistake(&self, answers: &[Answer]) -> Option<Mistake> {
        mistakes::find_mistake(answers)
    }

    fn make_scaling_experiment(&self) -> Option<ScalingExperiment> {
        Some(mistakes::make_open_room_experiment())
    }

    fn check_cells(&self, maze: MazeView, report: &mut dyn FnMut(CasePart, Rule)) {
        rules::check_cells(maze, &mut |cell, violation| {
            report(CasePart::Cell(cell), Rule::Cells(violation));
        });
    }
}
