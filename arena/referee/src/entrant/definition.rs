//! An entrant: one player of a run, and what kind of player it is.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Mutex;
use tracing::warn;
use turnwire_core::{
    Catalog, Dialler, Engine, EngineSpec, Fault, Form, FormSetting, Wire, excerpt,
};
use turnwire_proto::{GrpcPlayer, Rpc};
use turnwire_wire::ProxyPlayer;

use super::form::FormSearch;
use super::interactive::InteractivePlayer;
use super::remote::{ConnectionState, Remote};
use super::spec::PlayerSpec;
use crate::program::{GameFacts, Program};
use crate::{ArenaError, GameSettings, RunContext};

/// A player that takes part in games, one after another or side by side.
pub struct Entrant<G: Wire> {
    /// Its name in results.
    pub name: String,
    /// Its time to think, in place of the game's default.
    pub move_time: Option<Duration>,
    /// The positions that it searches for a move, in place of the run's.
    pub nodes: Option<u64>,
    /// The version of its submission, which its games record.
    pub version: Option<String>,
    pub(super) kind: EntrantKind<G>,
    /// Is used only for a remote program or a strategy service.
    pub(super) connection_state: Mutex<ConnectionState<G>>,
    pub(super) form_search: parking_lot::Mutex<FormSearch>,
    /// Is held while a program is tried in each form, so that only one game runs that trial.
    pub(super) form_trial_lock: Mutex<()>,
}

/// Where an entrant's answers come from.
pub(super) enum EntrantKind<G: Wire> {
    /// One of our engines, in this process.
    Engine(Arc<dyn Engine<G>>),
    /// A strategy service.
    Grpc(GrpcPlayer<G>),
    /// A legacy program that someone else started.
    Remote(Remote),
    /// A legacy program that we start.
    Program(Program),
    /// A strategy service that we start.
    StartedGrpc(Program),
    /// A person, or the like.
    Interactive(Arc<dyn InteractivePlayer<G>>),
    /// It is known not to come, and forfeits each game at once for this fault.
    Absent(Fault),
}

impl<G: Wire + Rpc> Entrant<G> {
    /// The player that `spec` names. If it will dial a port of ours, that port is opened at once.
    pub async fn new(
        spec: &PlayerSpec,
        catalog: &Catalog<G>,
        context: &RunContext,
    ) -> Result<Self, ArenaError> {
        let kind = match spec {
            PlayerSpec::Engine(engine) => EntrantKind::Engine(load_engine(catalog, engine)?),
            PlayerSpec::Grpc(address) => {
                let service = GrpcPlayer::at(address);
                EntrantKind::Grpc(service.map_err(|error| ArenaError::Usage(error.to_string()))?)
            }
            PlayerSpec::Dial(address) => EntrantKind::Remote(Remote::Listens(address.clone())),
            PlayerSpec::Listen(address) => {
                let listener = context.listeners.get_or_open(address).await?;
                EntrantKind::Remote(Remote::Dials(listener))
            }
            PlayerSpec::Exec(command, dialler) => {
                EntrantKind::Program(Program::new(command, *dialler, GameFacts::of::<G>()))
            }
            PlayerSpec::ExecGrpc(command) => {
                let program = Program::new(command, Dialler::Administrator, GameFacts::of::<G>());
                EntrantKind::StartedGrpc(program)
            }
        };

        let mut entrant = Self::of_kind(spec.to_string(), kind);
        entrant.set_form(context.settings.form);
        if entrant.has_placeholder("{seconds}") {
            warn_if_seconds_is_zero(&entrant.name, context.settings.reply_limit);
        }
        Ok(entrant)
    }

    /// One of our engines, called `name` in results.
    pub fn engine(name: &str, engine: Arc<dyn Engine<G>>) -> Self {
        Self::of_kind(name.to_owned(), EntrantKind::Engine(engine))
    }

    /// A strategy service, called `name` in results.
    pub fn strategy(name: &str, service: GrpcPlayer<G>) -> Self {
        Self::of_kind(name.to_owned(), EntrantKind::Grpc(service))
    }

    /// A legacy program that has already dialled us, and plays on that connection only.
    pub fn guest(proxy: ProxyPlayer<G>, form_search: FormSearch) -> Self {
        let mut guest = Self::of_kind("guest".to_owned(), EntrantKind::Remote(Remote::Guest));
        *guest.connection_state.get_mut() = ConnectionState::new(Some(proxy));
        *guest.form_search.get_mut() = form_search;
        guest
    }

    /// A player to whom the reply limit does not apply, such as a person.
    pub fn interactive(name: &str, player: Arc<dyn InteractivePlayer<G>>) -> Self {
        Self::of_kind(name.to_owned(), EntrantKind::Interactive(player))
    }

    /// A player that cannot be started, and forfeits each game for `fault`.
    pub fn absent(name: &str, fault: Fault) -> Self {
        Self::of_kind(name.to_owned(), EntrantKind::Absent(fault))
    }

    /// Makes it forfeit each game for `fault`, with no more attempts to start it.
    pub fn give_up(&mut self, fault: Fault) {
        self.kind = EntrantKind::Absent(fault);
    }

    /// Whether no attempt is made to start it.
    pub fn is_absent(&self) -> bool {
        matches!(self.kind, EntrantKind::Absent(_))
    }

    fn of_kind(name: String, kind: EntrantKind<G>) -> Self {
        let form_search = FormSearch::new::<G>(FormSetting::Auto, Form::Spaced);
        Self {
            name,
            move_time: None,
            nodes: None,
            version: None,
            kind,
            connection_state: Mutex::new(ConnectionState::new(None)),
            form_search: parking_lot::Mutex::new(form_search),
            form_trial_lock: Mutex::default(),
        }
    }

    /// Sets its working directory, if it is a program that we start.
    pub fn set_directory(&mut self, directory: PathBuf) {
        if let Some(program) = self.program_mut() {
            program.submission.directory = directory;
        }
    }

    /// Names the port that it always uses, if it is a program that we start.
    pub fn set_port(&mut self, port: Option<u16>) {
        if let Some(program) = self.program_mut() {
            program.port = port;
        }
    }

    /// Sets the form in which we write to it, and forgets what was known of the form that it reads.
    pub fn set_form(&mut self, setting: FormSetting) {
        *self.form_search.get_mut() = FormSearch::new::<G>(setting, Form::Spaced);
    }

    /// The form of its next game.
    pub(super) fn form(&self) -> Form {
        self.form_search.lock().form
    }

    /// How it failed on the spec's spaced form, if it gets the compact form for that reason.
    pub(crate) fn spaced_form_failure(&self) -> Option<Fault> {
        let search = self.form_search.lock();
        match search.form {
            Form::Compact => search.first_failure.clone(),
            Form::Spaced => None,
        }
    }

    /// Its program, if we start it.
    pub(super) fn program(&self) -> Option<&Program> {
        match &self.kind {
            EntrantKind::Program(program) | EntrantKind::StartedGrpc(program) => Some(program),
            _ => None,
        }
    }

    fn program_mut(&mut self) -> Option<&mut Program> {
        match &mut self.kind {
            EntrantKind::Program(program) | EntrantKind::StartedGrpc(program) => Some(program),
            _ => None,
        }
    }

    /// Whether it is a program that we start.
    pub fn is_started(&self) -> bool {
        self.program().is_some()
    }

    /// Whether it is a program whose command has this placeholder, such as `{port}`.
    pub fn has_placeholder(&self, placeholder: &str) -> bool {
        self.program().is_some_and(|program| program.has_placeholder(placeholder))
    }

    /// Whether it can be told how long to think.
    pub fn takes_a_move_time(&self) -> bool {
        !self.is_legacy() || self.has_placeholder("{seconds}")
    }

    /// How long each of its moves should take, if it is meant to keep to a time.
    pub(crate) fn allowed_time(&self, settings: &GameSettings) -> Option<Duration> {
        if self.is_legacy() {
            return self.move_time;
        }
        let budget = settings.budget(self.move_time.unwrap_or(G::MOVE_TIME), self.nodes);
        (!self.is_person() && budget.nodes.is_none()).then_some(budget.time)
    }

    /// Whether it is a legacy program that someone else started.
    pub fn is_remote(&self) -> bool {
        matches!(self.kind, EntrantKind::Remote(_))
    }

    /// Whether it speaks the legacy protocol.
    pub fn is_legacy(&self) -> bool {
        matches!(self.kind, EntrantKind::Remote(_) | EntrantKind::Program(_))
    }

    /// Whether it may rely on a game starting as the rules say.
    pub fn expects_standard_opening(&self) -> bool {
        self.is_legacy() || self.is_person()
    }

    /// Whether it decides for itself when to dial us. If so, a closed connection may be its last.
    pub fn may_not_reconnect(&self) -> bool {
        matches!(self.kind, EntrantKind::Remote(Remote::Dials(_) | Remote::Guest))
    }

    pub(crate) fn is_person(&self) -> bool {
        matches!(self.kind, EntrantKind::Interactive(_))
    }

    pub(crate) fn is_guest(&self) -> bool {
        matches!(self.kind, EntrantKind::Remote(Remote::Guest))
    }

    /// Whether it is a guest or a person. A table's game ends once all of those have left.
    pub(crate) fn is_visitor(&self) -> bool {
        self.is_guest() || self.is_person()
    }

    /// Whether we can tell it which seat it has. If not, it must get the seat that it assumes.
    pub fn takes_any_seat(&self) -> bool {
        match &self.kind {
            EntrantKind::Remote(_) => G::TELLS_SEAT,
            EntrantKind::Program(program) => G::TELLS_SEAT || program.is_told_its_seat(),
            _ => true,
        }
    }

    /// The seat whose course port it dials, in a game where no message tells a player its seat.
    pub fn assumed_seat(&self) -> Option<usize> {
        if G::TELLS_SEAT {
            return None;
        }
        let EntrantKind::Remote(Remote::Dials(listener)) = &self.kind else { return None };
        let port = listener.local_addr().ok()?.port();
        G::PORTS.iter().position(|&course_port| course_port == port)
    }

    /// The only seat in which it can play. `None` if it takes any.
    pub(crate) fn fixed_seat(&self) -> Option<usize> {
        if self.takes_any_seat() { None } else { Some(self.assumed_seat().unwrap_or(0)) }
    }

    /// The fixed port of this machine that it holds for as long as it plays in `seat`, if any.
    pub(super) fn listening_port(&self, seat: usize, context: &RunContext) -> Option<u16> {
        let program = self.program()?;
        if program.dials_us || context.launcher.has_private_networks() {
            return None;
        }
        program.fixed_port(seat)
    }
}

fn load_engine<G: Wire>(
    catalog: &Catalog<G>,
    spec: &EngineSpec,
) -> Result<Arc<dyn Engine<G>>, ArenaError> {
    let advice = if catalog.has(&spec.name) { "" } else { ". A command needs exec: before it" };
    catalog.load(spec).map_err(|problem| ArenaError::Usage(format!("{problem}{advice}")))
}

fn warn_if_seconds_is_zero(name: &str, reply_limit: Option<Duration>) {
    if reply_limit.is_some_and(|limit| limit.as_secs() == 0) {
        warn!("{{seconds}} is 0 for {}, since the reply limit is under a second", excerpt(name));
    }
}
