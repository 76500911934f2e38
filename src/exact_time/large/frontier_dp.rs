//! Frontier DP: one *sweep* processes the cells in order, and keeps every configuration in which a
//! walk can cross the *frontier*, the edges between the processed cells and the rest.
//!
//! Within the processed cells a walk is a set of disjoint *path fragments*. Its possible
//! completions depend only on which frontier edges the fragments use, and on how these are paired:
//!
//! ```text
//!   S─┐  ┌────┐               edge 1 leads to an endpoint of the walk,
//! ┄┄┄┄│┄┄│┄┄┄┄│┄┄ frontier    edges 2 and 4 lead to each other,
//!     1  2  3 4               and edge 3 is not used
//! ```
//!
//! Partial walks with the same configuration are one *state*, which holds the set of their lengths.
//! The states after each step are a *layer*. A length is pruned when the [`Prices`] show that the
//! unprocessed cells cannot supply the remaining moves. Near the maximum length, that prunes almost
//! every state.
//!
//! A sweep can answer NO only if it is *exact*: it has kept every state. If a layer exceeds
//! `max_exact_states`, the sweep continues as a beam search: it keeps only the `beam_width` states
//! with the highest scores, and can still find a walk. Only a few layers have very many states, so
//! `max_exact_states` can be larger than `beam_width`.

use super::SearchResult;
use super::edge_set::EdgeSet;
use super::prices::{CELL_VALUE, Prices};
use super::region::{CellIndex, Region};
use super::states::{ENDPOINT, FrontierSlot, MAX_FRONTIER_WIDTH, Mates, State, StateTable, UNUSED};
use crate::maze::Direction;
use crate::util::{SearchTimeout, SearchTimer};

/// The memory limit of a sweep.
const MAX_MEMORY_BYTES: usize = 256 << 20;

/// A sweep of one region in one cell order.
pub struct FrontierDp<'a> {
    region: &'a Region,
    steps: Vec<Step>,
    /// The number of cells in a walk of the target length.
    target_cell_count: i32,
    limits: StateLimits,
}

/// The limits on the number of states in a layer.
#[derive(Clone, Copy)]
pub struct StateLimits {
    /// The limit while the sweep is exact.
    pub max_exact_states: usize,
    /// The limit once the sweep has discarded a state or a length.
    pub beam_width: usize,
}

/// The precomputed data for processing one cell.
struct Step {
    cell_index: CellIndex,
    /// The edges to processed cells.
    backward_edges: Vec<Edge>,
    /// The edges to unprocessed cells.
    forward_edges: Vec<Edge>,
    /// An upper bound on the total score of the cells after this step.
    max_remaining_score: i64,
}

#[derive(Clone, Copy)]
struct Edge {
    direction: Direction,
    slot: FrontierSlot,
    /// The price of this edge for the step's cell.
    price: i32,
}

/// A saved layer, from which the traceback recomputes the following layers.
struct Checkpoint {
    layer: Vec<State>,
    is_exact: bool,
}

/// The mates and the cell count of a partial walk, in one layer of the traceback.
type PartialWalk = (Mates, i32);

impl<'a> FrontierDp<'a> {
    /// Returns the maximum number of states per layer for which a sweep of `cell_count` cells fits
    /// in [`MAX_MEMORY_BYTES`].
    pub fn compute_max_states(cell_count: usize) -> usize {
        // The checkpoints, the recomputed layers, and the working layers with their spare capacity.
        let max_layer_count = 2 * cell_count.isqrt() + 16;
        MAX_MEMORY_BYTES / size_of::<State>() / max_layer_count
    }

    /// Precomputes the steps of a sweep in `order`. `region` must be pruned for `target_moves`.
    ///
    /// # Panics
    /// Panics if the frontier of `order` has more than [`MAX_FRONTIER_WIDTH`] edges.
    pub fn new(
        region: &'a Region,
        prices: &Prices,
        order: &[CellIndex],
        target_moves: usize,
        limits: StateLimits,
    ) -> Self {
        let mut max_remaining_score: i64 =
            order.iter().map(|&cell_index| prices.compute_max_score(cell_index)).sum();
        let mut edge_slots = vec![[UNUSED; 4]; region.grid_len()];
        let mut free_slots: Vec<FrontierSlot> = (1..=MAX_FRONTIER_WIDTH).rev().collect();
        let make_step = |&cell_index: &CellIndex| {
            let make_edge = |(direction, _)| Edge {
                direction,
                slot: edge_slots[cell_index][direction as usize],
                price: prices.get_edge_price(cell_index, direction),
            };
            let edges = region.iter_neighbours(cell_index).map(make_edge);
            let (backward_edges, mut forward_edges): (Vec<_>, Vec<_>) =
                edges.partition(|edge| edge.slot != UNUSED);
            free_slots.extend(backward_edges.iter().map(|edge| edge.slot));
            for edge in &mut forward_edges {
                edge.slot =
                    free_slots.pop().expect("the frontier has at most MAX_FRONTIER_WIDTH edges");
                let neighbour = region.get_neighbour(cell_index, edge.direction);
                edge_slots[neighbour][edge.direction.opposite() as usize] = edge.slot;
            }
            max_remaining_score -= prices.compute_max_score(cell_index);
            Step { cell_index, backward_edges, forward_edges, max_remaining_score }
        };
        let steps = order.iter().map(make_step).collect();
        let target_cell_count =
            i32::try_from(target_moves + 1).expect("target_moves is below the region's cell count");
        Self { region, steps, target_cell_count, limits }
    }

    pub fn run_sweep(&self, timer: &SearchTimer) -> Result<SearchResult, SearchTimeout> {
        // Only one layer per `checkpoint_interval` steps is saved. The traceback recomputes the
        // other layers.
        let checkpoint_interval = self.steps.len().isqrt();
        let mut checkpoints = Vec::new();
        let mut layer = vec![State::INITIAL];
        let mut successors = StateTable::default();
        let mut is_exact = true;
        for (step_index, step) in self.steps.iter().enumerate() {
            if step_index % checkpoint_interval == 0 {
                checkpoints.push(Checkpoint { layer: layer.clone(), is_exact });
            }
            if self.expand_layer(step, &layer, &mut successors, timer)? {
                drop((layer, successors));
                return self
                    .reconstruct_walk(checkpoints, checkpoint_interval, step_index, timer)
                    .map(SearchResult::Walk);
            }
            is_exact = self.select_next_layer(&mut successors, is_exact, &mut layer);
            if layer.is_empty() {
                break;
            }
        }
        Ok(if is_exact { SearchResult::NoWalk } else { SearchResult::Undecided })
    }

    /// Moves the best of `successors` into `layer`, up to the state limit. Returns true if the
    /// sweep is still exact.
    fn select_next_layer(
        &self,
        successors: &mut StateTable,
        was_exact: bool,
        layer: &mut Vec<State>,
    ) -> bool {
        let StateLimits { max_exact_states, beam_width } = self.limits;
        let is_exact = was_exact && successors.is_exact_within(max_exact_states);
        successors.move_best_states(if is_exact { max_exact_states } else { beam_width }, layer);
        is_exact
    }

    /// Collects the successors of the states of `layer` in `successors`. Returns true if `step`
    /// completes a walk of the target length.
    fn expand_layer(
        &self,
        step: &Step,
        layer: &[State],
        successors: &mut StateTable,
        timer: &SearchTimer,
    ) -> Result<bool, SearchTimeout> {
        timer.check_timeout()?;
        successors.clear_and_reserve(layer.len());
        let min_score = i64::from(self.target_cell_count * CELL_VALUE) - step.max_remaining_score;
        let mut is_walk_found = false;
        for state in layer {
            self.for_each_successor(step, state, |successor, _| {
                if successor.mates == Mates::COMPLETE {
                    is_walk_found |= successor.has_cell_count(self.target_cell_count);
                } else if let Some(state) =
                    successor.prune_lengths(min_score, self.target_cell_count)
                {
                    successors.insert(state);
                }
            });
        }
        Ok(is_walk_found)
    }

    /// Calls `emit` with each successor of `state` in `step`, and the forward edges that it adds.
    fn for_each_successor(&self, step: &Step, state: &State, mut emit: impl FnMut(State, &[Edge])) {
        // The opposite ends of the path fragments that reach the step's cell. An endpoint of the
        // walk counts as a fragment.
        let mut fragment_ends = [ENDPOINT; 5];
        let mut fragment_count = usize::from(self.region.is_endpoint(step.cell_index));
        let mut base_state = *state;
        let mut last_slot = UNUSED;
        for edge in &step.backward_edges {
            let mate = base_state.mates.take_mate(edge.slot);
            if mate != UNUSED {
                fragment_ends[fragment_count] = mate;
                last_slot = edge.slot;
                fragment_count += 1;
                base_state.price_sum += edge.price;
            }
        }
        let max_cell_count = base_state.max_cell_count + 1;
        let mut emit_joined = |first_slot, second_slot, added_edges: &[Edge]| {
            let price_sum =
                base_state.price_sum + added_edges.iter().map(|edge| edge.price).sum::<i32>();
            let mates = base_state.mates.with_pair(first_slot, second_slot);
            emit(State { mates, price_sum, max_cell_count, ..base_state }, added_edges);
        };
        match fragment_count {
            0 => {
                for (index, &first_edge) in step.forward_edges.iter().enumerate() {
                    for &second_edge in &step.forward_edges[..index] {
                        emit_joined(first_edge.slot, second_edge.slot, &[first_edge, second_edge]);
                    }
                }
                emit(base_state, &[]);
            }
            1 => step
                .forward_edges
                .iter()
                .for_each(|&edge| emit_joined(fragment_ends[0], edge.slot, &[edge])),
            // Joining the two ends of one fragment would close a cycle.
            2 if fragment_ends[0] != last_slot && fragment_ends[..2] != [ENDPOINT; 2] => {
                emit_joined(fragment_ends[0], fragment_ends[1], &[]);
            }
            2 if fragment_ends[..2] == [ENDPOINT; 2]
                && base_state.mates == State::INITIAL.mates =>
            {
                emit(State { mates: Mates::COMPLETE, max_cell_count, ..base_state }, &[]);
            }
            _ => {}
        }
    }

    /// Returns the walk that the step at `last_step_index` completes, by a traceback through the
    /// layers that are recomputed from `checkpoints`.
    fn reconstruct_walk(
        &self,
        checkpoints: Vec<Checkpoint>,
        checkpoint_interval: usize,
        last_step_index: usize,
        timer: &SearchTimer,
    ) -> Result<Vec<Direction>, SearchTimeout> {
        let mut walk = EdgeSet::from_moves(self.region, &[]);
        let mut partial_walk: PartialWalk = (Mates::COMPLETE, self.target_cell_count);
        let mut layer = Vec::new();
        let mut successors = StateTable::default();
        let step_chunks = self.steps[..=last_step_index].chunks(checkpoint_interval);
        for (steps, checkpoint) in step_chunks.zip(checkpoints).rev() {
            let mut is_exact = checkpoint.is_exact;
            let mut layers = vec![checkpoint.layer];
            for step in &steps[..steps.len() - 1] {
                self.expand_layer(step, &layers[layers.len() - 1], &mut successors, timer)?;
                is_exact = self.select_next_layer(&mut successors, is_exact, &mut layer);
                layers.push(layer.clone());
            }
            for (step, layer) in steps.iter().zip(layers).rev() {
                let (predecessor, added_edges) = layer
                    .iter()
                    .find_map(|state| self.find_predecessor(step, state, partial_walk))
                    .expect("partial_walk has a predecessor in the previous layer");
                partial_walk = predecessor;
                for edge in added_edges {
                    walk.toggle_edge(step.cell_index, edge.direction);
                }
            }
        }
        Ok(walk.to_moves())
    }

    /// If `step` extends a partial walk of `state` to one with `mates` and `cell_count`, returns
    /// that predecessor and the edges that `step` adds.
    fn find_predecessor(
        &self,
        step: &Step,
        state: &State,
        (mates, cell_count): PartialWalk,
    ) -> Option<(PartialWalk, Vec<Edge>)> {
        let mut predecessor = None;
        self.for_each_successor(step, state, |successor, added_edges| {
            if successor.mates == mates && successor.has_cell_count(cell_count) {
                let previous_count = cell_count - (successor.max_cell_count - state.max_cell_count);
                predecessor = Some(((state.mates, previous_count), added_edges.to_vec()));
            }
        });
        predecessor
    }
}
