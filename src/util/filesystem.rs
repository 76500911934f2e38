//! Lists directories, writes files, and creates temporary directories.

use super::{Error, Result};
use crate::platform::catch_interrupts;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::path::{self, Path, PathBuf};

/// Returns the entries of `directory`, sorted by name.
pub fn list_entries(directory: &Path) -> Result<Vec<PathBuf>> {
    let paths = fs::read_dir(directory)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = paths.map_err(|cause| Error::from_read(directory, cause))?;
    paths.sort();
    Ok(paths)
}

/// Returns the files below `directory`, sorted by name. It skips each file and directory for which
/// `is_excluded` is true, and follows a symbolic link unless the link forms a cycle.
pub fn list_files_recursively(
    directory: &Path,
    is_excluded: fn(&Path) -> bool,
) -> Result<Vec<PathBuf>> {
    let forms_cycle = |target: PathBuf| {
        let mut ancestors = directory.ancestors().flat_map(fs::canonicalize);
        ancestors.any(|ancestor| ancestor.starts_with(&target))
    };
    let mut files = Vec::new();
    for path in list_entries(directory)?.into_iter().filter(|path| !is_excluded(path)) {
        if !path.is_dir() {
            files.push(path);
        } else if !(path.is_symlink() && path.canonicalize().is_ok_and(forms_cycle)) {
            files.extend(list_files_recursively(&path, is_excluded)?);
        }
    }
    Ok(files)
}

/// Returns a path in `directory` with a random file name.
pub fn make_unique_path(directory: &Path) -> PathBuf {
    directory.join(format!("mazejudge-{:x}", RandomState::new().hash_one(())))
}

/// A temporary directory, which is removed when this value is dropped.
pub struct TempDir(PathBuf);

impl TempDir {
    pub fn new_in(parent: &Path) -> Result<Self> {
        catch_interrupts();
        let path = make_unique_path(parent);
        // A program that reports its own path has resolved the symbolic links in it. On Windows,
        // resolving them would add the prefix `\\?\`, which compilers reject.
        let resolve = if cfg!(windows) { path::absolute } else { fs::canonicalize };
        let path = fs::create_dir(&path).and_then(|()| resolve(path));
        path.map(Self).map_err(|cause| Error::from_create(parent, cause))
    }

    /// The absolute path of the directory.
    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for TempDir {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

/// Creates or overwrites the file at `path`.
pub fn write_file(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    fs::write(path, content).map_err(|cause| Error::from_create(path, cause))
}

/// Creates the file at `path` and its parent directories. Fails if the file exists.
pub fn write_new_file(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| File::create_new(path)?.write_all(content.as_ref()))
        .map_err(|cause| Error::from_create(path, cause))
}
