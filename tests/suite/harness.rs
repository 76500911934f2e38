//! Helpers that run the `mazejudge` binary.

pub use crate::support::run::{
    CapturedOutput, list_inputs, read_expected_output, resolve_repository_path,
};
use std::io::Write;
use std::path::Path;
use std::process::{self, Command, Stdio};
use std::sync::LazyLock;
use std::{env, fs, thread};

/// Returns the emulator that must run the binary, if the binary is built for another architecture.
pub fn find_emulator() -> Option<std::ffi::OsString> {
    env::var_os("MAZEJUDGE_RUNNER")
}

/// Returns a command for the binary, with standard input, output and error piped.
pub fn make_command(arguments: &[&str]) -> Command {
    let mut argv = find_emulator().into_iter().chain([env!("CARGO_BIN_EXE_mazejudge").into()]);
    let mut command = Command::new(argv.next().unwrap());
    command.args(argv);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn run_binary(arguments: &[&str], input: impl AsRef<[u8]>) -> CapturedOutput {
    run_to_completion(&mut make_command(arguments), input.as_ref())
}

pub fn run_to_completion(command: &mut Command, input: &[u8]) -> CapturedOutput {
    let mut child = command.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = thread::scope(|scope| {
        // A write error is ignored, because the program may exit before it has read all of `input`.
        scope.spawn(move || stdin.write_all(input).is_ok());
        child.wait_with_output().unwrap()
    });
    let decode_utf8 = |bytes| String::from_utf8(bytes).unwrap();
    let status = output.status.code().expect("the program should not be killed by a signal");
    CapturedOutput {
        status,
        stdout: decode_utf8(output.stdout),
        stderr: decode_utf8(output.stderr),
    }
}

pub fn solve_text(input: impl AsRef<[u8]>) -> CapturedOutput {
    run_binary(&[], input)
}

/// Writes `content` to a temporary file called `name`, and returns its path.
pub fn write_temp_file(name: &str, content: impl AsRef<[u8]>) -> String {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::write(&path, content).unwrap();
    path.to_str().unwrap().into()
}

/// Creates an empty temporary directory called `name`, and returns its path.
pub fn create_temp_directory(name: &str) -> String {
    let path = format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"));
    drop(fs::remove_dir_all(&path));
    fs::create_dir_all(&path).unwrap();
    path
}

/// The path of the executable built from `tests/solution`. It is compiled here, because Cargo does
/// not build examples when it is given a test name.
pub static SOLUTION: LazyLock<String> = LazyLock::new(|| {
    let path = format!("{}/solution{}", env!("CARGO_TARGET_TMPDIR"), env::consts::EXE_SUFFIX);
    let temp_path = format!("{path}-{}", process::id());
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc
        .args(["--edition=2024", "-Copt-level=1", "-o", &temp_path])
        .arg(resolve_repository_path("tests/solution/main.rs"));
    assert!(rustc.status().unwrap().success());
    fs::rename(temp_path, &path).unwrap();
    path
});
