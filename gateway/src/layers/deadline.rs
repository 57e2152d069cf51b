//! The layer that stops waiting for an answer just before its deadline.

use std::time::Duration;

use tokio::time::{Instant, timeout_at};
use turnwire_core::{Answer, Call, Fault, Game, Player};

/// The margin is a tenth of the time allowed, but no more than this.
const MAX_MARGIN: Duration = Duration::from_millis(250);

/// Asks `inner`, and gives up a margin before the time `allowed` is over. The margin lets even a
/// busy machine send the fallback in time.
pub(super) async fn ask<G: Game>(
    allowed: Option<Duration>,
    mut inner: impl Player<G>,
    mut call: Call<G>,
) -> Result<Answer<G>, Fault> {
    let Some(allowed) = allowed else { return inner.ask(call).await };

    let margin = (allowed / 10).min(MAX_MARGIN);
    let deadline = Instant::now() + allowed - margin;
    call.deadline = Some(deadline.into_std());
    // The player stops thinking one more margin earlier, so that its answer arrives in time.
    call.budget.time = call.budget.time.min(allowed - 2 * margin);

    match timeout_at(deadline, inner.ask(call)).await {
        Ok(result) => result,
        Err(_) => Err(Fault::Late(allowed)),
    }
}
