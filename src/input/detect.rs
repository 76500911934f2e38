//! Skips the leading text of an input, and detects the input's format.

use super::scanner::Scanner;
use super::syntax_error::{Expected, SyntaxError};
use super::text::{LeadingNumbers, scan_leading_numbers, skip_numbers};
use super::text_skipper::{MAX_LEADING_TEXT_BYTES, TextSkipper};
use super::token::Token;
use crate::maze::{Format, Framing};
use crate::util::{Diagnostic, Location, Position, Result};

/// Leading text with this many numbers may contain a malformed `N M T` header.
const MIN_NUMBERS_FOR_NOTICE: usize = 3;

/// Skips the leading text, and selects one of `formats` by the first line after that text. Also
/// returns a notice if the skipped text may contain a malformed case.
pub fn detect_format(
    scanner: &mut Scanner,
    formats: &[&'static Format],
) -> Result<(&'static Format, Option<Diagnostic>)> {
    let mut skipper = TextSkipper::new(formats, MAX_LEADING_TEXT_BYTES);
    if scanner.skip_whitespace() == Token::End {
        return Err(Location::new(None, Position::START)
            .without_column()
            .to_error(SyntaxError::EmptyInput));
    }
    let text_location = scanner.line_location();
    let text_after_number = skip_leading_text(scanner, formats, &mut skipper)?;
    let (number_count, format_from_cells) = scanner.look_ahead(|scanner| {
        let number_count = scan_leading_numbers(scanner, formats).count;
        let should_check_cells = formats.len() > 1 && !scanner.peek().ends_line();
        (number_count, if should_check_cells { detect_from_cells(scanner, formats) } else { None })
    });
    let find_by_framing =
        |framing| formats.iter().copied().find(|format| format.framing == framing);
    let format = match (formats, format_from_cells, number_count) {
        (&[format], ..) | (_, Some(format), _) => Some(format),
        (.., 1 | 2) => find_by_framing(Framing::Counted),
        (.., 3) => find_by_framing(Framing::Terminated),
        _ => None,
    };
    let location = scanner.line_location();
    match (format, skipper.header_error) {
        (Some(format), _) if format.framing == Framing::Counted && number_count == 2 => {
            Err(match text_after_number {
                Some((location, excerpt)) => {
                    location.to_error(SyntaxError::Unexpected(excerpt, Expected::Header(format)))
                }
                None => location.to_error(SyntaxError::MissingCaseCount),
            })
        }
        (Some(format), Some(error)) if format.framing == Framing::Terminated => Err(error),
        (Some(format), _) => {
            let may_contain_case = format.framing == Framing::Terminated
                && skipper.number_count >= MIN_NUMBERS_FOR_NOTICE;
            let notice = may_contain_case.then(|| {
                text_location.to_diagnostic(format_args!(
                    "skipped the leading text from here to line {}; if it contains a case, write \
                     the case as a header `N M T` and its rows, with no other text",
                    location.position.line - 1
                ))
            });
            Ok((format, notice))
        }
        (None, _) => Err(location.to_error(SyntaxError::UnknownFormat { number_count })),
    }
}

/// Skips the lines before the cases. Returns the location and an excerpt of the last skipped line
/// that follows a single number, because that number may have been intended as the case count.
fn skip_leading_text(
    scanner: &mut Scanner,
    formats: &[&'static Format],
    skipper: &mut TextSkipper,
) -> Result<Option<(Location, Vec<u8>)>> {
    let start_location = scanner.line_location();
    let mut text_after_number = None;
    while scanner.skip_whitespace() != Token::End {
        if scanner.look_ahead(|scanner| is_start_of_cases(scanner, formats)) {
            return skipper.reject_headerless_maze().map(|()| text_after_number);
        } else if skipper.is_last_line_a_number() {
            text_after_number =
                Some((scanner.line_location(), scanner.look_ahead(Scanner::read_excerpt)));
        }
        skipper.skip_line(scanner)?;
    }
    skipper.reject_headerless_maze_at_eof()?;
    Err(skipper.header_error.take().unwrap_or(start_location.to_error(SyntaxError::OnlyText)))
}

/// Returns true if the current line is the case count or the first header, and false if it is
/// leading text. This function advances `scanner`, so call it during a look-ahead.
fn is_start_of_cases(scanner: &mut Scanner, formats: &[&Format]) -> bool {
    let starts_with_zero = scanner.peek() == Token::Byte(b'0');
    let LeadingNumbers { count, can_start_cases } = scan_leading_numbers(scanner, formats);
    // After a case count of 0 on a terminal, a further read would block.
    if count != 1 || !can_start_cases || starts_with_zero && scanner.buffer.source.is_terminal() {
        return can_start_cases;
    }
    // A single number is the case count if a two-number header follows. `// 1010` is leading text.
    match skip_numbers(scanner, Token::is_whitespace, 3) {
        0 | 1 => starts_with_zero || scanner.peek() == Token::End,
        following_count => following_count == 2,
    }
}

/// Returns the format of the first cell that is not valid in all of `formats`.
fn detect_from_cells(
    scanner: &mut Scanner,
    formats: &[&'static Format],
) -> Option<&'static Format> {
    let token = scanner.skip_while(|token| match token {
        Token::Byte(byte) => formats.iter().all(|format| format.is_cell(byte)),
        _ => true,
    });
    match token {
        Token::Byte(byte) => formats.iter().copied().find(|format| format.is_cell(byte)),
        // Only the format with the largest mazes can fill the buffer with open cells.
        _ if scanner.is_incomplete() => {
            formats.iter().copied().max_by_key(|format| format.side_bounds.accepted.end())
        }
        _ => None,
    }
}
