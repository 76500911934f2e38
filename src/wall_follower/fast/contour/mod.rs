//! The [hand rule](crate::wall_follower::hand), a whole straight wall at a time.
//!
//! A walker's left hand follows a *contour*: a closed line of the cell edges between wall and open
//! cells. The contour alternates between horizontal and vertical *segments*. With the maze as rows
//! of bits, one count of trailing zeros gives the length of a segment, and one bit gives the turn.
//!
//! The length of the walk follows from the contour. From one edge to the next, the walker makes one
//! move if the contour goes straight, two if it turns left, and none if it turns right:
//!
//! ```text
//!    straight         left turn          right turn
//!   ┄───┬───┄        ┄───┘ 2            ┄───┐
//!     0   1            0   1              0 │          0, 1, 2: the walker's cells
//! ```
//!
//! So a segment of `n` edges takes `n - 1` moves, and 2 more if it ends in a left turn.
//!
//! S and E each have an *outer edge*, which faces the outside of the maze. Those two edges cut the
//! outer contour into two *arcs*. The arc from S to E is the left-hand walk. The arc from E to S is
//! the right-hand walk in reverse, so the same code gives both. If E has several open neighbours,
//! an arc may pass it several times: the left-hand walk ends at the first visit, and the reversed
//! right-hand walk starts at the last.
//!
//! [`edge`] is the plain form of a contour. The [`tiling`] divides a maze of any size into [`tile`]s
//! of bit planes, which a [`cache`] builds on demand. A [`tracer`] follows one arc through them, and
//! records its [`trail`], which often shows the shortest route too. Each segment depends on the
//! previous one, so several tracers advance in turn, and the processor overlaps their latencies.

mod cache;
mod edge;
mod tile;
mod tiling;
mod tracer;
mod trail;

use crate::maze::Batch;
use crate::simd::Isa;
use crate::wall_follower::Hand;
use cache::TileCache;
use std::cell::RefCell;
use tiling::is_single_tile;
use tracer::{Arc, Tracer, TracerState};
use trail::Trail;

/// The state of more tracers would not fit in the registers of x86-64.
const TRACER_COUNT: usize = 3;
/// If one walk has fewer squares, a search for the shortest route is faster than the trails.
/// This also excludes an arc without edges, whose trail would miss S and E.
pub const MIN_TRAIL_SQUARES: usize = 48;

thread_local! {
    /// The caches of finished tracers. Allocating them for each batch would cause page faults.
    static SPARE_CACHES: RefCell<Vec<TileCache>> = const { RefCell::new(Vec::new()) };
}

/// The number of squares that each route visits, including S, E and repeats.
#[derive(Clone, Copy, Default)]
pub struct SquareCounts {
    /// For each [`Hand`]. The values are 0 if the goal is unreachable.
    pub walks: [usize; 2],
    /// For a shortest route, if the trails show it.
    pub shortest: Option<usize>,
}

/// Counts the squares for each maze of `batch`.
#[inline(always)]
pub fn count_squares(isa: impl Isa, batch: &Batch) -> Vec<SquareCounts> {
    let mut scheduler = Scheduler::new(batch);
    let mut tracers = Vec::with_capacity(TRACER_COUNT);
    loop {
        // Starts a tracer if there are too few, and otherwise advances them until one stops.
        let (index, mut state) = if tracers.len() < TRACER_COUNT
            && let Some(arc) = scheduler.take_arc()
        {
            let mut cache = SPARE_CACHES.with_borrow_mut(Vec::pop).unwrap_or_default();
            cache.clear();
            tracers.push(Tracer::new(arc, cache));
            (tracers.len() - 1, None)
        } else {
            let index = match tracers.len() {
                0 => return scheduler.counts,
                1 => advance_tracers::<1>(&mut tracers),
                2 => advance_tracers::<2>(&mut tracers),
                _ => advance_tracers::<TRACER_COUNT>(&mut tracers),
            };
            (index, Some(tracers[index].resume(isa)))
        };
        // An arc along the edge of its maze may finish without entering a tile.
        let tracer = &mut tracers[index];
        loop {
            match state {
                None => state = Some(tracer.start_arc(isa)),
                Some(TracerState::InTile) => break,
                Some(end_state) => {
                    if let TracerState::Finished(square_count) = end_state {
                        scheduler.finish_arc(isa, tracer, square_count);
                    }
                    if !scheduler.assign_next_arc(tracer) {
                        let cache = tracers.swap_remove(index).cache;
                        break SPARE_CACHES.with_borrow_mut(|caches| caches.push(cache));
                    }
                    state = None;
                }
            }
        }
    }
}

/// Advances all `N` tracers until one cannot move in its tile, and returns its index.
#[inline(always)]
fn advance_tracers<const N: usize>(tracers: &mut [Tracer]) -> usize {
    let tracers: &mut [Tracer; N] = tracers.as_mut_array().expect("there are N tracers");
    let states = tracers.each_mut().map(Tracer::get_tile_and_walker);
    // The copies stay in registers.
    let mut walkers = states.each_ref().map(|(_, walker)| walker.with_bounded_line());
    let stopped_index = 'advance: loop {
        for index in 0..N {
            let (tile, walker) = (&mut *states[index].0, &mut walkers[index]);
            let has_moved = if N < TRACER_COUNT {
                tile.try_advance_twice::<true>(walker)
            } else {
                tile.try_advance_twice::<false>(walker)
            };
            if !has_moved {
                break 'advance index;
            }
        }
    };
    for index in 0..N {
        *states[index].1 = walkers[index];
    }
    stopped_index
}

/// Assigns the arcs of a batch to tracers, and collects their results.
///
/// One tracer follows both arcs of a single tile, so that the tile is built only once. The arcs of
/// a larger maze go to different tracers, because the batch may have no other maze.
struct Scheduler<'a> {
    batch: &'a Batch,
    counts: Vec<SquareCounts>,
    next_maze_index: usize,
    /// The second arc of the latest maze, if it needs its own tracer.
    pending_arc: Option<Arc<'a>>,
    /// For each maze, the trail of the arc that has finished first.
    finished_trails: Vec<Option<Trail>>,
    spare_trails: Vec<Trail>,
}

impl<'a> Scheduler<'a> {
    fn new(batch: &'a Batch) -> Self {
        Self {
            batch,
            counts: vec![SquareCounts::default(); batch.len()],
            next_maze_index: 0,
            pending_arc: None,
            finished_trails: Vec::from_fn(batch.len(), |_| None),
            spare_trails: Vec::new(),
        }
    }

    /// Returns an arc that has no tracer yet.
    #[inline(always)]
    fn take_arc(&mut self) -> Option<Arc<'a>> {
        if self.pending_arc.is_some() || self.next_maze_index == self.batch.len() {
            return self.pending_arc.take();
        }
        let arc = Arc::new(self.next_maze_index, self.batch.get_case(self.next_maze_index).maze);
        self.next_maze_index += 1;
        if !is_single_tile(arc.maze.size) {
            self.pending_arc.insert(arc).switch_to_right_hand();
        }
        Some(arc)
    }

    /// Gives `tracer` its next arc. Returns false if none is left.
    #[inline(always)]
    fn assign_next_arc(&mut self, tracer: &mut Tracer<'a>) -> bool {
        if tracer.arc.hand == Hand::Left && is_single_tile(tracer.arc.maze.size) {
            tracer.arc.switch_to_right_hand();
        } else if let Some(arc) = self.take_arc() {
            tracer.arc = arc;
            tracer.cache.clear();
        } else {
            return false;
        }
        true
    }

    #[inline(always)]
    fn finish_arc(&mut self, isa: impl Isa, tracer: &mut Tracer, square_count: usize) {
        let Tracer { arc, cache, .. } = tracer;
        let counts = &mut self.counts[arc.maze_index];
        let other_count = counts.walks[arc.hand.opposite() as usize];
        counts.walks[arc.hand as usize] = square_count;
        let finished_trail = &mut self.finished_trails[arc.maze_index];
        if other_count == 0 {
            if square_count >= MIN_TRAIL_SQUARES {
                cache.flush_trail(isa, arc.maze);
                let spare_trail = self.spare_trails.pop().unwrap_or_default();
                *finished_trail = Some(std::mem::replace(&mut cache.trail, spare_trail));
            }
        } else if let Some(mut other_trail) = finished_trail.take() {
            // Shorter walks nearly always enclose a loop, so examining their trails would be wasted.
            let may_be_loop_free = 2 * (square_count + other_count) >= arc.maze.size.area();
            if may_be_loop_free && square_count >= MIN_TRAIL_SQUARES {
                cache.flush_trail(isa, arc.maze);
                let trails = [&mut cache.trail, &mut other_trail];
                counts.shortest = trail::count_shared_squares(arc.maze, arc.ends, trails);
            }
            self.spare_trails.push(other_trail);
        }
    }
}
