//! An upper bound on the cell count of a walk, by Lagrangian relaxation of the degree constraints.
//!
//! Give each edge a price (a Lagrange multiplier), which is `p` for one of its cells and `-p` for
//! the other. The *score* of a cell on the walk is 1 plus the prices of its two edges (its one
//! edge, at an endpoint), and the score of any other cell is 0. The prices cancel, so the scores
//! sum to the cell count of the walk. So the sum of each cell's maximum score is an upper bound.
//!
//! That holds for any prices, and the sum uses integers, so rounding cannot invalidate the bound.
//! Coordinate descent tightens it: each price in turn is set so that both cells have the same
//! marginal gain from the edge. The maximum is smoothed in early passes, so that a shortage of one
//! colour affects distant prices. Converged prices give a bound at least as tight as the size of
//! the largest subgraph of degree 2.

#![expect(
    clippy::cast_possible_truncation,
    clippy::cast_precision_loss,
    reason = "the bound is valid for any prices"
)]

use super::region::{CellIndex, Region};
use crate::maze::{Direction, Turn};
use crate::util::{SearchTimeout, SearchTimer};

/// The value of one cell in the fixed-point representation of prices and scores.
pub const CELL_VALUE: i32 = 1 << 12;

/// The price of an edge that is not in the region. It is too low ever to be chosen.
const MISSING_EDGE_PRICE: f32 = -1e5;
/// The limit on a price's magnitude. Without it, the price of a mandatory edge would diverge.
const MAX_PRICE: f32 = 64.0;
/// Over-relaxation makes a price change propagate faster. It is stable for factors below 2.
const OVER_RELAXATION_FACTOR: f32 = 1.6;
/// The limit on the marginal gain at an endpoint, which is infinite for its only edge. The value of
/// a few cells has the same effect.
const MAX_ENDPOINT_GAIN: f32 = 4.0;

/// The price of each edge of a region, for each of the edge's two cells.
pub struct Prices<'a> {
    region: &'a Region,
    /// Indexed by cell and direction.
    edge_prices: Vec<[f32; 4]>,
}

impl<'a> Prices<'a> {
    /// Sets the price of every edge of `region` to 0.
    pub fn new(region: &'a Region) -> Self {
        let mut edge_prices = vec![[MISSING_EDGE_PRICE; 4]; region.grid_len()];
        for &cell_index in region.as_slice() {
            region
                .iter_neighbours(cell_index)
                .for_each(|(direction, _)| edge_prices[cell_index][direction as usize] = 0.0);
        }
        Self { region, edge_prices }
    }

    /// Returns the fixed-point price for `cell_index` of its edge in `direction`. The price for the
    /// neighbour is the negation.
    pub fn get_edge_price(&self, cell_index: CellIndex, direction: Direction) -> i32 {
        (self.edge_prices[cell_index][direction as usize] * CELL_VALUE as f32) as i32
    }

    /// Returns the maximum score of `cell_index` over all choices of its edges.
    pub fn compute_max_score(&self, cell_index: CellIndex) -> i64 {
        let mut prices = Direction::ALL.map(|direction| self.get_edge_price(cell_index, direction));
        prices.sort_unstable();
        let [.., second_highest, highest] = prices;
        i64::from(if self.region.is_endpoint(cell_index) {
            CELL_VALUE + highest
        } else {
            0.max(CELL_VALUE + highest + second_highest)
        })
    }

    /// Returns true if the upper bound allows a walk of `target_moves` moves.
    pub fn is_feasible(&self, target_moves: usize) -> bool {
        let cell_indices = self.region.as_slice().iter();
        let bound: i64 = cell_indices.map(|&cell_index| self.compute_max_score(cell_index)).sum();
        usize::try_from(bound / i64::from(CELL_VALUE))
            .is_ok_and(|max_cell_count| max_cell_count > target_moves)
    }

    /// Updates every price `pass_count` times, with less smoothing in each pass.
    pub fn tighten_bound(
        &mut self,
        pass_count: usize,
        timer: &SearchTimer,
    ) -> Result<(), SearchTimeout> {
        let region = self.region;
        let mut edges = Vec::new();
        for direction in [Direction::Right, Direction::Down] {
            for colour in 0..2 {
                let cell_indices =
                    region.as_slice().iter().filter(|&cell_index| cell_index % 2 == colour);
                let candidate_edges = cell_indices.map(|&cell_index| {
                    (cell_index, direction, region.get_neighbour(cell_index, direction))
                });
                edges.extend(candidate_edges.filter(|&(.., neighbour)| region.contains(neighbour)));
            }
        }
        for pass_index in 0..pass_count {
            timer.check_timeout()?;
            let remaining_fraction = (pass_count - pass_index) as f32 / pass_count as f32;
            let smoothing = remaining_fraction * remaining_fraction;
            for &(cell_index, direction, neighbour) in &edges {
                let neighbour_gain =
                    self.compute_marginal_gain(neighbour, direction.opposite(), smoothing);
                let cell_gain = self.compute_marginal_gain(cell_index, direction, smoothing);
                let equilibrium_price = (neighbour_gain - cell_gain) / 2.0;
                let old_price = self.edge_prices[cell_index][direction as usize];
                let price_delta = OVER_RELAXATION_FACTOR * (equilibrium_price - old_price);
                let new_price = (old_price + price_delta).clamp(-MAX_PRICE, MAX_PRICE);
                self.edge_prices[cell_index][direction as usize] = new_price;
                self.edge_prices[neighbour][direction.opposite() as usize] = -new_price;
            }
        }
        Ok(())
    }

    /// Returns the maximum score of `cell_index` with its edge in `direction` at a price of 0,
    /// minus its maximum score without that edge.
    fn compute_marginal_gain(
        &self,
        cell_index: CellIndex,
        direction: Direction,
        smoothing: f32,
    ) -> f32 {
        // Differs from `max` only if `first` and `second` differ by less than `smoothing`.
        let smooth_max = |first: f32, second: f32| {
            let (high, low) = if first > second { (first, second) } else { (second, first) };
            let overlap = if high - low < smoothing { smoothing - (high - low) } else { 0.0 };
            high + overlap * overlap * (0.25 / smoothing)
        };
        let [right, back, left] = [Turn::Right, Turn::Back, Turn::Left]
            .map(|turn| self.edge_prices[cell_index][direction.rotate(turn) as usize]);
        let max_edge_price = smooth_max(smooth_max(right, back), left);
        if self.region.is_endpoint(cell_index) {
            (-max_edge_price).min(MAX_ENDPOINT_GAIN)
        } else {
            let max_pair_price = smooth_max(smooth_max(right + back, right + left), back + left);
            1.0 + max_edge_price - smooth_max(0.0, 1.0 + max_pair_price)
        }
    }
}
