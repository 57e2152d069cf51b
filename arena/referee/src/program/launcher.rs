//! The one place where the programs of a run are started.

use std::path::Path;
use std::time::Duration;

use tracing::warn;
use turnwire_core::excerpt;

use super::log::{LogSection, OpenLogs};
use super::ports::{PortGuard, PortLocks};
use super::process::Process;
use super::process_tree::{kill_marked_processes, random_marker};
use crate::{ArenaError, GameSettings};

/// Starts the programs of one run, and holds what they share.
pub(crate) struct Launcher {
    /// Is put in the environment of every process, so that those left behind can be found.
    run_marker: String,
    logs: OpenLogs,
    port_locks: PortLocks,
}

/// The details of one start of a program.
pub(crate) struct Launch<'a> {
    /// The entrant's name, which also names its log file.
    pub name: &'a str,
    /// What it is started for. This heads its output in the log.
    pub title: &'a str,
    /// The value of `{role}`.
    pub seat_name: &'a str,
    /// Its time to think, if it has been given one.
    pub move_time: Option<Duration>,
    pub settings: &'a GameSettings,
}

impl Launcher {
    pub fn new() -> Self {
        Self {
            run_marker: random_marker(),
            logs: OpenLogs::default(),
            port_locks: PortLocks::default(),
        }
    }

    /// Kills any process that the run with this marker left behind, and uses its marker from here.
    pub fn resume_run(&mut self, run_marker: String) {
        kill_marked_processes(&run_marker);
        self.run_marker = run_marker;
    }

    /// Waits until no other game of the run uses any of these `ports`.
    pub(super) async fn lock_ports(&self, ports: &[u16]) -> Vec<PortGuard> {
        self.port_locks.lock(ports).await
    }

    /// Runs the shell command `command` in `directory`.
    pub(super) fn spawn(
        &self,
        command: String,
        directory: &Path,
        launch: &Launch<'_>,
    ) -> Result<Process, ArenaError> {
        let log = self.begin_log(launch);
        Process::spawn(command, directory, log, &self.run_marker).map_err(ArenaError::Start)
    }

    /// `None` if the run keeps no logs, or if this one cannot be written.
    fn begin_log(&self, launch: &Launch<'_>) -> Option<LogSection> {
        let folder = launch.settings.logs.as_deref()?;
        match self.logs.begin_section(folder, launch.name, launch.title) {
            Ok(section) => Some(section),
            Err(error) => {
                warn!("the log of {} cannot be written: {error}", excerpt(launch.name));
                None
            }
        }
    }
}
