//! `turnwire gateway` plays in the courses' own protocols, with moves from gRPC strategies.

use std::path::Path;

use anyhow::Result;
use clap::Args;
use turnwire_wire::Address;

use super::gateway_flags::GatewayFlags;
use super::gateway_service::GatewayService;
use crate::cli::flags::ExplicitFlags;
use crate::cli::games::{Playable, each_game};
use crate::serving::flags::ServingFlags;
use crate::signals::drain_on_signal;

#[derive(Args)]
pub(crate) struct GatewayCommand {
    #[command(flatten)]
    serving: ServingFlags,
    #[command(flatten)]
    gateway: GatewayFlags,
}

impl GatewayCommand {
    pub fn workers(&self) -> usize {
        self.gateway.workers
    }

    pub async fn run(&self, config: &Path, explicit: &ExplicitFlags<'_>) -> Result<()> {
        let stop = drain_on_signal();
        let gateway = GatewayService::new(&self.gateway, &self.serving, explicit);

        each_game!(G => {
            let default_strategy = Address::port(G::FACTS.grpc_port);
            let default_engine = G::catalog(config).default;
            gateway.start_game::<G>(default_strategy, default_engine).await?;
        });
        gateway.serve_watch().await?;
        gateway.serve_metrics(&stop).await?;

        self.serving.serve_and_drain(&stop, gateway.drain()).await;
        Ok(())
    }
}
