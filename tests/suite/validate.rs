//! Tests that `validate` accepts only canonical inputs that satisfy the statement's rules.

use crate::harness::{list_inputs, make_command, run_binary, run_to_completion, write_temp_file};
use std::fs;
use std::io::{self, Read};

const POJ_INPUT: &str = "1\n4 3\n#S##\n#..E\n####\n";
const HDU_INPUT: &str = "2 2 1\nSD\n..\n0 0 0\n";

#[track_caller]
fn expect_violations(input: impl AsRef<[u8]>) -> String {
    let run = run_binary(&["validate"], input);
    assert_eq!((run.status, &*run.stderr), (1, ""));
    run.stdout
}

fn is_valid(input: &[u8]) -> bool {
    run_binary(&["validate"], input).status == 0
}

#[test]
fn samples_are_valid_and_non_canonical_or_malformed_files_are_invalid() {
    for path in list_inputs("samples") {
        assert_eq!(run_binary(&["validate", path.to_str().unwrap()], "").expect_success(), "");
    }
    for path in ["tests/data/accepted", "tests/data/rejected"].into_iter().flat_map(list_inputs) {
        assert!(expect_violations(fs::read(path).unwrap()).contains("line "));
    }
}

#[test]
fn the_first_layout_violation_is_reported() {
    for (input, expected_violation) in [
        (HDU_INPUT.replace('\n', "\r\n"), "case 1, line 1, column 6: a CRLF line end, expected LF"),
        (POJ_INPUT.replace('\n', "\r"), "line 1, column 2: a CR line end, expected LF"),
        (POJ_INPUT.replace("E\n", "E \t\u{A0}\n"), "case 1, line 4, column 5: trailing spaces"),
        (HDU_INPUT.replace("2 2", "2  2"), "case 1, line 1, column 3: an extra space"),
        (HDU_INPUT.replace("2 1", "2 01"), "case 1, line 1, column 5: a leading zero"),
        (HDU_INPUT.replace("0 0 0", "0 00 0"), "line 4, column 4: a leading zero"),
        (HDU_INPUT.replace("SD\n", "SD\n \n"), "case 1, line 3, column 1: a blank line"),
        (HDU_INPUT.replace("0 0 0\n", ""), "line 4, column 1: the terminator `0 0 0` is missing"),
        (HDU_INPUT.trim_end().into(), "line 4, column 6: the final newline is missing"),
        (POJ_INPUT.trim_end().into(), "case 1, line 5, column 5: the final newline is missing"),
        (
            format!("{POJ_INPUT}\n"),
            "line 6, column 1: found a blank line after the end, expected nothing",
        ),
        (
            format!("{HDU_INPUT}YES\n"),
            "line 5, column 1: found `YES` after the end, expected nothing",
        ),
        (format!("\u{FEFF}{POJ_INPUT}"), "line 1, column 1: a byte-order mark"),
        (HDU_INPUT.to_lowercase(), "case 1, line 2, column 1: found `sd`, expected `SD`"),
    ] {
        assert_eq!(expect_violations(input), format!("{expected_violation}\n"));
    }
}

#[test]
fn rule_violations_have_correct_locations_in_any_layout() {
    for (input, expected_violation) in [
        ("0\n", "line 1, column 1: the file has no case"),
        ("0 0 0\n", "line 1, column 1: the file has no case"),
        ("2 7 1\nSD.....\n.......\n0 0 0\n", "case 1, line 1, column 3: M is 7, expected 2 to 6"),
        ("2 2 50\nSD\n..\n0 0 0\n", "case 1, line 1, column 5: T is 50, expected 1 to 49"),
        ("2 2 1 SD ..  002 2 0 SD ..", "case 2, line 1, column 20: T is 0"),
        ("> 1\n> 3 3\n> #S#\n> ..#\n> #E#\n", "case 1, line 4, column 3: a gap in the edge"),
        ("1\n3 3\nS.#\n#.E\n###\n", "case 1, line 3, column 1: S is in a corner"),
        ("1\n4 3\n#SE#\n#..#\n####\n", "case 1, line 3, column 3: E is next to S"),
        ("1\n3 3\n#S#\n###\n#E#\n", "case 1, line 5, column 2: E can't be reached"),
        (
            "1\r\n4 3\r\n\r\n#S##\r\n\r\n# . . E\r\n#\u{A0}# . #\r\n",
            "case 1, line 7, column 5: a gap in the edge",
        ),
    ] {
        assert!(
            expect_violations(input).contains(expected_violation),
            "{}",
            expect_violations(input)
        );
    }
}

#[test]
fn a_long_file_lists_twenty_rule_violations_and_a_later_layout_violation() {
    let valid_cases = "2 2 1\nSD\n..\n".repeat(30_000);
    let invalid_cases = "2 2 0\nSD\n..\n".repeat(25);
    let violations =
        expect_violations(format!("{valid_cases}{invalid_cases}{valid_cases}0 0 0 \n"));
    let lines: Vec<_> = violations.lines().collect();
    assert_eq!(lines[0], "line 180076, column 6: trailing spaces");
    assert_eq!(lines[20], "case 30020, line 90058, column 5: T is 0, expected 1 to 49");
    assert_eq!(lines[21..], ["too many rule violations; only the first 20 are listed"]);
}

#[test]
fn every_inserted_or_deleted_byte_is_detected() {
    for canonical in [POJ_INPUT, HDU_INPUT].map(str::as_bytes) {
        assert!(is_valid(canonical));
        for offset in 0..=canonical.len() {
            for byte in *b" \t\r\n\x1A\0" {
                assert!(!is_valid(&[&canonical[..offset], &[byte], &canonical[offset..]].concat()));
            }
            assert!(offset == canonical.len() || !is_valid(&canonical[..offset]));
            assert!(
                offset == canonical.len()
                    || !is_valid(&[&canonical[..offset], &canonical[offset + 1..]].concat())
            );
        }
    }
}

#[test]
fn unbounded_blank_input_is_truncated() {
    for (prefix, expected_violation) in [
        (HDU_INPUT, "line 5, column 1: found a blank line"),
        ("2 2 1\nSD\n", "case 1, line "),
        ("", "line "),
    ] {
        let mut child = make_command(&["validate"]).spawn().unwrap();
        let mut unbounded_input = prefix.as_bytes().chain(io::repeat(b'\n'));
        assert!(io::copy(&mut unbounded_input, &mut child.stdin.take().unwrap()).is_err());
        let output = child.wait_with_output().unwrap();
        let violations = String::from_utf8(output.stdout).unwrap();
        assert!(
            violations.starts_with(expected_violation)
                && violations.ends_with("the rest is not read\n"),
            "{violations}"
        );
        assert_eq!(output.status.code(), Some(1));
    }
}

#[test]
fn violations_are_prefixed_with_the_path_for_multiple_files() {
    let valid_path = write_temp_file("valid.in", POJ_INPUT);
    let invalid_path = write_temp_file("invalid.in", HDU_INPUT.trim_end());
    assert_eq!(run_binary(&["validate", &valid_path, &valid_path], "").expect_success(), "");
    let run = run_binary(&["validate", &invalid_path, &valid_path], "");
    assert_eq!(
        (run.status, run.stdout),
        (1, invalid_path + ": line 4, column 6: the final newline is missing\n")
    );
}

#[test]
fn a_directory_expands_to_its_inputs_and_an_unreadable_file_is_skipped() {
    assert_eq!(run_binary(&["validate", "samples"], "").expect_success(), "");
    run_binary(&["validate", "src"], "").assert_error("", "`src` has no `.in` file");
    let run = run_binary(&["validate", "no-such.in", "tests/data/rejected"], "");
    assert!(run.status == 2 && run.stderr.contains("cannot open `no-such.in`"), "{run:?}");
    assert!(run.stdout.contains("empty.in: ") && run.stdout.contains("utf-16.in: "), "{run:?}");
}

#[test]
fn a_closed_pipe_does_not_change_the_exit_status() {
    let (_, closed_pipe) = std::io::pipe().unwrap();
    let run = run_to_completion(make_command(&["validate"]).stdout(closed_pipe), b"0\n");
    assert_eq!((run.status, &*run.stderr), (1, ""));
}
