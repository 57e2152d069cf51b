//! The part of a strategy service that is the same for every game.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::time::timeout_at;
use tonic::Status;
use tracing::{debug, error, info, warn};
use turnwire_core::{Budget, Comment, Engine, Game, SearchLimits, printable};
use turnwire_proto::RequestOptions;
use turnwire_scheduler::ScheduledEngine;

use crate::Deadline;

/// The most time to think that a request can get, unless its service sets another limit.
pub const MAX_MOVE_TIME: Duration = Duration::from_secs(60);
/// A game id is cut after this many characters in the log.
const MAX_LOGGED_ID_CHARS: usize = 64;
/// Other gRPC libraries drop an error of over 8 KiB, and its encoding can triple a text's length.
const MAX_ERROR_BYTES: usize = 2000;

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

    /// The engine's move and its comment, within the request's `options` and its `deadline`.
    pub async fn choose(
        &self,
        situation: G::Situation,
        options: RequestOptions,
        deadline: Option<Deadline>,
    ) -> Result<(G::Move, Comment), Status> {
        let choose = move |engine: &dyn Engine<G>, limits: &SearchLimits<'_>| {
            engine.choose_with_comment(&situation, limits)
        };
        let result = self.search(&options, deadline, choose).await;
        let result = result.and_then(|chosen| chosen.map_err(failure_status));

        let game_id = || loggable(&options.game_id);
        match &result {
            Ok((chosen, _))
                if deadline.is_some_and(|deadline| Instant::now() >= deadline.answer_by()) =>
            {
                let cause = "the search was cut short by the caller's deadline";
                warn!(game = G::NAME, game_id = %game_id(), %chosen, cause, "moved");
            }
            Ok((chosen, _)) => debug!(game = G::NAME, game_id = %game_id(), %chosen, "moved"),
            Err(status) => {
                error!(game = G::NAME, game_id = %game_id(), fault = status.message(), "no move");
            }
        }
        result
    }

    /// Runs `search` on the engine once a core is free, within the `options` and the `deadline`.
    pub(crate) async fn search<T: Send + 'static>(
        &self,
        options: &RequestOptions,
        deadline: Option<Deadline>,
        search: impl FnOnce(&dyn Engine<G>, &SearchLimits<'_>) -> T + Send + 'static,
    ) -> Result<T, Status> {
        let engine = Arc::clone(&self.engine.engine);
        let search = move |limits: &SearchLimits<'_>| search(engine.as_ref(), limits);
        let scheduler = &self.engine.scheduler;
        let mut budget = self.budget(options);
        let Some(deadline) = deadline else {
            return scheduler.reserve(budget).await.spawn(search).await.map_err(failure_status);
        };

        budget.time = budget.time.min(deadline.time_to_think());
        let searching = async {
            scheduler.reserve(budget).await.cancel_at(deadline.answer_by()).spawn(search).await
        };
        match timeout_at(deadline.at.into(), searching).await {
            Ok(result) => result.map_err(failure_status),
            Err(_) => Err(Status::deadline_exceeded("the engine did not stop in time")),
        }
    }

    /// The budget for a request, with defaults for the options that it leaves out.
    fn budget(&self, options: &RequestOptions) -> Budget {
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

fn failure_status(failure: impl ToString) -> Status {
    let mut text = failure.to_string();
    text.truncate(text.floor_char_boundary(MAX_ERROR_BYTES));
    Status::internal(text)
}

/// A game id comes from the client, so it is shortened and made safe to print.
fn loggable(game_id: &str) -> String {
    printable(&format!("{game_id:.MAX_LOGGED_ID_CHARS$}"))
}
