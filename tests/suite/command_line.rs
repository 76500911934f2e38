//! End-to-end tests of the arguments, the exit statuses and the standard streams.

use crate::harness::{
    SOLUTION, create_temp_directory, list_inputs, make_command, read_expected_output, run_binary,
    run_to_completion, write_temp_file,
};
use std::fs;

const HDU_INPUT: &str = "1 2 1\nSD\n0 0 0\n";

#[test]
fn samples_produce_expected_output_from_a_pipe_and_from_a_file() {
    for path in list_inputs("samples") {
        let input = fs::read(&path).unwrap();
        let expected = read_expected_output(&path);
        assert_eq!(run_binary(&[], &input).expect_success(), expected, "{}", path.display());
        assert_eq!(run_binary(&["-"], &input).expect_success(), expected);
        assert_eq!(run_binary(&[path.to_str().unwrap()], "").expect_success(), expected);
    }
}

#[test]
fn help_examples_produce_the_documented_output() {
    let help = run_binary(&["--help"], "").expect_success();
    let examples: Vec<_> = help.split("\n\n").filter(|block| block.starts_with("    ")).collect();
    assert_eq!(examples.len(), 2);
    for example in examples {
        let columns = example.lines().map(|line| line.split_at(line.len().min(14)));
        let (input_lines, expected): (Vec<_>, String) = columns.unzip();
        assert_eq!(run_binary(&[], input_lines.join("\n")).expect_success(), expected + "\n");
    }
}

#[test]
fn each_command_has_its_own_help() {
    for command in ["check", "explain", "shrink", "gen", "validate"] {
        assert!(
            run_binary(&[command, "--help"], "")
                .expect_success()
                .contains(&format!("Usage: mazejudge {command} "))
        );
    }
}

#[test]
fn version_flag_prints_the_crate_version() {
    let expected = format!("mazejudge {}\n", env!("CARGO_PKG_VERSION"));
    assert_eq!(run_binary(&["--version"], "").expect_success(), expected);
}

#[test]
fn problem_option_overrides_format_detection() {
    // Without `--problem`, a first line of three numbers is detected as HDU.
    let input = "1 2 1\nSE\n";
    run_binary(&[], input).assert_error("", "`E` is not a cell of hdu1010");
    assert_eq!(run_binary(&["--problem", "poj3083"], input).expect_success(), "2 2 2\n");
    assert_eq!(run_binary(&["--problem=hdu1010"], HDU_INPUT).expect_success(), "YES\n");
    run_binary(&["--problem", "poj3083"], "2 1\nSE\n")
        .assert_error("", "count of mazes is missing");
}

#[test]
fn invalid_arguments_produce_a_one_line_error_with_a_hint() {
    for (arguments, expected_message) in [
        (&["--problme", "poj3083"][..], "did you mean `--problem`?"),
        (&["-help"], "did you mean `--help`?"),
        (&["--timeout", "1"], "did you mean `--time-limit`?"),
        (&["explian", "a.in"], "did you mean `explain`?"),
        (&["generate"], "did you mean `gen`?"),
        (&["help"], "did you mean `--help`?"),
        (&["solve"], "needs no command word"),
        (&["poj3083"], "did you mean `--problem poj3083`?"),
        (&["--problem", "poj"], "takes poj3083 or hdu1010, not `poj`"),
        (&["--problem"], "needs a value"),
        (&["--time-limit", "-1"], "takes seconds"),
        (&["--time-limit", "nan"], "takes seconds"),
        (&["a.in", "b.in"], "unexpected argument `b.in`"),
        (&["--\x1B[2J"], "`--\\u{1b}[2J` is not an option"),
        (&["explain", "--cases", "1"], "did you mean `--case`? (see `mazejudge explain --help`)"),
        (&["explain", "--case", "0"], "--case takes a whole number from 1"),
        (&["shrink", "./solution"], "needs `-- SOLUTION`"),
        (&["shrink", "--timeout", "0", "--", "x"], "seconds above 0"),
        (&["gen"], "needs one problem: poj3083 or hdu1010"),
        (&["gen", "hdu1010", "--size", "11"], "from 2 to 10, not `11`"),
        (&["gen", "hdu1010", "--suite", "x", "--cases", "1"], "no other option than --seed"),
        (&["check", "--", "x"], "check needs files, or one problem"),
        (&["check", "hdu", "--", "x"], "did you mean `hdu1010`?"),
        (&["check", "a.in", "--seed", "1", "--", "x"], "--seed varies the suite"),
        (&["check", "hdu1010", "--brief=1", "--", "x"], "--brief takes no value"),
        (&["check", "hdu1010", "--", "hw/*.cpp"], "do not expand `*`, so name the directory"),
        (&["validate", "tests/*.in"], "do not expand `*`, so name the directory"),
        (&["check", "hdu1010", "--", "a.py", "--fast"], "name its interpreter"),
        (&["check", "hdu1010", "--out", "x", "--", "x"], "--out needs sources"),
        (&["--help=x"], "--help takes no value"),
        (&["gen", "poj3083", "--size", "2"], "from 3 to 10000"),
        (&["gen", "poj3083", "--cases", "0"], "--cases takes a whole number from 1"),
        (&["validate", "--seed", "1"], "`--seed` is not an option of validate"),
        (&["validate", "no-such.in"], "cannot open"),
        (&["no-such.in"], "cannot open `no-such.in`"),
        (&[r"a\b.in"], r"cannot open `a\b.in`"),
        (&["gen", "hdu1010", "--out", "no/such"], "cannot write `no/such`"),
        (&["."], "`.`"),
    ] {
        let run = run_binary(arguments, HDU_INPUT);
        run.assert_error("", expected_message);
        assert!(run.stderr.starts_with("mazejudge: ") && run.stderr.lines().count() == 1);
    }
}

#[test]
fn file_named_like_a_subcommand_is_read_by_its_path() {
    write_temp_file("gen", HDU_INPUT);
    let mut command = make_command(&["./gen"]);
    assert_eq!(
        run_to_completion(command.current_dir(env!("CARGO_TARGET_TMPDIR")), b"").expect_success(),
        "YES\n"
    );
}

#[test]
fn text_after_the_terminator_produces_a_notice_and_status_0() {
    let run = run_binary(&[], format!("{HDU_INPUT}\nSample Output\n"));
    assert_eq!((run.status, &*run.stdout), (0, "YES\n"));
    let expected_notice =
        "mazejudge: line 5: reading stopped at `Sample Output`, which follows `0 0 0`\n";
    assert_eq!(run.stderr, expected_notice);
}

#[cfg(target_os = "linux")]
#[test]
fn full_disk_is_an_error() {
    let full_device = fs::File::create("/dev/full").unwrap();
    run_to_completion(make_command(&[]).stdout(full_device), HDU_INPUT.as_bytes())
        .assert_error("", "cannot write the output");
}

#[test]
fn read_only_stdout_is_an_error() {
    let read_only_file = fs::File::open(write_temp_file("read-only", "")).unwrap();
    run_to_completion(make_command(&[]).stdout(read_only_file), HDU_INPUT.as_bytes())
        .assert_error("", "cannot write the output");
}

#[test]
fn gen_and_shrink_can_write_to_a_file() {
    let generated_path = write_temp_file("out-data.in", "old");
    let shrunk_path = write_temp_file("out-small.in", "old");
    assert_eq!(
        run_binary(&["gen", "hdu1010", "--seed", "1", "--out", &generated_path], "")
            .expect_success(),
        ""
    );
    assert_eq!(
        fs::read_to_string(&generated_path).unwrap(),
        run_binary(&["gen", "hdu1010", "--seed", "1"], "").expect_success()
    );
    let shrink_run = run_binary(
        &[
            "shrink",
            &generated_path,
            "--out",
            &shrunk_path,
            "--timeout",
            "60",
            "--",
            &SOLUTION,
            "lower-case",
        ],
        "",
    );
    assert_eq!((shrink_run.status, &*shrink_run.stdout), (1, ""));
    assert!(fs::read_to_string(&shrunk_path).unwrap().starts_with("2 2 1\n"));
}

#[test]
fn input_and_solution_files_are_never_overwritten() {
    let directory = create_temp_directory("overwrite");
    let [input_path, link_path, source_path] =
        ["d.in", "link.in", "a.py"].map(|name| format!("{directory}/{name}"));
    for path in [&input_path, &source_path] {
        fs::write(path, HDU_INPUT).unwrap();
    }
    fs::hard_link(&input_path, &link_path).unwrap();
    for arguments in [
        &["shrink", &input_path, "--out", &input_path, "--", &SOLUTION, "never-reads"][..],
        &["shrink", &input_path, "--out", &link_path, "--", &SOLUTION, "never-reads"],
        &["shrink", "--out", &SOLUTION, "--", &SOLUTION, "never-reads"],
        &["shrink", "--out", &source_path, "--", &SOLUTION, "never-reads", &source_path],
        &["shrink", "--out", &source_path, "--", &source_path],
        &["explain", &input_path, "--svg", &format!("{directory}/../overwrite/d.in")],
    ] {
        run_binary(arguments, HDU_INPUT).assert_error("", "will not overwrite");
    }
    let redirected_output = make_command(&["explain", "--svg", &input_path])
        .stdin(fs::File::open(&input_path).unwrap())
        .output();
    assert_eq!(redirected_output.unwrap().status.code(), Some(2));
    assert!(
        [input_path, source_path].iter().all(|path| fs::read_to_string(path).unwrap() == HDU_INPUT)
    );
}

#[test]
fn output_path_is_checked_early_and_is_not_created_if_unused() {
    run_binary(&["shrink", "--out", "no/such", "--", "no-such"], "")
        .assert_error("", "cannot write `no/such`");
    run_binary(&["explain", "--svg", "."], "").assert_error("", "cannot write `.`");
    let unused_path = create_temp_directory("unused") + "/small.in";
    assert_eq!(
        run_binary(&["shrink", "--out", &unused_path, "--", &SOLUTION, "none"], HDU_INPUT).status,
        0
    );
    assert!(!fs::exists(unused_path).unwrap());
}

#[test]
fn broken_pipe_exits_silently_with_status_0() {
    let (_, closed_pipe) = std::io::pipe().unwrap();
    let input = "1 2 1\nSD\n".repeat(100_000);
    assert_eq!(
        run_to_completion(make_command(&[]).stdout(closed_pipe), input.as_bytes()).expect_success(),
        ""
    );
}
