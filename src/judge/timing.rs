//! The judge's time policy: every timeout, time budget and polling interval.
//!
//! Only a run with the user's full `--timeout` can get the verdict TLE. The other runs are
//! experiments, and get less time so that a report is ready soon.

use std::time::Duration;

// Measuring a run.

/// A program that uses no CPU time is stopped after this many times the timeout.
pub const WALL_TIME_FACTOR: u32 = 3;
/// The interval between two measurements of a running program.
pub const POLL_INTERVAL: Duration = Duration::from_millis(5);
/// After a program has closed its pipes, the polling interval is at most its wall time divided by
/// this value. The exit of a short run is then detected with little delay.
pub const EXIT_POLL_DIVISOR: u32 = 16;
/// A longer gap between two measurements means that this process was suspended, as by Ctrl-Z.
pub const MAX_POLL_GAP: Duration = Duration::from_millis(100);
/// The number of polls for the remaining output, if a descendant keeps the pipes open. It exceeds
/// the number of buffered chunks. A deadline would not work, because Ctrl-Z could make it expire.
pub const DRAIN_POLL_COUNT: usize = 64;
/// The time that an aborted program has for writing its stack trace.
pub const ABORT_TIMEOUT: Duration = Duration::from_secs(2);

/// Computes the time that counts against the timeout. A run must exceed the timeout in both
/// `cpu_time` and `wall_time`, so neither a busy machine nor many threads cause TLE. Wall time
/// alone counts at a lower rate, and excludes the `delay` that other processes caused.
pub fn compute_charged_time(cpu_time: Duration, wall_time: Duration, delay: Duration) -> Duration {
    cpu_time.min(wall_time).max(wall_time.saturating_sub(delay) / WALL_TIME_FACTOR)
}

// Building.

/// The timeout of one run of a compiler.
pub const COMPILE_TIMEOUT: Duration = Duration::from_secs(20);
/// The timeout of the run that shows whether `java` can start a class.
pub const JAVA_LAUNCH_TIMEOUT: Duration = Duration::from_secs(2);

// Fractions and multiples of the user's timeout.

/// Below this fraction, the time of a run is mostly start-up and noise.
pub const FAST_RUN_FRACTION: f64 = 0.125;
/// The timeout of the sanitizers' test program. On some systems they hang at start-up.
pub const SANITIZER_PROBE_FRACTION: f64 = 0.25;
/// The timeout of a run that cannot change the verdict.
pub const EXTRA_RUN_FRACTION: f64 = 0.5;
/// Above this fraction, the same run could also exceed the timeout by chance.
pub const NEAR_TIMEOUT_FRACTION: f64 = 0.5;
/// A solution is slow if a prefix of a file predicts this fraction for the whole file. The value is
/// below 1 because the cases differ in cost.
pub const SLOW_SOLUTION_FRACTION: f64 = 0.75;
/// After a failure, no row of the suite starts later than this multiple.
pub const ROWS_BUDGET_FACTOR: f64 = 1.5;
/// The time budget of the row `sanitizers`.
pub const SANITIZER_BUDGET_FACTOR: f64 = 2.0;

/// The time budget of the row `stress`. It does not depend on the timeout.
pub const STRESS_BUDGET: Duration = Duration::from_secs(2);

/// Multiplies `timeout` by one of the constants above, and saturates on overflow.
pub fn scale_timeout(timeout: Duration, factor: f64) -> Duration {
    Duration::try_from_secs_f64(timeout.as_secs_f64() * factor).unwrap_or(Duration::MAX)
}

// Repeating a run.

/// A run that should take as long as an earlier run is stopped after this many times as long.
pub const RERUN_TIMEOUT_FACTOR: u32 = 3;
/// Added to the timeout of a rerun, because short CPU times have a large relative error.
const RERUN_TIMEOUT_SLACK: Duration = Duration::from_millis(100);
/// Added to the timeout of a trial in the search for a hang. It is small, because most trials hang.
pub const HANG_TIMEOUT_SLACK: Duration = Duration::from_millis(25);
/// A sanitized program may be this many times slower than the normal build.
pub const SANITIZER_SLOWDOWN: u32 = 30;
/// A sanitized program that hangs is aborted this long after its start-up, for a stack trace.
pub const SANITIZED_HANG_SLACK: Duration = Duration::from_millis(200);

/// Computes the timeout for a run that should take about `expected_time`.
pub fn compute_rerun_timeout(expected_time: Duration) -> Duration {
    RERUN_TIMEOUT_FACTOR * expected_time + RERUN_TIMEOUT_SLACK
}

// Diagnosing a failure.

/// For `check`: the time from the start of the build until the report should be ready.
pub const CHECK_BUDGET: Duration = Duration::from_millis(4500);
/// For `check`: the time for a diagnosis, even if the build and the tests have used the budget.
pub const MIN_DIAGNOSIS_BUDGET: Duration = Duration::from_secs(3);
/// For `shrink`: the time for a diagnosis.
pub const SHRINK_BUDGET: Duration = Duration::from_mins(1);
/// The part of a diagnosis that is reserved for finding the cause.
const CAUSE_BUDGET: Duration = Duration::from_secs(1);
/// Shrinking gets at least this fraction of the time for a diagnosis.
const MIN_SHRINK_FRACTION: f64 = 0.25;
/// The shrinker rejects an edited case if computing its expected answer takes longer than this.
pub const EDIT_SOLVE_TIME_LIMIT: Duration = Duration::from_millis(200);
/// A report omits the explanation of an answer if computing it takes longer than this.
pub const EXPLAIN_TIME_LIMIT: Duration = Duration::from_secs(1);

/// Computes the part of `diagnosis_budget` for shrinking. Confirming the result takes about as long
/// as the failed run did, which is `failure_time`.
pub fn compute_shrink_budget(diagnosis_budget: Duration, failure_time: Duration) -> Duration {
    let remainder = diagnosis_budget.saturating_sub(failure_time + CAUSE_BUDGET);
    remainder.max(diagnosis_budget.mul_f64(MIN_SHRINK_FRACTION))
}
