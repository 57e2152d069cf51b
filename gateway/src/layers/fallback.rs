use std::sync::Arc;

use tracing::error;
use turnwire_core::{Answer, Call, Fault, Game, Player};

use crate::{GameMetrics, Watch};

/// The fallback could hide a broken strategy, so each use is logged, counted and shown.
pub(super) async fn ask<G: Game>(
    settings: Arc<(bool, GameMetrics, Watch)>,
    mut inner: impl Player<G>,
    call: Call<G>,
) -> Result<Answer<G>, Fault> {
    let (is_allowed, metrics, watch) = &*settings;
    let (game_id, question) = (call.game_id, call.question.clone());
    match inner.ask(call).await {
        Err(cause) if *is_allowed => {
            error!(game = G::NAME, %game_id, %cause, "playing the fallback move");
            metrics.fallbacks.inc();
            watch.note_fallback(game_id, &cause);
            Ok(question.fallback())
        }
        result => result,
    }
}
