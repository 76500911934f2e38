//! Tests of `check` and `shrink` on source files, with real compilers.

use crate::check::assert_verdict;
use crate::harness::{
    CapturedOutput, create_temp_directory, make_command, run_to_completion, write_temp_file,
};
use std::io::Write;
use std::process::Command;
use std::{env, fs};

const HDU_SOURCE: &str = include_str!("../data/sources/hdu1010.cpp");
const POJ_SOURCE: &str = include_str!("../data/sources/poj3083.cpp");
const JAVA_MAIN_BODY: &str =
    r#"{ public static void main(String[] a) { System.out.println("NO\nYES"); } }"#;
pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
pub const SAMPLE: &str = include_str!("../../samples/hdu1010.in");

/// Returns true if `compiler --version` succeeds. Otherwise prints that the test is skipped, or
/// panics if `MAZEJUDGE_REQUIRE` contains `compiler`.
pub fn is_installed(compiler: &str) -> bool {
    let is_available = parse_command(&match compiler {
        "cc" => get_compiler("CC"),
        "c++" => get_compiler("CXX"),
        other => other.into(),
    })
    .arg("--version")
    .output()
    .is_ok_and(|output| output.status.success());
    let required_compilers = env::var("MAZEJUDGE_REQUIRE").unwrap_or_default();
    assert!(
        is_available || !required_compilers.contains(compiler),
        "`{compiler}` is required, but missing"
    );
    if !is_available {
        // The test harness captures `eprintln!`, and discards it if the test passes.
        let _ = writeln!(std::io::stderr(), "skipped: this test needs `{compiler}`");
    }
    is_available
}

fn parse_command(text: &str) -> Command {
    let mut arguments = text.split_whitespace();
    let mut command = Command::new(arguments.next().unwrap());
    command.args(arguments);
    command
}

/// Returns the compiler command that `check` uses for `variable` (`CC` or `CXX`), so that these
/// tests run with any compiler.
fn get_compiler(variable: &str) -> String {
    let default_c_compiler = if cfg!(windows) { "gcc" } else { "cc" };
    let configured_compiler = env::var(variable).ok().filter(|value| !value.is_empty());
    configured_compiler.unwrap_or(if variable == "CC" { default_c_compiler } else { "c++" }.into())
}

/// Runs the binary in a new directory that contains `files`, and asserts that no file is added to
/// that directory or to the temporary directory.
fn run_in_directory(
    directory_name: &str,
    files: &[(&str, &[u8])],
    arguments: &[&str],
    environment: &[(&str, &str)],
) -> CapturedOutput {
    let [temp_directory, working_directory] = ["temporary", "files"]
        .map(|name| create_temp_directory(&format!("{directory_name}/{name}")));
    for (name, content) in files {
        fs::write(format!("{working_directory}/{name}"), content).unwrap();
    }
    let mut command =
        make_command(&[&arguments[..1], &["--timeout", "20"], &arguments[1..]].concat());
    command
        .current_dir(&working_directory)
        .envs(["TMPDIR", "TMP"].map(|name| (name, &temp_directory)));
    let run = run_to_completion(command.envs(environment.iter().copied()), SAMPLE.as_bytes());
    let file_counts = [temp_directory, working_directory]
        .map(|directory| fs::read_dir(directory).unwrap().count());
    assert_eq!(file_counts, [0, files.len()], "{run:?}");
    run
}

fn check_source(test_source: &str, file_name: &str, source: impl AsRef<[u8]>) -> CapturedOutput {
    let files = [(file_name, source.as_ref()), ("in.txt", SAMPLE.as_bytes())];
    let directory_name =
        file_name.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
    run_in_directory(&directory_name, &files, &["check", test_source, "--", file_name], &[])
}

fn edit_source(old: &str, new: &str) -> String {
    assert!(HDU_SOURCE.contains(old));
    HDU_SOURCE.replace(old, new)
}

/// Asserts that `run.stdout` contains `expected`, unless the sanitizers are unavailable and
/// `MAZEJUDGE_REQUIRE` is unset.
#[track_caller]
fn assert_finding(run: &CapturedOutput, expected: &str) {
    let may_skip =
        env::var_os("MAZEJUDGE_REQUIRE").is_none() && run.stdout.contains("they do not work here");
    assert!(may_skip || run.stdout.contains(expected), "expected {expected:?} in {}", run.stdout);
}

#[test]
fn rust_is_built_in_a_temporary_directory_for_any_file_name() {
    let source = r#"fn main() {
        assert!(std::fs::read("in.txt").is_err() && std::fs::write("out.txt", "").is_ok());
        assert!(!cfg!(debug_assertions), "the build should be optimised");
        println!("NO\nYES");
    }"#;
    assert_verdict(&check_source("in.txt", "-迷宫 $(1).rs", source), "AC", &["in.txt AC 2/2"]);
    let expected_substrings = ["it does not compile:\n error", "broken.rs:1:"];
    assert_verdict(
        &check_source("in.txt", "broken.rs", "fn main() { 1 + }"),
        "CE",
        &expected_substrings,
    );
}

#[test]
fn a_missing_or_broken_compiler_is_an_error() {
    let check_with_compiler = |compiler| {
        let arguments = ["check", "hdu1010", "--", "a.cpp"];
        run_in_directory(
            "no-compiler",
            &[("a.cpp", HDU_SOURCE.as_bytes())],
            &arguments,
            &[("CXX", compiler)],
        )
    };
    check_with_compiler("rustc --no-such-option")
        .assert_error("", "`rustc`: a minimal test program does not build");
    check_with_compiler("no-such-c++")
        .assert_error("", "name it in CXX; a compiled program or `.exe` can be");
    if is_installed("c++") {
        // Like a missing DLL, this header makes every program exit before `main`.
        let header_path =
            write_temp_file("broken.h", "#include <stdlib.h>\nint before_main = (exit(9), 0);\n");
        check_with_compiler(&format!("{} -include \"{header_path}\"", get_compiler("CXX")))
            .assert_error("", "a minimal test program fails (exit status 9)");
    }
}

#[test]
fn only_a_command_inherits_environment_variables_for_options_or_colours() {
    let environment = [("JAVA_TOOL_OPTIONS", "-XX:+UseG1GC"), ("FORCE_COLOR", "1")];
    let run_check = |name, source: &str, solution: &[&str]| {
        let arguments = [&["check", "-", "--"], solution].concat();
        run_in_directory("inherited", &[(name, source.as_bytes())], &arguments, &environment)
    };
    if is_installed("javac") {
        let source = format!("class Main {JAVA_MAIN_BODY}");
        assert_verdict(&run_check("a.java", &source, &["a.java"]), "AC", &[]);
    }
    if is_installed(PYTHON) {
        let source = "import os\nif 'FORCE_COLOR' not in os.environ: print('NO\\nYES')";
        assert_verdict(&run_check("a.py", source, &["a.py"]), "AC", &[]);
        assert_verdict(&run_check("a.py", source, &[PYTHON, "a.py"]), "WA", &[]);
    }
}

#[test]
fn cpp_is_built_as_on_an_online_judge() {
    if is_installed("c++") {
        let run = check_source("hdu1010", "correct.cpp", HDU_SOURCE);
        assert_verdict(&run, "AC", &["\nparity-speed AC "]);
        assert_finding(&run, "\nsanitizers     AC\n");
        let old_standard_run = check_source("in.txt", "old.cpp", edit_source("found", "decltype"));
        assert_verdict(
            &old_standard_run,
            "AC",
            &["\nstandard warning it compiles with `-std=gnu++98`", "by default: old.cpp:"],
        );
        let syntax_error_run =
            check_source("in.txt", "typo.cpp", edit_source("found = false;", "found = false"));
        assert_verdict(&syntax_error_run, "CE", &["typo.cpp:40", "`, version `", "in CXX"]);
        assert!(!syntax_error_run.stdout.contains("built alone"), "{syntax_error_run:?}");
        let run = check_source("in.txt", "split.cpp", "#include \"maze.h\"\nint main() {}");
        assert_verdict(&run, "CE", &["maze.h", "built alone"]);
        let source = "#define int long long\nint main() { return 0; }";
        assert_verdict(&check_source("in.txt", "long-main.cpp", source), "CE", &["must return"]);
        // The report shows the errors of the dialect with the lowest error count.
        let source = "__int64 a;\n__int64 b;\nint main() { return missing; }";
        let run = check_source("in.txt", "fewest.cpp", source);
        assert_verdict(&run, "CE", &["fewest.cpp:3:"]);
        assert!(!run.stdout.contains("__int64"), "{run:?}");
    }
}

#[test]
fn the_sanitizers_report_the_line_and_do_not_change_the_verdict() {
    if is_installed("c++") {
        let accepted_run = check_source(
            "hdu1010",
            "latent.cpp",
            edit_source("if (row < 0", "if ((SANITIZED && maze[row][column] == 'X') || row < 0"),
        );
        assert_verdict(&accepted_run, "AC", &[]);
        assert_finding(
            &accepted_run,
            "warning  latent.cpp:20: index -1 out of bounds for type 'char",
        );

        let overflow_source = edit_source("char maze[8][8];", "char maze[8][8], line[6];");
        let overflow_source = overflow_source.replace(
            r#"scanf("%s", maze[row]);"#,
            r#"scanf("%s", SANITIZED ? line : maze[row]); if (SANITIZED) memcpy(maze[row], line, 6);"#,
        );
        let wrong_answer_run = check_source(
            "hdu1010",
            "short.cpp",
            overflow_source.replace("found ?", "found && m < 6 ?"),
        );
        assert_verdict(&wrong_answer_run, "WA", &[]);
        let expected_finding =
            "short.cpp:34: global-buffer-overflow (write of size 7)\n    scanf(\"%s\", SANITIZED";
        assert_finding(&wrong_answer_run, expected_finding);
    }
}

#[test]
fn a_report_shows_only_compiler_warnings_that_usually_indicate_a_bug() {
    let benign_statements = r#"char token[9]; sscanf("a", "%s", &token); int flag; if (n) flag = 1; t += n && m || !flag;"#;
    for (statement, is_reported) in [
        ("if (n = 0) t++;", true),
        ("maze[0][0] == '.';", true),
        ("if (n > 0);", true),
        (r#"if (n) printf("%s", m);"#, true),
        ("int unset; if (unset == 12345) return 0;", true),
        (benign_statements, false),
    ] {
        if is_installed("c++") {
            let source = edit_source("int main() {", &format!("int main() {{ {statement}"));
            let run = check_source("in.txt", "warned.cpp", source.replace("found ?", "0 ?"));
            assert_verdict(&run, "WA", &[]);
            let heading =
                "the compiler warns about this, which may not be the cause:\nwarned.cpp:30: ";
            assert_eq!(run.stdout.contains(heading), is_reported, "{statement}: {run:?}");
        }
    }
}

#[test]
fn a_sanitizer_finding_starts_a_stress_test() {
    if is_installed("c++") {
        let overflowing_main = "int main() {\n#ifndef __OPTIMIZE__\nvolatile int large = 2147483647; large = large + 1;\n#endif";
        let correct_source = POJ_SOURCE.replace("int main() {", overflowing_main);
        let run = check_source("poj3083", "harmless.cpp", &correct_source);
        assert_verdict(&run, "AC", &[]);
        assert_finding(&run, "\nstress          AC ");

        // No maze of the suite has this size.
        let add_bug = |source: &str| {
            source.replace("search(start))", "search(start) + (width == 31 && height == 6))")
        };
        let run = check_source("poj3083", "rare.cpp", add_bug(&correct_source));
        assert_finding(&run, "\nstress          WA ");
        assert_finding(&run, "smallest failing input found:\n1\n31 6\n");
        let run = check_source("poj3083", "no-finding.cpp", add_bug(POJ_SOURCE));
        assert!(run.status == 0 && !run.stdout.contains("stress"), "{run:?}");
    }
}

#[test]
fn a_bfs_that_marks_cells_on_dequeue_is_diagnosed() {
    if is_installed("c++") {
        let source = POJ_SOURCE.replace("is_queued[next.row][next.column] = true;", "").replace(
            "= queue.front();",
            "= queue.front(); is_queued[state.row][state.column] = true;",
        );
        let run = check_source("poj3083", "late.cpp", source);
        assert_verdict(&run, "MLE", &["cause: its search repeats work", "found:\n1\n20 20\n"]);
    }
}

#[test]
fn unavailable_sanitizers_are_skipped() {
    // As on some versions of macOS, the second header makes every sanitized program hang before
    // `main`.
    for (header_text, reason) in [
        ("#error no runtime", "does not build"),
        (
            "int hang() { for (volatile int i = 1; i;) {} return 0; }\nint before_main = hang();",
            "fails (time limit",
        ),
    ] {
        if is_installed("c++") {
            let header_path = write_temp_file(
                "broken-sanitizers.h",
                format!("#ifndef __OPTIMIZE__\n{header_text}\n#endif\n"),
            );
            let compiler = format!("{} -include \"{header_path}\"", get_compiler("CXX"));
            let arguments = ["check", "-", "--timeout", "2", "--", "a.cpp"];
            let run = run_in_directory(
                "broken-sanitizers",
                &[("a.cpp", HDU_SOURCE.as_bytes())],
                &arguments,
                &[("CXX", &compiler)],
            );
            let expected_row = format!(
                "\nsanitizers skipped they do not work here: a minimal test program {reason}"
            );
            assert_verdict(&run, "AC", &[&expected_row]);
        }
    }
}

#[test]
fn c_java_and_python_are_built() {
    if is_installed("cc") {
        let source =
            "#include <stdio.h>\nint main(void) { int new = puts(\"NO\\nYES\"); return !new; }";
        assert_verdict(&check_source("in.txt", "a.c", source), "AC", &[]);
        let run =
            check_source("in.txt", "typo.c", "__int64 n;\nint main(void) { return missing; }");
        assert_verdict(&run, "CE", &["it does not compile:\n typo.c:"]);
        let source = "#include <stdio.h>\nint a[2], k = 2;\ninline int get_item(int i) { return a[i]; }
            int main(void) { puts(\"NO\\nYES\");\n#ifndef __OPTIMIZE__\nget_item(k);\n#endif\nreturn 0; }";
        assert_finding(
            &check_source("in.txt", "inline.c", source),
            "warning  inline.c:3: index 2 out",
        );
    }
    if is_installed("javac") {
        let source =
            b"// \xC3\xD4\xB9\xAC\npublic class Main { public static void main(String[] a) {
            System.out.println(a[0]); } }";
        let expected_substrings = ["ArrayIndexOutOfBoundsException", "1010.java:3"];
        assert_verdict(&check_source("in.txt", "1010.java", source), "RE", &expected_substrings);
        let source = "\u{FEFF}class Main { static int recurse(int n) { return n == 0 ? 0 : recurse(n - 1) + 1; }
            public static void main(String[] a) { recurse(300000); System.out.println(\"NO\\nYES\"); } }";
        assert_verdict(&check_source("in.txt", "deep.java", source), "AC", &[]);
        // The two variables have Chinese names in GBK.
        let source = b"class Main { public static void main(String[] a) {
            String \xD5\xC5 = \"NO\\n\", \xCD\xF5 = \"YES\"; System.out.println(\xD5\xC5 + \xCD\xF5); } }";
        assert_verdict(&check_source("in.txt", "gbk.java", source), "AC", &[]);
        let run = check_source("in.txt", "wide.java", b"\xFF\xFEc\0l\0");
        assert_verdict(&run, "CE", &["wide.java: error: the file is UTF-16"]);
        let run = check_source("in.txt", "typo.java", "class Main { int n }");
        assert_verdict(&run, "CE", &["it does not compile:\n typo.java:1: error"]);
        let run = check_source("in.txt", "none.java", "class Maze {}");
        assert_verdict(&run, "RE", &["with the message below"]);
        assert!(!run.stdout.contains("main-class"), "{run:?}");
    }
    if is_installed(PYTHON) {
        for first_line in
            [&b""[..], b"# coding: gbk\n", b"# coding: utf-8\n", b"# my coding work\n"]
        {
            let source = [first_line, b"# \xC3\xD4\xB9\xAC\nprint('NO\\nYES')"].concat();
            assert_verdict(&check_source("in.txt", "a.py", source), "AC", &[]);
        }
        // With a declared encoding, two different GBK identifiers must remain distinct.
        let source =
            b"# coding: gbk\n\xD5\xC5 = 'NO'\n\xCD\xF5 = 'YES'\nprint(\xD5\xC5)\nprint(\xCD\xF5)";
        assert_verdict(&check_source("in.txt", "a.py", source), "AC", &[]);
        assert_verdict(&check_source("in.txt", "b.py", "print('NO'"), "CE", &["\"b.py\", line 1"]);
        let expected_substrings =
            ["with the message below; a source runs alone", "No module named 'helper'"];
        assert_verdict(
            &check_source("in.txt", "c.py", "import helper"),
            "RE",
            &expected_substrings,
        );
    }
}

/// Rows of `[file_name, source_prefix, condition]`. `source_prefix` ends inside the body of `main`,
/// where `condition` must be true.
const DIALECTS: [[&str; 3]; 33] = [
    ["signed.c", "int main(void) { char c = EOF;", "c == EOF"],
    ["libm.c", "#include <math.h>\nint main(void) { volatile double x = 8;", "cbrt(x) > 1"],
    ["optimised.c", "int main(void) {", "__OPTIMIZE__"],
    ["i64.c", "int main(void) { char s[99]; sprintf(s, \"%I64d\", 1LL << 32);", "*s == '4'"],
    [
        "bool.c",
        "typedef int bool; main() { bool n = 0; for (int i = 0; i < 3; i++) n++;",
        "abs(n) == 3",
    ],
    [
        "qsort.c",
        "#include <stdlib.h>\nint less(int *a, int *b) { return *a - *b; }\n\
         int main(void) { int a[2] = {2, 1}; qsort(a, 2, sizeof *a, less);",
        "a[0] == 1",
    ],
    ["void.c", "void main() {", "1"],
    ["void-spaced.c", "int j1; void  /* C */\nmain (void) {", "!j1"],
    ["void-arguments.c", "void main(int argc, char *argv[]) {", "argc == 1"],
    ["void-parameters.c", "void main(int count, char **names) {", "count == 1 && !names[1]"],
    ["void-parameters.cpp", "void main(int count, const char *names[]) {", "count == 1 && *names"],
    ["modulo.c", "int main(void) { int x = 7, I64 = 4;", "x%I64 == 3"],
    ["getch.c", "#include <conio.h>\nint main(void) { getch();", "getchar() == '4'"],
    ["getch-undeclared.c", "int main(void) { getch();", "1"],
    ["getch.cpp", "#include <conio.h>\nint main() { _getch();", "1"],
    ["own-getch.cpp", "__int64 getch() { return 5; } int main() {", "getch() == 5"],
    [
        "gets.cpp",
        "int main() { char header[6], row[5]; gets_s(header); gets_s(row, _countof(row));",
        "header[4] == '5' && row[2] == 'X' && !row[4]",
    ],
    ["pause.cpp", "#include <stdlib.h>\nint main() { system(\"pause\");", "1"],
    ["bits.cpp", "#include <bits/stdc++.h>\nint main() {", "std::deque<int>(2).size() == 2"],
    ["memset.cpp", "__int64 n; int main() { memset(&n, 1, 8);", "n >> 56 == 1"],
    ["comment.cpp", "__int64 n; /* not void main() */ int main() { // it must return 0", "!n"],
    ["names.cpp", "#include <math.h>\n#include <string.h>\nint y1, index; int main() {", "!y1"],
    ["studio.cpp", "#include \"stdafx.h\"\nint _tmain(int argc, _TCHAR* argv[]) {", "1"],
    ["tchar.cpp", "#include \"pch.h\"\ntypedef char _TCHAR; int main() {", "1"],
    ["void.cpp", "#include \"pch.h\"\nvoid main() { if (feof(stdin)) return;", "1"],
    ["void-names.cpp", "int j1, round; void  main() {", "!j1"],
    ["void-newer.cpp", "consteval int one() { return 1; } void main() {", "one()"],
    [
        "sizes.cpp",
        "#include \"pch.h\"\nint main() { char a, b, row[5]; int t;",
        r#"scanf_s(" %c %c%d%s", &a, 1, &b, 1, &t, row, 5) == 4 && b == '4' && t == 5 && row[2] == 'X'"#,
    ],
    ["keyword.cpp", "const int noexcept = 0; int main() {", "!noexcept"],
    ["alignas.cpp", "struct Cell { int alignas; } cell; int main() {", "!cell.alignas"],
    ["newer.cpp", "consteval int one() { return 1; } int main() {", "one()"],
    ["narrow.cpp", "int main() { auto size = sizeof(char); int sizes[] = {size};", "*sizes == 1"],
    ["plain.cpp", "int main() {", "1"],
];

#[test]
fn every_dialect_is_accepted_with_a_warning_only_if_it_is_non_standard() {
    // The second pair of options simulates the defaults of old compilers and of ARM targets.
    for default_options in [["", ""], ["-std=gnu89 -funsigned-char", "-std=gnu++98"]] {
        let c_compiler = format!("{} {}", get_compiler("CC"), default_options[0]);
        let cpp_compiler = format!("{} {}", get_compiler("CXX"), default_options[1]);
        for [file_name, source_prefix, condition] in
            DIALECTS.into_iter().filter(|_| is_installed("c++") && is_installed("cc"))
        {
            // MinGW has a real `getch`, which waits for a key on the console.
            if cfg!(windows) && file_name.starts_with("getch") {
                continue;
            }
            let has_void_main = file_name.starts_with("void");
            let suffix = if has_void_main { "}" } else { "return 0; }" };
            let source = format!(
                "#include <stdio.h>\n{source_prefix}\nif ({condition}) puts(\"NO\\nYES\"); {suffix}"
            );
            let arguments = ["check", "-", "--", file_name];
            let environment = [("CC", &*c_compiler), ("CXX", &*cpp_compiler)];
            let run = run_in_directory(
                "dialect",
                &[(file_name, source.as_bytes())],
                &arguments,
                &environment,
            );
            assert_verdict(&run, "AC", &[]);

            let mut default_compile_command =
                parse_command(if file_name.contains(".cpp") { &cpp_compiler } else { &c_compiler });
            let path = write_temp_file(file_name, &source);
            default_compile_command.args(["-O2", &path, "-o", &format!("{path}.exe"), "-lm"]);
            let is_standard = !file_name.starts_with("i64")
                && !has_void_main
                && default_compile_command.output().unwrap().status.success();
            assert_eq!(!run.stdout.contains("\nstandard "), is_standard, "{file_name}: {run:?}");
        }
    }
}

#[cfg(unix)]
#[test]
fn the_compiler_may_have_a_quoted_relative_path() {
    if is_installed("c++") {
        let directory = create_temp_directory("my tools");
        let script = &format!(
            "printf '#!/bin/sh\\nexec {} \"$@\"\\n' > cxx; chmod +x cxx",
            get_compiler("CXX")
        );
        assert!(
            Command::new("sh")
                .args(["-c", script])
                .current_dir(directory)
                .status()
                .unwrap()
                .success()
        );
        let environment = [("CXX", r#""../../my tools/cxx" -DYES=puts"#)];
        let source = b"#include <cstdio>\nint main() { YES(\"NO\\nYES\"); }";
        let run = run_in_directory(
            "relative",
            &[("a.cpp", source)],
            &["check", "-", "--", "a.cpp"],
            &environment,
        );
        assert_verdict(&run, "AC", &[]);
    }
}

#[test]
fn the_java_file_name_and_main_class_are_detected_with_the_compiler() {
    for (source_prefix, expected_class) in [
        ("/** This class solves it. */ class Cell {} class Tempter", "`Tempter`"),
        ("/* public class Main {} */ public final class Hdu1010", "`Hdu1010`"),
        ("package acm.hdu; public class Main", "`acm.hdu.Main`"),
        ("class Old { public static void main(String[] a) {} } class Main", ""),
        ("class Main extends Base {} class Base", ""),
        ("class Main { static int main; static void run(String[] a) {} } class Solver", "`Solver`"),
        ("class Outer { static class Inner {} } class Last", "`Last`"),
    ] {
        if is_installed("javac") {
            let run =
                check_source("in.txt", "names.java", format!("{source_prefix} {JAVA_MAIN_BODY}"));
            assert_verdict(&run, "AC", &[expected_class]);
            assert_eq!(run.stdout.contains("\nmain-class  warning"), !expected_class.is_empty());
        }
    }
}

#[test]
fn the_first_of_several_java_classes_with_main_is_run() {
    let format_class = |name, output| {
        format!(
            "class {name} {{ public static void main(String[] a) {{ System.out.print({output:?}); }} }}"
        )
    };
    for [first_class, second_class] in [["Solution", "Test"], ["Tempter", "Demo"]] {
        if is_installed("javac") {
            let source = format_class(first_class, "NO\nYES") + &format_class(second_class, "");
            assert_verdict(&check_source("in.txt", "two.java", source), "AC", &[first_class]);
        }
    }
}

#[test]
fn an_instance_main_is_run_if_the_launcher_supports_it() {
    let source = r#"class Cell {} class Solver { void main() { System.out.println("NO\nYES"); } }"#;
    if is_installed("javac") {
        let version_bytes = parse_command("javac --version").output().unwrap().stdout;
        let version_text = String::from_utf8(version_bytes).unwrap();
        let major_version: u32 =
            version_text.split([' ', '.', '-', '\r', '\n']).nth(1).unwrap().parse().unwrap();
        let run = check_source("in.txt", "instance.java", source);
        if major_version >= 25 {
            assert_verdict(&run, "AC", &["main-class warning `main` is in `Solver`"]);
        } else {
            assert_verdict(&run, "RE", &[]);
        }
    }
}

#[test]
fn advice_on_freopen_matches_the_source() {
    const INACTIVE_FREOPEN_CALLS: &str = "\n// freopen(\"a\", \"r\", stdin);\n#ifndef ONLINE_JUDGE\nfreopen(\"b\", \"r\", stdin);\n#endif\n";
    for (statement, verdict, cause) in [
        (
            r#"freopen("c", "r", stdin); __builtin_trap();"#,
            "RE",
            "never reads its input: remove the `freopen` at io.cpp:35\n",
        ),
        (r#"freopen("c", "w", stdout);"#, "WA", "no output: remove the `freopen` at io.cpp:35\n"),
        (r#"if (n) freopen("c", "r", stdin); return 0;"#, "WA", "never reads its input; usual"),
        (
            r#"if (n) std::freopen("c", "w", stdout); getchar(); return 0;"#,
            "WA",
            "no output; usual",
        ),
        (r#"puts("spread"); return 0;"#, "WA", "never reads its input; usual"),
    ] {
        if is_installed("c++") {
            let run = check_source(
                "in.txt",
                "io.cpp",
                edit_source(
                    "int main() {",
                    &format!("int main() {{{INACTIVE_FREOPEN_CALLS}{statement}"),
                ),
            );
            assert_verdict(&run, verdict, &[cause]);
        }
    }
}

#[test]
fn the_sanitizers_find_a_missing_return_and_a_hang_but_allow_deep_recursion() {
    if is_installed("c++") {
        let source = edit_source("void search_walk", "int search_walk")
            .replace("return;", "return 0;")
            .replace("= '.';", "= '.'; if (!SANITIZED) __builtin_trap();");
        assert_finding(
            &check_source("in.txt", "return.cpp", source),
            "cause: the function at return.cpp:17 ends",
        );

        // Clang emits no line number for its memory access checks, so this loop accesses no memory.
        let source = edit_source("found = false;", r#"for (;;) __asm__ volatile("");"#);
        let arguments = ["check", "-", "--timeout", "0.5", "--", "hang.cpp"];
        let run = run_in_directory("hang", &[("hang.cpp", source.as_bytes())], &arguments, &[]);
        assert_verdict(&run, "TLE", &[]);
        assert_finding(&run, "hang.cpp:40: still running here");

        let recursive_main = "int recurse(int k) { char a[4], b[4]; sscanf(\"1 2\", \"%s%s\", a, b); return k ? recurse(k - 1) + *a - *b : 0; }\nint main() { t = recurse(100000);";
        let run = check_source("in.txt", "deep.cpp", edit_source("int main() {", recursive_main));
        assert_verdict(&run, "AC", &[]);
        assert!(!run.stdout.contains("warning"), "{run:?}");
    }
}

#[test]
fn a_global_that_breaks_the_sanitizers_is_not_a_finding() {
    if is_installed("c++") {
        let run = check_source(
            "in.txt",
            "mmap.cpp",
            edit_source("int n, m, t;", "int n, m, t, mmap[8][8];"),
        );
        assert_verdict(&run, "AC", &[]);
        assert!(!run.stdout.contains("warning"), "{run:?}");
    }
}

#[test]
fn newlines_that_scanf_reads_as_cells_are_diagnosed() {
    if is_installed("c++") {
        let bytewise_read = r#"for (int i = 0; i < m; i++) scanf("%c", &maze[row][i]);"#;
        let source = edit_source(r#"scanf("%s", maze[row]);"#, bytewise_read);
        let run = run_in_directory(
            "by-cells",
            &[("a.cpp", source.as_bytes())],
            &["shrink", "--", "a.cpp"],
            &[],
        );
        assert!(run.stderr.contains("cause: it takes line ends for cells"), "{run:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_finding_has_its_line_if_the_temporary_directory_is_a_symlink() {
    if is_installed("c++") {
        let symlink_path = create_temp_directory("linked") + "/link";
        std::os::unix::fs::symlink(create_temp_directory("linked-target"), &symlink_path).unwrap();
        let source = edit_source("new int;", "if (SANITIZED) *(new char[2] + t + 3) = 0;");
        let files = [("a.cpp", source.as_bytes())];
        let run = run_in_directory(
            "linked-run",
            &files,
            &["check", "-", "--", "a.cpp"],
            &[("TMPDIR", &symlink_path)],
        );
        assert_finding(&run, "warning  a.cpp:44: heap-buffer-overflow");
    }
}

#[test]
fn shrink_also_builds_a_source_file() {
    let files = [("a.rs", &br#"fn main() { println!("NO") }"#[..])];
    let run = run_in_directory("shrink-source", &files, &["shrink", "--", "a.rs"], &[]);
    assert!(run.status == 1 && run.stdout.ends_with("\n0 0 0\n"), "{run:?}");
    let run = run_in_directory(
        "shrink-source",
        &[("a.rs", b"fn main( {}")],
        &["shrink", "--", "a.rs"],
        &[],
    );
    assert_eq!((run.status, &*run.stdout), (1, ""));
    assert!(run.stderr.starts_with("mazejudge: it does not compile:"), "{run:?}");
}
