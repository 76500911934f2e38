//! System calls that the standard library does not provide.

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

pub mod process;

pub use system::{
    get_file_id, increase_pipe_capacity, is_executable, is_pipe_readable, is_regular_file,
    raise_interrupt,
};

use std::env;
use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::sync::Once;
use std::sync::atomic::{AtomicI32, Ordering};

/// The number of the last termination signal received, or 0 if there was none.
static RECEIVED_SIGNAL: AtomicI32 = AtomicI32::new(0);

/// Installs a handler that records Ctrl-C and other termination signals, so that the program can
/// clean up before it exits.
pub fn catch_interrupts() {
    static INSTALL_HANDLER: Once = Once::new();
    INSTALL_HANDLER.call_once(system::install_interrupt_handler);
}

/// Returns true if a termination signal has been received since [`catch_interrupts`] was called.
pub fn is_interrupted() -> bool {
    RECEIVED_SIGNAL.load(Ordering::Relaxed) != 0
}

/// Opens standard input as a `File`, so that its type can be queried.
pub fn open_standard_input() -> io::Result<File> {
    system::duplicate_stream(io::stdin())
}

/// Opens standard output. `Stdout` ignores some write errors, so it is used only for a terminal,
/// where Windows needs its conversion from UTF-8.
pub fn open_standard_output() -> io::Result<Box<dyn Write + Send>> {
    Ok(if io::stdout().is_terminal() {
        Box::new(io::stdout())
    } else {
        Box::new(system::duplicate_stream(io::stdout())?)
    })
}

/// Returns true if `stream` is a terminal that is known to support ANSI escape sequences.
pub fn supports_ansi(stream: &impl IsTerminal) -> bool {
    stream.is_terminal()
        && env::var_os("TERM")
            .map_or_else(system::supports_ansi_without_term, |term| term != "dumb")
}
