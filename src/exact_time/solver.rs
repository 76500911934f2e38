//! Dispatches each case to the cheapest search that can decide it.

use super::small::{Board, Dfs};
use super::{large, parity};
use crate::maze::{Batch, Case, Direction, MazeView};
use crate::problem::Unsolved;
use crate::simd::{InstructionSet, dispatch};
use crate::util::{Result, SearchTimeout, SearchTimer, TimerConfig};

/// The node limit of the bitboard search on a board of one word.
const ONE_WORD_NODE_LIMIT: usize = 500;

/// The result of a search.
#[derive(Debug, PartialEq, Eq)]
pub enum SearchResult<Walk = Vec<Direction>> {
    /// A walk of the target length.
    Walk(Walk),
    /// No walk of the target length exists.
    NoWalk,
    /// The search exhausted its budget without a result.
    Undecided,
}

/// One bitboard search for each board size. Their buffers are reused across cases.
#[derive(Default)]
pub struct Solver {
    one_word: Dfs<1, 8>,
    two_words: Dfs<2, 11>,
    five_words: Dfs<5, 17>,
}

/// Appends the answer to each case of `batch` to `output`. Returns an error at the first case that
/// times out.
#[inline(always)]
pub fn solve_batch(batch: &Batch, timer_config: TimerConfig, output: &mut Vec<u8>) -> Result<()> {
    // Most cases fail a parity or range check, but the outcome is unpredictable. So a branchless
    // loop filters the cases first: it stores every index, and increments `candidate_count` only
    // if the case passes.
    let mut candidate_indices = vec![0; batch.len()];
    let mut candidate_count = 0;
    for (index, Case { maze, target_moves }) in batch.iter_cases().enumerate() {
        candidate_indices[candidate_count] = index;
        let is_in_range = (maze.start.manhattan_distance(maze.goal) <= target_moves)
            & (target_moves < maze.count_open_cells());
        candidate_count += usize::from(parity::is_feasible(maze, target_moves) & is_in_range);
    }
    let mut solver = Solver::default();
    let mut answered_count = 0;
    for &index in &candidate_indices[..candidate_count] {
        write_no_lines(index - answered_count, output);
        let Case { maze, target_moves } = batch.get_case(index);
        let timer = timer_config.create_timer(batch.get_case_number(index), output);
        let has_walk = solver
            .has_walk(maze, target_moves, &timer)
            .map_err(|timeout| Unsolved::from(timeout).into_error(batch.get_location(index)))?;
        if has_walk {
            output.extend(b"YES\n");
        } else {
            output.extend(b"NO\n");
        }
        answered_count = index + 1;
    }
    write_no_lines(batch.len() - answered_count, output);
    Ok(())
}

/// Appends `line_count` lines of NO to `output`. Writing extra lines and truncating them avoids an
/// unpredictable branch on `line_count`.
#[inline(always)]
fn write_no_lines(line_count: usize, output: &mut Vec<u8>) {
    let new_len = output.len() + b"NO\n".len() * line_count;
    while output.len() <= new_len {
        output.extend(b"NO\nNO\nNO\nNO\nNO\nNO\nNO\nNO\nNO\nNO\n");
    }
    output.truncate(new_len);
}

impl Solver {
    /// Returns true if `maze` has a walk of exactly `target_moves` moves.
    #[inline(always)]
    pub fn has_walk(
        &mut self,
        maze: MazeView,
        target_moves: usize,
        timer: &SearchTimer,
    ) -> Result<bool, SearchTimeout> {
        Ok(self.run_search::<false>(maze, target_moves, timer)?.is_some())
    }

    /// Returns the moves of a walk of exactly `target_moves` moves, or `None` if `maze` has none.
    pub fn find_walk(
        &mut self,
        maze: MazeView,
        target_moves: usize,
        timer: &SearchTimer,
    ) -> Result<Option<Vec<Direction>>, SearchTimeout> {
        dispatch!(InstructionSet::detect_best(), |_isa| {
            self.run_search::<true>(maze, target_moves, timer)
        })
    }

    /// Returns the distinct lengths of the walks in `maze`, in increasing order.
    pub fn find_walk_lengths(&mut self, maze: MazeView) -> Vec<usize> {
        let mut lengths = Vec::with_capacity(32);
        let timer = SearchTimer::default();
        dispatch!(InstructionSet::detect_best(), |_isa| {
            let min_length = maze.start.manhattan_distance(maze.goal);
            for length in (min_length..maze.count_open_cells()).step_by(2) {
                lengths.extend((self.has_walk(maze, length, &timer) == Ok(true)).then_some(length));
            }
        });
        lengths
    }

    /// Returns a walk of `target_moves` moves, or `None` if `maze` has none. If `COLLECT_MOVES` is
    /// false, the returned vector may be empty.
    #[inline(always)]
    fn run_search<const COLLECT_MOVES: bool>(
        &mut self,
        maze: MazeView,
        target_moves: usize,
        timer: &SearchTimer,
    ) -> Result<Option<Vec<Direction>>, SearchTimeout> {
        let result = if !parity::is_feasible(maze, target_moves) {
            SearchResult::NoWalk
        } else if Board::<1, 8>::supports_size(maze.size) {
            search_bitboards::<COLLECT_MOVES, 1, 8>(&mut self.one_word, maze, target_moves)
        } else if Board::<2, 11>::supports_size(maze.size) {
            search_bitboards::<COLLECT_MOVES, 2, 11>(&mut self.two_words, maze, target_moves)
        } else if Board::<5, 17>::supports_size(maze.size) {
            search_bitboards::<COLLECT_MOVES, 5, 17>(&mut self.five_words, maze, target_moves)
        } else {
            SearchResult::Undecided
        };
        match result {
            SearchResult::Walk(walk) => Ok(Some(walk)),
            SearchResult::NoWalk => Ok(None),
            SearchResult::Undecided => large::find_walk(maze, target_moves, timer),
        }
    }
}

/// Runs the bitboard search with a node limit that costs about as much as initialising the large
/// search: 500 nodes for one word, 250 for two words, and 45 for five words.
#[inline(always)]
fn search_bitboards<const COLLECT_MOVES: bool, const WORD_COUNT: usize, const STRIDE: usize>(
    dfs: &mut Dfs<WORD_COUNT, STRIDE>,
    maze: MazeView,
    target_moves: usize,
) -> SearchResult {
    let board = Board::new(maze);
    match dfs.find_walk(board, target_moves, ONE_WORD_NODE_LIMIT / WORD_COUNT.pow(3).isqrt()) {
        SearchResult::Walk(walk) => {
            SearchResult::Walk(if COLLECT_MOVES { board.collect_moves(walk) } else { Vec::new() })
        }
        SearchResult::NoWalk => SearchResult::NoWalk,
        SearchResult::Undecided => SearchResult::Undecided,
    }
}
