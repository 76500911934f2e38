//! Generates valid cases that detect common mistakes.
//!
//! A random T is nearly always decided by parity or distance. So the generator first finds every
//! walk length of a maze, and then chooses a boundary value of T on which incorrect solutions fail.

use super::search_cost;
use crate::exact_time::{FORMAT, MAX_TARGET_MOVES, Solver};
use crate::input;
use crate::maze::{Case, Cell, Maze, SYMMETRY_COUNT, Size, apply_symmetry, generate_maze};
use crate::util::Random;
use std::sync::LazyLock;

/// Boards of the maximum contest size, with walks of 32, 32, 33, 34 and 35 moves. The last walk
/// visits every cell. A plain search finds each walk within 13,000 steps, in any order of the
/// directions.
pub static LONGEST_WALK_CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    input::parse_cases(&FORMAT, include_str!("../../../samples/hdu-longest-walks.in"))
});
/// The number of leading [`LONGEST_WALK_CASES`] that are cheap even for a search that continues
/// after it has found a walk.
pub const CHEAP_LONGEST_WALK_COUNT: usize = 3;

/// The step limit of a plain search, on boards larger than the contest allows.
const STEP_LIMIT: usize = 50_000;
/// The maximum number of independent cycles in a maze. Each nearly doubles the cost of a plain
/// search.
const MAX_CYCLES: usize = 14;
/// The number of mazes to try before choosing another [`CaseKind`]. For example, a very small maze
/// has no gap between its walk lengths.
const MAX_ATTEMPTS: usize = 6;

/// How T is chosen, relative to the walk lengths of the maze.
#[derive(Clone, Copy)]
pub enum CaseKind {
    /// YES: T is the minimum walk length. Detects an off-by-one error in a distance check.
    Shortest,
    /// YES: T is the maximum walk length. Detects an off-by-one error in a cell count, and visited
    /// flags that are not reset between cases.
    Longest,
    /// YES: T is a random walk length.
    AnyLength,
    /// NO: T is the minimum walk length minus 2.
    BelowShortest,
    /// NO: T is the maximum walk length plus 2, and usually below the open cell count. Detects a
    /// solution that accepts an early arrival, does not mark the start, or only checks bounds.
    AboveLongest,
    /// NO: T is between two walk lengths. Detects the same mistakes as [`Self::AboveLongest`], even
    /// in a solution with exact bounds.
    BetweenLengths,
    /// NO: T differs from a walk length by 1.
    WrongParity,
    /// NO: T is at least the open cell count, and at most [`MAX_TARGET_MOVES`].
    TooFewCells,
    /// NO: the goal is unreachable from the start.
    Unreachable,
}

use CaseKind::{
    AboveLongest, AnyLength, BelowShortest, BetweenLengths, Longest, Shortest, TooFewCells,
    Unreachable, WrongParity,
};

const YES_KINDS: [CaseKind; 5] = [Shortest, Longest, Longest, AnyLength, AnyLength];
const NO_KINDS: [CaseKind; 12] = [
    BelowShortest,
    BelowShortest,
    AboveLongest,
    AboveLongest,
    AboveLongest,
    AboveLongest,
    BetweenLengths,
    BetweenLengths,
    BetweenLengths,
    WrongParity,
    TooFewCells,
    Unreachable,
];

/// Generates a case of `size` whose answer is YES or NO with about equal probability.
pub fn generate_case(random: &mut Random, size: Size) -> Case {
    if size == LONGEST_WALK_CASES[0].maze.size && random.next_bool(4) {
        let case = &LONGEST_WALK_CASES[random.next_below(CHEAP_LONGEST_WALK_COUNT)];
        return apply_random_symmetry(random, case);
    }
    let kinds: &[CaseKind] = if random.next_bool(50) { &YES_KINDS } else { &NO_KINDS };
    loop {
        if let Some(case) = kinds[random.next_below(kinds.len())].try_generate_case(random, size) {
            return case;
        }
    }
}

/// Returns a copy of `case` with a random symmetry applied to its maze.
pub fn apply_random_symmetry(random: &mut Random, case: &Case) -> Case {
    let maze = apply_symmetry(&case.maze, random.next_below(SYMMETRY_COUNT / 2));
    Case { maze, target_moves: case.target_moves }
}

impl CaseKind {
    pub const ALL: [Self; 9] = [
        Shortest,
        Longest,
        AnyLength,
        BelowShortest,
        AboveLongest,
        BetweenLengths,
        WrongParity,
        TooFewCells,
        Unreachable,
    ];

    /// Generates a case of this kind and of `size`. Returns `None` after [`MAX_ATTEMPTS`] failures.
    pub fn try_generate_case(self, random: &mut Random, size: Size) -> Option<Case> {
        (0..MAX_ATTEMPTS).find_map(|_| {
            let maze = generate_cycle_limited_maze(random, size);
            let walk_lengths = Solver::default().find_walk_lengths(maze.as_view());
            let target_moves =
                self.choose_target_moves(random, &walk_lengths, maze.count_open_cells())?;
            let is_cheap = !FORMAT.exceeds_statement_size(size)
                || search_cost::is_cheap(maze.as_view(), target_moves, STEP_LIMIT);
            is_cheap.then_some(Case { maze, target_moves })
        })
    }

    /// Chooses T for a maze with the sorted `walk_lengths` and `open_count` open cells. Returns
    /// `None` if no valid T of this kind is found.
    fn choose_target_moves(
        self,
        random: &mut Random,
        walk_lengths: &[usize],
        open_count: usize,
    ) -> Option<usize> {
        let (Some(&min_length), Some(&max_length)) = (walk_lengths.first(), walk_lengths.last())
        else {
            return matches!(self, Unreachable)
                .then(|| random.next_in_range(1..=open_count.min(MAX_TARGET_MOVES)));
        };
        let target_moves = match self {
            Shortest => min_length,
            Longest => max_length,
            AnyLength => random.choose(walk_lengths)?,
            BelowShortest => min_length.saturating_sub(2),
            AboveLongest => Some(max_length + 2)
                .filter(|&length| length < open_count || random.next_bool(10))?,
            BetweenLengths => {
                let missing_lengths = (min_length..max_length)
                    .step_by(2)
                    .filter(|length| !walk_lengths.contains(length));
                random.choose(&missing_lengths.collect::<Vec<_>>())?
            }
            WrongParity => {
                random.choose(&[min_length - 1, min_length + 1, max_length - 1, max_length + 1])?
            }
            TooFewCells => {
                let upper_bound = MAX_TARGET_MOVES.max(open_count);
                let random_length = random.next_in_range(open_count..=upper_bound);
                random.choose(&[open_count, open_count + 1, random_length, upper_bound])?
            }
            Unreachable => return None,
        };
        (1..=MAX_TARGET_MOVES).contains(&target_moves).then_some(target_moves)
    }
}

/// Returns two distinct random cells of a grid of `size`.
pub fn choose_endpoints(random: &mut Random, size: Size) -> [Cell; 2] {
    let start_index = random.next_below(size.area());
    let goal_index = (start_index + 1 + random.next_below(size.area() - 1)) % size.area();
    [start_index, goal_index]
        .map(|index| Cell { row: index / size.width, column: index % size.width })
}

fn generate_cycle_limited_maze(random: &mut Random, size: Size) -> Maze {
    let mut maze = generate_maze(random, size, 0);
    let [start, goal] = choose_endpoints(random, size);
    loop {
        maze.set_endpoints(start, goal);
        if count_cycles(&maze) <= MAX_CYCLES {
            return maze;
        }
        maze.set_wall(choose_endpoints(random, size)[0]);
    }
}

/// Returns the number of independent cycles in `maze`, or a lower bound on it if the open cells are
/// not connected.
fn count_cycles(maze: &Maze) -> usize {
    let count_edges =
        |&[row, next_row]: &[u64; 2]| (row & row >> 1).count_ones() + (row & next_row).count_ones();
    let edge_count = maze.words.array_windows().map(count_edges).sum::<u32>() as usize;
    (edge_count + 1).saturating_sub(maze.count_open_cells())
}
