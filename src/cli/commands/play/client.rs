//! Dials an administrator, and passes its questions to a player.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::{Result, anyhow};
use tokio_util::sync::CancellationToken;
use tracing::{info, warn};
use tracing_appender::non_blocking::{NonBlocking, WorkerGuard};
use turnwire_core::{Answer, Call, Dialler, Fault, Player};
use turnwire_gateway::layers::{FailurePolicy, SharedPlayer, with_failover, with_fallback};
use turnwire_gateway::{GameMetrics, Metrics, Pool, Watch};
use turnwire_proto::GrpcDialler;
use turnwire_referee::{Entrant, RunContext};
use turnwire_wire::{
    Address, ConnectionLimits, Conversation, PlayerOptions, join_administrator, rejoin_until,
};

use super::legacy::with_legacy_player;
use crate::cli::games::Playable;
use crate::logging::non_blocking_writer;

/// How a [`Client`] connects and plays.
pub(super) struct ClientSettings {
    pub game: &'static str,
    pub options: PlayerOptions,
    /// What happens when the player is late or fails.
    pub policy: FailurePolicy,
    /// How long to wait for the administrator to come up. With `None`, we wait for ever.
    pub connect_timeout: Option<Duration>,
    /// Whether to dial again when a connection ends.
    pub rejoins: bool,
}

/// Our end of the connections to one administrator.
pub(super) struct Client<'a> {
    administrator: Address,
    settings: &'a ClientSettings,
    /// The gateway's layers need somewhere to count, though `play` serves no metrics.
    metrics: GameMetrics,
    stdout: NonBlocking,
    _flush_stdout_on_drop: WorkerGuard,
}

/// How one connection ended.
enum ConnectionEnd {
    Clean,
    /// The failure is of this connection alone, so `--rejoin` dials again.
    Failed(anyhow::Error),
}

impl<'a> Client<'a> {
    pub fn new(administrator: Address, settings: &'a ClientSettings) -> Self {
        let (stdout, flush_on_drop) = non_blocking_writer(io::stdout());
        Self {
            administrator,
            settings,
            metrics: Metrics::default().of(settings.game),
            stdout,
            _flush_stdout_on_drop: flush_on_drop,
        }
    }

    /// Holds `player` to the deadline, and makes a move for it when the policy says so.
    pub fn with_fallback<G: Playable>(&self, player: SharedPlayer<G>) -> SharedPlayer<G> {
        with_fallback(player, self.settings.policy, &self.metrics, &Watch::default())
    }

    /// The strategy service at `address` as a player, with the gateway's retries and fallback.
    pub fn strategy_at<G: Playable>(&self, dialler: GrpcDialler) -> SharedPlayer<G> {
        let pool = Pool::<G>::new(vec![dialler], &self.metrics);
        with_failover(pool, self.settings.policy, &self.metrics, &Watch::default())
    }

    /// Plays the moves of an engine or of a strategy service.
    pub async fn play_as<G: Playable>(&self, player: SharedPlayer<G>) -> Result<()> {
        self.run_connections(async || self.connect_and_play(player.clone()).await).await
    }

    /// Plays the moves of a legacy program, which takes its seat anew for each connection.
    pub async fn play_as_legacy_program<G: Playable>(
        &self,
        program: &Entrant<G>,
        context: &RunContext,
    ) -> Result<()> {
        self.run_connections(async || self.seat_and_play(program, context).await).await
    }

    /// Runs one connection, or with `--rejoin` one after another.
    async fn run_connections(
        &self,
        run_connection: impl AsyncFn() -> Result<ConnectionEnd>,
    ) -> Result<()> {
        if !self.settings.rejoins {
            return match run_connection().await? {
                ConnectionEnd::Clean => Ok(()),
                ConnectionEnd::Failed(cause) => Err(cause),
            };
        }

        let join_and_play = async || {
            if let ConnectionEnd::Failed(cause) = run_connection().await? {
                warn!(game = self.settings.game, %cause, "closed a connection");
            }
            Ok(())
        };
        // A signal drops this whole future, so the loop needs no token of its own.
        let never_stop = CancellationToken::new();
        rejoin_until(&never_stop, &join_and_play).await
    }

    async fn connect_and_play<G: Playable>(
        &self,
        player: SharedPlayer<G>,
    ) -> Result<ConnectionEnd> {
        let ClientSettings { options, connect_timeout, .. } = self.settings;
        let limits = ConnectionLimits::default();
        let connection = join_administrator(&self.administrator, *connect_timeout, limits).await?;

        let mut conversation = Conversation::new(connection, Dialler::Player, options, ());
        let mut player = NarratedPlayer { player, stdout: self.stdout.clone() };
        let never_stop = CancellationToken::new();
        match conversation.run(&mut player, &never_stop).await {
            Ok(()) => {
                // No message ends a game of Parcheesi, so this is all that we can say of any game.
                info!(game = G::NAME, "the administrator has no more questions, so play has ended");
                Ok(ConnectionEnd::Clean)
            }
            Err(cause) => Ok(ConnectionEnd::Failed(cause.into())),
        }
    }

    /// If the program fails during a game, the fallback finishes that game, and the failure is
    /// reported afterwards.
    async fn seat_and_play<G: Playable>(
        &self,
        program: &Entrant<G>,
        context: &RunContext,
    ) -> Result<ConnectionEnd> {
        let seated = program.take_seat(self.settings.options.seat, "play", context).await?;
        if let Some(fault) = seated.absence() {
            return Ok(ConnectionEnd::Failed(anyhow!("the player did not come: {fault}")));
        }

        let play = async |player| self.connect_and_play(self.with_fallback(player)).await;
        let (end, program_fault) = with_legacy_player(seated, play).await;
        match (end?, program_fault) {
            (ConnectionEnd::Clean, Some(fault)) => {
                Ok(ConnectionEnd::Failed(anyhow!("the player was lost: {fault}")))
            }
            (end, _) => Ok(end),
        }
    }
}

/// Prints the game's narration of each question, and then passes the question on.
struct NarratedPlayer<P> {
    player: P,
    stdout: NonBlocking,
}

impl<G: Playable, P: Player<G>> Player<G> for NarratedPlayer<P> {
    async fn ask(&mut self, call: Call<G>) -> Result<Answer<G>, Fault> {
        if let Some(text) = G::narrate(&call.question) {
            _ = self.stdout.write_all(text.as_bytes());
        }
        self.player.ask(call).await
    }
}
