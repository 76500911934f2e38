//! The implementation for Linux, macOS and the BSDs, which share the values of these constants.

#![expect(unsafe_code, reason = "the standard library has no signals or `poll`")]

use super::RECEIVED_SIGNAL;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::atomic::Ordering;

/// SIGHUP, SIGINT, SIGQUIT and SIGTERM.
const TERMINATION_SIGNALS: [i32; 4] = [1, 2, 3, 15];
const SIG_DFL: usize = 0;
const SIG_IGN: usize = 1;

/// C's `struct pollfd`.
#[repr(C)]
struct PollRequest {
    fd: i32,
    events: i16,
    returned_events: i16,
}

unsafe extern "C" {
    fn poll(request: &mut PollRequest, request_count: usize, timeout_millis: i32) -> i32;
    fn fcntl(fd: i32, command: i32, ...) -> i32;
    safe fn raise(signal: i32) -> i32;
    fn signal(signal: i32, handler: usize) -> usize;
}

/// Duplicates the file descriptor of `stream`, and returns the duplicate as a `File`.
pub fn duplicate_stream(stream: impl AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

/// Returns true if `file` is a regular file, and not a pipe or a terminal.
pub fn is_regular_file(file: &File) -> bool {
    file.metadata().is_ok_and(|metadata| metadata.is_file())
}

/// Returns true if `path` is a regular file with at least one execute bit. Follows symbolic links.
pub fn is_executable(path: &Path) -> bool {
    const EXECUTE_BITS: u32 = 0o111;
    path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.mode() & EXECUTE_BITS != 0)
}

/// Returns true if `pipe` has data, so that a read would not block.
pub fn is_pipe_readable(pipe: &File) -> bool {
    const POLLIN: i16 = 1;
    let mut request = PollRequest { fd: pipe.as_raw_fd(), events: POLLIN, returned_events: 0 };
    // SAFETY: `request` is one valid `pollfd`, and `request_count` is 1.
    unsafe { poll(&mut request, 1, 0) == 1 && request.returned_events & POLLIN != 0 }
}

/// On Linux, raises the capacity of `pipe` from 64 KiB to 1 MiB, so reads and writes block less
/// often.
pub fn increase_pipe_capacity(pipe: &File) {
    const F_SETPIPE_SZ: i32 = 1031;
    const PIPE_CAPACITY: i32 = 1 << 20;
    if cfg!(target_os = "linux") {
        // SAFETY: `F_SETPIPE_SZ` takes one integer argument. A failure affects only performance.
        unsafe { fcntl(pipe.as_raw_fd(), F_SETPIPE_SZ, PIPE_CAPACITY) };
    }
}

/// Returns an ID for `file`. Two IDs are equal if and only if they identify the same file.
pub fn get_file_id(file: &File) -> Option<impl Eq + use<>> {
    file.metadata().ok().map(|metadata| (metadata.dev(), metadata.ino()))
}

/// Returns true if the terminal supports ANSI escape sequences although `TERM` is not set.
pub fn supports_ansi_without_term() -> bool {
    false
}

/// Installs a handler for [`TERMINATION_SIGNALS`] that only records the signal number.
pub fn install_interrupt_handler() {
    extern "C" fn record_signal(signal_number: i32) {
        RECEIVED_SIGNAL.store(signal_number, Ordering::Relaxed);
    }
    for signal_number in TERMINATION_SIGNALS {
        // SAFETY: the handler only stores to an atomic.
        unsafe {
            // A signal that was ignored, for example by `nohup`, stays ignored.
            if signal(signal_number, record_signal as extern "C" fn(i32) as usize) == SIG_IGN {
                signal(signal_number, SIG_IGN);
            }
        }
    }
}

/// Terminates the program with the recorded signal, so that a calling shell also exits its loop.
pub fn raise_interrupt() {
    let signal_number = RECEIVED_SIGNAL.load(Ordering::Relaxed);
    // SAFETY: `SIG_DFL` restores the default action, so no handler code runs.
    unsafe { signal(signal_number, SIG_DFL) };
    raise(signal_number);
}
