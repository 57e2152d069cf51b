//! Runs an analysis on the same scheduler as the moves.

use std::sync::Arc;

use tonic::Status;
use turnwire_core::{Engine, Game, SearchLimits};
use turnwire_proto::RequestOptions;

use crate::StrategyHandler;

/// Runs `search` on the service's engine once a slot is free, within `think_ms` and `nodes`.
pub(super) async fn run_analysis<G: Game, T: Send + 'static>(
    handler: &StrategyHandler<G>,
    think_ms: Option<u32>,
    nodes: Option<u64>,
    search: impl FnOnce(&dyn Engine<G>, &SearchLimits<'_>) -> T + Send + 'static,
) -> Result<T, Status> {
    let budget = handler.budget(&RequestOptions { think_ms, nodes, ..RequestOptions::default() });
    let reservation = handler.engine.scheduler.reserve(budget).await;
    let engine = Arc::clone(&handler.engine.engine);
    let result = reservation.spawn(move |limits| search(engine.as_ref(), limits)).await;
    result.map_err(|crash| Status::internal(crash.to_string()))
}
