//! Every syntax error that the reader reports, and its message.

use super::scanner::MAX_NUMBER;
use crate::maze::{Bounds, Format, Framing, Size};
use crate::util::{format_count, quote_text};
use std::fmt::{self, Display};
use std::ops::Range;

/// Longer text between `<` and `>`, or between `&` and `;`, is not treated as HTML.
const MAX_HTML_TAG_LEN: usize = 200;
const MAX_HTML_ENTITY_LEN: usize = 8;

/// A syntax error in the input. Row numbers are 1-based, and a `letter` is `S`, `E` or `D`.
pub enum SyntaxError<'a> {
    EmptyInput,
    OnlyText,
    TextTooLong {
        max_bytes: usize,
    },
    MissingHeader {
        /// The format, width and height of the maze, if its rows form a rectangle.
        format_and_sides: Option<(&'a Format, [usize; 2])>,
        has_case_count: bool,
        is_only_maze: bool,
    },
    /// A line of skipped text, and the byte range of a header in that line.
    HeaderInText(&'a [u8], Range<usize>),
    /// A line of skipped text, and the byte range of a maze row in that line.
    RowInText(&'a [u8], Range<usize>),
    TextBetweenCases {
        excerpt: Vec<u8>,
        format: &'a Format,
        next_header_line: u64,
    },
    MissingCaseCount,
    /// The first line has `number_count` numbers, which matches neither format.
    UnknownFormat {
        number_count: usize,
    },
    CaseCountTooLarge,
    TooFewMazes {
        declared_count: u64,
        parsed_count: u64,
    },
    SideOutOfRange(&'a Bounds, u64),
    TargetMovesOutOfRange(&'a Bounds, u64),
    /// An excerpt of the input, and the expected element. An empty excerpt means EOF.
    Unexpected(Vec<u8>, Expected<'a>),
    HeaderInsteadOfRow(Vec<u8>, Expected<'a>),
    InvalidCell(Vec<u8>, &'a Format),
    WrongRowLength {
        row_number: usize,
        cell_count: usize,
        size: Size,
        has_inline_rows: bool,
        format: &'a Format,
    },
    RowExceedsLimit {
        row_number: usize,
        size: Size,
    },
    TooManyRows,
    /// `has_line_prefix` describes the current case. Case 1 has the opposite value.
    InconsistentLinePrefix {
        has_line_prefix: bool,
    },
    DuplicateEndpoint {
        letter: u8,
    },
    MissingEndpoint {
        letter: u8,
        size: Size,
    },
    EndpointNotOnEdge {
        letter: u8,
    },
}

/// The syntax element that the parser expected.
#[derive(Clone, Copy)]
pub enum Expected<'a> {
    Text,
    Header(&'a Format),
    Number(&'a Format),
    Maze(&'a Format),
    Row { row_number: usize, size: Size },
    Cell,
}

impl Display for SyntaxError<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&match *self {
            Self::EmptyInput => {
                "no input: it is empty; `mazejudge --help` shows the formats".into()
            }
            Self::OnlyText => "found only text from here on, expected a line of numbers".into(),
            Self::TextTooLong { max_bytes } => {
                format!("found over {} KiB of text that contains no case", max_bytes >> 10)
            }
            Self::MissingHeader { format_and_sides, has_case_count, is_only_maze } => {
                let hint = format_and_sides
                    .map_or("its header is missing".into(), |(format, sides)| {
                        suggest_header(format, sides, has_case_count, is_only_maze)
                    });
                format!("found a maze row with no header above it: {hint}")
            }
            Self::HeaderInText(line, ref range) => {
                describe_embedded_element(line, range, "a header", "or with only its rows")
            }
            Self::RowInText(line, ref range) => {
                describe_embedded_element(line, range, "a maze row", "below its header")
            }
            Self::TextBetweenCases { ref excerpt, format, next_header_line } => format!(
                "found {}, expected {}: text is not allowed between cases, \
                 and line {next_header_line} has another header",
                quote_text(excerpt),
                Expected::Header(format)
            ),
            Self::MissingCaseCount => "found two numbers, expected one: the count of mazes is \
                missing; put it alone on the first line (an HDU 1010 header has three: `N M T`)"
                .into(),
            Self::UnknownFormat { number_count } => format!(
                "found {number_count} numbers, expected one (POJ 3083's count) or three \
                 (HDU 1010's `N M T`)"
            ),
            Self::CaseCountTooLarge => {
                "the count of mazes is too large: the limit is 18 digits".into()
            }
            Self::TooFewMazes { declared_count, parsed_count } => format!(
                "{} declared, {parsed_count} found before the input ends",
                format_count(declared_count, "maze")
            ),
            Self::SideOutOfRange(bounds, value) => describe_range_error("each side", bounds, value),
            Self::TargetMovesOutOfRange(bounds, value) => describe_range_error("T", bounds, value),
            Self::Unexpected(ref excerpt, expected) => describe_paste_artifact(excerpt, 0)
                .unwrap_or_else(|| describe_unexpected_text(excerpt, expected)),
            Self::HeaderInsteadOfRow(ref excerpt, expected) => {
                format!(
                    "found {}, which looks like a header, expected {expected}",
                    quote_text(excerpt)
                )
            }
            Self::InvalidCell(ref excerpt, format) => describe_paste_artifact(excerpt, 0)
                .unwrap_or_else(|| describe_invalid_cell(excerpt, format)),
            Self::WrongRowLength { row_number, cell_count, size, has_inline_rows, format } => {
                let are_sides_swapped = row_number == 1 && cell_count == size.height;
                let hint = match (are_sides_swapped, format.is_width_first) {
                    (true, true) => ": the sides look swapped; the width comes first",
                    (true, false) => ": the sides look swapped; the row count comes first",
                    _ if has_inline_rows => {
                        " (the header does not end its line, so a blank ends a row)"
                    }
                    _ => "",
                };
                let actual = format_count(cell_count, "cell");
                format!("row {row_number} has {actual}, {} expected{hint}", size.width)
            }
            Self::RowExceedsLimit { row_number, size } => {
                format!("row {row_number} has over a million cells, {} expected", size.width)
            }
            Self::TooManyRows => "found more rows than the header declares: the height is too \
                small, or the next header is missing"
                .into(),
            Self::InconsistentLinePrefix { has_line_prefix: true } => "this case has a line \
                prefix (`/`, `*` or `>`), but case 1 has none: delete this case if it is \
                commented out, or remove the prefix"
                .into(),
            Self::InconsistentLinePrefix { has_line_prefix: false } => "case 1 has a line prefix \
                (`/`, `*` or `>`), but this case has none: delete case 1 if it is commented out, \
                or remove the prefix"
                .into(),
            Self::DuplicateEndpoint { letter } => {
                format!("found a second {}, expected exactly one", char::from(letter))
            }
            Self::MissingEndpoint { letter, size } => format!(
                "found no {} in the maze's {}, expected exactly one",
                char::from(letter),
                format_count(size.height, "row")
            ),
            Self::EndpointNotOnEdge { letter } => {
                format!("{} is not on the edge of the maze", char::from(letter))
            }
        })
    }
}

impl Display for Expected<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Text => f.write_str("text"),
            Self::Header(format) => write!(f, "a header `{}`", format.header),
            Self::Number(format) => write!(f, "another number of the header `{}`", format.header),
            Self::Maze(format) => write!(f, "the maze: a header has only `{}`", format.header),
            Self::Row { row_number, size } => write!(f, "row {row_number} of {}", size.height),
            Self::Cell => f.write_str("a cell"),
        }
    }
}

/// Returns a hint that names the lines to insert above a maze that has `sides` and no header.
fn suggest_header(
    format: &Format,
    sides: [usize; 2],
    has_case_count: bool,
    is_only_maze: bool,
) -> String {
    let [first_side, second_side] = format.to_header_order(sides);
    let header = format!("{first_side} {second_side}");
    match format.framing {
        Framing::Terminated => {
            format!("put the line `{header} T` above it, with T the number of moves")
        }
        Framing::Counted if has_case_count => format!("put the line `{header}` above it"),
        Framing::Counted if is_only_maze => format!("put the lines `1` and `{header}` above it"),
        Framing::Counted => {
            format!("put the count of mazes and then the line `{header}` above it")
        }
    }
}

fn describe_unexpected_text(excerpt: &[u8], expected: Expected) -> String {
    match excerpt {
        [] => format!("the input ends, expected {expected}"),
        [0, ..] => format!(
            "found a NUL byte, expected {expected}: if the file is UTF-16, \
             save it as UTF-8 (PowerShell's `>` writes UTF-16; `--out FILE` does not)"
        ),
        _ => format!("found {}, expected {expected}", quote_text(excerpt)),
    }
}

/// Returns the message for a header or a maze row at `range` in a `line` of other text. The message
/// names a paste artifact only if the artifact is adjacent to `range` or inside it.
fn describe_embedded_element(
    line: &[u8],
    range: &Range<usize>,
    element_name: &str,
    layout_rule: &str,
) -> String {
    let preceding_chunk = line[..range.start].utf8_chunks().last();
    let start = range.start - preceding_chunk.map_or(0, |chunk| chunk.invalid().len());
    let message = describe_paste_artifact(&line[start..], range.end - start).unwrap_or_else(|| {
        let quoted_line = quote_text(line);
        format!("found {quoted_line}: {element_name} must be alone on its line, {layout_rule}")
    });
    format!("{message} ({} looks like {element_name})", quote_text(&line[range.clone()]))
}

fn describe_invalid_cell(excerpt: &[u8], format: &Format) -> String {
    let first_char: String = String::from_utf8_lossy(excerpt).chars().take(1).collect();
    let actual = quote_text(first_char.as_bytes());
    let [wall, goal] = [format.wall, format.goal].map(char::from);
    format!("{actual} is not a cell of {}, expected `{wall}`, `.`, `S` or `{goal}`", format.name)
}

/// Describes HTML markup, a literal `\n` or invalid UTF-8 in `text`, if one of them starts at or
/// before `max_index`.
fn describe_paste_artifact(text: &[u8], max_index: usize) -> Option<String> {
    if let Some(range) = find_html_markup(text).filter(|range| range.start <= max_index) {
        let markup = quote_text(&text[range]);
        Some(format!(
            "{markup} is HTML markup: copy the text from the rendered page, not from its source"
        ))
    } else if text.array_windows().take(max_index + 1).any(|pair| pair == br"\n") {
        Some(r"found a literal `\n` in a case: replace it with a line end".into())
    } else {
        let chunk = text.utf8_chunks().next().filter(|chunk| chunk.valid().len() <= max_index)?;
        let byte = chunk.invalid().first()?;
        Some(format!("found byte {byte:#04X} in or before a case: save the file as UTF-8"))
    }
}

/// Returns the range of the first HTML tag or entity in `text`, such as `<br>` or `&nbsp;`.
fn find_html_markup(text: &[u8]) -> Option<Range<usize>> {
    (0..text.len()).find_map(|start| {
        let (closing_byte, max_len) = match text[start..] {
            [b'<', b'/' | b'a'..=b'z' | b'A'..=b'Z', ..] => (b'>', MAX_HTML_TAG_LEN),
            [b'&', b'#' | b'a'..=b'z', ..] => (b';', MAX_HTML_ENTITY_LEN),
            _ => return None,
        };
        let len = text[start..].iter().take(max_len).position(|&byte| byte == closing_byte)? + 1;
        Some(start..start + len)
    })
}

fn describe_range_error(value_name: &str, bounds: &Bounds, value: u64) -> String {
    let (min, max) = (bounds.accepted.start(), bounds.accepted.end());
    let actual =
        if value < MAX_NUMBER { format_with_commas(value) } else { "over 18 digits".into() };
    if value < *min as u64 {
        format!("{value_name} must be at least {min}, found {actual}")
    } else {
        format!("{value_name} must be at most {}, found {actual}", format_with_commas(*max as u64))
    }
}

fn format_with_commas(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", format_with_commas(number / 1000), number % 1000),
    }
}
