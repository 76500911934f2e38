//! The shortest distance in a large maze, by Hadlock's algorithm: [BFS](crate::wall_follower::bfs)
//! by detours.
//!
//! Every move goes one cell nearer to the goal or one further from it, ignoring walls. A move away
//! is a *detour*. A route with `d` detours is `2d` moves longer than the Manhattan distance, so the
//! search visits the cells in order of their fewest detours:
//!
//! ```text
//! 1 1 1 1 1 1       the fewest detours to each cell;
//! S 0 0 # 1 E       E is 5 + 2 × 1 moves away
//! ```
//!
//! Cells with equal counts are visited depth-first, which heads straight for the goal. In an open
//! field, that visits a tenth of the cells that BFS would. It works on one *block* at a time: 8×8
//! cells in one word, a byte for each row.

#![expect(clippy::cast_possible_truncation, reason = "a side has a few thousand blocks at most")]

use crate::maze::{Cell, MazeView};

const LEFT_COLUMN: u64 = 0x0101_0101_0101_0101;
const RIGHT_COLUMN: u64 = LEFT_COLUMN << 7;

/// Some cells of the block at `row` and `column`.
#[derive(Clone, Copy)]
struct BlockCells {
    row: u32,
    column: u32,
    cells: u64,
}

/// Returns the minimum number of moves from the start to the goal, if the goal is reachable.
#[inline(always)]
pub fn find_shortest_distance(maze: MazeView) -> Option<usize> {
    let mut unvisited = split_into_blocks(maze);
    let blocks_per_row = maze.size.words_per_row() * 8;
    // As in the maze, column `c` is at `c + 1`. The first row of blocks is padding.
    let to_coordinates = |cell: Cell| (cell.row + 8, cell.column + 1);
    let to_block_cells = |(y, x): (usize, usize)| BlockCells {
        row: (y / 8) as u32,
        column: (x / 8) as u32,
        cells: 1 << (y % 8 * 8 + x % 8),
    };
    let (goal_y, goal_x) = to_coordinates(maze.goal);
    let goal = to_block_cells((goal_y, goal_x));
    let row_masks =
        make_side_masks(goal_y, unvisited.len() / blocks_per_row, |line| 0xFF << (8 * line));
    let column_masks = make_side_masks(goal_x, blocks_per_row, |line| LEFT_COLUMN << line);

    let mut current = vec![to_block_cells(to_coordinates(maze.start))];
    let mut next = Vec::new();
    let mut detour_count = 0;
    while !current.is_empty() {
        while let Some(BlockCells { row, column, cells }) = current.pop() {
            let index = row as usize * blocks_per_row + column as usize;
            let [above, below] = row_masks[row as usize];
            let [left, right] = column_masks[column as usize];
            // The cells that get nearer by moving up, down, left and right.
            let nearer = [below, above, right, left];
            let mut open = unvisited[index];
            let mut frontier = cells & open;
            if frontier == 0 {
                continue;
            }
            while frontier != 0 {
                open ^= frontier;
                frontier = shift_cells(nearer.map(|mask| mask & frontier)) & open;
            }
            let reached = std::mem::replace(&mut unvisited[index], open) ^ open;
            if (row, column) == (goal.row, goal.column) && reached & goal.cells != 0 {
                return Some(maze.start.manhattan_distance(maze.goal) + 2 * detour_count);
            }
            let further = shift_cells([reached; 4]) & open;
            if further != 0 {
                next.push(BlockCells { row, column, cells: further });
            }
            let neighbours = [
                (row - 1, column, index - blocks_per_row, reached << 56, below & 0xFF),
                (row + 1, column, index + blocks_per_row, reached >> 56, above >> 56),
                (row, column.wrapping_sub(1), index - 1, (reached & LEFT_COLUMN) << 7, right & 1),
                (row, column + 1, index + 1, (reached & RIGHT_COLUMN) >> 7, left & 0x80),
            ];
            for (row, column, index, cells, nearer_cells) in neighbours {
                if cells & unvisited[index] != 0 {
                    let stack = if nearer_cells != 0 { &mut current } else { &mut next };
                    stack.push(BlockCells { row, column, cells });
                }
            }
        }
        std::mem::swap(&mut current, &mut next);
        detour_count += 1;
    }
    None
}

/// Moves four sets of cells up, down, left and right within their block, and returns their union.
fn shift_cells([up, down, left, right]: [u64; 4]) -> u64 {
    up >> 8 | down << 8 | (left & !LEFT_COLUMN) >> 1 | (right & !RIGHT_COLUMN) << 1
}

/// For each of `block_count` blocks along one axis, returns the masks of its cells before and after
/// `goal_line`. `get_line_mask` gives the cells of one line in a block.
fn make_side_masks(
    goal_line: usize,
    block_count: usize,
    get_line_mask: fn(usize) -> u64,
) -> Vec<[u64; 2]> {
    let mut masks = vec![[u64::MAX, 0]; block_count];
    masks[goal_line / 8..].fill([0, u64::MAX]);
    masks[goal_line / 8] =
        [0..goal_line % 8, goal_line % 8 + 1..8].map(|lines| lines.map(get_line_mask).sum());
    masks
}

/// Returns the open cells as blocks, with a row of empty blocks above and below.
#[inline(always)]
fn split_into_blocks(maze: MazeView) -> Vec<u64> {
    let words_per_row = maze.size.words_per_row();
    let mut blocks = Vec::with_capacity(maze.words.len() + 16 * words_per_row);
    blocks.resize(8 * words_per_row, 0);
    for band in maze.rows().chunks_exact(8 * words_per_row) {
        for word_index in 0..words_per_row {
            let mut words: [u64; 8] =
                std::array::from_fn(|row| band[row * words_per_row + word_index]);
            crate::simd::transpose_bytes(&mut words);
            blocks.extend(words);
        }
    }
    blocks.resize(blocks.len() + 8 * words_per_row, 0);
    blocks
}
