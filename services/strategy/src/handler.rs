//! The part of a strategy service that is the same for every game.

use std::time::Duration;

use tonic::Status;
use tracing::{debug, error, info};
use turnwire_core::{Budget, Game, printable};
use turnwire_proto::RequestOptions;
use turnwire_scheduler::ScheduledEngine;

/// A game id is cut after this many characters in the log.
const MAX_LOGGED_ID_CHARS: usize = 64;

/// What a gRPC method returns.
pub type GrpcResult<T> = Result<tonic::Response<T>, Status>;

/// Answers a game's requests, once its gRPC service has read them.
#[derive(Clone)]
pub struct StrategyHandler<G: Game> {
    /// The engine that chooses the moves, and its scheduler.
    pub engine: ScheduledEngine<G>,
    /// The player's name.
    pub name: String,
    /// The time to think when a request gives none.
    pub default_time: Duration,
    /// The most time to think that a request can get.
    pub longest_time: Duration,
}

impl<G: Game> StrategyHandler<G> {
    /// Logs that a game begins, and returns the player's name.
    pub fn greet(&self, game_id: &str) -> String {
        info!(game = G::NAME, game_id = %loggable(game_id), "a game begins");
        self.name.clone()
    }

    /// The engine's move, within the limits that the request's `options` set.
    pub async fn choose(
        &self,
        situation: G::Situation,
        options: RequestOptions,
    ) -> Result<G::Move, Status> {
        let game_id = &options.game_id;
        match self.engine.choose(situation, self.budget(&options)).await {
            Ok(chosen) => {
                debug!(game = G::NAME, game_id = %loggable(game_id), %chosen, "moved");
                Ok(chosen)
            }
            Err(crash) => {
                error!(game = G::NAME, game_id = %loggable(game_id), fault = %crash, "no move");
                Err(Status::internal(crash.to_string()))
            }
        }
    }

    /// The budget for a request, with defaults for the options that it leaves out.
    pub(crate) fn budget(&self, options: &RequestOptions) -> Budget {
        let wanted_time = match options.think_ms {
            Some(think_ms) => Duration::from_millis(think_ms.into()),
            None => self.default_time,
        };
        Budget {
            time: wanted_time.min(self.longest_time),
            nodes: options.nodes,
            seed: options.seed.unwrap_or_else(rand::random),
        }
    }
}

/// A game id comes from the client, so it is shortened and made safe to print.
fn loggable(game_id: &str) -> String {
    printable(&format!("{game_id:.MAX_LOGGED_ID_CHARS$}"))
}
