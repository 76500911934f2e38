//! Integration tests that run the binary. The unit tests of the algorithms and the reader are in
//! `src/`.

#[path = "../support/mod.rs"]
#[expect(dead_code, reason = "the tests in `src` use the rest")]
mod support;

mod check;
mod command_line;
mod explain;
mod generate;
mod harness;
#[cfg(target_os = "linux")]
mod processes;
mod shrink;
mod sources;
mod streaming;
mod submissions;
mod validate;
