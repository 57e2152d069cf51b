//! Writes a file whole or not at all, so that a run can be killed at any moment.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use turnwire_referee::paths::write_whole;

use crate::cli::errors::UsageError;

/// A file that is known to be writable.
pub(super) struct OutputFile<'a> {
    path: &'a Path,
    temporary: PathBuf,
}

impl<'a> OutputFile<'a> {
    /// Checks that the file can be written, before the long work of making its content.
    pub fn create(path: &'a Path) -> Result<Self, UsageError> {
        let mut temporary = path.as_os_str().to_owned();
        temporary.push(".new");
        let checked = if path.is_dir() {
            Err(ErrorKind::IsADirectory.into())
        } else {
            fs::write(&temporary, []).and_then(|()| fs::remove_file(&temporary))
        };
        checked.map_err(|error| {
            UsageError::new(format!("cannot write {}: {error}", path.display()))
        })?;
        Ok(Self { path, temporary: temporary.into() })
    }

    pub fn write(self, bytes: &[u8]) -> Result<()> {
        let written = write_whole(self.path, &self.temporary, bytes);
        written.with_context(|| format!("cannot write {}", self.path.display()))
    }
}
