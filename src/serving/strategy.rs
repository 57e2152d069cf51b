//! Serves one engine by gRPC, whether it is ours or a user's.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;
use tonic::service::Routes;
use tracing::error;
use turnwire_core::{DEFAULT_NAME, Engine};
use turnwire_gateway::{Metrics, Readiness};
use turnwire_proto::ProtoFile;
use turnwire_scheduler::{ScheduledEngine, Scheduler};
use turnwire_server::{Limits, Listener};
use turnwire_strategy::{MAX_MOVE_TIME, Servable, StrategyHandler};
use turnwire_wire::Address;

use super::flags::ServingFlags;
use super::port::{IfBusy, Listen, Port};
use super::security::SecurityFlags;
use crate::arguments::count_parser;
use crate::signals::drain_on_signal;

/// The flags of a process that serves one engine.
#[derive(Args)]
pub(crate) struct StrategyFlags {
    /// Where to listen [default: 50051 for Parcheesi, 50052 for Santorini, 50053 for Tablut]
    #[arg(long, value_name = "ADDRESS")]
    listen: Option<Address>,
    #[command(flatten)]
    engine_flags: EngineFlags,
    #[command(flatten)]
    security: SecurityFlags,
    #[command(flatten)]
    serving: ServingFlags,
}

impl StrategyFlags {
    /// Serves `engine` until a signal, and then lets the calls in progress finish.
    pub async fn serve<G: Servable>(&self, engine: Arc<dyn Engine<G>>) -> Result<()> {
        let service =
            self.engine_flags.service(engine, self.serving.move_time, &Scheduler::on_all_cores());
        self.serve_until_signal(service, G::GRPC_PORT).await
    }

    async fn serve_until_signal(&self, service: StrategyService, default_port: u16) -> Result<()> {
        let stop = drain_on_signal();
        let security = self.security.read()?;

        let port = Port {
            service: "strategy",
            game: Some(service.game),
            flag: "listen",
            flag_value: self.listen.clone().map(Listen::At),
            default_host: &self.serving.bind,
            default_port: Some(default_port),
            if_default_is_busy: IfBusy::Fail,
        };
        let mut tasks = JoinSet::new();
        if let Some(socket) = port.open().await? {
            tasks.spawn(service.serve(Listener { socket, security }, stop.clone()));
        }

        self.serving.serve_metrics(&Metrics::default(), &Readiness::default(), None, &stop).await?;
        self.serving.serve_and_drain(&stop, tasks.join_all()).await;
        Ok(())
    }
}

/// The flags of an engine that is served.
#[derive(Args)]
pub(crate) struct EngineFlags {
    /// The cores that one move thinks on
    #[arg(long, value_name = "N", default_value = "1", value_parser = count_parser())]
    threads: usize,
    /// The name that the player gives
    #[arg(long, default_value = DEFAULT_NAME)]
    name: String,
}

impl EngineFlags {
    /// Wraps `engine` in its game's gRPC services. It searches on the cores of `scheduler`.
    pub fn service<G: Servable>(
        &self,
        engine: Arc<dyn Engine<G>>,
        move_time: Option<Duration>,
        scheduler: &Scheduler,
    ) -> StrategyService {
        let handler = StrategyHandler {
            engine: ScheduledEngine { engine, scheduler: scheduler.with_threads(self.threads) },
            name: self.name.clone(),
            default_time: move_time.unwrap_or(G::MOVE_TIME),
            longest_time: move_time.unwrap_or(MAX_MOVE_TIME),
        };
        StrategyService { game: G::NAME, routes: G::routes(handler), proto_file: G::PROTO_FILE }
    }
}

/// One game's gRPC services around an engine, ready to be served.
pub(crate) struct StrategyService {
    game: &'static str,
    routes: Routes,
    proto_file: ProtoFile,
}

impl StrategyService {
    /// Serves until `stop`, and then until the calls in progress are answered.
    pub async fn serve(self, listener: Listener, stop: CancellationToken) {
        let Self { game, routes, proto_file } = self;
        let result =
            turnwire_strategy::serve(listener, routes, proto_file, Limits::STRATEGY, stop).await;
        if let Err(error) = result {
            error!(game, %error, "the strategy has stopped");
        }
    }
}
