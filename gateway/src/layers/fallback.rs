//! The layer that gives a simple legal answer when the player has none.

use std::sync::Arc;

use tracing::error;
use turnwire_core::{Answer, Call, Fault, Game, Player};

use crate::{GameMetrics, Watch};

/// Whether to use the fallback, and where to report each use.
pub(super) struct FallbackSettings {
    pub is_enabled: bool,
    pub metrics: GameMetrics,
    pub watch: Watch,
}

/// Asks `inner`, and answers with the fallback if that fails.
pub(super) async fn ask<G: Game>(
    settings: Arc<FallbackSettings>,
    mut inner: impl Player<G>,
    call: Call<G>,
) -> Result<Answer<G>, Fault> {
    let game_id = call.game_id;
    let question = call.question.clone();
    match inner.ask(call).await {
        Err(cause) if settings.is_enabled => {
            // The fallback could hide a broken strategy, so each use is logged, counted and shown.
            error!(game = G::NAME, %game_id, %cause, "playing the fallback move");
            settings.metrics.fallbacks.inc();
            settings.watch.note_fallback(game_id, &cause);
            Ok(question.fallback())
        }
        result => result,
    }
}
