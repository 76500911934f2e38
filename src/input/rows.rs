//! Parses the rows of a maze directly into bits.
//!
//! This is the general parser, for any width and layout. A row is a sequence of *spans*: runs of
//! single-byte, uppercase cells, which are classified 64 bytes at a time. Whatever ends a span (a
//! line end, a blank, a lowercase letter, the end of the buffer) is handled as one token.

use super::buffer::Buffer;
use super::header::CaseHeader;
use super::scanner::Scanner;
use super::syntax_error::{Expected, SyntaxError};
use super::text::{count_cells, make_unexpected_error};
use super::token::Token;
use crate::maze::{Cell, Format, OPEN, START, Size};
use crate::simd::Isa;
use crate::util::{Error, Location, Position, Result};
use std::hint::cold_path;

/// The maximum number of cells that are counted in an overlong row, so that an infinite row is
/// rejected quickly.
const MAX_COUNTED_CELLS: usize = 1_000_000;

/// Adjacent cells of a row, with one mask bit per cell.
#[derive(Clone, Copy)]
struct Span {
    len: usize,
    open_mask: u64,
    /// The mask of the starts, and the mask of the goals.
    endpoint_masks: [u64; 2],
}

impl Span {
    /// Returns the cells at the start of `window`, at most `max_len`, which must be in `1..=64`.
    #[inline(always)]
    fn from_prefix(
        isa: impl Isa,
        [wall, goal]: [u8; 2],
        window: &[u8; 64],
        max_len: usize,
    ) -> Self {
        let mut len = max_len;
        let mut span_mask = u64::MAX >> (64 - max_len);
        let mut open_mask = isa.eq_mask(window, OPEN);
        let wall_mask = isa.eq_mask(window, wall);
        // A long span rarely has an endpoint. For a short one, this branch would be unpredictable.
        if max_len >= 16 && (open_mask | wall_mask) & span_mask == span_mask {
            return Self { len, open_mask: open_mask & span_mask, endpoint_masks: [0; 2] };
        }
        let start_mask = isa.eq_mask(window, START);
        let goal_mask = isa.eq_mask(window, goal);
        open_mask |= start_mask | goal_mask;
        let cell_mask = open_mask | wall_mask;
        // This branch is intentional: the CPU predicts it, and starts the next row speculatively.
        if cell_mask & span_mask != span_mask {
            cold_path();
            len = cell_mask.trailing_ones() as usize;
            span_mask = (1 << len) - 1;
        }
        let endpoint_masks = [start_mask & span_mask, goal_mask & span_mask];
        Self { len, open_mask: open_mask & span_mask, endpoint_masks }
    }
}

/// The parser state for the rows of one maze.
pub struct RowParser<'a, I> {
    isa: I,
    format: &'a Format,
    header: CaseHeader,
    words: &'a mut [u64],
    /// The start and the goal, with their positions in the input.
    endpoints: [Option<(Cell, Position)>; 2],
    /// The letter and the position of the first duplicate endpoint. Its error is deferred, because
    /// a malformed row may be the cause.
    duplicate_endpoint: Option<(u8, Position)>,
}

impl<'a, I: Isa> RowParser<'a, I> {
    pub fn new(isa: I, format: &'a Format, header: CaseHeader, words: &'a mut [u64]) -> Self {
        Self { isa, format, header, words, endpoints: [None; 2], duplicate_endpoint: None }
    }

    /// Reads the rows that the header at `header_location` declares. Returns the endpoints.
    #[inline(always)]
    pub fn read_rows(
        mut self,
        scanner: &mut Scanner,
        header_location: Location,
    ) -> Result<[Cell; 2]> {
        let size = self.header.size;
        let mut cell = Cell::default();
        while cell.row < size.height {
            // A local copy of `scanner.position` can stay in registers.
            let mut position = scanner.position;
            cell = self.consume_spans(&scanner.buffer, &mut position, cell);
            scanner.position = position;
            if cell.row < size.height {
                cold_path();
                cell = self.consume_token(scanner, cell)?;
            }
        }
        let make_error =
            |position, error| Location::new(header_location.case, position).to_error(error);
        if let Some((letter, position)) = self.duplicate_endpoint {
            return Err(make_error(position, SyntaxError::DuplicateEndpoint { letter }));
        }
        let check_endpoint = |endpoint, letter| match endpoint {
            Some((cell, _)) if self.format.allows_endpoint(size, cell) => Ok(cell),
            Some((_, position)) => {
                Err(make_error(position, SyntaxError::EndpointNotOnEdge { letter }))
            }
            None => Err(header_location.to_error(SyntaxError::MissingEndpoint { letter, size })),
        };
        let [start, goal] = self.endpoints;
        Ok([check_endpoint(start, START)?, check_endpoint(goal, self.format.goal)?])
    }

    /// Consumes spans and LF or CRLF line ends, starting at `cell`. Returns the first unread cell.
    #[inline(always)]
    fn consume_spans(&mut self, buffer: &Buffer, position: &mut Position, mut cell: Cell) -> Cell {
        let Size { width, height } = self.header.size;
        // Local copies stay in registers. The originals would be reloaded after each stored word.
        let letters = [self.format.wall, self.format.goal];
        loop {
            let mut text = buffer.get_padded_bytes(position.offset);
            let mut word_index = self.header.size.word_index(cell);
            while cell.column < width {
                let max_len = (width - cell.column).min(64 - (cell.column + 1) % 64);
                let window = text.first_chunk().expect("padding follows the NUL sentinel");
                let span = Span::from_prefix(self.isa, letters, window, max_len);
                self.store_span(span, word_index, cell, *position);
                *position = position.advance(span.len, span.len);
                cell.column += span.len;
                if span.len < max_len {
                    return cell;
                }
                text = &text[span.len..];
                word_index += 1;
            }
            let Some(line_end) = Token::match_lf_or_crlf(buffer.get_window(position.offset)) else {
                return cell;
            };
            *position = line_end.compute_end_position(*position);
            cell = Cell { row: cell.row + 1, column: 0 };
            if cell.row == height {
                return cell;
            }
        }
    }

    /// Consumes the token that ended a span at `cell`. Returns the first unread cell.
    #[inline(always)]
    fn consume_token(&mut self, scanner: &mut Scanner, mut cell: Cell) -> Result<Cell> {
        let token = scanner.peek();
        let remaining_width = self.header.size.width - cell.column;
        let ends_row = token.ends_line() || (self.header.has_inline_rows && token.is_blank());
        let (letter, cell_count) = match token {
            _ if ends_row && remaining_width == 0 => {
                cell = Cell { row: cell.row + 1, column: 0 };
                (OPEN, 0)
            }
            Token::LineEnd(_) | Token::Blank(_) | Token::ByteOrderMark
                if !ends_row || cell.column == 0 =>
            {
                (OPEN, 0)
            }
            Token::Ellipsis if remaining_width >= 3 => (OPEN, 3),
            Token::Byte(byte) if remaining_width > 0 && self.format.is_cell(byte) => {
                (byte.to_ascii_uppercase(), 1)
            }
            _ => return Err(make_row_error(scanner, self.format, self.header, cell)),
        };
        for _ in 0..cell_count {
            let span =
                Span::from_prefix(self.isa, [self.format.wall, self.format.goal], &[letter; 64], 1);
            self.store_span(span, self.header.size.word_index(cell), cell, scanner.position);
            cell.column += 1;
        }
        scanner.consume(token);
        Ok(cell)
    }

    /// Stores `span`, which starts at `first_cell` in the maze and at `position` in the input. The
    /// span must not cross a word boundary.
    #[inline(always)]
    fn store_span(&mut self, span: Span, word_index: usize, first_cell: Cell, position: Position) {
        self.words[word_index] |= span.open_mask << ((first_cell.column + 1) % 64);
        if span.endpoint_masks != [0; 2] {
            self.record_endpoints(span.endpoint_masks, first_cell, position);
        }
    }

    #[cold]
    fn record_endpoints(
        &mut self,
        [start_mask, goal_mask]: [u64; 2],
        first_cell: Cell,
        span_start: Position,
    ) {
        let mut remaining_mask = start_mask | goal_mask;
        while let Some(bit_index) = remaining_mask.lowest_one() {
            let offset = bit_index as usize;
            let endpoint_index = usize::from(goal_mask >> offset & 1 == 1);
            let cell = Cell { column: first_cell.column + offset, ..first_cell };
            let position = span_start.advance(offset, offset);
            if self.endpoints[endpoint_index].replace((cell, position)).is_some() {
                let letter = [START, self.format.goal][endpoint_index];
                self.duplicate_endpoint.get_or_insert((letter, position));
            }
            remaining_mask &= remaining_mask - 1;
        }
    }
}

/// Returns the error for a row in which the next token is not valid at `cell`.
#[cold]
fn make_row_error(
    scanner: &mut Scanner,
    format: &Format,
    CaseHeader { size, has_inline_rows, .. }: CaseHeader,
    cell: Cell,
) -> Error {
    let row_number = cell.row + 1;
    let expected_row = Expected::Row { row_number, size };
    let line_location = scanner.line_location();
    let cell_count = cell.column + count_cells(scanner, format, has_inline_rows, MAX_COUNTED_CELLS);
    let token = scanner.peek();
    let token_location = scanner.location();
    match token {
        _ if cell_count > MAX_COUNTED_CELLS => {
            line_location.to_error(SyntaxError::RowExceedsLimit { row_number, size })
        }
        Token::End if cell_count == 0 => make_unexpected_error(scanner, expected_row),
        Token::Byte(0) => make_unexpected_error(scanner, Expected::Cell),
        Token::Byte(b'0'..=b'9') if cell_count == 0 => line_location
            .to_error(SyntaxError::HeaderInsteadOfRow(scanner.read_excerpt(), expected_row)),
        Token::Byte(_) => {
            token_location.to_error(SyntaxError::InvalidCell(scanner.read_excerpt(), format))
        }
        _ => line_location.to_error(SyntaxError::WrongRowLength {
            row_number,
            cell_count,
            size,
            has_inline_rows,
            format,
        }),
    }
}
