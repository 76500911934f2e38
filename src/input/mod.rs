//! Parses bytes into cases, and records the position of each case.
//!
//! A [`Reader`] fills one [`Batch`] at a time, and its caller solves that batch before requesting
//! the next. Only the first case of a batch may block on input, be larger than the buffer, or fail.
//! If a later case would do any of these, the reader rewinds to the start of that case and defers
//! it to the next batch. This rule gives streaming and constant memory, and ensures that the
//! earlier answers are written before any error.
//!
//! Bytes pass from the [`source`] through the [`buffer`] to the [`scanner`], which produces
//! [`token`]s. [`detect`] detects the format, and [`cases`] parses each [`header`] and its
//! [`rows`]. A case with the same [`separator`] after each line takes the [`fast_path`] instead.
//! Other [`text`] is skipped by the [`text_skipper`], or rejected with a [`syntax_error`].
//! [`layout_variant`] names the common differences from the canonical layout.

mod buffer;
mod cases;
mod detect;
mod fast_path;
mod header;
pub mod layout_variant;
pub mod recorder;
mod rows;
mod scanner;
mod separator;
mod source;
mod syntax_error;
#[cfg(test)]
mod tests;
mod text;
mod text_skipper;
mod token;

pub use source::InputSource;
#[cfg(test)]
pub use source::SourceKind;
pub use token::{LINE_PREFIX_BYTES, Token};

use crate::maze::{Batch, Case, Format};
use crate::simd::{InstructionSet, dispatch};
use crate::util::{Diagnostic, Result};
use buffer::Buffer;
use cases::{CaseParser, ReadOutcome};
use scanner::Scanner;
use syntax_error::SyntaxError;

/// Up to this input length, CPU feature detection costs more time than SIMD saves.
const MAX_BYTES_WITHOUT_SIMD: u64 = 4096;
/// The maximum length of the text after the last case that is passed to a solution.
const MAX_REMAINING_BYTES: usize = 64 << 20;

/// Reads the cases of one input.
pub struct Reader {
    scanner: Scanner,
    parser: CaseParser,
    /// `None` until more than [`MAX_BYTES_WITHOUT_SIMD`] bytes have been read.
    instruction_set: Option<InstructionSet>,
    is_finished: bool,
    /// Non-fatal diagnostics about skipped text.
    pub notices: Vec<Diagnostic>,
}

impl Reader {
    /// Reads `source` up to the first case, and detects which of `formats` it has. Fails if no
    /// format matches.
    pub fn open(source: InputSource, formats: &[&'static Format]) -> Result<Self> {
        let mut scanner = Scanner::new(Buffer::new(source));
        let mut notices = Vec::new();
        let parser = detect::detect_format(&mut scanner, formats).and_then(|(format, notice)| {
            notices.extend(notice);
            CaseParser::new(&mut scanner, format)
        });
        let parser = scanner.buffer.check_read_error(parser)?;
        Ok(Self { scanner, parser, instruction_set: None, is_finished: false, notices })
    }

    /// The instruction set that parsed the last batch. The solver should use the same one.
    pub fn instruction_set(&self) -> InstructionSet {
        self.instruction_set.unwrap_or_default()
    }

    /// Uses `instruction_set` for all later batches.
    pub fn set_instruction_set(&mut self, instruction_set: InstructionSet) {
        self.instruction_set = Some(instruction_set);
    }

    pub fn format(&self) -> &'static Format {
        self.parser.format
    }

    /// The case count at the start of the input, if the format has one.
    pub fn declared_count(&self) -> Option<u64> {
        self.parser.declared_count
    }

    /// The number of cases parsed so far.
    pub fn parsed_count(&self) -> u64 {
        self.parser.parsed_count
    }

    /// Calls `hook` before each read that may block. If `hook` returns false, the read fails.
    pub fn set_wait_hook(&mut self, hook: impl Fn() -> bool + Send + 'static) {
        self.scanner.buffer.wait_hook = Box::new(hook);
    }

    /// Reads the text after the last case, so that a [`recorder`] has the whole input. Fails if
    /// that text is longer than [`MAX_REMAINING_BYTES`].
    pub fn read_remaining_input(&mut self) -> Result<()> {
        let location = self.scanner.line_location();
        let buffer = &mut self.scanner.buffer;
        while !buffer.source.is_terminal() && buffer.refill(buffer.end_offset()) {
            if buffer.end_offset() - location.position.offset > MAX_REMAINING_BYTES as u64 {
                let error = SyntaxError::TextTooLong { max_bytes: MAX_REMAINING_BYTES };
                return Err(location.to_error(error));
            }
        }
        buffer.check_read_error(Ok(()))
    }

    /// Replaces the content of `batch` with the next cases. Returns false if no case remains.
    /// Only the first case of a batch can cause an error, and an error ends the input.
    pub fn fill_batch(&mut self, batch: &mut Batch) -> Result<bool> {
        batch.reset(self.parser.parsed_count);
        if self.is_finished {
            return Ok(false);
        }
        if self.instruction_set.is_none()
            && self.scanner.buffer.end_offset() > MAX_BYTES_WITHOUT_SIMD
        {
            self.set_instruction_set(InstructionSet::detect_best());
        }
        let result = self.read_batch(batch);
        self.is_finished = batch.is_empty();
        if self.is_finished {
            let notice = result.and_then(|()| self.parser.check_trailing_input(&mut self.scanner));
            self.notices.extend(self.scanner.buffer.check_read_error(notice)?);
        }
        Ok(!self.is_finished)
    }

    fn read_batch(&mut self, batch: &mut Batch) -> Result<()> {
        let instruction_set = self.instruction_set();
        let scanner = &mut self.scanner;
        loop {
            dispatch!(instruction_set, |isa| self.parser.read_with_fast_path(isa, scanner, batch));
            if batch.is_full() {
                break;
            }
            let checkpoint = (!batch.is_empty()).then(|| scanner.begin_look_ahead());
            let result =
                dispatch!(instruction_set, |isa| self.parser.read_next(isa, scanner, batch));
            match (result, checkpoint) {
                (Ok(ReadOutcome::Parsed), _) => scanner.commit(),
                (result, None) => return result.map(drop),
                (_, Some(checkpoint)) => {
                    batch.discard_reserved();
                    let was_incomplete = scanner.rewind(checkpoint);
                    if !(was_incomplete && scanner.buffer.source.is_ready() && scanner.read_more())
                    {
                        break;
                    }
                }
            }
        }
        Ok(())
    }
}

/// Parses all the cases of `file`, which is an input that is embedded in the program.
///
/// # Panics
/// Panics if `file` is not a valid input in `format`.
pub fn parse_cases(format: &'static Format, file: impl AsRef<[u8]> + Send + 'static) -> Vec<Case> {
    let mut reader = Reader::open(InputSource::from_bytes(file), &[format])
        .expect("`file` should start with a valid case count or header");
    let mut batch = Batch::default();
    let mut cases = Vec::new();
    while reader.fill_batch(&mut batch).expect("every case in `file` should be valid") {
        cases.extend(batch.iter_cases().map(|case| case.to_owned_case()));
    }
    cases
}
