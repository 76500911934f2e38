//! The bit planes of one tile, and the step from one corner of a contour to the next.
//!
//! The tile is stored once for each heading, so that the walker always moves towards higher bits.
//! A *line* is one of the grid lines between the cells, and a *position* is a vertex on it. For the
//! headings left and up, both coordinates are reversed, which gives the values from 64 on:
//!
//! | heading at vertex (`x`, `y`) | axis | line | position |
//! |---|---|---|---|
//! | right | horizontal | `y` | `x` |
//! | left | horizontal | `127 - y` | `127 - x` |
//! | down | vertical | `x` | `y` |
//! | up | vertical | `127 - x` | `127 - y` |
//!
//! So every turn exchanges the line and the position, and half of the turns also invert their 7
//! bits. For a walker that heads right from position 2, with the lowest bit shown first:
//!
//! ```text
//! left of the line    # # # # # . #
//! right of the line   # # . . . . .
//! stops               1 1 0 0 0 1 0     3 zeros from bit 2, so the segment ends at position 5
//! open                0 0 1 1 1 1 1     bit 5 is set, so the wall has ended: a left turn
//! ```

#![expect(clippy::cast_possible_truncation, reason = "a shift uses only the low 6 bits")]

use crate::maze::{Cell, Direction, Size};
use crate::simd::{Isa, WORDS};
use std::array::from_fn;
use std::hint::select_unpredictable;

/// The index of the plane for the headings right and left.
pub const HORIZONTAL: usize = 0;
/// The index of the plane for the headings down and up.
pub const VERTICAL: usize = 1;
/// Planes are built in groups of this many lines, which the compiler vectorises.
pub const LINE_GROUP: usize = WORDS;
const LINE_COUNT: usize = 128;
/// Line 0 needs a word of cells before it. A whole group keeps the other groups aligned.
const OPEN_OFFSET: usize = LINE_GROUP;

type Group = [u64; LINE_GROUP];

/// A part of a maze, in the form that a [`Walker`] reads. Its first cell has the vertex (1, 1).
#[repr(C, align(64))]
pub struct Tile {
    /// For each line, the positions at which a segment ends. The word is 0 if a walker on that line
    /// is in the outermost cells of the tile.
    stops: [[u64; LINE_COUNT]; 2],
    /// Word `OPEN_OFFSET + i` holds the open cells between lines `i` and `i + 1`.
    open: [[u64; OPEN_OFFSET + LINE_COUNT]; 2],
    /// For each horizontal line, the edges that a walker has followed.
    trail: [u64; LINE_COUNT],
}

/// The start of a segment.
#[derive(Clone, Copy, Default)]
pub struct Walker {
    line: usize,
    /// Only the low 7 bits are significant.
    position: usize,
    /// The number of moves that the hand rule has made so far.
    pub move_count: usize,
}

impl Walker {
    /// Creates the walker that is in `cell` of a tile, and has a wall on the left of `heading`.
    #[inline(always)]
    pub fn new(cell: Cell, heading: Direction, move_count: usize) -> Self {
        let is_reversed = matches!(heading, Direction::Left | Direction::Up);
        let x = reverse_index_if(is_reversed, cell.column + 1);
        let y = reverse_index_if(is_reversed, cell.row + 1);
        let (line, position) = select_unpredictable(heading.is_horizontal(), (y, x), (x + 1, y));
        Self { line, position, move_count }
    }

    /// Returns an equal walker. The compiler then knows the range of its line, and omits a bounds
    /// check from the inner loop.
    pub fn with_bounded_line(self) -> Self {
        Self { line: self.line % LINE_COUNT, ..self }
    }

    /// The inverse of [`Self::new`], for a walker that moves along `axis`.
    #[inline(always)]
    pub fn to_cell_and_heading(self, axis: usize) -> (Cell, Direction) {
        let is_reversed = self.line >= LINE_COUNT / 2;
        let across = reverse_index_if(is_reversed, self.line - axis) - 1;
        let along = reverse_index_if(is_reversed, self.position % LINE_COUNT) - 1;
        let (row, column) =
            select_unpredictable(axis == HORIZONTAL, (across, along), (along, across));
        // `Direction::ALL` is clockwise from up.
        let heading = Direction::ALL[(1 + axis + 2 * usize::from(is_reversed)) % 4];
        (Cell { row, column }, heading)
    }
}

impl Tile {
    pub const EMPTY: Self = Self {
        stops: [[0; LINE_COUNT]; 2],
        open: [[0; OPEN_OFFSET + LINE_COUNT]; 2],
        trail: [0; LINE_COUNT],
    };

    /// Returns the input of [`Self::build_planes`]: the tile's rows, in the layout of a maze.
    #[inline(always)]
    pub fn rows_mut(&mut self) -> &mut [u64; 64] {
        self.open[HORIZONTAL][OPEN_OFFSET..].first_chunk_mut().expect("a plane has 128 lines")
    }

    /// Builds the planes for `size` cells, and clears the trail. A walker never passes the padding
    /// around the cells, so the bits beyond it may have any value.
    #[inline(always)]
    pub fn build_planes(&mut self, isa: impl Isa, size: Size) {
        // One count for both axes causes fewer branch mispredictions than one for each.
        let first_lines = iter_group_starts(size.longest_side());
        let [rows, columns] = &mut self.open;
        let rows = rows[OPEN_OFFSET..].first_chunk().expect("a plane has 128 lines");
        isa.transpose_bits(
            rows,
            &mut columns[OPEN_OFFSET..].as_chunks_mut().0[..first_lines.len()],
        );
        for first in first_lines.clone() {
            for open in &mut self.open {
                let reversed = reverse_group(isa, get_group(open, OPEN_OFFSET + first));
                let last = first + LINE_GROUP - 1;
                *get_group_mut(open, OPEN_OFFSET + reverse_index_if(true, last)) = reversed;
            }
        }
        for forward_first in first_lines {
            for first in [forward_first, LINE_COUNT - LINE_GROUP - forward_first] {
                for axis in [HORIZONTAL, VERTICAL] {
                    let before = get_group(&self.open[axis], OPEN_OFFSET + first - 1);
                    let after = get_group(&self.open[axis], OPEN_OFFSET + first);
                    let (left, right) =
                        if axis == HORIZONTAL { (before, after) } else { (after, before) };
                    *get_group_mut(&mut self.stops[axis], first) =
                        from_fn(|line| left[line] | !right[line]);
                }
                *get_group_mut(&mut self.trail, first) = [0; LINE_GROUP];
            }
        }
        for (axis, side) in [(HORIZONTAL, size.height), (VERTICAL, size.width)] {
            for index in [1, side, reverse_index_if(true, 1), reverse_index_if(true, side)] {
                self.stops[axis][(index + axis) % LINE_COUNT] = 0;
            }
        }
    }

    /// Moves `walker` to the end of its segment on `AXIS`, and turns it. Returns false, with no
    /// change, if it moves along the outermost cells of the tile.
    ///
    /// With `LOW_LATENCY`, the turn does not wait for the segment's length. That needs more
    /// instructions, so it is faster only if there are too few walkers to keep the processor busy.
    #[inline(always)]
    pub fn try_advance<const AXIS: usize, const LOW_LATENCY: bool>(
        &mut self,
        walker: &mut Walker,
    ) -> bool {
        let Walker { line, position, move_count } = walker.with_bounded_line();
        let stops = self.stops[AXIS][line].wrapping_shr(position as u32);
        let Some(length) = stops.lowest_one() else { return false };
        let end = position.wrapping_add(length as usize);
        let open = self.open[AXIS][OPEN_OFFSET + line - AXIS];
        // A left turn inverts the coordinates on the horizontal axis, and a right turn on the other.
        let left_turn_count;
        if LOW_LATENCY {
            let turns_left = open.wrapping_shr(position as u32) & stops.isolate_lowest_one() != 0;
            let inversion =
                select_unpredictable(turns_left == (AXIS == HORIZONTAL), LINE_COUNT - 1, 0);
            left_turn_count = usize::from(turns_left);
            (walker.line, walker.position) = ((end % LINE_COUNT) ^ inversion, line ^ inversion);
        } else {
            left_turn_count = (open.wrapping_shr(end as u32) & 1) as usize;
            let inversion = if AXIS == HORIZONTAL {
                left_turn_count.wrapping_neg()
            } else {
                left_turn_count.wrapping_sub(1)
            };
            (walker.line, walker.position) = ((end ^ inversion) % LINE_COUNT, line ^ inversion);
        }
        walker.move_count = move_count + length as usize + 2 * left_turn_count - 1;
        if AXIS == HORIZONTAL {
            self.trail[line] |= (!stops & (stops - 1)).wrapping_shl(position as u32);
        }
        true
    }

    /// Moves `walker` along a horizontal and then a vertical segment. Returns false, without moving
    /// it, if either is impossible.
    #[inline(always)]
    pub fn try_advance_twice<const LOW_LATENCY: bool>(&mut self, walker: &mut Walker) -> bool {
        let mut next = *walker;
        let has_moved = self.try_advance::<HORIZONTAL, LOW_LATENCY>(&mut next)
            && self.try_advance::<VERTICAL, LOW_LATENCY>(&mut next);
        if has_moved {
            *walker = next;
        }
        has_moved
    }

    /// Adds the trail of a tile with `height` rows to `lines`, and clears it.
    #[inline(always)]
    pub fn drain_trail(&mut self, isa: impl Isa, height: usize, lines: &mut [u64]) {
        for first in iter_group_starts(height) {
            let forward = std::mem::take(get_group_mut(&mut self.trail, first));
            let reversed =
                std::mem::take(get_group_mut(&mut self.trail, LINE_COUNT - LINE_GROUP - first));
            let reversed = reverse_group(isa, reversed);
            let target = get_group_mut(lines, first);
            *target = from_fn(|line| target[line] | forward[line] | reversed[line]);
        }
    }
}

/// Converts between the forward and the reversed index of a cell. The cell between vertices `v` and
/// `v + 1` has index `v`, so its reversed index is `127 - (v + 1)`.
fn reverse_index_if(is_reversed: bool, index: usize) -> usize {
    select_unpredictable(is_reversed, (LINE_COUNT - 2).wrapping_sub(index), index)
}

/// Reverses the order of the words, and moves bit `i` of each to bit `62 - i`, which is the reversed
/// index of its cell modulo 64.
#[inline(always)]
fn reverse_group(isa: impl Isa, words: Group) -> Group {
    let reversed = isa.reverse_bits(words);
    from_fn(|line| reversed[line] >> 1)
}

/// Iterates over the first line of each group that covers `side` cells and their padding.
#[inline(always)]
fn iter_group_starts(side: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
    (0..(side + 2).div_ceil(LINE_GROUP).min(64 / LINE_GROUP)).map(|group| group * LINE_GROUP)
}

#[inline(always)]
fn get_group(words: &[u64], first: usize) -> Group {
    *words[first..].first_chunk().expect("the group is complete")
}

#[inline(always)]
fn get_group_mut(words: &mut [u64], first: usize) -> &mut Group {
    words[first..].first_chunk_mut().expect("the group is complete")
}
