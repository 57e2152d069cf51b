//! A program that we start: its command, the ports that it uses, and how we connect to it.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use futures_util::FutureExt;
use tokio::net::TcpStream;
use tokio::time::timeout;
use tracing::warn;
use turnwire_core::{Dialler, Fault, printable};

use super::command::{CommandLine, whole_seconds};
use super::game_facts::GameFacts;
use super::launcher::{Launch, Launcher};
use super::ports::{OpenPorts, dial_until_connected};
use super::process::{EXIT_TIMEOUT, Process};
use crate::ArenaError;
use crate::address_file::read_address_file;

/// After it had to be killed this many times in a row, we assume that a program never exits.
const KILLS_BEFORE_SHORT_WAIT: u32 = 2;
/// How long such a program gets to save its files. It is short, so that a long run is not slowed.
const SHORT_EXIT_TIMEOUT: Duration = Duration::from_millis(300);

/// A legacy program that we start anew for each game.
pub(crate) struct Program {
    command: CommandLine,
    game: GameFacts,
    /// Whether it dials us. If not, it listens.
    pub dials_us: bool,
    /// Its working directory.
    pub directory: PathBuf,
    /// The port that it always uses, if the user has named one.
    pub port: Option<u16>,
    /// The port in the course's address file, once that has been read.
    address_file_port: OnceLock<Option<u16>>,
    /// After how many games in a row it did not exit by itself.
    consecutive_kills: AtomicU32,
}

/// Which end of the wire a program is.
#[derive(Clone, Copy)]
pub(crate) enum ProgramRole {
    Player { seat: usize },
    Administrator,
}

/// A program that has been started as a player.
pub(crate) struct StartedPlayer {
    /// Our connection to it, or why there is none.
    pub stream: Result<TcpStream, Fault>,
    pub process: Process,
}

/// How the wait for a program's connection ended.
enum Startup {
    Connected(TcpStream),
    TimedOut,
    ProcessFailed,
}

impl Program {
    /// `dialler` is as in a `PlayerSpec`, where [`Dialler::Player`] means that the program dials.
    pub fn new(command: &str, dialler: Dialler, game: GameFacts) -> Self {
        Self {
            command: CommandLine::new(command),
            game,
            dials_us: dialler == Dialler::Player,
            directory: PathBuf::from("."),
            port: None,
            address_file_port: OnceLock::new(),
            consecutive_kills: AtomicU32::new(0),
        }
    }

    pub fn has_placeholder(&self, placeholder: &str) -> bool {
        self.command.has_placeholder(placeholder)
    }

    /// Whether its command tells it which seat it has.
    pub fn is_told_its_seat(&self) -> bool {
        self.has_placeholder("{role}") || self.has_placeholder("{ROLE}")
    }

    /// Whether we have to guess its port: the user named none, and its command takes none from us.
    fn has_unknown_port(&self) -> bool {
        self.port.is_none() && !self.has_placeholder("{port}")
    }

    /// The port that it will use in `seat`. `None` if it takes any port that we give it.
    pub fn fixed_port(&self, seat: usize) -> Option<u16> {
        let first_seat_port =
            if self.has_unknown_port() { self.game.course_ports[0] } else { self.port? };
        Some(first_seat_port.saturating_add(self.game.port_offset(seat)))
    }

    /// Every port that it may use in `role`, the most likely first. Empty if it takes any port.
    pub fn fixed_ports(&self, role: ProgramRole) -> Vec<u16> {
        // The address file says where an administrator listens, and so where a player dials.
        let may_read_address_file = match role {
            ProgramRole::Player { .. } => self.dials_us,
            ProgramRole::Administrator => !self.dials_us,
        };
        let seat = match role {
            ProgramRole::Player { seat } => seat,
            ProgramRole::Administrator => 0,
        };

        let mut ports = Vec::new();
        if may_read_address_file
            && self.has_unknown_port()
            && let Some(port) = self.address_file_port.get_or_init(|| self.read_address_file_port())
        {
            ports.push(*port);
        }
        // A program that has an address file may still ignore it.
        if let Some(port) = self.fixed_port(seat) {
            ports.push(port);
        }
        ports
    }

    /// The port in the address file of its directory, unless that is one of the course's ports.
    fn read_address_file_port(&self) -> Option<u16> {
        let path = self.directory.join(self.game.address_file?);
        let course_ports = self.game.course_ports;
        match read_address_file(&path, course_ports[0]) {
            Ok(Some(address)) if !course_ports.contains(&address.port) => Some(address.port),
            Ok(_) => None,
            Err(error) => {
                warn!("{}; the course's port is assumed", printable(&error.to_string()));
                None
            }
        }
    }

    /// Runs the command, with its placeholders filled in.
    pub fn spawn(
        &self,
        launch: &Launch<'_>,
        port: u16,
        launcher: &Launcher,
    ) -> Result<Process, ArenaError> {
        let reply_limit = launch.settings.reply_limit;
        let move_time = launch.move_time.or(reply_limit).unwrap_or(self.game.default_reply_limit);
        let seconds = whole_seconds(move_time, reply_limit);
        let command = self.command.fill_in(port, launch.seat_name, seconds);
        launcher.spawn(command, &self.directory, launch)
    }

    /// Starts it as the player in `seat`, and connects to it. Programs that share a port take turns
    /// to use it, so that we know which program each connection belongs to.
    pub async fn start_player(
        &self,
        launch: &Launch<'_>,
        seat: usize,
        launcher: &Launcher,
    ) -> Result<StartedPlayer, ArenaError> {
        let fixed_ports = self.fixed_ports(ProgramRole::Player { seat });
        let port_guards = launcher.lock_ports(&fixed_ports).await;
        let ports = OpenPorts::open(&fixed_ports, 1).await?;
        let port = ports.first_number();
        let connecting = if self.dials_us {
            async move { ports.accept().await }.boxed()
        } else {
            dial_until_connected(ports.release().concat()).boxed()
        };

        let mut process = self.spawn(launch, port, launcher)?;
        let startup_limit = launch.settings.startup;
        let startup = tokio::select! {
            biased;
            connected = timeout(startup_limit, connecting) => match connected {
                Ok(stream) => Startup::Connected(stream),
                Err(_) => Startup::TimedOut,
            },
            () = process.wait_for_failure() => Startup::ProcessFailed,
        };
        // A program that listens keeps its port until it ends. One that dials needs it no longer.
        if !self.dials_us {
            process.hold_ports(port_guards);
        }

        let stream = match startup {
            Startup::Connected(stream) => Ok(stream),
            Startup::TimedOut => {
                let problem = self.describe_timeout(port, startup_limit);
                Err(Fault::NoShow(process.explain(problem).await))
            }
            Startup::ProcessFailed => {
                let problem = self.describe_missing_connection(port);
                Err(Fault::Unreachable(process.explain(problem).await))
            }
        };
        Ok(StartedPlayer { stream, process })
    }

    fn describe_missing_connection(&self, port: u16) -> String {
        let verb = if self.dials_us { "dial" } else { "listen on" };
        format!("it did not {verb} port {port}")
    }

    fn describe_timeout(&self, port: u16, limit: Duration) -> String {
        let mut problem = self.describe_missing_connection(port);
        if self.has_unknown_port() {
            problem += " (--port, or an entrant's `port`, names another)";
        }
        format!("{problem} within {limit:?}")
    }

    /// Kills `process` after a whole game, once it has had time to save its files and exit.
    pub async fn end_after_game(&self, mut process: Process) {
        let never_exits = self.consecutive_kills.load(Relaxed) >= KILLS_BEFORE_SHORT_WAIT;
        let limit = if never_exits { SHORT_EXIT_TIMEOUT } else { EXIT_TIMEOUT };

        if process.wait_for_exit(limit).await.is_some() {
            self.consecutive_kills.store(0, Relaxed);
        } else {
            self.consecutive_kills.fetch_add(1, Relaxed);
        }
    }
}
