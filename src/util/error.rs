//! The program's errors, and helpers for writing messages.

use super::Location;
use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};
use std::str::Utf8Chunk;
use std::time::Duration;

/// The result of anything that may end the program with a message.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a command stopped early.
#[derive(Debug)]
pub enum Error {
    /// The command line is wrong.
    Usage(String),
    /// The input is malformed, or exceeds a stated limit.
    Input(Box<Diagnostic>),
    /// A case was still undecided at its time limit.
    Undecided(Box<Location>, Duration),
    /// An error in the input with this name, when there are several inputs.
    InFile(String, Box<Error>),
    /// A system call failed. The text says what was attempted.
    Io(String, io::Error),
    /// The reader of standard output has closed it. This needs no message.
    ClosedPipe,
    /// Ctrl-C or a similar signal arrived while a program was running, or its job was cancelled.
    Interrupted,
}

impl Error {
    /// Classifies a failed write to standard output.
    pub fn from_output_write(cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Io("cannot write the output".into(), cause),
        }
    }

    /// A file or a directory could not be read.
    pub fn from_read(path: &Path, cause: io::Error) -> Self {
        Self::Io(format!("cannot read {}", quote_path(path)), cause)
    }

    /// A file or a directory could not be created or written.
    pub fn from_create(path: &Path, cause: io::Error) -> Self {
        Self::Io(format!("cannot write {}", quote_path(path)), cause)
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Usage(message) => f.write_str(message),
            Self::Input(diagnostic) => diagnostic.fmt(f),
            Self::Undecided(location, limit) => write!(
                f,
                "{location}: undecided after {} s; --time-limit SECONDS changes the limit (0 for none)",
                limit.as_secs_f64()
            ),
            Self::InFile(name, error) => write!(f, "{name}: {error}"),
            Self::Io(action, cause) => write!(f, "{action}: {cause}"),
            Self::ClosedPipe => f.write_str("the output is closed"),
            Self::Interrupted => f.write_str("interrupted"),
        }
    }
}

impl Location {
    /// Creates a message about this location.
    pub fn to_diagnostic(self, message: impl Display) -> Diagnostic {
        Diagnostic { location: self, message: message.to_string() }
    }

    /// Creates an input error at this location.
    #[cold]
    pub fn to_error(self, message: impl Display) -> Error {
        Error::Input(Box::new(self.to_diagnostic(message)))
    }
}

/// A message about the input, with its location.
#[derive(Debug)]
pub struct Diagnostic {
    pub location: Location,
    message: String,
}

impl Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.location, self.message)
    }
}

/// The maximum number of characters that [`quote_text`] shows.
pub const MAX_QUOTE_CHARS: usize = 40;

/// Formats external `text` for a message: escaped, in backquotes, and truncated if it is long.
pub fn quote_text(text: &[u8]) -> String {
    let text = String::from_utf8_lossy(text);
    let prefix: String = text.chars().take(MAX_QUOTE_CHARS).collect();
    let marker = if prefix.len() < text.len() { " (cut)" } else { "" };
    format!("`{}`{marker}", escape_text(&prefix))
}

/// Formats `path` for a message: escaped and in backquotes, but never truncated.
pub fn quote_path(path: &Path) -> String {
    format!("`{}`", escape_path(path))
}

/// Quotes each of `paths`, and joins them with commas.
pub fn quote_paths<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> String {
    paths.into_iter().map(|path| quote_path(path)).collect::<Vec<_>>().join(", ")
}

/// Escapes `path`. A byte that is not valid UTF-8 becomes an escape such as `\xc3`, so that two names
/// in another encoding stay different.
pub fn escape_path(path: &Path) -> String {
    let escape_chunk = |chunk: Utf8Chunk| {
        let valid_text = escape_text(chunk.valid());
        format!("{valid_text}{}", chunk.invalid().escape_ascii())
    };
    path.as_os_str().as_encoded_bytes().utf8_chunks().map(escape_chunk).collect()
}

/// Replaces each unprintable character in `text` with an escape such as `\u{1b}`.
pub fn escape_text(text: &str) -> String {
    let escape_character = |character: char| match character {
        '\\' | '\'' | '"' => character.to_string(),
        _ => character.escape_debug().to_string(),
    };
    text.chars().map(escape_character).collect()
}

/// Formats a count with its noun: `1 cell`, `2 cells`.
pub fn format_count(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
