//! Chooses the order in which the [frontier DP](super::frontier_dp) processes the cells.
//!
//! The DP's cost grows exponentially with the width of its *frontier*: the edges between the
//! processed cells and the rest. A greedy algorithm builds an order by always appending the
//! adjacent cell that widens the frontier least. That tends to finish one open area or corridor
//! before the next. This is only a heuristic, so many randomised orders are built and the cheapest
//! is kept. Any order gives the correct answer.

use super::budget::Budget;
use super::region::{CellIndex, Region};
use super::states::MAX_FRONTIER_WIDTH;
use crate::maze::Cell;
use crate::util::{Random, SearchTimeout};

/// Returns the cheapest order found within `budget` whose frontier has at most
/// [`MAX_FRONTIER_WIDTH`] edges, or `None` if no such order was found.
pub fn find_cell_order(
    region: &Region,
    mut budget: Budget,
    random: &mut Random,
) -> Result<Option<Vec<CellIndex>>, SearchTimeout> {
    let mut best_cost = u64::MAX;
    let mut best_order = None;
    while budget.try_consume(region.len())? {
        if let Some((cost, order)) = build_greedy_order(region, best_cost, random) {
            best_cost = cost;
            best_order = Some(order);
        }
    }
    Ok(best_order)
}

#[derive(Clone, Copy)]
enum CellStatus {
    Undiscovered,
    /// Adjacent to a processed cell. Appending it would add `width_delta` edges to the frontier.
    Candidate {
        width_delta: i32,
    },
    Processed,
}

/// Returns the cost of a randomised greedy order, and that order. Returns `None` if the frontier
/// exceeds [`MAX_FRONTIER_WIDTH`] or the cost exceeds `max_cost`.
fn build_greedy_order(
    region: &Region,
    max_cost: u64,
    random: &mut Random,
) -> Option<(u64, Vec<CellIndex>)> {
    // Cells with a lower projection onto a random vector are preferred, which keeps the frontier
    // straight in open areas. The vector (100, 1) orders cells by rows, and (1, 1) by diagonals.
    let sweep_vector = [(); 2].map(|()| random.choose(&[-100, -4, -1, 0, 1, 4, 100]).unwrap_or(0));
    let project_cell = |cell_index| -> i32 {
        let Cell { row, column } = region.get_cell(cell_index);
        let [row, column] = [row, column].map(|coordinate| i32::try_from(coordinate).unwrap_or(0));
        sweep_vector[0] * row + sweep_vector[1] * column
    };
    // The weight of the frontier width relative to the projection: negligible, equal to four rows
    // at the largest coefficient, or greater than any projection.
    let width_weight = random.choose(&[1, 400, 100_000, 100_000])?;
    let first_cell = if random.next_bool(50) {
        random.choose(region.as_slice())?
    } else {
        *region.as_slice().iter().min_by_key(|&&cell_index| project_cell(cell_index))?
    };

    let count_neighbours = |cell_index| region.iter_neighbours(cell_index).map(|_| 1).sum::<i32>();
    let mut statuses = vec![CellStatus::Undiscovered; region.grid_len()];
    let get_width_delta =
        |statuses: &[CellStatus], cell_index: CellIndex| match statuses[cell_index] {
            CellStatus::Candidate { width_delta } => width_delta,
            _ => count_neighbours(cell_index),
        };
    let mut candidates = vec![(first_cell, 0)];
    let mut order = Vec::with_capacity(region.len());
    let mut frontier_width = 0;
    let mut cost = 0;
    while let Some(best_index) = (0..candidates.len()).min_by_key(|&index| {
        let (cell_index, projection) = candidates[index];
        get_width_delta(&statuses, cell_index) * width_weight + projection
    }) {
        let (cell_index, _) = candidates.swap_remove(best_index);
        frontier_width += get_width_delta(&statuses, cell_index);
        cost += 1 << frontier_width;
        if frontier_width > MAX_FRONTIER_WIDTH.into() || cost > max_cost {
            return None;
        }
        statuses[cell_index] = CellStatus::Processed;
        order.push(cell_index);
        for (_, neighbour) in region.iter_neighbours(cell_index) {
            match statuses[neighbour] {
                CellStatus::Processed => continue,
                CellStatus::Undiscovered => {
                    let jitter = i32::from(random.next_bool(50));
                    candidates.push((neighbour, project_cell(neighbour) + jitter));
                }
                CellStatus::Candidate { .. } => {}
            }
            let width_delta = get_width_delta(&statuses, neighbour) - 2;
            statuses[neighbour] = CellStatus::Candidate { width_delta };
        }
    }
    Some((cost, order))
}
