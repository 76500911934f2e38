//! Parses the sequence of cases, and checks the input after the last case.

use super::fast_path;
use super::header::{CaseHeader, read_case_count, read_header};
use super::rows::RowParser;
use super::scanner::Scanner;
use super::separator::{RowSeparator, skip_separator};
use super::syntax_error::{Expected, SyntaxError};
use super::text::{make_unexpected_error, measure_row, scan_leading_numbers};
use super::text_skipper::{MAX_TRAILING_TEXT_BYTES, TextSkipper};
use super::token::Token;
use crate::maze::{Batch, Format, Framing};
use crate::simd::Isa;
use crate::util::{Diagnostic, Result, format_count, quote_text};

/// The outcome of [`CaseParser::read_next`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadOutcome {
    /// A case was added to the batch.
    Parsed,
    /// The cases have ended: at the declared count, the terminator, trailing text or EOF.
    EndOfCases,
    /// The next token is not a digit. Only the first case of a batch may examine such input.
    Deferred,
    /// A look-ahead reached the end of the buffer before the end of the case, or a read failed.
    Incomplete,
}

/// The parser state that is kept between cases.
pub struct CaseParser {
    pub format: &'static Format,
    pub declared_count: Option<u64>,
    pub parsed_count: u64,
    last_header: Option<CaseHeader>,
    /// True if the rows of the parsed cases have a line prefix.
    has_line_prefix: bool,
    /// The separator that the fast path expects after each line, once one has been detected.
    separator: Option<RowSeparator>,
    /// The notice about trailing text that ended the cases instead of a terminator.
    trailing_text_notice: Option<Diagnostic>,
}

impl CaseParser {
    /// Creates a parser, and reads the case count if `format` has one.
    pub fn new(scanner: &mut Scanner, format: &'static Format) -> Result<Self> {
        let is_counted = format.framing == Framing::Counted;
        let declared_count = is_counted.then(|| read_case_count(scanner)).transpose()?;
        Ok(Self {
            format,
            declared_count,
            parsed_count: 0,
            last_header: None,
            has_line_prefix: false,
            separator: None,
            trailing_text_notice: None,
        })
    }

    /// Adds cases to `batch` until it is full, or until the next case needs [`Self::read_next`].
    #[inline(always)]
    pub fn read_with_fast_path(&mut self, isa: impl Isa, scanner: &mut Scanner, batch: &mut Batch) {
        let Self { format, .. } = *self;
        let buffer = &scanner.buffer;
        let [mut position, header_start] = skip_separator(buffer, scanner.position);
        // Detection is slow, so it backs off exponentially in a file that has no fixed separator.
        if batch.len().is_power_of_two() {
            self.separator =
                fast_path::detect_separator(format, buffer, header_start).or(self.separator);
        }
        let separator =
            self.separator.filter(|separator| separator.has_line_prefix == self.has_line_prefix);
        let Some(separator) = separator.filter(|_| position.column() == 1) else { return };
        let mut parsed_count = self.parsed_count;
        let max_count = self.declared_count.unwrap_or(u64::MAX);
        while parsed_count < max_count
            && !batch.is_full()
            && let Some(next_position) =
                fast_path::read_case(isa, format, &separator, buffer, position, batch)
        {
            position = next_position;
            parsed_count += 1;
        }
        if parsed_count > self.parsed_count {
            let size = batch.get_case(batch.len() - 1).maze.size;
            self.last_header = Some(CaseHeader { size, target_moves: 0, has_inline_rows: false });
            self.parsed_count = parsed_count;
            scanner.position = position;
        }
    }

    /// Parses the next case, in any layout, and adds it to `batch`.
    #[inline(always)]
    pub fn read_next(
        &mut self,
        isa: impl Isa,
        scanner: &mut Scanner,
        batch: &mut Batch,
    ) -> Result<ReadOutcome> {
        if self.declared_count == Some(self.parsed_count) {
            return Ok(ReadOutcome::EndOfCases);
        }
        scanner.case_number = Some(self.parsed_count + 1);
        let starts_with_digit = scanner.skip_whitespace().is_digit();
        if batch.is_empty() && !self.has_next_header(scanner)? {
            return Ok(ReadOutcome::EndOfCases);
        }
        if !starts_with_digit {
            return Ok(ReadOutcome::Deferred);
        }
        let format = self.format;
        let header_location = scanner.line_location();
        let Some(header) = read_header(scanner, format)? else {
            return Ok(ReadOutcome::EndOfCases);
        };
        if scanner.abort_look_ahead_if_short(header.size.area()) {
            return Ok(ReadOutcome::Incomplete);
        }
        let endpoints = RowParser::new(isa, format, header, batch.reserve_words(header.size))
            .read_rows(scanner, header_location)?;
        if scanner.is_incomplete() {
            return Ok(ReadOutcome::Incomplete);
        }
        let first_row_line = header_location.position.line + u64::from(!header.has_inline_rows);
        let has_line_prefix = scanner.last_prefixed_line >= first_row_line;
        if has_line_prefix != self.has_line_prefix && self.parsed_count > 0 {
            let error = SyntaxError::InconsistentLinePrefix { has_line_prefix };
            return Err(header_location.to_error(error));
        }
        self.has_line_prefix = has_line_prefix;
        batch.push(header.size, endpoints, header.target_moves, header_location.position);
        self.parsed_count += 1;
        self.last_header = Some(header);
        Ok(ReadOutcome::Parsed)
    }

    /// Returns true if a header starts at the scanner's position. Returns false if the cases have
    /// ended, after skipping any trailing text.
    #[cold]
    fn has_next_header(&mut self, scanner: &mut Scanner) -> Result<bool> {
        let token = scanner.peek();
        let formats = &[self.format];
        // On a terminal, unexpected text is an error.
        let allows_trailing_text =
            self.declared_count.is_none() && !scanner.buffer.source.is_terminal();
        let is_text = |scanner: &mut Scanner| {
            let numbers = scan_leading_numbers(scanner, formats);
            numbers.count < 3 && !numbers.can_start_cases
        };
        if token.is_digit() && !(allows_trailing_text && scanner.look_ahead(is_text)) {
            return Ok(true);
        }
        match (token, self.declared_count) {
            (Token::End, None) => {}
            (Token::End, Some(declared_count)) => {
                let error =
                    SyntaxError::TooFewMazes { declared_count, parsed_count: self.parsed_count };
                return Err(scanner.line_location().to_error(error));
            }
            _ => {
                self.reject_extra_row(scanner)?;
                if !allows_trailing_text {
                    return Err(make_unexpected_error(scanner, Expected::Header(self.format)));
                }
                self.trailing_text_notice = Some(self.skip_trailing_text(scanner)?);
            }
        }
        Ok(false)
    }

    /// Skips text up to the end of the input or a terminator, and returns a notice about the text.
    /// Fails if the text contains a case or is followed by one.
    fn skip_trailing_text(&self, scanner: &mut Scanner) -> Result<Diagnostic> {
        scanner.case_number = None;
        let location = scanner.line_location();
        let excerpt = scanner.look_ahead(Scanner::read_excerpt);
        let formats = &[self.format];
        let mut skipper = TextSkipper::new(formats, MAX_TRAILING_TEXT_BYTES);
        let is_terminator =
            |scanner: &mut Scanner| matches!(read_header(scanner, self.format), Ok(None));
        loop {
            skipper.skip_line(scanner)?;
            if let Some(error) = skipper.header_error.take() {
                return Err(error);
            }
            let token = scanner.skip_whitespace();
            if token == Token::End || token.is_digit() && scanner.look_ahead(is_terminator) {
                skipper.reject_headerless_maze()?;
                return Ok(location.to_diagnostic(format_stop_notice(&excerpt, "the last case")));
            }
            let numbers = scanner.look_ahead(|scanner| scan_leading_numbers(scanner, formats));
            if numbers.count == 3 && numbers.can_start_cases {
                return Err(location.to_error(SyntaxError::TextBetweenCases {
                    excerpt,
                    format: self.format,
                    next_header_line: scanner.position.line,
                }));
            }
        }
    }

    /// Fails if an extra row of the last maze is at the scanner's position. A comment such as
    /// `// ...` is not a row.
    fn reject_extra_row(&self, scanner: &mut Scanner) -> Result<()> {
        let Some(CaseHeader { size, has_inline_rows, .. }) = self.last_header else {
            return Ok(());
        };
        let row_width =
            scanner.look_ahead(|scanner| measure_row(scanner, self.format, has_inline_rows));
        let has_wall = |scanner: &mut Scanner| scanner.read_excerpt().contains(&self.format.wall);
        if (scanner.last_prefixed_line == scanner.position.line) == self.has_line_prefix
            && row_width.is_some_and(|width| width == size.width || scanner.look_ahead(has_wall))
        {
            scanner.case_number = Some(self.parsed_count);
            return Err(scanner.line_location().to_error(SyntaxError::TooManyRows));
        }
        Ok(())
    }

    /// Returns a notice if text follows the last case. Does not read from a terminal.
    pub fn check_trailing_input(&mut self, scanner: &mut Scanner) -> Result<Option<Diagnostic>> {
        scanner.case_number = None;
        if self.trailing_text_notice.is_some()
            || scanner.buffer.source.is_terminal()
            || scanner.skip_whitespace() == Token::End
        {
            return Ok(self.trailing_text_notice.take());
        }
        if self.declared_count.is_some() {
            self.reject_extra_row(scanner)?;
        }
        let location = scanner.line_location();
        let end_description = match self.declared_count {
            Some(count) => &format!("the {} declared", format_count(count, "maze")),
            None => "`0 0 0`",
        };
        let message = format_stop_notice(&scanner.read_excerpt(), end_description);
        Ok(Some(location.to_diagnostic(message)))
    }
}

/// Formats the notice for unparsed text that starts with `excerpt`. `end_description` names the
/// end of the cases, such as "the last case".
fn format_stop_notice(excerpt: &[u8], end_description: &str) -> String {
    format!("reading stopped at {}, which follows {end_description}", quote_text(excerpt))
}
