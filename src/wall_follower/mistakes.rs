//! Common mistakes in POJ 3083, and how they are detected.

use super::FORMAT;
use crate::maze::{Case, Cell, Maze, SYMMETRY_COUNT, Size, apply_symmetry};
use crate::problem::{Answer, Mistake, MistakeKind, ScalingExperiment};

pub const COUNTS_MOVES: Mistake = Mistake {
    kind: MistakeKind::Exact,
    description: "it counts moves, since every wrong number is one too small: the statement counts \
                  squares, including S and E",
};
pub const REPEATS_WORK: Mistake = Mistake {
    kind: MistakeKind::Exact,
    description: "its search repeats work, since it passes mazes of the largest size without loops \
                  but exceeds a limit in an open room; usual reasons: a BFS marks a cell when it \
                  leaves the queue instead of when it enters, or the shortest route uses a DFS",
};
pub const HANDS_SWAPPED: Mistake = Mistake {
    kind: MistakeKind::Symptom,
    description: "left and right are exchanged in every wrong answer",
};
pub const LEFT_WALK: Mistake = Mistake {
    kind: MistakeKind::Symptom,
    description: "only the first number, the left-hand walk, is ever wrong",
};
pub const RIGHT_WALK: Mistake = Mistake {
    kind: MistakeKind::Symptom,
    description: "only the second number, the right-hand walk, is ever wrong",
};
pub const SHORTEST_ROUTE: Mistake = Mistake {
    kind: MistakeKind::Symptom,
    description: "only the third number, the shortest route, is ever wrong",
};

/// With fewer answers, all wrong numbers could be one too small by chance.
const MIN_ANSWER_COUNT: usize = 100;
const MAX_SIDE: usize = *FORMAT.side_bounds.contest.end();
/// A search that tries every route is still fast in a room of this side. A solution that hangs in
/// it has another bug, such as a walker that goes in circles.
const SMALL_ROOM_SIDE: usize = 6;
/// A DFS of all routes fails in the first room, and a BFS that queues duplicates in the second.
const LARGE_ROOM_SIDES: [usize; 3] = [11, 20, MAX_SIDE];

/// Creates the experiment that detects [`REPEATS_WORK`].
pub fn make_open_room_experiment() -> ScalingExperiment {
    let make_open_room = |side| make_square_maze(side, |_| true);
    let corridor = make_square_maze(MAX_SIDE, |Cell { row, column }| {
        let turn_column = if row % 4 == 2 { MAX_SIDE - 2 } else { 1 };
        row % 2 == 1 || column == turn_column
    });
    let to_case = |maze| Case { maze, target_moves: 0 };
    let mut control_cases = Vec::new();
    for maze in [corridor, make_open_room(SMALL_ROOM_SIDE)] {
        control_cases
            .extend((0..SYMMETRY_COUNT).map(|index| to_case(apply_symmetry(&maze, index))));
    }
    let probes = LARGE_ROOM_SIDES.map(make_open_room).map(to_case).into();
    ScalingExperiment { control_cases, probes, mistake: REPEATS_WORK }
}

/// Creates a maze with a border, S at the top left and E at the bottom right.
fn make_square_maze(side_len: usize, is_open: impl Fn(Cell) -> bool) -> Maze {
    let size = Size::new_square(side_len);
    let mut maze =
        Maze::from_fn(size, |cell| size.inward_direction(cell).is_none() && is_open(cell));
    maze.set_endpoints(
        Cell { row: 0, column: 1 },
        Cell { row: side_len - 1, column: side_len - 2 },
    );
    maze
}

/// Parses the three numbers of an answer line.
pub fn parse_answer(line: &str) -> Option<[i64; 3]> {
    line.split(' ').map(|token| token.parse().ok()).collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// Returns the mistake that explains every wrong answer in `answers`, if there is one.
pub fn find_mistake(answers: &[Answer]) -> Option<Mistake> {
    let wrong_answers = answers.iter().filter(|answer| answer.is_wrong());
    let pairs: Option<Vec<_>> = wrong_answers
        .map(|answer| parse_answer(answer.expected).zip(parse_answer(answer.actual)))
        .collect();
    let pairs = pairs?;
    if pairs.iter().all(|&([left, right, shortest], actual)| actual == [right, left, shortest]) {
        return Some(HANDS_SWAPPED);
    }
    let wrong_indices: Vec<_> = (0..3)
        .filter(|&index| pairs.iter().any(|(expected, actual)| expected[index] != actual[index]))
        .collect();
    // A count of moves is too small in every answer. Another bug may be off by one in a few.
    let is_always_one_too_small = |&index: &usize| {
        pairs.iter().all(|(expected, actual)| actual[index] == expected[index] - 1)
    };
    if pairs.len() == answers.len()
        && answers.len() >= MIN_ANSWER_COUNT
        && wrong_indices.iter().all(is_always_one_too_small)
    {
        return Some(COUNTS_MOVES);
    }
    let [wrong_index] = wrong_indices[..] else { return None };
    Some([LEFT_WALK, RIGHT_WALK, SHORTEST_ROUTE][wrong_index])
}
