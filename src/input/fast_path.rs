//! The fast path: narrow cases with the same [`RowSeparator`] after the header and after every row.
//!
//! All lines have the same length, so the offset of every cell and separator is known in advance.
//! Each 64-byte window is compared with that pattern, for as many whole rows as the window holds:
//!
//! ```text
//! window        S . X \n . . D \n 4 ...
//! line starts   1 0 0 0  1 0 0 0            shifted by 3, these bits mark the separators
//! cells         1 1 1 0  1 1 1 0            the line starts multiplied by 0b111
//! ```
//!
//! The fast path never blocks on input and reports no errors. If any byte differs from the pattern,
//! the whole case falls back to the general parser.

use super::buffer::{Buffer, WINDOW_LEN};
use super::separator::RowSeparator;
use super::token::Token;
use crate::maze::{Batch, Cell, Format, OPEN, ROW_GROUP, START, Size};
use crate::simd::Isa;
use crate::util::Position;
use std::hint::select_unpredictable;

/// For each line length, the window offsets at which the lines of a row group start: as an array,
/// and as a bit mask. A line that does not fit in the window has offset 63, which is never a cell.
static LINE_STARTS: [([u64; ROW_GROUP], u64); WINDOW_LEN / 2 + 1] = {
    let mut table = [([63; ROW_GROUP], 0); WINDOW_LEN / 2 + 1];
    let mut index = ROW_GROUP;
    while index < ROW_GROUP * table.len() {
        let (line_len, line_index) = (index / ROW_GROUP, index % ROW_GROUP);
        if (line_index + 1) * line_len <= WINDOW_LEN {
            table[line_len].0[line_index] = (line_index * line_len) as u64;
            table[line_len].1 |= 1 << (line_index * line_len);
        }
        index += 1;
    }
    table
};

/// Returns the separator that follows the header at `header_start`.
pub fn detect_separator(
    format: &Format,
    buffer: &Buffer,
    header_start: Position,
) -> Option<RowSeparator> {
    let number_count = format.header.split(' ').count();
    let (_, header_len) =
        parse_header_numbers(buffer.get_window(header_start.offset), number_count)?;
    RowSeparator::parse(buffer, header_start.advance(header_len, header_len))
}

/// Adds the case at `position` to `batch` if it matches the pattern, and returns the position after
/// the case. Both positions are at the start of a line.
#[inline(always)]
pub fn read_case(
    isa: impl Isa,
    format: &Format,
    separator: &RowSeparator,
    buffer: &Buffer,
    mut position: Position,
    batch: &mut Batch,
) -> Option<Position> {
    while let Some(line_end) = Token::match_lf_or_crlf(buffer.get_window(position.offset)) {
        position = line_end.compute_end_position(position);
    }
    let window = buffer.get_window(position.offset);
    let header_text = &window[separator.indent_len..];
    let ([first_side, second_side, target_moves], header_len) =
        if format.target_moves_bounds.is_some() {
            parse_header_numbers(header_text, 3)
        } else {
            parse_header_numbers(header_text, 2)
        }?;
    let [width, height] = format.to_header_order([first_side, second_side]);
    let size = Size { width, height };
    let line_len = width + separator.len;
    let matches_indent = separator.indent_len == 0
        || separator.matches_at(isa, window, 1, separator.len - separator.indent_len);
    let matches_separators = matches_indent
        && separator.matches_at(isa, window, 1 << (separator.indent_len + header_len), 0);
    if !matches_separators || size.area() == 0 || size.words_per_row() > 1 || line_len > WINDOW_LEN
    {
        return None;
    }
    let header_start = position.advance(separator.indent_len, separator.indent_columns);
    let offset = header_start.offset + (header_len + separator.len) as u64;
    let maze_text = MazeText { size, line_len, offset };
    let words = batch.reserve_words(size);
    let endpoints = if 2 * line_len <= WINDOW_LEN {
        maze_text.read_rows::<ROW_GROUP>(isa, format, separator, buffer, words)
    } else {
        maze_text.read_rows::<1>(isa, format, separator, buffer, words)
    };
    let Some(endpoints) = endpoints else {
        batch.discard_reserved();
        return None;
    };
    batch.push(size, endpoints, target_moves, header_start);
    let case_len = header_len + separator.len + line_len * height;
    Some(position.advance_lines(case_len, (height as u64 + 1) * separator.line_end_count))
}

/// Parses `number_count` numbers at the start of `text`, and returns them with their total length
/// in bytes. Each must have one or two digits, which is within the bounds of both problems. The
/// digit count is hard to predict, so the code does not branch on it.
#[inline(always)]
fn parse_header_numbers(text: &[u8], number_count: usize) -> Option<([usize; 3], usize)> {
    // The XOR maps each digit to its value, and every other byte to 10 or more.
    let mut remaining = u64::from_le_bytes(*text.first_chunk()?) ^ u64::from_le_bytes([b'0'; 8]);
    let mut numbers = [0; 3];
    let mut consumed_len = 0;
    for (index, number) in numbers.iter_mut().enumerate().take(number_count) {
        let [first, second, third, ..] = remaining.to_le_bytes().map(usize::from);
        let is_last = index + 1 == number_count;
        let delimiter = select_unpredictable(second < 10, third, second);
        if first >= 10 || !is_last && delimiter != usize::from(b' ' ^ b'0') {
            return None;
        }
        *number = select_unpredictable(second < 10, 10 * first + second, first);
        remaining = select_unpredictable(second < 10, remaining >> 24, remaining >> 16);
        consumed_len += 2 + usize::from(second < 10);
    }
    Some((numbers, consumed_len - 1))
}

/// The layout of a maze's rows in the input.
#[derive(Clone, Copy)]
struct MazeText {
    size: Size,
    /// The length in bytes of a row and its separator.
    line_len: usize,
    /// The input offset of the first cell.
    offset: u64,
}

impl MazeText {
    /// Stores the rows in `words`, at most `GROUP_LEN` rows from each window. Returns the start and
    /// the goal.
    #[inline(always)]
    fn read_rows<const GROUP_LEN: usize>(
        self,
        isa: impl Isa,
        format: &Format,
        separator: &RowSeparator,
        buffer: &Buffer,
        words: &mut [u64],
    ) -> Option<[Cell; 2]> {
        let Self { size, line_len, offset } = self;
        let (shifts, group_start_mask) =
            if GROUP_LEN == 1 { ([0; ROW_GROUP], 1) } else { LINE_STARTS[line_len] };
        let row_mask = (1 << size.width) - 1;
        // Local copies stay in registers. The originals would be reloaded after each stored word.
        let Format { wall, goal, .. } = *format;
        let separator = *separator;
        let text = buffer.get_padded_bytes(offset);
        // For the start and for the goal: the number of occurrences, and the offset of the last
        // occurrence from the first cell.
        let mut endpoint_counts = [0; 2];
        let mut endpoint_offsets = [0; 2];
        let mut row = 0;
        while row < size.height {
            let window = text.get(row * line_len..)?.first_chunk()?;
            let row_count = (size.height - row).min(group_start_mask.count_ones() as usize);
            let line_start_mask =
                group_start_mask & u64::MAX >> (WINDOW_LEN - row_count * line_len);
            let cell_mask = line_start_mask * row_mask;
            let open_mask = cell_mask & !isa.eq_mask(window, wall);
            let mut unmatched_mask = open_mask & !isa.eq_mask(window, OPEN);
            // Most single rows have no endpoint. For a group, a branch would be unpredictable.
            if GROUP_LEN > 1 || unmatched_mask != 0 {
                for (index, letter) in [START, goal].into_iter().enumerate() {
                    let letter_mask = cell_mask & isa.eq_mask(window, letter);
                    let letter_offset = row * line_len + letter_mask.trailing_zeros() as usize;
                    endpoint_offsets[index] = select_unpredictable(
                        letter_mask != 0,
                        letter_offset,
                        endpoint_offsets[index],
                    );
                    endpoint_counts[index] += letter_mask.count_ones();
                    unmatched_mask ^= letter_mask;
                }
            }
            if !separator.matches_at(isa, window, line_start_mask << size.width, 0)
                || unmatched_mask != 0
            {
                return None;
            }
            let group_words = words[row + 1..].first_chunk_mut::<GROUP_LEN>()?;
            for (word, shift) in group_words.iter_mut().zip(shifts) {
                *word = (open_mask >> (shift % 64) & row_mask) << 1;
            }
            row += row_count;
        }
        let [start, goal] = endpoint_offsets
            .map(|offset| Cell { row: offset / line_len, column: offset % line_len });
        let are_allowed = format.allows_endpoint(size, start) && format.allows_endpoint(size, goal);
        (endpoint_counts == [1, 1] && are_allowed).then_some([start, goal])
    }
}
