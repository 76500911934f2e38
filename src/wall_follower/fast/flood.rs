//! The shortest distance in a small maze, by moving every cell of a wave at once.
//!
//! After `n` steps, a wave holds the cells where some walk of exactly `n` moves can end. A step
//! shifts it in four directions and keeps the open cells. Nothing is marked as visited, because
//! that would only cost time.
//!
//! All cells of a wave have the same chessboard colour, so half of the bits are free. They hold a
//! second wave, from the goal. Two adjacent cells must belong to different waves, so the first
//! adjacent pair shows that the waves have met, after half as many steps.
//!
//! A row is a word, and the words are distributed over `N` vectors in turn. The rows above and
//! below those of a vector are then simply the previous and the next vector:
//!
//! ```text
//! vector 0:  row 0  row 3  row 6 ...     only the first and the last vector
//! vector 1:  row 1  row 4  row 7 ...     need their elements shifted
//! vector 2:  row 2  row 5  row 8 ...
//! ```

use crate::maze::{MazeView, ROW_GROUP, Size};
use crate::simd::Isa;
use std::array::from_fn;

/// Returns true if [`find_shortest_distance`] accepts a maze of `size`.
pub fn supports_size(size: Size) -> bool {
    size.words_per_row() == 1 && size.height <= 8 * ROW_GROUP
}

/// Returns the minimum number of moves from the start to the goal, if the goal is reachable.
#[inline(always)]
pub fn find_shortest_distance<I: Isa>(isa: I, maze: MazeView) -> Option<usize> {
    assert!(supports_size(maze.size));
    match maze.size.height.div_ceil(ROW_GROUP) {
        1 => run_flood_fill::<I, 1>(isa, maze),
        2 => run_flood_fill::<I, 2>(isa, maze),
        3 => run_flood_fill::<I, 3>(isa, maze),
        4 => run_flood_fill::<I, 4>(isa, maze),
        5 => run_flood_fill::<I, 5>(isa, maze),
        6 => run_flood_fill::<I, 6>(isa, maze),
        7 => run_flood_fill::<I, 7>(isa, maze),
        _ => run_flood_fill::<I, 8>(isa, maze),
    }
}

#[inline(always)]
fn run_flood_fill<I: Isa, const N: usize>(isa: I, maze: MazeView) -> Option<usize> {
    let MazeView { start, goal, .. } = maze;
    let rows = &maze.rows()[..N * ROW_GROUP];
    let mut open = [isa.load_words([0; ROW_GROUP]); N];
    for (index, vector) in open.iter_mut().enumerate() {
        *vector = isa.load_words(from_fn(|element| rows[element * N + index]));
    }
    let mut words = [[0; ROW_GROUP]; N];
    let mut insert_bits = |row: usize, bits: u64| words[row % N][row / N] |= bits;
    insert_bits(goal.row, 2 << goal.column);
    // The waves need different colours. If the endpoints have the same colour, the start's wave
    // begins one step ahead: with the bits 0b101 in the start's row, and 0b010 above and below.
    let extra_step = u64::from(start.has_same_colour(goal));
    insert_bits(start.row, (0b010 + 3 * extra_step) << start.column);
    for row in [start.row.saturating_sub(1), (start.row + 1).min(maze.size.height - 1)] {
        insert_bits(row, (extra_step * u64::from(row != start.row)) << (start.column + 1));
    }
    let mut waves = open;
    for index in 0..N {
        waves[index] = isa.and(open[index], isa.load_words(words[index]));
    }

    // `distance` is the length of a route through an adjacent pair. It cannot be less than the
    // Manhattan distance, so the earlier steps need no test.
    let mut distance = start.manhattan_distance(goal);
    for _ in 0..(distance - 1) / 2 {
        waves = advance_waves(isa, waves, open);
    }
    while distance < maze.size.area() {
        let next = advance_waves(isa, waves, open);
        let mut overlap = isa.and(waves[0], next[0]);
        for index in 1..N {
            overlap = isa.or(overlap, isa.and(waves[index], next[index]));
        }
        if isa.has_set_bit(overlap) {
            return Some(distance);
        }
        waves = next;
        distance += 2;
    }
    None
}

/// Returns the `open` cells that are adjacent to a cell of `waves`.
#[inline(always)]
fn advance_waves<I: Isa, const N: usize>(
    isa: I,
    waves: [I::Vector; N],
    open: [I::Vector; N],
) -> [I::Vector; N] {
    let mut next = waves;
    for index in 0..N {
        let above = if index > 0 { waves[index - 1] } else { isa.shift_words_up(waves[N - 1]) };
        let below = if index + 1 < N { waves[index + 1] } else { isa.shift_words_down(waves[0]) };
        let neighbours = isa.or(isa.or(isa.or_adjacent_bits(waves[index]), above), below);
        next[index] = isa.and(neighbours, open[index]);
    }
    next
}
