//! Explains an answer: a walk for a YES, and a reason for a NO.

use super::large::{CellIndex, Region, compute_colour_bound};
use super::{FORMAT, Solver, parity};
use crate::maze::{CaseView, Cell, MazeView, write_number};
use crate::problem::{Explanation, Route};
use crate::util::{SearchTimeout, SearchTimer, format_count};

/// The maximum number of blocks whose colour counts are listed.
const MAX_LISTED_BLOCKS: usize = 6;

/// A block with more cells of one colour than a walk can visit.
struct UnbalancedBlock {
    entry: CellIndex,
    exit: CellIndex,
    dark_count: usize,
    light_count: usize,
    /// The minimum number of cells in the block that a walk does not visit.
    unused_count: usize,
}

/// Returns the answer for `case`, with a walk for a YES or a reason for a NO.
pub fn explain_case(case: CaseView, timer: &SearchTimer) -> Result<Explanation, SearchTimeout> {
    let mut solver = Solver::default();
    let walk_lengths = (!FORMAT.exceeds_statement_size(case.maze.size))
        .then(|| solver.find_walk_lengths(case.maze));
    let mut explanation = match solver.find_walk(case.maze, case.target_moves, timer)? {
        Some(moves) => {
            let routes = vec![Route { name: "path", moves, wall_side: None }];
            Explanation { answer: "YES".into(), routes, ..Explanation::default() }
        }
        None => explain_no_answer(case, walk_lengths.as_deref()),
    };
    if let Some(lengths) = walk_lengths {
        let suffix = if lengths.is_empty() { " none" } else { "" };
        explanation.notes.push(format_number_list("values of T that work:", lengths) + suffix);
    }
    Ok(explanation)
}

/// Explains a NO with the simplest reason that applies. `walk_lengths` holds the lengths of all
/// walks, or is `None` if `maze` exceeds the contest's size limit.
fn explain_no_answer(
    CaseView { maze, target_moves }: CaseView,
    walk_lengths: Option<&[usize]>,
) -> Explanation {
    let mut region = Region::new(maze);
    let mut explanation = Explanation { answer: "NO".into(), ..Explanation::default() };
    let reason = match region.find_shortest_distance() {
        None => {
            region.retain_reachable();
            explanation.excluded_cells = collect_excluded_cells(maze, &region);
            "door walled off: no walk from S reaches D".into()
        }
        Some(distance) if distance > target_moves => {
            let moves = region.find_shortest_walk();
            explanation.routes.push(Route { name: "shortest", moves, wall_side: None });
            let distance_text = format_count(distance, "move");
            format!("too far: the shortest walk takes {distance_text}, and T is {target_moves}")
        }
        Some(distance) if !parity::is_feasible(maze, target_moves) => {
            let (parity, colour) = [("even", "dark too"), ("odd", "light")][distance % 2];
            explanation.uses_colours = true;
            explanation.notes.push(format!(
                "as on a chessboard, every move changes the colour; S is dark and D is {colour}"
            ));
            format!(
                "wrong parity: every walk takes an {parity} number of moves, \
                 but T is {target_moves}"
            )
        }
        Some(_)
            if let Some(bound) =
                explain_cell_bound(maze, target_moves, &mut region, &mut explanation) =>
        {
            let limit_text = match walk_lengths.and_then(<[_]>::last) {
                Some(max_length) => format!("the longest walk has {}", max_length + 1),
                None => format!("no walk has more than {bound}"),
            };
            let required_count = target_moves + 1;
            format!(
                "too few usable cells: {target_moves} moves need {required_count}, but {limit_text}"
            )
        }
        Some(_) if let Some(lengths) = walk_lengths => {
            describe_nearest_lengths(target_moves, lengths)
        }
        Some(_) => explain_large_board(target_moves, &mut region, &mut explanation),
    };
    explanation.notes.insert(0, format!("reason: {reason}"));
    explanation
}

/// Returns a reason that names the entries of the sorted `walk_lengths` nearest to `target_moves`.
fn describe_nearest_lengths(target_moves: usize, walk_lengths: &[usize]) -> String {
    let split_index = walk_lengths.partition_point(|&length| length < target_moves);
    let (shorter_lengths, longer_lengths) = walk_lengths.split_at(split_index);
    let shorter = shorter_lengths.last().expect("the shortest walk length is below target_moves");
    let nearest_text = match longer_lengths.first() {
        Some(longer) => format!("the nearest walks take {shorter} and {longer} moves"),
        None => format!("the longest walk takes {}", format_count(shorter, "move")),
    };
    format!("search exhausted: T is {target_moves}, but {nearest_text}")
}

/// Returns the reason for a NO when the walk lengths are unknown. If the remainder of
/// `target_moves` is infeasible, adds the feasible remainders to `explanation`.
fn explain_large_board(
    target_moves: usize,
    region: &mut Region,
    explanation: &mut Explanation,
) -> String {
    let Some(remainders) =
        region.find_remainders().filter(|remainders| !remainders.is_feasible(target_moves))
    else {
        return "search exhausted: distance, parity and cells allow T, but no walk fits".into();
    };
    let modulus = remainders.modulus;
    let feasible_remainders = (0..modulus).filter(|&remainder| remainders.is_feasible(remainder));
    let note = format_number_list("all remainders are ruled out, except:", feasible_remainders);
    explanation.notes.push(note);
    let remainder = target_moves % modulus;
    format!("wrong length modulo {modulus}: T has remainder {remainder}, and no walk does")
}

/// If too few cells are usable for `target_moves` moves, returns an upper bound on the cell count
/// of a walk, and adds the simplest derivation of that bound to `explanation`.
fn explain_cell_bound(
    maze: MazeView,
    target_moves: usize,
    region: &mut Region,
    explanation: &mut Explanation,
) -> Option<usize> {
    let notes = &mut explanation.notes;
    let open_count = maze.count_open_cells();
    if open_count <= target_moves {
        notes.push(format!("cells: {open_count} open, including S and D"));
        return Some(open_count);
    }
    // A walk alternates colours, so each block may have too many cells of one colour.
    let dark_parity = region.head % 2;
    let count_dark_cells = |cell_indices: &[CellIndex]| {
        cell_indices.iter().filter(|&cell_index| cell_index % 2 == dark_parity).count()
    };
    let mut unbalanced_blocks = Vec::new();
    region.retain_block_chain_with(|entry, exit, block_cells| {
        let unused_count = block_cells.len() - compute_colour_bound(entry, exit, block_cells);
        if unused_count > 0 {
            let dark_count = count_dark_cells(block_cells) + count_dark_cells(&[entry]);
            let light_count = block_cells.len() + 1 - dark_count;
            let block = UnbalancedBlock { entry, exit, dark_count, light_count, unused_count };
            unbalanced_blocks.push(block);
        }
    });
    let usable_count = region.len();
    let total_unused: usize = unbalanced_blocks.iter().map(|block| block.unused_count).sum();
    if usable_count - total_unused > target_moves {
        return None;
    }
    explanation.excluded_cells = collect_excluded_cells(maze, region);
    let excluded_text = if usable_count < open_count {
        format!(" - {} ruled out", open_count - usable_count)
    } else {
        String::new()
    };
    if usable_count <= target_moves {
        notes.push(format!("cells: {open_count} open{excluded_text} = {usable_count}"));
        return Some(usable_count);
    }
    explanation.uses_colours = true;
    let total_dark = count_dark_cells(region.as_slice());
    let total_light = usable_count - total_dark;
    notes.push(format!(
        "cells: {open_count} open{excluded_text} = {total_dark} dark + {total_light} light"
    ));
    notes.push(format!("a walk alternates colours, so it must leave out at least {total_unused}:"));
    let format_cell = |cell_index| match region.get_cell(cell_index) {
        cell if cell == maze.start => "S".into(),
        cell if cell == maze.goal => "D".into(),
        Cell { row, column } => format!("({}, {})", row + 1, column + 1),
    };
    for block in unbalanced_blocks.iter().rev().take(MAX_LISTED_BLOCKS) {
        let UnbalancedBlock { dark_count, light_count, unused_count, .. } = block;
        let [entry, exit] = [block.entry, block.exit].map(format_cell);
        notes.push(format!(
            "  {unused_count} from {entry} to {exit}, \
             where {dark_count} are dark and {light_count} light"
        ));
    }
    if unbalanced_blocks.len() > MAX_LISTED_BLOCKS {
        let omitted_count = unbalanced_blocks.len() - MAX_LISTED_BLOCKS;
        notes.push(format!("  the rest in {}", format_count(omitted_count, "more part")));
    }
    Some(usable_count - total_unused)
}

/// Returns the open cells that were removed from `region`, except the goal.
fn collect_excluded_cells(maze: MazeView, region: &Region) -> Vec<Cell> {
    let cells = region.iter_removed().map(|cell_index| region.get_cell(cell_index));
    cells.filter(|&cell| cell != maze.goal).collect()
}

fn format_number_list(label: &str, numbers: impl IntoIterator<Item = usize>) -> String {
    let mut line = Vec::with_capacity(128);
    line.extend(label.bytes().chain(*b" "));
    numbers.into_iter().for_each(|number| write_number(number as u64, b' ', &mut line));
    String::from_utf8_lossy(line.trim_ascii_end()).into()
}
