//! The layer that counts and times the turns.

use std::sync::Arc;

use tokio::time::Instant;
use turnwire_core::{Answer, Call, Fault, Game, Player};

use crate::GameMetrics;

/// Asks `inner`, and records the time that it took if the answer is a move.
pub(super) async fn ask<G: Game>(
    metrics: Arc<GameMetrics>,
    mut inner: impl Player<G>,
    call: Call<G>,
) -> Result<Answer<G>, Fault> {
    let began = Instant::now();
    let answer = inner.ask(call).await?;
    if matches!(answer, Answer::Move(_)) {
        metrics.turns.inc();
        metrics.latency.observe(began.elapsed().as_secs_f64());
    }
    Ok(answer)
}
