use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;
use tracing::{error, info};
use turnwire_core::{DEFAULT_NAME, Engine};
use turnwire_gateway::{Address, Metrics};
use turnwire_host::{Host, Thinker};

use super::ports::Listen;
use super::{Serving, require_engine};
use crate::arguments::TypedFlags;
use crate::commands::flags;
use crate::games::Playable;
use crate::process::{Usage, stop_on_signal};

/// The most time that a request can get, unless `--move-time` sets another.
const LONGEST_THINK: Duration = Duration::from_secs(60);

#[derive(Args)]
pub struct StrategyCommand {
    #[command(flatten)]
    typed: TypedFlags,
    /// The game
    #[arg(value_parser = flags::game())]
    pub game: String,
    /// Who chooses the moves [default: best; for Santorini, course if there is a strategy.config]
    #[arg(long, value_name = "NAME", value_parser = super::engine_name)]
    engine: Option<String>,
    #[command(flatten)]
    flags: StrategyFlags,
}

impl StrategyCommand {
    pub async fn run<G: Playable>(&self, config: &Path) -> Result<()> {
        let catalog = G::catalog(config);
        let mut name = self.engine.as_deref().unwrap_or(catalog.default);
        // The variable may be meant for another game's strategy.
        if !catalog.has(name) && !self.typed.has("engine") {
            require_engine(Some(name), config)?;
            info!("{} has no engine {name}, so {} plays", G::NAME, catalog.default);
            name = catalog.default;
        }
        self.flags.serve(catalog.engine(name).map_err(Usage)?).await
    }
}

/// The flags of a process that serves one engine, ours or a user's.
#[derive(Args)]
pub struct StrategyFlags {
    /// Where to listen [default: 50051 for Parcheesi, 50052 for Santorini, 50053 for Tablut]
    #[arg(long, value_name = "ADDRESS")]
    listen: Option<Address>,
    #[command(flatten)]
    thinker: ThinkerFlags,
    #[command(flatten)]
    serving: Serving,
}

impl StrategyFlags {
    /// Serves `engine` until a signal, and then drains.
    pub async fn serve<G: Playable>(&self, engine: Arc<dyn Engine<G>>) -> Result<()> {
        let (stop, ports) = (stop_on_signal()?, self.serving.ports(false));
        let chosen = self.listen.clone().map(|address| Listen(Some(address)));
        let opened = ports.open("strategy", Some(G::NAME), "listen", chosen, Some(G::GRPC_PORT));
        let serve =
            |listener| self.thinker.serve(engine, self.serving.move_time, listener, stop.clone());
        let serving = JoinSet::from_iter(opened.await?.map(serve));
        self.serving.monitor(&Metrics::default(), None, &stop).await?;
        self.serving.drain(&stop, async { _ = serving.join_all().await }).await;
        Ok(())
    }
}

#[derive(Args)]
pub(super) struct ThinkerFlags {
    /// The cores that one move thinks on
    #[arg(long, value_name = "N", default_value = "1", value_parser = flags::few())]
    threads: usize,
    /// The name that the player gives
    #[arg(long, default_value = DEFAULT_NAME)]
    name: String,
}

impl ThinkerFlags {
    /// Serves `engine` until `stop`, and then until its calls are answered.
    pub fn serve<G: Playable>(
        &self,
        engine: Arc<dyn Engine<G>>,
        move_time: Option<Duration>,
        listener: TcpListener,
        stop: CancellationToken,
    ) -> impl Future<Output = ()> + use<G> {
        let host = Host {
            thinker: Thinker::new(engine, self.threads),
            name: self.name.clone(),
            default_time: move_time.unwrap_or(G::MOVE_TIME),
            longest_time: move_time.unwrap_or(LONGEST_THINK),
        };
        async move {
            if let Err(error) =
                turnwire_host::serve(listener, G::routes(host), G::CONTRACT, stop.cancelled()).await
            {
                error!(game = G::NAME, %error, "the strategy has stopped");
            }
        }
    }
}
