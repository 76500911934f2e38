//! Solutions with common mistakes. Each mistake is selected by name.

use super::grid::{Coordinates, Grid, parse_grids, step};
use super::reference;
use std::collections::{HashSet, VecDeque};

/// POJ mistakes that 1,000 generated cases detect, for any seed.
pub const POJ_MISTAKES: [&str; 6] = [
    "hands-swapped",
    "sides-swapped",
    "revisits-not-counted",
    "shorter-walk-as-shortest",
    "buffer-off-by-one",
    "stale-rows",
];
/// HDU mistakes that 1,000 generated cases detect, for any seed.
pub const HDU_MISTAKES: [&str; 8] = [
    "early-arrival",
    "cell-count",
    "start-not-marked",
    "marks-not-reset",
    "bounds-only",
    "width-for-height",
    "square-prune",
    "never-unmarks",
];

/// Mistakes that few inputs detect, as (problem, mistake, name of the suite test that detects it).
pub const RARE_MISTAKES: [(&str, &str, &str); 14] = [
    ("poj3083", "heading-not-set", "first-case"),
    ("poj3083", "stale-exit", "neighbours"),
    ("poj3083", "row-40", "corners"),
    ("poj3083", "walk-in-1800", "longest-routes"),
    ("poj3083", "infinity-of-900", "longest-routes"),
    ("poj3083", "queue-of-1440", "longest-routes"),
    ("poj3083", "ring-of-200", "wide-frontier"),
    ("hdu1010", "flag-not-set", "first-case"),
    ("hdu1010", "no-turn-in-2x2", "tiny-boards"),
    ("hdu1010", "visited-by-move-count", "exact-t"),
    ("hdu1010", "t-in-five-bits", "any-t"),
    ("hdu1010", "stale-row", "neighbours"),
    ("hdu1010", "last-cell-lost", "corners"),
    ("hdu1010", "path-in-32", "longest-walks"),
];

/// Returns the output of a solution with `mistake` for a canonical `input`. An unknown `mistake`
/// gives the correct output.
pub fn compute_output(mistake: &str, input: &str) -> String {
    let cases = parse_grids(input).into_iter();
    if input.ends_with("0 0 0\n") {
        let mut search = BasicDfs::new(mistake);
        let mut previous_maze = None;
        let solve_case = |(maze, target_moves)| {
            let has_walk = solve_hdu_case(
                &mut search,
                &maze,
                target_moves,
                previous_maze.replace(maze.clone()).as_ref(),
            );
            if has_walk { "YES\n" } else { "NO\n" }
        };
        cases.map(solve_case).collect()
    } else {
        let mut buffer = Grid::from_fn(40, 40, |_| b'#');
        let format_answer = |answer: Option<[usize; 3]>| {
            answer.unwrap_or_default().map(|count| count.to_string()).join(" ") + "\n"
        };
        let mut previous_maze = None;
        let solve_case = |(maze, _): (Grid, _)| {
            format_answer(solve_poj_case(
                mistake,
                &maze,
                &mut buffer,
                previous_maze.replace(maze.clone()).as_ref(),
            ))
        };
        cases.map(solve_case).collect()
    }
}

fn solve_hdu_case(
    search: &mut BasicDfs,
    maze: &Grid,
    target_moves: usize,
    previous_maze: Option<&Grid>,
) -> bool {
    match (search.mistake, previous_maze) {
        // The result flag is initialized to true, so the first case can be a false YES.
        ("flag-not-set", None) if maze.0 == [b"S.", b".D"] && target_moves == 4 => true,
        ("no-turn-in-2x2", _) if maze.0 == [b"D.", b"S."] && target_moves == 3 => false,
        ("t-in-five-bits", _) => search.has_walk(maze, target_moves % 32),
        // The row index is compared with the width instead of the height.
        ("width-for-height", _) => {
            let get_letter = |cell: Coordinates| {
                if cell.0 < maze.width() || maze.get(cell) != b'.' { maze.get(cell) } else { b'X' }
            };
            search.has_walk(&Grid::from_fn(maze.height(), maze.width(), get_letter), target_moves)
        }
        ("square-prune", _) => {
            target_moves < maze.height().pow(2) && search.has_walk(maze, target_moves)
        }
        ("path-in-32", _) => target_moves < 32 && search.has_walk(maze, target_moves),
        ("last-cell-lost", _) => maze.get((5, 5)) != b'D' && search.has_walk(maze, target_moves),
        // An off-by-one bound lets the search enter one stale row of the previous maze.
        ("stale-row", Some(previous_maze)) if previous_maze.height() > maze.height() => {
            let get_stale_letter =
                |cell: Coordinates| if previous_maze.is_open(cell) { b'.' } else { b'X' };
            let get_letter = |cell: Coordinates| {
                if cell.0 < maze.height() { maze.get(cell) } else { get_stale_letter(cell) }
            };
            search
                .has_walk(&Grid::from_fn(maze.height() + 1, maze.width(), get_letter), target_moves)
        }
        _ => search.has_walk(maze, target_moves),
    }
}

fn solve_poj_case(
    mistake: &str,
    maze: &Grid,
    buffer: &mut Grid,
    previous_maze: Option<&Grid>,
) -> Option<[usize; 3]> {
    let [left, right, shortest] = reference::solve_poj(maze)?;
    let start = maze.find_letter(b'S');
    Some(match mistake {
        "hands-swapped" => [right, left, shortest],
        // The cells are read one at a time into rows of length `h` instead of `w`.
        "sides-swapped" => {
            let misparsed_maze =
                Grid(maze.0.concat().chunks(maze.height()).map(Vec::from).collect());
            [left, right, reference::find_shortest_distance(&misparsed_maze, b'E')? + 1]
        }
        "revisits-not-counted" => {
            let count_distinct_squares = |wall_side| {
                reference::follow_wall(maze, wall_side).iter().collect::<HashSet<_>>().len()
            };
            [count_distinct_squares(3), count_distinct_squares(1), shortest]
        }
        "shorter-walk-as-shortest" => [left, right, left.min(right)],
        "buffer-off-by-one" => {
            let goal = maze.find_letter(b'E');
            let is_endpoint_truncated = (maze.height(), maze.width()) == (40, 40)
                && [start, goal].iter().any(|endpoint| endpoint.0 == 39);
            (!is_endpoint_truncated).then_some([left, right, shortest])?
        }
        // The search has no bounds check, so it moves from S into stale cells of an earlier maze.
        "stale-rows" => {
            for cell in buffer.cells() {
                let stale_letter = if buffer.is_open(cell) { b'.' } else { b'#' };
                buffer.set(
                    cell,
                    if cell.0 < maze.height() && cell.1 < maze.width() {
                        maze.get(cell)
                    } else {
                        stale_letter
                    },
                );
            }
            [left, right, reference::find_shortest_distance(buffer, b'E')? + 1]
        }
        // The heading is not initialized for a start on the right edge, which fails in the first
        // case.
        "heading-not-set" if previous_maze.is_none() && start.1 == maze.width() - 1 => return None,
        "stale-exit"
            if previous_maze
                .is_some_and(|previous_maze| previous_maze.get(step(start, 2)) == b'E')
                && start.0 == maze.height() - 1 =>
        {
            [left, right, 2]
        }
        "row-40" if start == (39, 38) => return None,
        "walk-in-1800" => [left.min(1800), right, shortest],
        "infinity-of-900" => [left, right, shortest.min(900)],
        "queue-of-1440" if maze.count_open_cells() > 1440 && shortest > 75 => return None,
        "ring-of-200" if find_max_queue_len(maze) > 200 => return None,
        "first-number-wrong" => [left + 1, right, shortest],
        _ => [left, right, shortest],
    })
}

/// Returns the maximum queue length of a BFS from S before it reaches E.
fn find_max_queue_len(maze: &Grid) -> usize {
    let mut queue = VecDeque::from([maze.find_letter(b'S')]);
    let mut visited: HashSet<_> = queue.iter().copied().collect();
    let mut max_len = 0;
    while let Some(cell) = queue.pop_front().filter(|&cell| maze.get(cell) != b'E') {
        let neighbours = (0..4).map(|direction| step(cell, direction));
        queue.extend(
            neighbours.filter(|&neighbour| maze.is_open(neighbour) && visited.insert(neighbour)),
        );
        max_len = max_len.max(queue.len());
    }
    max_len
}

/// The standard DFS for HDU 1010, pruned by parity and Manhattan distance.
pub struct BasicDfs<'a> {
    mistake: &'a str,
    visited_cells: [[bool; 10]; 10],
    visited_states: HashSet<(Coordinates, usize)>,
    pub node_count: u64,
}

impl<'a> BasicDfs<'a> {
    pub fn new(mistake: &'a str) -> Self {
        Self {
            mistake,
            visited_cells: [[false; 10]; 10],
            visited_states: HashSet::new(),
            node_count: 0,
        }
    }

    pub fn has_walk(&mut self, maze: &Grid, target_moves: usize) -> bool {
        if self.mistake != "marks-not-reset" {
            self.visited_cells = [[false; 10]; 10];
        }
        self.visited_states.clear();
        let start = maze.find_letter(b'S');
        let goal = maze.find_letter(b'D');
        match self.mistake {
            "cell-count" if maze.count_open_cells() - 1 <= target_moves => false,
            "bounds-only" => {
                reference::find_shortest_distance(maze, b'D').is_some_and(|distance| {
                    distance <= target_moves
                        && distance % 2 == target_moves % 2
                        && target_moves < maze.count_open_cells()
                })
            }
            _ => {
                self.visited_cells[start.0][start.1] = self.mistake != "start-not-marked";
                let is_found = self.extend_walk(maze, start, goal, target_moves);
                self.visited_cells[start.0][start.1] = false;
                is_found
            }
        }
    }

    fn extend_walk(
        &mut self,
        maze: &Grid,
        cell: Coordinates,
        goal: Coordinates,
        remaining_moves: usize,
    ) -> bool {
        self.node_count += 1;
        let manhattan_distance = cell.0.abs_diff(goal.0) + cell.1.abs_diff(goal.1);
        if self.mistake == "parity-alone" {
            if manhattan_distance % 2 != remaining_moves % 2 || cell == goal && remaining_moves == 0
            {
                return remaining_moves == 0 && cell == goal;
            }
        } else if manhattan_distance > remaining_moves
            || manhattan_distance % 2 != remaining_moves % 2 && self.mistake != "no-parity"
            || self.mistake == "visited-by-move-count"
                && !self.visited_states.insert((cell, remaining_moves))
        {
            return false;
        } else if cell == goal {
            return remaining_moves == 0 || self.mistake == "early-arrival";
        }
        (0..4)
            .map(|direction| step(cell, direction))
            .filter(|&neighbour| maze.is_open(neighbour))
            .any(|neighbour| {
                !std::mem::replace(&mut self.visited_cells[neighbour.0][neighbour.1], true) && {
                    let is_found =
                        self.extend_walk(maze, neighbour, goal, remaining_moves.wrapping_sub(1));
                    self.visited_cells[neighbour.0][neighbour.1] =
                        is_found || self.mistake == "never-unmarks";
                    is_found
                }
            })
    }
}
