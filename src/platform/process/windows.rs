//! A job object, which contains a process and its descendants. See `unix` for each function.

#![expect(unsafe_code, reason = "the standard library has no job objects")]

use super::{Exit, Memory, Usage};
use std::io;
use std::os::windows::io::{AsHandle, BorrowedHandle as Handle, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;

const CREATE_SUSPENDED: u32 = 4;
/// `SEM_FAILCRITICALERRORS` and `SEM_NOGPFAULTERRORBOX`: a crash does not open an error dialog.
const NO_ERROR_DIALOGS: u32 = 1 | 2;
/// The job terminates if `mazejudge` is killed, and a process terminates immediately if it crashes.
const KILL_ON_CLOSE_OR_EXCEPTION: u64 = 0x2000 | 0x400;
const PROCESS_QUERY_LIMITED_INFORMATION: u32 = 0x1000;

#[link(name = "kernel32")]
unsafe extern "system" {
    safe fn SetErrorMode(mode: u32) -> u32;
    fn CreateJobObjectW(attributes: usize, name: usize) -> HandleOrNull;
    safe fn AssignProcessToJobObject(job: Handle, process: Handle) -> i32;
    fn SetInformationJobObject(job: Handle, class: u32, information: &[u64; 18], size: u32) -> i32;
    safe fn TerminateJobObject(job: Handle, status: u32) -> i32;
    fn QueryInformationJobObject(
        job: Handle,
        class: u32,
        buffer: *mut u8,
        size: u32,
        _: usize,
    ) -> i32;
    safe fn OpenProcess(access: u32, inherit: i32, pid: u32) -> HandleOrNull;
    fn K32GetProcessMemoryInfo(process: Handle, counters: &mut [usize; 10], size: u32) -> i32;
}

#[link(name = "ntdll")]
unsafe extern "system" {
    safe fn NtResumeProcess(process: Handle) -> i32;
}

pub struct Process {
    pub child: Child,
    job: OwnedHandle,
}

impl Process {
    /// No descendant can leave the job, so the CPU time limit is not needed.
    pub fn spawn(command: &mut Command, _: Duration) -> io::Result<Self> {
        const EXTENDED_LIMIT_CLASS: u32 = 9;
        SetErrorMode(NO_ERROR_DIALOGS);
        // SAFETY: both pointers may be null.
        let job =
            unsafe { CreateJobObjectW(0, 0) }.try_into().map_err(|_| io::Error::last_os_error())?;
        let mut limits = [0; 18];
        limits[2] = KILL_ON_CLOSE_OR_EXCEPTION;
        let size = if cfg!(target_pointer_width = "64") { 144 } else { 112 };
        let job_handle = OwnedHandle::as_handle(&job);
        // SAFETY: the class reads a `JOBOBJECT_EXTENDED_LIMIT_INFORMATION` of `size` bytes, which
        // fits in `limits`.
        if unsafe { SetInformationJobObject(job_handle, EXTENDED_LIMIT_CLASS, &limits, size) } == 0
        {
            return Err(io::Error::last_os_error());
        }
        // The process starts suspended, so that it cannot spawn a child before it is in the job.
        let process = Self { child: command.creation_flags(CREATE_SUSPENDED).spawn()?, job };
        if AssignProcessToJobObject(process.job.as_handle(), process.child.as_handle()) == 0 {
            return Err(io::Error::last_os_error());
        }
        NtResumeProcess(process.child.as_handle());
        Ok(process)
    }

    /// Terminates the job, because Windows has no SIGABRT.
    pub fn abort(&self) {
        TerminateJobObject(self.job.as_handle(), 1);
    }

    /// Queries the memory of each process separately. The job's own peak counts committed memory,
    /// which for Java is much larger than the resident memory.
    pub fn measure_usage(&self) -> Usage {
        const ACCOUNTING_CLASS: u32 = 1;
        const PROCESS_ID_LIST_CLASS: u32 = 3;
        const NANOS_PER_TICK: u64 = 100;
        let [user_ticks, kernel_ticks, ..] = self.query_job::<u64, 6>(ACCOUNTING_CLASS);
        // The list of process IDs follows two 4-byte fields.
        let pids = self
            .query_job::<usize, 64>(PROCESS_ID_LIST_CLASS)
            .into_iter()
            .skip(8 / size_of::<usize>());
        let pids = pids.filter_map(|pid| pid.try_into().ok()).take_while(|&pid| pid != 0);
        let handles = pids.map(|pid| OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, pid));
        let peaks = handles
            .flat_map(OwnedHandle::try_from)
            .map(|process| query_peak_memory(process.as_handle()));
        let memory = peaks.fold(query_peak_memory(self.child.as_handle()), Memory::max);
        let cpu_time = Duration::from_nanos(NANOS_PER_TICK * (user_ticks + kernel_ticks));
        Usage { cpu_time, memory, ..Usage::default() }
    }

    fn query_job<Integer: Copy + Default, const N: usize>(&self, class: u32) -> [Integer; N] {
        let mut fields = [Integer::default(); N];
        let size = size_of_val(&fields).try_into().unwrap_or(0);
        let buffer = fields.as_mut_ptr().cast();
        // SAFETY: at most `size` bytes are written.
        unsafe { QueryInformationJobObject(self.job.as_handle(), class, buffer, size, 0) };
        fields
    }

    pub fn try_wait(&mut self) -> io::Result<Option<Exit>> {
        Ok(self.child.try_wait()?.and_then(|status| status.code()).map(classify_exit_status))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.abort();
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn query_peak_memory(process: Handle) -> Memory {
    let mut fields = [0; 10];
    let size = size_of_val(&fields).try_into().unwrap_or(0);
    // SAFETY: at most `size` bytes are written.
    unsafe { K32GetProcessMemoryInfo(process, &mut fields, size) };
    // The peak working set follows two 4-byte fields.
    match fields[8 / size_of::<usize>()] {
        0 => Memory::Unknown,
        bytes => Memory::Peak(bytes as u64),
    }
}

fn classify_exit_status(status: i32) -> Exit {
    let description = match status.cast_unsigned() {
        0xC000_0005 => "an access violation: an invalid memory access",
        0xC000_001D => "an illegal instruction",
        0xC000_0094 => "a division by zero",
        0xC000_00FD => "a stack overflow",
        0xC000_0135 => "a DLL was not found",
        0xC000_0374 => "a corrupted heap",
        0xC000_0409 => "aborted, or a buffer overrun on the stack",
        0x8000_0000..0xF000_0000 => "an unhandled exception",
        _ => return Exit::Status(status),
    };
    Exit::Crash(format!("exception {status:#X}, {description}"))
}
