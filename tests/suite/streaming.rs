//! Tests that answers are flushed without delay and in input order, with one or more threads.

use crate::harness::{find_emulator, make_command, run_binary, write_temp_file};
use crate::support::grid::{Grid, format_hdu_input, format_poj_input};
use crate::support::mazes;
use mazejudge::Random;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

/// The timeout for one output line, so that a deadlock fails the test instead of hanging it.
const LINE_TIMEOUT: Duration = Duration::from_secs(60);

/// Spawns the binary. Returns the child, its standard input, and a receiver of its output lines.
fn spawn_binary(arguments: &[&str]) -> (Child, ChildStdin, mpsc::Receiver<String>) {
    let mut child = make_command(arguments).spawn().unwrap();
    let stdin = child.stdin.take().unwrap();
    let stdout = BufReader::new(child.stdout.take().unwrap());
    let (sender, line_receiver) = mpsc::channel();
    thread::spawn(move || stdout.lines().try_for_each(|line| sender.send(line.unwrap())));
    (child, stdin, line_receiver)
}

#[test]
fn all_answers_are_flushed_in_order_when_a_long_pipe_blocks() {
    let (mut child, mut stdin, line_receiver) = spawn_binary(&[]);
    for repeat_count in [30_000, 1, 5000, 20_000] {
        // Each group of writes ends in the middle of a case.
        stdin.write_all("1 2 1\nSD\n1 2 2\nSD\n".repeat(repeat_count).as_bytes()).unwrap();
        stdin.write_all(b"1 3 2\nS.").unwrap();
        for answer in ["YES", "NO"].repeat(repeat_count) {
            assert_eq!(line_receiver.recv_timeout(LINE_TIMEOUT).as_deref(), Ok(answer));
        }
        stdin.write_all(b"D\n").unwrap();
        assert_eq!(line_receiver.recv_timeout(LINE_TIMEOUT).as_deref(), Ok("YES"));
    }
    drop(stdin);
    assert!(child.wait().unwrap().success());
}

#[test]
fn an_error_terminates_the_program_while_the_pipe_is_open() {
    // Only the solver detects this error, so another thread can be blocked in a read at that time.
    let open_rows =
        format!("900 900\nS{}\n{}", ".".repeat(899), (".".repeat(900) + "\n").repeat(897));
    let large_unsolvable_case = format!("{open_rows}{}\nE{}\n", "#".repeat(900), ".".repeat(899));
    for last_case in ["3 1\nS#E\n", &large_unsolvable_case] {
        let (mut child, mut stdin, line_receiver) = spawn_binary(&[]);
        let input = format!("99999\n{}{last_case}", "2 1\nSE\n".repeat(20_000));
        stdin.write_all(input.as_bytes()).unwrap();
        for _ in 0..20_000 {
            assert_eq!(line_receiver.recv_timeout(LINE_TIMEOUT).as_deref(), Ok("2 2 2"));
        }
        assert_eq!(
            line_receiver.recv_timeout(LINE_TIMEOUT),
            Err(mpsc::RecvTimeoutError::Disconnected)
        );
        assert_eq!(child.wait().unwrap().code(), Some(2));
    }
}

#[test]
fn each_answer_is_flushed_before_the_next_case_is_sent() {
    let hdu_exchanges =
        [("1 2 1\nSD\n", "YES"), ("1 2 3\nSD\r", "NO"), ("\n1 7 6\nS.....D\n1 2", "YES")];
    let poj_exchanges = [("9\n2 1\nSE\n3 1\nS.", "2 2 2"), ("E\n", "3 3 3"), ("2 1 ES ", "2 2 2")];
    let explicit_problem_exchanges =
        [("1 2 1 SD\n", "YES"), ("1 2 1 SD ", "YES"), ("1 2 2 SD ", "NO")];
    for (arguments, exchanges) in [
        (&[][..], hdu_exchanges),
        (&[], poj_exchanges),
        (&["--problem", "hdu1010"], explicit_problem_exchanges),
    ] {
        let (mut child, mut stdin, line_receiver) = spawn_binary(arguments);
        for (input, expected_answer) in exchanges {
            stdin.write_all(input.as_bytes()).unwrap();
            assert_eq!(line_receiver.recv_timeout(LINE_TIMEOUT).as_deref(), Ok(expected_answer));
        }
        drop(stdin);
        child.wait().unwrap();
    }
}

/// Asserts that the output for `input` is the same from a file, from a pipe and on a single core,
/// so that it does not depend on thread scheduling.
fn assert_deterministic_output(
    file_name: &str,
    input: &str,
    expected_answer_count: usize,
    expected_message: &str,
) {
    let path = write_temp_file(file_name, input);
    let first_run = run_binary(&[&path], "");
    assert_eq!(first_run.stdout.lines().count(), expected_answer_count);
    assert!(
        first_run.stderr.contains(expected_message)
            && first_run.stderr.is_empty() == expected_message.is_empty()
    );
    for _ in 0..3 {
        assert!(
            run_binary(&[&path], "") == first_run && run_binary(&[], input) == first_run,
            "{file_name}"
        );
    }
    if cfg!(target_os = "linux") && find_emulator().is_none() {
        let mut single_core_command = Command::new("taskset");
        single_core_command.args(["-c", "0", env!("CARGO_BIN_EXE_mazejudge"), &path]);
        if let Some(output) =
            single_core_command.output().ok().filter(|output| !output.stdout.is_empty())
        {
            assert!(output.stdout == first_run.stdout.as_bytes(), "{file_name}");
        }
    }
}

#[test]
fn threads_keep_the_order_of_answers_and_the_first_error() {
    let mut random = Random::new(3);
    let mut generate_maze = |side| {
        mazes::generate_bordered_maze(&mut random, |random| {
            mazes::generate_any_maze(random, side, side)
        })
    };
    let mut poj_mazes = Vec::from_fn(9000, |index| {
        generate_maze(if index % 2000 == 1999 { 70 } else { 2 + index % 30 })
    });
    assert_deterministic_output("threads-poj", &format_poj_input(&poj_mazes), 9000, "");
    poj_mazes[5300].set((1, 1), b'?');
    assert_deterministic_output("threads-poj", &format_poj_input(&poj_mazes), 5300, "case 5301, ");
    poj_mazes[5000].0 = vec![b"S#E".to_vec()];
    assert_deterministic_output("threads-poj", &format_poj_input(&poj_mazes), 5000, "case 5001, ");

    let mut generate_case = |side| {
        let maze = mazes::generate_any_maze(&mut random, side, side);
        (mazes::add_hdu_endpoints(&mut random, maze), random.next_below(30))
    };
    let hdu_cases = Vec::from_fn(30_000, |index| {
        generate_case(if index % 7000 == 6999 { 9 } else { 2 + index % 5 })
    });
    assert_deterministic_output("threads-hdu", &format_hdu_input(&hdu_cases), 30_000, "");
    assert_deterministic_output(
        "threads-hdu",
        &(format_hdu_input(&hdu_cases) + "more"),
        30_000,
        "reading stopped",
    );
}

#[test]
fn a_search_timeout_is_an_error_after_the_earlier_answers() {
    let mut board = Grid::from_fn(60, 60, |_| b'.');
    board.set((0, 0), b'S');
    board.set((59, 0), b'D');
    let trivial_case = (Grid(vec![b"SD".to_vec()]), 1);
    let run = run_binary(
        &["--time-limit", "1e-9"],
        format_hdu_input(&[trivial_case.clone(), (board, 3599), trivial_case]),
    );
    run.assert_error(
        "YES\n",
        "case 2, line 3: undecided after 0.000000001 s; --time-limit SECONDS",
    );
}
