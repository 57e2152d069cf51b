//! What a sandbox needs to know of a run and of its programs.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::Limits;

/// How the programs of one run are confined.
#[derive(Clone, Debug, Default)]
pub struct SandboxOptions {
    /// The limits on each program.
    pub limits: Limits,
    /// What every program may read besides the system, such as a Python environment.
    pub read_only: Vec<PathBuf>,
    /// The run's own files and folders, which no program sees. They need not exist yet.
    pub hidden: Vec<PathBuf>,
    /// The run's store. It is hidden together with the files that SQLite keeps beside it.
    pub store: Option<PathBuf>,
    /// Whether programs cannot see our own executable, with which they could play as our engines.
    pub withholds_turnwire: bool,
    /// How many players are seated at once, in all the games that run side by side.
    pub seats_at_once: usize,
}

/// One entrant's program.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Submission {
    /// Its folder, in which its command runs.
    pub directory: PathBuf,
    /// Its shell command, before any placeholder is filled in.
    pub command: String,
}

/// The only ports that a confined program may use.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum SeatPorts {
    /// It dials one of these.
    Dials(Vec<u16>),
    /// It listens on these.
    Listens(Vec<u16>),
}
