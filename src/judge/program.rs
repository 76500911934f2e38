//! Runs a program on an input, and stops it at its limits.

use super::timing::{
    ABORT_TIMEOUT, DRAIN_POLL_COUNT, EXIT_POLL_DIVISOR, MAX_POLL_GAP, POLL_INTERVAL,
    compute_charged_time,
};
use crate::platform::process::{Exit, Memory, Process, Usage};
use crate::platform::{catch_interrupts, is_interrupted};
use crate::util::{Error, Result, core_count, is_cancelled, make_unique_path, quote_path};
use std::ffi::OsString;
use std::fmt::{self, Display};
use std::fs::{self, File, FileTimes};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant, UNIX_EPOCH};
use std::{env, thread};

/// At least this many bytes are kept from each end of standard error.
const STDERR_BYTES: usize = 256 << 10;

/// The resource limits of one run.
#[derive(Clone, Copy)]
pub struct Limits {
    pub timeout: Duration,
    pub memory_bytes: u64,
    pub output_bytes: usize,
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Termination {
    Exit(Exit),
    TimeLimit,
    MemoryLimit,
    OutputLimit,
}

impl Termination {
    pub const SUCCESS: Self = Self::Exit(Exit::Status(0));

    /// Returns true if the program was stopped because it exceeded a limit.
    pub fn is_limit(&self) -> bool {
        !matches!(self, Self::Exit(_))
    }
}

impl Display for Termination {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Exit(Exit::Status(status)) => write!(f, "exit status {status}"),
            Self::Exit(Exit::Crash(description)) => write!(f, "crash: {description}"),
            Self::TimeLimit => f.write_str("time limit exceeded"),
            Self::MemoryLimit => f.write_str("memory limit exceeded"),
            Self::OutputLimit => f.write_str("output limit exceeded"),
        }
    }
}

/// The result of a run, before it is judged.
#[derive(Clone)]
pub struct Execution {
    pub termination: Termination,
    pub stdout: String,
    /// The middle of a long standard error is omitted: see [`STDERR_BYTES`].
    pub stderr: String,
    pub usage: Usage,
    /// The time that counts against the timeout: see [`compute_charged_time`].
    pub charged_time: Duration,
    pub wall_time: Duration,
    /// True if the file offset or the access time of standard input has changed.
    pub has_read_input: bool,
}

/// Something that runs on an input: a [`Program`], or a fake in a test.
pub trait Runner: Sync {
    /// Runs once. Fails only if the program cannot start, or if this process is interrupted.
    fn execute(&self, input: &[u8], limits: Limits) -> Result<Execution>;
}

/// A command that runs without a shell.
#[derive(Clone, Default)]
pub struct Program {
    pub argv: Vec<OsString>,
    /// `None` means the current directory.
    pub working_directory: Option<PathBuf>,
    /// Environment variables to set.
    pub environment: Vec<(&'static str, OsString)>,
    /// Environment variables that the program does not inherit.
    pub removed_variables: &'static [&'static str],
    /// If true, the program is aborted before it is killed, so the sanitizers print a stack trace.
    pub aborts_at_timeout: bool,
}

impl Runner for Program {
    fn execute(&self, input: &[u8], limits: Limits) -> Result<Execution> {
        catch_interrupts();
        let to_write_error = |cause| Error::from_create(&env::temp_dir(), cause);
        let stdin = create_unlinked_file(input).map_err(to_write_error)?;
        let unread_state = get_read_state(&stdin);
        let mut command = Command::new(&self.argv[0]);
        command.args(&self.argv[1..]).envs(self.environment.iter().cloned());
        for name in self.removed_variables {
            command.env_remove(name);
        }
        command
            .stdin(stdin.try_clone().map_err(to_write_error)?)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        if let Some(directory) = &self.working_directory {
            command.current_dir(directory);
        }
        let cpu_limit = limits.timeout.saturating_mul(core_count().try_into().unwrap_or(u32::MAX));
        let execution = Process::spawn(&mut command, cpu_limit)
            .and_then(|process| self.monitor_process(process, limits));
        if must_stop() {
            return Err(Error::Interrupted);
        }
        let execution = execution.map_err(|cause| self.make_spawn_error(cause))?;
        Ok(Execution { has_read_input: get_read_state(&stdin) != unread_state, ..execution })
    }
}

impl Program {
    /// Creates the program for a solution. On Windows, `system("pause")` would print a prompt. With
    /// `mazejudge` as the shell, that call only writes to standard error, as it does on Unix.
    pub fn without_shell(argv: Vec<OsString>) -> Self {
        let shell = cfg!(windows).then(env::current_exe).and_then(Result::ok);
        let environment = shell.map(|path| ("COMSPEC", path.into())).into_iter().collect();
        Self { argv, environment, ..Self::default() }
    }

    /// Collects the output of `process` until it exits or exceeds one of `limits`.
    fn monitor_process(&self, mut process: Process, limits: Limits) -> io::Result<Execution> {
        let start = Instant::now();
        let mut output = OutputCollector::from_process(&mut process)?;
        let mut usage = Usage::default();
        let mut last_measurement = Duration::ZERO;
        let mut suspended_time = Duration::ZERO;
        let (mut termination, charged_time) = loop {
            let exit = process.try_wait()?;
            let wall_time = start.elapsed();
            let gap = wall_time.saturating_sub(last_measurement);
            if gap >= POLL_INTERVAL || exit.is_some() {
                suspended_time += gap.saturating_sub(MAX_POLL_GAP);
                last_measurement = wall_time;
                usage = usage.max(process.measure_usage());
            }
            let delay = suspended_time + usage.run_queue_time;
            let charged_time = compute_charged_time(usage.cpu_time, last_measurement, delay);
            if usage.memory > Memory::Peak(limits.memory_bytes) {
                break (Termination::MemoryLimit, charged_time);
            } else if charged_time > limits.timeout || must_stop() {
                break (Termination::TimeLimit, charged_time);
            } else if output.stdout.len() > limits.output_bytes {
                break (Termination::OutputLimit, charged_time);
            } else if let Some(exit) = exit {
                output.drain_pipes();
                break (Termination::Exit(exit), charged_time);
            } else if !output.receive_chunk() {
                // The pipes usually close just before the program exits.
                thread::sleep(POLL_INTERVAL.min(wall_time / EXIT_POLL_DIVISOR));
            }
        };
        let wall_time = start.elapsed();
        if self.aborts_at_timeout && termination == Termination::TimeLimit {
            process.abort();
            let deadline = Instant::now() + ABORT_TIMEOUT;
            while Instant::now() < deadline && !must_stop() && output.receive_chunk() {}
        }
        drop(process);
        output.drain_pipes();
        if output.stdout.len() > limits.output_bytes {
            termination = Termination::OutputLimit;
        }
        Ok(Execution {
            termination,
            stdout: String::from_utf8_lossy_owned(output.stdout),
            stderr: String::from_utf8_lossy_owned(output.stderr),
            usage,
            charged_time,
            wall_time,
            has_read_input: true,
        })
    }

    fn make_spawn_error(&self, cause: io::Error) -> Error {
        let path = Path::new(&self.argv[0]);
        let name = path.to_string_lossy();
        let exists = path.is_file() || path.with_extension(env::consts::EXE_EXTENSION).is_file();
        let hint = match (cause.kind(), exists) {
            _ if self.working_directory.is_some() => String::new(),
            (io::ErrorKind::NotFound, true) if !name.contains(['/', '\\']) => {
                format!(" (for the file here, write {})", quote_path(&Path::new(".").join(path)))
            }
            (io::ErrorKind::NotFound, false) if name.contains(' ') => {
                " (no shell splits it: write the command and its arguments without quotes)".into()
            }
            (_, true) => {
                " (compile it first, or name its interpreter, as in `-- node a.js`)".into()
            }
            _ => String::new(),
        };
        Error::Io(format!("cannot run {}{hint}", quote_path(path)), cause)
    }
}

fn must_stop() -> bool {
    is_interrupted() || is_cancelled()
}

/// On a judge, standard input is a regular file. Fast solutions rely on that: they map it into
/// memory, query its size, or read it in one call.
fn create_unlinked_file(content: &[u8]) -> io::Result<File> {
    let path = make_unique_path(&env::temp_dir());
    let mut file = File::create_new(&path)?;
    fs::remove_file(path)?;
    file.write_all(content)?;
    file.rewind()?;
    // Linux updates the access time only if it is old. If this call fails, only the file offset
    // shows a read.
    let _ = file.set_times(FileTimes::new().set_accessed(UNIX_EPOCH));
    Ok(file)
}

/// Returns a value that changes when a program reads `file`. `mmap` and opening `/dev/stdin` change
/// only the access time. That time is ignored on Windows, where the system may access a new file.
fn get_read_state(mut file: &File) -> impl Eq + use<> {
    let access_time = file.metadata().and_then(|metadata| metadata.accessed()).ok();
    (file.stream_position().ok(), access_time.filter(|_| cfg!(unix)))
}

enum Chunk {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
}

/// Accumulates the output of a running program.
struct OutputCollector {
    receiver: Receiver<Chunk>,
    stdout: Vec<u8>,
    stderr: Vec<u8>,
}

impl OutputCollector {
    fn from_process(Process { child, .. }: &mut Process) -> io::Result<Self> {
        let (sender, receiver) = mpsc::sync_channel(16);
        forward_pipe(child.stdout.take().expect("stdout is piped"), Chunk::Stdout, sender.clone())?;
        forward_pipe(child.stderr.take().expect("stderr is piped"), Chunk::Stderr, sender)?;
        Ok(Self { receiver, stdout: Vec::new(), stderr: Vec::new() })
    }

    /// Waits up to [`POLL_INTERVAL`] for one chunk. Returns false if both pipes are closed.
    fn receive_chunk(&mut self) -> bool {
        match self.receiver.recv_timeout(POLL_INTERVAL) {
            Ok(Chunk::Stdout(bytes)) => self.stdout.extend(bytes),
            Ok(Chunk::Stderr(bytes)) => self.stderr.extend(bytes),
            Err(cause) => return cause == RecvTimeoutError::Timeout,
        }
        if self.stderr.len() > 3 * STDERR_BYTES {
            self.stderr.drain(STDERR_BYTES..2 * STDERR_BYTES);
        }
        true
    }

    /// Receives chunks until the pipes close, for at most [`DRAIN_POLL_COUNT`] polls.
    fn drain_pipes(&mut self) {
        let _ = (0..DRAIN_POLL_COUNT).all(|_| self.receive_chunk());
    }
}

/// Sends the content of `pipe` to `sender` from a detached thread.
fn forward_pipe(
    mut pipe: impl Read + Send + 'static,
    make_chunk: fn(Vec<u8>) -> Chunk,
    sender: SyncSender<Chunk>,
) -> io::Result<()> {
    let forward_chunks = move || {
        let mut buffer = vec![0; 64 << 10];
        while let Ok(byte_count @ 1..) = pipe.read(&mut buffer)
            && sender.send(make_chunk(buffer[..byte_count].to_vec())).is_ok()
        {}
    };
    thread::Builder::new().spawn(forward_chunks).map(drop)
}
