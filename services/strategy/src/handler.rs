use std::time::Duration;

use tonic::Status;
use tracing::{debug, error, info};
use turnwire_core::{Budget, Game, SearchLimits, printable};
use turnwire_proto::RequestOptions;
use turnwire_scheduler::ScheduledEngine;

/// What a gRPC method returns.
pub type Reply<T> = Result<tonic::Response<T>, Status>;

/// All that a game's gRPC service does once it has read a request.
#[derive(Clone)]
pub struct StrategyHandler<G: Game> {
    /// The engine, and its threads.
    pub engine: ScheduledEngine<G>,
    /// The player's name.
    pub name: String,
    /// The time to think when a request gives none.
    pub default_time: Duration,
    /// The most time that a request can get.
    pub longest_time: Duration,
}

impl<G: Game> StrategyHandler<G> {
    /// The player's name, for a game that begins.
    pub fn greet(&self, game_id: &str) -> String {
        info!(game = G::NAME, game_id = %loggable(game_id), "a game begins");
        self.name.clone()
    }

    /// Runs an analysis on a core, within the request's limits.
    pub async fn analyze<T: Send + 'static>(
        &self,
        think_ms: Option<u32>,
        nodes: Option<u64>,
        job: impl FnOnce(&SearchLimits<'_>) -> T + Send + 'static,
    ) -> Result<T, Status> {
        let budget = self.budget(&RequestOptions { think_ms, nodes, ..RequestOptions::default() });
        self.engine
            .scheduler
            .reserve(budget)
            .await
            .spawn(job)
            .await
            .map_err(|fault| Status::internal(fault.to_string()))
    }

    /// What a request's options come to.
    fn budget(&self, options: &RequestOptions) -> Budget {
        let time =
            options.think_ms.map_or(self.default_time, |ms| Duration::from_millis(ms.into()));
        Budget {
            time: time.min(self.longest_time),
            nodes: options.nodes,
            seed: options.seed.unwrap_or_else(rand::random),
        }
    }

    /// The engine's move, on the request's options.
    pub async fn choose(
        &self,
        situation: G::Situation,
        options: RequestOptions,
    ) -> Result<G::Move, Status> {
        match self.engine.choose(situation, self.budget(&options)).await {
            Ok(chosen) => {
                debug!(game = G::NAME, game_id = %loggable(&options.game_id), %chosen, "moved");
                Ok(chosen)
            }
            Err(fault) => {
                error!(game = G::NAME, game_id = %loggable(&options.game_id), %fault, "no move");
                Err(Status::internal(fault.to_string()))
            }
        }
    }
}

fn loggable(game_id: &str) -> String {
    printable(&format!("{game_id:.64}"))
}

/// The reply to `Analyze` in a build that has none of our engines.
#[cfg(not(feature = "analysis"))]
pub(crate) fn refuse_analysis<Asked, Answered>(_request: tonic::Request<Asked>) -> Reply<Answered> {
    Err(Status::unimplemented(
        "this strategy has none of Turnwire's engines; ask `turnwire strategy`",
    ))
}
