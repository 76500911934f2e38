//! A process group, measured by [`monitor`] while it runs and by `wait4` when it terminates.

#![expect(unsafe_code, reason = "the standard library cannot measure a process or kill a group")]

cfg_select! {
    target_os = "macos" => {
        mod macos;
        use macos as monitor;
    }
    _ => {
        mod linux;
        use linux as monitor;
    }
}

use super::{Exit, Memory, Usage};
use std::ffi::{CString, c_char, c_long};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

const RLIMIT_CPU: i32 = 0;
const SIGABRT: i32 = 6;
const SIGKILL: i32 = 9;
const WNOHANG: i32 = 1;
/// The cap on `RLIMIT_CPU`, so that a very large `cpu_limit` cannot overflow.
const MAX_CPU_LIMIT_SECONDS: u64 = 1 << 30;

unsafe extern "C" {
    fn execv(path: *const c_char, argv: *const usize) -> i32;
    #[cfg_attr(target_env = "gnu", link_name = "setrlimit64")]
    safe fn setrlimit(resource: i32, limits: &[u64; 2]) -> i32;
    safe fn kill(pid: i32, signal: i32) -> i32;
    safe fn wait4(pid: i32, status: &mut i32, options: i32, usage: &mut [c_long; 18]) -> i32;
}

/// A running program. Dropping it kills the program and its descendants.
pub struct Process {
    pub child: Child,
    /// The result of `wait4`, once the process has terminated.
    final_usage: Option<Usage>,
}

impl Process {
    /// Spawns `command` in a new process group. If a descendant survives the drop of the `Process`,
    /// the kernel kills it when its CPU time exceeds `cpu_limit`.
    pub fn spawn(command: &mut Command, cpu_limit: Duration) -> io::Result<Self> {
        let limit_seconds = cpu_limit.as_secs().min(MAX_CPU_LIMIT_SECONDS) + 1;
        // With a `pre_exec` hook, `spawn` would pass a file of unknown format to a shell, whereas
        // `execv` fails. So the hook calls `execv` for a user's program, which is a command that
        // has a path and does not modify the environment.
        let program = command.get_program();
        let is_user_program = program.as_bytes().contains(&b'/') && command.get_envs().len() == 0;
        let argv = [program].into_iter().chain(command.get_args());
        let argv: Vec<_> =
            argv.map(|argument| CString::new(argument.as_bytes())).collect::<Result<_, _>>()?;
        let argv_pointers: Vec<_> =
            argv.iter().map(|argument| argument.as_ptr() as usize).chain([0]).collect();
        let pre_exec_hook = move || {
            setrlimit(RLIMIT_CPU, &[limit_seconds; 2]);
            // SAFETY: `argv_pointers` points to the strings in `argv`, and is null-terminated.
            let has_failed =
                is_user_program && unsafe { execv(argv[0].as_ptr(), argv_pointers.as_ptr()) } != 0;
            if has_failed { Err(io::Error::last_os_error()) } else { Ok(()) }
        };
        // SAFETY: `pre_exec_hook` does not allocate or acquire a lock.
        let child = unsafe { command.pre_exec(pre_exec_hook) }.process_group(0).spawn()?;
        Ok(Self { child, final_usage: None })
    }

    /// Sends SIGABRT to the process, if it is still running.
    pub fn abort(&self) {
        if self.final_usage.is_none() {
            kill(self.pid(), SIGABRT);
        }
    }

    fn pid(&self) -> i32 {
        self.child.id().cast_signed()
    }

    /// Returns the resource usage so far of the process and its descendants.
    pub fn measure_usage(&self) -> Usage {
        self.final_usage.unwrap_or_else(|| monitor::measure_usage(self.pid()))
    }

    /// Returns the exit status without blocking, or `None` if the process is still running. Do not
    /// call this function again after it has returned `Some`.
    pub fn try_wait(&mut self) -> io::Result<Option<Exit>> {
        let mut status = 0;
        let mut fields = [0; 18];
        match wait4(self.pid(), &mut status, WNOHANG, &mut fields) {
            0 => return Ok(None),
            -1 => return Err(io::Error::last_os_error()),
            _ => {}
        }
        #[allow(clippy::useless_conversion, reason = "a `c_long` may have 32 bits")]
        let fields = fields.map(|field| u64::from(field.unsigned_abs()));
        let [user_seconds, user_micros, system_seconds, system_micros, max_rss, ..] = fields;
        // On macOS, a microseconds field has 32 bits and is followed by padding, so it is masked.
        let micros = (user_micros & 0xF_FFFF) + (system_micros & 0xF_FFFF);
        let cpu_time =
            Duration::from_secs(user_seconds + system_seconds) + Duration::from_micros(micros);
        let memory = monitor::convert_max_rss(max_rss);
        self.final_usage = Some(Usage { cpu_time, memory, ..Usage::default() });
        let status = ExitStatus::from_raw(status);
        Ok(status.code().map(Exit::Status).or(status.signal().map(classify_signal)))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // A wrapper such as `timeout` moves to another process group, so the tree is killed too.
        let pids = if self.final_usage.is_none() {
            monitor::list_process_tree(self.pid())
        } else {
            Vec::new()
        };
        for pid in pids.into_iter().chain([-self.pid()]) {
            kill(pid, SIGKILL);
        }
        if self.final_usage.is_none() {
            let _ = self.child.wait();
        }
    }
}

fn classify_signal(signal: i32) -> Exit {
    let description = match signal {
        4 | 5 => "an illegal instruction",
        6 => "aborted, as by a failed assertion or an uncaught exception",
        8 => "an arithmetic error, such as a division by zero",
        7 | 10 => "a bus error: an invalid memory access",
        11 => "a segmentation fault: an invalid memory access or a stack overflow",
        _ => "killed",
    };
    Exit::Crash(format!("signal {signal}, {description}"))
}
