//! The flags of `play`, and the player that they describe.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use tokio_util::sync::CancellationToken;
use tower::service_fn;
use tracing::warn;
use turnwire_core::{EngineSpec, excerpt, parse_duration};
use turnwire_gateway::layers::{FailurePolicy, SharedPlayer};
use turnwire_proto::GrpcDialler;
use turnwire_referee::{
    ArenaError, Entrant, GameSettings, PlayerSpec, RunContext, configured_address,
    warn_of_odd_times,
};
use turnwire_scheduler::{ScheduledEngine, Scheduler};
use turnwire_wire::{Address, PlayerOptions};

use super::client::{Client, ClientSettings};
use crate::arguments::count_parser;
use crate::cli::errors::UsageError;
use crate::cli::flags::{
    ExplicitFlags, ON_UNTIMED_PROGRAM, RefereeFlags, TimeLimit, XmlFlag, game_parser,
    parse_server_address,
};
use crate::cli::game_facts::GameFacts;
use crate::cli::games::{Playable, with_game};
use crate::cli::run::core_count;
use crate::signals::stop_on_signal;

#[derive(Args)]
pub(crate) struct PlayCommand {
    /// The game
    #[arg(value_parser = game_parser())]
    pub game: String,
    /// The Tablut contest's form: WHITE or BLACK. It thinks for the whole limit, on every core
    #[arg(value_name = "ROLE")]
    contest_role: Option<String>,
    /// The contest's form: the server's limit on a move [default: 60]
    #[arg(value_name = "SECONDS", value_parser = parse_duration)]
    contest_limit: Option<Duration>,
    /// The contest's form: the server's host [default: localhost]
    #[arg(value_name = "HOST")]
    contest_host: Option<String>,
    /// The administrator's address [default: the course's port on this machine]
    #[arg(long, value_name = "HOST[:PORT]")]
    dial: Option<String>,
    /// Who chooses the moves: an engine, or any other player that `match` takes [default: best]
    #[arg(long = "as", value_name = "PLAYER")]
    player: Option<PlayerSpec>,
    /// The name to give
    #[arg(long)]
    name: Option<String>,
    /// The side to play in Tablut: white or black [default: white]
    #[arg(long)]
    role: Option<String>,
    /// The administrator's limit on a move, which we keep a margin under [default: 60s for Tablut]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time_limit: Option<Duration>,
    /// The time to think [default: 50ms for Parcheesi, else 1s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    move_time: Option<Duration>,
    /// The cores to think on [default: 1]
    #[arg(long, value_name = "N", value_parser = count_parser())]
    threads: Option<usize>,
    /// When a move must be sent, or `none` [default: 8s, or the time limit less a margin]
    #[arg(long, value_name = "TIME")]
    deadline: Option<TimeLimit>,
    /// Fail when the player has no move by the deadline, in place of making one for it
    #[arg(long)]
    no_fallback: bool,
    /// How long to wait for an administrator that is not up yet, or `none` for no limit
    #[arg(long, value_name = "TIME", default_value = "2m")]
    wait: TimeLimit,
    /// Dial again whenever the administrator hangs up
    #[arg(long)]
    rejoin: bool,
    #[command(flatten)]
    xml: XmlFlag,
}

impl PlayCommand {
    pub async fn run(&self, config: &Path, explicit: &ExplicitFlags<'_>) -> Result<()> {
        let stop = stop_on_signal();
        let playing =
            async { with_game!(&self.game, G => self.play::<G>(config, explicit, &stop).await) };
        stop.run_until_cancelled(playing).await.ok_or(ArenaError::Interrupted)?
    }

    async fn play<G: Playable>(
        &self,
        config: &Path,
        explicit: &ExplicitFlags<'_>,
        stop: &CancellationToken,
    ) -> Result<()> {
        let catalog = G::catalog(config);
        let spec =
            self.player.clone().unwrap_or(PlayerSpec::Engine(EngineSpec::named(catalog.default)));
        let settings = self.client_settings(&G::FACTS, &spec, explicit)?;
        let address = self.administrator_address::<G>(settings.options.seat)?;
        let client = Client::new(address, &settings);

        let player = match &spec {
            PlayerSpec::Engine(engine) => {
                let engine = catalog.load(engine).map_err(UsageError::new)?;
                let engine = ScheduledEngine::new(engine, self.thread_count());
                let service = service_fn(move |call| engine.clone().answer(call));
                client.with_fallback(SharedPlayer::new(service))
            }
            PlayerSpec::Grpc(strategy) => client.strategy_at(GrpcDialler::new(strategy)?),
            PlayerSpec::Dial(_)
            | PlayerSpec::Listen(_)
            | PlayerSpec::Exec(..)
            | PlayerSpec::ExecGrpc(_) => {
                let context = legacy_context(&G::FACTS, &settings, stop);
                let mut entrant = Entrant::<G>::new(&spec, &catalog, &context).await?;
                entrant.move_time = self.move_time;
                if !entrant.takes_a_move_time() {
                    explicit.warn_no_effect(&["move_time"], ON_UNTIMED_PROGRAM);
                }
                return client.play_as_legacy_program(&entrant, &context).await;
            }
        };
        client.play_as(player).await
    }

    /// Whether the arguments have the Tablut contest's form: `ROLE [SECONDS [HOST]]`.
    fn is_contest(&self) -> bool {
        self.contest_role.is_some()
    }

    fn thread_count(&self) -> usize {
        match self.threads {
            Some(threads) => threads,
            None if self.is_contest() => core_count(),
            None => 1,
        }
    }

    fn client_settings(
        &self,
        game: &GameFacts,
        spec: &PlayerSpec,
        explicit: &ExplicitFlags,
    ) -> Result<ClientSettings, UsageError> {
        let seat = self.seat(game, explicit)?;
        let time_limit = self.contest_limit.or(self.time_limit);
        let deadline = match self.deadline {
            Some(deadline) => deadline.duration(),
            None => game.default_deadline(&spec.to_string(), time_limit),
        };
        self.warn_of_unused_flags(spec, explicit);
        warn_of_odd_times(self.move_time, deadline);

        let default_move_time = match deadline {
            Some(deadline) if self.is_contest() => deadline,
            _ => game.move_time,
        };
        Ok(ClientSettings {
            game: game.name,
            options: PlayerOptions {
                move_time: self.move_time.unwrap_or(default_move_time),
                name: self.name.clone(),
                seat,
                form: self.xml.form_for(game, explicit),
            },
            policy: FailurePolicy { deadline, fallback: !self.no_fallback },
            connect_timeout: self.wait.duration(),
            rejoins: self.rejoin,
        })
    }

    /// The seat to play. In a game whose administrator chooses the seats, it is always 0.
    fn seat(&self, game: &GameFacts, explicit: &ExplicitFlags) -> Result<usize, UsageError> {
        if !game.tells_seat {
            return game.seat(self.contest_role.as_deref().or(self.role.as_deref()));
        }

        if let Some(word) = &self.contest_role {
            return Err(UsageError::new(format!(
                "{} has no side to choose, so {} is out of place; an address goes after --dial",
                game.name,
                excerpt(word)
            )));
        }
        if explicit.contains("role") {
            // A role that the game does not have is an error, though a valid one is not used.
            game.seat(self.role.as_deref())?;
            warn!("--role has no effect on {}, whose administrator chooses the sides", game.name);
        }
        Ok(0)
    }

    fn warn_of_unused_flags(&self, spec: &PlayerSpec, explicit: &ExplicitFlags) {
        if self.contest_role.is_some() {
            explicit.warn_no_effect(&["role"], "beside the contest's ROLE");
        }
        if self.contest_limit.is_some() {
            explicit.warn_no_effect(&["time_limit"], "beside the contest's SECONDS");
        }
        if self.contest_host.is_some() {
            explicit.warn_no_effect(&["dial"], "beside the contest's HOST");
        }
        if self.deadline.is_some() {
            explicit.warn_no_effect(&["time_limit"], "beside --deadline");
        }
        if !matches!(spec, PlayerSpec::Engine(_)) {
            explicit.warn_no_effect(&["threads"], "where none of our engines plays");
        }
    }

    /// The address from the arguments, or from the course's file, or else the course's port.
    fn administrator_address<G: Playable>(&self, seat: usize) -> Result<Address, UsageError> {
        let course_port = G::PORTS[seat];
        if let Some(server) = self.contest_host.as_ref().or(self.dial.as_ref()) {
            return parse_server_address(server, course_port);
        }
        let current_folder = Path::new("");
        let configured = configured_address::<G>(current_folder).map_err(UsageError::new)?;
        Ok(configured.unwrap_or(Address::port(course_port)))
    }
}

/// The context in which we act as the administrator of a legacy program that chooses our moves.
fn legacy_context(
    game: &GameFacts,
    client: &ClientSettings,
    stop: &CancellationToken,
) -> RunContext {
    let settings = GameSettings {
        reply_limit: client.policy.deadline,
        form: client.options.form,
        ..RefereeFlags::default().settings(game)
    };
    RunContext::new(settings, Scheduler::new(1, 1), stop.clone())
}
