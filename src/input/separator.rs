//! The fixed byte sequence between the rows of a file: line ends, blanks and a line prefix.
//!
//! ```text
//! separator   \r \n /  /  ␣         the last three bytes are the indent of the next line
//! masks       \r: 00001   \n: 00010   /: 01100   ␣: 10000
//! ```

use super::buffer::Buffer;
use super::token::{LINE_PREFIX_BYTES, Token};
use crate::simd::Isa;
use crate::util::Position;

/// The maximum length of a separator in bytes.
const MAX_SEPARATOR_LEN: usize = 16;
/// The maximum number of distinct byte values in a separator.
const MAX_DISTINCT_BYTES: usize = 6;

#[derive(Clone, Copy)]
pub struct RowSeparator {
    /// The length in bytes.
    pub len: usize,
    pub line_end_count: u64,
    pub has_line_prefix: bool,
    /// The length in bytes of the indent, which is the part after the last line end.
    pub indent_len: usize,
    /// The width of the indent in columns.
    pub indent_columns: usize,
    /// Each distinct byte, with a mask of the offsets at which it occurs. An unused entry has a
    /// mask of 0.
    byte_masks: [(u8, u64); MAX_DISTINCT_BYTES],
}

impl RowSeparator {
    /// Parses the separator at `start`, which must not be at the start of a line.
    #[expect(clippy::cast_possible_truncation, reason = "`MAX_SEPARATOR_LEN` bounds the lengths")]
    pub fn parse(buffer: &Buffer, start: Position) -> Option<Self> {
        let [line_start, end] = skip_separator(buffer, start);
        let text = &buffer.get_bytes(start.offset)[..(end.offset - start.offset) as usize];
        let mut byte_masks = [(0, 0); MAX_DISTINCT_BYTES];
        for (index, &byte) in text.iter().enumerate() {
            let entry = byte_masks.iter_mut().find(|(key, mask)| *key == byte || *mask == 0)?;
            *entry = (byte, entry.1 | 1 << index);
        }
        // After a final CR, an LF would be part of the same line end.
        (end.line > start.line && !text.ends_with(b"\r")).then_some(Self {
            len: text.len(),
            line_end_count: end.line - start.line,
            has_line_prefix: text.iter().any(|byte| LINE_PREFIX_BYTES.contains(byte)),
            indent_len: (end.offset - line_start.offset) as usize,
            indent_columns: end.column() as usize - 1,
            byte_masks,
        })
    }

    /// Returns true if the separator, without its first `skipped_len` bytes, occurs in `window` at
    /// each set bit of `start_mask`. The occurrences must not overlap, so that the multiplication
    /// has no carry.
    #[inline(always)]
    pub fn matches_at(
        &self,
        isa: impl Isa,
        window: &[u8; 64],
        start_mask: u64,
        skipped_len: usize,
    ) -> bool {
        let mut mismatch_mask = 0;
        for &(byte, mask) in self.byte_masks.iter().take_while(|(_, mask)| *mask != 0) {
            mismatch_mask |= (start_mask * (mask >> skipped_len)) & !isa.eq_mask(window, byte);
        }
        mismatch_mask == 0
    }
}

/// Skips up to [`MAX_SEPARATOR_LEN`] bytes of buffered blanks, line prefixes and line ends. Returns
/// the position after the last line end (`start` if there is none), and the position after the last
/// skipped byte.
pub fn skip_separator(buffer: &Buffer, start: Position) -> [Position; 2] {
    let [mut line_start, mut end] = [start; 2];
    while end.offset - start.offset < MAX_SEPARATOR_LEN as u64 {
        match Token::from_prefix(buffer.get_bytes(end.offset)) {
            token @ Token::LineEnd(_) => [line_start, end] = [token.compute_end_position(end); 2],
            token @ Token::Blank(_) => end = token.compute_end_position(end),
            Token::Byte(byte) if LINE_PREFIX_BYTES.contains(&byte) && line_start.column() == 1 => {
                end = end.advance(1, 1);
            }
            _ => break,
        }
    }
    [line_start, end]
}
