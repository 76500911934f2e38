//! The statement's rules about a maze's cells.

use super::{UNREACHABLE_MESSAGE, fast::is_solvable};
use crate::maze::{Cell, MazeView, Size};

/// Calls `report` with the cell and the message of each rule violation in `maze`.
pub fn check_cells(maze: MazeView, report: &mut dyn FnMut(Cell, &'static str)) {
    let Size { width, height } = maze.size;
    for (cell, message) in [(maze.start, "S is in a corner"), (maze.goal, "E is in a corner")] {
        if [0, height - 1].contains(&cell.row) && [0, width - 1].contains(&cell.column) {
            report(cell, message);
        }
    }
    if maze.start.manhattan_distance(maze.goal) == 1 {
        report(maze.goal, "E is next to S");
    }
    if may_have_open_edge_cell(maze) {
        for row in 0..height {
            let column_step = if row == 0 || row == height - 1 { 1 } else { (width - 1).max(1) };
            for cell in (0..width).step_by(column_step).map(|column| Cell { row, column }) {
                if maze.is_open(cell) && cell != maze.start && cell != maze.goal {
                    report(cell, "a gap in the edge, which must be wall, except at S and E");
                }
            }
        }
    }
    if !is_solvable(maze) {
        report(maze.goal, UNREACHABLE_MESSAGE);
    }
}

/// Returns true if the edge may have open cells other than S and E. This prefilter takes a few
/// instructions per row.
fn may_have_open_edge_cell(maze: MazeView) -> bool {
    let Size { width, height } = maze.size;
    let mut open_count = 0;
    for (row, words) in maze.rows().chunks(maze.size.words_per_row()).take(height).enumerate() {
        open_count += if row == 0 || row == height - 1 {
            words.iter().map(|word| u64::from(word.count_ones())).sum()
        } else {
            (words[0] >> 1 & 1) + (words[width / 64] >> (width % 64) & 1)
        };
    }
    open_count > 2
}
