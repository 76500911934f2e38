//! A child process and its descendants: their resource usage and their termination.

cfg_select! {
    unix => {
        mod unix;
        use unix as system;
    }
    windows => {
        mod windows;
        use windows as system;
    }
}

pub use system::Process;

use std::time::Duration;

/// How a process terminated.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Exit {
    Status(i32),
    /// The description of a fatal signal or a Windows exception.
    Crash(String),
}

/// The resource usage of a process and its descendants.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    /// The sum of the user and the system CPU time.
    pub cpu_time: Duration,
    /// The time spent in the scheduler's run queue. Only Linux reports this value.
    pub run_queue_time: Duration,
    pub memory: Memory,
}

impl Usage {
    /// Returns the maximum of each field of `self` and `other`. A later measurement can be smaller,
    /// because it omits the processes that have terminated.
    pub fn max(self, other: Self) -> Self {
        Self {
            cpu_time: self.cpu_time.max(other.cpu_time),
            run_queue_time: self.run_queue_time.max(other.run_queue_time),
            memory: self.memory.max(other.memory),
        }
    }
}

/// The peak resident memory of the largest process, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Memory {
    #[default]
    Unknown,
    /// Only an upper bound is known.
    #[cfg_attr(any(windows, target_os = "macos"), expect(dead_code, reason = "the peak is exact"))]
    AtMost(u64),
    Peak(u64),
}
