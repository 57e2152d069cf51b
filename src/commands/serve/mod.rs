//! The commands that serve until they are told to stop. `up` is the other three in one process.

mod arena;
mod gateway;
mod page;
mod per_game;
mod ports;
mod strategy;

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use clap::{Arg, Args};
use tokio::task::JoinSet;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tracing::{info, warn};
use turnwire_arena::parse_duration;
use turnwire_core::Catalog;
use turnwire_core::{Game, excerpt};
use turnwire_gateway::{Address, Metrics, serve_monitor};

use self::arena::ArenaFlags;
use self::gateway::{GatewayFlags, Gateways};
pub(super) use self::page::PageFlags;
use self::per_game::{Flag, Flags, PerGame};
use self::ports::{Listen, Ports};
use self::strategy::EngineFlags;
use super::flags;
use crate::games::{Playable, each_game};
use crate::process::{Usage, stop_on_signal};

const METRICS_PORT: u16 = 9090;
const WATCH_PORT: u16 = 50050;

const MOVE_TIME: Flag<Duration> = Flag {
    name: "move-time",
    value_name: "TIME",
    help: "Its time to think, in place of --move-time",
    parse: parse_duration,
};
const ENGINE: Flag<String> = Flag {
    name: "engine",
    value_name: "NAME",
    help: "Its engine, in place of --engine",
    parse: |name| Ok(name.to_owned()),
};
const PLAYERS_PORT: Flag<u16> = Flag {
    name: "players-port",
    value_name: "PORT",
    help: "Put its table on the port that players insist on, and move its gateway up by 10000",
    parse: |port| port.trim().parse().map_err(|_| "expected a port".to_owned()),
};
const GRPC: Flag<Listen> = Flag {
    name: "grpc",
    value_name: "ADDRESS",
    help: "Where its strategy listens",
    parse: str::parse,
};

/// The flags of every serving command.
#[derive(Args)]
struct Serving {
    /// The host to listen on. The legacy protocols have no login, so open them only to those you trust
    #[arg(long, value_name = "HOST", default_value = "127.0.0.1")]
    bind: String,
    /// The time to think [default: 50ms for Parcheesi, else 1s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    move_time: Option<Duration>,
    /// How long running games and calls may go on after SIGTERM or Ctrl-C
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = parse_duration)]
    drain_time: Duration,
    /// Where /metrics and /healthz are served, or `off` [default: 9090 for up and gateway, else off]
    #[arg(long, value_name = "ADDRESS")]
    metrics_listen: Option<Listen>,
}

impl Serving {
    fn ports(&self, gives_way: bool) -> Ports<'_> {
        Ports { host: &self.bind, gives_way }
    }

    /// Serves `/metrics` and `/healthz`. Their default port is also Prometheus's own, so it gives way.
    async fn monitor(
        &self,
        metrics: &Metrics,
        default: Option<u16>,
        stop: &CancellationToken,
    ) -> Result<()> {
        let listener = self
            .ports(true)
            .open("metrics", None, "metrics-listen", self.metrics_listen.clone(), default)
            .await?;
        listener
            .into_iter()
            .for_each(|listener| serve_monitor(listener, metrics.clone(), stop.clone()));
        Ok(())
    }

    /// Waits for `stop`, and then for `drained`, but no longer than the drain time.
    async fn drain(&self, stop: &CancellationToken, drained: impl Future<Output = ()>) {
        stop.cancelled().await;
        info!("draining, for at most {:?}; a second signal ends it at once", self.drain_time);
        if timeout(self.drain_time, drained).await.is_err() {
            warn!("the drain time is over, and what still runs is cut short");
        }
    }
}

#[derive(Args)]
pub struct Gateway {
    #[command(flatten)]
    serving: Serving,
    #[command(flatten)]
    flags: GatewayFlags,
}

impl Gateway {
    pub fn workers(&self) -> usize {
        self.flags.workers
    }

    pub async fn run(&self, config: &Path) -> Result<()> {
        let (stop, gateways) = (stop_on_signal()?, Gateways::new(&self.flags, &self.serving));
        each_game!(G => gateways.start::<G>(Address::port(G::GRPC_PORT), G::catalog(config)?.default).await?);
        gateways.let_watch().await?;
        self.serving.monitor(&gateways.metrics, Some(METRICS_PORT), &stop).await?;
        self.serving.drain(&stop, gateways.lifecycle.drained()).await;
        Ok(())
    }
}

#[derive(Args)]
pub struct Strategy {
    /// The game
    #[arg(value_parser = flags::game(), ignore_case = true)]
    pub game: String,
    /// Where to listen [default: 50051 for Parcheesi, 50052 for Santorini, 50053 for Tablut]
    #[arg(long, value_name = "ADDRESS")]
    listen: Option<Address>,
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    serving: Serving,
}

impl Strategy {
    pub async fn run<G: Playable>(&self, config: &Path) -> Result<()> {
        let (stop, metrics, mut serving) = (stop_on_signal()?, Metrics::default(), JoinSet::new());
        let catalog = G::catalog(config)?;
        let name = self.engine.engine.as_deref().unwrap_or(catalog.default);
        let engine = catalog.engine(name).map_err(Usage)?;
        let listen = self.listen.clone().map(|address| Listen(Some(address)));
        if let Some(listener) = self
            .serving
            .ports(false)
            .open("strategy", Some(G::NAME), "listen", listen, Some(G::GRPC_PORT))
            .await?
        {
            serving.spawn(self.engine.serve::<G>(
                engine,
                self.serving.move_time,
                listener,
                stop.clone(),
            ));
        }
        self.serving.monitor(&metrics, None, &stop).await?;
        self.serving.drain(&stop, async { _ = serving.join_all().await }).await;
        Ok(())
    }
}

#[derive(Args)]
pub struct Arena {
    /// Who plays against the guests [default: best]
    #[arg(long, value_name = "NAME")]
    engine: Option<String>,
    /// The gateways whose games the page shows: their --watch-listen addresses
    #[arg(long, value_name = "HOST:PORT,...", value_delimiter = ',', default_values_t = [Address::port(WATCH_PORT)])]
    watch: Vec<Address>,
    #[command(flatten)]
    flags: ArenaFlags,
    #[command(flatten)]
    serving: Serving,
}

impl Arena {
    pub async fn run(&self, config: &Path) -> Result<()> {
        require_engine(self.engine.as_deref(), config)?;
        let (stop, mut arena) =
            (stop_on_signal()?, arena::Arena::new(&self.flags, &self.serving, false)?);
        each_game!(G => {
            let catalog = G::catalog(config)?;
            arena.start(house(&self.flags.games, self.engine.as_deref(), &catalog)?, &catalog, &stop).await?;
        });
        let tables = arena.show(self.watch.clone()).await?;
        self.serving.monitor(&Metrics::default(), None, &stop).await?;
        self.serving.drain(&stop, async { _ = tables.join_all().await }).await;
        Ok(())
    }
}

#[derive(Args)]
pub struct Up {
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    serving: Serving,
    #[command(flatten)]
    gateway: GatewayFlags,
    #[command(flatten)]
    arena: ArenaFlags,
    #[command(flatten)]
    games: PerGame<Up>,
}

impl Flags for Up {
    fn arguments<G: Playable>() -> Vec<Arg> {
        vec![GRPC.argument::<G>().help(format!("{} [default: {}]", GRPC.help, G::GRPC_PORT))]
    }
}

impl Up {
    pub fn workers(&self) -> usize {
        self.gateway.workers
    }

    pub async fn run(&self, config: &Path) -> Result<()> {
        require_engine(self.engine.engine.as_deref(), config)?;
        let (stop, gateways) = (stop_on_signal()?, Gateways::new(&self.gateway, &self.serving));
        // The strategies outlive the drain, since the games that it waits for need them.
        let (mut strategies, never) = (JoinSet::new(), CancellationToken::new());
        let mut arena = arena::Arena::new(&self.arena, &self.serving, true).inspect_err(|error| {
            warn!("there are no tables and no page, since they have no store: {error}")
        });
        each_game!(G => {
            let catalog = G::catalog(config)?;
            let (name, engine) = house(&self.games, self.engine.engine.as_deref(), &catalog)?;
            let mut strategy = Address::port(G::GRPC_PORT);
            let (listen, default) = (self.games.get::<G, _>(&GRPC), Some(G::GRPC_PORT).filter(|_| !gateways.has_own_strategy::<G>()));
            if let Some(listener) = gateways.ports.open("strategy", Some(G::NAME), &GRPC.long::<G>(), listen, default).await? {
                strategy = Address::reaching(listener.local_addr()?);
                let move_time = self.games.get::<G, _>(&MOVE_TIME).or(self.serving.move_time);
                strategies.spawn(self.engine.serve::<G>(engine.clone(), move_time, listener, never.clone()));
            }
            gateways.start::<G>(strategy, &name).await?;
            if let Ok(arena) = &mut arena {
                arena.start((name, engine), &catalog, &stop).await?;
            }
        });
        let tables = match (arena, gateways.let_watch().await?) {
            (Ok(arena), watched) => arena.show(watched.into_iter().collect()).await?,
            (Err(_), _) => JoinSet::new(),
        };
        self.serving.monitor(&gateways.metrics, Some(METRICS_PORT), &stop).await?;
        self.serving
            .drain(&stop, async {
                _ = tokio::join!(gateways.lifecycle.drained(), tables.join_all())
            })
            .await;
        Ok(())
    }
}

/// A game's engine and its name: its own choice, else the `shared` one if it has that, else its default.
fn house<G: Playable, F>(
    games: &PerGame<F>,
    shared: Option<&str>,
    catalog: &Catalog<G>,
) -> Result<turnwire_arena::House<G>> {
    let shared = shared.filter(|name| catalog.has(name)).unwrap_or(catalog.default);
    let name = games.get::<G, _>(&ENGINE).unwrap_or_else(|| shared.to_owned());
    let engine = catalog.engine(&name).map_err(Usage)?;
    Ok((name, engine))
}

fn require_engine(name: Option<&str>, config: &Path) -> Result<()> {
    let Some(name) = name else { return Ok(()) };
    each_game!(G => if G::catalog(config)?.has(name) { return Ok(()) });
    Err(Usage(format!("no game has an engine called {}", excerpt(name))).into())
}
