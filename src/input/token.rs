//! The fixed table of byte sequences that the reader recognises. Nothing is decoded.

use crate::util::Position;

/// A lexical unit of the input. The value in `LineEnd` and `Blank` is the length in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    /// LF, CRLF or CR.
    LineEnd(u8),
    /// A space, a tab, Ctrl-Z or a Unicode space.
    Blank(u8),
    /// The UTF-8 byte-order mark: a blank with a width of zero columns.
    ByteOrderMark,
    /// `…`, which blog software substitutes for three dots.
    Ellipsis,
    /// Any other byte.
    Byte(u8),
    /// The end of the input.
    End,
}

/// These bytes are treated as blanks at the start of a line, because test inputs are often stored
/// in source comments and block quotes.
pub const LINE_PREFIX_BYTES: &[u8] = b"/*>";

const TOKEN_TABLE: [(&str, Token); 10] = [
    ("\r\n", Token::LineEnd(2)),
    ("\r", Token::LineEnd(1)),
    ("\n", Token::LineEnd(1)),
    (" ", Token::Blank(1)),
    ("\t", Token::Blank(1)),
    ("\x1A", Token::Blank(1)),     // Ctrl-Z
    ("\u{A0}", Token::Blank(2)),   // no-break space
    ("\u{3000}", Token::Blank(3)), // ideographic space
    ("\u{FEFF}", Token::ByteOrderMark),
    ("…", Token::Ellipsis),
];

impl Token {
    /// Returns the token at the start of `bytes`.
    pub fn from_prefix(bytes: &[u8]) -> Self {
        match TOKEN_TABLE.iter().find(|(sequence, _)| bytes.starts_with(sequence.as_bytes())) {
            Some(&(_, token)) => token,
            None => match *bytes {
                // U+2000 to U+200B: the em space, the zero-width space and others.
                [0xE2, 0x80, 0x80..=0x8B, ..] => Self::Blank(3),
                [byte, ..] => Self::Byte(byte),
                [] => Self::End,
            },
        }
    }

    /// Returns the line end at the start of `bytes` if it is LF or CRLF.
    pub(super) fn match_lf_or_crlf(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [b'\n', ..] => Some(Self::LineEnd(1)),
            [b'\r', b'\n', ..] => Some(Self::LineEnd(2)),
            _ => None,
        }
    }

    /// Returns true if `bytes` is a proper prefix of a token. A CR counts as complete, because
    /// blocking until its LF arrives would delay an answer.
    pub(super) fn is_partial(bytes: &[u8]) -> bool {
        let extends_bytes =
            |sequence: &str| sequence.len() > bytes.len() && sequence.as_bytes().starts_with(bytes);
        bytes != b"\r" && TOKEN_TABLE.iter().any(|(sequence, _)| extends_bytes(sequence))
    }

    pub fn byte_len(self) -> usize {
        match self {
            Self::LineEnd(len) | Self::Blank(len) => len.into(),
            Self::ByteOrderMark | Self::Ellipsis => 3,
            Self::Byte(_) => 1,
            Self::End => 0,
        }
    }

    /// Returns the position after the token, given its `start`. Columns count characters.
    pub fn compute_end_position(self, start: Position) -> Position {
        match self {
            Self::LineEnd(_) => start.advance_lines(self.byte_len(), 1),
            Self::ByteOrderMark | Self::End => start.advance(self.byte_len(), 0),
            _ => start.advance(self.byte_len(), 1),
        }
    }

    /// Returns true for [`Self::Blank`] and [`Self::ByteOrderMark`].
    pub fn is_blank(self) -> bool {
        matches!(self, Self::Blank(_) | Self::ByteOrderMark)
    }

    /// Returns true for a blank, a line end or the end of the input.
    pub fn is_whitespace(self) -> bool {
        self.is_blank() || self.ends_line()
    }

    /// Returns true for a line end or the end of the input.
    pub fn ends_line(self) -> bool {
        matches!(self, Self::LineEnd(_) | Self::End)
    }

    /// Returns true for an ASCII digit.
    pub fn is_digit(self) -> bool {
        matches!(self, Self::Byte(b'0'..=b'9'))
    }
}
