//! From the words that name a player to one that sits at a table.

mod command;
mod form;
mod interactive;
mod log;
mod output;
mod process;
mod program;
mod seated;
mod spec;
mod tree;
mod trial;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpListener;
use tokio::sync::Mutex;
use tracing::warn;
use turnwire_core::{Catalog, Engine, Fault, Form, FormSetting, Wire, excerpt};
use turnwire_proto::{GrpcPlayer, Rpc};
use turnwire_wire::{Address, ProxyPlayer};

pub use self::form::FormSearch;
pub use self::interactive::InteractivePlayer;
pub(crate) use self::log::OpenLogs;
pub(crate) use self::process::{LAST_OUTPUT, Process, TIME_TO_EXIT, TIME_TO_FLUSH};
pub(crate) use self::program::{Launch, Program, accept_any, dial_until_up, open_ports, release};
pub use self::seated::SeatedPlayer;
pub use self::spec::PlayerSpec;
pub(crate) use self::tree::end_strays;
use crate::{ArenaError, RunContext};

/// A player that takes part in games, one after another or side by side.
pub struct Entrant<G: Wire> {
    /// Its name in results.
    pub name: String,
    /// Its time to think, in place of the game's default.
    pub move_time: Option<Duration>,
    source: Source<G>,
    line: Mutex<Line<G>>,
    form_search: parking_lot::Mutex<FormSearch>,
    /// Held while a program is tried in each form.
    trial: Mutex<()>,
}

enum Source<G: Wire> {
    Engine(Arc<dyn Engine<G>>),
    Grpc(GrpcPlayer<G>),
    Remote(Remote),
    Program(Program),
    Person(Arc<dyn InteractivePlayer<G>>),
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
    proxy: Option<ProxyPlayer<G>>,
    /// Whether it came when it was last waited for.
    came: Option<bool>,
}

impl<G: Wire + Rpc> Entrant<G> {
    /// The player that `spec` names. A port that it will dial is opened now.
    pub async fn new(
        spec: &PlayerSpec,
        catalog: &Catalog<G>,
        context: &RunContext,
    ) -> Result<Self, ArenaError> {
        let source = match spec {
            PlayerSpec::Engine(name) => {
                let advice =
                    if catalog.has(name) { "" } else { ". A command needs exec: before it" };
                let engine = catalog.engine(name);
                Source::Engine(
                    engine.map_err(|problem| ArenaError::Usage(format!("{problem}{advice}")))?,
                )
            }
            PlayerSpec::Grpc(address) => Source::Grpc(
                GrpcPlayer::new(&address.to_string())
                    .map_err(|fault| ArenaError::Usage(fault.to_string()))?,
            ),
            PlayerSpec::Dial(address) => Source::Remote(Remote::Listens(address.clone())),
            PlayerSpec::Listen(address) => {
                Source::Remote(Remote::Dials(context.listener(address).await?))
            }
            PlayerSpec::Exec(command, dialler) => Source::Program(Program::new(command, *dialler)),
        };
        let mut entrant = Self::of(spec.to_string(), source, None);
        entrant.set_form(context.settings.form);
        if entrant.has_placeholder("{seconds}")
            && context.settings.reply_limit.is_some_and(|limit| limit.as_secs() == 0)
        {
            warn!(
                "{{seconds}} is 0 for {}, since the reply limit is under a second",
                excerpt(&entrant.name)
            );
        }
        Ok(entrant)
    }

    pub fn engine(name: &str, engine: Arc<dyn Engine<G>>) -> Self {
        Self::of(name.to_owned(), Source::Engine(engine), None)
    }

    pub fn guest(proxy: ProxyPlayer<G>, form_search: FormSearch) -> Self {
        let mut guest = Self::of("guest".to_owned(), Source::Remote(Remote::Guest), Some(proxy));
        *guest.form_search.get_mut() = form_search;
        guest
    }

    /// A player that keeps its own time, such as a person.
    pub fn interactive(name: &str, player: Arc<dyn InteractivePlayer<G>>) -> Self {
        Self::of(name.to_owned(), Source::Person(player), None)
    }

    fn of(name: String, source: Source<G>, proxy: Option<ProxyPlayer<G>>) -> Self {
        Self {
            name,
            move_time: None,
            source,
            line: Mutex::new(Line { proxy, came: None }),
            form_search: FormSearch::new::<G>(FormSetting::Auto, Form::Spaced).into(),
            trial: Mutex::default(),
        }
    }

    /// Gives a program that we start its working directory.
    pub fn set_directory(&mut self, directory: PathBuf) {
        if let Source::Program(program) = &mut self.source {
            program.directory = directory;
        }
    }

    /// Names the port that a program that we start insists on.
    pub fn set_port(&mut self, port: Option<u16>) {
        if let Source::Program(program) = &mut self.source {
            program.port = port;
        }
    }

    pub fn set_form(&mut self, setting: FormSetting) {
        *self.form_search.get_mut() = FormSearch::new::<G>(setting, Form::Spaced);
    }

    /// The form of its next game.
    pub(crate) fn form(&self) -> Form {
        self.form_search.lock().form
    }

    /// How it failed on the spec's form, if it now gets the other for that reason.
    pub(crate) fn spaced_form_failure(&self) -> Option<Fault> {
        let search = self.form_search.lock();
        search.first_failure.clone().filter(|_| search.form == Form::Compact)
    }

    /// Whether it is a program that we start.
    pub fn is_started(&self) -> bool {
        matches!(self.source, Source::Program(_))
    }

    /// Whether it is a program whose command has this placeholder, such as `{port}`.
    pub fn has_placeholder(&self, placeholder: &str) -> bool {
        matches!(&self.source, Source::Program(program) if program.command.has(placeholder))
    }

    /// Whether it can be told how long to think.
    pub fn takes_a_move_time(&self) -> bool {
        !self.is_legacy() || self.has_placeholder("{seconds}")
    }

    /// Whether it is a legacy program that someone else started.
    pub fn is_remote(&self) -> bool {
        matches!(self.source, Source::Remote(_))
    }

    /// Whether it speaks the legacy protocol.
    pub fn is_legacy(&self) -> bool {
        self.is_remote() || self.is_started()
    }

    pub(crate) fn expects_the_real_opening(&self) -> bool {
        self.is_legacy() || matches!(self.source, Source::Person(_))
    }

    /// Whether it dials us by its own will, so that a connection once lost may be its last.
    pub fn may_not_reconnect(&self) -> bool {
        matches!(self.source, Source::Remote(Remote::Dials(_) | Remote::Guest))
    }

    pub(crate) fn is_guest(&self) -> bool {
        matches!(self.source, Source::Remote(Remote::Guest))
    }

    /// Whether we can tell it which seat it has. If not, it has the one that it assumes.
    pub fn takes_any_seat(&self) -> bool {
        match &self.source {
            Source::Remote(_) => G::TELLS_SEAT,
            Source::Program(program) => G::TELLS_SEAT || program.is_told_its_role(),
            Source::Engine(_) | Source::Grpc(_) | Source::Person(_) => true,
        }
    }

    /// The seat whose course port it dials, if that is how it knows its seat.
    pub fn assumed_seat(&self) -> Option<usize> {
        let Source::Remote(Remote::Dials(listener)) = &self.source else { return None };
        let port = listener.local_addr().ok().filter(|_| !G::TELLS_SEAT)?.port();
        G::PORTS.iter().position(|&course| course == port)
    }

    /// The fixed port on which it listens for as long as it plays in `seat`.
    pub(crate) fn held_port(&self, seat: usize) -> Option<u16> {
        match &self.source {
            Source::Program(program) if !program.dials => program.fixed_port::<G>(seat),
            _ => None,
        }
    }

    /// Players are seated in this order, so that games never wait for each other in a circle:
    /// first those that keep nothing to themselves, then by the port or the line that they keep.
    pub(crate) fn seating_order(&self, seat: usize) -> (bool, Option<u16>) {
        (self.is_remote(), self.held_port(seat))
    }
}

/// The first two entrants that could not sit at one table, and the port that both would listen on.
pub fn port_clash<G: Wire + Rpc>(entrants: &[Entrant<G>]) -> Option<(usize, String)> {
    entrants.iter().enumerate().find_map(|(index, second)| {
        let port = second.held_port(1)?;
        let first = entrants[..index].iter().find(|first| first.held_port(0) == Some(port))?;
        let [first, second] = [first, second].map(|entrant| excerpt(&entrant.name));
        Some((index, format!("{first} and {second} both listen on port {port}, so they cannot meet; give one another port, or {{port}}")))
    })
}
