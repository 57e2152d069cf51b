//! The flags of every process that serves until it is told to stop.

use std::time::Duration;

use anyhow::Result;
use clap::Args;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tracing::{info, warn};
use turnwire_core::parse_duration;
use turnwire_gateway::{Metrics, Readiness, serve_monitor};

use super::port::{IfBusy, Listen, Port};

#[derive(Args)]
pub(crate) struct ServingFlags {
    /// The host to listen on. The legacy protocols have no login, so open them only to those you
    /// trust
    #[arg(long, value_name = "HOST", default_value = "127.0.0.1")]
    pub bind: String,
    /// The time to think [default: 50ms for Parcheesi, else 1s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    pub move_time: Option<Duration>,
    /// How long running games and calls may go on after SIGTERM or Ctrl-C
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = parse_duration)]
    pub drain_time: Duration,
    /// Where /metrics, /healthz and /readyz are served, or `off` [default: 9090 for up and gateway,
    /// else off]
    #[arg(long, value_name = "ADDRESS")]
    metrics_listen: Option<Listen>,
}

impl ServingFlags {
    /// Serves the metrics and the health checks in the background, unless their port is off.
    pub async fn serve_metrics(
        &self,
        metrics: &Metrics,
        readiness: &Readiness,
        default_port: Option<u16>,
        stop: &CancellationToken,
    ) -> Result<()> {
        let port = Port {
            service: "metrics",
            game: None,
            flag: "metrics-listen",
            flag_value: self.metrics_listen.clone(),
            default_host: &self.bind,
            default_port,
            // Prometheus itself has the same default port.
            if_default_is_busy: IfBusy::UseFreePort,
        };
        if let Some(listener) = port.open().await? {
            serve_monitor(listener, metrics.clone(), readiness.clone(), stop.clone());
        }
        Ok(())
    }

    /// The rest of a server's life: it serves until `stop`, and then gives `running_work` at most
    /// the drain time to finish.
    pub async fn serve_and_drain(&self, stop: &CancellationToken, running_work: impl Future) {
        turnwire_allocator::give_back_free_memory();
        stop.cancelled().await;
        info!("draining, for at most {:?}; a second signal ends it at once", self.drain_time);
        if timeout(self.drain_time, running_work).await.is_err() {
            warn!("the drain time is over, and what still runs is cut short");
        }
    }
}
