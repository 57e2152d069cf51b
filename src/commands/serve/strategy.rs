use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tracing::error;
use turnwire_core::{DEFAULT_NAME, Engine};
use turnwire_host::{Host, Thinker};

use crate::commands::flags;
use crate::games::Playable;

/// The most time that a request can get, unless `--move-time` sets another.
const LONGEST_THINK: Duration = Duration::from_secs(60);

#[derive(Args)]
pub(super) struct EngineFlags {
    /// Who chooses the moves [default: best; for Santorini, course if there is a strategy.config]
    #[arg(long, value_name = "NAME")]
    pub engine: Option<String>,
    /// The cores that one move thinks on
    #[arg(long, value_name = "N", default_value = "1", value_parser = flags::few())]
    threads: usize,
    /// The name that the player gives
    #[arg(long, default_value = DEFAULT_NAME)]
    name: String,
}

impl EngineFlags {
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
