//! Tests that `check` accepts correct solutions, and rejects wrong ones with the correct cause.

use crate::harness::{
    CapturedOutput, SOLUTION, create_temp_directory, make_command, run_binary, run_to_completion,
    write_temp_file,
};
use crate::support::grid::parse_grids;
use crate::support::wrong::{self, BasicDfs, HDU_MISTAKES, POJ_MISTAKES, RARE_MISTAKES};
use std::collections::BTreeMap;
use std::fs;

fn run_check(options: &[&str], behaviour: &str) -> CapturedOutput {
    run_binary(
        &[&["check", "--timeout", "60"], options, &["--", &SOLUTION, behaviour]].concat(),
        "",
    )
}

#[track_caller]
pub fn assert_verdict(run: &CapturedOutput, expected_verdict: &str, expected_substrings: &[&str]) {
    assert_eq!(
        (run.status, &*run.stderr),
        (i32::from(expected_verdict != "AC"), ""),
        "{}",
        run.stdout
    );
    assert!(run.stdout.ends_with(&format!("\nverdict: {expected_verdict}\n")), "{}", run.stdout);
    let normalized_stdout =
        run.stdout.split(' ').filter(|token| !token.is_empty()).collect::<Vec<_>>().join(" ");
    for substring in expected_substrings {
        assert!(normalized_stdout.contains(substring), "expected {substring:?} in {}", run.stdout);
    }
}

/// Runs `gen --suite` into a new directory whose name starts with `directory_prefix`. Returns the
/// input and the expected output of each test, by file stem.
fn generate_suite(
    problem: &str,
    seed: u64,
    directory_prefix: &str,
) -> BTreeMap<String, [String; 2]> {
    let directory = create_temp_directory(&format!("{directory_prefix}-{problem}-{seed}"));
    run_binary(&["gen", problem, "--seed", &seed.to_string(), "--suite", &directory], "")
        .expect_success();
    let files = fs::read_dir(&directory).unwrap().map(|entry| {
        let path = entry.unwrap().path();
        let contents = ["in", "out"]
            .map(|extension| fs::read_to_string(path.with_extension(extension)).unwrap());
        (path.file_stem().unwrap().to_str().unwrap().into(), contents)
    });
    files.collect()
}

#[test]
fn each_suite_test_detects_its_target_mistake_and_passes_a_correct_solution() {
    for (problem, common_mistakes) in [("poj3083", &POJ_MISTAKES[..]), ("hdu1010", &HDU_MISTAKES)] {
        for seed in 0..4 {
            let suite = generate_suite(problem, seed, "detection");
            for (name, [input, expected_output]) in &suite {
                assert_eq!(run_binary(&["validate"], input).expect_success(), "", "{name}");
                assert!(wrong::compute_output("none", input) == *expected_output, "{name}");
            }
            let rare_mistakes =
                RARE_MISTAKES.iter().filter(|&&(mistake_problem, ..)| mistake_problem == problem);
            let rare_mistakes = rare_mistakes.map(|&(_, mistake, test_name)| (mistake, test_name));
            for (mistake, test_name) in
                rare_mistakes.chain(common_mistakes.iter().map(|&mistake| (mistake, "")))
            {
                let mut files = suite.iter().filter(|(name, _)| name.starts_with(test_name));
                let is_detected = files.any(|(_, [input, expected_output])| {
                    wrong::compute_output(mistake, input) != *expected_output
                });
                assert!(is_detected, "the suite with seed {seed} does not detect {mistake}");
            }
        }
    }
}

#[test]
fn only_a_search_without_parity_pruning_is_slow() {
    let count_nodes = |mistake, input: &str, max_case_count| {
        let mut search = BasicDfs::new(mistake);
        parse_grids(input)
            .iter()
            .take(max_case_count)
            .for_each(|(maze, target_moves)| _ = search.has_walk(maze, *target_moves));
        search.node_count
    };
    let suite = generate_suite("hdu1010", 0, "node-count");
    for (name, [input, _]) in &suite {
        assert!(count_nodes("none", input, usize::MAX) < 500_000, "{name}");
        assert!(count_nodes("parity-alone", input, usize::MAX) < 3_000_000, "{name}");
        assert!(name == "parity-speed" || count_nodes("no-parity", input, usize::MAX) < 3_000_000);
    }
    let input = &suite["parity-speed"][0];
    assert!(parse_grids(input).len() >= 400 && count_nodes("no-parity", input, 4) > 4_000_000);
}

#[test]
fn the_suite_is_deterministic_and_overwrites_no_file() {
    let first_suite = generate_suite("hdu1010", 0, "same");
    assert!(
        first_suite == generate_suite("zoj2110", 0, "same")
            && first_suite != generate_suite("hdu1010", 1, "same")
    );
    let directory = format!("{}/same-hdu1010-0", env!("CARGO_TARGET_TMPDIR"));
    fs::remove_file(format!("{directory}/sample.in")).unwrap();
    run_binary(&["gen", "hdu1010", "--suite", &directory], "")
        .assert_error("", "nothing is overwritten");
    assert!(!fs::exists(format!("{directory}/sample.in")).unwrap());
}

#[test]
fn correct_solutions_are_accepted() {
    for (problem, behaviour) in
        [("boj4545", "none"), ("hdu1010", "windows"), ("hdu1010", "needs-a-file")]
    {
        assert_verdict(
            &run_check(&[problem], behaviour),
            "AC",
            &["\nsample AC 2/2 ", "\nuntidy AC "],
        );
    }
    assert_verdict(
        &run_check(&["hdu1010", "--each"], "first-only"),
        "AC",
        &["40/40", "sampled from"],
    );
}

#[test]
fn misreading_non_canonical_files_is_only_a_warning() {
    let expected_substrings =
        ["\nuntidy warning ", "misreads CRLF line ends: read each row as a word"];
    assert_verdict(&run_check(&["hdu1010"], "needs-lf"), "AC", &expected_substrings);
}

#[test]
fn each_failure_has_its_verdict() {
    for (problem, behaviour, verdict) in [
        ("hdu1010", "never-reads", "WA"),
        ("hdu1010", "writes-stderr", "RE"),
        ("hdu1010", "first-only", "WA"),
        ("hdu1010", "lower-case", "WA"),
        ("hdu1010", "crashes", "RE"),
        ("hdu1010", "aborts", "RE"),
        ("hdu1010", "trailing-blanks", "PE"),
        ("hdu1010", "double-spaced", "PE"),
        ("poj3083", "one-line", "PE"),
        ("poj3083", "endless-output", "OLE"),
        ("poj3083", "hands-swapped", "WA"),
    ] {
        assert_verdict(&run_check(&[problem], behaviour), verdict, &["\nfirst failure: "]);
    }
    let expected_substrings =
        ["\nuntidy skipped no input passed\n", "\ncause: it never reads its input"];
    assert_verdict(&run_check(&["hdu1010"], "never-reads"), "WA", &expected_substrings);
}

#[test]
fn files_are_passed_unmodified_and_the_first_failure_is_reported() {
    let passing_path = write_temp_file("check-passing.in", "1\n3 3\n#S#\n#.#\n#E#\n");
    let failing_path =
        write_temp_file("check-failing.in", "2 2 1\nSD\n..\n2 3 3\nSDX\nXX.\n0 0 0\n");
    let failure_heading = "first failure: case 2 of ";
    let shrunk_input_report =
        "smallest failing input found:\n2 2 3\nSD\nX.\n0 0 0\n\nexpected: `NO`\ngot: `YES`\n";
    let expected_rows = ["check-passing.in AC 1/1 ", "check-failing.in WA 1/2 "];
    let run = run_check(&[&passing_path, &failing_path], "early-arrival");
    assert_verdict(
        &run,
        "WA",
        &[expected_rows[0], expected_rows[1], failure_heading, shrunk_input_report, "\nreason: "],
    );
    let brief_run = run_check(&[&passing_path, &failing_path, "--brief"], "early-arrival");
    assert_verdict(&brief_run, "WA", &expected_rows);
    assert_eq!(brief_run.stdout.lines().count(), 4);

    let crlf_path = write_temp_file("check-crlf.in", "2 2 1\r\nSD\r\n..\r\n0 0 0\r\n");
    assert_verdict(&run_check(&[&crlf_path], "needs-lf"), "WA", &["it misreads CRLF line ends"]);
    assert_verdict(
        &run_check(&[&passing_path], "writes-stderr"),
        "RE",
        &["error:\n no such file\\u{1b}[2J"],
    );
    let malformed_path = write_temp_file("check-malformed.in", "2 2 1\nSD\n");
    run_check(&[&passing_path, &malformed_path], "none")
        .assert_error("", "check-malformed.in: case 1, line 3");
}

#[test]
fn the_first_failure_determines_the_verdict() {
    let directory = create_temp_directory("two-failures");
    fs::write(format!("{directory}/a.in"), "2 2 1\nSD\n..\n2 2 2\nSD\n..\n0 0 0\n").unwrap();
    fs::write(format!("{directory}/b.in"), "2 2 2\nSD\n..\n2 2 1\nSD\n..\n0 0 0\n").unwrap();
    fs::write(format!("{directory}/b.out"), "NO\nYES\n").unwrap();
    let expected_substrings = ["a.in PE ", "b.in WA ", "some judges accept"];
    assert_verdict(&run_check(&[&directory], "spaced-or-wrong"), "PE", &expected_substrings);
    assert_verdict(
        &run_check(&[&directory, "--each"], "spaced-or-wrong"),
        "PE",
        &expected_substrings,
    );
}

#[test]
fn a_test_directory_is_read_recursively() {
    let files = [("data/a.in", "1 2 1\nSD\n0 0 0\n"), ("other/deep/b.in", "1 2 3\nSD\n0 0 0\n")];
    let root = crate::submissions::create_tree("nested-tests", &files);
    assert_verdict(&run_check(&[&root, "--brief"], "early-arrival"), "WA", &["b.in WA "]);
    assert!(run_binary(&["validate", &root], "").stdout.contains("b.in: case 1, line 1"));
    #[cfg(unix)]
    {
        for (target, link) in [("../other", "data/secret"), ("../data", "other/loop")] {
            std::os::unix::fs::symlink(target, format!("{root}/{link}")).unwrap();
        }
        let run = run_check(&[&format!("{root}/data"), "--brief"], "early-arrival");
        assert_verdict(&run, "WA", &["data/secret/deep/b.in WA "]);
        assert_eq!(run.stdout.lines().count(), 4, "{run:?}");
    }
}

#[test]
fn only_the_wrong_routes_are_drawn() {
    let report = run_check(&["poj3083"], "shorter-walk-as-shortest").stdout;
    assert!(report.contains("\nshortest: ") && !report.contains("\nleft: "), "{report}");
    let route = report.lines().find_map(|line| line.strip_prefix("shortest: ")).unwrap();
    let (moves, count_text) = route.split_once(' ').unwrap();
    assert_eq!(count_text, format!("({} squares, including S and E)", moves.len() + 1));
    assert!(!run_check(&["hdu1010"], "crashes").stdout.contains("why:"));
}

#[test]
fn long_trailing_text_is_passed_to_the_solution_unmodified() {
    let trailing_text = "笔记\n".repeat(300_000);
    let path =
        write_temp_file("notes.in", format!("2 2 1\nSD\n..\n0 0 0\n{trailing_text}the end\n"));
    assert!(run_check(&[&path], "needs-trailing-text").stdout.ends_with("verdict: AC\n"));
}

#[test]
fn memory_is_measured_and_limited() {
    let check_allocating_solution = |options: &[&str], megabytes| {
        run_binary(
            &[&["check", "--brief"], options, &["--", &SOLUTION, "allocates", megabytes]].concat(),
            "",
        )
    };
    let warning_run = check_allocating_solution(&["hdu1010", "--timeout", "60"], "40");
    assert_verdict(&warning_run, "AC", &["\nmemory warning over 32 MB"]);
    assert!(
        !check_allocating_solution(&["poj3083", "--timeout", "60"], "40")
            .expect_success()
            .contains("warning")
    );
    let expected_rows = [
        "\nsample MLE ",
        "\nuntidy skipped an earlier run was stopped: memory limit exceeded\nverdict",
    ];
    assert_verdict(
        &check_allocating_solution(&["hdu1010", "--memory", "50"], "70"),
        "MLE",
        &expected_rows,
    );
    assert_verdict(&run_check(&["hdu1010", "--brief"], "leaks-memory"), "MLE", &expected_rows);

    // The judge's own memory use exceeds `--memory 30`, and must not be charged to the solution.
    let large_path = write_temp_file("memory.in", "1 2 1\nSD\n".repeat(400_000) + "0 0 0\n");
    let small_path = write_temp_file("small.in", "1 2 1\nSD\n0 0 0\n");
    let run = run_check(&[&large_path, &small_path, "--memory", "30", "--brief"], "never-reads");
    assert_verdict(&run, "WA", &["small.in WA "]);
}

#[test]
fn a_line_truncated_by_a_timeout_is_not_a_wrong_answer() {
    let input_path = write_temp_file("check-hang.in", "2 2 3\nSD\n..\n0 0 0\n");
    let pid_file = write_temp_file("check-pids", "");
    let run = run_binary(
        &["check", &input_path, "--brief", "--timeout", "0.5", "--", &SOLUTION, "hangs", &pid_file],
        "",
    );
    assert_verdict(&run, "TLE", &["TLE 0/1"]);
}

#[test]
fn a_limit_exceeded_after_a_wrong_answer_is_shown_in_its_row() {
    let path = write_temp_file("limit-after-wrong.in", "1 2 1\nSD\n".repeat(200) + "0 0 0\n");
    let run = run_check(&[&path, &path, "--brief"], "wrong-then-endless");
    let expected_substrings =
        [" and then output limit exceeded\n", "was stopped: output limit exceeded\n"];
    assert_verdict(&run, "WA", &expected_substrings);
}

#[test]
fn a_suite_test_name_used_as_a_path_gets_a_hint() {
    for (arguments, hint) in [
        (&["shrink", "hdu1010", "--", "a.cpp"][..], "`mazejudge gen hdu1010 --suite DIR`"),
        (&["explain", "wide-frontier.in"], "`mazejudge gen poj3083 --suite DIR`"),
        (&["explain", "first-case-01"], "`mazejudge gen PROBLEM --suite DIR`"),
    ] {
        run_binary(arguments, "").assert_error("", hint);
    }
    assert!(!run_binary(&["explain", "first-case-999"], "").stderr.contains("--suite"));
}

#[test]
fn a_closed_output_pipe_does_not_change_the_exit_status() {
    let (_, pipe_writer) = std::io::pipe().unwrap();
    let mut command = make_command(&["check", "hdu1010", "--brief", "--", &SOLUTION, "lower-case"]);
    let run = run_to_completion(command.stdout(pipe_writer), b"");
    assert_eq!((run.status, &*run.stderr), (1, ""));
}
