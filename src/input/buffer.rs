//! A fixed-size buffer for the bytes of an [`InputSource`].

use super::source::InputSource;
use crate::util::{Error, Result};
use std::io;

/// The capacity in bytes. It is small enough that the data stays in the cache between reading and
/// parsing. It is large enough that the allocator maps new pages instead of zeroing used ones, so a
/// short input touches only one page.
const CAPACITY: usize = 192 << 10;
/// The number of bytes that one SIMD comparison classifies.
pub const WINDOW_LEN: usize = 64;

/// The bytes that have been read and may still be needed.
///
/// A failed read is treated as the end of the input until [`Self::check_read_error`] is called.
/// This keeps error handling out of the parsing loops.
pub struct Buffer {
    pub source: InputSource,
    /// Called before a read that may block. If the hook returns false, the read fails.
    pub wait_hook: Box<dyn Fn() -> bool + Send>,
    /// `bytes[len]` is a NUL sentinel. No fast path accepts NUL, so none needs to test for the end.
    bytes: Box<[u8; CAPACITY + WINDOW_LEN]>,
    len: usize,
    /// The input offset of `bytes[0]`.
    start_offset: u64,
    is_at_eof: bool,
    read_error: Option<io::Error>,
}

impl Buffer {
    pub fn new(source: InputSource) -> Self {
        let bytes = vec![0; CAPACITY + WINDOW_LEN]
            .try_into()
            .expect("the vector should have the length of the array");
        Self {
            source,
            wait_hook: Box::new(|| true),
            bytes,
            len: 0,
            start_offset: 0,
            is_at_eof: false,
            read_error: None,
        }
    }

    /// The input offset after the last buffered byte, which is also the total number of bytes read.
    pub fn end_offset(&self) -> u64 {
        self.start_offset + self.len as u64
    }

    #[expect(clippy::cast_possible_truncation, reason = "the index is at most `CAPACITY`")]
    fn offset_to_index(&self, offset: u64) -> usize {
        (offset - self.start_offset) as usize
    }

    /// Returns true if a read has reached the end of the input, or has failed.
    pub fn is_at_eof(&self) -> bool {
        self.is_at_eof
    }

    pub fn has_read_error(&self) -> bool {
        self.read_error.is_some()
    }

    /// Returns the buffered bytes from input offset `offset` to [`Self::end_offset`].
    pub fn get_bytes(&self, offset: u64) -> &[u8] {
        &self.bytes[self.offset_to_index(offset)..self.len]
    }

    /// Returns [`WINDOW_LEN`] bytes from input offset `offset`. If fewer are buffered, they are
    /// followed by the NUL sentinel and then by stale data.
    pub fn get_window(&self, offset: u64) -> &[u8; WINDOW_LEN] {
        self.get_padded_bytes(offset)
            .first_chunk()
            .expect("`WINDOW_LEN` bytes of padding should follow `CAPACITY`")
    }

    /// Returns the bytes from `offset` to the end of the buffer's padding.
    pub fn get_padded_bytes(&self, offset: u64) -> &[u8] {
        &self.bytes[self.offset_to_index(offset)..]
    }

    /// Returns true if the last buffered byte is a CR.
    pub fn ends_with_cr(&self) -> bool {
        self.bytes[..self.len].ends_with(b"\r")
    }

    /// Discards the bytes before `offset` and reads from the source once, which may block. Does
    /// nothing and returns false if the buffer is full or the input has ended.
    pub fn refill(&mut self, offset: u64) -> bool {
        let discarded_len = self.offset_to_index(offset);
        if self.is_at_eof || self.len - discarded_len == CAPACITY {
            return false;
        }
        self.bytes.copy_within(discarded_len..self.len, 0);
        self.len -= discarded_len;
        self.start_offset += discarded_len as u64;
        let read_len = loop {
            if !(self.source.is_ready() || (self.wait_hook)()) {
                self.read_error = Some(io::Error::other("an earlier case has failed"));
                break 0;
            }
            match self.source.bytes.read(&mut self.bytes[self.len..CAPACITY]) {
                Ok(read_len) => break read_len,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => {
                    self.read_error = Some(error);
                    break 0;
                }
            }
        };
        self.is_at_eof = read_len == 0;
        self.len += read_len;
        self.bytes[self.len] = 0;
        true
    }

    /// Returns the error of a failed read if there was one, and otherwise `result`.
    pub fn check_read_error<T>(&mut self, result: Result<T>) -> Result<T> {
        match self.read_error.take() {
            Some(error) => Err(Error::Io(format!("cannot read {}", self.source.name), error)),
            None => result,
        }
    }
}
