//! The limit on the work of one search method in one round.

use crate::util::{SearchTimeout, SearchTimer};

/// The remaining work, as a number of cell visits. It counts work and not time, so the search is
/// deterministic.
pub struct Budget<'a> {
    remaining_visits: usize,
    timer: &'a SearchTimer<'a>,
}

impl<'a> Budget<'a> {
    /// Creates a budget of `visit_count` cell visits that also enforces the timeout of `timer`.
    pub fn new(visit_count: usize, timer: &'a SearchTimer<'a>) -> Self {
        Self { remaining_visits: visit_count, timer }
    }

    /// Subtracts `visit_count`, saturating at 0. Returns false if the budget was already exhausted.
    pub fn try_consume(&mut self, visit_count: usize) -> Result<bool, SearchTimeout> {
        self.timer.check_timeout()?;
        let had_budget = self.remaining_visits > 0;
        self.remaining_visits = self.remaining_visits.saturating_sub(visit_count);
        Ok(had_budget)
    }
}
