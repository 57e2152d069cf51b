//! A program that we start: its command, the ports that it uses, and how it is started and ended.

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use tracing::warn;
use turnwire_core::{Dialler, printable};
use turnwire_sandbox::{StartError, Submission};

use super::command::{CommandLine, whole_seconds};
use super::connector::{Connector, Network, OwnerCheck, OwnerHistory};
use super::game_facts::GameFacts;
use super::launcher::{Launch, Launcher};
use super::port_locks::PortGuard;
use super::ports::{PortNeeds, Ports};
use super::process::{EXIT_TIMEOUT, Process};
use crate::ArenaError;
use crate::address_file::read_address_file;

/// After it had to be killed this many times in a row, we assume that a program never exits.
const KILLS_BEFORE_SHORT_WAIT: u32 = 2;
/// How long such a program gets to save its files. It is short, so that a long run is not slowed.
const SHORT_EXIT_TIMEOUT: Duration = Duration::from_millis(300);
/// A real address file has one line.
const MAX_ADDRESS_FILE_BYTES: u64 = 1 << 20;

/// A legacy program that we start anew for each game.
pub(crate) struct Program {
    command: CommandLine,
    game: GameFacts,
    /// Whether it dials us. If not, it listens.
    pub dials_us: bool,
    /// Its working directory, and its command as the user wrote it.
    pub submission: Submission,
    /// The port that it always uses, if the user has named one.
    pub port: Option<u16>,
    /// The port in the course's address file, once that has been read.
    address_file_port: OnceLock<Option<u16>>,
    /// After how many games in a row it did not exit by itself.
    consecutive_kills: AtomicU32,
    owner_history: Arc<OwnerHistory>,
}

/// Which end of the wire a program is.
#[derive(Clone, Copy)]
pub(crate) enum ProgramRole {
    Player { seat: usize },
    Administrator,
}

/// A program that has just been started.
pub(crate) struct Running {
    /// Fields drop in order, so our listeners are closed before the process unlocks their ports.
    pub connector: Connector,
    pub process: Process,
}

/// Why a program's command could not be run.
pub(crate) enum StartFailure {
    /// Its folder cannot be used, for this reason.
    Folder(String),
    /// The failure is our own, and not the entrant's.
    Arena(ArenaError),
}

impl Program {
    /// `dialler` is as in a `PlayerSpec`, where [`Dialler::Player`] means that the program dials.
    pub fn new(command: &str, dialler: Dialler, game: GameFacts) -> Self {
        Self {
            command: CommandLine::new(command),
            game,
            dials_us: dialler == Dialler::Player,
            submission: Submission { directory: PathBuf::from("."), command: command.to_owned() },
            port: None,
            address_file_port: OnceLock::new(),
            consecutive_kills: AtomicU32::new(0),
            owner_history: Arc::default(),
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
    pub(super) fn has_unknown_port(&self) -> bool {
        self.port.is_none() && !self.has_placeholder("{port}")
    }

    /// The port that it will use in `seat`. `None` if it takes any port that we give it.
    pub fn fixed_port(&self, seat: usize) -> Option<u16> {
        let first_seat_port =
            if self.has_unknown_port() { self.game.course_ports[0] } else { self.port? };
        Some(first_seat_port.saturating_add(self.game.port_offset(seat)))
    }

    /// Every port that it may use in `role`, the most likely first. Empty if it takes any port.
    fn fixed_ports(&self, role: ProgramRole) -> Vec<u16> {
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
        let path = self.submission.directory.join(self.game.address_file?);
        // The entrant may have put anything there, such as a pipe that would never be closed.
        path.metadata()
            .ok()
            .filter(|file| file.is_file() && file.len() <= MAX_ADDRESS_FILE_BYTES)?;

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

    /// Gets its ports ready, and runs its command. The process holds the locks on its fixed ports.
    pub async fn start(
        &self,
        launch: &Launch<'_>,
        role: ProgramRole,
        launcher: &Launcher,
    ) -> Result<Running, StartFailure> {
        let mut guards = Vec::new();
        let prepared = self.prepare_ports(role, launcher, &mut guards).await;
        let mut ports = prepared.map_err(StartFailure::Arena)?;

        let command = self.fill_in_command(launch, ports.first_number());
        let mut process = match launcher.spawn(&self.submission, command, &mut ports, launch).await
        {
            Ok(process) => process,
            Err(StartError::System(error)) => {
                return Err(StartFailure::Arena(ArenaError::Start(error)));
            }
            Err(error) => return Err(StartFailure::Folder(error.to_string())),
        };

        let network = match process.tree.private_network() {
            Some(private) => Network::Private(private),
            None => Network::Shared(OwnerCheck {
                tree: process.tree.id(),
                entrant_name: launch.name.to_owned(),
                is_confined: launcher.sandbox.is_some(),
                // An entrant's address file could name the port that a rival has been given.
                may_evict: guards.len() == 1,
                history: Arc::clone(&self.owner_history),
                has_found_intruder: AtomicBool::new(false),
            }),
        };
        process.hold_ports(guards);
        Ok(Running { connector: Connector { ports, network }, process })
    }

    /// Programs that share a fixed port take turns to use it. Its lock is put in `guards`.
    async fn prepare_ports(
        &self,
        role: ProgramRole,
        launcher: &Launcher,
        guards: &mut Vec<PortGuard>,
    ) -> Result<Ports, ArenaError> {
        let mut fixed = self.fixed_ports(role);
        let is_player = matches!(role, ProgramRole::Player { .. });
        let needs = PortNeeds {
            seat_count: if is_player { 1 } else { self.game.seat_count() },
            dials_us: self.dials_us,
            waits: is_player,
        };

        if launcher.has_private_networks() {
            if fixed.is_empty() {
                fixed.push(self.game.course_ports[0]);
            }
            return Ok(Ports::private(fixed, needs));
        }
        *guards = launcher.port_locks.lock(&fixed).await;
        Ok(Ports::open(guards, needs).await?)
    }

    fn fill_in_command(&self, launch: &Launch<'_>, port: u16) -> String {
        let reply_limit = launch.settings.reply_limit;
        let move_time = launch.move_time.or(reply_limit).unwrap_or(self.game.default_reply_limit);
        self.command.fill_in(port, launch.seat_name, whole_seconds(move_time, reply_limit))
    }

    /// Kills `process` after a whole game, once it has had time to save its files and exit.
    pub async fn end_after_game(&self, process: Process) {
        let never_exits = self.consecutive_kills.load(Relaxed) >= KILLS_BEFORE_SHORT_WAIT;
        let limit = if never_exits { SHORT_EXIT_TIMEOUT } else { EXIT_TIMEOUT };

        if process.wait_for_exit(limit).await.is_some() {
            self.consecutive_kills.store(0, Relaxed);
        } else {
            self.consecutive_kills.fetch_add(1, Relaxed);
        }
    }
}
