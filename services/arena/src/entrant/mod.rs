//! From the words that name a player to one that sits at a table.

mod desk;
mod process;
mod program;
mod seated;
mod spec;
mod tree;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpListener;
use tokio::sync::Mutex;
use turnwire_core::{Catalog, Dialler, Engine, Wire};
use turnwire_gateway::{Address, Proxy};
use turnwire_proto::{GrpcPlayer, Rpc};

pub(crate) use self::desk::{Desk, PERSON_PATIENCE};
pub(crate) use self::process::Process;
pub(crate) use self::program::{Program, bind_when_free};
pub use self::seated::Seated;
pub use self::spec::PlayerSpec;
pub(crate) use self::tree::end_strays;
use crate::{ArenaError, Venue};

/// A player that takes part in games, one after another or side by side.
pub struct Entrant<G: Wire> {
    /// Its name in results.
    pub name: String,
    /// Its time to think, in place of the game's default.
    pub move_time: Option<Duration>,
    source: Source<G>,
    line: Mutex<Line<G>>,
}

enum Source<G: Wire> {
    Engine(Arc<dyn Engine<G>>),
    Grpc(GrpcPlayer<G>),
    Remote(Remote),
    Program(Program),
    Person(Arc<Desk<G>>),
}

/// A legacy program that someone else started.
enum Remote {
    Listens(Address),
    Dials(Arc<TcpListener>),
    /// It dialled one of our standing tables, and has only that connection.
    Guest,
}

/// What lasts from one game of a player that we did not start to its next.
struct Line<G: Wire> {
    proxy: Option<Proxy<G>>,
    /// Whether it came when it was last waited for.
    came: Option<bool>,
}

impl<G: Wire + Rpc> Entrant<G> {
    /// The player that `spec` names. A port that it will dial is opened now.
    pub async fn new(
        spec: &PlayerSpec,
        catalog: &Catalog<G>,
        venue: &Venue,
    ) -> Result<Self, ArenaError> {
        let source = match spec {
            PlayerSpec::Engine(name) => {
                Source::Engine(catalog.engine(name).map_err(ArenaError::Usage)?)
            }
            PlayerSpec::Grpc(address) => Source::Grpc(
                GrpcPlayer::new(&address.to_string())
                    .map_err(|fault| ArenaError::Usage(fault.to_string()))?,
            ),
            PlayerSpec::Dial(address) => Source::Remote(Remote::Listens(address.clone())),
            PlayerSpec::Listen(address) => {
                Source::Remote(Remote::Dials(venue.listener(address).await?))
            }
            PlayerSpec::Exec(command, dialler) => Source::Program(Program::new(command, *dialler)),
        };
        Ok(Self::of(spec.to_string(), source, None))
    }

    pub(crate) fn engine(name: &str, engine: Arc<dyn Engine<G>>) -> Self {
        Self::of(name.to_owned(), Source::Engine(engine), None)
    }

    pub(crate) fn guest(proxy: Proxy<G>) -> Self {
        Self::of("guest".to_owned(), Source::Remote(Remote::Guest), Some(proxy))
    }

    pub(crate) fn person(desk: Arc<Desk<G>>) -> Self {
        Self::of(desk.name.clone(), Source::Person(desk), None)
    }

    fn of(name: String, source: Source<G>, proxy: Option<Proxy<G>>) -> Self {
        Self { name, move_time: None, source, line: Mutex::new(Line { proxy, came: None }) }
    }

    /// Gives a program that we start its working directory, and the port that it insists on.
    pub(crate) fn settle(&mut self, directory: PathBuf, port: Option<u16>) {
        if let Source::Program(program) = &mut self.source {
            (program.directory, program.port) = (Some(directory), port);
        }
    }

    pub(crate) fn is_legacy(&self) -> bool {
        matches!(self.source, Source::Remote(_) | Source::Program(_))
    }

    pub(crate) fn expects_the_real_opening(&self) -> bool {
        self.is_legacy() || matches!(self.source, Source::Person(_))
    }

    /// Whether it dials us by its own will, so that a connection once lost may be its last.
    pub(crate) fn may_not_come_again(&self) -> bool {
        matches!(self.source, Source::Remote(Remote::Dials(_) | Remote::Guest))
    }

    pub(crate) fn is_guest(&self) -> bool {
        matches!(self.source, Source::Remote(Remote::Guest))
    }

    /// Whether we can tell it which seat it has. If not, it has the one that it assumes.
    pub(crate) fn takes_any_seat(&self) -> bool {
        match &self.source {
            Source::Remote(_) => G::TELLS_SEAT,
            Source::Program(program) => G::TELLS_SEAT || program.is_told_its_role(),
            Source::Engine(_) | Source::Grpc(_) | Source::Person(_) => true,
        }
    }

    /// The seat whose course port it dials, if that is how it knows its seat.
    pub(crate) fn assumed_seat(&self) -> Option<usize> {
        let Source::Remote(Remote::Dials(listener)) = &self.source else { return None };
        let port = listener.local_addr().ok().filter(|_| !G::TELLS_SEAT)?.port();
        G::PORTS.iter().position(|&course| course == port)
    }

    /// The fixed port on which it listens for as long as it plays in `seat`.
    pub(crate) fn held_port(&self, seat: usize) -> Option<u16> {
        match &self.source {
            Source::Program(program) if program.dialler == Dialler::Administrator => {
                program.fixed_port::<G>(seat)
            }
            _ => None,
        }
    }

    /// Players are seated in this order, so that games never wait for each other in a circle:
    /// first those that keep nothing to themselves, then by the port or the line that they keep.
    pub(crate) fn seating_order(&self, seat: usize) -> (bool, Option<u16>) {
        (matches!(self.source, Source::Remote(_)), self.held_port(seat))
    }
}

/// The first two entrants that could not sit at one table, and the port that both would listen on.
pub(crate) fn port_clash<G: Wire + Rpc>(entrants: &[Entrant<G>]) -> Option<(usize, String)> {
    entrants.iter().enumerate().find_map(|(index, second)| {
        let port = second.held_port(1)?;
        let first = entrants[..index].iter().find(|first| first.held_port(0) == Some(port))?;
        let [first, second] = [first, second].map(|entrant| turnwire_core::excerpt(&entrant.name));
        Some((index, format!("{first} and {second} both listen on port {port}, so they cannot meet; give one another port, or {{port}}")))
    })
}
