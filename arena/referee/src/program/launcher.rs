//! The one place where the programs of a run are started.

use std::path::Path;
use std::time::Duration;

use tracing::warn;
use turnwire_core::excerpt;
use turnwire_sandbox::{ProcessTree, Sandbox, StartError, Submission};
use turnwire_wire::LocalPort;

use super::log::{LogSection, OpenLogs};
use super::port_locks::PortLocks;
use super::ports::Ports;
use super::process::Process;
use crate::GameSettings;

/// Starts the programs of one run, and holds what they share.
#[derive(Default)]
pub(crate) struct Launcher {
    /// Confines them, if the run has one.
    pub sandbox: Option<Sandbox>,
    logs: OpenLogs,
    pub(super) port_locks: PortLocks,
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
    /// Whether each program has a network of its own, so that no two compete for a port.
    pub fn has_private_networks(&self) -> bool {
        self.sandbox.as_ref().is_some_and(Sandbox::has_private_networks)
    }

    /// Runs `command`, which is that of `submission` with its placeholders filled in. If the
    /// sandbox opens listeners for it, they are added to `ports`.
    pub(super) async fn spawn(
        &self,
        submission: &Submission,
        command: String,
        ports: &mut Ports,
        launch: &Launch<'_>,
    ) -> Result<Process, StartError> {
        let log = self.begin_log(launch.settings.logs.as_deref(), launch.name, launch.title);
        let mut started = match &self.sandbox {
            Some(sandbox) => sandbox.start(submission, &command, ports.to_seat_ports()).await?,
            None => ProcessTree::start(&command, &submission.directory)?,
        };
        for listener in started.listeners.drain(..) {
            ports.listeners.push(LocalPort::from_std(listener)?);
        }
        Ok(Process::new(started, command, &submission.directory, log))
    }

    /// `None` if the run keeps no logs, or if this one cannot be written.
    pub(super) fn begin_log(
        &self,
        folder: Option<&Path>,
        name: &str,
        title: &str,
    ) -> Option<LogSection> {
        match self.logs.begin_section(folder?, name, title) {
            Ok(section) => Some(section),
            Err(error) => {
                warn!("the log of {} cannot be written: {error}", excerpt(name));
                None
            }
        }
    }
}
