//! Covers a maze with square tiles, whose lines each fit in one word.
//!
//! A maze of up to 62×62 cells is one tile. In a larger maze, adjacent tiles overlap. Each cell is
//! *owned* by one tile, in which it is at least [`MARGIN`] cells from the border. A contour that
//! zigzags along the boundary between two tiles therefore rarely has to change its tile.
//!
//! ```text
//! column   0         52  57  62        109 114
//! tile 0   ├─── owned ───┼───┤
//! tile 1             ├───┼─── owned ───┼───┤
//! ```

use crate::maze::{Cell, MazeView, Size};
use std::ops::Range;

/// A line of a tile has a padding bit at each end, as a row of a [`MazeView`] does.
const TILE_SIDE: usize = 62;
/// A larger margin gives fewer changes of tile, but more tiles to build.
const MARGIN: usize = 5;
/// The distance between the first cells of two adjacent tiles.
pub const TILE_STEP: usize = TILE_SIDE - 2 * MARGIN;

/// Counts the tiles along a side of `side` cells.
pub fn count_tiles(side: usize) -> usize {
    side.saturating_sub(TILE_SIDE).div_ceil(TILE_STEP) + 1
}

pub fn is_single_tile(size: Size) -> bool {
    size.longest_side() <= TILE_SIDE
}

/// Returns the size of the tile at `position`. The last tile of a row or column may be smaller.
pub fn get_tile_size(size: Size, position: Cell) -> Size {
    Size {
        width: TILE_SIDE.min(size.width - position.column * TILE_STEP),
        height: TILE_SIDE.min(size.height - position.row * TILE_STEP),
    }
}

/// Returns the position in the grid of tiles of the tile that owns `cell`.
pub fn find_owner(size: Size, cell: Cell) -> Cell {
    if is_single_tile(size) {
        return Cell::default();
    }
    let find_index =
        |index: usize, side| (index.saturating_sub(MARGIN) / TILE_STEP).min(count_tiles(side) - 1);
    Cell { row: find_index(cell.row, size.height), column: find_index(cell.column, size.width) }
}

/// Returns the bits of a line for the cells that the tiles in `tile_column` own.
pub fn get_owned_mask(size: Size, tile_column: usize) -> u64 {
    let start = if tile_column == 0 { 0 } else { MARGIN };
    let is_last = tile_column + 1 == count_tiles(size.width);
    let end = if is_last { TILE_SIDE } else { MARGIN + TILE_STEP };
    (2 << end) - (2 << start)
}

/// Iterates over `rows` of the tiles in `tile_column`. A tile's column `c` is bit `c + 1`.
#[inline(always)]
pub fn iter_lines(
    maze: MazeView,
    tile_column: usize,
    rows: Range<usize>,
) -> impl Iterator<Item = u64> {
    const CELL_BITS: u64 = (2 << TILE_SIDE) - 2;
    let words_per_row = maze.size.words_per_row();
    let first_bit = tile_column * TILE_STEP;
    let shift = first_bit % 64;
    rows.map(move |row| {
        // After the last word of a row comes the next row. The padding between them stops a walker.
        let index = (row + 1) * words_per_row + first_bit / 64;
        let high = maze.words[index + 1];
        (maze.words[index] >> shift | high << 1 << (63 - shift)) & CELL_BITS
    })
}
