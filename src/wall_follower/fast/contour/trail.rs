//! Finds the shortest route without a search, if the two arcs enclose no loop.
//!
//! Every route runs between the two arcs, so it must pass each cell that touches both:
//!
//! ```text
//! # l # # #       B: touches both arcs
//! B B B B B       l, r: touches one arc
//! # # # r #
//! ```
//!
//! Such cells all lie on one shortest route, so they form `cells - adjacent pairs` separate paths.
//! If there is only one path, it is the route.
//!
//! A trail records only the horizontal edges of an arc. A vertical segment starts and ends where a
//! horizontal one does, so a running XOR of those ends, from the top down, gives the vertical edges.

use super::edge::ContourEdge;
use super::tile::LINE_GROUP;
use super::tiling::{TILE_STEP, count_tiles, find_owner, get_owned_mask, iter_lines};
use crate::maze::{Cell, Direction, MazeView, Size};

/// The horizontal edges of one arc. Each column of tiles has a *strip*, whose word `r + 1` is the
/// line above row `r`. An edge has the same bit as the cell below it has in a line of the tile.
#[derive(Default)]
pub struct Trail {
    words: Vec<u64>,
}

/// Returns the number of words in a strip. A tile writes whole groups of lines, so there is padding.
fn get_strip_len(size: Size) -> usize {
    size.height + 1 + LINE_GROUP
}

impl Trail {
    pub fn clear(&mut self) {
        self.words.clear();
    }

    /// The words are allocated on the first call, because many trails are never used.
    #[inline(always)]
    pub fn get_strip_mut(&mut self, size: Size, tile_column: usize) -> &mut [u64] {
        let strip_len = get_strip_len(size);
        if self.words.is_empty() {
            let word_count = strip_len * count_tiles(size.width);
            if word_count > self.words.capacity() {
                // Unlike `resize`, this does not touch the pages of a large maze.
                self.words = vec![0; word_count];
            }
            self.words.resize(word_count, 0);
        }
        &mut self.words[tile_column * strip_len..][..strip_len]
    }

    /// Records `edge`, if it is horizontal.
    pub fn add_edge(&mut self, size: Size, edge: ContourEdge) {
        if edge.heading.is_horizontal() {
            let tile_column = find_owner(size, edge.cell).column;
            let line = edge.cell.row + 1 + usize::from(edge.heading == Direction::Left);
            self.get_strip_mut(size, tile_column)[line] |=
                2 << (edge.cell.column - tile_column * TILE_STEP);
        }
    }

    /// Copies the edges in the overlap of two strips into both.
    fn merge_strips(&mut self, size: Size) {
        let mut strips = self.words.chunks_exact_mut(get_strip_len(size));
        let Some(mut previous) = strips.next() else { return };
        for strip in strips {
            for (left, right) in previous.iter_mut().zip(&mut *strip) {
                (*left, *right) = (*left | *right << TILE_STEP, *right | *left >> TILE_STEP);
            }
            previous = strip;
        }
    }

    /// Extends the arc from its end at `vertex` of `edge` to the outside of the maze, so that the
    /// running XOR needs no special case. Word 0 of a strip holds the vertical edges above the maze.
    fn extend_outwards(&mut self, size: Size, edge: ContourEdge, vertex: Cell) {
        for tile_column in 0..count_tiles(size.width) {
            let (line, bit) = match edge.heading {
                Direction::Right => (0, vertex.column + 1),
                Direction::Up => (vertex.row + 1, 0),
                Direction::Down => (vertex.row + 1, size.width + 1),
                Direction::Left => return,
            };
            if let Some(shift @ ..64) = bit.checked_sub(tile_column * TILE_STEP) {
                self.get_strip_mut(size, tile_column)[line] ^= 1 << shift;
            }
        }
    }
}

/// Returns the number of squares on a shortest route, if the `trails` of both arcs show it.
/// `outer_edges` are those of the start and the goal.
#[inline(always)]
pub fn count_shared_squares(
    maze: MazeView,
    outer_edges: [ContourEdge; 2],
    mut trails: [&mut Trail; 2],
) -> Option<usize> {
    let size = maze.size;
    for (index, trail) in trails.iter_mut().enumerate() {
        trail.merge_strips(size);
        let [first_edge, last_edge] = [outer_edges[index], outer_edges[1 - index]];
        trail.extend_outwards(size, first_edge, first_edge.get_vertices()[1]);
        trail.extend_outwards(size, last_edge, last_edge.get_vertices()[0]);
    }
    let mut cell_count = 0;
    let mut pair_count = 0;
    for tile_column in 0..count_tiles(size.width) {
        let owned = get_owned_mask(size, tile_column);
        let [left_strip, right_strip] =
            trails.each_mut().map(|trail| &*trail.get_strip_mut(size, tile_column));
        let mut vertical_edges = [left_strip[0], right_strip[0]];
        let mut shared_above = 0;
        let lines = left_strip[1..].array_windows().zip(right_strip[1..].array_windows());
        for (open, (left_lines, right_lines)) in
            iter_lines(maze, tile_column, 0..size.height).zip(lines)
        {
            let mut shared = open;
            for (vertical, [above, below]) in
                vertical_edges.iter_mut().zip([left_lines, right_lines])
            {
                *vertical ^= above ^ above << 1;
                let horizontal = above | below;
                let vertices = *vertical | horizontal | horizontal << 1;
                shared &= vertices | vertices >> 1;
            }
            let owned_shared = shared & owned;
            cell_count += owned_shared.count_ones();
            pair_count += (owned_shared & shared >> 1).count_ones()
                + (owned_shared & shared_above).count_ones();
            shared_above = shared;
        }
    }
    (cell_count == pair_count + 1).then_some(cell_count as usize)
}
