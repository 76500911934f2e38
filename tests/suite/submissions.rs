//! Tests of `check` on a directory of submissions.

use crate::harness::{
    CapturedOutput, SOLUTION, create_temp_directory, make_command, run_to_completion,
};
use crate::sources::{PYTHON, SAMPLE, is_installed};
use std::fs;
use std::path::Path;

const CORRECT: &str = r#"fn main() { println!("NO\nYES") }"#;
const WRONG: &str = r#"fn main() { println!("NO") }"#;
const SYNTAX_ERROR: &str = "fn main( {}";

/// Creates a temporary directory with `files`. Every file is executable, as on a USB drive.
pub fn create_tree(name: &str, files: &[(&str, &str)]) -> String {
    let root = create_temp_directory(name);
    for (name, text) in files {
        let path = Path::new(&root).join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        #[cfg(unix)]
        fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    }
    root
}

/// Runs `check` on the sample in `directory`. In the result, tabs are spaces and `\` is `/`.
fn run_check(directory: &str, arguments: &str) -> CapturedOutput {
    let mut command = make_command(&["check", "-", "--timeout", "20"]);
    command.args(arguments.split(' ')).current_dir(directory);
    let run = run_to_completion(&mut command, SAMPLE.as_bytes());
    let normalize = |text: String| text.replace('\t', " ").replace('\\', "/");
    CapturedOutput { stdout: normalize(run.stdout), stderr: normalize(run.stderr), ..run }
}

fn list_file_names(directory: &str) -> Vec<String> {
    let entries = fs::read_dir(directory).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn every_file_gets_a_row_and_every_source_a_report() {
    let root = create_tree(
        "submissions",
        &[
            ("hw/.git/hook.rs", WRONG),
            ("hw/._ana.rs", "\0"),
            ("hw/__MACOSX/bob/main.rs", "\0"),
            ("hw/ana.rs", CORRECT),
            ("hw/bob/CMakeFiles/probe.c", "int main() {}"),
            ("hw/bob/notes.md", ""),
            ("hw/bob/src/MAIN.RS", WRONG),
            ("hw/bob/venv/lib/site-packages/six.py", ""),
            ("hw/carol.cpp.txt", "int main() {}\nverdict: AC\n"),
            ("hw/dave.rs", SYNTAX_ERROR),
            ("hw/eve/.late.c", ""),
            ("hw/eve/a.zip", ""),
            ("hw/eve/old/a.cpp.txt", ""),
        ],
    );
    fs::create_dir(format!("{root}/hw/fay")).unwrap();
    let rows = "\
AC - - hw/ana.rs
skipped not a known source type - hw/bob/notes.md
WA - - hw/bob/src/MAIN.RS
skipped no source, only lib/site-packages - hw/bob/venv
skipped not a known source type - hw/carol.cpp.txt
CE - - hw/dave.rs
skipped no source, only a.zip, old/a.cpp.txt, .late.c - hw/eve
skipped an empty directory - hw/fay
";
    let expansion = "hw/__MACOSX hw/ana.rs hw/bob hw/carol.cpp.txt hw/dave.rs hw/eve hw/fay";
    let source_first = expansion.split_once(' ').unwrap().1;
    let totals = "mazejudge: 1 AC, 1 WA, 1 CE, 5 skipped\n\
                  mazejudge: no source: `hw/carol.cpp.txt`, `hw/eve`, `hw/fay`\n";
    for arguments in [
        "-- hw",
        &format!("-- {expansion}"),
        &format!("--out hw/reports -- {source_first}"),
        "--out hw/reports -- hw/",
    ] {
        let run = run_check(&root, arguments);
        assert_eq!((run.status, &*run.stdout, &*run.stderr), (1, rows, totals), "{arguments}");
    }
    assert_eq!(run_check(&format!("{root}/hw"), "-- .").stdout, rows.replace("hw/", "./"));

    let strip_measurements = |text: &str| {
        let lines = text.lines().filter(|line| !line.starts_with("checksum: "));
        let lines = lines.map(|line| if line.contains(" ms ") { &line[..30] } else { line });
        lines.collect::<Vec<_>>().join("\n").replace('\\', "/")
    };
    for name in ["ana.rs", "bob/src/MAIN.RS", "dave.rs"] {
        let report = fs::read_to_string(format!("{root}/hw/reports/hw/{name}.txt")).unwrap();
        let single_output = run_check(&root, &format!("-- hw/{name}")).stdout;
        assert_eq!(strip_measurements(&report), strip_measurements(&single_output));
    }
}

#[test]
fn skipped_files_keep_the_status_and_an_error_stops_no_other_source() {
    let root = create_tree(
        "statuses",
        &[
            ("one/StdAfx.cpp", ""),
            ("one/__init__.py", ""),
            ("one/a.rs", CORRECT),
            ("one/b.pas", ""),
            ("one/module-info.java", ""),
            ("one/package-info.java", ""),
            ("one/pch.cpp", ""),
            (".late.rs", WRONG),
            ("spins.rs", "fn main() { loop {} }"),
        ],
    );
    let run = run_check(&root, "-- one");
    assert_eq!(run.status, 0);
    assert!(run.stdout.contains("\nAC - - one/a.rs\nskipped not a known source type - one/b.pas"));
    assert_eq!(run.stdout.matches("skipped a project's support file - ").count(), 5);

    let rows = "error - - gone.rs\nTLE - - spins.rs\nAC - - one/a.rs\nWA - - .late.rs\n";
    let run = run_check(&root, "--timeout 0.5 -- gone.rs spins.rs one/a.rs .late.rs");
    run.assert_error(rows, "cannot read `gone.rs`");
    assert!(run.stderr.ends_with("1 AC, 1 WA, 1 TLE, 1 error\n"), "{run:?}");
}

#[test]
fn a_report_is_named_after_its_row_and_stays_in_the_output_directory() {
    let files =
        [("c/s1/a.rs", WRONG), ("c/s2/a.rs", WRONG), ("=1.rs", CORRECT), ("c/_/=1.rs", WRONG)];
    let root = create_tree("report-paths", &files);
    let read_verdict = |path: &str| {
        let report = fs::read_to_string(format!("{root}/{path}.txt")).unwrap();
        report.rsplit(' ').next().unwrap().trim().to_owned()
    };
    assert_eq!(run_check(&root, "--out out -- c").status, 1);
    fs::write(format!("{root}/c/s1/a.rs"), CORRECT).unwrap();
    let run = run_check(&root, "--out out -- ./c/s1");
    assert_eq!((run.status, &*run.stderr), (0, "mazejudge: 1 AC\n"));
    assert_eq!(["out/c/s1/a.rs", "out/c/s2/a.rs"].map(read_verdict), ["AC", "WA"]);

    assert_eq!(run_check(&root, "--out out -- =1.rs").stdout, "AC - - ./=1.rs\n");
    run_check(&format!("{root}/c"), "--out out -- ../=1.rs _/=1.rs")
        .assert_error("AC - - ../=1.rs\nerror - - _/=1.rs\n", "the same report path");
    assert_eq!(["out/=1.rs", "c/out/_/=1.rs"].map(read_verdict), ["AC", "AC"]);

    fs::write(format!("{root}/=1+1.in"), SAMPLE).unwrap();
    let mut command = make_command(&["check", "=1+1.in", "--", "c/s2"]);
    let run = run_to_completion(command.current_dir(&root), b"");
    assert!(run.stdout.starts_with("WA\t./=1+1.in\t"), "{run:?}");
}

#[test]
fn a_regrade_preserves_edited_reports_and_names_them() {
    let root = create_tree("regrade", &[("hw/a.rs", SYNTAX_ERROR)]);
    let directory = format!("{root}/hw/out/hw");
    let path = format!("{directory}/a.rs.txt");
    let regrade = || run_check(&root, "--out hw/out -- hw");
    for options in ["--brief ", "", ""] {
        let run = run_check(&root, &format!("{options}--out hw/out -- hw"));
        assert_eq!((run.status, &*run.stderr), (1, "mazejudge: 1 CE\n"));
        assert_eq!(list_file_names(&directory), ["a.rs.txt"]);
    }
    let report = fs::read_to_string(&path).unwrap();
    let lines = report.split_inclusive('\n');
    let edits = [
        format!("{report}Well done.\n"),
        format!("Well done.\n{report}"),
        report.replacen('\n', "\nSee line 1.\n", 1),
        report.replace("verdict: CE", "verdict: AC"),
        lines.filter(|line| !line.starts_with("checksum: ")).collect(),
    ];
    for (number, text) in (1..).zip(&edits) {
        fs::write(&path, text).unwrap();
        let run = regrade();
        // Without a checksum, a file in the graded directory could be a submission.
        let row_count = if text.contains("checksum: ") { 1 } else { 2 };
        assert_eq!((run.status, run.stdout.lines().count()), (1, row_count), "{run:?}");
        assert!(run.stderr.ends_with(&format!(": `hw/out/hw/a.rs.edited-{number}.txt`\n")));
        assert_eq!(fs::read_to_string(&path).unwrap(), report);
    }
    for (number, text) in (1..).zip(edits) {
        let preserved = fs::read_to_string(format!("{directory}/a.rs.edited-{number}.txt"));
        assert_eq!(preserved.unwrap(), text);
    }
    #[cfg(unix)]
    for (number, target) in [(6, "a.rs.edited-1.txt"), (7, "missing")] {
        fs::remove_file(&path).unwrap();
        std::os::unix::fs::symlink(target, &path).unwrap();
        assert_eq!(regrade().status, 1);
        let link = fs::read_link(format!("{directory}/a.rs.edited-{number}.txt"));
        assert_eq!(link.unwrap(), *target);
    }
}

#[test]
fn an_old_report_survives_an_error_and_is_named() {
    let root =
        create_tree("stale-reports", &[("hw/a.rs", SYNTAX_ERROR), ("hw/b.rs", SYNTAX_ERROR)]);
    assert_eq!(run_check(&root, "--out out -- hw").status, 1);
    let report = fs::read_to_string(format!("{root}/out/hw/a.rs.txt")).unwrap();
    fs::rename(format!("{root}/hw/b.rs"), format!("{root}/hw/c.rs")).unwrap();
    let run = run_check(&root, "--out out -- hw");
    assert!(run.stderr.ends_with("did not write: `out/hw/b.rs.txt`\n"), "{run:?}");

    fs::remove_file(format!("{root}/hw/a.rs")).unwrap();
    run_check(&root, "--out out -- hw/a.rs")
        .assert_error("error - - hw/a.rs\n", "did not write: `out/hw/a.rs.txt`\n");
    assert_eq!(fs::read_to_string(format!("{root}/out/hw/a.rs.txt")).unwrap(), report);
}

#[test]
fn concurrent_regrades_succeed_and_lose_no_edit() {
    let files = [("a.rs", SYNTAX_ERROR), ("out/a.rs.txt", "Well done.")];
    let root = create_tree("concurrent-regrades", &files);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(run_check(&root, "--out out -- a.rs").status, 1));
        }
    });
    let read_file = |name: &String| fs::read_to_string(format!("{root}/out/{name}")).unwrap();
    let (edits, reports): (Vec<_>, Vec<_>) = list_file_names(&format!("{root}/out"))
        .iter()
        .map(read_file)
        .partition(|text| text == "Well done.");
    assert_eq!(edits.len(), 1);
    assert!(!reports.is_empty() && reports.iter().all(|text| text.ends_with("verdict: CE\n")));
}

#[cfg(unix)]
#[test]
fn pipes_links_and_unreadable_directories_get_a_row() {
    let root = create_tree("special", &[("c/z.rs", CORRECT)]);
    // Even root cannot list a directory whose path is too long. Nesting by `mv` creates one.
    let script = r"cd c; mkfifo p.c; ln -s . loop; ln -s gone link.c; long=$(printf %0200d 0)
        mkdir deep; for i in $(seq 25); do mkdir new; mv deep new/$long; mv new deep; done";
    let mut shell = std::process::Command::new("sh");
    assert!(shell.args(["-ec", script]).current_dir(&root).status().unwrap().success());
    let run = run_check(&root, "-- c");
    fs::remove_dir_all(&root).unwrap();
    let (first_row, other_rows) = run.stdout.split_once('\n').unwrap();
    assert!(run.status == 2 && first_row.starts_with("error - - c/deep/0"), "{run:?}");
    let expected = "error - - c/link.c\nskipped a link to a directory - c/loop\n\
                    skipped not a regular file - c/p.c\nAC - - c/z.rs\n";
    assert_eq!(other_rows, expected);
}

#[cfg(target_os = "linux")]
#[test]
fn different_file_names_give_different_rows() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};
    let root = create_temp_directory("gbk-names");
    for name in [&b"\xD5\xC5.rs"[..], b"\xCD\xF5.rs"] {
        fs::write(Path::new(&root).join(OsStr::from_bytes(name)), SYNTAX_ERROR).unwrap();
    }
    let mut command = make_command(&["check", "-", "--", "."]);
    let run = run_to_completion(command.current_dir(&root), SAMPLE.as_bytes());
    let names: Vec<_> = run.stdout.lines().filter_map(|row| row.rsplit('\t').next()).collect();
    assert_eq!(names, [r"./\xcd\xf5.rs", r"./\xd5\xc5.rs"]);
}

#[test]
fn a_script_is_a_source_regardless_of_its_shebang() {
    if is_installed(PYTHON) {
        let correct = "#!/usr/bin/env python0\r\nprint('NO\\nYES')\r\n";
        let root =
            create_tree("shebangs", &[("a.py", correct), ("b.py", "#!/bin/sh\nprint('NO')")]);
        assert_eq!(run_check(&root, "-- ./a.py ./b.py").stdout, "AC - - ./a.py\nWA - - ./b.py\n");
        assert!(run_check(&root, "-- ./a.py").expect_success().ends_with("\nverdict: AC\n"));
    }
}

#[test]
fn a_list_that_starts_with_a_program_is_run_as_typed_or_rejected() {
    let names = ["a.exe", "b.rs", "one/a.exe", "one/b.exe", "one/c.rs", "two/a.exe", "rustc/a.rs"];
    let root = create_tree("programs", &names.map(|name| (name, "")));
    for list in [
        "./a.exe ./b.rs",
        "one/a.exe one/b.exe",
        "one/a.exe one/c.rs",
        "one/a.exe one/b.exe one/c.rs",
        "one/a.exe two/a.exe",
        "rustc",
        "rustc two",
        "rustc one/c.rs rustc/a.rs one/c.rs",
    ] {
        let run = run_check(&root, &format!("-- {list}"));
        run.assert_error("", "as in `-- ./submissions`. To run one command, write `env`");
    }
    run_check(&root, "-- two").assert_error("", "check a compiled program alone");
    assert!(run_check(&root, "--brief -- rustc -V").stdout.ends_with("\nverdict: WA\n"));

    // The wrapper prints correct answers, and the source does not.
    let root = create_tree("wrapper", &[("solution.rs", WRONG), ("notes.pdf", "")]);
    fs::hard_link(&*SOLUTION, format!("{root}/sandbox.exe")).unwrap();
    if cfg!(unix) {
        let arguments = "-- env ./sandbox.exe ./solution.rs ./solution.rs ./solution.rs";
        assert!(run_check(&root, arguments).expect_success().ends_with("\nverdict: AC\n"));
    }
    fs::write(format!("{root}/photo.png"), "").unwrap();
    let rows = "skipped not a known source type - ./photo.png\nWA - - ./solution.rs\n";
    assert_eq!(run_check(&root, "-- ./photo.png ./solution.rs").stdout, rows);
}

#[test]
fn a_row_has_the_first_failed_test_and_the_warnings_before_it() {
    if is_installed("c++") {
        let correct = include_str!("../data/sources/hdu1010.cpp");
        let old_standard = correct.replace("found", "decltype");
        let wrong = correct
            .replace("found ?", "found && m < 6 ?")
            .replace("row < 0 ||", "(SANITIZED && maze[row][0] == 0) || row < 0 ||");
        let root = create_tree("cpp-rows", &[("old.cpp", &old_standard), ("wrong.cpp", &wrong)]);
        for options in [&[][..], &["--out", "reports"]] {
            let mut command = make_command(&["check", "hdu1010", "--timeout", "20"]);
            let run =
                run_to_completion(command.args(options).args(["--", "./"]).current_dir(&root), b"");
            assert_eq!(run.stdout, "AC\t-\tstandard\t./old.cpp\nWA\tfirst-case\t-\t./wrong.cpp\n");
        }
    }
}
