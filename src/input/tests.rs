//! Tests of every accepted layout and every syntax error, with many different read sizes.

use super::SourceKind::{self, File, Pipe};
use super::{InputSource, ReadOutcome, Reader};
use crate::in_process::{
    make_chunked_source, make_source, solve_in_chunks, solve_source, solve_text,
};
use crate::maze::{Batch, Case, Format};
use crate::simd::{InstructionSet, Portable};
use crate::support::grid::{format_hdu_input, format_poj_input};
use crate::support::mazes;
use crate::support::run::{CapturedOutput, list_inputs, read_expected_output};
use crate::util::{Location, Random};
use crate::{exact_time, wall_follower};
use std::fs;
use std::io::{self, Cursor, Read};

/// Solves `input`, and asserts that the result does not depend on the read size or the source kind.
fn solve_with_all_read_sizes(input: impl AsRef<[u8]>) -> CapturedOutput {
    let input = input.as_ref();
    let expected = solve_text(input);
    for read_size in (1..=input.len().min(70)).chain([usize::MAX]) {
        for kind in [Pipe(None), File] {
            let text = String::from_utf8_lossy(input);
            let actual = solve_in_chunks(input, read_size, kind);
            assert_eq!(actual, expected, "read size {read_size}, input {text:?}");
        }
    }
    expected
}

#[test]
fn non_canonical_files_are_accepted() {
    for path in list_inputs("tests/data/accepted") {
        let input = fs::read(&path).unwrap();
        let run = solve_with_all_read_sizes(&input);
        assert_eq!(
            (run.status, run.stdout),
            (0, read_expected_output(&path)),
            "{}",
            path.display()
        );
    }
}

#[test]
fn malformed_files_are_rejected_with_location_and_cause() {
    let expected_errors = [
        ("empty", "", "no input"),
        ("hdu-comment-and-typo", "", "line 1: found `3 4 5 // first`: a header must be alone"),
        ("hdu-commented-out-case", "NO\n", "line 6: this case has a line prefix"),
        ("hdu-escaped-line-ends", "", "line 1: found a literal `\\n` in a case"),
        (
            "hdu-html-breaks",
            "",
            "line 1: `<br>` is HTML markup: copy the text from the rendered page",
        ),
        ("hdu-label-and-lower-case", "", "line 1: found `Input: 3 4 5 s.x. ..x. ...d`: a header"),
        ("hdu-long-row", "", "case 1, line 2: row 1 has 4 cells, 3 expected"),
        (
            "hdu-missing-row",
            "",
            "case 1, line 4: found `2 2 1`, which looks like a header, expected row 3 of 3",
        ),
        ("hdu-no-door", "", "case 1, line 1: found no D"),
        (
            "hdu-no-header",
            "",
            "line 1: found a maze row with no header above it: put the line `2 3 T`",
        ),
        ("hdu-note-between-cases", "YES\n", "line 4: found `should be YES`, expected a header"),
        ("hdu-other-encoding", "NO\n", "line 6: found byte 0xA0 in or before a case: save"),
        ("hdu-short-row", "YES\n", "case 2, line 5: row 1 has 3 cells, 4 expected"),
        (
            "hdu-spaced-sides-swapped",
            "",
            "2 expected: the sides look swapped; the row count comes first",
        ),
        ("hdu-text-before-header", "", "line 1: found `input: 2 4 7`: a header must be alone"),
        ("hdu-too-large", "", "case 1, line 1: each side must be at most 100,"),
        ("hdu-two-starts", "", "case 1, line 3, column 1: found a second S"),
        (
            "poj-bare-maze",
            "",
            "line 1: found a maze row with no header above it: put the lines `1` and `5 3`",
        ),
        ("poj-count-too-high", "7 7 5\n6 4 4\n", "3 mazes declared, 2 found"),
        (
            "poj-height-too-small",
            "5 5 5\n",
            "case 1, line 5: found more rows than the header declares",
        ),
        ("poj-label-below-count", "", "line 2: found `Case 1:`, expected a header `w h`"),
        ("poj-no-count", "", "line 1: found two numbers, expected one: the count of mazes is"),
        ("poj-sides-swapped", "", "line 3: row 1 has 5 cells, 3 expected: the sides look swapped"),
        ("poj-start-off-edge", "", "case 1, line 4, column 2: S is not on the edge"),
        ("poj-strange-cell", "", "case 1, line 4, column 3: `o` is not a cell"),
        ("poj-too-large", "", "case 1, line 2: each side must be at most 10,000"),
        ("poj-unreachable-exit", "", "case 1, line 2: E can't be reached"),
        ("utf-16", "", "UTF-16, save it as UTF-8 (PowerShell's `>`"),
    ];
    let paths = list_inputs("tests/data/rejected");
    assert_eq!(paths.len(), expected_errors.len());
    for (path, (name, expected_stdout, expected_message)) in paths.iter().zip(expected_errors) {
        assert_eq!(path.file_stem().unwrap(), name);
        let input = fs::read(path).unwrap();
        solve_with_all_read_sizes(&input).assert_error(expected_stdout, expected_message);
    }
}

#[test]
fn valid_edge_cases_are_accepted() {
    for (input, expected_stdout) in [
        ("0", ""),
        ("Tests 1 2 3\n1\n2 1\nSE\n", "2 2 2\n"),
        ("Tests 1-2: S, E adjacent; 101 2 3, 2 0 4; DFS. XXX.. U.S.\n1 2 1\nSD\n", "YES\n"),
        ("0 0 0", ""),
        ("1 2 1\nSD", "YES\n"),
        ("  001 02 01  \n  SD  \n", "YES\n"),
        ("1\n2 1 SE", "2 2 2\n"),
        ("1 2 1 SE", "2 2 2\n"),
        ("2 2 2 S.\n.D\n1 2 1\nS D\n", "YES\nYES\n"),
        ("1 2 0\nSD\n1 2 1000000000\nSD\n", "NO\nNO\n"),
        ("Exercise\r\n\r\n# Input\r\n1 5 4\r\ns…d\r\n", "YES\n"),
        ("\u{FEFF}1 2 1\nSD\n\u{FEFF}1 2 1\nSD\n", "YES\nYES\n"),
        ("1 2 1\nSD\n0 0 0\nDone\n", "YES\n"),
        ("1 2 1\nSD\n0 0 0\nSD\n", "YES\n"),
        ("/* 3083\n1\n3 1\nS.E\n// ...\n*/", "3 3 3\n"),
        ("// 1010\n// Tempter\n1 2 1\nSD\n...\n", "YES\n"),
        ("########\nSee...\nsee\n\n1\n2 1\nSE\n", "2 2 2\n"),
        ("1 2 1\n\u{200B}S\u{2000}D\n", "YES\n"),
        ("1. Sample\n1010 DFS\n2020.05.17\nSample Input 1\n<pre>\n1 2 1\nSD\n</pre>\n", "YES\n"),
        ("\u{FEFF}/* 1 2 1\r\n\t * >> SD\r\n */", "YES\n"),
        ("// 1 2 1 SD 1 2 2 SD\n// 0 0 0 */", "YES\nNO\n"),
        ("1 2 1\nSD\n-> YES\n\n2 cases of 3 4 were fine\n1\n", "YES\n"),
        ("1 2 1\nSD\n1st: YES\n0 0 0\n1 2 1\nSD\n", "YES\n"),
    ] {
        let run = solve_with_all_read_sizes(input);
        assert_eq!(run.stdout, expected_stdout, "{input:?}");
        assert_eq!(run.status, 0, "{input:?}");
    }
}

#[test]
fn invalid_edge_cases_are_rejected() {
    for (input, expected_stdout, expected_message) in [
        (" \n\n", "", "no input"),
        ("Sample Input\n", "", "found only text"),
        ("Title\nTests 1 2 3\n1 2 1\nSD\n", "", "line 2: found `Tests 1 2 3`: a header"),
        ("Tests 1 2 3\n0 0 0\n", "", "line 1: found `Tests 1 2 3`: a header"),
        ("rows: \"#S#\"\n1\n2 1\nSE\n", "", "below its header (`#S#` looks like a maze row)"),
        ("S.X\n1 2 1\nSD\n", "", "line 1: found a maze row with no header"),
        ("1 2 3 4\n", "", "line 1: found 4 numbers"),
        ("2 1 SE", "", "count of mazes is missing"),
        ("1\n2 1\nSE\n..\n", "2 2 2\n", "case 1, line 4: found more rows"),
        ("1 2 1\nSD\n..\n1 2 1\nSD\n", "YES\n", "case 1, line 3: found more rows"),
        ("1 2 1 SD .. 0 0 0", "YES\n", "case 1, line 1: found more rows"),
        (
            "2\n2 1\nSE\nOutput\n",
            "2 2 2\n",
            "case 2, line 4, column 1: found `Output`, expected a h",
        ),
        ("1 2 1\nSD\nNO\n\n> SD\n", "YES\n", "line 5: found a maze row with no header"),
        ("2 3 3: S . .\n. . D\n1 2 1\nSD\n", "", "line 1: found `2 3 3: S . .`: a header"),
        ("s.\n.d\n1 2 1\nSD\n", "", "line 1: found a maze row with no header"),
        ("// 1 2 1\n// SD\n1 2 1\nSD\n", "YES\n", "line 3: case 1 has a line prefix"),
        ("-- 2 2 2\n-- S.\n-- .D\n1 2 1\nSD\n", "", "line 1: found `-- 2 2 2`: a header"),
        ("|2 2 2|\n|S .|\n|. D|\n1 2 1\nSD\n", "", "line 1: found `|2 2 2|`: a header"),
        ("2 2 2 // YES\nS. // Start 1\n.D // b\n1 2 1\nSD\n", "", "line 1: found `2 2 2 // YES`"),
        ("1 2 1\nSD\nNO\nnext\n2 2 1\n", "YES\n", "line 5 has another header"),
        ("1 2 1 SD is YES, 1 2 2 SD", "YES\n", "a header must be alone"),
        ("1 2 1\nSD\nnext: 1 2 1\nSD // row\n", "YES\n", "line 3: found `next: 1 2 1`: a header"),
        ("3 3 2 So. ... ..D\n1 2 1 SD\n", "", "line 1: found `3 3 2 So. ... ..D`: a header"),
        ("2 2 1 // NO\nS. // a\n.D // b\n1 2 1\nSD\n", "", "line 1: found `2 2 1 // NO`: a header"),
        ("in: 2 2 1\nS .\n. D\n", "", "line 1: found `in: 2 2 1`: a header"),
        ("1 2 1<br/>\nSD<br/>\n1 2 1\nSD\n", "", "line 1: `<br/>` is HTML markup"),
        ("1 2 1\nSD<BR>\n", "", "line 2, column 3: `<BR>` is HTML markup"),
        ("1&nbsp;2&nbsp;1\nSD\n", "", "line 1: `&nbsp;` is HTML markup"),
        ("1 3 2\nS/D\n", "", "column 2: `/` is not a cell"),
        ("> 1 3 2\n> SSD\n", "", "line 2, column 4: found a second S"),
        (
            "1\n#S#\n#E#\n",
            "",
            "line 2: found a maze row with no header above it: put the line `3 2`",
        ),
        ("#S# #E#\n\n2 1\nSE", "", "put the count of mazes and then the line `3 2` above it"),
        ("S..\n.D\n", "", "its header is missing"),
        ("1 2 1\nSD\n0 0\n", "YES\n", "case 2, line 4: the input ends, expected another number"),
        ("1 2 1\nSD\n1 2 -1\nSD\n", "YES\n", "line 3: found `1 2 -1`: a header must"),
        ("1 2 1\nSD\n1 2 1 1\nSD\n", "YES\n", "column 7: found `1`, expected the maze"),
        ("2 2 1\nSD\n", "", "case 1, line 3: the input ends, expected row 2 of 2"),
        ("0 2 1\nSD\n", "", "each side must be at least 1, found 0"),
        ("1 2 1000000001\nSD\n", "", "T must be at most 1,000,000,000, found 1,000,000,001"),
        ("1\n10001 1\n", "", "each side must be at most 10,000, found 10,001"),
        ("18446744073709551617\n2 1\nSE\n", "", "count of mazes is too large"),
        ("1 4 1\nSD…\n", "", "row 1 has 5 cells, 4 expected"),
        ("2 2 1\nS.\n.D\n1 2 1\nS.\n", "NO\n", "case 2, line 4: found no D"),
        ("2 9 1\nS........\n.D.......\n1 9 1\nS........\n", "NO\n", "case 2, line 4: found no D"),
        ("1 3 1\nSDD\n", "", "line 2, column 3: found a second D"),
        ("1 3 1\nSSD\n", "", "line 2, column 2: found a second S"),
        ("1 6 1\r\n\u{FEFF}s…\u{A0}dd\r\n", "", "line 2, column 5: found a second D"),
        ("1 3 1\nS墙D\n", "", "column 2: `墙` is not a cell"),
        ("1 3 1\nS\x1BD\n", "", "`\\u{1b}` is not a cell"),
        ("1\n3 3\n#S#\n. e .\n###\n", "", "line 4, column 3: E is not on the edge"),
        ("1\0 \x002\0 \x001\0\n\0", "", "UTF-16"),
        ("\x001\0 \x002\0 \x001\0\n", "", "UTF-16"),
    ] {
        solve_with_all_read_sizes(input).assert_error(expected_stdout, expected_message);
    }
}

#[test]
fn error_in_leading_text_quotes_the_match_and_has_no_unrelated_hint() {
    for (leading_text, expected_suffix) in [
        (&b"vector<int> d; // 1 2 3"[..], "(`1 2 3` looks like a header)"),
        (b"// \xB2\xE2\xCA\xD4 1 2 3", "(`1 2 3` looks like a header)"),
        (br#"printf("%d\n", S.X);"#, "(`S.X` looks like a maze row)"),
        (b"if (S.X <n && m> 0)", "(`S.X` looks like a maze row)"),
    ] {
        let run = solve_with_all_read_sizes([leading_text, b"\n1 2 1\nSD\n"].concat());
        run.assert_error("", "must be alone on its line");
        assert!(run.stderr.ends_with(expected_suffix), "{run:?}");
    }
}

#[test]
fn leading_text_that_may_be_a_malformed_case_produces_a_notice() {
    let expected_notice =
        "line 2: skipped the leading text from here to line 4; if it contains a case";
    let run = solve_with_all_read_sizes("\nN=2, M=2, T=2\nS. <- start\n.D <- door\n1 2 1\nSD\n");
    assert!(
        run.status == 0 && run.stdout == "YES\n" && run.stderr.starts_with(expected_notice),
        "{run:?}"
    );
    assert!(solve_text("1st\n2nd\n3rd\n1 2 1\nSD\n").stderr.contains("to line 3;"));
    assert_eq!(solve_text("HDU 1010, test 1\n1 2 1\nSD\n").expect_success(), "YES\n");
    assert_eq!(solve_text("2020.05.17\n1\n2 1\nSE\n").expect_success(), "2 2 2\n");
}

#[test]
fn leading_text_is_limited_to_64_kib() {
    let make_input = |text_len: usize| "Tempter\n".repeat(text_len / 8) + "1 2 1\nSD\n";
    assert_eq!(solve_text(make_input(65_536)).expect_success(), "YES\n");
    solve_text(make_input(65_544)).assert_error("", "over 64 KiB of text");
}

#[test]
fn look_ahead_after_a_single_number_is_bounded() {
    struct InfiniteNumberReader {
        bytes_read: usize,
    }
    impl Read for InfiniteNumberReader {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.bytes_read += 2;
            assert!(self.bytes_read < 66_000, "the reader exceeded `MAX_LEADING_TEXT_BYTES`");
            b"1\n".as_slice().read(buffer)
        }
    }
    let source = make_source(InfiniteNumberReader { bytes_read: 0 }, Pipe(None));
    solve_source(source, None).assert_error("", "over 64 KiB");
}

#[test]
fn infinite_invalid_input_is_rejected_with_a_short_message() {
    for (prefix, fill_byte, expected_message) in [
        ("", b'?', "over 64 KiB"),
        ("", 0, "NUL"),
        ("", b'7', "too large"),
        ("1\n", b'7', "each side must be at most"),
        ("1\n3 3\n", b'#', "over a million cells"),
        ("2\n2 1\nSE\n", b'?', "(cut)"),
        ("1 2 1\nSD\n", b'?', "KiB of text"),
        ("", b'#', "over 64 KiB"),
        ("1 2 1\nSD\n", b'X', "more rows"),
    ] {
        let run = solve_source(
            make_source(Cursor::new(prefix).chain(io::repeat(fill_byte)), Pipe(None)),
            None,
        );
        assert!(
            run.status == 2 && run.stderr.contains(expected_message) && run.stderr.len() < 200,
            "{run:?}"
        );
    }
}

#[test]
fn read_error_is_reported_after_the_earlier_answers() {
    struct FailingReader;
    impl Read for FailingReader {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("bad sector"))
        }
    }
    for kind in [Pipe(None), File] {
        // The read error may have truncated the last row, so that row's case must not be solved.
        for input in ["1 2 1\nSD\n", "1 2 1\nSD\n1 2", "1 2 1\nSD\n1 2 1\nSD"] {
            let run = solve_source(
                make_source(Cursor::new(input).chain(FailingReader), kind.clone()),
                None,
            );
            run.assert_error("YES\n", "cannot read the test: bad sector");
        }
    }
}

#[test]
fn wide_mazes_have_the_same_answers_in_every_layout() {
    let mut random = Random::new(1);
    let widths = [30, 59, 60, 61, 62, 63, 64, 124, 125, 126, 127, 200];
    let mazes = widths.map(|width| {
        mazes::generate_bordered_maze(&mut random, |random| {
            mazes::generate_scattered_maze(random, 6, width, 10)
        })
    });
    let canonical = format_poj_input(&mazes);
    let expected = solve_text(&canonical).expect_success();
    for variant in [
        canonical.replace('\n', "\r\n"),
        canonical.replace('\n', "\r"),
        canonical.replace('\n', " "),
        canonical.replace("...", "…"),
        canonical.replace('.', ".\u{3000}"),
        canonical.to_lowercase(),
        canonical.replace('\n', "\n * "),
    ] {
        assert_eq!(solve_with_all_read_sizes(variant).expect_success(), expected);
    }
}

const SEPARATORS: [&str; 10] = [
    "\n",
    "\r\n",
    " \n",
    "\r\n\r\n",
    "\n    ",
    "\n// ",
    "\t\r\n * ",
    "\n>\n> ",
    "\r\u{A0}",
    "\u{3000}\n\t",
];

/// Generates an input with three cases of `width` columns, and `separator` between all lines.
fn generate_three_cases(
    random: &mut Random,
    width: usize,
    separator: &str,
) -> (Vec<u8>, &'static Format) {
    let is_poj = random.next_bool(50);
    let mazes = [(); 3].map(|()| {
        let height = random.choose(&[1, 2, 3, 7, 20]).unwrap().min(200 / width);
        let maze = mazes::generate_scattered_maze(random, height, width, 30);
        if is_poj {
            mazes::add_poj_endpoints(random, &maze)
        } else {
            mazes::add_hdu_endpoints(random, maze)
        }
    });
    let (file, format) = if is_poj {
        (format_poj_input(&mazes) + "end", &wall_follower::FORMAT)
    } else {
        (format_hdu_input(&mazes.map(|maze| (maze, random.next_below(110)))), &exact_time::FORMAT)
    };
    (format!("\n{file}").replace('\n', separator).into_bytes(), format)
}

/// Returns the cases of `source` with their locations, and the error or the last notice, if any.
fn read_all_cases(
    source: InputSource,
    format: &'static Format,
) -> (Vec<(Case, Location)>, Option<String>) {
    let mut cases = Vec::new();
    let result =
        Reader::open(source, &[format]).and_then(|mut reader| {
            reader.set_instruction_set(InstructionSet::detect_best());
            let mut batch = Batch::default();
            while reader.fill_batch(&mut batch)? {
                cases.extend((0..batch.len()).map(|index| {
                    (batch.get_case(index).to_owned_case(), batch.get_location(index))
                }));
            }
            Ok(reader.notices.last().map(ToString::to_string))
        });
    (cases, result.unwrap_or_else(|error| Some(error.to_string())))
}

#[test]
fn fast_path_matches_general_parser_with_any_byte_mutated() {
    let random = &mut Random::new(5);
    let widths = (2..=16).chain([2, 3, 4, 5, 6, 27, 28, 30, 31, 32, 40, 58, 60, 61, 62, 63, 64]);
    for (width, separator) in
        widths.flat_map(|width| SEPARATORS.map(|separator| (width, separator)))
    {
        let (file, format) = generate_three_cases(random, width, separator);
        for index in 0..=file.len() {
            let mut text = file.clone();
            if let Some(byte) = text.get_mut(index) {
                *byte = random.choose(b".#XSED 1/\r\n").unwrap();
            }
            // The fast path needs a whole case in the buffer, so one-byte reads disable it.
            let expected = read_all_cases(make_chunked_source(&text, 1, Pipe(None)), format);
            let actual = read_all_cases(InputSource::from_bytes(text.clone()), format);
            assert_eq!(actual, expected, "{}", text.escape_ascii());
        }
    }
}

#[test]
fn every_fixed_separator_uses_the_fast_path() {
    for separator in SEPARATORS {
        let text = format!("\n{}0 0 0", "2 3 4\nS.D\n...\n".repeat(9)).replace('\n', separator);
        let mut reader =
            Reader::open(InputSource::from_bytes(text), &[&exact_time::FORMAT]).unwrap();
        let mut batch = Batch::default();
        batch.reset(0);
        let outcome = reader.parser.read_next(Portable, &mut reader.scanner, &mut batch).unwrap();
        assert_eq!(outcome, ReadOutcome::Parsed);
        reader.parser.read_with_fast_path(Portable, &mut reader.scanner, &mut batch);
        assert_eq!(batch.len(), 9, "{separator:?}");
    }
}

#[test]
fn format_is_detected_in_a_single_line_longer_than_the_buffer() {
    let rows = format!(
        "S{} {}{}E",
        ".".repeat(499),
        format!("{} ", ".".repeat(500)).repeat(498),
        ".".repeat(499)
    );
    assert_eq!(solve_text(format!("1 500 500 {rows}")).expect_success(), "999 999 999\n");
}

#[test]
fn mutated_files_have_the_same_result_for_any_read_size() {
    let directories = ["samples", "tests/data/accepted", "tests/data/rejected"];
    let paths = directories.into_iter().flat_map(list_inputs);
    let originals: Vec<_> = paths.map(|path| fs::read(path).unwrap()).collect();
    let fragments = [
        "0", "1", "9", " ", "\n", "\r", ".", "#", "X", "S", "e", "D", "…", "\u{FEFF}", "\0", "/",
        "> ", "<b>",
    ];
    let mut random = Random::new(2);
    let mut status_counts = [0; 3];
    for _ in 0..20_000 {
        let mut input = originals[random.next_below(originals.len())].clone();
        for _ in 0..random.next_in_range(1..=3) {
            let start = random.next_in_range(0..=input.len());
            let end = (start + random.next_below(3)).min(input.len());
            let fragment = random.choose(&fragments).unwrap().as_bytes();
            input.splice(
                start..end,
                fragment[..random.next_in_range(0..=fragment.len())].iter().copied(),
            );
        }
        let expected = solve_text(&input);
        let kind = if random.next_bool(50) { Pipe(None) } else { File };
        assert_eq!(
            solve_in_chunks(&input, random.next_in_range(1..=20), kind),
            expected,
            "{input:?}"
        );
        assert!(!expected.stderr.contains(char::is_control), "{expected:?}");
        status_counts[usize::try_from(expected.status).unwrap()] += 1;
    }
    assert!(
        status_counts[0] > 1000 && status_counts[2] > 1000,
        "runs by exit status: {status_counts:?}"
    );
}

/// Generates a canonical input of either problem, in parts: the case count, each case, and the
/// terminator. The first and the last part may be empty.
fn generate_input_parts(random: &mut Random) -> Vec<String> {
    let mut parts = Vec::new();
    let case_count = random.next_in_range(1..=3);
    let is_poj = random.next_bool(50);
    parts.push(if is_poj { format!("{case_count}\n") } else { String::new() });
    for _ in 0..case_count {
        let height = random.next_in_range(1..=6);
        let width = random.next_in_range(1..=6);
        parts.push(if is_poj {
            let maze = mazes::generate_bordered_maze(random, |random| {
                mazes::generate_scattered_maze(random, height, width, 20)
            });
            format_poj_input(&[maze]).replacen("1\n", "", 1)
        } else {
            let maze =
                mazes::generate_scattered_maze(random, height + usize::from(width == 1), width, 20);
            format_hdu_input(&[(mazes::add_hdu_endpoints(random, maze), random.next_below(20))])
                .replace("0 0 0\n", "")
        });
    }
    parts.push(if !is_poj && random.next_bool(50) { "0 0 0\n".into() } else { String::new() });
    parts
}

#[test]
fn case_wrapped_in_random_bytes_is_solved_or_rejected_but_never_skipped() {
    let random = &mut Random::new(3);
    let noise_bytes: Vec<u8> =
        (0..=255).filter(|byte| !b"0123456789.#xXSED".contains(byte)).collect();
    let mut status_counts = [0; 3];
    for _ in 0..30_000 {
        let parts = generate_input_parts(random);
        let wrapped_index = random.next_in_range(1..=parts.len() - 2);
        let alphabet =
            random.choose(&[&noise_bytes[..], b" \t\r\n", b" /*>", b" \"|-\\n\xA0"]).unwrap();
        let mut generate_noise = || -> Vec<_> {
            let noise_len = random.next_below(4);
            (0..noise_len).map(|_| alphabet[random.next_below(alphabet.len())]).collect()
        };
        let mut input = parts[..wrapped_index].concat().into_bytes();
        for line in parts[wrapped_index].lines() {
            input.extend([generate_noise(), line.into(), generate_noise(), b"\n".into()].concat());
        }
        input.extend(parts[wrapped_index + 1..].concat().bytes());
        let run = solve_text(&input);
        let expected = solve_text(parts.concat()).expect_success();
        let is_correct = if run.status == 0 {
            run.stdout == expected
        } else {
            expected.starts_with(&run.stdout)
        };
        assert!(is_correct, "input {:?}, result {run:?}", input.escape_ascii().to_string());
        status_counts[usize::try_from(run.status).unwrap()] += 1;
    }
    assert!(
        status_counts[0] > 3000 && status_counts[2] > 3000,
        "runs by exit status: {status_counts:?}"
    );
}

#[test]
fn surrounding_text_changes_no_answer_unless_it_contains_a_header() {
    const SAMPLE_TOKENS: &str = "Tests see notes, Sample Input: seed DFS BFS. the maze sides \
        Expected NO used e.g. case x ... (easy) #7 v1.2 迷宫 样例输入： 奇偶剪枝。 第 \
        组数据，…… 深度优先";
    let tokens: Vec<_> = SAMPLE_TOKENS.split(' ').collect();
    let mut rejected_count = 0;
    let random = &mut Random::new(4);
    let has_header = |text: &str| {
        // The first of the three numbers may be the suffix of a token, as in `#7`.
        let is_valid_side =
            |token: &str| token.parse().is_ok_and(|side: u32| (1..=100).contains(&side));
        text.lines().any(|line| {
            line.split(' ').collect::<Vec<_>>().array_windows().any(|[first, second, third]| {
                is_valid_side(first.trim_start_matches('#').trim_start_matches("v1."))
                    && is_valid_side(second)
                    && third.parse::<u32>().is_ok()
            })
        })
    };
    let generate_text = |random: &mut Random| {
        let mut text = String::new();
        for _ in 0..random.next_below(4) {
            text += random.choose(&["Tests", "// Note", "题目", "1010 DFS", "1. About"]).unwrap();
            for _ in 0..random.next_below(9) {
                let number = random.choose(&[9, 9, 50, 3000]).map(|bound| random.next_below(bound));
                let token = random.choose(&tokens).filter(|_| random.next_bool(60));
                text += " ";
                text += &token.map_or(number.unwrap().to_string(), String::from);
            }
            text += "\n";
        }
        text
    };
    for _ in 0..20_000 {
        let canonical = generate_input_parts(random).concat();
        let leading_text = generate_text(random);
        let trailing_text = generate_text(random);
        let input = format!("{leading_text}{canonical}{trailing_text}");
        let run = solve_text(&input);
        let is_trailing_text_read = !canonical.ends_with("0 0 0\n");
        if canonical.contains('D')
            && (has_header(&leading_text) || is_trailing_text_read && has_header(&trailing_text))
        {
            assert!(run.status == 2 && run.stderr.contains("a header must be alone"), "{input}");
            rejected_count += 1;
        } else {
            assert_eq!(
                (run.status, run.stdout),
                (0, solve_text(canonical).expect_success()),
                "{input}"
            );
        }
    }
    assert!((1000..5000).contains(&rejected_count), "rejected count: {rejected_count}");
}

#[test]
fn terminal_is_not_read_past_the_last_case() {
    struct PanickingReader;
    impl Read for PanickingReader {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("a read after the last case would block on a terminal")
        }
    }
    for (input, expected_stdout) in
        [("1 2 1\nSD\n0 0 0\n", "YES\n"), ("1\n2 1\nSE\n", "2 2 2\n"), ("0\n", "")]
    {
        let terminal = make_source(Cursor::new(input).chain(PanickingReader), SourceKind::Terminal);
        assert_eq!(solve_source(terminal, None).expect_success(), expected_stdout);
    }
}

#[test]
fn interrupted_read_is_retried() {
    struct InterruptingReader {
        should_interrupt: bool,
    }
    impl Read for InterruptingReader {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            if std::mem::take(&mut self.should_interrupt) {
                Err(io::ErrorKind::Interrupted.into())
            } else {
                Ok(0)
            }
        }
    }
    let reader = Cursor::new("1 2 1\nS")
        .chain(InterruptingReader { should_interrupt: true })
        .chain(Cursor::new("D\n"));
    assert_eq!(solve_source(make_source(reader, Pipe(None)), None).expect_success(), "YES\n");
}
