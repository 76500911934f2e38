//! The common differences between real files and the canonical layout.
//!
//! `validate` recognises a variant to name it. The judge adds and removes variants to find out
//! which one a solution misreads.

use super::Token;
use crate::maze::{Framing, TERMINATOR};
use LayoutVariant::{
    BlankLines, ByteOrderMark, Crlf, NoFinalNewline, NoTerminator, TrailingBlanks,
};

/// One such difference. Several variants are added in this order, and removed in the reverse order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayoutVariant {
    NoTerminator,
    BlankLines,
    TrailingBlanks,
    NoFinalNewline,
    Crlf,
    ByteOrderMark,
}

/// One step in converting a file to the canonical layout.
pub struct Removal {
    pub variant: LayoutVariant,
    /// True if the file had the variant wherever [`LayoutVariant::add_to`] puts it, and not only
    /// on some lines.
    pub was_everywhere: bool,
    /// The file without this variant and those of the earlier steps.
    pub text: String,
}

impl LayoutVariant {
    /// Recognises the variant at the start of `actual`, where the canonical layout has
    /// `expected_byte`. The two must differ.
    pub fn from_difference(
        actual: &[u8],
        expected_byte: u8,
        is_at_line_start: bool,
    ) -> Option<Self> {
        let mut after_blanks = actual;
        while Token::from_prefix(after_blanks).is_blank() {
            after_blanks = &after_blanks[Token::from_prefix(after_blanks).byte_len()..];
        }
        let has_only_blanks = Token::from_prefix(after_blanks).ends_line();
        match (Token::from_prefix(actual), expected_byte) {
            (Token::End, b'\n') => Some(NoFinalNewline),
            (Token::End, _) => Some(NoTerminator),
            (Token::LineEnd(_) | Token::Blank(_), _) if is_at_line_start && has_only_blanks => {
                Some(BlankLines)
            }
            // A CR is a line end of its own only if another byte follows it.
            (Token::LineEnd(1), b'\n') if actual.len() > 1 => None,
            (Token::LineEnd(_), b'\n') => Some(Crlf),
            (Token::Blank(_), b'\n') if has_only_blanks => Some(TrailingBlanks),
            (Token::ByteOrderMark, _) => Some(ByteOrderMark),
            _ => None,
        }
    }

    /// Returns the message of `validate` for the first occurrence of this variant.
    pub fn describe_violation(self) -> &'static str {
        match self {
            NoTerminator => "the terminator `0 0 0` is missing",
            BlankLines => "a blank line",
            TrailingBlanks => "trailing spaces",
            NoFinalNewline => "the final newline is missing",
            Crlf => "a CRLF line end, expected LF",
            ByteOrderMark => "a byte-order mark",
        }
    }

    /// Adds this variant to a canonical `file`.
    pub fn add_to(self, file: &[u8]) -> Vec<u8> {
        let text = String::from_utf8_lossy(file);
        match self {
            NoTerminator => text.trim_end_matches(TERMINATOR).into(),
            BlankLines => text.replace('\n', "\n\n"),
            TrailingBlanks => text.replace('\n', " \n"),
            NoFinalNewline => text.trim_end_matches('\n').into(),
            Crlf => text.replace('\n', "\r\n"),
            ByteOrderMark => format!("\u{FEFF}{text}"),
        }
        .into_bytes()
    }

    /// Removes the variants that `file` has, one in each step.
    pub fn remove_all(file: &[u8], framing: Framing) -> impl Iterator<Item = Removal> + use<> {
        let order = [ByteOrderMark, Crlf, NoFinalNewline, TrailingBlanks, BlankLines, NoTerminator];
        let mut current = String::from_utf8_lossy(file).into_owned();
        order.into_iter().filter_map(move |variant| {
            let text =
                Some(variant.remove_from(&current, framing)).filter(|text| *text != current)?;
            let was_everywhere = variant.add_to(text.as_bytes()) == current.as_bytes();
            current.clone_from(&text);
            Some(Removal { variant, was_everywhere, text })
        })
    }

    fn remove_from(self, text: &str, framing: Framing) -> String {
        let lines = text.split_terminator('\n');
        match self {
            NoTerminator if framing == Framing::Terminated && !text.contains(TERMINATOR) => {
                format!("{text}{TERMINATOR}")
            }
            BlankLines => {
                lines.filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]).collect()
            }
            TrailingBlanks => {
                lines.flat_map(|line| [line.trim_end_matches([' ', '\t']), "\n"]).collect()
            }
            NoFinalNewline if !text.ends_with('\n') => format!("{text}\n"),
            Crlf => text.replace("\r\n", "\n"),
            ByteOrderMark => text.trim_start_matches('\u{FEFF}').into(),
            NoTerminator | NoFinalNewline => text.into(),
        }
    }
}
