//! Test data: random cases for `gen`, and the built-in suite of `check`.

pub mod generate;
mod search_cost;
pub mod suite;
