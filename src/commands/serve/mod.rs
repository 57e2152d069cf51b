//! The commands that serve until they are told to stop. `up` is the other three in one process.

mod arena;
mod gateway;
mod page;
mod per_game;
mod ports;
mod strategy;
mod up;

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tracing::{info, warn};
use turnwire_arena::{House, parse_duration};
use turnwire_core::{Catalog, excerpt};
use turnwire_gateway::{Metrics, serve_monitor};

pub use self::arena::ArenaCommand;
pub use self::gateway::GatewayCommand;
pub(super) use self::page::PageFlags;
use self::per_game::{Flag, PerGame};
use self::ports::{Listen, Ports};
pub use self::strategy::{StrategyCommand, StrategyFlags};
pub use self::up::Up;
use crate::games::{Playable, each_game};
use crate::process::Usage;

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
    parse: engine_name,
};
const PLAYERS_PORT: Flag<u16> = Flag {
    name: "players-port",
    value_name: "PORT",
    help: "Put its table on the port that players insist on, and move its gateway up by 10000",
    parse: |port| port.trim().parse().map_err(|_| "expected a port".to_owned()),
};

fn engine_name(text: &str) -> Result<String, String> {
    Ok(text.trim().to_lowercase())
}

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

/// A game's engine and its name: its own choice, else the `shared` one if it has that, else its default.
fn house<G: Playable, F>(
    games: &PerGame<F>,
    shared: Option<&str>,
    catalog: &Catalog<G>,
) -> Result<House<G>> {
    let shared = shared.filter(|name| catalog.has(name)).unwrap_or(catalog.default);
    let name = games.get::<G, _>(&ENGINE).unwrap_or_else(|| shared.to_owned());
    let engine = catalog.engine(&name).map_err(Usage)?;
    Ok((name, engine))
}

fn require_engine(name: Option<&str>, config: &Path) -> Result<()> {
    let Some(name) = name else { return Ok(()) };
    each_game!(G => if G::catalog(config).has(name) { return Ok(()) });
    Err(Usage(format!("no game has an engine called {}", excerpt(name))).into())
}
