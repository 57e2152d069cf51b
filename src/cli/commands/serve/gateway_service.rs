//! Starts the gateway of each game, for `gateway` and `up`.

use std::sync::Arc;

use anyhow::Result;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tracing::info;
use turnwire_gateway::layers::{FailurePolicy, with_failover};
use turnwire_gateway::{Gateway, Lifecycle, Metrics, Pool, Readiness, Watch};
use turnwire_proto::GrpcDialler;
use turnwire_referee::warn_of_odd_times;
use turnwire_server::Limits;
use turnwire_wire::{Address, GameConnections, PlayerOptions, game_connections};

use super::gateway_flags::{
    GatewayFlags, LISTEN, ROLE, SERVER, STRATEGY, WATCH_PORT, warn_of_flags_for_idle_game,
};
use super::per_game::MOVE_TIME;
use crate::cli::flags::{ExplicitFlags, parse_server_address};
use crate::cli::game_facts::GameFacts;
use crate::cli::games::{Playable, all_games};
use crate::serving::flags::ServingFlags;
use crate::serving::port::{IfBusy, Port};

const METRICS_PORT: u16 = 9090;

/// What the gateways of one process share.
pub(super) struct GatewayService<'a> {
    flags: &'a GatewayFlags,
    serving: &'a ServingFlags,
    explicit: &'a ExplicitFlags<'a>,
    lifecycle: Lifecycle,
    metrics: Metrics,
    readiness: Readiness,
    watch: Watch,
}

/// All that one game's gateway needs, and that does not depend on the game's type.
struct GameSetup {
    /// Where administrators dial us.
    listener: Option<TcpListener>,
    /// The administrator that we dial.
    server: Option<Address>,
    replicas: Vec<GrpcDialler>,
    policy: FailurePolicy,
    options: PlayerOptions,
}

impl<'a> GatewayService<'a> {
    pub fn new(
        flags: &'a GatewayFlags,
        serving: &'a ServingFlags,
        explicit: &'a ExplicitFlags<'a>,
    ) -> Self {
        let GameConnections { max_connections, open_files_allowed } =
            game_connections(flags.max_connections as usize);
        info!(max_connections, open_files_allowed, "limits");
        Self {
            flags,
            serving,
            explicit,
            lifecycle: Lifecycle::new(max_connections),
            metrics: Metrics::default(),
            readiness: Readiness::default(),
            watch: Watch::default(),
        }
    }

    /// A process that is told where to listen for one game is probably a second one beside the
    /// first. It should not fail because the first has the other default ports.
    pub fn if_default_port_is_busy(&self) -> IfBusy {
        let has_listen_flag = |game: &GameFacts| self.flags.per_game.get(game, &LISTEN).is_some();
        if all_games().iter().any(has_listen_flag) { IfBusy::UseFreePort } else { IfBusy::Fail }
    }

    /// Starts one game's gateway, unless it is to neither listen nor dial. It asks
    /// `default_strategy` if no flag names another, and assumes that `engine` answers.
    pub async fn start_game<G: Playable>(
        &self,
        default_strategy: Address,
        engine: &str,
    ) -> Result<()> {
        let Some(setup) = self.set_up_game(&G::FACTS, default_strategy, engine).await? else {
            return Ok(());
        };

        let metrics = self.metrics.of(G::NAME);
        let pool = Pool::new(setup.replicas, &metrics);
        self.readiness.require(&pool);
        let gateway = Arc::new(Gateway::<G> {
            player: with_failover(pool, setup.policy, &metrics, &self.watch),
            options: setup.options,
            limits: self.flags.connection_limits(),
            metrics,
            watch: self.watch.clone(),
            lifecycle: self.lifecycle.clone(),
            silence_advice: advice_for_silent_peer(&G::FACTS),
        });

        if let Some(listener) = setup.listener {
            Arc::clone(&gateway).listen(listener);
        }
        if let Some(server) = setup.server {
            gateway.join(server);
        }
        Ok(())
    }

    /// Reads one game's flags and opens its port. Returns `None` if it needs no gateway.
    async fn set_up_game(
        &self,
        game: &GameFacts,
        default_strategy: Address,
        engine: &str,
    ) -> Result<Option<GameSetup>> {
        let per_game = &self.flags.per_game;
        let seat = game.seat(per_game.get(game, &ROLE).as_deref())?;
        let server = match per_game.get(game, &SERVER) {
            Some(server) => Some(parse_server_address(&server, game.course_ports[seat])?),
            None => None,
        };

        let port = Port {
            service: "gateway",
            game: Some(game.name),
            flag: &LISTEN.name(game),
            flag_value: per_game.get(game, &LISTEN),
            default_host: &self.serving.bind,
            default_port: self.flags.default_port(game),
            if_default_is_busy: self.if_default_port_is_busy(),
        };
        let listener = port.open().await?;
        if listener.is_none() && server.is_none() {
            warn_of_flags_for_idle_game(game, self.explicit);
            return Ok(None);
        }

        let policy = self.flags.failure_policy(game, engine);
        let move_time = per_game.get(game, &MOVE_TIME).or(self.serving.move_time);
        warn_of_odd_times(move_time, policy.deadline);

        let options = PlayerOptions {
            move_time: move_time.unwrap_or(game.move_time),
            name: None,
            seat,
            form: self.flags.xml.form(),
        };
        let replicas = match per_game.get(game, &STRATEGY) {
            Some(addresses) => addresses.iter().map(GrpcDialler::new).collect::<Result<_, _>>()?,
            None => vec![GrpcDialler::plain(default_strategy)],
        };
        Ok(Some(GameSetup { listener, server, replicas, policy, options }))
    }

    /// Serves `Watch`, by which an arena follows the games. Returns its address, unless it is off.
    pub async fn serve_watch(&self) -> Result<Option<Address>> {
        let port = Port {
            service: "watch",
            game: None,
            flag: "watch-listen",
            flag_value: self.flags.watch_listen.clone(),
            default_host: &self.serving.bind,
            default_port: Some(WATCH_PORT),
            // The games do not need this port, so it must not keep them from starting.
            if_default_is_busy: IfBusy::UseFreePort,
        };
        let Some(listener) = port.open().await? else { return Ok(None) };
        let address = Address::of_listener(listener.local_addr()?);

        let never_stop = CancellationToken::new();
        tokio::spawn(turnwire_strategy::serve(
            listener.into(),
            self.watch.routes(),
            turnwire_proto::watch::PROTO_FILE,
            Limits::WATCH,
            never_stop,
        ));
        Ok(Some(address))
    }

    pub async fn serve_metrics(&self, stop: &CancellationToken) -> Result<()> {
        self.serving.serve_metrics(&self.metrics, &self.readiness, Some(METRICS_PORT), stop).await
    }

    /// Takes no more games, and waits for those in progress to end.
    pub async fn drain(&self) {
        self.lifecycle.drained().await;
    }
}

/// A peer that connects and says nothing is probably a player that waits for an administrator.
fn advice_for_silent_peer(game: &GameFacts) -> String {
    format!(
        "This port is for administrators. A player should dial the table on port {}; \
         TURNWIRE_{}_PLAYERS_PORT={} puts that table here",
        game.table_port,
        game.name.to_uppercase(),
        game.course_ports[0]
    )
}
