//! The edits that make one case simpler.

use crate::maze::{Case, Cell, Format, Maze, Size};
use std::ops::Range;

/// A sequence of items in a case. Removing some of them makes the case simpler.
#[derive(Clone, Copy, PartialEq)]
pub enum ShrinkTarget {
    Rows,
    Columns,
    /// The T moves of the required walk.
    Moves,
    Walls,
}

impl ShrinkTarget {
    pub const ALL: [Self; 4] = [Self::Rows, Self::Columns, Self::Moves, Self::Walls];

    pub fn count_items(self, format: &Format, case: &Case) -> usize {
        match self {
            Self::Rows => case.maze.size.height,
            Self::Columns => case.maze.size.width,
            Self::Moves => case.target_moves,
            Self::Walls => iter_removable_walls(format, &case.maze).count(),
        }
    }

    /// Returns variants of `case` without the items in `range`. They may include duplicates.
    pub fn remove_items(self, format: &Format, case: &Case, range: Range<usize>) -> Vec<Case> {
        match self {
            Self::Rows | Self::Columns => self.remove_lines(case, &range),
            Self::Moves => {
                vec![Case { target_moves: case.target_moves - range.len(), ..case.clone() }]
            }
            Self::Walls => {
                let mut edited = case.clone();
                let walls = iter_removable_walls(format, &case.maze);
                for cell in walls.skip(range.start).take(range.len()) {
                    edited.maze.open_if(cell, true);
                }
                vec![edited]
            }
        }
    }

    /// Removes the rows or the columns in `range`.
    fn remove_lines(self, Case { maze, target_moves }: &Case, range: &Range<usize>) -> Vec<Case> {
        // Transposes a cell if columns are removed, so that the code below handles only rows.
        let orient = |Cell { row, column }| match self {
            Self::Columns => Cell { row: column, column: row },
            _ => Cell { row, column },
        };
        let sides = orient(Cell { row: maze.size.height, column: maze.size.width });
        let Some(last_row) = (sides.row - range.len()).checked_sub(1) else { return Vec::new() };
        let Cell { row: height, column: width } = orient(Cell { row: last_row + 1, ..sides });
        let smaller_maze = Maze::from_fn(Size { width, height }, |cell| {
            let Cell { row, column } = orient(cell);
            let old_row = if row < range.start { row } else { row + range.len() };
            maze.is_open(orient(Cell { row: old_row, column }))
        });

        // A walk may have crossed the removed lines once or twice, or used all their cells.
        let removed_cell_count = maze.count_open_cells() - smaller_maze.count_open_cells();
        let move_counts = [0, range.len(), 2 * range.len(), removed_cell_count]
            .map(|removed_moves| target_moves.checked_sub(removed_moves));
        let mut cases = Vec::new();
        // An endpoint on a removed line moves to the next line, or to the previous one.
        for replacement_row in [range.start.min(last_row), range.start.saturating_sub(1)] {
            let [start, goal] = [maze.start, maze.goal].map(orient).map(|Cell { row, column }| {
                let new_row = if row < range.start {
                    row
                } else if row < range.end {
                    replacement_row
                } else {
                    row - range.len()
                };
                orient(Cell { row: new_row, column })
            });
            if start != goal {
                let mut maze = smaller_maze.clone();
                maze.set_endpoints(start, goal);
                for target_moves in move_counts.into_iter().flatten() {
                    cases.push(Case { maze: maze.clone(), target_moves });
                }
            }
        }
        cases.dedup();
        cases
    }
}

/// Iterates over the walls of `maze`, except for the border that the format requires.
fn iter_removable_walls(format: &Format, maze: &Maze) -> impl Iterator<Item = Cell> {
    let is_in_border =
        |cell| format.has_endpoints_on_edge && maze.size.inward_direction(cell).is_some();
    maze.size.cells().filter(move |&cell| !maze.is_open(cell) && !is_in_border(cell))
}
