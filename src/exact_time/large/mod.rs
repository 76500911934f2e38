//! The search for boards of any size.
//!
//! Hamiltonian path is a special case of the problem, so no method is fast on every maze. The
//! [`dfs`] could decide any case with enough time, but it is slow on long walks. So several methods
//! run round-robin, with budgets that double in each round:
//!
//! | method | textbook name | is fast for | can answer |
//! |---|---|---|---|
//! | [`region`] | BFS and biconnected components | walls, distance, articulation points, colours and the corridors' modulus | NO |
//! | [`local_search`], with [`augment`] | local search, with augmenting paths | walks that leave many cells free | YES |
//! | [`dfs`] | depth-first search with memoisation | lengths near the shortest | both |
//! | [`prices`] | Lagrangian relaxation | lengths above the longest | NO |
//! | [`frontier_dp`], in a low-width [`order`] | frontier DP, as a beam search | any length, when the maze is narrow or has many walls | both |
//!
//! A YES always comes from a valid walk, and a NO from a proved bound or an exhaustive search.

mod augment;
mod budget;
mod dfs;
mod edge_set;
mod frontier_dp;
mod local_search;
mod order;
mod prices;
mod region;
mod states;
#[cfg(test)]
mod tests;

pub use region::{CellIndex, Region, compute_colour_bound};

use super::SearchResult;
use crate::maze::{Direction, MazeView};
use crate::util::{Random, SearchTimeout, SearchTimer};
use budget::Budget;
use dfs::Dfs;
use frontier_dp::{FrontierDp, StateLimits};
use local_search::LocalSearch;
use prices::Prices;
use std::iter::{repeat_n, successors};

/// The beam width in the first round. Every method's budget is proportional to the beam width.
const INITIAL_BEAM_WIDTH: usize = 32;
/// The maximum ratio of [`StateLimits::max_exact_states`] to the beam width.
const MAX_EXACT_STATES_FACTOR: usize = 16;
/// The maximum number of probes per round. More would dominate the round's running time.
const MAX_PROBES: usize = 12;
/// The number of passes that [`order`] gets for each probe.
const ORDER_PASSES_PER_PROBE: usize = 2;
/// The maximum number of passes per round. More no longer improve the prices or the cell order.
const MAX_PASSES: usize = 1000;

// The approximate cost of one pass or probe, in units of beam width. Dividing a round's beam width
// by these costs gives every method about the same running time as the frontier DP.
const PRICE_PASS_COST: usize = 4;
const LOCAL_SEARCH_PASS_COST: usize = 8;
const DFS_PASS_COST: usize = 16;
const ORDER_PASS_COST: usize = 16;
const PROBE_COST: usize = 64;

/// Returns a self-avoiding walk of exactly `target_moves` moves from the start to the goal, or
/// `None` if `maze` has none. The parity of `target_moves` must be feasible.
pub fn find_walk(
    maze: MazeView,
    target_moves: usize,
    timer: &SearchTimer,
) -> Result<Option<Vec<Direction>>, SearchTimeout> {
    let mut region = Region::new(maze);
    if !region.prune_cells(target_moves) {
        return Ok(None);
    }
    let modulus = match region.find_remainders() {
        Some(remainders) if !remainders.is_feasible(target_moves) => return Ok(None),
        remainders => remainders.map_or(2, |remainders| remainders.modulus),
    };
    let shortest_walk = region.find_shortest_walk();
    let mut portfolio = PortfolioSolver {
        region: &region,
        target_moves,
        local_search: LocalSearch::new(&region, &shortest_walk, target_moves, modulus),
        dfs: Dfs::new(&region, target_moves),
        prices: Prices::new(&region),
        random: Random::new(0),
    };
    let mut round_limits = iter_round_limits(region.len());
    loop {
        match portfolio.run_round(round_limits.next().expect("round_limits is infinite"), timer)? {
            SearchResult::Walk(walk) => return Ok(Some(walk)),
            SearchResult::NoWalk => return Ok(None),
            SearchResult::Undecided => {}
        }
    }
}

/// Returns the frontier DP's limits for each round, in a region of `cell_count` cells. `beam_width`
/// doubles up to the memory limit. `max_exact_states` starts equal to `beam_width`, because the
/// first rounds mostly find walks, which does not require an exact sweep.
fn iter_round_limits(cell_count: usize) -> impl Iterator<Item = StateLimits> {
    let max_states = FrontierDp::compute_max_states(cell_count);
    let beam_widths =
        successors(Some(INITIAL_BEAM_WIDTH), move |width| Some((2 * width).min(max_states)));
    beam_widths.map(move |beam_width| {
        let factor = (beam_width / INITIAL_BEAM_WIDTH).min(MAX_EXACT_STATES_FACTOR);
        StateLimits { max_exact_states: (factor * beam_width).min(max_states), beam_width }
    })
}

/// The search methods for one case, with the state that they keep between rounds.
struct PortfolioSolver<'a> {
    region: &'a Region,
    target_moves: usize,
    local_search: LocalSearch<'a>,
    dfs: Dfs,
    prices: Prices<'a>,
    random: Random,
}

impl PortfolioSolver<'_> {
    /// Runs each method once, with a budget proportional to `round_limits.beam_width`, until one
    /// decides the case.
    fn run_round(
        &mut self,
        round_limits: StateLimits,
        timer: &SearchTimer,
    ) -> Result<SearchResult, SearchTimeout> {
        let beam_width = round_limits.beam_width;
        let make_budget = |pass_count: usize| Budget::new(pass_count * self.region.len(), timer);
        let budget = make_budget(beam_width / LOCAL_SEARCH_PASS_COST);
        let mut result = self.local_search.resume_search(budget, &mut self.random)?;
        if result == SearchResult::Undecided {
            result = self.dfs.resume_search(make_budget(beam_width / DFS_PASS_COST))?;
        }
        if result != SearchResult::Undecided {
            return Ok(result);
        }
        self.prices.tighten_bound((beam_width / PRICE_PASS_COST).min(MAX_PASSES), timer)?;
        if !self.prices.is_feasible(self.target_moves) {
            return Ok(SearchResult::NoWalk);
        }
        // A NO often has a local cause, and a sweep that starts near it soon reaches an empty
        // layer. So some extra sweeps, called *probes*, start at random cells. A probe stops when a
        // layer has more than `beam_width` states.
        let probe_limits = StateLimits { max_exact_states: beam_width, beam_width: 0 };
        let probe_count = (beam_width / PROBE_COST).min(MAX_PROBES);
        let probes = repeat_n((probe_limits, ORDER_PASSES_PER_PROBE), probe_count);
        let main_sweep = (round_limits, (beam_width / ORDER_PASS_COST).min(MAX_PASSES));
        for (limits, order_pass_count) in probes.chain([main_sweep]) {
            let budget = make_budget(order_pass_count);
            if let Some(order) = order::find_cell_order(self.region, budget, &mut self.random)? {
                result =
                    FrontierDp::new(self.region, &self.prices, &order, self.target_moves, limits)
                        .run_sweep(timer)?;
            }
            if result != SearchResult::Undecided {
                break;
            }
        }
        Ok(result)
    }
}
