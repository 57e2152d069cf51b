use std::io;
use std::path::{Path, PathBuf};

use turnwire_wire::SocketError;

/// A failure of ours, or of what we were asked to do.
#[derive(Debug, thiserror::Error)]
pub enum ArenaError {
    /// The request is wrong, and nothing was played.
    #[error("{0}")]
    Usage(String),
    /// A port that we need cannot be had.
    #[error(transparent)]
    Socket(#[from] SocketError),
    /// A file cannot be used.
    #[error("{0}: {1}")]
    File(PathBuf, String),
    /// A program cannot be run at all.
    #[error("cannot start a player's command: {0}")]
    Start(io::Error),
    /// We were told to stop. The games in progress count for nothing.
    #[error("interrupted")]
    Interrupted,
}

impl ArenaError {
    pub fn file<E: ToString>(path: &Path) -> impl Fn(E) -> Self {
        move |cause| Self::File(path.to_owned(), cause.to_string())
    }
}
