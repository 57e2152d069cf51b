//! Starts a program as a player, and waits for its connection.

use std::time::Duration;

use tokio::net::TcpStream;
use tokio::time::sleep;
use turnwire_core::{Fault, printable};

use super::connector::Connector;
use super::definition::{Program, ProgramRole, Running, StartFailure};
use super::launcher::{Launch, Launcher};
use super::process::Process;
use crate::ArenaError;

/// How often a program is started, if each time another process takes the port that it needs.
const MAX_STARTS: usize = 3;

/// A program that has been started as a player.
pub(crate) struct StartedPlayer {
    /// Our connection to it, or why there is none.
    pub stream: Result<TcpStream, Fault>,
    /// `None` if its command could not be run at all.
    pub process: Option<Process>,
}

/// Why a program has not connected.
enum Absence {
    TimedOut,
    Ended,
}

impl Program {
    /// Starts it as the player in `seat`, and connects to it.
    pub async fn start_player(
        &self,
        launch: &Launch<'_>,
        seat: usize,
        launcher: &Launcher,
    ) -> Result<StartedPlayer, ArenaError> {
        let mut starts = 0;
        loop {
            starts += 1;
            let Running { connector, mut process } =
                match self.start(launch, ProgramRole::Player { seat }, launcher).await {
                    Ok(running) => running,
                    Err(StartFailure::Arena(error)) => return Err(error),
                    Err(StartFailure::Folder(problem)) => {
                        let fault = Fault::Unreachable(printable(&problem));
                        return Ok(StartedPlayer { stream: Err(fault), process: None });
                    }
                };

            let limit = launch.settings.startup;
            let stream = match self.wait_for_connection(&connector, &process, limit).await {
                Ok(stream) => Ok(stream),
                Err(_) if starts < MAX_STARTS && connector.has_found_intruder() => continue,
                Err(absence) => Err(self.explain(absence, &connector, &process, limit).await),
            };

            // A program that listens keeps its port until it ends. One that dials is done with it.
            drop(connector);
            if self.dials_us {
                process.release_ports();
            }
            return Ok(StartedPlayer { stream, process: Some(process) });
        }
    }

    async fn wait_for_connection(
        &self,
        connector: &Connector,
        process: &Process,
        limit: Duration,
    ) -> Result<TcpStream, Absence> {
        let failure = process.wait_for_failure();
        let all_ended = process.tree.wait_for_all();
        let timeout = sleep(limit);
        tokio::pin!(failure, all_ended, timeout);

        // A closed connection may be anyone's, so it counts only if the program makes no other.
        let mut closed = None;
        loop {
            tokio::select! {
                biased;
                () = &mut timeout => return closed.ok_or(Absence::TimedOut),
                stream = connector.dial(0), if !self.dials_us => return Ok(stream),
                accepted = connector.accept(), if self.dials_us => match accepted.is_closed {
                    true => closed = Some(accepted.stream),
                    false => return Ok(accepted.stream),
                },
                () = &mut failure => return closed.ok_or(Absence::Ended),
                () = &mut all_ended, if closed.is_some() => return closed.ok_or(Absence::Ended),
            }
        }
    }

    async fn explain(
        &self,
        absence: Absence,
        connector: &Connector,
        process: &Process,
        limit: Duration,
    ) -> Fault {
        let verb = if self.dials_us { "dial" } else { "listen on" };
        let mut problem = format!("it did not {verb} port {}", connector.first_port());
        let fault = match absence {
            Absence::Ended => Fault::Unreachable(process.explain(problem).await),
            Absence::TimedOut => {
                if self.has_unknown_port() {
                    problem += " (--port, or an entrant's `port`, names another)";
                }
                Fault::NoShow(process.explain(format!("{problem} within {limit:?}")).await)
            }
        };
        process.limit_fault().unwrap_or(fault)
    }
}
