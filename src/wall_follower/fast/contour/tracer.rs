//! Follows one arc of a contour from tile to tile.
//!
//! Inside a tile, a [`Walker`] advances by whole segments. It cannot move along the outermost cells
//! of the tile, and then [`Tracer::resume`] takes over. At the boundary between two tiles, it moves
//! the walker to the next tile. At the edge of the maze, where S and E are, it follows the contour
//! one cell at a time. So the inner loop needs no test for either.

use super::cache::TileCache;
use super::edge::{ContourEdge, pack_cell};
use super::tile::{HORIZONTAL, Tile, VERTICAL, Walker};
use super::tiling::{TILE_STEP, find_owner};
use crate::maze::{Cell, MazeView, Turn};
use crate::simd::Isa;
use crate::wall_follower::Hand;
use std::hint::select_unpredictable;

/// Why a tracer has stopped following the contour cell by cell.
#[derive(Clone, Copy)]
pub enum TracerState {
    /// The walker is in a tile, at the start of a horizontal segment.
    InTile,
    /// The arc is complete. The value is the number of squares on its walk.
    Finished(usize),
    /// The contour has returned to the start of the arc.
    Unreachable,
}

/// One arc of one maze.
#[derive(Clone, Copy)]
pub struct Arc<'a> {
    pub maze_index: usize,
    pub maze: MazeView<'a>,
    /// The hand whose walk this arc gives.
    pub hand: Hand,
    /// The outer edges before and after the arc.
    pub ends: [ContourEdge; 2],
}

impl<'a> Arc<'a> {
    /// Creates the arc from the start to the goal.
    #[inline(always)]
    pub fn new(maze_index: usize, maze: MazeView<'a>) -> Self {
        let ends = [
            ContourEdge::new_outer(maze.size, maze.start),
            ContourEdge::new_outer(maze.size, maze.goal),
        ];
        Self { maze_index, maze, hand: Hand::Left, ends }
    }

    /// Makes this the arc from the goal back to the start.
    #[inline(always)]
    pub fn switch_to_right_hand(&mut self) {
        self.hand = Hand::Right;
        self.ends.swap(0, 1);
    }
}

/// The progress along one arc.
pub struct Tracer<'a> {
    pub arc: Arc<'a>,
    pub cache: TileCache,
    walker: Walker,
    /// The index in `cache` of the walker's tile.
    tile_index: u8,
    /// The first cell of the walker's tile.
    tile_origin: Cell,
    /// The move count at the first visit of the goal, or `usize::MAX` before that.
    first_goal_visit: usize,
    /// The move count at the latest visit of the goal. An arc from the goal starts with a visit.
    last_goal_visit: usize,
}

impl<'a> Tracer<'a> {
    pub fn new(arc: Arc<'a>, cache: TileCache) -> Self {
        Self {
            arc,
            cache,
            walker: Walker::default(),
            tile_index: 0,
            tile_origin: Cell::default(),
            first_goal_visit: usize::MAX,
            last_goal_visit: 0,
        }
    }

    #[inline(always)]
    pub fn get_tile_and_walker(&mut self) -> (&mut Tile, &mut Walker) {
        (self.cache.get_tile_mut(self.tile_index), &mut self.walker)
    }

    /// Starts at the beginning of [`Self::arc`].
    #[inline(always)]
    pub fn start_arc(&mut self, isa: impl Isa) -> TracerState {
        self.first_goal_visit = usize::MAX;
        self.last_goal_visit = 0;
        self.cache.trail.clear();
        let (edge, move_count) = self.arc.ends[0].find_next(self.arc.maze);
        self.follow_contour(isa, edge, move_count)
    }

    /// Continues the arc after [`Tile::try_advance_twice`] has failed.
    #[inline(always)]
    pub fn resume(&mut self, isa: impl Isa) -> TracerState {
        let (tile, walker) = self.get_tile_and_walker();
        let axis = if tile.try_advance::<HORIZONTAL, true>(walker) { VERTICAL } else { HORIZONTAL };
        let (Cell { row, column }, mut heading) = self.walker.to_cell_and_heading(axis);
        let cell =
            Cell { row: self.tile_origin.row + row, column: self.tile_origin.column + column };
        // A tile treats the cells outside it as wall. This undoes a right turn at such a false wall.
        if self.arc.maze.is_open(cell.step(heading.rotate(Turn::Left))) {
            heading = heading.rotate(Turn::Left);
        }
        self.follow_contour(isa, ContourEdge { cell, heading }, self.walker.move_count)
    }

    /// Follows the contour from `edge` until it leaves the edge of the maze, or the arc ends.
    #[inline(always)]
    fn follow_contour(
        &mut self,
        isa: impl Isa,
        mut edge: ContourEdge,
        mut move_count: usize,
    ) -> TracerState {
        let Arc { maze, hand, ends: [first_edge, last_edge], .. } = self.arc;
        loop {
            // A left turn passes through a cell without following any of its edges, so the previous
            // cell is tested too.
            let previous_cell = edge.cell.step(edge.heading.opposite());
            let is_past_goal = pack_cell(previous_cell) == pack_cell(maze.goal);
            let is_visit = is_past_goal | (pack_cell(edge.cell) == pack_cell(maze.goal));
            let visit = select_unpredictable(
                is_visit,
                move_count.wrapping_sub(usize::from(is_past_goal)),
                usize::MAX,
            );
            self.first_goal_visit = self.first_goal_visit.min(visit);
            self.last_goal_visit = select_unpredictable(is_visit, visit, self.last_goal_visit);

            if edge == last_edge {
                let since_goal = move_count - self.last_goal_visit;
                let walk_moves =
                    select_unpredictable(hand == Hand::Left, self.first_goal_visit, since_goal);
                return TracerState::Finished(walk_moves + 1);
            } else if !edge.is_along_maze_edge(maze.size) {
                self.enter_tile(isa, edge, move_count);
                return TracerState::InTile;
            } else if edge == first_edge {
                return TracerState::Unreachable;
            }
            self.cache.trail.add_edge(maze.size, edge);
            let (next_edge, added_moves) = edge.find_next(maze);
            edge = next_edge;
            move_count += added_moves;
        }
    }

    /// Puts the walker at `edge`, in the tile that owns its cell.
    #[inline(always)]
    fn enter_tile(&mut self, isa: impl Isa, edge: ContourEdge, move_count: usize) {
        let position = find_owner(self.arc.maze.size, edge.cell);
        self.tile_index = self.cache.load_tile(isa, self.arc.maze, position);
        let origin = Cell { row: position.row * TILE_STEP, column: position.column * TILE_STEP };
        let cell =
            Cell { row: edge.cell.row - origin.row, column: edge.cell.column - origin.column };
        self.tile_origin = origin;
        self.walker = Walker::new(cell, edge.heading, move_count);
        if !edge.heading.is_horizontal() {
            let (tile, walker) = self.get_tile_and_walker();
            tile.try_advance::<VERTICAL, true>(walker);
        }
    }
}
