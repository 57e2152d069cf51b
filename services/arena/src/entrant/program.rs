use std::path::PathBuf;
use std::time::{Duration, Instant};

use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};
use turnwire_core::{Dialler, Fault, Wire};
use turnwire_gateway::{Address, SocketError, accept, bind, dial};

use super::Process;
use crate::{ArenaError, Venue};

/// How long a port may stay taken after the program that had it was killed.
const PORT_RELEASE: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(10);

/// A legacy program that we start anew for each game.
pub(crate) struct Program {
    command: String,
    pub dialler: Dialler,
    pub directory: Option<PathBuf>,
    /// The port that it insists on, if that is not the course's.
    pub port: Option<u16>,
}

impl Program {
    pub fn new(command: &str, dialler: Dialler) -> Self {
        Self { command: command.to_owned(), dialler, directory: None, port: None }
    }

    pub fn is_told_its_role(&self) -> bool {
        self.command.contains("{role}") || self.command.contains("{ROLE}")
    }

    /// The port that it will use in `seat`, unless it takes the one that we give it.
    pub fn fixed_port<G: Wire>(&self, seat: usize) -> Option<u16> {
        let first_seat = self.port.or((!self.command.contains("{port}")).then_some(G::PORTS[0]))?;
        Some(first_seat.saturating_add(G::PORTS[seat] - G::PORTS[0]))
    }

    /// Runs the command, with its blanks filled in.
    pub fn spawn(
        &self,
        name: &str,
        port: u16,
        role: &str,
        time: Duration,
        venue: &Venue,
    ) -> Result<Process, ArenaError> {
        let seconds = time.as_secs_f64().ceil().max(1.0).to_string();
        let blanks = [
            ("{port}", port.to_string()),
            ("{role}", role.to_owned()),
            ("{ROLE}", role.to_uppercase()),
            ("{seconds}", seconds),
        ];
        let command = blanks
            .iter()
            .fold(self.command.clone(), |command, (blank, value)| command.replace(blank, value));
        Process::start(&command, self.directory.as_deref(), name, venue)
    }

    /// Starts it, and connects. Programs that share a port take turns at it, so that each
    /// connection has a known owner.
    pub async fn start<G: Wire>(
        &self,
        name: &str,
        move_time: Option<Duration>,
        seat: usize,
        venue: &Venue,
    ) -> Result<Result<(TcpStream, Process), Fault>, ArenaError> {
        let fixed_port = self.fixed_port::<G>(seat);
        let claim = match fixed_port {
            Some(port) => Some(venue.claim(port).await),
            None => None,
        };
        let listener = bind_when_free(fixed_port.unwrap_or(0)).await?;
        let port = listener.local_addr().map_err(ArenaError::Start)?.port();
        let listener = Some(listener).filter(|_| self.dialler == Dialler::Player);

        let time = move_time.or(venue.terms.reply_limit).unwrap_or(G::REPLY_LIMIT);
        let mut process = self.spawn(name, port, G::SEATS[seat], time, venue)?;
        let connecting = async {
            match &listener {
                Some(listener) => accept(listener).await.0,
                None => dial_until_up(port).await,
            }
        };
        let startup = venue.terms.startup;
        let verb = if listener.is_some() { "dial" } else { "listen on" };
        let problem = format!("it did not {verb} port {port}");
        let connected = tokio::select! {
            biased;
            connected = timeout(startup, connecting) => Some(connected),
            () = process.fails() => None,
        };
        Ok(match connected {
            Some(Ok(stream)) => {
                process.port_claim = claim.filter(|_| listener.is_none());
                Ok((stream, process))
            }
            Some(Err(_)) => {
                Err(Fault::NoShow(process.explain(format!("{problem} within {startup:?}")).await))
            }
            None => Err(Fault::Unreachable(process.explain(problem).await)),
        })
    }
}

pub(crate) async fn bind_when_free(port: u16) -> Result<TcpListener, SocketError> {
    let began = Instant::now();
    loop {
        match bind(&Address::port(port)).await {
            Err(error) if error.is_port_in_use() && began.elapsed() < PORT_RELEASE => {
                sleep(POLL).await
            }
            result => return result,
        }
    }
}

async fn dial_until_up(port: u16) -> TcpStream {
    loop {
        match dial(&Address::port(port), Some(Duration::ZERO)).await {
            Ok(stream) => return stream,
            Err(_) => sleep(POLL).await,
        }
    }
}
