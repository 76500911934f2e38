//! Selects the warnings of GCC and Clang that almost always mean a bug.

use super::SourceFile;
use super::sanitizers::{Finding, FindingKind, MAX_FINDINGS};
use crate::util::escape_text;

/// Enables the [`SELECTED_WARNINGS`], and the warning about the return type of `main`.
pub const WARNING_FLAGS: &str =
    "-Wmain -Wparentheses -Wunused-value -Wempty-body -Wformat -Wuninitialized";
/// Each entry is the tag of a warning, and a phrase that the warning must also contain. One tag
/// can cover harmless warnings too, such as `&&` inside `||` for `-Wparentheses`.
const SELECTED_WARNINGS: [(&str, &str); 8] = [
    ("[-Wparentheses]", "assignment"),
    ("[-Wunused-value]", ""),
    ("[-Wunused-comparison]", ""),
    ("[-Wempty-body]", "if"),
    ("[-Wformat=]", "expects"),
    ("[-Wformat]", "specifies type"),
    ("[-Wformat-insufficient-args]", ""),
    ("[-Wuninitialized]", ""),
];
/// The type of `&row` in `scanf("%s", &row)`. That argument has the wrong type, but it works.
const ARRAY_POINTER_TYPE: &str = "(*)[";

/// Parses the selected warnings in the compiler's `messages`, at most one for each line of `source`.
pub fn parse_warnings(messages: &str, source: &SourceFile) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Vec::new();
    for message in messages.lines() {
        if let Some((location, text)) = message.split_once(": warning: ")
            && let Some((tag, _)) = SELECTED_WARNINGS
                .iter()
                .find(|(tag, phrase)| text.ends_with(tag) && text.contains(phrase))
            && !text.contains(ARRAY_POINTER_TYPE)
            && let Some(line) = source.find_mentioned_line(location)
            && findings.iter().all(|finding| finding.line.as_ref() != Some(&line))
        {
            let text = escape_text(text.trim_suffix(*tag).trim_end());
            let message = format!("{}: {text}", line.file_and_line);
            findings.push(Finding { kind: FindingKind::Other, message, line: Some(line) });
        }
    }
    findings.truncate(MAX_FINDINGS);
    findings
}
