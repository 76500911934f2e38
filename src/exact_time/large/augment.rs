//! Adds two free cells to a walk, at any distance from each other.
//!
//! An *alternating path* adds an edge, removes one, adds one, and so on, from a free cell to a free
//! cell of the other colour. Both cells gain an edge, and every cell between them keeps its degree.
//! After two such paths between the same cells, the edges form a walk from the head to the goal and
//! possibly some cycles. A cycle that is adjacent to the walk is spliced into it:
//!
//! ```text
//!   ┌───┐          ┌───┐
//!   └───┘     →    └┐ ┌┘
//! S───────D      S──┘ └──D
//! ```
//!
//! The change is kept only if no cycle remains, so the result is always a valid walk. An attempt
//! takes time linear in the number of cells.

use super::edge_set::EdgeSet;
use super::region::CellIndex;
use crate::maze::{Direction, Turn};
use crate::util::Random;

/// Tries once to lengthen `walk` from `length` moves to `length + 2`. Returns false, and leaves
/// `walk` unchanged, if the attempt fails.
pub fn augment_walk(walk: &mut EdgeSet, length: usize, random: &mut Random) -> bool {
    let is_free = |cell_index| !walk.has_incident_edge(cell_index);
    let cell_indices = walk.region.as_slice().iter().copied();
    let free_cells: Vec<_> = cell_indices.filter(|&cell_index| is_free(cell_index)).collect();
    let Some(source) = random.choose(&free_cells) else { return false };
    let mut new_walk = walk.clone();
    let is_augmented = toggle_alternating_path(&mut new_walk, source, is_free, random)
        .and_then(|target| {
            let is_target = |cell_index| cell_index == target;
            toggle_alternating_path(&mut new_walk, source, is_target, random)
        })
        .is_some_and(|_| splice_cycles(&mut new_walk) == length + 2);
    if is_augmented {
        *walk = new_walk;
    }
    is_augmented
}

/// Toggles the edges of a shortest alternating path from `source` to a cell for which `is_target`
/// is true. Returns that cell, or `None` if there is no such path.
fn toggle_alternating_path(
    edges: &mut EdgeSet,
    source: CellIndex,
    is_target: impl Fn(CellIndex) -> bool,
    random: &mut Random,
) -> Option<CellIndex> {
    let region = edges.region;
    let mut incoming_directions: Vec<Option<Direction>> = vec![None; region.grid_len()];
    let mut queue = vec![source];
    let mut queue_index = 0;
    let target = 'search: loop {
        let cell_index = *queue.get(queue_index)?;
        queue_index += 1;
        let is_adding_edge = cell_index % 2 == source % 2;
        let turn = Turn::ALL[random.next_below(4)];
        for direction in Direction::ALL.map(|direction| direction.rotate(turn)) {
            let neighbour = region.get_neighbour(cell_index, direction);
            let is_unvisited = region.contains(neighbour)
                && neighbour != source
                && incoming_directions[neighbour].is_none();
            if is_unvisited && edges.has_edge(cell_index, direction) != is_adding_edge {
                incoming_directions[neighbour] = Some(direction);
                if is_adding_edge && is_target(neighbour) {
                    break 'search neighbour;
                }
                queue.push(neighbour);
            }
        }
    };
    let mut cell_index = target;
    while let Some(direction) = incoming_directions[cell_index] {
        edges.toggle_edge(cell_index, direction.opposite());
        cell_index = region.get_neighbour(cell_index, direction.opposite());
    }
    Some(target)
}

/// Splices as many cycles of `edges` as possible into its walk, and returns the walk's move count.
fn splice_cycles(edges: &mut EdgeSet) -> usize {
    let region = edges.region;
    let mut is_on_walk = vec![false; region.grid_len()];
    let mut walk_cells: Vec<_> =
        edges.iter_path(region.head).map(|(_, cell_index)| cell_index).collect();
    walk_cells.push(region.head);
    for &cell_index in &walk_cells {
        is_on_walk[cell_index] = true;
    }
    let mut processed_count = 0;
    while let Some(&cell_index) = walk_cells.get(processed_count) {
        processed_count += 1;
        for cycle_direction in Direction::ALL {
            let neighbour = region.get_neighbour(cell_index, cycle_direction);
            if is_on_walk[neighbour] || !edges.has_incident_edge(neighbour) {
                continue;
            }
            let mut perpendicular_directions =
                [Turn::Right, Turn::Left].into_iter().map(|turn| cycle_direction.rotate(turn));
            if let Some(edge_direction) = perpendicular_directions.find(|&direction| {
                edges.has_edge(cell_index, direction) && edges.has_edge(neighbour, direction)
            }) {
                for (_, cycle_cell) in edges.iter_path(neighbour) {
                    is_on_walk[cycle_cell] = true;
                    walk_cells.push(cycle_cell);
                }
                let next_walk_cell = region.get_neighbour(cell_index, edge_direction);
                for (corner, direction) in [
                    (cell_index, edge_direction),
                    (neighbour, edge_direction),
                    (cell_index, cycle_direction),
                    (next_walk_cell, cycle_direction),
                ] {
                    edges.toggle_edge(corner, direction);
                }
            }
        }
    }
    walk_cells.len() - 1
}
