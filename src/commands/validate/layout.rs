//! Compares a file with its canonical form, and describes the first difference.

use crate::input::Token;
use crate::input::layout_variant::LayoutVariant;
use crate::input::recorder::RecordedInput;
use crate::util::{Diagnostic, Location, MAX_QUOTE_CHARS, Position, quote_text};

/// Exceeds the length of any `MAX_QUOTE_CHARS` characters, which take up to 4 bytes each in UTF-8.
const MAX_EXCERPT_BYTES: usize = 5 * MAX_QUOTE_CHARS;

/// Compares a file with its canonical form, one group of lines at a time.
#[derive(Default)]
pub struct LayoutChecker {
    /// The end of the prefix that equals the canonical form.
    matched_end: Position,
    /// A reused buffer for the canonical form of the current lines.
    canonical: Vec<u8>,
    violation: Option<Diagnostic>,
}

impl LayoutChecker {
    /// Returns the first difference from the canonical form, if one has been found.
    pub fn violation(&self) -> Option<&Diagnostic> {
        self.violation.as_ref()
    }

    /// Checks that `input` continues with the lines that `write_canonical` produces.
    pub fn check_lines(
        &mut self,
        input: &RecordedInput,
        case_number: Option<u64>,
        write_canonical: impl FnOnce(&mut Vec<u8>),
    ) {
        if self.violation.is_some() {
            return;
        }
        self.canonical.clear();
        write_canonical(&mut self.canonical);
        let actual = input.get_bytes_from(self.matched_end.offset);
        let canonical = &self.canonical[..];
        if actual.starts_with(canonical) {
            self.matched_end =
                self.matched_end.advance_lines(canonical.len(), count_newlines(canonical));
            return;
        }
        let common_prefix_len = actual
            .iter()
            .zip(canonical)
            .take_while(|(actual_byte, canonical_byte)| actual_byte == canonical_byte)
            .count();
        let position =
            canonical[..common_prefix_len].chunks(1).fold(self.matched_end, |position, byte| {
                Token::from_prefix(byte).compute_end_position(position)
            });
        let difference = describe_difference(
            &actual[common_prefix_len..],
            &canonical[common_prefix_len..],
            position.column() == 1,
        );
        self.violation = Some(Location::new(case_number, position).to_diagnostic(difference));
    }

    /// Checks that `input` has no bytes after the matched prefix.
    pub fn check_end(&mut self, input: &RecordedInput) {
        if self.violation.is_none() && !input.get_bytes_from(self.matched_end.offset).is_empty() {
            let location = Location::new(None, self.matched_end);
            let actual = match get_first_line(input.get_bytes_from(self.matched_end.offset)) {
                [] => "a blank line".into(),
                line => quote_text(line),
            };
            self.violation = Some(
                location.to_diagnostic(format!("found {actual} after the end, expected nothing")),
            );
        }
    }
}

fn count_newlines(text: &[u8]) -> u64 {
    // The count in a chunk of this size fits in a `u8`.
    const CHUNK_BYTES: usize = 128;

    // Summing into a `u8` lets the compiler vectorise the loop.
    let count_in_chunk =
        |chunk: &[u8]| chunk.iter().map(|&byte| u8::from(byte == b'\n')).sum::<u8>();
    text.chunks(CHUNK_BYTES).map(|chunk| u64::from(count_in_chunk(chunk))).sum()
}

fn get_first_line(text: &[u8]) -> &[u8] {
    let length =
        text.iter().take(MAX_EXCERPT_BYTES).take_while(|byte| !b"\r\n".contains(byte)).count();
    &text[..length]
}

/// Describes the difference between `actual` and `canonical`, whose first bytes differ.
fn describe_difference(actual: &[u8], canonical: &[u8], is_at_line_start: bool) -> String {
    if let Some(variant) = LayoutVariant::from_difference(actual, canonical[0], is_at_line_start) {
        return variant.describe_violation().into();
    }
    match (Token::from_prefix(actual), canonical[0]) {
        (Token::LineEnd(_), b'\n') => "a CR line end, expected LF",
        (Token::Blank(_), b'\n') => "the line continues, expected a line end",
        (Token::LineEnd(_), _) => "a line end inside a header",
        (Token::Blank(_), _) if actual[0] == b' ' => "an extra space",
        (Token::Byte(b'0'), _) => "a leading zero",
        _ => {
            let expected = if canonical[0] == b'\n' {
                "a line end".into()
            } else {
                quote_text(get_first_line(canonical))
            };
            return format!("found {}, expected {expected}", quote_text(get_first_line(actual)));
        }
    }
    .into()
}
