//! The answers and the errors that are the same on every system.

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;

/// Why a command was not started.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    /// Its folder is missing or too large, which is the entrant's fault.
    #[error("its folder {} cannot be used: {cause}", folder.display())]
    Folder {
        /// The folder, as the user named it.
        folder: PathBuf,
        /// What is wrong with it.
        cause: io::Error,
    },
    /// The system refused us something, which is not the entrant's fault.
    #[error(transparent)]
    System(#[from] io::Error),
}

/// Why a run cannot have a sandbox.
#[derive(Debug, thiserror::Error)]
pub enum SandboxError {
    /// This machine offers no way to confine a program, for this reason.
    #[error(
        "programs cannot be confined here: {0}. Use Linux 5.13 or later, with user namespaces or \
         Landlock; Docker's default container will do. Or add --no-sandbox to run them unconfined"
    )]
    Unavailable(String),
    /// The programs cannot be given this read-only path.
    #[error("the read-only path {} cannot be used: {cause}", path.display())]
    ReadOnlyPath {
        /// The path, as the user named it.
        path: PathBuf,
        /// What is wrong with it.
        cause: io::Error,
    },
    /// There is no place for the copies of the programs' folders.
    #[error("the sandbox cannot make its folder, for which TMPDIR can name another place: {0}")]
    TemporaryFolder(io::Error),
}

/// One thing that a sandbox should ensure for each program.
#[derive(Clone, Debug)]
pub struct Guarantee {
    /// Whether it holds on this machine.
    pub is_in_force: bool,
    /// What holds or, if it is not in force, what a program can do in spite of the sandbox.
    pub description: String,
}

/// Identifies a running command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux finds owners"))]
pub struct TreeId {
    /// The id of the process from which all its others descend.
    pub(crate) root: u32,
    /// The user that it runs as, if that is one of its own.
    pub(crate) user: Option<u32>,
}

/// A TCP socket of this machine.
#[derive(Clone, Copy, Debug)]
pub enum Socket {
    /// The other end of a connection of ours.
    Peer {
        /// The address of our end.
        ours: SocketAddr,
        /// The address of its end.
        theirs: SocketAddr,
    },
    /// The listener that would take a connection to this address.
    Listener(SocketAddr),
}

/// Who holds a socket.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// The command that was expected.
    Expected,
    /// Another command that we have started.
    Rival(TreeId),
    /// A command that another Turnwire has started.
    OtherRun,
    /// A process that no Turnwire has started, or one that we may not look at.
    Unknown,
    /// No process holds it, or there is no such socket.
    Nobody,
    /// This system does not tell.
    Unchecked,
}
