//! Keeps the most recently built tiles of one maze.
//!
//! A tile is built when a walker first enters it, because a contour may pass only a few tiles. The
//! number of tiles is limited, so they stay in the processor's cache even for the largest maze.

use super::tile::Tile;
use super::tiling::{TILE_STEP, count_tiles, get_tile_size, is_single_tile, iter_lines};
use super::trail::Trail;
use crate::maze::{Cell, MazeView, ROW_GROUP};
use crate::simd::Isa;

/// The maximum number of tiles.
const CAPACITY: u8 = 24;

/// A built tile, and its position in the grid of tiles.
struct Entry {
    tile: Tile,
    position: Cell,
}

/// A ring buffer of tiles, and the trail of the tiles that it has evicted.
#[derive(Default)]
pub struct TileCache {
    entries: Vec<Entry>,
    /// The number of entries that belong to the current maze.
    valid_count: u8,
    /// The index of the entry that is built next.
    next_index: u8,
    /// For each tile of the maze, the index of its entry. As in a sparse set, a value counts only
    /// if that entry has the tile's position, so this table is never cleared.
    entry_indices: Vec<u8>,
    pub trail: Trail,
}

impl TileCache {
    /// Forgets all tiles, before the cache is used for another maze.
    pub fn clear(&mut self) {
        self.valid_count = 0;
        self.next_index = 0;
    }

    #[inline(always)]
    pub fn get_tile_mut(&mut self, index: u8) -> &mut Tile {
        &mut self.entries[usize::from(index)].tile
    }

    /// Returns the index of the tile at `position`, after building it if necessary.
    #[inline(always)]
    pub fn load_tile(&mut self, isa: impl Isa, maze: MazeView, position: Cell) -> u8 {
        let table_index = position.row * count_tiles(maze.size.width) + position.column;
        if table_index >= self.entry_indices.len() {
            self.entry_indices.resize(table_index + 1, 0);
        }
        let index = self.entry_indices[table_index];
        if index < self.valid_count && self.entries[usize::from(index)].position == position {
            return index;
        }

        let index = self.next_index;
        self.entry_indices[table_index] = index;
        self.next_index = (index + 1) % CAPACITY;
        if index < self.valid_count {
            self.flush_entry(isa, maze, index);
        } else {
            self.valid_count += 1;
        }
        if usize::from(index) == self.entries.len() {
            self.add_entry();
        }
        let entry = &mut self.entries[usize::from(index)];
        entry.position = position;
        copy_rows(maze, position, entry.tile.rows_mut());
        entry.tile.build_planes(isa, get_tile_size(maze.size, position));
        index
    }

    /// Not inlined, because the new tile would enlarge the caller's stack frame.
    #[cold]
    #[inline(never)]
    fn add_entry(&mut self) {
        self.entries.push(Entry { tile: Tile::EMPTY, position: Cell::default() });
    }

    /// Moves the trails of all cached tiles into [`Self::trail`].
    #[inline(always)]
    pub fn flush_trail(&mut self, isa: impl Isa, maze: MazeView) {
        for index in 0..self.valid_count {
            self.flush_entry(isa, maze, index);
        }
    }

    #[inline(always)]
    fn flush_entry(&mut self, isa: impl Isa, maze: MazeView, index: u8) {
        let Entry { tile, position } = &mut self.entries[usize::from(index)];
        let strip = self.trail.get_strip_mut(maze.size, position.column);
        let height = get_tile_size(maze.size, *position).height;
        tile.drain_trail(isa, height, &mut strip[position.row * TILE_STEP..]);
    }
}

/// Copies the rows of the tile at `position` to `rows[1..]`, followed by a row of wall.
#[inline(always)]
fn copy_rows(maze: MazeView, position: Cell, rows: &mut [u64; 64]) {
    let height = get_tile_size(maze.size, position).height;
    if is_single_tile(maze.size) {
        // A copy of fixed length is faster than one of the maze's length. The rows after the
        // padding do not matter, so they repeat the last group.
        let groups = maze.words.as_chunks::<ROW_GROUP>().0;
        for (index, target) in rows.as_chunks_mut().0.iter_mut().enumerate() {
            *target = groups[index.min(groups.len() - 1)];
        }
        // The last row may lie in an incomplete group.
        rows[height] = maze.words[height];
    } else {
        let first_row = position.row * TILE_STEP;
        let lines = iter_lines(maze, position.column, first_row..first_row + height);
        rows[1..].iter_mut().zip(lines).for_each(|(row, line)| *row = line);
    }
    rows[height + 1] = 0;
}
