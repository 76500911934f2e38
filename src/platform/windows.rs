//! The implementation for Windows. Each function is documented in `unix.rs`.

#![expect(unsafe_code, reason = "the standard library cannot catch Ctrl-C, or identify a file")]

use super::RECEIVED_SIGNAL;
use std::fs::File;
use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, RawHandle};
use std::path::Path;
use std::sync::atomic::Ordering;

#[link(name = "kernel32")]
unsafe extern "system" {
    fn GetFileType(file: RawHandle) -> u32;
    fn GetFileInformationByHandle(file: RawHandle, information: &mut [u32; 13]) -> i32;
    fn PeekNamedPipe(
        pipe: RawHandle,
        _: usize,
        _: u32,
        _: usize,
        available_bytes: &mut u32,
        _: usize,
    ) -> i32;
    fn SetConsoleCtrlHandler(handler: extern "system" fn(u32) -> i32, add: i32) -> i32;
}

pub fn duplicate_stream(stream: impl AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}

/// On Windows, `Metadata::is_file` may be true for a pipe too.
pub fn is_regular_file(file: &File) -> bool {
    const FILE_TYPE_DISK: u32 = 1;
    // SAFETY: the handle is open.
    unsafe { GetFileType(file.as_raw_handle()) == FILE_TYPE_DISK }
}

/// Windows has no execute bit, so only the extension of `path` is checked, case-insensitively.
pub fn is_executable(path: &Path) -> bool {
    const EXECUTABLE_EXTENSIONS: [&str; 4] = ["exe", "com", "bat", "cmd"];
    path.extension().is_some_and(|extension| {
        EXECUTABLE_EXTENSIONS.iter().any(|candidate| extension.eq_ignore_ascii_case(candidate))
    })
}

pub fn is_pipe_readable(pipe: &File) -> bool {
    let mut available_bytes = 0;
    // SAFETY: the handle is open, and the optional pointers may be null.
    unsafe {
        PeekNamedPipe(pipe.as_raw_handle(), 0, 0, 0, &mut available_bytes, 0) != 0
            && available_bytes > 0
    }
}

/// Does nothing, because the capacity of a Windows pipe is fixed when the pipe is created.
pub fn increase_pipe_capacity(_: &File) {}

pub fn get_file_id(file: &File) -> Option<impl Eq + use<>> {
    let mut fields = [0; 13];
    // SAFETY: the handle is open, and `fields` has the size of a BY_HANDLE_FILE_INFORMATION.
    let has_succeeded =
        unsafe { GetFileInformationByHandle(file.as_raw_handle(), &mut fields) } != 0;
    let [.., volume_serial_number, _, _, _, index_high, index_low] = fields;
    has_succeeded.then_some([volume_serial_number, index_high, index_low])
}

/// Windows Terminal, VS Code and ANSICON set these variables. The legacy console does not support
/// ANSI escape sequences.
pub fn supports_ansi_without_term() -> bool {
    ["WT_SESSION", "TERM_PROGRAM", "ANSICON"].iter().any(|name| std::env::var_os(name).is_some())
}

pub fn install_interrupt_handler() {
    extern "system" fn record_signal(_: u32) -> i32 {
        RECEIVED_SIGNAL.store(1, Ordering::Relaxed);
        1
    }
    // SAFETY: the handler only stores to an atomic.
    unsafe { SetConsoleCtrlHandler(record_signal, 1) };
}

/// Does nothing, because the console also sends Ctrl-C to the shell.
pub fn raise_interrupt() {}
