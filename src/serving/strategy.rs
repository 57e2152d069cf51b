//! ServingFlags one engine by gRPC, be it ours or a user's.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;
use tonic::service::Routes;
use tracing::error;
use turnwire_core::{DEFAULT_NAME, Engine};
use turnwire_gateway::Metrics;
use turnwire_proto::Rpc;
use turnwire_scheduler::ScheduledEngine;
use turnwire_strategy::StrategyHandler;
use turnwire_wire::Address;

use super::flags::ServingFlags;
use super::ports::Listen;
use crate::arguments::few;
use crate::process::stop_on_signal;

/// The most time that a request can get, unless `--move-time` sets another.
const LONGEST_THINK: Duration = Duration::from_secs(60);

/// A game whose engines can be served by gRPC.
pub(crate) trait Servable: Rpc {
    /// The port of its strategy, unless a flag names another.
    const GRPC_PORT: u16;

    /// Its gRPC services.
    fn routes(handler: StrategyHandler<Self>) -> Routes;
}

impl Servable for turnwire_parcheesi::Parcheesi {
    const GRPC_PORT: u16 = 50051;

    fn routes(handler: StrategyHandler<Self>) -> Routes {
        turnwire_strategy::parcheesi::routes(handler)
    }
}

impl Servable for turnwire_santorini::Santorini {
    const GRPC_PORT: u16 = 50052;

    fn routes(handler: StrategyHandler<Self>) -> Routes {
        turnwire_strategy::santorini::routes(handler)
    }
}

impl Servable for turnwire_tablut::Tablut {
    const GRPC_PORT: u16 = 50053;

    fn routes(handler: StrategyHandler<Self>) -> Routes {
        turnwire_strategy::tablut::routes(handler)
    }
}

/// The flags of a process that serves one engine, ours or a user's.
#[derive(Args)]
pub struct StrategyFlags {
    /// Where to listen [default: 50051 for Parcheesi, 50052 for Santorini, 50053 for Tablut]
    #[arg(long, value_name = "ADDRESS")]
    listen: Option<Address>,
    #[command(flatten)]
    thinker: EngineFlags,
    #[command(flatten)]
    serving: ServingFlags,
}

impl StrategyFlags {
    /// Serves `engine` until a signal, and then drains.
    pub async fn serve<G: Servable>(&self, engine: Arc<dyn Engine<G>>) -> Result<()> {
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
pub(crate) struct EngineFlags {
    /// The cores that one move thinks on
    #[arg(long, value_name = "N", default_value = "1", value_parser = few())]
    threads: usize,
    /// The name that the player gives
    #[arg(long, default_value = DEFAULT_NAME)]
    name: String,
}

impl EngineFlags {
    /// Serves `engine` until `stop`, and then until its calls are answered.
    pub fn serve<G: Servable>(
        &self,
        engine: Arc<dyn Engine<G>>,
        move_time: Option<Duration>,
        listener: TcpListener,
        stop: CancellationToken,
    ) -> impl Future<Output = ()> + use<G> {
        let host = StrategyHandler {
            engine: ScheduledEngine::new(engine, self.threads),
            name: self.name.clone(),
            default_time: move_time.unwrap_or(G::MOVE_TIME),
            longest_time: move_time.unwrap_or(LONGEST_THINK),
        };
        async move {
            if let Err(error) =
                turnwire_strategy::serve(listener, G::routes(host), G::PROTO_FILE, stop.cancelled())
                    .await
            {
                error!(game = G::NAME, %error, "the strategy has stopped");
            }
        }
    }
}
