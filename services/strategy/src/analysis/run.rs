//! Runs an analysis on the same scheduler as the moves.

use tonic::Status;
use turnwire_core::{Game, SearchLimits};
use turnwire_proto::RequestOptions;

use crate::StrategyHandler;

/// Runs `search` once a slot is free, within the request's `think_ms` and `nodes`.
pub(super) async fn run_analysis<G: Game, T: Send + 'static>(
    handler: &StrategyHandler<G>,
    think_ms: Option<u32>,
    nodes: Option<u64>,
    search: impl FnOnce(&SearchLimits<'_>) -> T + Send + 'static,
) -> Result<T, Status> {
    let budget = handler.budget(&RequestOptions { think_ms, nodes, ..RequestOptions::default() });
    let reservation = handler.engine.scheduler.reserve(budget).await;
    reservation.spawn(search).await.map_err(|crash| Status::internal(crash.to_string()))
}
