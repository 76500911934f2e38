//! Exact, fast answers to the maze problems POJ 3083 and HDU 1010.
//!
//! Data flows in one direction: bytes → cases → answers → text. The table lists the layers. Each imports
//! only from the layers below it.
//!
//! | layer | modules |
//! |---|---|
//! | options and help | [`cli`] |
//! | what each command does and prints, once for both problems | [`commands`] |
//! | building, running and judging a user's solution | [`judge`] |
//! | the list of problems | [`problem_list`] |
//! | the two problems | [`wall_follower`], [`exact_time`] |
//! | what a problem must provide | [`problem`] |
//! | bytes to cases | [`input`] |
//! | mazes, cases and their text | [`maze`] |
//! | errors, timers, vector instructions and system calls | [`util`], [`simd`], [`platform`] |
//!
//! Begin with a problem's module: it leads from the plain algorithms to their fast forms.
//!
//! Only the command line is a public promise. The exported items serve the binary, the doctests
//! and the benchmarks.

#![expect(rustdoc::private_intra_doc_links, reason = "these docs are for contributors")]

mod cli;
mod commands;
pub mod exact_time;
mod input;
mod judge;
mod maze;
mod platform;
mod problem;
mod problem_list;
mod simd;
mod util;
pub mod wall_follower;

pub use cli::run;
pub use input::parse_cases;
pub use util::Random;

#[cfg(test)]
extern crate self as mazejudge;
#[cfg(test)]
#[path = "../tests/support/in_process.rs"]
mod in_process;
#[cfg(test)]
#[path = "../tests/support/mod.rs"]
mod support;
