//! Messages on standard error, and a progress line if that is a terminal.

use super::{SearchTimeout, TimerConfig};
use crate::platform::supports_ansi;
use std::cell::Cell;
use std::fmt::Display;
use std::io::{Write, stderr};
use std::time::{Duration, Instant};

/// The ANSI sequence that moves the cursor to the start of the line and clears the line.
const ERASE_LINE: &str = "\r\x1B[K";
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

/// Writes a message to standard error. A failure is ignored, since it cannot be reported.
pub fn print_message(message: impl Display) {
    let _ = stderr().write_all(format!("mazejudge: {message}\n").as_bytes());
}

/// A progress line on standard error. Each update overwrites it, and it is erased on drop.
#[derive(Default)]
pub struct Progress {
    last_draw_time: Cell<Option<Instant>>,
}

impl Progress {
    /// Shows `text`, if standard error is a terminal and [`REDRAW_INTERVAL`] has elapsed since the
    /// last update.
    pub fn show_message(&self, text: impl Display) {
        if self.last_draw_time.get().is_none_or(|draw_time| draw_time.elapsed() > REDRAW_INTERVAL)
            && supports_ansi(&stderr())
        {
            self.last_draw_time.set(Some(Instant::now()));
            let _ = stderr().write_all(format!("{ERASE_LINE}mazejudge: {text}").as_bytes());
        }
    }

    fn erase_line(&self) {
        if self.last_draw_time.take().is_some() {
            let _ = stderr().write_all(ERASE_LINE.as_bytes());
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.erase_line();
    }
}

/// Calls `run_searches` with a time `limit` for each case, and shows a progress line after one
/// second. A long search calls `before_long_search` with the output for the earlier cases of its
/// batch, and is cancelled if that returns false.
pub fn run_with_time_limit<T>(
    limit: Option<Duration>,
    before_long_search: impl Fn(&[u8]) -> bool,
    run_searches: impl FnOnce(TimerConfig) -> T,
) -> T {
    let progress = Progress::default();
    let on_progress = |case_number: u64, earlier_output: &[u8], elapsed: Duration| {
        if elapsed.as_secs() >= 1 {
            progress.show_message(format_args!(
                "case {case_number}: searching for {} s",
                elapsed.as_secs()
            ));
        } else {
            progress.erase_line();
        }
        before_long_search(earlier_output).ok_or(SearchTimeout(elapsed))
    };
    run_searches(TimerConfig { limit, on_progress: Some(&on_progress) })
}
