//! Parses the case count, and the header of a case.

use super::scanner::{MAX_NUMBER, Scanner};
use super::syntax_error::{Expected, SyntaxError};
use super::text::make_unexpected_error;
use super::token::Token;
use crate::maze::{Bounds, Format, Framing, Size};
use crate::util::Result;

#[derive(Clone, Copy)]
pub struct CaseHeader {
    pub size: Size,
    pub target_moves: usize,
    /// True if the rows start on the same line as the header. In that layout, a blank ends a row.
    pub has_inline_rows: bool,
}

/// Reads the number of cases at the start of a [`Framing::Counted`] input.
pub fn read_case_count(scanner: &mut Scanner) -> Result<u64> {
    let location = scanner.location();
    match scanner.read_number() {
        MAX_NUMBER.. => Err(location.to_error(SyntaxError::CaseCountTooLarge)),
        case_count => Ok(case_count),
    }
}

/// Reads the header at the scanner's position. Returns `None` for the terminator.
#[inline(always)]
pub fn read_header(scanner: &mut Scanner, format: &Format) -> Result<Option<CaseHeader>> {
    let location = scanner.line_location();
    let first_side = scanner.read_number();
    let second_side = read_next_number(scanner, format, first_side)?;
    let target_moves = if format.target_moves_bounds.is_some() {
        read_next_number(scanner, format, second_side)?
    } else {
        0
    };
    if first_side | second_side | target_moves == 0 && format.framing == Framing::Terminated {
        return Ok(None);
    }
    let [width, height] = format.to_header_order([first_side, second_side]);
    let check_side = |side| {
        let bounds = &format.side_bounds;
        check_bounds(bounds, side)
            .ok_or_else(|| location.to_error(SyntaxError::SideOutOfRange(bounds, side)))
    };
    let size = Size { width: check_side(width)?, height: check_side(height)? };
    let target_moves = match &format.target_moves_bounds {
        Some(bounds) => check_bounds(bounds, target_moves).ok_or_else(|| {
            location.to_error(SyntaxError::TargetMovesOutOfRange(bounds, target_moves))
        })?,
        None => 0,
    };
    let line_end =
        Token::match_lf_or_crlf(scanner.peek_window()).inspect(|&token| scanner.consume(token));
    let has_inline_rows = line_end.is_none() && detect_inline_rows(scanner, format)?;
    Ok(Some(CaseHeader { size, target_moves, has_inline_rows }))
}

/// Skips the blanks after a header, and returns true if the maze starts on the same line.
#[cold]
fn detect_inline_rows(scanner: &mut Scanner, format: &Format) -> Result<bool> {
    match scanner.skip_while(Token::is_blank) {
        token if token.is_digit() => Err(make_unexpected_error(scanner, Expected::Maze(format))),
        token => Ok(!token.ends_line()),
    }
}

#[inline(always)]
fn read_next_number(scanner: &mut Scanner, format: &Format, previous_number: u64) -> Result<u64> {
    if previous_number >= MAX_NUMBER {
        // Some digits of `previous_number` may be unread, and the header is rejected in any case.
        Ok(previous_number)
    } else if scanner.skip_whitespace().is_digit() {
        Ok(scanner.read_number())
    } else {
        Err(make_unexpected_error(scanner, Expected::Number(format)))
    }
}

/// Returns `value` as a `usize` if it is in `bounds.accepted`.
fn check_bounds(bounds: &Bounds, value: u64) -> Option<usize> {
    usize::try_from(value).ok().filter(|value| bounds.accepted.contains(value))
}
