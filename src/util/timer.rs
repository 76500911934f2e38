//! Time limits and progress callbacks for long searches.

use std::cell::Cell;
use std::time::{Duration, Instant};

/// The search exceeded its time limit, or was cancelled. The value is the duration to report.
#[derive(Debug, PartialEq, Eq)]
pub struct SearchTimeout(pub Duration);

/// Called during a long search, with the case number, the output for the earlier cases of the
/// batch, and the elapsed time. Time spent in the callback does not count as search time. Returning
/// an error cancels the search.
pub type ProgressCallback<'a> = &'a dyn Fn(u64, &[u8], Duration) -> Result<(), SearchTimeout>;

/// The elapsed time after which a search calls the [`ProgressCallback`].
const LONG_SEARCH_THRESHOLD: Duration = Duration::from_millis(50);

/// The settings for every case's [`SearchTimer`].
#[derive(Clone, Copy, Default)]
pub struct TimerConfig<'a> {
    pub limit: Option<Duration>,
    pub on_progress: Option<ProgressCallback<'a>>,
}

impl<'a> TimerConfig<'a> {
    /// Returns the timer for `case_number`. `earlier_output` is the output for the earlier cases of
    /// the same batch.
    pub fn create_timer(self, case_number: u64, earlier_output: &'a [u8]) -> SearchTimer<'a> {
        SearchTimer { config: self, case_number, earlier_output, start_time: Cell::new(None) }
    }
}

/// Measures the search time of one case. A potentially long search calls [`Self::check_timeout`]
/// every few milliseconds. The first call starts the timer, so a short search never reads the
/// system clock.
#[derive(Default)]
pub struct SearchTimer<'a> {
    config: TimerConfig<'a>,
    case_number: u64,
    earlier_output: &'a [u8],
    start_time: Cell<Option<Instant>>,
}

impl SearchTimer<'_> {
    /// Returns an error if the time limit is exceeded, or if the progress callback returns one.
    pub fn check_timeout(&self) -> Result<(), SearchTimeout> {
        let now = Instant::now();
        let start_time = self.start_time.get().unwrap_or(now);
        let elapsed = now - start_time;
        let mut callback_time = Duration::ZERO;
        if let Some(on_progress) =
            self.config.on_progress.filter(|_| elapsed > LONG_SEARCH_THRESHOLD)
        {
            on_progress(self.case_number, self.earlier_output, elapsed)?;
            callback_time = now.elapsed();
        }
        self.start_time.set(Some(start_time + callback_time));
        self.config
            .limit
            .filter(|&limit| elapsed > limit)
            .map_or(Ok(()), |limit| Err(SearchTimeout(limit)))
    }
}

#[cfg(test)]
mod tests {
    use super::{Duration, Instant, LONG_SEARCH_THRESHOLD, TimerConfig};

    #[test]
    fn time_in_the_progress_callback_is_not_search_time() {
        let callback_time = Duration::from_millis(20);
        let on_progress = |_, _: &[u8], _| {
            std::thread::sleep(callback_time);
            Ok(())
        };
        let timer =
            TimerConfig { limit: None, on_progress: Some(&on_progress) }.create_timer(1, &[]);
        let start_time = Instant::now().checked_sub(2 * LONG_SEARCH_THRESHOLD).unwrap();
        timer.start_time.set(Some(start_time));
        assert!(
            timer.check_timeout().is_ok()
                && timer.start_time.get() >= Some(start_time + callback_time)
        );
    }
}
