//! Decides which files and directories among the submissions get a row.

use super::report_store::is_stored_report;
use crate::commands::files::is_ignored;
use crate::judge::Toolchain;
use crate::util::{Error, Result, escape_path, list_entries};
use std::fmt::{self, Display};
use std::fs;
use std::path::{Path, PathBuf};

/// Source files that a project needs for its build, and that contain no solution.
const SUPPORT_FILES: [&str; 5] =
    ["__init__.py", "package-info.java", "module-info.java", "stdafx.cpp", "pch.cpp"];
/// The maximum number of file names in the row of a directory without a source.
const MAX_LISTED_FILES: usize = 10;

/// A file or directory that is listed as one row of the results.
pub enum Entry {
    Source(&'static Toolchain),
    Skipped(SkipReason),
    Unreadable(Error),
}

/// Why an entry is not judged.
pub enum SkipReason {
    UnknownExtension,
    SupportFile,
    NotRegularFile,
    DirectoryLink,
    /// The entry is a directory. The value lists its contents, relative to that directory.
    NoSource(Vec<PathBuf>),
}

/// The entries of all submissions, in the order of the rows.
#[derive(Default)]
pub struct Listing {
    pub entries: Vec<(PathBuf, Entry)>,
    /// The top-level paths that have no source. Each may be a student who gets no verdict.
    pub paths_without_source: Vec<PathBuf>,
}

impl Listing {
    /// Lists one directory, or several files and directories. Fails if there is nothing to judge.
    pub fn from_operands(operands: &[PathBuf]) -> Result<Self> {
        let mut top_level_paths = match operands {
            [directory] if directory.is_dir() => list_entries(directory)?,
            _ => operands.to_vec(),
        };
        top_level_paths.retain(|path| {
            !is_ignored(path) || operands.contains(path) && Toolchain::from_path(path).is_some()
        });
        let mut listing = Self::default();
        for path in top_level_paths {
            // A link to a directory is followed only if it is an operand.
            let is_directory_operand = operands.contains(&path) && path.is_dir();
            let entries =
                if is_directory_operand { list_directory(&path) } else { list_path(&path) };
            listing.paths_without_source.extend(are_all_skipped(&entries).then_some(path));
            listing.entries.extend(entries);
        }
        if listing.entries.is_empty() || are_all_skipped(&listing.entries) {
            let message = "the directory or list of files after `--` has no source in C, C++, Java, \
                           Python or Rust: check a compiled program alone, as in `-- ./program`";
            return Err(Error::Usage(message.into()));
        }
        Ok(listing)
    }
}

fn list_path(path: &Path) -> Vec<(PathBuf, Entry)> {
    let file_name = path.file_name().unwrap_or_default();
    let entry = match fs::metadata(path) {
        Ok(metadata) if metadata.is_dir() && path.is_symlink() => {
            Entry::Skipped(SkipReason::DirectoryLink)
        }
        Ok(metadata) if metadata.is_dir() => return list_directory(path),
        // Reading a named pipe would block forever.
        Ok(metadata) if !metadata.is_file() => Entry::Skipped(SkipReason::NotRegularFile),
        Ok(_) if is_stored_report(path) => return Vec::new(),
        _ if SUPPORT_FILES.iter().any(|name| file_name.eq_ignore_ascii_case(name)) => {
            Entry::Skipped(SkipReason::SupportFile)
        }
        _ if let Some(toolchain) = Toolchain::from_path(path) => Entry::Source(toolchain),
        Err(cause) if !path.is_symlink() => Entry::Unreadable(Error::from_read(path, cause)),
        _ => Entry::Skipped(SkipReason::UnknownExtension),
    };
    vec![(path.into(), entry)]
}

/// A directory without a source is a single entry. A directory with only reports has no entry.
fn list_directory(directory: &Path) -> Vec<(PathBuf, Entry)> {
    let (mut contents, visible_paths): (Vec<_>, Vec<_>) = match list_entries(directory) {
        Ok(paths) => paths.into_iter().partition(|path| is_ignored(path)),
        Err(error) => return vec![(directory.into(), Entry::Unreadable(error))],
    };
    let entries: Vec<_> = visible_paths.iter().flat_map(|path| list_path(path)).collect();
    if !visible_paths.is_empty() && !are_all_skipped(&entries) {
        return entries;
    }
    // The ignored paths are named last, because they are the least likely to be a solution.
    let skipped_files = entries.into_iter().flat_map(|(path, entry)| match entry {
        Entry::Skipped(SkipReason::NoSource(files)) if !files.is_empty() => {
            files.iter().map(|file| path.join(file)).collect()
        }
        _ => vec![path],
    });
    contents.splice(..0, skipped_files);
    let relative_paths = contents.iter().flat_map(|path| path.strip_prefix(directory));
    let reason = SkipReason::NoSource(relative_paths.map(PathBuf::from).collect());
    vec![(directory.into(), Entry::Skipped(reason))]
}

fn are_all_skipped(entries: &[(PathBuf, Entry)]) -> bool {
    !entries.is_empty() && entries.iter().all(|(_, entry)| matches!(entry, Entry::Skipped(_)))
}

impl Display for SkipReason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::UnknownExtension => f.write_str("not a known source type"),
            Self::SupportFile => f.write_str("a project's support file"),
            Self::NotRegularFile => f.write_str("not a regular file"),
            Self::DirectoryLink => f.write_str("a link to a directory"),
            Self::NoSource(files) if files.is_empty() => f.write_str("an empty directory"),
            Self::NoSource(files) => {
                let mut names: Vec<_> =
                    files.iter().take(MAX_LISTED_FILES).map(|file| escape_path(file)).collect();
                if files.len() > MAX_LISTED_FILES {
                    names.push(format!("and {} more", files.len() - MAX_LISTED_FILES));
                }
                write!(f, "no source, only {}", names.join(", "))
            }
        }
    }
}
