//! Reads tokens and numbers, and tracks their position.
//!
//! During a *look-ahead*, the scanner does not read from the source, so it can be rewound. If a
//! look-ahead reaches the end of the buffer, the scanner returns [`Token::End`] and marks the
//! look-ahead as *incomplete*:
//!
//! ```text
//!         begin_look_ahead                  end of the buffer
//! Reading ───────────────▶ LookingAhead ───────────────────────▶ Incomplete
//!  ▲ ▲ ▲      commit         │ │                                      │
//!  │ │ └─────────────────────┘ │ rewind                               │ rewind: the caller may
//!  │ └─────────────────────────┘                                      │ read more and retry
//!  └──────────────────────────────────────────────────────────────────┘
//! ```

use super::buffer::{Buffer, WINDOW_LEN};
use super::token::{LINE_PREFIX_BYTES, Token};
use crate::util::{Location, MAX_QUOTE_CHARS, Position};

/// [`Scanner::read_number`] stops at this value, so an infinite digit sequence is rejected early.
pub const MAX_NUMBER: u64 = 10_u64.pow(18);
/// The length in bytes of the longest UTF-8 text that a message quotes without truncation.
const MAX_QUOTE_BYTES: usize = char::MAX_LEN_UTF8 * MAX_QUOTE_CHARS;

#[derive(Clone, Copy, PartialEq, Debug)]
enum Mode {
    Reading,
    LookingAhead,
    Incomplete,
}

pub struct Scanner {
    pub buffer: Buffer,
    /// The 1-based number of the current case, for locations.
    pub case_number: Option<u64>,
    pub position: Position,
    /// The input offset after the last blank that has only blanks before it on its line.
    indent_end_offset: u64,
    /// The number of the last line that had one of [`LINE_PREFIX_BYTES`] in its indent, or 0.
    pub last_prefixed_line: u64,
    mode: Mode,
}

impl Scanner {
    pub fn new(buffer: Buffer) -> Self {
        Self {
            buffer,
            case_number: None,
            position: Position::START,
            indent_end_offset: 0,
            last_prefixed_line: 0,
            mode: Mode::Reading,
        }
    }

    pub fn location(&self) -> Location {
        Location::new(self.case_number, self.position)
    }

    pub fn line_location(&self) -> Location {
        self.location().without_column()
    }

    pub fn peek_window(&self) -> &[u8; WINDOW_LEN] {
        self.buffer.get_window(self.position.offset)
    }

    #[inline(always)]
    pub fn peek(&mut self) -> Token {
        match self.peek_window()[0] {
            digit @ b'0'..=b'9' => Token::Byte(digit),
            b' ' => Token::Blank(1),
            byte @ b'!'..=b'~' if !LINE_PREFIX_BYTES.contains(&byte) => Token::Byte(byte),
            b'\n' => Token::LineEnd(1),
            _ => self.peek_slow_path(),
        }
    }

    #[cold]
    fn peek_slow_path(&mut self) -> Token {
        while Token::is_partial(self.buffer.get_bytes(self.position.offset)) && self.read_more() {}
        match Token::from_prefix(self.buffer.get_bytes(self.position.offset)) {
            Token::Byte(byte) if LINE_PREFIX_BYTES.contains(&byte) && self.is_in_indent() => {
                Token::Blank(1)
            }
            token => token,
        }
    }

    /// Consumes `token`, which must be the result of the last call to [`Self::peek`].
    pub fn consume(&mut self, token: Token) {
        if token.is_blank() && self.is_in_indent() {
            self.indent_end_offset = self.position.offset + token.byte_len() as u64;
            if LINE_PREFIX_BYTES.contains(&self.peek_window()[0]) {
                self.last_prefixed_line = self.position.line;
            }
        }
        self.position = token.compute_end_position(self.position);
    }

    fn is_in_indent(&self) -> bool {
        self.position.column() == 1 || self.position.offset == self.indent_end_offset
    }

    /// Consumes tokens while `predicate` returns true. Returns the first unconsumed token.
    #[inline(always)]
    pub fn skip_while(&mut self, mut predicate: impl FnMut(Token) -> bool) -> Token {
        loop {
            let token = self.peek();
            if token == Token::End || !predicate(token) {
                return token;
            }
            self.consume(token);
        }
    }

    /// Consumes blanks and line ends. Returns the first unconsumed token.
    #[inline(always)]
    pub fn skip_whitespace(&mut self) -> Token {
        self.skip_while(Token::is_whitespace)
    }

    /// Reads a decimal number, and stops early when its value reaches [`MAX_NUMBER`].
    pub fn read_number(&mut self) -> u64 {
        let mut value = 0;
        loop {
            let byte = self.peek_window()[0];
            match byte {
                digit @ b'0'..=b'9' if value < MAX_NUMBER => {
                    value = value * 10 + u64::from(digit - b'0');
                }
                // The buffer may end in the middle of a number.
                0 if self.peek().is_digit() => continue,
                _ => return value,
            }
            self.consume(Token::Byte(byte));
        }
    }

    /// Reads the rest of the line for an error message. Stops after exceeding [`MAX_QUOTE_BYTES`].
    pub fn read_excerpt(&mut self) -> Vec<u8> {
        let mut excerpt = Vec::new();
        loop {
            let token = self.peek();
            if token.ends_line() || excerpt.len() > MAX_QUOTE_BYTES {
                return excerpt;
            }
            excerpt.extend_from_slice(&self.peek_window()[..token.byte_len()]);
            self.consume(token);
        }
    }

    /// Begins a look-ahead, and returns the checkpoint for [`Self::rewind`].
    pub fn begin_look_ahead(&mut self) -> Position {
        debug_assert_eq!(self.mode, Mode::Reading, "look-aheads must not be nested");
        self.mode = Mode::LookingAhead;
        self.position
    }

    /// Returns true if [`Self::peek`] returned [`Token::End`] because a look-ahead reached the end
    /// of the buffer, or because a read failed. The last parse result is then invalid.
    pub fn is_incomplete(&self) -> bool {
        self.mode == Mode::Incomplete || self.buffer.has_read_error()
    }

    /// Returns true if a look-ahead is active and fewer than `min_len` bytes remain in the buffer.
    /// The caller should then rewind, which avoids parsing those bytes twice.
    pub fn abort_look_ahead_if_short(&mut self, min_len: usize) -> bool {
        self.mode != Mode::Reading
            && self.buffer.get_bytes(self.position.offset).len() < min_len
            && !self.read_more()
    }

    /// Ends a look-ahead, and keeps the current position.
    pub fn commit(&mut self) {
        self.mode = Mode::Reading;
    }

    /// Ends a look-ahead, and restores the position to `checkpoint`. Returns true if the look-ahead
    /// was incomplete.
    pub fn rewind(&mut self, checkpoint: Position) -> bool {
        self.position = checkpoint;
        std::mem::replace(&mut self.mode, Mode::Reading) == Mode::Incomplete
    }

    /// Calls `scan` and then rewinds. The capacity of the buffer limits how far `scan` can read.
    pub fn look_ahead<T>(&mut self, scan: impl Fn(&mut Self) -> T) -> T {
        loop {
            let checkpoint = self.begin_look_ahead();
            let result = scan(self);
            if !(self.rewind(checkpoint) && self.read_more()) {
                return result;
            }
        }
    }

    /// Reads from the source once, which may block. Returns false without reading if a look-ahead
    /// is active, the buffer is full, or the input has ended.
    pub fn read_more(&mut self) -> bool {
        if self.mode != Mode::Reading && !self.buffer.is_at_eof() {
            self.mode = Mode::Incomplete;
            return false;
        }
        let offset = self.position.offset;
        let is_after_cr = offset == self.buffer.end_offset() && self.buffer.ends_with_cr();
        if !self.buffer.refill(offset) {
            return false;
        }
        // A CRLF was split between two reads. The CR has already been counted as the line end.
        if is_after_cr && self.buffer.get_bytes(offset).starts_with(b"\n") {
            self.position = self.position.advance(1, 0);
        }
        true
    }
}
