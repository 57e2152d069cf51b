//! Answers a pasted message.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use turnwire_core::SearchLimits;

use crate::error::RequestError;
use crate::handlers::AnyGameHandlers;
use crate::page::Page;
use crate::paste::PasteRequest;
use crate::responses::PasteResult;

pub(crate) async fn read(
    State(page): State<Arc<Page>>,
    Json(request): Json<PasteRequest>,
) -> Result<Json<PasteResult>, RequestError> {
    let named_game = page.handlers_for(&request.game)?;
    let all_games = page.handlers.clone();
    let job = page
        .analysis
        .run(move |limits| read_as_any_game(&request, named_game.as_ref(), &all_games, limits));
    Ok(Json(job.await?))
}

/// Tries the game that the request names, and then the others. If none can read the message, the
/// problem that is reported is that of the named game.
fn read_as_any_game(
    request: &PasteRequest,
    named_game: &dyn AnyGameHandlers,
    all_games: &[Arc<dyn AnyGameHandlers>],
    limits: &SearchLimits<'_>,
) -> PasteResult {
    let problem = match named_game.read_paste(request, limits) {
        Ok(report) => return PasteResult::Read(Box::new(report)),
        Err(problem) => problem,
    };
    for game in all_games {
        if game.game_name() != named_game.game_name()
            && let Ok(report) = game.read_paste(request, limits)
        {
            return PasteResult::Read(Box::new(report));
        }
    }
    PasteResult::Unreadable { game: named_game.game_name(), problem: problem.to_string() }
}
