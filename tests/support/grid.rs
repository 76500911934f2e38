//! Mazes as rows of ASCII letters, independent of the crate's own representation.

use std::fmt::Write;

/// A row and a column.
pub type Coordinates = (usize, usize);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid(pub Vec<Vec<u8>>);

impl Grid {
    pub fn from_fn(
        height: usize,
        width: usize,
        mut get_letter: impl FnMut(Coordinates) -> u8,
    ) -> Self {
        Self(
            (0..height)
                .map(|row| (0..width).map(|column| get_letter((row, column))).collect())
                .collect(),
        )
    }

    pub fn height(&self) -> usize {
        self.0.len()
    }

    pub fn width(&self) -> usize {
        self.0[0].len()
    }

    /// Returns the letter of a cell, or `#` if the cell is out of bounds.
    pub fn get(&self, (row, column): Coordinates) -> u8 {
        *self.0.get(row).and_then(|row| row.get(column)).unwrap_or(&b'#')
    }

    pub fn set(&mut self, (row, column): Coordinates, letter: u8) {
        self.0[row][column] = letter;
    }

    pub fn is_open(&self, cell: Coordinates) -> bool {
        !b"#X".contains(&self.get(cell))
    }

    pub fn cells(&self) -> impl Iterator<Item = Coordinates> + use<> {
        let width = self.width();
        (0..self.height() * width).map(move |index| (index / width, index % width))
    }

    pub fn find_letter(&self, letter: u8) -> Coordinates {
        self.cells()
            .find(|&cell| self.get(cell) == letter)
            .expect("the grid should contain the letter")
    }

    pub fn count_open_cells(&self) -> usize {
        self.cells().filter(|&cell| self.is_open(cell)).count()
    }

    pub fn transpose(&self) -> Self {
        Self::from_fn(self.width(), self.height(), |(row, column)| self.get((column, row)))
    }

    fn format_rows(&self) -> String {
        self.0.iter().map(|row| String::from_utf8_lossy(row) + "\n").collect()
    }
}

/// Returns the adjacent cell in `direction`: up (0), right (1), down (2) or left (3).
pub fn step((row, column): Coordinates, direction: usize) -> Coordinates {
    let (row_offset, column_offset) = [(-1, 0), (0, 1), (1, 0), (0, -1)][direction % 4];
    (row.wrapping_add_signed(row_offset), column.wrapping_add_signed(column_offset))
}

pub fn format_poj_input(mazes: &[Grid]) -> String {
    mazes.iter().fold(format!("{}\n", mazes.len()), |mut text, maze| {
        write!(text, "{} {}\n{}", maze.width(), maze.height(), maze.format_rows()).unwrap();
        text
    })
}

pub fn format_hdu_input(cases: &[(Grid, usize)]) -> String {
    cases.iter().fold(String::new(), |mut text, (maze, target_moves)| {
        write!(text, "{} {} {target_moves}\n{}", maze.height(), maze.width(), maze.format_rows())
            .unwrap();
        text
    }) + "0 0 0\n"
}

/// Parses a canonical input of either problem into mazes with their T. T is 0 for a POJ case.
pub fn parse_grids(input: &str) -> Vec<(Grid, usize)> {
    let mut lines = input.lines();
    let mut cases = Vec::new();
    while let Some(header) = lines.next() {
        let numbers: Vec<usize> = header.split(' ').map(|token| token.parse().unwrap()).collect();
        let (height, target_moves) = match numbers[..] {
            [_, height] => (height, 0),
            [height, _, target_moves] if height > 0 => (height, target_moves),
            _ => continue,
        };
        cases.push((Grid(lines.by_ref().take(height).map(Vec::from).collect()), target_moves));
    }
    cases
}

/// Asserts that `directions`, encoded as for [`step`], form a self-avoiding walk from S to D of
/// `target_moves` moves.
#[track_caller]
pub fn assert_walk(maze: &Grid, directions: impl IntoIterator<Item = usize>, target_moves: usize) {
    let mut unvisited = maze.clone();
    let mut cell = maze.find_letter(b'S');
    let mut move_count = 0;
    for direction in directions {
        unvisited.set(cell, b'X');
        cell = step(cell, direction);
        move_count += 1;
        assert!(
            unvisited.is_open(cell),
            "move {move_count} in {}",
            format_hdu_input(&[(maze.clone(), target_moves)])
        );
    }
    assert_eq!((maze.get(cell), move_count), (b'D', target_moves));
}
