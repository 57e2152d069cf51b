use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use futures_util::future::select_all;
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};
use tracing::warn;
use turnwire_core::{Dialler, Fault, Wire, printable};
use turnwire_wire::{Address, LocalPort, SocketError, dial};

use super::command::{CommandLine, whole_seconds};
use super::process::{Process, TIME_TO_EXIT};
use crate::{ArenaError, RunContext, configured_address};

/// How long a port may stay taken after the program that had it was killed.
const PORT_RELEASE: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(10);
/// A program that has had to be killed after so many games in a row is one that never exits.
const OVERSTAYS: u32 = 2;
/// How long such a program gets to save its files, so that a long run is not all waiting.
const TIME_TO_SAVE: Duration = Duration::from_millis(300);

/// A legacy program that we start anew for each game.
pub(crate) struct Program {
    pub command: CommandLine,
    /// Whether it dials us. If not, it listens.
    pub dials: bool,
    pub directory: PathBuf,
    /// The port that it insists on, if that is not the course's.
    pub port: Option<u16>,
    /// The port in the course's address file, once that has been read.
    configured_port: OnceLock<Option<u16>>,
    overstays: AtomicU32,
}

/// One run of a program.
pub(crate) struct Launch<'a> {
    /// The entrant's name.
    pub name: &'a str,
    /// What it is started for, which heads its output in the log.
    pub title: &'a str,
    pub role: &'a str,
    pub move_time: Option<Duration>,
}

impl Program {
    /// `dialler` is as a [`PlayerSpec`](super::PlayerSpec) has it: `exec:` is the kind that dials us.
    pub fn new(command: &str, dialler: Dialler) -> Self {
        Self {
            command: CommandLine::new(command),
            dials: dialler == Dialler::Player,
            directory: PathBuf::from("."),
            port: None,
            configured_port: OnceLock::new(),
            overstays: AtomicU32::new(0),
        }
    }

    pub fn is_told_its_role(&self) -> bool {
        self.command.has("{role}") || self.command.has("{ROLE}")
    }

    /// The port that it will use in `seat`, unless it takes the one that we give it.
    pub fn fixed_port<G: Wire>(&self, seat: usize) -> Option<u16> {
        let first_seat = self.port.or((!self.command.has("{port}")).then_some(G::PORTS[0]))?;
        Some(first_seat.saturating_add(G::PORTS[seat] - G::PORTS[0]))
    }

    /// Whether nobody has said which port it uses.
    fn has_unknown_port(&self) -> bool {
        self.port.is_none() && !self.command.has("{port}")
    }

    /// The administrator's port in the address file of its folder, if it may be using that one.
    pub fn configured_port<G: Wire>(&self) -> Option<u16> {
        let read = || {
            let address = configured_address::<G>(&self.directory).inspect_err(|problem| {
                warn!("{}; the course's port is assumed", printable(problem))
            });
            Some(address.ok()??.port).filter(|port| !G::PORTS.contains(port))
        };
        if self.has_unknown_port() { *self.configured_port.get_or_init(read) } else { None }
    }

    /// Runs the command, with its placeholders filled in.
    pub fn spawn<G: Wire>(
        &self,
        launch: &Launch<'_>,
        port: u16,
        context: &RunContext,
    ) -> Result<Process, ArenaError> {
        let limit = context.settings.reply_limit;
        let seconds = whole_seconds(launch.move_time.or(limit).unwrap_or(G::REPLY_LIMIT), limit);
        let command = self.command.filled(port, launch.role, seconds);
        Process::start(command, &self.directory, launch.name, launch.title, context)
    }

    /// Starts it as a player, and connects. Programs that share a port take turns at it, so that
    /// each connection has a known owner.
    pub async fn start<G: Wire>(
        &self,
        launch: &Launch<'_>,
        seat: usize,
        context: &RunContext,
    ) -> Result<(Result<TcpStream, Fault>, Process), ArenaError> {
        // The address file says where a player dials. It may also ignore that file.
        let configured = if self.dials { self.configured_port::<G>() } else { None };
        let fixed = Vec::from_iter(configured.into_iter().chain(self.fixed_port::<G>(seat)));
        let claims = context.claim(&fixed).await;
        let ports = open_ports(&fixed).await?;
        let port = ports[0].number();
        let connecting = if self.dials {
            async move { accept_any(&ports).await }.boxed()
        } else {
            dial_until_up(release(ports)).boxed()
        };

        let mut process = self.spawn::<G>(launch, port, context)?;
        let startup = context.settings.startup;
        let connected = tokio::select! {
            biased;
            connected = timeout(startup, connecting) => Some(connected),
            () = process.fails() => None,
        };
        if !self.dials {
            process.port_claims = claims;
        }
        let verb = if self.dials { "dial" } else { "listen on" };
        let problem = format!("it did not {verb} port {port}");
        let stream = match connected {
            Some(Ok(stream)) => Ok(stream),
            Some(Err(_)) => {
                let advice = if self.has_unknown_port() {
                    " (--port, or an entrant's `port`, names another)"
                } else {
                    ""
                };
                let problem = format!("{problem}{advice} within {startup:?}");
                Err(Fault::NoShow(process.explain(problem).await))
            }
            None => Err(Fault::Unreachable(process.explain(problem).await)),
        };
        Ok((stream, process))
    }

    /// Ends `process` after a whole game, once it has had time to save its files and exit.
    pub async fn end(&self, mut process: Process) {
        let never_exits = self.overstays.load(Relaxed) >= OVERSTAYS;
        match process.wait(if never_exits { TIME_TO_SAVE } else { TIME_TO_EXIT }).await {
            Some(_) => self.overstays.store(0, Relaxed),
            None => _ = self.overstays.fetch_add(1, Relaxed),
        }
    }
}

/// Opens those of the `fixed` ports that are free, of which one must be. With none, any free port.
pub(crate) async fn open_ports(fixed: &[u16]) -> Result<Vec<LocalPort>, SocketError> {
    let likeliest = open_when_free(fixed.first().copied().unwrap_or(0)).await;
    let mut ports = Vec::new();
    for &port in fixed.iter().skip(1) {
        ports.extend(LocalPort::open(port).await);
    }
    match likeliest {
        Ok(port) => ports.insert(0, port),
        Err(error) if ports.is_empty() => return Err(error),
        Err(error) => warn!("{error}. The course's port is assumed"),
    }
    Ok(ports)
}

async fn open_when_free(port: u16) -> Result<LocalPort, SocketError> {
    let began = Instant::now();
    loop {
        match LocalPort::open(port).await {
            Err(error) if error.is_port_in_use() && began.elapsed() < PORT_RELEASE => {
                sleep(POLL).await
            }
            result => return result,
        }
    }
}

/// Frees `ports` for a program that will listen, and says where it may be found.
pub(crate) fn release(ports: Vec<LocalPort>) -> Vec<Address> {
    ports.into_iter().flat_map(LocalPort::release).collect()
}

pub(crate) async fn accept_any(ports: &[LocalPort]) -> TcpStream {
    select_all(ports.iter().map(|port| port.accept().boxed())).await.0
}

/// Dials each of `addresses` in turn, again and again, until one answers.
pub(crate) async fn dial_until_up(addresses: Vec<Address>) -> TcpStream {
    loop {
        for address in &addresses {
            if let Ok(stream) = dial(address, Some(Duration::ZERO)).await {
                return stream;
            }
        }
        sleep(POLL).await;
    }
}
