//! Code that the tests and the benchmarks share.

pub mod grid;
pub mod mazes;
pub mod reference;
pub mod run;
pub mod wrong;
