//! `cargo bench [-- SEED]`: compares the `mazejudge` binary with the standard contest solution.
//!
//! Each result is the median wall time of a process that reads a file on standard input and writes
//! a file. With the argument `baseline` or `wrong`, this executable runs as the baseline or as the
//! wrong solution that is judged.

#[path = "../support/mod.rs"]
#[expect(dead_code, reason = "only the tests use the other items")]
mod support;

mod baseline;
mod workloads;

use mazejudge::Random;
use std::fs::{self, File};
use std::io::{Write, read_to_string, stdin};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const MAZEJUDGE: &str = env!("CARGO_BIN_EXE_mazejudge");
const INPUT_PATH: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/bench.in");
const OUTPUT_PATH: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/bench.out");
const MAX_RUNS: usize = 9;
/// A slow command is not repeated after its runs have taken this long in total.
const MAX_TOTAL_TIME: Duration = Duration::from_secs(2);

fn main() {
    let arguments: Vec<_> =
        std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    match arguments.first().map_or("1", String::as_str) {
        "baseline" => print!("{}", baseline::solve_input(&read_to_string(stdin()).unwrap())),
        "wrong" => {
            print!(
                "{}",
                support::wrong::compute_output(&arguments[1], &read_to_string(stdin()).unwrap())
            );
        }
        seed => {
            let random = &mut Random::new(seed.parse().expect("the argument should be a seed"));
            let bench_executable =
                std::env::current_exe().unwrap().into_os_string().into_string().unwrap();
            println!(
                "| workload | time | MB/s | cases/s | baseline | ratio |\n|---|--:|--:|--:|--:|--:|"
            );
            benchmark_solving(random, &bench_executable);
            benchmark_commands(random, &bench_executable);
        }
    }
}

fn benchmark_solving(random: &mut Random, bench_executable: &str) {
    for (name, generate_input) in workloads::WITH_BASELINE {
        let byte_count = write_input(&generate_input(random));
        let measurement = measure_command(&[MAZEJUDGE], 0);
        let baseline = measure_command(&[bench_executable, "baseline"], 0);
        assert!(
            measurement.output == baseline.output,
            "{name}: the answers differ from the baseline's"
        );
        print_row(
            name,
            measurement.median_time,
            Some((byte_count, measurement.output.lines().count())),
            Some(baseline.median_time),
        );
        if name.contains("000 mixed, sides to") {
            let [piped, baseline] = [&[MAZEJUDGE][..], &[bench_executable, "baseline"]]
                .map(|argv| measure_with_stdin(StdinKind::Pipe, argv, 0));
            assert!(piped.output == measurement.output, "{name}: a pipe changes the answers");
            let input_size = Some((byte_count, measurement.output.lines().count()));
            print_row("… from a pipe", piped.median_time, input_size, Some(baseline.median_time));
        }
    }
    for (name, generate_input) in workloads::WITHOUT_BASELINE {
        let input = generate_input(random);
        let byte_count = write_input(&input);
        let measurement = measure_command(&[MAZEJUDGE], 0);
        write_input(&workloads::transpose_mazes(&input));
        assert!(
            measurement.output == measure_command(&[MAZEJUDGE], 0).output,
            "{name}: transposing changes an answer"
        );
        print_row(
            name,
            measurement.median_time,
            Some((byte_count, measurement.output.lines().count())),
            None,
        );
    }
}

fn benchmark_commands(random: &mut Random, bench_executable: &str) {
    for (problem, mistake) in
        [("poj3083", "shorter-walk-as-shortest"), ("hdu1010", "marks-not-reset")]
    {
        let case_count = 100_000;
        let seed = random.next_u64().to_string();
        let case_count_argument = case_count.to_string();
        let gen_run = measure_command(
            &[MAZEJUDGE, "gen", problem, "--seed", &seed, "--cases", &case_count_argument],
            0,
        );
        let input_size = Some((write_input(&gen_run.output), case_count));
        print_row(
            &format!("`gen {problem}`, 100,000 cases"),
            gen_run.median_time,
            input_size,
            None,
        );
        for (name, argv) in [
            ("solving them", &[MAZEJUDGE][..]),
            ("`validate`", &[MAZEJUDGE, "validate"]),
            ("`explain`", &[MAZEJUDGE, "explain"]),
            ("`explain --case 100000`", &[MAZEJUDGE, "explain", "--case", &case_count_argument]),
        ] {
            print_row(&format!("… {name}"), measure_command(argv, 0).median_time, input_size, None);
        }
        write_input(&measure_command(&[MAZEJUDGE, "gen", problem, "--seed", &seed], 0).output);
        let shrink_run =
            measure_command(&[MAZEJUDGE, "shrink", "--", bench_executable, "wrong", mistake], 1);
        print_row(
            &format!("`shrink`, 1,000 {problem} cases, {mistake}"),
            shrink_run.median_time,
            None,
            None,
        );
        let check_run =
            measure_command(&[MAZEJUDGE, "check", problem, "--", bench_executable, "baseline"], 0);
        print_row(&format!("`check {problem}`, the baseline"), check_run.median_time, None, None);
        let check_run = measure_command(
            &[MAZEJUDGE, "check", problem, "--", bench_executable, "wrong", mistake],
            1,
        );
        print_row(&format!("`check {problem}`, {mistake}"), check_run.median_time, None, None);
    }
}

/// Writes `input` to [`INPUT_PATH`] for the next runs, and returns its length in bytes.
fn write_input(input: &str) -> usize {
    fs::write(INPUT_PATH, input).unwrap();
    input.len()
}

struct Measurement {
    median_time: Duration,
    output: String,
}

/// The kind of standard input that a command gets.
#[derive(Clone, Copy, PartialEq)]
enum StdinKind {
    File,
    Pipe,
}

fn measure_command(argv: &[&str], expected_status: i32) -> Measurement {
    measure_with_stdin(StdinKind::File, argv, expected_status)
}

/// Runs `argv` until it has run [`MAX_RUNS`] times or for [`MAX_TOTAL_TIME`], and returns the
/// median time. Each run must exit with `expected_status`.
fn measure_with_stdin(stdin_kind: StdinKind, argv: &[&str], expected_status: i32) -> Measurement {
    let input = fs::read(INPUT_PATH).unwrap_or_default();
    let mut run_times = Vec::new();
    while run_times.len() < MAX_RUNS && run_times.iter().sum::<Duration>() < MAX_TOTAL_TIME {
        let mut command = Command::new(argv[0]);
        let stdin = if stdin_kind == StdinKind::Pipe {
            Stdio::piped()
        } else {
            File::open(INPUT_PATH).unwrap().into()
        };
        command.args(&argv[1..]).stdin(stdin).stdout(File::create(OUTPUT_PATH).unwrap());
        command.stderr(if expected_status == 0 { Stdio::inherit() } else { Stdio::null() });
        let start_time = Instant::now();
        let mut child = command.spawn().unwrap();
        if let Some(mut pipe) = child.stdin.take() {
            pipe.write_all(&input).unwrap();
        }
        assert_eq!(child.wait().unwrap().code(), Some(expected_status), "{argv:?}");
        run_times.push(start_time.elapsed());
    }
    run_times.sort();
    Measurement {
        median_time: run_times[run_times.len() / 2],
        output: fs::read_to_string(OUTPUT_PATH).unwrap(),
    }
}

/// Prints a row of the result table. `input_size` is the byte count and the case count.
#[expect(clippy::cast_precision_loss, reason = "the printed values are rounded")]
fn print_row(
    name: &str,
    duration: Duration,
    input_size: Option<(usize, usize)>,
    baseline_time: Option<Duration>,
) {
    let compute_rate = |count: usize| count as f64 / duration.as_secs_f64();
    let format_milliseconds =
        |duration: Duration| format!("{:.1} ms", duration.as_secs_f64() * 1e3);
    let rate_columns = input_size.map_or("|".into(), |(byte_count, case_count)| {
        format!("{:.1} | {:.0}", compute_rate(byte_count) / 1e6, compute_rate(case_count))
    });
    let baseline_columns = baseline_time.map_or("|".into(), |baseline_time| {
        format!(
            "{} | {:.1}×",
            format_milliseconds(baseline_time),
            baseline_time.div_duration_f64(duration)
        )
    });
    println!(
        "| {name} | {} | {rate_columns} | {baseline_columns} |",
        format_milliseconds(duration)
    );
}
