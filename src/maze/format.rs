//! A problem's input format, and serialization in the judge's exact layout: the *canonical* layout.

use super::{CaseView, Cell, MazeView, Size};
use crate::simd::BYTE_PER_BIT;
use core::fmt::NumBuffer;
use std::ops::RangeInclusive;

/// The byte for an open cell, in both problems.
pub const OPEN: u8 = b'.';
/// The byte for the start, in both problems.
pub const START: u8 = b'S';
/// The last line of a [`Framing::Terminated`] input.
pub const TERMINATOR: &str = "0 0 0\n";

/// A problem's input format and limits. The reader, the validator, the generator and the help text
/// all use this one definition.
#[derive(Debug, PartialEq, Eq)]
pub struct Format {
    /// The problem's name on the command line.
    pub name: &'static str,
    /// The problem's name on another judge.
    pub alias: &'static str,
    /// The sample input from the problem statement.
    pub sample: &'static str,
    /// The original judge's memory limit for languages other than Java.
    pub memory_limit_mb: u64,
    /// The original judge's memory limit for Java.
    pub java_memory_limit_mb: u64,
    pub framing: Framing,
    /// The names of the header's numbers, separated by spaces, such as `N M T`.
    pub header: &'static str,
    /// True if the header has the width before the height.
    pub is_width_first: bool,
    /// The bounds of the width and of the height.
    pub side_bounds: Bounds,
    /// The maximum width and height of a generated maze.
    pub max_generated_side: usize,
    /// The bounds of T, or `None` if the header has no T.
    pub target_moves_bounds: Option<Bounds>,
    pub wall: u8,
    pub goal: u8,
    /// True if the start and the goal must be on the edge of the maze.
    pub has_endpoints_on_edge: bool,
}

/// How an input marks the end of its cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Framing {
    /// The input starts with the case count.
    Counted,
    /// The input ends with [`TERMINATOR`].
    Terminated,
}

/// The valid ranges of a header number.
#[derive(Debug, PartialEq, Eq)]
pub struct Bounds {
    /// The range that the problem statement allows.
    pub contest: RangeInclusive<usize>,
    /// The range that the reader and the solvers accept.
    pub accepted: RangeInclusive<usize>,
}

impl Format {
    /// Returns true if `byte` is a valid cell. The comparison is case-insensitive.
    pub fn is_cell(&self, byte: u8) -> bool {
        [OPEN, START, self.wall, self.goal].contains(&byte.to_ascii_uppercase())
    }

    /// Returns true if the start or the goal may be at `cell` in a maze of `size`.
    pub fn allows_endpoint(&self, size: Size, cell: Cell) -> bool {
        !self.has_endpoints_on_edge || size.inward_direction(cell).is_some()
    }

    /// Returns true if a side of `size` is longer than the problem statement allows.
    pub fn exceeds_statement_size(&self, size: Size) -> bool {
        size.longest_side() > *self.side_bounds.contest.end()
    }

    /// Converts `[width, height]` to the header's order. The conversion is its own inverse.
    pub fn to_header_order<T>(&self, [width, height]: [T; 2]) -> [T; 2] {
        if self.is_width_first { [width, height] } else { [height, width] }
    }

    /// Iterates over the header numbers of `case`, each with its bounds.
    pub fn iter_header_numbers(
        &self,
        case: CaseView,
    ) -> impl Iterator<Item = (usize, &Bounds)> + use<'_> {
        let Size { width, height } = case.maze.size;
        let sides = self.to_header_order([width, height]).map(|side| (side, &self.side_bounds));
        sides
            .into_iter()
            .chain(self.target_moves_bounds.as_ref().map(|bounds| (case.target_moves, bounds)))
    }

    /// Appends a line with `case_count` to `output`, if the format is [`Framing::Counted`].
    pub fn write_case_count(&self, case_count: u64, output: &mut Vec<u8>) {
        if self.framing == Framing::Counted {
            write_number(case_count, b'\n', output);
        }
    }

    /// Appends `case` to `output` in the canonical layout.
    pub fn write_case(&self, case: CaseView, output: &mut Vec<u8>) {
        let size = case.maze.size;
        let [first_side, second_side] =
            self.to_header_order([size.width as u64, size.height as u64]);
        write_number(first_side, b' ', output);
        if self.target_moves_bounds.is_some() {
            write_number(second_side, b' ', output);
            write_number(case.target_moves as u64, b'\n', output);
        } else {
            write_number(second_side, b'\n', output);
        }
        self.write_rows(case.maze, output);
    }

    /// Appends the rows of `maze` to `output`, one per line.
    pub fn write_rows(&self, maze: MazeView, output: &mut Vec<u8>) {
        let size = maze.size;
        let start_offset = output.len();
        let line_len = size.width + 1;
        let wall_bytes = u64::from_ne_bytes([self.wall; 8]);
        let wall_to_open_xor = u64::from_ne_bytes([self.wall ^ OPEN; 8]);
        // Cells are written eight at a time. Extra bytes after a row are overwritten or removed.
        output.resize(start_offset + size.height * line_len + 8, 0);
        for (row, words) in maze.rows().chunks(size.words_per_row()).take(size.height).enumerate() {
            let row_bytes = &mut output[start_offset + row * line_len..][..size.width + 8];
            for (word_index, word_bytes) in row_bytes.chunks_mut(64).take(words.len()).enumerate() {
                let open_mask = words[word_index] >> 1
                    | words.get(word_index + 1).map_or(0, |next_word| next_word << 63);
                for (chunk, mask) in
                    word_bytes.as_chunks_mut().0.iter_mut().zip(open_mask.to_le_bytes())
                {
                    *chunk = (wall_bytes ^ (wall_to_open_xor & BYTE_PER_BIT[usize::from(mask)]))
                        .to_le_bytes();
                }
            }
            row_bytes[size.width] = b'\n';
        }
        output.truncate(start_offset + size.height * line_len);
        for (cell, letter) in [(maze.start, START), (maze.goal, self.goal)] {
            output[start_offset + cell.row * line_len + cell.column] = letter;
        }
    }

    /// Appends [`TERMINATOR`] to `output`, if the format is [`Framing::Terminated`].
    pub fn write_terminator(&self, output: &mut Vec<u8>) {
        if self.framing == Framing::Terminated {
            output.extend_from_slice(TERMINATOR.as_bytes());
        }
    }

    /// Returns a complete input that contains `cases`, in the canonical layout.
    pub fn serialize_cases<'a>(
        &self,
        cases: impl ExactSizeIterator<Item = CaseView<'a>>,
    ) -> Vec<u8> {
        let mut output = Vec::new();
        self.write_case_count(cases.len() as u64, &mut output);
        cases.for_each(|case| self.write_case(case, &mut output));
        self.write_terminator(&mut output);
        output
    }
}

/// Appends `number` in decimal and then `delimiter` to `output`. This is several times faster than
/// `write!`.
#[inline]
pub fn write_number(number: u64, delimiter: u8, output: &mut Vec<u8>) {
    if number >= 10_000 {
        output.extend_from_slice(number.format_into(&mut NumBuffer::new()).as_bytes());
        return output.push(delimiter);
    }
    // Computing four digits and shifting out the leading zeros needs no branch. For example, for
    // 37 the bytes 0 0 3 7 become 3 7.
    let [high, low] = [(number / 100 % 100) as usize, (number % 100) as usize]
        .map(|pair| u64::from(DIGIT_PAIRS[pair]));
    let digits = high | low << 16;
    let leading_zero_count = (digits | 1 << 24).trailing_zeros() as usize / 8;
    let bytes = (digits | 0x3030_3030 | u64::from(delimiter) << 32) >> (8 * leading_zero_count);
    let final_len = output.len() + 5 - leading_zero_count;
    output.extend_from_slice(&bytes.to_le_bytes());
    output.truncate(final_len);
}

/// The two decimal digits of each number below 100, with the first digit in the low byte.
static DIGIT_PAIRS: [u16; 100] = {
    let mut table = [0; 100];
    let mut number = 0;
    while number < 100 {
        table[number as usize] = (number / 10) | ((number % 10) << 8);
        number += 1;
    }
    table
};
