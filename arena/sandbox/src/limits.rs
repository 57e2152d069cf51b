//! What a confined program may use, and the ways in which it can pass that.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Size;

/// The limits on one confined program, with all its processes together.
///
/// A tournament stores these as JSON, so the names of the fields must not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// The memory that it may really use. Addresses that it only reserves do not count.
    pub memory: Size,
    /// How many processes and threads it may have at once.
    pub processes: usize,
    /// How many cores it runs on.
    pub cores: usize,
    /// How much it may write to files.
    pub disk: Size,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            memory: Size::from_mebibytes(1024),
            processes: 128,
            cores: 1,
            disk: Size::from_mebibytes(256),
        }
    }
}

impl Limits {
    /// The limits on a build. A compiler may need more than a teacher gives to a player.
    pub fn for_build(self) -> Self {
        let default = Self::default();
        Self {
            memory: self.memory.max(default.memory),
            processes: self.processes.max(default.processes),
            cores: self.cores,
            disk: self.disk.max(default.disk),
        }
    }
}

impl fmt::Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { memory, processes, cores, disk } = self;
        let plural = if *cores == 1 { "" } else { "s" };
        write!(f, "{memory} of memory, {processes} processes and threads, ")?;
        write!(f, "{cores} core{plural} and {disk} of files")
    }
}

/// Why the sandbox has ended a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Violation {
    /// It passed this limit on memory.
    #[error(
        "it used more than the {0} of memory that a player may have. Look for a table, a cache \
         or a search tree that keeps growing"
    )]
    Memory(Size),
    /// It passed this limit on processes.
    #[error("it had more than the {0} processes and threads that a player may have")]
    Processes(usize),
    /// It passed this limit on files.
    #[error("it wrote more than the {0} of files that a player may have")]
    Disk(Size),
    /// It made a folder that we cannot look into, and which may hold any amount.
    #[error("it made a folder whose size cannot be measured")]
    UnmeasurableFolder,
    /// It woke itself up to use another program's time.
    #[error("it went on running while it was paused for another player's turn")]
    RanWhilePaused,
}
