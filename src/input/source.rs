//! The source of the input bytes: a file, a pipe, a terminal or memory.

use crate::platform;
use crate::util::{Error, Result, quote_path};
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;
use std::sync::Arc;

/// The type of a source, which determines whether a read may block.
#[derive(Clone)]
pub enum SourceKind {
    /// A regular file: a read never blocks.
    File,
    /// A read may block on another process. If the handle is present, the pipe can be polled.
    Pipe(Option<Arc<File>>),
    /// A read may block on keyboard input, and the user usually sends no EOF.
    Terminal,
}

/// An open input.
pub struct InputSource {
    pub bytes: Box<dyn Read + Send>,
    pub kind: SourceKind,
    /// The name of the source in error messages.
    pub name: String,
}

impl InputSource {
    /// Returns true if the next read is guaranteed not to block.
    pub fn is_ready(&self) -> bool {
        match &self.kind {
            SourceKind::File => true,
            SourceKind::Pipe(Some(pipe)) => platform::is_pipe_readable(pipe),
            _ => false,
        }
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self.kind, SourceKind::Terminal)
    }

    /// Creates a source that reads `bytes` from memory.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + 'static) -> Self {
        Self {
            bytes: Box::new(io::Cursor::new(bytes)),
            kind: SourceKind::File,
            name: "memory".into(),
        }
    }

    /// Opens the file at `path`, or standard input if `path` is `None`.
    pub fn open(path: Option<&Path>) -> Result<Self> {
        let name = path.map_or("standard input".into(), quote_path);
        if path.is_none() && io::stdin().is_terminal() {
            // `Stdin` converts the text of a Windows console to UTF-8, which a `File` does not.
            return Ok(Self { bytes: Box::new(io::stdin()), kind: SourceKind::Terminal, name });
        }
        let file = path.map_or_else(platform::open_standard_input, File::open);
        let file =
            file.map(Arc::new).map_err(|error| Error::Io(format!("cannot open {name}"), error))?;
        let kind = if platform::is_regular_file(&file) {
            SourceKind::File
        } else if file.is_terminal() {
            SourceKind::Terminal
        } else {
            platform::increase_pipe_capacity(&file);
            SourceKind::Pipe(Some(file.clone()))
        };
        Ok(Self { bytes: Box::new(file), kind, name })
    }
}
