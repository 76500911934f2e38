//! The list of all problems. The layers above reach a problem only through this module.

use crate::exact_time::ExactTime;
use crate::maze::Format;
use crate::problem::Problem;
use crate::wall_follower::WallFollower;

pub const PROBLEMS: [&dyn Problem; 2] = [&WallFollower, &ExactTime];

/// Returns the input format of each of the [`PROBLEMS`].
pub fn list_formats() -> [&'static Format; PROBLEMS.len()] {
    PROBLEMS.map(Problem::format)
}

/// Returns the format whose name or alias is `name`, in any letter case.
pub fn find_format(name: &str) -> Option<&'static Format> {
    list_formats().into_iter().find(|format| {
        format.name.eq_ignore_ascii_case(name) || format.alias.eq_ignore_ascii_case(name)
    })
}

/// Returns the problem that has `format`.
pub fn find_problem(format: &Format) -> &'static dyn Problem {
    let problem = PROBLEMS.into_iter().find(|problem| problem.format().name == format.name);
    problem.expect("every format belongs to a problem")
}
