//! What can be wrong with a file.

use std::io;
use std::path::{Path, PathBuf};

use safetensors::SafeTensorError;
use turnwire_core::{excerpt, printable};

/// A file of weights or of games that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", printable(&path.to_string_lossy()))]
pub struct FileError {
    path: PathBuf,
    problem: Problem,
}

/// In these messages, `contents` is "weights" or "games".
#[derive(Debug, thiserror::Error)]
pub(super) enum Problem {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error("a {contents} file has at most {} MiB", max_bytes >> 20)]
    TooLarge { contents: &'static str, max_bytes: u64 },
    #[error("it is not a {contents} file, or it has been cut short ({})", printable(&cause.to_string()))]
    NotSafetensors { contents: &'static str, cause: SafeTensorError },
    #[error("it is a safetensors file, but its metadata does not name a game of Turnwire's")]
    NoLabel,
    #[error("it holds {}, not {contents}", excerpt(found))]
    OtherContents { contents: &'static str, found: String },
    #[error("these {contents} are for {}, not for {expected}", excerpt(found))]
    OtherGame { contents: &'static str, found: String, expected: &'static str },
    #[error("these {contents} are of version {found}, and this Turnwire reads version {expected}")]
    OtherVersion { contents: &'static str, found: u32, expected: u32 },
    #[error("the shape is wrong: the tensor {name} should be {expected}, and is {found}")]
    OtherShape { name: &'static str, expected: String, found: String },
    #[error("it is damaged: its checksum does not match its {0}")]
    WrongChecksum(&'static str),
    #[error("it is damaged: a weight is out of range")]
    OutOfRange,
}

impl Problem {
    pub fn in_file(self, path: &Path) -> FileError {
        FileError { path: path.to_owned(), problem: self }
    }
}
