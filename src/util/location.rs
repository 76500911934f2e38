//! A [`Position`] is an offset in the input. A [`Location`] adds the case number, for messages.

use std::fmt::{self, Display};

/// A position between two bytes of the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The number of bytes before this position.
    pub offset: u64,
    /// The 1-based line number.
    pub line: u64,
    /// The offset at which the line would start if each of its characters were one byte long.
    line_start_offset: u64,
}

impl Position {
    pub const START: Self = Self { offset: 0, line: 1, line_start_offset: 0 };

    /// Returns the 1-based column, in characters.
    pub fn column(self) -> u64 {
        self.offset - self.line_start_offset + 1
    }

    /// Returns the position after `byte_count` bytes that take `column_count` columns of this line.
    pub fn advance(self, byte_count: usize, column_count: usize) -> Self {
        let line_start_offset = self.line_start_offset + (byte_count - column_count) as u64;
        Self { offset: self.offset + byte_count as u64, line_start_offset, ..self }
    }

    /// Returns the position after `line_count` complete lines with a total of `byte_count` bytes.
    pub fn advance_lines(self, byte_count: usize, line_count: u64) -> Self {
        let offset = self.offset + byte_count as u64;
        Self { offset, line: self.line + line_count, line_start_offset: offset }
    }
}

impl Default for Position {
    fn default() -> Self {
        Self::START
    }
}

/// The location that a message refers to, such as `case 2, line 5, column 3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    /// The 1-based case number, or `None` if the position is not in a case.
    pub case: Option<u64>,
    pub position: Position,
    has_column: bool,
}

impl Location {
    pub fn new(case: Option<u64>, position: Position) -> Self {
        Self { case, position, has_column: true }
    }

    /// Returns a copy that is displayed without the column.
    pub fn without_column(self) -> Self {
        Self { has_column: false, ..self }
    }
}

impl Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(case) = self.case {
            write!(f, "case {case}, ")?;
        }
        write!(f, "line {}", self.position.line)?;
        if self.has_column { write!(f, ", column {}", self.position.column()) } else { Ok(()) }
    }
}
