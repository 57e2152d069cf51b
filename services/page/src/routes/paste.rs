//! Answers a pasted message.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use turnwire_core::{InvalidPosition, SearchLimits};
use turnwire_referee::GameRecord;

use super::board::game_of_stored_move;
use crate::board::PositionRequest;
use crate::error::RequestError;
use crate::handlers::AnyGameHandlers;
use crate::page::Page;
use crate::paste::PasteRequest;
use crate::responses::{PasteReport, PasteResult};

pub(crate) async fn read(
    State(page): State<Arc<Page>>,
    Json(request): Json<PasteRequest>,
) -> Result<Json<PasteResult>, RequestError> {
    let record = game_of_stored_move(&page, &request.message).await?;
    let named_game =
        page.handlers_for(record.as_ref().map_or(&request.game, |record| &record.game))?;
    let all_games = page.handlers.clone();
    let job = page.analysis.run(move |limits| {
        let read =
            |game: &dyn AnyGameHandlers| read_any_form(game, &request, record.as_ref(), limits);
        read_as_any_game(named_game.as_ref(), &all_games, read)
    });
    Ok(Json(job.await?))
}

/// Text that is no legacy message may be a position in another form. It is then shown as the message
/// that would ask for its move.
fn read_any_form(
    game: &dyn AnyGameHandlers,
    request: &PasteRequest,
    record: Option<&GameRecord>,
    limits: &SearchLimits<'_>,
) -> Result<PasteReport, InvalidPosition> {
    let as_messages = game.read_paste(request, limits);
    let may_be_other_form = as_messages.is_err() && !request.message.trim().is_empty();
    let Some(board) = game.analysis_board().filter(|_| may_be_other_form) else {
        return as_messages;
    };

    let named = PositionRequest { position: request.message.clone(), ..PositionRequest::default() };
    let (seat, message) = board.find_position(&named, record)?.to_message();
    let mut request = request.clone();
    request.seat = seat.to_owned();
    request.message = message;
    game.read_paste(&request, limits)
}

/// Tries the game that the request names, and then the others. If none can read the message, the
/// problem that is reported is that of the named game.
fn read_as_any_game(
    named_game: &dyn AnyGameHandlers,
    all_games: &[Arc<dyn AnyGameHandlers>],
    read: impl Fn(&dyn AnyGameHandlers) -> Result<PasteReport, InvalidPosition>,
) -> PasteResult {
    let problem = match read(named_game) {
        Ok(report) => return PasteResult::Read(Box::new(report)),
        Err(problem) => problem,
    };
    for game in all_games {
        if game.game_name() != named_game.game_name()
            && let Ok(report) = read(game.as_ref())
        {
            return PasteResult::Read(Box::new(report));
        }
    }
    PasteResult::Unreadable { game: named_game.game_name(), problem: problem.to_string() }
}
