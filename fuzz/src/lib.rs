//! What several fuzz targets share.

mod damage;

use std::fmt::Display;
use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;
use turnwire_core::printable;

pub use damage::Damage;

/// A file in a folder of its own, for a parser that takes a path. Dropping it removes both.
pub struct InputFile {
    pub folder: TempDir,
    pub path: PathBuf,
}

impl InputFile {
    pub fn new(name: &str, bytes: &[u8]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        fs::write(&path, bytes).unwrap();
        Self { folder, path }
    }
}

/// The value of `result`. An error must be one line that is safe to print, whatever it quotes.
#[track_caller]
pub fn accepted<T>(result: Result<T, impl Display>) -> Option<T> {
    if let Err(error) = &result {
        let message = error.to_string();
        assert!(!message.is_empty());
        assert_eq!(message, printable(&message));
    }
    result.ok()
}
