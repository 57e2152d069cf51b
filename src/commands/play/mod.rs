mod legacy;

use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, anyhow};
use clap::Args;
use tokio_util::sync::CancellationToken;
use tower::service_fn;
use tracing::warn;
use tracing_appender::non_blocking::NonBlocking;
use turnwire_core::{Answer, Call, Dialler, Fault, Player, excerpt, parse_duration};
use turnwire_gateway::layers::{FailurePolicy, SharedPlayer, with_failover, with_fallback};
use turnwire_gateway::{GameMetrics, Metrics, Pool, Watch};
use turnwire_referee::{
    ArenaError, Entrant, GameSettings, PlayerSpec, RunContext, configured_address,
    warn_of_odd_times,
};
use turnwire_scheduler::{ScheduledEngine, Scheduler};
use turnwire_wire::{
    Address, ConnectionLimits, Conversation, PlayerOptions, join_administrator, rejoin_until,
};

use super::flags::{self, Limit, Refereeing, Xml};
use crate::commands::typed_flags::TypedFlags;
use crate::games::Playable;
use crate::logging::never_blocking;
use crate::process::{Usage, cores, stop_on_signal};

#[derive(Args)]
pub struct Play {
    #[command(flatten)]
    typed: TypedFlags,
    /// The game
    #[arg(value_parser = flags::game())]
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
    #[arg(long, value_name = "N", value_parser = flags::few())]
    threads: Option<usize>,
    /// When a move must be sent, or `none` [default: 8s, or the time limit less a margin]
    #[arg(long, value_name = "TIME")]
    deadline: Option<Limit>,
    /// Fail when the player has no move by the deadline, in place of making one for it
    #[arg(long)]
    no_fallback: bool,
    /// How long to wait for an administrator that is not up yet, or `none` for no limit
    #[arg(long, value_name = "TIME", default_value = "2m")]
    wait: Limit,
    /// Dial again whenever the administrator hangs up
    #[arg(long)]
    rejoin: bool,
    #[command(flatten)]
    xml: Xml,
}

impl Play {
    pub async fn run<G: Playable>(&self, config: &Path) -> Result<()> {
        let stop = stop_on_signal()?;
        stop.run_until_cancelled(self.prepare::<G>(config, &stop))
            .await
            .unwrap_or(Err(ArenaError::Interrupted.into()))
    }

    async fn prepare<G: Playable>(&self, config: &Path, stop: &CancellationToken) -> Result<()> {
        let catalog = G::catalog(config);
        let spec = self.player.clone().unwrap_or(PlayerSpec::Engine(catalog.default.to_owned()));
        let seat = self.seat::<G>()?;
        let is_contest = self.contest_role.is_some();
        let time_limit = self.contest_limit.or(self.time_limit);
        let deadline =
            self.deadline.map_or(G::deadline(&spec.to_string(), time_limit), |limit| limit.0);
        self.warn_of_unused_flags(&spec, deadline);

        let policy = FailurePolicy { deadline, fallback: !self.no_fallback };
        let form = self.xml.for_game::<G>(&self.typed);
        let move_time = self.move_time.or(deadline.filter(|_| is_contest)).unwrap_or(G::MOVE_TIME);
        let (out, _flush) = never_blocking(io::stdout());
        let client = Client {
            flags: self,
            address: self.address::<G>(seat)?,
            options: PlayerOptions { move_time, name: self.name.clone(), seat, form },
            metrics: Metrics::default().of(G::NAME),
            out,
        };
        let guard = |player| with_fallback(player, policy, &client.metrics, &Watch::default());
        match &spec {
            PlayerSpec::Engine(name) => {
                let threads = self.threads.unwrap_or(if is_contest { cores() } else { 1 });
                let thinker =
                    ScheduledEngine::new(catalog.engine(name).map_err(Usage::new)?, threads);
                let player =
                    guard(SharedPlayer::new(service_fn(move |call| thinker.clone().answer(call))));
                client.repeat(async || client.play(player.clone()).await).await
            }
            PlayerSpec::Grpc(address) => {
                let pool = Pool::<G>::new(vec![address.clone()], &client.metrics);
                let player = with_failover(pool, policy, &client.metrics, &Watch::default());
                client.repeat(async || client.play(player.clone()).await).await
            }
            _ => {
                let settings = GameSettings {
                    reply_limit: deadline,
                    form,
                    ..Refereeing::default().settings::<G>()
                };
                let context = RunContext::new(settings, Scheduler::new(1, 1), stop.clone());
                let mut entrant = Entrant::<G>::new(&spec, &catalog, &context).await?;
                entrant.move_time = self.move_time;
                self.typed.warn_if(
                    !entrant.takes_a_move_time(),
                    &["move_time"],
                    flags::UNTIMED_PLAYERS,
                );
                client.repeat(async || client.play_as(&entrant, &context, guard).await).await
            }
        }
    }

    fn seat<G: Playable>(&self) -> Result<usize, Usage> {
        if !G::TELLS_SEAT {
            return flags::seat::<G>(self.contest_role.as_deref().or(self.role.as_deref()));
        }
        if let Some(word) = &self.contest_role {
            return Err(Usage(format!(
                "{} has no side to choose, so {} is out of place; an address goes after --dial",
                G::NAME,
                excerpt(word)
            )));
        }
        if self.typed.has("role") {
            flags::seat::<G>(self.role.as_deref())?;
            warn!("--role has no effect on {}, whose administrator chooses the sides", G::NAME);
        }
        Ok(0)
    }

    fn warn_of_unused_flags(&self, spec: &PlayerSpec, deadline: Option<Duration>) {
        let typed = &self.typed;
        typed.warn_if(self.contest_role.is_some(), &["role"], "beside the contest's ROLE");
        typed.warn_if(
            self.contest_limit.is_some(),
            &["time_limit"],
            "beside the contest's SECONDS",
        );
        typed.warn_if(self.contest_host.is_some(), &["dial"], "beside the contest's HOST");
        typed.warn_if(self.deadline.is_some(), &["time_limit"], "beside --deadline");
        typed.warn_if(
            !matches!(spec, PlayerSpec::Engine(_)),
            &["threads"],
            "where none of our engines plays",
        );
        warn_of_odd_times(self.move_time, deadline);
    }

    fn address<G: Playable>(&self, seat: usize) -> Result<Address, Usage> {
        if let Some(server) = self.contest_host.as_ref().or(self.dial.as_ref()) {
            return flags::server(server, G::PORTS[seat]);
        }
        let configured = configured_address::<G>(Path::new("")).map_err(Usage::new)?;
        Ok(configured.unwrap_or(Address::port(G::PORTS[seat])))
    }
}

/// Our end of the connections to one administrator.
struct Client<'a> {
    flags: &'a Play,
    address: Address,
    options: PlayerOptions,
    metrics: GameMetrics,
    out: NonBlocking,
}

/// How one connection ended. An error here ends only that connection, and `--rejoin` dials again.
type Outcome = Result<()>;

impl Client<'_> {
    async fn repeat(&self, connection: impl AsyncFn() -> Result<Outcome>) -> Result<()> {
        if !self.flags.rejoin {
            return connection().await?;
        }
        let join_and_play = async || {
            if let Err(cause) = connection().await? {
                warn!(game = self.flags.game.to_lowercase(), %cause, "closed a connection");
            }
            Ok(())
        };
        // A signal drops this whole future, so the loop needs no token of its own.
        rejoin_until(&CancellationToken::new(), &join_and_play).await
    }

    async fn play<G: Playable>(&self, player: SharedPlayer<G>) -> Result<Outcome> {
        let connection =
            join_administrator(&self.address, self.flags.wait.0, ConnectionLimits::default())
                .await?;
        let mut conversation = Conversation::new(connection, Dialler::Player, &self.options, ());
        let mut player = Narrated { player, out: self.out.clone() };
        Ok(conversation.run(&mut player, &CancellationToken::new()).await.map_err(Into::into))
    }

    /// Plays by a legacy program's moves. If it fails, the fallback ends its game, and we fail then.
    async fn play_as<G: Playable>(
        &self,
        entrant: &Entrant<G>,
        context: &RunContext,
        guard: impl Fn(SharedPlayer<G>) -> SharedPlayer<G>,
    ) -> Result<Outcome> {
        let seated = entrant.take_seat(self.options.seat, "play", context).await?;
        if let Some(fault) = seated.absence() {
            return Ok(Err(anyhow!("the player did not come: {fault}")));
        }
        let (outcome, fault) =
            legacy::lend(seated, async |player| self.play(guard(player)).await).await;
        Ok(outcome?.and(fault.map_or(Ok(()), |fault| Err(anyhow!("the player was lost: {fault}")))))
    }
}

/// Prints what a player hears.
struct Narrated<P> {
    player: P,
    out: NonBlocking,
}

impl<G: Playable, P: Player<G>> Player<G> for Narrated<P> {
    async fn ask(&mut self, call: Call<G>) -> Result<Answer<G>, Fault> {
        if let Some(text) = G::narrate(&call.question) {
            _ = self.out.write_all(text.as_bytes());
        }
        self.player.ask(call).await
    }
}
