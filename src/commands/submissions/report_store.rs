//! Writes the reports of `--out` without losing a user's edits.
//!
//! A finished report is written to a temporary file and then renamed to its path, so an error or
//! Ctrl-C leaves the previous report intact. The second-to-last line holds a checksum of all the
//! other bytes:
//!
//! ```text
//! checksum: 5f0e6b1c9a7d3e42
//! verdict: WA
//! ```
//!
//! A file at that path without a valid checksum is user data. It is first renamed to an unused
//! name: `ana.c.txt` becomes `ana.c.edited-1.txt`.

use crate::judge::{Toolchain, Verdict};
use crate::util::{
    Error, Result, list_files_recursively, make_unique_path, print_message, quote_paths,
};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

const CHECKSUM_PREFIX: &str = "checksum: ";
/// The start of the extension that marks a preserved file. A number follows it.
const EDITED_MARKER: &str = "edited-";

/// The reports of one run of `check`.
pub struct ReportStore<'a> {
    output_directory: &'a Path,
    /// Maps the path of each report that this run has written to the path of its source.
    written_reports: BTreeMap<PathBuf, PathBuf>,
    /// The new paths of the files that this run has preserved.
    preserved_files: Vec<PathBuf>,
}

impl<'a> ReportStore<'a> {
    /// Creates `output_directory`, so that an invalid path is an error before any source is built.
    pub fn create(output_directory: &'a Path) -> Result<Self> {
        fs::create_dir_all(output_directory)
            .map_err(|cause| Error::from_create(output_directory, cause))?;
        Ok(Self { output_directory, written_reports: BTreeMap::new(), preserved_files: Vec::new() })
    }

    /// Maps `path` to the same path below the output directory, as `cp --parents` does.
    fn map_path(&self, path: &Path) -> PathBuf {
        let names = path.components().filter_map(|component| match component {
            Component::Normal(name) => Some(name),
            // A report must stay inside the output directory.
            Component::ParentDir => Some("_".as_ref()),
            Component::Prefix(_) | Component::RootDir | Component::CurDir => None,
        });
        self.output_directory.join(names.collect::<PathBuf>())
    }

    /// Stores `report`, which is the output of `check` for `source`.
    pub fn write_report(&mut self, source: &Path, report: &str) -> Result<()> {
        let path = self.map_path(source).with_added_extension("txt");
        // For example, `../a.c` and `_/a.c` have the same report path.
        if let Some(other_source) = self.written_reports.get(&path)
            && other_source.canonicalize().ok() != source.canonicalize().ok()
        {
            let cause = io::Error::other("another source of this run has the same report path");
            return Err(Error::from_create(&path, cause));
        }
        let directory = path.parent().unwrap_or(self.output_directory);
        let temp_path = make_unique_path(directory);
        let result = fs::create_dir_all(directory)
            .and_then(|()| fs::write(&temp_path, add_checksum(report)))
            .and_then(|()| self.preserve_if_edited(&path))
            .and_then(|()| fs::rename(&temp_path, &path));
        if let Err(cause) = result {
            let _ = fs::remove_file(temp_path);
            return Err(Error::from_create(&path, cause));
        }
        self.written_reports.insert(path, source.into());
        Ok(())
    }

    /// Renames the file at `path` to an unused name, unless it is an unedited report.
    fn preserve_if_edited(&mut self, path: &Path) -> io::Result<()> {
        let metadata = match path.symlink_metadata() {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(()),
            result => result?,
        };
        if metadata.is_dir() {
            return Err(ErrorKind::IsADirectory.into());
        } else if metadata.is_file()
            && fs::read_to_string(path).is_ok_and(|text| has_valid_checksum(&text))
        {
            return Ok(());
        }
        let new_path = reserve_edited_path(path)?;
        match fs::rename(path, &new_path) {
            Ok(()) => self.preserved_files.push(new_path),
            // A concurrent run has preserved the file.
            Err(cause) if cause.kind() == ErrorKind::NotFound => fs::remove_file(new_path)?,
            Err(cause) => return fs::remove_file(new_path).and(Err(cause)),
        }
        Ok(())
    }

    /// Names the preserved files, and the reports for `operands` that this run has not written.
    pub fn print_summary(&self, operands: &[PathBuf]) {
        if !self.preserved_files.is_empty() {
            print_message(format_args!(
                "kept under a new name, because they were edited or had no checksum: {}",
                quote_paths(&self.preserved_files)
            ));
        }
        let candidates = operands.iter().flat_map(|operand| {
            let path = self.map_path(operand);
            if operand.is_dir() {
                list_files_recursively(&path, |_| false).unwrap_or_default()
            } else {
                vec![path.with_added_extension("txt")]
            }
        });
        let stale_reports: BTreeSet<_> = candidates
            .filter(|path| !self.written_reports.contains_key(path))
            .filter(|path| !is_preserved_file(path) && read_report(path).is_some())
            .collect();
        if !stale_reports.is_empty() {
            print_message(format_args!(
                "old reports that this run did not write: {}",
                quote_paths(&stale_reports)
            ));
        }
    }
}

/// Creates an empty file with the first unused `edited-N` name for `path`, and returns its path.
/// Creation is atomic, so two concurrent runs never choose the same name.
fn reserve_edited_path(path: &Path) -> io::Result<PathBuf> {
    let mut number = 1;
    loop {
        let candidate = path.with_extension(format!("{EDITED_MARKER}{number}.txt"));
        match File::create_new(&candidate) {
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => number += 1,
            result => return result.map(|_| candidate),
        }
    }
}

fn is_preserved_file(path: &Path) -> bool {
    let stem = path.with_extension("");
    stem.extension().is_some_and(|marker| marker.to_string_lossy().starts_with(EDITED_MARKER))
}

/// Returns the content of `path`, if it has the name of a report and a line with a verdict.
fn read_report(path: &Path) -> Option<String> {
    let is_verdict_line = |line: &str| {
        line.strip_prefix("verdict: ").is_some_and(|name| Verdict::NAMES.contains(&name))
    };
    let has_report_name = path.extension().is_some_and(|extension| extension == "txt")
        && (is_preserved_file(path) || Toolchain::from_path(&path.with_extension("")).is_some());
    let bytes = (has_report_name && path.is_file()).then(|| fs::read(path).ok())??;
    Some(String::from_utf8_lossy_owned(bytes)).filter(|text| text.lines().any(is_verdict_line))
}

/// Returns true if `--out` has written `path`, even if it was edited later. A student's `a.cpp.txt`
/// may contain the output of `check` too, but that output has no checksum.
pub fn is_stored_report(path: &Path) -> bool {
    read_report(path).is_some_and(|text| is_preserved_file(path) || text.contains(CHECKSUM_PREFIX))
}

/// Splits `text` before its last line.
fn split_last_line(text: &str) -> (&str, &str) {
    text.split_at(text.trim_suffix('\n').rfind('\n').map_or(0, |index| index + 1))
}

/// Inserts the checksum line before the last line of `report`. The hash is 64-bit FNV-1a. It must
/// never change, or every stored report would count as edited.
fn add_checksum(report: &str) -> String {
    let checksum = report.bytes().fold(0xCBF2_9CE4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3)
    });
    let (body, verdict_line) = split_last_line(report);
    format!("{body}{CHECKSUM_PREFIX}{checksum:016x}\n{verdict_line}")
}

fn has_valid_checksum(text: &str) -> bool {
    let (rest, verdict_line) = split_last_line(text);
    let (body, _checksum_line) = split_last_line(rest);
    add_checksum(&format!("{body}{verdict_line}")) == text
}

#[cfg(test)]
mod tests {
    use super::{add_checksum, has_valid_checksum};

    #[test]
    fn checksum_is_fnv_1a_and_detects_every_changed_byte() {
        // This is a published test vector of FNV-1a.
        assert_eq!(add_checksum("foobar"), "checksum: 85944171f73967e8\nfoobar");
        let report = add_checksum("test  verdict\n\nverdict: AC\n");
        assert!(has_valid_checksum(&report) && report.ends_with("\nverdict: AC\n"));
        for index in 0..report.len() {
            let (before, after) = report.split_at(index);
            assert!(!has_valid_checksum(before), "truncated at {index}");
            assert!(!has_valid_checksum(&format!("{before}\n{after}")), "inserted at {index}");
            assert!(!has_valid_checksum(&format!("{before}#{}", &after[1..])), "changed {index}");
        }
    }
}
