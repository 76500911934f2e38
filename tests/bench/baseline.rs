//! The standard contest solutions, as a strong contestant would write them in Rust: a single read,
//! a flat grid with a border of walls, and no input validation.

use std::fmt::Write;

/// Returns the output for a canonical `input` of either problem.
pub fn solve_input(input: &str) -> String {
    let mut tokens = input.split_ascii_whitespace();
    let parse_number =
        |tokens: &mut dyn Iterator<Item = &str>| tokens.next().unwrap().parse::<usize>().unwrap();
    let mut board = Board::default();
    let mut answers = String::new();
    if input.trim_end().ends_with("0 0 0") {
        while let [height @ 1..=100, width, target_moves] =
            [(); 3].map(|()| parse_number(&mut tokens))
        {
            board.load_rows(width, tokens.by_ref().take(height), b'X');
            answers += if board.has_walk(target_moves) { "YES\n" } else { "NO\n" };
        }
    } else {
        for _ in 0..parse_number(&mut tokens) {
            let [width, height] = [(); 2].map(|()| parse_number(&mut tokens));
            board.load_rows(width, tokens.by_ref().take(height), b'#');
            let [left_count, right_count, shortest_count] = board.count_route_squares(height);
            writeln!(answers, "{left_count} {right_count} {shortest_count}").unwrap();
        }
    }
    answers
}

#[derive(Default)]
struct Board {
    cells: Vec<u8>,
    wall: u8,
    stride: usize,
    distances: Vec<u32>,
    queue: Vec<usize>,
}

impl Board {
    fn load_rows<'a>(&mut self, width: usize, rows: impl Iterator<Item = &'a str>, wall: u8) {
        self.stride = width + 1;
        self.wall = wall;
        self.cells.clear();
        self.cells.resize(self.stride, wall);
        for row in rows {
            self.cells.extend(row.as_bytes());
            self.cells.push(wall);
        }
        self.cells.resize(self.cells.len() + self.stride, wall);
    }

    fn find_letter(&self, letter: u8) -> usize {
        self.cells.iter().position(|&cell| cell == letter).unwrap()
    }

    /// Returns the index deltas of a move up, right, down and left.
    fn get_index_deltas(&self) -> [usize; 4] {
        [self.stride.wrapping_neg(), 1, self.stride, usize::MAX]
    }

    /// Fills `distances` by breadth-first search from `source`, and stops when `target` is reached.
    fn compute_distances(&mut self, source: usize, target: usize) {
        self.distances.clear();
        self.distances.resize(self.cells.len(), u32::MAX);
        self.distances[source] = 0;
        self.queue.clear();
        self.queue.push(source);
        let mut queue_head = 0;
        while queue_head < self.queue.len() && self.distances[target] == u32::MAX {
            let index = self.queue[queue_head];
            queue_head += 1;
            for neighbour in self.get_index_deltas().map(|delta| index.wrapping_add(delta)) {
                if self.cells[neighbour] != self.wall && self.distances[neighbour] == u32::MAX {
                    self.distances[neighbour] = self.distances[index] + 1;
                    self.queue.push(neighbour);
                }
            }
        }
    }

    fn count_route_squares(&mut self, height: usize) -> [usize; 3] {
        let start = self.find_letter(b'S');
        let goal = self.find_letter(b'E');
        let index_deltas = self.get_index_deltas();
        let inward = match (start / self.stride, start % self.stride) {
            (1, _) => 2,
            (row, _) if row == height => 0,
            (_, 0) => 1,
            _ => 3,
        };
        let [left, right] = [3, 1].map(|wall_side| {
            let mut index = start;
            let mut heading = inward;
            let mut square_count = 1;
            while index != goal {
                heading = (heading + wall_side) % 4;
                while self.cells[index.wrapping_add(index_deltas[heading])] == b'#' {
                    heading = (heading + 4 - wall_side) % 4;
                }
                index = index.wrapping_add(index_deltas[heading]);
                square_count += 1;
            }
            square_count
        });
        self.compute_distances(start, goal);
        [left, right, self.distances[goal] as usize + 1]
    }

    /// Runs a depth-first search, pruned by parity, the reachable cell count and the BFS distance.
    fn has_walk(&mut self, target_moves: usize) -> bool {
        let start = self.find_letter(b'S');
        let goal = self.find_letter(b'D');
        let get_coordinate_sum = |index| index / self.stride + index % self.stride;
        (get_coordinate_sum(start) + get_coordinate_sum(goal) + target_moves).is_multiple_of(2) && {
            self.compute_distances(goal, 0);
            target_moves < self.queue.len() && self.extend_walk(start, goal, target_moves)
        }
    }

    fn extend_walk(&mut self, index: usize, goal: usize, remaining_moves: usize) -> bool {
        if index == goal {
            return remaining_moves == 0;
        }
        self.cells[index] = b'X';
        for neighbour in self.get_index_deltas().map(|delta| index.wrapping_add(delta)) {
            if self.cells[neighbour] != b'X'
                && (self.distances[neighbour] as usize) < remaining_moves
                && self.extend_walk(neighbour, goal, remaining_moves - 1)
            {
                return true;
            }
        }
        self.cells[index] = b'.';
        false
    }
}
