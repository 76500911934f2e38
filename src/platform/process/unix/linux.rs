//! Measures running processes through `/proc`. Without `/proc`, the measurements are empty.

use super::{Memory, Usage};
use std::fmt::Display;
use std::fs;
use std::time::Duration;

/// The unit of the times in `/proc/PID/stat`.
const TICK_MILLIS: u64 = 10;
/// The amount by which a child's `ru_maxrss` must exceed this process's peak to count as the
/// child's own peak.
const INHERITED_RSS_TOLERANCE_BYTES: u64 = 1 << 20;

/// Returns the IDs of process `pid` and all its descendants.
pub fn list_process_tree(pid: i32) -> Vec<i32> {
    let children = read_thread_files(pid, "children").concat();
    let descendants =
        children.split(' ').filter_map(|child| child.parse().ok()).flat_map(list_process_tree);
    descendants.chain([pid]).collect()
}

/// Measures the resource usage so far of process `pid` and its descendants.
pub fn measure_usage(pid: i32) -> Usage {
    let mut usage = Usage::default();
    for pid in list_process_tree(pid) {
        // The command name is followed by 11 other fields, and then by the user and system times
        // of the process and of its terminated children.
        let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
        let fields = stat.rsplit(") ").next().unwrap_or_default().split(' ').skip(11).take(4);
        let tick_count: u64 = fields.filter_map(|field| field.parse::<u64>().ok()).sum();
        usage.cpu_time += Duration::from_millis(tick_count * TICK_MILLIS);
        for schedstat in read_thread_files(pid, "schedstat") {
            let queued_nanos = schedstat.split(' ').nth(1).and_then(|field| field.parse().ok());
            usage.run_queue_time =
                usage.run_queue_time.max(Duration::from_nanos(queued_nanos.unwrap_or(0)));
        }
        usage.memory =
            usage.memory.max(read_peak_memory(pid).map_or(Memory::Unknown, Memory::Peak));
    }
    usage
}

/// Converts a child's `ru_maxrss`. The child inherits its parent's peak, so a value that does not
/// exceed that peak is only an upper bound.
pub fn convert_max_rss(kibibytes: u64) -> Memory {
    let bytes = kibibytes << 10;
    let exceeds_parent_peak = read_peak_memory("self")
        .is_some_and(|parent_peak| bytes > parent_peak + INHERITED_RSS_TOLERANCE_BYTES);
    if exceeds_parent_peak { Memory::Peak(bytes) } else { Memory::AtMost(bytes) }
}

fn read_peak_memory(pid: impl Display) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let kibibytes = status.split("VmHWM:").nth(1)?.split_whitespace().next()?;
    Some(kibibytes.parse::<u64>().ok()? << 10)
}

/// Reads `/proc/PID/task/TID/<file_name>` for each thread of process `pid`.
fn read_thread_files(pid: i32, file_name: &str) -> Vec<String> {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    threads.filter_map(|thread| fs::read_to_string(thread.path().join(file_name)).ok()).collect()
}
