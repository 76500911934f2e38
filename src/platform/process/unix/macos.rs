//! Measures a running process on macOS, without its descendants. See `linux.rs` for each function.

use super::{Memory, Usage};
use std::time::Duration;

unsafe extern "C" {
    fn proc_pid_rusage(pid: i32, version: i32, fields: &mut [u64; 12]) -> i32;
    safe fn mach_timebase_info(nanos_per_tick: &mut [u32; 2]) -> i32;
}

pub fn list_process_tree(pid: i32) -> Vec<i32> {
    vec![pid]
}

pub fn measure_usage(pid: i32) -> Usage {
    let mut fields = [0; 12];
    let mut nanos_per_tick = [1; 2];
    // SAFETY: `fields` has the size of a `rusage_info_v0`.
    if unsafe { proc_pid_rusage(pid, 0, &mut fields) } != 0 {
        return Usage::default();
    }
    mach_timebase_info(&mut nanos_per_tick);
    let [_, _, user_ticks, system_ticks, .., resident_bytes, _, _, _] = fields;
    let cpu_time =
        Duration::from_nanos(user_ticks + system_ticks) * nanos_per_tick[0] / nanos_per_tick[1];
    Usage { cpu_time, memory: Memory::Peak(resident_bytes), ..Usage::default() }
}

pub fn convert_max_rss(bytes: u64) -> Memory {
    Memory::Peak(bytes)
}
