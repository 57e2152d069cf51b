use std::sync::Arc;

use tokio::time::Instant;
use turnwire_core::{Answer, Call, Fault, Game, Player};

use crate::GameMetrics;

pub(super) async fn ask<G: Game>(
    metrics: Arc<GameMetrics>,
    mut inner: impl Player<G>,
    call: Call<G>,
) -> Result<Answer<G>, Fault> {
    let asked = Instant::now();
    let answer = inner.ask(call).await?;
    if matches!(answer, Answer::Move(_)) {
        metrics.turns.inc();
        metrics.latency.observe(asked.elapsed().as_secs_f64());
    }
    Ok(answer)
}
