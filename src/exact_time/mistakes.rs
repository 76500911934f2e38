//! Common mistakes in HDU 1010. Most are detected by comparing a solution's answers with those of
//! an incorrect algorithm.

use crate::exact_time::{large::Region, parity};
use crate::maze::Case;
use crate::problem::{Answer, Mistake, MistakeKind};

pub const LETTER_CASE: Mistake = Mistake {
    kind: MistakeKind::Symptom,
    description: "wrong letter case: print `YES` and `NO` in capitals",
};
pub const NEVER_YES: Mistake = Mistake {
    kind: MistakeKind::Symptom,
    description: "it never answers YES; usual reasons: the parity test is inverted, S is marked \
                  before the search enters it, the test for arriving at D is wrong, or the maze is \
                  misread",
};
pub const MISSES_WALKS: Mistake = Mistake {
    kind: MistakeKind::SearchSymptom,
    description: "it misses walks, since every wrong answer is NO; usual reasons: a cell is not \
                  always unmarked when the search backtracks, or a prune is too strong",
};
pub const FINDS_FALSE_WALKS: Mistake = Mistake {
    kind: MistakeKind::SearchSymptom,
    description: "it finds walks that do not exist, since every wrong answer is YES; usual \
                  reasons: S or a visited cell is not marked, or a bound is wrong",
};
pub const AT_MOST_T: Mistake = Mistake {
    kind: MistakeKind::Exact,
    description: "it accepts a walk of fewer than T moves, as if the statement said \"at most T\": \
                  the walk must take exactly T moves, and visit no cell twice",
};
pub const ONLY_SHORTEST: Mistake = Mistake {
    kind: MistakeKind::Exact,
    description: "it accepts only the shortest walk, as a BFS would: a longer walk of exactly T \
                  moves counts too, so search depth first, and unmark each cell when backtracking",
};
/// Detected by a timeout in the suite's last test.
pub const NO_PARITY_PRUNE: Mistake = Mistake {
    kind: MistakeKind::Symptom,
    description: "too slow on cases that need no search; usual reasons: no working parity prune \
                  (the answer is NO if T and the distance from S to D are not both odd or both even)",
};

/// With fewer answers, a mistake could match by chance.
const MIN_ANSWER_COUNT: usize = 200;

/// Returns true if an incorrect algorithm answers YES, given a case and its shortest distance.
type YesPredicate = fn(&Case, usize) -> bool;

/// [`AT_MOST_T`] has four entries, because solutions often add the correct checks for parity
/// and for the open cell count.
const MISTAKE_PREDICATES: [(Mistake, YesPredicate); 6] = [
    (NEVER_YES, |_, _| false),
    (ONLY_SHORTEST, |case, distance| distance == case.target_moves),
    (AT_MOST_T, |case, distance| distance <= case.target_moves),
    (AT_MOST_T, |case, distance| {
        distance <= case.target_moves && case.target_moves < case.maze.count_open_cells()
    }),
    (AT_MOST_T, passes_distance_and_parity_checks),
    (AT_MOST_T, |case, distance| {
        passes_distance_and_parity_checks(case, distance)
            && case.target_moves < case.maze.count_open_cells()
    }),
];

fn passes_distance_and_parity_checks(case: &Case, distance: usize) -> bool {
    distance <= case.target_moves && parity::is_feasible(case.maze.as_view(), case.target_moves)
}

/// Returns the mistake that explains all of `answers`, if there is one.
pub fn find_mistake(answers: &[Answer]) -> Option<Mistake> {
    if answers.iter().all(|answer| answer.actual.eq_ignore_ascii_case(answer.expected)) {
        return Some(LETTER_CASE);
    }
    let matches_answer = |predicate: YesPredicate, answer: &Answer| {
        let distance = Region::new(answer.case.maze.as_view()).find_shortest_distance();
        let is_yes = distance.is_some_and(|distance| predicate(answer.case, distance));
        answer.actual == if is_yes { "YES" } else { "NO" }
    };
    let algorithm_mistake = MISTAKE_PREDICATES.into_iter().find_map(|(mistake, predicate)| {
        answers.iter().all(|answer| matches_answer(predicate, answer)).then_some(mistake)
    });
    let one_sided_mistake = [(MISSES_WALKS, "NO"), (FINDS_FALSE_WALKS, "YES")]
        .into_iter()
        .find_map(|(mistake, wrong_output)| {
            let mut wrong_answers = answers.iter().filter(|answer| answer.is_wrong());
            wrong_answers.all(|answer| answer.actual == wrong_output).then_some(mistake)
        });
    algorithm_mistake.or(one_sided_mistake).filter(|_| answers.len() >= MIN_ANSWER_COUNT)
}
