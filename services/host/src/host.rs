use std::time::Duration;

use tonic::Status;
use tracing::{debug, error, info};
use turnwire_core::{Budget, Effort, Game, printable};
use turnwire_proto::Terms;

use crate::Thinker;

/// What a gRPC method returns.
pub type Reply<T> = Result<tonic::Response<T>, Status>;

/// All that a game's gRPC service does once it has read a request.
#[derive(Clone)]
pub struct Host<G: Game> {
    /// The engine, and its threads.
    pub thinker: Thinker<G>,
    /// The player's name.
    pub name: String,
    /// The time to think when a request gives none.
    pub default_time: Duration,
    /// The most time that a request can get.
    pub longest_time: Duration,
}

impl<G: Game> Host<G> {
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
        job: impl FnOnce(&Effort<'_>) -> T + Send + 'static,
    ) -> Result<T, Status> {
        let budget = self.budget(&Terms { think_ms, nodes, ..Terms::default() });
        self.thinker.think(budget, job).await.map_err(|fault| Status::internal(fault.to_string()))
    }

    /// What a request's terms come to.
    fn budget(&self, terms: &Terms) -> Budget {
        let time = terms.think_ms.map_or(self.default_time, |ms| Duration::from_millis(ms.into()));
        Budget {
            time: time.min(self.longest_time),
            nodes: terms.nodes,
            seed: terms.seed.unwrap_or_else(rand::random),
        }
    }

    /// The engine's move, on the request's terms.
    pub async fn choose(&self, situation: G::Situation, terms: Terms) -> Result<G::Move, Status> {
        match self.thinker.choose(situation, self.budget(&terms)).await {
            Ok(chosen) => {
                debug!(game = G::NAME, game_id = %loggable(&terms.game_id), %chosen, "moved");
                Ok(chosen)
            }
            Err(fault) => {
                error!(game = G::NAME, game_id = %loggable(&terms.game_id), %fault, "no move");
                Err(Status::internal(fault.to_string()))
            }
        }
    }
}

fn loggable(game_id: &str) -> String {
    printable(&format!("{game_id:.64}"))
}
