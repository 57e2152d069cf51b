//! The failures that end a run, as opposed to the faults of its players.

use std::io;
use std::path::{Path, PathBuf};

use turnwire_sandbox::SandboxError;
use turnwire_scheduler::EngineCrash;
use turnwire_wire::SocketError;

/// A failure of our own, or a mistake in what we were asked to do.
#[derive(Debug, thiserror::Error)]
pub enum ArenaError {
    /// The request is wrong, and nothing was played.
    #[error("{0}")]
    Usage(String),
    /// A port that we need cannot be opened.
    #[error(transparent)]
    Socket(#[from] SocketError),
    /// The file at this path cannot be used, for this reason.
    #[error("{0}: {1}")]
    File(PathBuf, String),
    /// The arena at this address cannot be used, for this reason.
    #[error("the arena at {0}: {1}")]
    Remote(String, String),
    /// A program cannot be run at all.
    #[error("cannot start a player's command: {0}")]
    Start(io::Error),
    /// A sandbox is asked for, and cannot be made.
    #[error(transparent)]
    Sandbox(#[from] SandboxError),
    /// The engine that plays for us in the check of an administrator panicked.
    #[error(transparent)]
    Engine(#[from] EngineCrash),
    /// A test of strength cannot go on without this player.
    #[error("the SPRT has stopped with no verdict, since a player cannot be reached. {0}")]
    TestWithoutPlayer(String),
    /// We were told to stop. The games in progress are not scored.
    #[error("interrupted")]
    Interrupted,
}

impl ArenaError {
    /// A function for `map_err`, which turns any error into one about the file at `path`.
    pub fn file<E: ToString>(path: &Path) -> impl Fn(E) -> Self {
        move |cause| Self::File(path.to_owned(), cause.to_string())
    }
}
