//! A mock solution for `check` and `shrink` to run. Its first argument selects a mistake or a
//! failure mode.

#[path = "../support"]
#[expect(dead_code, reason = "only the wrong solutions are used")]
mod support {
    pub mod grid;
    pub mod reference;
    pub mod wrong;
}

use std::hint::black_box;
use std::io::{Write, read_to_string, stdin, stdout};
use std::process::{Command, exit};
use std::{env, fs};
use support::{grid::parse_grids, wrong};

fn main() {
    let arguments: Vec<_> = env::args().collect();
    match &*arguments[1] {
        "never-reads" => return,
        "endless-output" => write_unbounded_output(),
        "writes-stderr" => {
            eprintln!("no such file\x1B[2J");
            (1..=50).for_each(|frame| eprintln!("frame {frame}"));
            exit(2);
        }
        "child-hangs" => {
            let mut command = Command::new(&arguments[0]);
            command.arg("hangs").args(&arguments[2..]);
            // The child runs in a new process group, as it does under the `timeout` command.
            #[cfg(unix)]
            std::os::unix::process::CommandExt::process_group(&mut command, 0);
            return drop(command.status());
        }
        _ => {}
    }
    let raw_input = read_to_string(stdin()).unwrap();
    let normalize_line = |line: &str| line.trim().to_owned() + "\n";
    let canonical_input: String = raw_input
        .lines()
        .filter(|line| {
            line.contains(['.', '#', 'X', 'S', 'D', 'E']) || line.starts_with(char::is_numeric)
        })
        .map(normalize_line)
        .collect();
    let has_long_walk =
        parse_grids(&canonical_input).iter().any(|&(_, target_moves)| target_moves >= 3);
    let output = wrong::compute_output(&arguments[1], &canonical_input);
    match &*arguments[1] {
        "crashes" if has_long_walk => exit(3),
        "crashes-late" if parse_grids(&canonical_input)[0].1 >= 123_456_789 => exit(3),
        "hangs" if has_long_walk => {
            let mut pid_file = fs::File::options().append(true).open(&arguments[2]).unwrap();
            pid_file.write_all(format!("{}\n", std::process::id()).as_bytes()).unwrap();
            print!("YE");
            stdout().flush().unwrap();
            loop {
                std::hint::spin_loop();
            }
        }
        "wrong-then-endless" => {
            print!("{}", output.replace("YES", "NO"));
            if output.lines().count() > 100 {
                write_unbounded_output();
            }
        }
        "aborts" => {
            print!("{output}");
            std::process::abort();
        }
        "allocates" => {
            let allocation = vec![1_u8; arguments[2].parse::<usize>().unwrap() << 20];
            print!("{output}");
            black_box(allocation);
        }
        "leaks-memory" => loop {
            black_box(vec![1_u8; 1 << 20].leak());
        },
        "needs-trailing-text" if !raw_input.ends_with("the end\n") => {}
        "spaced-or-wrong" if canonical_input.starts_with("2 2 1") => println!("{output}"),
        "spaced-or-wrong" => println!("MAYBE"),
        "needs-lf" if raw_input.contains('\r') => println!("NO"),
        "rejects-leading-text" if !raw_input.starts_with(char::is_numeric) => {}
        "needs-a-file" if fs::metadata("/dev/stdin").is_ok_and(|stdin| !stdin.is_file()) => {}
        "first-only" => println!("{}", output.lines().next().unwrap()),
        "lower-case" => print!("{}", output.to_lowercase()),
        "windows" => print!("{}", output.trim_end().replace('\n', "\r\n")),
        "trailing-blanks" => println!("{}", output.replace('\n', " \t\r\n")),
        "double-spaced" => print!("{}", output.replace('\n', "\n\n")),
        "one-line" => println!("{}", output.replace('\n', " ")),
        _ => print!("{output}"),
    }
}

fn write_unbounded_output() {
    while stdout().write_all(&[b'x'; 4096]).is_ok() {}
}
