use std::sync::Arc;

use tracing::warn;
use turnwire_core::{Answer, Call, Fault, Game, Player};

use crate::GameMetrics;

pub(super) async fn ask<G: Game>(
    (is_allowed, metrics): (bool, Arc<GameMetrics>),
    mut inner: impl Player<G>,
    call: Call<G>,
) -> Result<Answer<G>, Fault> {
    let (game_id, question) = (call.game_id, call.question.clone());
    match inner.ask(call).await {
        Err(cause) if is_allowed => {
            warn!(game = G::NAME, %game_id, %cause, "playing the fallback move");
            metrics.fallbacks.inc();
            Ok(question.fallback())
        }
        result => result,
    }
}
