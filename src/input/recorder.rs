//! A copy of the bytes that the reader has read, for commands that need the original text.

use crate::input::{InputSource, LINE_PREFIX_BYTES, Token};
use crate::maze::{CasePart, Size};
use crate::util::{Error, Position, Result};
use std::io::{self, Read};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The input is truncated if it exceeds [`MAX_BYTES_PER_TOKEN`] per content token by this many
/// bytes. The limit prevents infinite whitespace from exhausting the memory.
const MAX_EXCESS_BYTES: usize = 1 << 20;
/// The bytes allowed for each cell or digit, with its whitespace. Real layouts need fewer.
const MAX_BYTES_PER_TOKEN: usize = 32;

/// The error message for a truncated input.
pub const TRUNCATED_MESSAGE: &str = "found over 1 MiB of mostly blanks; the rest is not read";

/// A shared handle to a [`RecordedInput`], which grows as the source is read.
#[derive(Clone, Default)]
pub struct InputRecorder(Arc<Mutex<RecordedInput>>);

/// The input from `start_offset` up to the last byte read.
#[derive(Default)]
pub struct RecordedInput {
    bytes: Vec<u8>,
    /// The input offset of `bytes[0]`.
    start_offset: u64,
    /// The length of the prefix of `bytes` that has been tokenized.
    scanned_len: usize,
    /// The number of scanned tokens that are neither whitespace nor line prefix bytes.
    content_token_count: usize,
    pub is_truncated: bool,
}

struct RecordingReader {
    inner: Box<dyn Read + Send>,
    recorder: InputRecorder,
}

impl Read for RecordingReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut input = self.recorder.lock_input();
        input.is_truncated = input.is_mostly_blank();
        let read_len = if input.is_truncated { 0 } else { self.inner.read(buffer)? };
        input.bytes.extend_from_slice(&buffer[..read_len]);
        Ok(read_len)
    }
}

impl InputRecorder {
    /// Returns a source that reads from `source`, and a recorder of the bytes that it reads.
    pub fn wrap_source(source: InputSource) -> (InputSource, Self) {
        let recorder = Self::default();
        let reader = RecordingReader { inner: source.bytes, recorder: recorder.clone() };
        (InputSource { bytes: Box::new(reader), ..source }, recorder)
    }

    /// Fails if the input was truncated.
    pub fn check_complete(&self) -> Result<()> {
        let is_complete = !self.lock_input().is_truncated;
        is_complete.ok_or_else(|| Error::Usage(TRUNCATED_MESSAGE.into()))
    }

    /// Locks the input recorded so far. The source must not be read while the guard is held.
    pub fn lock_input(&self) -> MutexGuard<'_, RecordedInput> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl RecordedInput {
    /// Returns the bytes from input offset `offset`, which must not have been discarded.
    pub fn get_bytes_from(&self, offset: u64) -> &[u8] {
        let index = usize::try_from(offset - self.start_offset)
            .expect("`offset` should be within the recorded bytes");
        &self.bytes[index..]
    }

    pub fn discard_before(&mut self, offset: u64) {
        self.bytes.drain(..self.bytes.len() - self.get_bytes_from(offset).len());
        self.start_offset = offset;
        self.scanned_len = 0;
        self.content_token_count = 0;
    }

    fn is_mostly_blank(&mut self) -> bool {
        // The scan stops when it has found enough content, so it reads little of a canonical file.
        while self.bytes.len() > MAX_EXCESS_BYTES + MAX_BYTES_PER_TOKEN * self.content_token_count {
            match Token::from_prefix(&self.bytes[self.scanned_len..]) {
                Token::End => return true,
                token => {
                    let is_line_prefix = LINE_PREFIX_BYTES.contains(&self.bytes[self.scanned_len]);
                    self.content_token_count +=
                        usize::from(!(token.is_whitespace() || is_line_prefix));
                    self.scanned_len += token.byte_len();
                }
            }
        }
        false
    }

    /// Returns the position of each of `parts` in the case that starts at `case_start`. The case
    /// must be valid and have `size`, but it may have any layout.
    pub fn locate_parts(
        &self,
        case_start: Position,
        size: Size,
        parts: &[CasePart],
    ) -> Vec<Position> {
        // The rank of a part is the cell count and the number count that must be read to reach it.
        let compute_rank = |part| match part {
            CasePart::Number(index) => (0, index + 1),
            CasePart::Cell(cell) => (cell.row * size.width + cell.column + 1, 0),
        };
        let mut sorted_indices: Vec<_> = (0..parts.len()).collect();
        sorted_indices.sort_by_key(|&index| compute_rank(parts[index]));
        let mut positions = vec![case_start; parts.len()];
        let mut position = case_start;
        let mut token_start = case_start;
        let mut cell_count = 0;
        let mut number_count = 0;
        let mut is_in_number = false;
        for index in sorted_indices {
            while (cell_count, number_count) < compute_rank(parts[index]) {
                let token = Token::from_prefix(self.get_bytes_from(position.offset));
                match token {
                    _ if token.is_digit() => number_count += usize::from(!is_in_number),
                    Token::Byte(byte) => {
                        cell_count += usize::from(!LINE_PREFIX_BYTES.contains(&byte));
                    }
                    Token::Ellipsis => cell_count += 3,
                    Token::End => break,
                    _ => {}
                }
                token_start = position;
                position = token.compute_end_position(position);
                is_in_number = token.is_digit();
            }
            positions[index] = token_start;
        }
        positions
    }
}
