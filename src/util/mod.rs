//! Utilities that do not depend on mazes.

mod error;
mod filesystem;
mod location;
mod parallel;
mod progress;
mod random;
mod timer;

pub use error::{
    Diagnostic, Error, MAX_QUOTE_CHARS, Result, escape_path, escape_text, format_count, quote_path,
    quote_paths, quote_text,
};
pub use filesystem::{
    TempDir, list_entries, list_files_recursively, make_unique_path, write_file, write_new_file,
};
pub use location::{Location, Position};
pub use parallel::{core_count, is_cancelled, map_in_order, run_with_background};
pub use progress::{Progress, print_message, run_with_time_limit};
pub use random::Random;
pub use timer::{SearchTimeout, SearchTimer, TimerConfig};
