use std::path::Path;

use anyhow::Result;
use clap::{Arg, Args};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;
use tracing::warn;
use turnwire_core::NamedEngine;
use turnwire_wire::Address;

use super::arena::{Arena, ArenaFlags};
use super::gateway::{GatewayFlags, Gateways};
use super::per_game::{Flag, Flags, PerGame};
use super::{METRICS_PORT, MOVE_TIME, ServingFlags, house, require_engine};
use crate::games::{Playable, each_game};
use crate::process::stop_on_signal;
use crate::serving::EngineFlags;
use crate::serving::ports::Listen;

const GRPC: Flag<Listen> = Flag {
    name: "grpc",
    value_name: "ADDRESS",
    help: "Where its strategy listens",
    parse: str::parse,
};

#[derive(Args)]
pub struct Up {
    /// Who chooses the moves [default: best; for Santorini, course if there is a strategy.config]
    #[arg(long, value_name = "NAME", value_parser = super::engine_name)]
    engine: Option<String>,
    #[command(flatten)]
    thinker: EngineFlags,
    #[command(flatten)]
    serving: ServingFlags,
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
        require_engine(self.engine.as_deref(), config)?;
        let (stop, gateways) = (stop_on_signal()?, Gateways::new(&self.gateway, &self.serving));
        let mut arena = Arena::new(&self.arena, &self.serving, self.gateway.xml.xml, true)
            .inspect_err(|error| {
                warn!("there are no tables and no page, since they have no store: {error}")
            });
        each_game!(G => {
            let catalog = G::catalog(config);
            let house = house(&self.games, self.engine.as_deref(), &catalog)?;
            let strategy = self.start_strategy(&house, &gateways).await?;
            gateways.start::<G>(strategy, &house.name).await?;
            if let Ok(arena) = &mut arena {
                arena.start(house, &catalog, &stop).await?;
            }
        });
        let tables = match (arena, gateways.let_watch().await?) {
            (Ok(arena), watched) => arena.show(watched.into_iter().collect()).await?,
            (Err(_), _) => JoinSet::new(),
        };
        self.serving.monitor(&gateways.metrics, Some(METRICS_PORT), &stop).await?;
        let drained = async { _ = tokio::join!(gateways.lifecycle.drained(), tables.join_all()) };
        self.serving.drain(&stop, drained).await;
        Ok(())
    }

    /// Serves our strategy, unless the gateway is pointed at another, and says where.
    async fn start_strategy<G: Playable>(
        &self,
        NamedEngine { engine, .. }: &NamedEngine<G>,
        gateways: &Gateways<'_>,
    ) -> Result<Address> {
        let (flag, chosen) = (GRPC.long::<G>(), self.games.get::<G, _>(&GRPC));
        let default = (!gateways.has_own_strategy::<G>()).then_some(G::GRPC_PORT);
        let opened = gateways.ports.open("strategy", Some(G::NAME), &flag, chosen, default).await?;
        let Some(listener) = opened else { return Ok(Address::port(G::GRPC_PORT)) };
        let address = Address::of_listener(listener.local_addr()?);
        let move_time = self.games.get::<G, _>(&MOVE_TIME).or(self.serving.move_time);
        // It outlives the drain, since the games that the drain waits for need it.
        let never = CancellationToken::new();
        tokio::spawn(self.thinker.serve::<G>(engine.clone(), move_time, listener, never));
        Ok(address)
    }
}
