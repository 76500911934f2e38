//! Skips the leading text before the cases, and the trailing text after them.
//!
//! Skipped text must never contain a case, so a line with a header or a maze row is an error:
//!
//! ```text
//! Input: 3 4 5            an HDU header: three numbers with only blanks between them
//! row = "S.X."            a row: a whole token of cells, with an endpoint and a dot or a wall
//! Tests 1-2: S, E         neither
//! ```
//!
//! Consecutive lines that contain only cells, including a start and a goal, are also an error: they
//! are a maze with no header.

use super::scanner::Scanner;
use super::syntax_error::{Expected, SyntaxError};
use super::text::make_unexpected_error;
use super::token::Token;
use crate::maze::{Format, START};
use crate::util::{Error, Location, Result};
use std::ops::Range;

/// The maximum length of the leading text. The limit ensures that an infinite input is rejected.
pub const MAX_LEADING_TEXT_BYTES: usize = 64 << 10;
/// The maximum length of the trailing text.
pub const MAX_TRAILING_TEXT_BYTES: usize = 4 << 20;

/// Skips lines of text, up to `max_bytes` in total.
pub struct TextSkipper<'a> {
    formats: &'a [&'static Format],
    max_bytes: usize,
    skipped_bytes: usize,
    /// The error for the first HDU header in skipped text. It is deferred, because POJ input allows
    /// such a line before the case count.
    pub header_error: Option<Error>,
    /// The lines after `last_text_line`, which contain only cells.
    headerless_rows: Option<HeaderlessRows>,
    /// The last line that contains something other than cells.
    last_text_line: Option<TextLine>,
    /// The total number of digit sequences in the skipped lines.
    pub number_count: usize,
}

/// A summary of consecutive lines that contain only cells. The lines are not stored, because
/// trailing text may have millions of them.
struct HeaderlessRows {
    location: Location,
    /// The number of cells in the first row.
    width: usize,
    height: usize,
    is_rectangular: bool,
    distinct_bytes: Vec<u8>,
    has_maze_row: bool,
}

/// A line in which each blank is normalized to a space, and each `…` to `...`.
struct TextLine {
    location: Location,
    text: Vec<u8>,
}

impl<'a> TextSkipper<'a> {
    pub fn new(formats: &'a [&'static Format], max_bytes: usize) -> Self {
        Self {
            formats,
            max_bytes,
            skipped_bytes: 0,
            header_error: None,
            headerless_rows: None,
            last_text_line: None,
            number_count: 0,
        }
    }

    /// Skips the rest of the current line. Fails if the line has a maze row among other text.
    pub fn skip_line(&mut self, scanner: &mut Scanner) -> Result<()> {
        let line = self.read_line(scanner)?;
        if self.find_format_by_cells(&line.text).is_some() {
            self.add_headerless_rows(&line);
            return Ok(());
        }
        self.reject_headerless_maze()?;
        self.number_count += find_numbers(&line.text).count();
        if self.header_error.is_none()
            && let Some(header_range) =
                self.formats.iter().find_map(|format| find_case_header(format, &line.text))
        {
            self.header_error =
                Some(line.location.to_error(SyntaxError::HeaderInText(&line.text, header_range)));
        }
        if let Some(row_range) = find_maze_row(&line.text) {
            let error = line.location.to_error(SyntaxError::RowInText(&line.text, row_range));
            return Err(self.header_error.take().unwrap_or(error));
        }
        self.last_text_line = Some(line);
        Ok(())
    }

    /// Returns true if `last_text_line` is a single number.
    pub fn is_last_line_a_number(&self) -> bool {
        self.last_text_line
            .as_ref()
            .is_some_and(|line| line.text.trim_ascii().iter().all(u8::is_ascii_digit))
    }

    fn read_line(&mut self, scanner: &mut Scanner) -> Result<TextLine> {
        let mut line = TextLine { location: scanner.line_location(), text: Vec::new() };
        loop {
            let token = scanner.peek();
            match token {
                Token::Byte(0) => return Err(make_unexpected_error(scanner, Expected::Text)),
                Token::Byte(byte) => line.text.push(byte),
                Token::Ellipsis => line.text.extend(b"..."),
                Token::Blank(_) | Token::ByteOrderMark => line.text.push(b' '),
                Token::LineEnd(_) | Token::End => {}
            }
            scanner.consume(token);
            self.skipped_bytes += token.byte_len();
            if self.skipped_bytes > self.max_bytes {
                let error = SyntaxError::TextTooLong { max_bytes: self.max_bytes };
                return Err(line.location.to_error(error));
            } else if token.ends_line() {
                return Ok(line);
            }
        }
    }

    /// Returns the first format in which every byte of `text` is a cell or a space.
    fn find_format_by_cells(&self, text: &[u8]) -> Option<&'static Format> {
        let accepts_text =
            |format: &&Format| text.iter().all(|&byte| byte == b' ' || format.is_cell(byte));
        self.formats.iter().copied().find(accepts_text)
    }

    fn add_headerless_rows(&mut self, TextLine { location, text }: &TextLine) {
        let token_lens = find_runs(text, |&byte| byte != b' ').map(|range| range.len());
        let mut widths: Vec<_> = token_lens.collect();
        // Blanks separate either whole rows, or the cells of one row.
        if widths.contains(&1) {
            widths = vec![widths.iter().sum()];
        }
        let rows = self.headerless_rows.get_or_insert(HeaderlessRows {
            location: *location,
            width: widths.first().copied().unwrap_or(0),
            height: 0,
            is_rectangular: true,
            distinct_bytes: Vec::new(),
            has_maze_row: false,
        });
        rows.height += widths.len();
        rows.is_rectangular &= widths.iter().all(|&width| width == rows.width);
        rows.has_maze_row |= find_maze_row(text).is_some();
        rows.distinct_bytes.extend(text);
        rows.distinct_bytes.sort_unstable();
        rows.distinct_bytes.dedup();
    }

    /// Fails if the last skipped lines are a maze with no header. Call this function after the last
    /// line of the text.
    pub fn reject_headerless_maze(&mut self) -> Result<()> {
        self.check_headerless_rows(false)
    }

    /// Like [`Self::reject_headerless_maze`], for an input that ended before any case. The error
    /// can then suggest a case count of 1.
    pub fn reject_headerless_maze_at_eof(&mut self) -> Result<()> {
        self.check_headerless_rows(true)
    }

    fn check_headerless_rows(&mut self, is_only_maze: bool) -> Result<()> {
        let Some(mut rows) = self.headerless_rows.take() else { return Ok(()) };
        // Outside a rectangle, lowercase letters are more likely an English word, such as `see`.
        if rows.is_rectangular && rows.height > 1 {
            rows.distinct_bytes.make_ascii_uppercase();
        }
        let has_endpoints = |format: &&Format| {
            rows.distinct_bytes.contains(&START) && rows.distinct_bytes.contains(&format.goal)
        };
        let format = self.find_format_by_cells(&rows.distinct_bytes).filter(has_endpoints);
        if format.is_none() && !rows.has_maze_row {
            return Ok(());
        }
        // `last_text_line` may be the header, with markup or commas between its numbers.
        let malformed_header_error = self.last_text_line.as_ref().and_then(|line| {
            let start = find_numbers(&line.text).next()?.start;
            let end = find_numbers(&line.text).nth(2)?.end;
            Some(line.location.to_error(SyntaxError::HeaderInText(&line.text, start..end)))
        });
        let format_and_sides = format
            .filter(|_| rows.is_rectangular)
            .map(|format| (format, [rows.width, rows.height]));
        let has_case_count = self.is_last_line_a_number();
        let error = SyntaxError::MissingHeader { format_and_sides, has_case_count, is_only_maze };
        let header_error = self.header_error.take().or(malformed_header_error);
        Err(header_error.unwrap_or(rows.location.to_error(error)))
    }
}

/// Returns the ranges of the maximal runs of bytes in `text` that satisfy `predicate`.
fn find_runs(text: &[u8], predicate: fn(&u8) -> bool) -> impl Iterator<Item = Range<usize>> {
    text.split(move |byte| !predicate(byte))
        .filter(|run| !run.is_empty())
        .filter_map(|run| text.subslice_range(run).map(Into::into))
}

fn find_numbers(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    find_runs(text, u8::is_ascii_digit)
}

/// Returns the first range of `text` that has two valid sides and a T, with only blanks between
/// them. Returns `None` if `format` has no T.
fn find_case_header(format: &Format, text: &[u8]) -> Option<Range<usize>> {
    format.target_moves_bounds.as_ref()?;
    let is_valid_side = |range: Range<usize>| {
        let side = String::from_utf8_lossy(&text[range]).parse();
        side.is_ok_and(|side| format.side_bounds.accepted.contains(&side))
    };
    let mut triples =
        find_numbers(text).zip(find_numbers(text).skip(1)).zip(find_numbers(text).skip(2));
    triples.find_map(|((first, second), third)| {
        let header_range = first.start..third.end;
        let is_space_separated =
            text[header_range.clone()].iter().all(|&byte| byte.is_ascii_digit() || byte == b' ');
        (is_space_separated && is_valid_side(first) && is_valid_side(second))
            .then_some(header_range)
    })
}

/// Returns the range of the first token in `text` that looks like a maze row of either problem.
fn find_maze_row(text: &[u8]) -> Option<Range<usize>> {
    find_runs(text, |byte| byte.is_ascii_alphanumeric() || b".#_".contains(byte)).find(|range| {
        let token = &text[range.clone()];
        let count_matches = |cells: &[u8]| token.iter().filter(|byte| cells.contains(byte)).count();
        let endpoint_count = count_matches(b"SED");
        let other_cell_count = count_matches(b".#X");
        token.len() >= 3
            && endpoint_count > 0
            && other_cell_count > 0
            && endpoint_count + other_cell_count == token.len()
    })
}
