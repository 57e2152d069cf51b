use std::time::Duration;

use tokio::time::{Instant, timeout_at};
use turnwire_core::{Answer, Call, Fault, Game, Player};

/// The most that is kept back from a deadline, for a busy machine to send the fallback in.
const LONGEST_MARGIN: Duration = Duration::from_millis(250);

pub(super) async fn ask<G: Game>(
    allowed: Option<Duration>,
    mut inner: impl Player<G>,
    mut call: Call<G>,
) -> Result<Answer<G>, Fault> {
    let Some(allowed) = allowed else { return inner.ask(call).await };
    let margin = (allowed / 10).min(LONGEST_MARGIN);
    let deadline = Instant::now() + allowed - margin;
    call.deadline = Some(deadline.into_std());
    call.budget.time = call.budget.time.min(allowed - 2 * margin);
    timeout_at(deadline, inner.ask(call)).await.unwrap_or(Err(Fault::Late(allowed)))
}
