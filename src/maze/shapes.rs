//! Random sizes and wall layouts, for the generators of both problems.

use super::{Cell, Direction, Maze, Size, Turn};
use crate::util::Random;
use std::ops::RangeInclusive;

/// Generates a size with both sides in `side_range`. The distribution is biased towards the minimum
/// and the maximum.
pub fn generate_size(random: &mut Random, side_range: RangeInclusive<usize>) -> Size {
    let (min, max) = (*side_range.start(), *side_range.end());
    let small_range = min..=max.min(min + 3);
    let [width_range, height_range] = match random.next_below(10) {
        0 => [max..=max, max..=max],
        1 => [max..=max, side_range],
        2 => [side_range, max..=max],
        3 => [small_range.clone(), small_range],
        _ => [side_range.clone(), side_range],
    };
    Size { width: random.next_in_range(width_range), height: random.next_in_range(height_range) }
}

/// The number of symmetries of a square maze: the 8 rotations and reflections, each with and
/// without swapped endpoints.
pub const SYMMETRY_COUNT: usize = 16;

/// Returns the square `maze` transformed by the symmetry with `index` in `0..SYMMETRY_COUNT`.
pub fn apply_symmetry(maze: &Maze, index: usize) -> Maze {
    const FLIP_ROWS: usize = 1;
    const FLIP_COLUMNS: usize = 2;
    const TRANSPOSE: usize = 4;
    const SWAP_ENDPOINTS: usize = 8;
    let flip_coordinate = |coordinate: usize, flag: usize| {
        if index & flag == 0 { coordinate } else { maze.size.width - 1 - coordinate }
    };
    let transform_cell = |cell: Cell| {
        let row = flip_coordinate(cell.row, FLIP_ROWS);
        let column = flip_coordinate(cell.column, FLIP_COLUMNS);
        if index & TRANSPOSE == 0 {
            Cell { row, column }
        } else {
            Cell { row: column, column: row }
        }
    };
    let mut result = Maze::new_all_walls(maze.size);
    maze.size.cells().for_each(|cell| result.open_if(transform_cell(cell), maze.is_open(cell)));
    let [start, goal] =
        if index & SWAP_ENDPOINTS == 0 { [maze.start, maze.goal] } else { [maze.goal, maze.start] };
    result.set_endpoints(transform_cell(start), transform_cell(goal));
    result
}

/// Generates a maze of `size` with a random wall layout, inside a solid border of `border_width`
/// cells. The caller must set the endpoints.
pub fn generate_maze(random: &mut Random, size: Size, border_width: usize) -> Maze {
    let mut interior = Interior {
        maze: Maze::new_all_walls(size),
        size: Size { width: size.width - 2 * border_width, height: size.height - 2 * border_width },
        border_width,
        is_flipped_vertically: random.next_bool(50),
        is_flipped_horizontally: random.next_bool(50),
    };
    match random.next_below(10) {
        0 => interior.open_cells_where(|_| true),
        1..=3 => {
            let wall_percent = random.next_in_range(5..=40);
            interior.open_cells_where(|_| !random.next_bool(wall_percent));
        }
        4 => {
            let wall_period = random.next_in_range(3..=8);
            let is_wall_line = |coordinate: usize| coordinate % wall_period == wall_period - 1;
            interior.open_cells_where(|cell| {
                !(is_wall_line(cell.row) || is_wall_line(cell.column)) || random.next_bool(25)
            });
        }
        5 => interior.open_cells_where(|cell| {
            cell.row % 2 == 0 || cell.column % 2 == 0 || random.next_bool(10)
        }),
        6 => interior.generate_spiral(),
        7 => interior.generate_spanning_tree(random),
        _ => {
            interior.generate_spanning_tree(random);
            let extra_open_percent = random.next_in_range(3..=30);
            interior.open_cells_where(|_| random.next_bool(extra_open_percent));
        }
    }
    interior.maze
}

/// The area of a maze inside its border. Its coordinates are randomly flipped, so that no layout is
/// biased towards one corner.
struct Interior {
    maze: Maze,
    /// The size without the border.
    size: Size,
    border_width: usize,
    is_flipped_vertically: bool,
    is_flipped_horizontally: bool,
}

impl Interior {
    fn to_maze_cell(&self, cell: Cell) -> Cell {
        let map_coordinate = |coordinate, side: usize, is_flipped| {
            self.border_width + if is_flipped { side - 1 - coordinate } else { coordinate }
        };
        Cell {
            row: map_coordinate(cell.row, self.size.height, self.is_flipped_vertically),
            column: map_coordinate(cell.column, self.size.width, self.is_flipped_horizontally),
        }
    }

    fn open_cell(&mut self, cell: Cell) {
        self.maze.open_if(self.to_maze_cell(cell), true);
    }

    fn is_wall(&self, cell: Cell) -> bool {
        self.size.contains(cell) && !self.maze.is_open(self.to_maze_cell(cell))
    }

    /// Calls `predicate` on each cell in row-major order, and opens the cell if it returns true.
    fn open_cells_where(&mut self, mut predicate: impl FnMut(Cell) -> bool) {
        self.size
            .cells()
            .for_each(|cell| self.maze.open_if(self.to_maze_cell(cell), predicate(cell)));
    }

    /// Returns true if the corridor at `cell` can be extended by two cells in `direction` without
    /// reaching the border or another corridor.
    fn can_extend_corridor(&self, cell: Cell, direction: Direction) -> bool {
        self.is_wall(cell.step(direction).step(direction))
    }

    /// Opens the two cells after `cell` in `direction`, and returns the second one.
    fn extend_corridor(&mut self, cell: Cell, direction: Direction) -> Cell {
        let end_cell = cell.step(direction).step(direction);
        self.open_cell(cell.step(direction));
        self.open_cell(end_cell);
        end_cell
    }

    /// Opens a single corridor that spirals inwards.
    fn generate_spiral(&mut self) {
        let mut cell = Cell::default();
        let mut direction = Direction::Right;
        self.open_cell(cell);
        while let Some(next_direction) = [direction, direction.rotate(Turn::Right)]
            .into_iter()
            .find(|&candidate| self.can_extend_corridor(cell, candidate))
        {
            direction = next_direction;
            cell = self.extend_corridor(cell, direction);
        }
    }

    /// Opens branching corridors with no cycles, by a randomized depth-first search.
    fn generate_spanning_tree(&mut self, random: &mut Random) {
        let mut cell = Cell::default();
        let mut direction_stack = Vec::<Direction>::new();
        self.open_cell(cell);
        loop {
            let mut candidates = Direction::ALL;
            let mut candidate_count = 0;
            for direction in Direction::ALL {
                candidates[candidate_count] = direction;
                candidate_count += usize::from(self.can_extend_corridor(cell, direction));
            }
            if let Some(direction) = random.choose(&candidates[..candidate_count]) {
                cell = self.extend_corridor(cell, direction);
                direction_stack.push(direction);
            } else if let Some(direction) = direction_stack.pop() {
                cell = cell.step(direction.opposite()).step(direction.opposite());
            } else {
                return;
            }
        }
    }
}
