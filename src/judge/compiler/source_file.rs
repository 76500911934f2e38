//! The content of a source file, and the lines that messages refer to.

use super::Toolchain;
use crate::util::{Error, Result, escape_path, escape_text};
use std::fs;
use std::path::Path;

/// A source file in a known language.
pub struct SourceFile {
    pub toolchain: &'static Toolchain,
    /// The path that the user gave, escaped.
    pub name: String,
    /// The content that is compiled.
    pub bytes: Vec<u8>,
    /// The original content as valid UTF-8, without a byte-order mark.
    pub text: String,
    /// True if `bytes` has `%lld` where the original has `%I64d`.
    pub has_i64_conversion: bool,
}

/// A line of a source file. Both fields are escaped.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SourceLine {
    /// For example, `solution.cpp:42`.
    pub file_and_line: String,
    pub text: String,
}

impl SourceFile {
    pub fn from_path(path: &Path, toolchain: &'static Toolchain) -> Result<Self> {
        let bytes = fs::read(path).map_err(|cause| Error::from_read(path, cause))?;
        Ok(Self::new(toolchain, &escape_path(path), bytes))
    }

    pub fn new(toolchain: &'static Toolchain, name: &str, mut bytes: Vec<u8>) -> Self {
        let text = String::from_utf8_lossy(&bytes).trim_start_matches('\u{FEFF}').to_owned();
        let original_len = bytes.len();
        if toolchain.language.is_c_or_cpp() {
            bytes = replace_i64_conversions(&bytes);
        }
        let has_i64_conversion = bytes.len() != original_len;
        Self { toolchain, name: name.into(), bytes, text, has_i64_conversion }
    }

    /// Returns the content as UTF-8 without a byte-order mark. If it has another encoding, each byte
    /// outside ASCII becomes a letter of its own, so that different identifiers stay different.
    pub fn convert_to_utf8(&self) -> String {
        if str::from_utf8(&self.bytes).is_ok() {
            return self.text.clone();
        }
        // U+0180 to U+01FF are all letters.
        let to_letter =
            |byte: u8| char::from_u32(u32::from(byte) + if byte.is_ascii() { 0 } else { 0x100 });
        self.bytes
            .trim_prefix("\u{FEFF}".as_bytes())
            .iter()
            .copied()
            .filter_map(to_letter)
            .collect()
    }

    /// Returns the line of this source that `message` refers to as `NAME:NUMBER`.
    pub fn find_mentioned_line(&self, message: &str) -> Option<SourceLine> {
        // The space prevents a match with the end of another file's name.
        let message = format!(" {message}");
        let (_, rest) = message.split_once(&format!(" {}:", self.name))?;
        let digits = rest.split(|character: char| !character.is_ascii_digit()).next()?;
        let line_number: usize = digits.parse().ok()?;
        let text = self.text.lines().nth(line_number.checked_sub(1)?)?.replace('\t', " ");
        Some(SourceLine {
            file_and_line: format!("{}:{line_number}", self.name),
            text: escape_text(text.trim()),
        })
    }
}

/// Replaces `I64` with `ll` in conversions such as `%I64d` and `%-8I64u`. Only Windows reads `I64`
/// as a length modifier. Other C libraries accept it too, but as a flag and a width of 64.
fn replace_i64_conversions(source: &[u8]) -> Vec<u8> {
    let mut result = Vec::with_capacity(source.len());
    let mut rest = source;
    while let Some(index) = rest.iter().position(|&byte| byte == b'%') {
        let specifier = &rest[index + 1..];
        let prefix_len = match specifier {
            [b'%', ..] => 1,
            _ => specifier.iter().take_while(|byte| b"-+#*.0123456789".contains(byte)).count(),
        };
        result.extend(&rest[..=index + prefix_len]);
        rest = &specifier[prefix_len..];
        if let [b'I', b'6', b'4', b'd' | b'i' | b'o' | b'u' | b'x' | b'X', ..] = rest
            && specifier[0] != b'%'
        {
            result.extend(b"ll");
            rest = &rest[b"I64".len()..];
        }
    }
    result.extend(rest);
    result
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_whole_i64_conversions_are_replaced() {
        let source = r#"f("%I64d %-8I64u %%I64d %%%I64x %d", x%I64, x % I64); %"#;
        let expected = r#"f("%lld %-8llu %%I64d %%%llx %d", x%I64, x % I64); %"#;
        assert_eq!(super::replace_i64_conversions(source.as_bytes()), expected.as_bytes());
    }
}
