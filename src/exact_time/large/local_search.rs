//! Finds a walk of the target length by local changes to an existing walk. It never proves a NO.
//!
//! A *face* is a minimal cycle of open cells: a 2×2 square, or a cycle around a connected group of
//! walls. If the walk intersects a face in one contiguous segment, it can use the other side of the
//! face instead. After such a *flip* it is still a self-avoiding walk:
//!
//! ```text
//! . . . . .        . ┌───┐ .
//! . . X . .   →    . │ X │ .
//! S───────D        S─┘ . └─D
//! ```
//!
//! Flips that reduce the error in length are always accepted, and others at random, to escape a
//! local optimum. Near the maximum length too few cells are free for flips, so [`augment_walk`]
//! lengthens the walk instead.
//!
//! On a lattice only a face through an endpoint changes the length's remainder, and a long walk
//! intersects that face in too many segments to flip it. So the remainder is set first, and then
//! preserved.

use super::SearchResult;
use super::augment::augment_walk;
use super::budget::Budget;
use super::edge_set::EdgeSet;
use super::region::{CellIndex, Region};
use crate::maze::{Direction, Turn};
use crate::util::{Random, SearchTimeout};

/// The probability of accepting a flip, for every two moves that it adds to the error in length.
const WORSE_FLIP_PERCENT: usize = 10;

/// The maximum number of passes that set the remainder. Each endpoint is on few faces, so a few
/// passes try all their combinations.
const MAX_REMAINDER_PASSES: usize = 8;

/// The edges of a face, in cyclic order.
type Face = Vec<(CellIndex, Direction)>;

/// A resumable search that modifies `walk` until `length` equals `target_moves`.
pub struct LocalSearch<'a> {
    walk: EdgeSet<'a>,
    length: usize,
    target_moves: usize,
    modulus: usize,
    faces: Vec<Face>,
}

impl<'a> LocalSearch<'a> {
    /// Creates a search that starts from the short `initial_walk`. `modulus` comes from the
    /// corridors of `region`, and is at least 2.
    pub fn new(
        region: &'a Region,
        initial_walk: &[Direction],
        target_moves: usize,
        modulus: usize,
    ) -> Self {
        let mut search = Self {
            walk: EdgeSet::from_moves(region, initial_walk),
            length: initial_walk.len(),
            target_moves,
            modulus,
            faces: find_faces(region),
        };
        let random = &mut Random::new(0);
        for _ in 0..MAX_REMAINDER_PASSES {
            if !search.length.abs_diff(target_moves).is_multiple_of(modulus) {
                search.flip_faces(|old_length, new_length| {
                    !old_length.abs_diff(new_length).is_multiple_of(modulus) && random.next_bool(50)
                });
            }
        }
        search
    }

    /// Runs until the walk has `target_moves` moves or `budget` is exhausted.
    pub fn resume_search(
        &mut self,
        mut budget: Budget,
        random: &mut Random,
    ) -> Result<SearchResult, SearchTimeout> {
        let cell_count = self.walk.region.len();
        let target_moves = self.target_moves;
        while self.length != target_moves {
            if !budget.try_consume(cell_count)? {
                return Ok(SearchResult::Undecided);
            }
            let previous_length = self.length;
            self.flip_faces(|old_length, new_length| {
                let old_error = old_length.abs_diff(target_moves);
                let new_error = new_length.abs_diff(target_moves);
                if old_error == new_error {
                    random.next_bool(50)
                } else {
                    (old_error..new_error).step_by(2).all(|_| random.next_bool(WORSE_FLIP_PERCENT))
                }
            });
            let is_stalled = self.length <= previous_length;
            while is_stalled
                && self.length < target_moves
                && augment_walk(&mut self.walk, self.length, random)
            {
                self.length += 2;
            }
        }
        Ok(SearchResult::Walk(self.walk.to_moves()))
    }

    /// Tries to flip each face once. A flip that makes the length congruent to `target_moves` is
    /// always accepted, and one that breaks the congruence is always rejected. For other flips,
    /// `should_accept` decides from the old and the new length.
    fn flip_faces(&mut self, mut should_accept: impl FnMut(usize, usize) -> bool) {
        for face in &self.faces {
            let shared_edge_count = face
                .iter()
                .filter(|&&(cell_index, direction)| self.walk.has_edge(cell_index, direction))
                .count();
            let shared_cell_count = face
                .iter()
                .filter(|&&(cell_index, _)| self.walk.has_incident_edge(cell_index))
                .count();
            if shared_edge_count == 0
                || shared_cell_count != shared_edge_count + 1
                || self.length == self.target_moves
            {
                continue;
            }
            let new_length = self.length + face.len() - 2 * shared_edge_count;
            let [was_congruent, is_congruent] = [self.length, new_length]
                .map(|length| length.abs_diff(self.target_moves).is_multiple_of(self.modulus));
            let is_accepted = if was_congruent == is_congruent {
                should_accept(self.length, new_length)
            } else {
                is_congruent
            };
            if is_accepted {
                for &(cell_index, direction) in face {
                    self.walk.toggle_edge(cell_index, direction);
                }
                self.length = new_length;
            }
        }
    }
}

/// Returns the faces of `region` that contain no cell twice. Each face is traced by taking the
/// rightmost turn after every edge.
fn find_faces(region: &Region) -> Vec<Face> {
    let mut is_traced = vec![[false; 4]; region.grid_len()];
    let mut faces = Vec::new();
    for start in (0..region.grid_len()).filter(|&cell_index| region.contains(cell_index)) {
        for (start_direction, _) in region.iter_neighbours(start) {
            let mut cell_index = start;
            let mut direction = start_direction;
            let mut face = Vec::new();
            while !std::mem::replace(&mut is_traced[cell_index][direction as usize], true) {
                face.push((cell_index, direction));
                cell_index = region.get_neighbour(cell_index, direction);
                let candidates =
                    [Turn::Right, Turn::Ahead, Turn::Left].map(|turn| direction.rotate(turn));
                direction = candidates
                    .into_iter()
                    .find(|&candidate| region.contains(region.get_neighbour(cell_index, candidate)))
                    .unwrap_or(direction.opposite());
            }
            let mut face_cells: Vec<_> = face.iter().map(|&(cell_index, _)| cell_index).collect();
            face_cells.sort_unstable();
            if face.len() >= 4 && face_cells.is_sorted_by(|previous, next| previous < next) {
                faces.push(face);
            }
        }
    }
    faces
}
