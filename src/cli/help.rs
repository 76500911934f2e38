//! The text of `--help`. Limits and defaults are taken from their declarations.

use super::arguments::Command;
use super::{
    DEFAULT_CASE_COUNT, DEFAULT_FILE_MEMORY_MB, DEFAULT_SUITE_MEMORY_MB, DEFAULT_SUITE_SEED,
    DEFAULT_TIME_LIMIT, DEFAULT_TIMEOUT,
};
use crate::commands::check::{FILE_SAMPLE_SIZE, SUITE_SAMPLE_SIZE};
use crate::commands::explain::{MAX_SVG_SIDE, MAX_TEXT_SIDE};
use crate::commands::validate::MAX_VIOLATIONS;
use crate::judge::ExtraRow;
use crate::judge::timing::{COMPILE_TIMEOUT, SHRINK_BUDGET, WALL_TIME_FACTOR};
use crate::maze::Bounds;
use crate::problem_list::list_formats;
use std::fmt::Display;

/// Formats the help of `command`, or that of the program for `None`.
pub fn format_help(command: Option<Command>) -> String {
    match command {
        None => format_program_help(),
        Some(Command::Check) => format_check_help(),
        Some(Command::Explain) => format_explain_help(),
        Some(Command::Shrink) => format_shrink_help(),
        Some(Command::Gen) => format_generate_help(),
        Some(Command::Validate) => format_validate_help(),
    }
}

fn format_problem_option() -> String {
    let names = list_formats().map(|format| format!("{} ({})", format.name, format.alias));
    format!(
        "\
--problem NAME        {}; by default, it
                        is detected from the input",
        names.join(" or ")
    )
}

/// Formats the description of SOLUTION, for `check` and `shrink`.
fn format_solution_paragraph() -> String {
    let seconds = COMPILE_TIMEOUT.as_secs();
    format!(
        "\
SOLUTION is a command, or a source file in C, C++, Java, Python or Rust. A
source is built alone, within {seconds} s, and runs in an empty directory. $CC or $CXX
builds C and C++ with `-O2 -DONLINE_JUDGE` and a signed `char`. A compiler that
does not work gives status 2. A command runs without a shell, one run at a time;
if it looks like an expanded `*`, write `env` before it.

This is no sandbox: a solution has your permissions. Its child processes are
stopped too. On Unix, one that leaves the process group has only a CPU limit."
    )
}

fn format_limit_options(default_memory: impl Display) -> String {
    let seconds = DEFAULT_TIMEOUT.as_secs();
    format!(
        "\
--timeout SECONDS     the limit for one run of YOUR solution (default {seconds})
  {}
  --memory MB           the limit for your solution (default {default_memory})",
        format_time_limit_option()
    )
}

fn format_time_limit_option() -> String {
    let seconds = DEFAULT_TIME_LIMIT.as_secs();
    format!(
        "\
--time-limit SECONDS  the limit for mazejudge's OWN search on one large HDU
                        case (default {seconds}; 0 for no limit)"
    )
}

fn describe_extra_row(row: ExtraRow) -> &'static str {
    match row {
        ExtraRow::Standard => "needs another standard, Visual C++ features or `void main`",
        ExtraRow::MainClass => "has Java's `main` outside the class `Main`",
        ExtraRow::Layout => "fails on CRLF or trailing blanks (HDU's data may have them)",
        ExtraRow::Memory => "needs more memory than the problem's judge allows",
        ExtraRow::Sanitizers => "performs an invalid operation, at the line shown",
        ExtraRow::Stress => "is run on more cases after such a warning; WA or RE is final",
    }
}

fn format_program_help() -> String {
    let problem_option = format_problem_option();
    let [poj_side, hdu_side] = list_formats().map(|format| format.side_bounds.accepted.end());
    let time_limit = format_time_limit_option();
    format!(
        "\
Exact answers to the maze problems POJ 3083 and HDU 1010.

Usage: mazejudge [OPTIONS] [FILE]
       mazejudge COMMAND ...

Prints a line for each case in FILE (standard input if it is missing or -).

Commands, each with its own --help (write a file with such a name as ./gen):
  check     give a judge's verdict on your solution, and show why it fails
  explain   draw the routes behind each answer, or give the reason for a NO
  shrink    find a small input on which your solution fails
  gen       write strong, valid test data
  validate  check that a file is exact judge data

Options:
  {problem_option}
  {time_limit}
  -h, --help            show this help
  -V, --version         show the version

POJ 3083: the number of mazes, then for each `w h` (width first, sides to {poj_side})
and its rows: `#` wall, `.` open, `S` start and `E` exit, both on the edge.
Prints the number of squares on the left-hand walk, the right-hand walk and the
shortest path, including S, E and repeats. The left-hand walker tries left,
ahead, right, back, and stops when it first reaches E. It starts facing inward;
if S lies on several edges, the first of top, bottom, left, right decides.
Everything outside the maze is wall.

    1
    4 4
    #S##      6 4 4
    #..#
    #.##
    #E##

HDU 1010: cases of `N M T` (rows first, sides to {hdu_side}) and their rows: `X` wall,
`.` open, `S` start, `D` door; then `0 0 0`. Prints YES if a walk of exactly T
moves leads from S to D with no cell twice, else NO.

    2 3 4
    S.D       YES
    ...
    0 0 0

Files may be as people save and paste them:
- Lines may end in LF, CRLF or CR. Tabs, Unicode spaces, Ctrl-Z and the UTF-8
  byte-order mark are blanks. Cells may be lower case, and `…` is three dots.
  UTF-16 is not supported.
- At the start of a line, `/`, `*` and `>` are a prefix, and are ignored. Either
  all cases have a prefix or none has.
- Titles are skipped, up to 64 KiB, until a line has only numbers, or numbers
  and a maze row. One number means POJ and three mean HDU; if cells follow, the
  first of `#E` or `XD` decides. One number is a title if three more follow.
- Blank lines and blanks between cells are ignored. If a header ends its line,
  each row has its own line; otherwise each row ends at a blank. A short or long
  row is an error.
- The count or `0 0 0` ends the input, and HDU may also just stop after a case.
  Later text gets a message on standard error, and the status stays 0. Without
  `0 0 0`, that note may have up to 4 MiB.
- A title or a note must not have a maze row such as `S.X`, or an HDU header:
  three numbers with only blanks between. Above a POJ count, numbers are fine.
  Titles above HDU cases that have three or more numbers in all get a message.

Exit status: 0 done, 1 a negative verdict (check, shrink, validate), 2 an error.
An error is one line, with its location. The earlier answers are written first,
and none after. A closed pipe ends the program quietly and changes no verdict.
"
    )
}

fn format_check_help() -> String {
    let solution = format_solution_paragraph();
    let limits = format_limit_options(format!(
        "{DEFAULT_SUITE_MEMORY_MB};\n{:24}{DEFAULT_FILE_MEMORY_MB} on your own files",
        ""
    ));
    let problem_option = format_problem_option();
    let extra_rows =
        ExtraRow::ALL.map(|row| format!("  {:12}{}", row.name(), describe_extra_row(row)));
    let extra_rows = extra_rows.join("\n");
    format!(
        "\
Gives a judge's verdict on your solution, and shows why it fails.

Examples:
  mazejudge check hdu1010 -- solution.cpp
  mazejudge check tests/ -- node solution.js
  mazejudge check poj3083 --out reports -- submissions/

Usage: mazejudge check PROBLEM|FILE|DIR... [OPTIONS] -- SOLUTION [ARG...]

PROBLEM selects the built-in tests, and DIR its `.in` files at any depth. The
correct answers are computed, so no `.out` file is read. A test stops at its
first failure. Its row has the most time and memory of one run (`<`: at most).

  AC   accepted (also with CRLF, or without a final newline)
  WA   a wrong, missing or extra answer
  PE   correct answers, but other spacing
  RE   a crash, or an exit status other than 0
  TLE  over the timeout in CPU and wall time, or {WALL_TIME_FACTOR} times that in wall time
  MLE  too much resident memory
  OLE  far too much output
  CE   the source does not compile

The first failure decides the last line, `verdict:`. The status is 0 for AC,
else 1. A report shows a small failing input, and a cause if the runs prove one;
only its `usual reasons` are guesses. A `warning` does not change the verdict.
The extra rows are for a solution that:

{extra_rows}

{solution}

Options:
  {limits}
  --brief               only the rows and the verdict
  --each                one case per run, for {SUITE_SAMPLE_SIZE} cases of a test or {FILE_SAMPLE_SIZE} of a
                        file; CRLF and blanks stay only if all lines have them
  --seed N              other built-in tests of the same kind (default {DEFAULT_SUITE_SEED})
  {problem_option}
  --out DIR             write each source's report to DIR/NAME.txt

For teachers: SOLUTION may be a directory of submissions, or several files. Each
file gets a row with tabs: the verdict, the first failed test (or the reason for
`skipped`), the warnings and NAME. A directory with no source gets one row.
Hidden files, __MACOSX, CMakeFiles, site-packages and reports get none. In a
report's path, `..` becomes `_`. A report that you have edited is kept as
NAME.edited-1.txt. Standard error lists those files, old reports that this run
did not write, top-level entries with no source, and the totals.
"
    )
}

fn format_explain_help() -> String {
    let problem_option = format_problem_option();
    let time_limit = format_time_limit_option();
    format!(
        "\
Shows what lies behind each answer.

Usage: mazejudge explain [OPTIONS] [FILE]

POJ 3083: the three routes, drawn and as moves (Up, Down, Left, Right).
HDU 1010: the walk for a YES, the reason for a NO, and at contest sizes the
values of T that work.

An arrow shows the move from a cell, and a digit the visits to a cell that is
revisited. A maze with a side over {MAX_TEXT_SIDE} is not drawn as text. Colour is used on
a terminal that supports it, unless NO_COLOR is set.

Options:
  --case N              only case N, which is line N of the answers; the next
                        two options need it, unless there is just one case
  --svg FILE            draw the case as one picture, with sides up to {MAX_SVG_SIDE}
                        (- for standard output)
  --steps ROUTE         only the squares of left, right, shortest or path, from
                        S on: a line `ROW COLUMN` each, counted from 1
  {problem_option}
  {time_limit}
"
    )
}

fn format_shrink_help() -> String {
    let problem_option = format_problem_option();
    let solution = format_solution_paragraph();
    let limits = format_limit_options(DEFAULT_FILE_MEMORY_MB);
    let budget = SHRINK_BUDGET.as_secs();
    format!(
        "\
Finds a small input on which your solution fails.

Usage: mazejudge shrink [OPTIONS] [FILE] -- SOLUTION [ARG...]

Runs SOLUTION on the file exactly as it is, and compares its output with the
correct answers, ignoring trailing blanks. If it fails, the status is 1, and the
output is the smallest input found with the same failure. The search takes about
{budget} s at most; Ctrl-C ends it early. The result keeps any earlier cases that the
failure needs, and breaks no rule of the statement that the file kept.

Standard error gets the same report as in `check`. No input is printed if the
failure does not repeat, if the solution is only too slow for so many cases, or
if it does not compile.

{solution}

Options:
  {limits}
  --each                one case per process, each as a whole input
  --out FILE            write the failing input, if there is one, to FILE; it
                        must not be a file that is read or run
  {problem_option}

Example:
  mazejudge gen hdu1010 --out data.in
  mazejudge shrink data.in --out small.in -- solution.cpp
"
    )
}

fn format_generate_help() -> String {
    let [poj, hdu] = list_formats().map(|format| {
        let (min, default) = (format.side_bounds.contest.start(), format.side_bounds.contest.end());
        format!("{}: {min} to {} (default {default})", format.name, format.max_generated_side)
    });
    format!(
        "\
Writes valid test data, made to catch the usual mistakes.

Usage: mazejudge gen poj3083|hdu1010 [OPTIONS]

It mixes corridors, loops, rooms and spirals with the longest routes that the
sizes allow. T is put at the shortest and the longest walk, just past both, and
in the gaps. HDU mazes have few enough loops for a plain search.

Options:
  --seed N     within a release, a seed gives the same bytes on every platform
               (default: a random one, reported on standard error)
  --cases N    the number of cases (default {DEFAULT_CASE_COUNT})
  --size N     the longest side, which the first case has
               {poj}; {hdu}
  --out FILE   write to FILE, not to standard output
  --suite DIR  write the valid tests of `check` as DIR/NAME.in and DIR/NAME.out,
               with its seed unless --seed is given; nothing is overwritten
"
    )
}

fn format_validate_help() -> String {
    let problem_option = format_problem_option();
    let format_range =
        |bounds: &Bounds| format!("{} to {}", bounds.contest.start(), bounds.contest.end());
    let [poj, hdu] = list_formats().map(|format| format_range(&format.side_bounds));
    let target_moves = list_formats()
        .iter()
        .find_map(|format| format.target_moves_bounds.as_ref())
        .map_or_default(format_range);
    format!(
        "\
Checks that a file is exact judge data.

Usage: mazejudge validate [OPTIONS] [FILE|DIR...]

That means the statement's rules, LF line ends, single spaces, no leading zeros,
a final newline, the terminator, and nothing after it. The rules:

  POJ 3083  sides {poj}; S and E on the edge, not in a corner or side by side;
            the rest of the edge is wall; E can be reached
  HDU 1010  sides {hdu}; T from {target_moves}

A valid file gives no output. Otherwise the status is 1, and the first layout
error and up to {MAX_VIOLATIONS} rule violations are listed by case, line and column, after
the file's name if there are several. DIR means its `.in` files, at any depth;
no `.out` file is read. An unreadable file gives status 2, after the others are
checked. Reading stops at over 1 MiB of mostly blanks.

Options:
  {problem_option}
"
    )
}
