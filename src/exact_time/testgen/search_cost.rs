//! Bounds the cost of a contestant's search on a case, so that correct solutions do not time out.
//!
//! The cost is the step count of a search that never returns early, so it does not depend on the
//! order in which a solution tries the four directions.

use crate::exact_time::{FORMAT, parity};
use crate::maze::{Cell, MazeView};

/// The number of bits per row in a cell mask. The last bit of each row is always clear, so a shift
/// by one never moves a cell into another row.
const STRIDE: usize = FORMAT.max_generated_side + 1;

/// Returns true if the [plain search](crate::exact_time::dfs) takes at most `step_limit` steps.
pub fn is_cheap(maze: MazeView, target_moves: usize, step_limit: usize) -> bool {
    !parity::is_feasible(maze, target_moves)
        || is_within_step_limit(maze, to_cell_mask(maze.goal), target_moves, step_limit)
}

/// Returns true if a search with no pruning, which continues past T moves and through the goal,
/// takes at most `step_limit` steps.
pub fn is_cheap_without_pruning(maze: MazeView, step_limit: usize) -> bool {
    is_within_step_limit(maze, 0, usize::MAX, step_limit)
}

fn to_cell_mask(cell: Cell) -> u128 {
    1 << (cell.row * STRIDE + cell.column)
}

fn is_within_step_limit(
    maze: MazeView,
    terminal_cell: u128,
    max_moves: usize,
    step_limit: usize,
) -> bool {
    let open_cells = maze.size.cells().filter(|&cell| maze.is_open(cell)).map(to_cell_mask).sum();
    let start = to_cell_mask(maze.start);
    count_remaining_steps(open_cells, start, terminal_cell, max_moves, step_limit).is_some()
}

/// Enumerates every walk of at most `max_moves` moves from `cell` through `free_cells`, and returns
/// the unused part of `step_limit`, or `None` if it is exceeded. A walk ends at `terminal_cell`.
fn count_remaining_steps(
    free_cells: u128,
    cell: u128,
    terminal_cell: u128,
    max_moves: usize,
    step_limit: usize,
) -> Option<usize> {
    let mut remaining_steps = step_limit.checked_sub(1)?;
    if max_moves > 0 && cell != terminal_cell {
        let mut neighbours = (cell << 1 | cell >> 1 | cell << STRIDE | cell >> STRIDE) & free_cells;
        while neighbours != 0 {
            let neighbour = neighbours.isolate_lowest_one();
            remaining_steps = count_remaining_steps(
                free_cells ^ cell,
                neighbour,
                terminal_cell,
                max_moves - 1,
                remaining_steps,
            )?;
            neighbours ^= neighbour;
        }
    }
    Some(remaining_steps)
}
