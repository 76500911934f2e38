//! Tests of resource limits, signals and child processes. They require `sh` and `/proc`.

use crate::check::assert_verdict;
use crate::harness::{
    SOLUTION, create_temp_directory, make_command, run_binary, run_to_completion, write_temp_file,
};
use crate::shrink::{assert_shrunk_failure, generate_input, run_shrink};
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command};
use std::time::Duration;

/// Waits until none of the processes listed in `pid_file` is running.
fn assert_processes_exit(pid_file: &str) {
    let pids = fs::read_to_string(pid_file).unwrap();
    let is_running = |pid| {
        fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z"))
    };
    assert_ne!(pids, "");
    wait_until(|| !pids.lines().any(is_running));
}

/// Polls `condition` until it is true. Panics after about 30 seconds, so that a test cannot hang.
fn wait_until(condition: impl Fn() -> bool) {
    let mut polls = (0..3000).inspect(|_| std::thread::sleep(Duration::from_millis(10)));
    assert!(polls.any(|_| condition()));
}

fn send_signal(signal: &str, child: &Child) {
    let kill_command = format!("kill {signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill_command]).status().unwrap().success());
}

#[test]
fn a_signal_removes_the_temporary_directory() {
    let temp_directory = create_temp_directory("signalled-build");
    let source = write_temp_file("spins.rs", "fn main() { loop {} }");
    let mut command = make_command(&["check", "hdu1010", "--timeout", "600", "--", &source]);
    let mut child = command.env("TMPDIR", &temp_directory).spawn().unwrap();
    wait_until(|| fs::read_dir(&temp_directory).unwrap().count() > 0);
    send_signal("-TERM", &child);
    assert_eq!(child.wait().unwrap().signal(), Some(15));
    assert_eq!(fs::read_dir(&temp_directory).unwrap().count(), 0);
}

#[test]
fn a_hang_in_a_child_process_is_shrunk_and_the_child_is_killed() {
    let pid_file = write_temp_file("hung-pids", "");
    let run = run_shrink(&generate_input("hdu1010"), "1", &["child-hangs", &pid_file]);
    assert_shrunk_failure(&run, 4, "time limit exceeded (over 1 s; see --timeout)");
    assert!(run.stdout.starts_with("2 2 3\n"), "{run:?}");
    assert_processes_exit(&pid_file);
}

#[test]
fn a_signal_kills_the_solution() {
    let input = write_temp_file("signalled.in", generate_input("hdu1010"));
    let pid_file = write_temp_file("signalled-pids", "");
    let arguments =
        ["shrink", &input, "--timeout", "600", "--", &SOLUTION, "child-hangs", &pid_file];
    let mut child = make_command(&arguments).spawn().unwrap();
    wait_until(|| !fs::read_to_string(&pid_file).unwrap().is_empty());
    send_signal("-TERM", &child);
    assert_eq!(child.wait().unwrap().signal(), Some(15));
    assert_processes_exit(&pid_file);
}

#[test]
fn a_signal_while_confirming_keeps_the_shrunk_input() {
    // The confirmation run is the first run that repeats a short input.
    let script = r#"cat > input; seen=$(cksum < input)
        if [ "$(wc -l < input)" -lt 9 ] && [ -e "$seen" ]; then kill -TERM $PPID; sleep 600; fi
        touch "$seen"; "$0" early-arrival < input"#;
    let input = write_temp_file("confirming.in", generate_input("hdu1010"));
    let mut command =
        make_command(&["shrink", &input, "--timeout", "600", "--", "sh", "-c", script, &SOLUTION]);
    let output = command.current_dir(create_temp_directory("confirming")).output().unwrap();
    assert_eq!(output.status.signal(), Some(15), "a shell must leave its loop");
    assert!(output.stdout.starts_with(b"2 2 3\n") && output.stdout.len() < 20, "{output:?}");
    assert!(String::from_utf8_lossy(&output.stderr).contains("interrupted, so a smaller input"));
}

#[test]
fn shrink_prints_no_input_if_the_failure_does_not_repeat() {
    let script = r#"if mkdir once; then cat > copy; else "$0" none; fi"#;
    let mut command =
        make_command(&["shrink", "--timeout", "60", "--", "sh", "-c", script, &SOLUTION]);
    let run = run_to_completion(
        command.current_dir(create_temp_directory("once")),
        b"1 2 1\nSD\n0 0 0\n",
    );
    assert_eq!((run.status, &*run.stdout), (1, ""));
    assert!(run.stderr.contains("the same input also passed; usual reasons"), "{run:?}");
}

/// Each entry is a name, the arguments of `check`, a script, the expected verdict, and an expected
/// substring of the output. In a script, `$0` is the program in `tests/solution`. The answer to
/// `one.in` is YES.
const SCRIPT_CASES: [[&str; 5]; 16] = [
    ["a sleeping process", "one.in --brief --timeout 0.1", "sleep 20; echo YES", "TLE", ""],
    [
        "a suspended judge",
        "one.in --timeout 0.8",
        "kill -STOP $PPID; sleep 3; kill -CONT $PPID; echo YES",
        "AC",
        "",
    ],
    [
        "peak memory between two samples",
        "one.in --brief --memory 100",
        r#"kill -STOP $PPID; "$0" allocates 200; kill -CONT $PPID"#,
        "MLE",
        "",
    ],
    [
        "300 MiB on standard error",
        "one.in --brief",
        "head -c 300M /dev/zero >&2; awk '/VmHWM/ && $2 < 200000 { print \"YES\" }' /proc/$PPID/status",
        "AC",
        "",
    ],
    ["an orphaned child process", "one.in", "sleep 600 & echo $! > pids; echo YES", "AC", ""],
    ["a limit on CPU time", "one.in", "[ $(ulimit -t) != unlimited ] && echo YES", "AC", ""],
    ["a long correct output", "long.in --brief", "yes YES | head -n 400000", "AC", ""],
    [
        "no parity pruning",
        "hdu1010 --timeout 1",
        r#"exec "$0" no-parity"#,
        "TLE",
        "usual reasons: no working parity",
    ],
    [
        "a failure that repeats twice",
        "one.in",
        r#"if cmp -s - one.in && echo >> runs && [ $(wc -l < runs) -le 3 ]; then echo NO; exit; fi
           "$0" none < /dev/stdin"#,
        "WA",
        "does not repeat",
    ],
    [
        "trailing blanks",
        "hdu1010",
        r#"grep -q ' $' /dev/stdin || "$0" none"#,
        "AC",
        "misreads trailing blanks:",
    ],
    [
        "one slow run on a non-canonical input",
        "hdu1010 --timeout 1",
        r#"grep -q ' $' /dev/stdin && mkdir once && sleep 20; "$0" none"#,
        "AC",
        "\nuntidy AC ",
    ],
    [
        "failures that alternate with passes",
        "hdu1010 --brief",
        r#"echo >> count; [ $(($(wc -l < count) % 3)) = 0 ] && "$0" none"#,
        "RE",
        "\nuntidy skipped the same input both passes and fails\n",
    ],
    ["a hard-coded path", "hdu1010", r#"mkdir lock && "$0" none && rmdir lock"#, "AC", ""],
    ["a crash before reading the input", "one.in", "kill -SEGV $$", "RE", "cause: it never reads"],
    ["reading /dev/stdin by path", "one.in", "cat /dev/stdin > copy", "WA", "cause: no output"],
    ["a failure within a test row", "hdu1010 --brief", "echo NO", "WA", "stopped at input "],
];

#[test]
fn each_limit_and_diagnosis_works_on_real_processes() {
    let directory = create_temp_directory("scripts");
    fs::write(format!("{directory}/one.in"), "1 2 1\nSD\n0 0 0\n").unwrap();
    fs::write(format!("{directory}/long.in"), "1 2 1\nSD\n".repeat(400_000)).unwrap();
    let get_access_time =
        || fs::metadata(format!("{directory}/one.in")).unwrap().accessed().unwrap();
    let initial_access_time = get_access_time();
    for [name, arguments, script, expected_verdict, expected_substring] in SCRIPT_CASES {
        // Some file systems do not update the access time.
        if name != "reading /dev/stdin by path" || get_access_time() != initial_access_time {
            println!("{name}");
            let mut command = make_command(&["check", "--timeout", "60"]);
            command.args(arguments.split(' ')).args(["--", "sh", "-c", script, &SOLUTION]);
            command.current_dir(&directory).env("TMPDIR", &directory);
            assert_verdict(
                &run_to_completion(&mut command, b""),
                expected_verdict,
                &[expected_substring],
            );
        }
    }
    assert_processes_exit(&format!("{directory}/pids"));
}

#[test]
fn a_row_shows_its_longest_run() {
    // Each run takes 30 ms of CPU time, which is three ticks.
    let script = r"until read -r a b c d e f g h i j k l m user system rest < /proc/$$/stat
        [ $((user + system)) -ge 3 ]; do :; done; echo YES";
    let rows =
        run_binary(&["check", "-", "--each", "--", "sh", "-c", script], "1 2 1\nSD\n".repeat(20))
            .expect_success();
    let milliseconds = rows.split(" ms").next().unwrap().rsplit(' ').next().unwrap();
    assert!((20..300).contains(&milliseconds.parse().unwrap()), "{rows}");
}

#[test]
fn an_executable_of_unknown_format_is_not_run_by_a_shell() {
    let path = write_temp_file("answers.txt", "echo YES\n");
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    run_binary(&["check", "-", "--", &path], "1 2 1\nSD\n").assert_error("", "cannot run");
}

#[test]
fn long_trailing_text_uses_bounded_memory() {
    let mut child = make_command(&[]).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    // The pipe holds at most 1 MiB, so most of the trailing text has been read when this returns.
    stdin.write_all(format!("1 2 1\nSD\nNote\n{}", ".\n".repeat(2_000_000)).as_bytes()).unwrap();
    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    let peak_kib = status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap();
    assert!(peak_kib.parse::<u32>().unwrap() < 64 << 10, "{peak_kib} KiB");
    drop(stdin);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_long_input_spawns_worker_threads() {
    let mut child = make_command(&[]).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut count_threads_after = |case_count: usize| {
        stdin.write_all("1 2 1\nSD\n".repeat(case_count).as_bytes()).unwrap();
        assert_eq!(answers.by_ref().take(case_count).count(), case_count);
        fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().count()
    };
    let [initial_thread_count, final_thread_count] = [1, 2000].map(&mut count_threads_after);
    assert_eq!(
        final_thread_count > initial_thread_count,
        std::thread::available_parallelism().unwrap().get() > 1
    );
    drop(stdin);
    assert!(child.wait().unwrap().success());
}
