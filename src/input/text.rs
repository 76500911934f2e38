//! Recognises rows and numbers at the scanner's position.

use super::scanner::Scanner;
use super::syntax_error::{Expected, SyntaxError};
use super::token::Token;
use crate::maze::Format;
use crate::util::Error;

/// Consumes and counts the cells of a row, and stops when the count exceeds `max_count`. If
/// `has_inline_rows` is true, a blank ends the row.
pub fn count_cells(
    scanner: &mut Scanner,
    format: &Format,
    has_inline_rows: bool,
    max_count: usize,
) -> usize {
    let mut cell_count = 0;
    scanner.skip_while(|token| {
        match token {
            Token::Byte(byte) if format.is_cell(byte) => cell_count += 1,
            Token::Ellipsis => cell_count += 3,
            _ => return token.is_blank() && !has_inline_rows,
        }
        cell_count <= max_count
    });
    cell_count
}

/// Consumes a maze row, and returns its cell count. Returns `None` if the text is not a row.
pub fn measure_row(scanner: &mut Scanner, format: &Format, has_inline_rows: bool) -> Option<usize> {
    let cell_count = count_cells(scanner, format, has_inline_rows, usize::MAX);
    (cell_count > 0 && scanner.peek().is_whitespace()).then_some(cell_count)
}

/// Skips up to `max_count` numbers and the delimiters between them. Returns the count of numbers.
pub fn skip_numbers(
    scanner: &mut Scanner,
    is_delimiter: fn(Token) -> bool,
    max_count: usize,
) -> usize {
    let mut number_count = 0;
    while number_count < max_count && scanner.skip_while(is_delimiter).is_digit() {
        scanner.skip_while(Token::is_digit);
        number_count += 1;
    }
    number_count
}

/// A summary of the numbers at the start of a line.
pub struct LeadingNumbers {
    pub count: usize,
    /// True if the numbers can be a case count or a header: the line ends after them, or there are
    /// at least two and a maze row follows.
    pub can_start_cases: bool,
}

/// Consumes the numbers at the scanner's position. Call this function only during a look-ahead.
pub fn scan_leading_numbers(scanner: &mut Scanner, formats: &[&Format]) -> LeadingNumbers {
    let count = skip_numbers(scanner, Token::is_blank, usize::MAX);
    let checkpoint = scanner.position;
    let is_at_line_end = scanner.peek().ends_line();
    let is_at_row = |format: &&Format| {
        let row_width = measure_row(scanner, format, true);
        scanner.position = checkpoint;
        row_width.is_some()
    };
    let can_start_cases = count > 0 && is_at_line_end || count > 1 && formats.iter().any(is_at_row);
    LeadingNumbers { count, can_start_cases }
}

/// Returns an error that reports the text at the scanner's position as found instead of `expected`.
#[cold]
pub fn make_unexpected_error(scanner: &mut Scanner, expected: Expected) -> Error {
    let location =
        if scanner.peek() == Token::End { scanner.line_location() } else { scanner.location() };
    location.to_error(SyntaxError::Unexpected(scanner.read_excerpt(), expected))
}
