//! The entry point.

fn main() -> std::process::ExitCode {
    mazejudge::run(std::env::args_os().skip(1))
}
