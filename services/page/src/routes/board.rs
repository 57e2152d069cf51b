//! Answers the analysis board.

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::extract::State;
use axum::response::Response;
use futures_util::{StreamExt, stream};
use serde::Deserialize;
use turnwire_analysis::StoredMove;
use turnwire_core::SearchLimits;
use turnwire_referee::GameRecord;

use crate::analysis::search_limits;
use crate::board::{AnyBoardPosition, BoardResult, PositionRequest};
use crate::error::{Invalid, NotFound, RequestError};
use crate::page::Page;
use crate::responses::{OrError, json_lines, to_json};
use crate::seat::check_pick_count;

/// Each search has a job of its own, so games and other viewers can come between two of them.
const SEARCH_TIMES: [Duration; 4] = [
    Duration::from_millis(25),
    Duration::from_millis(100),
    Duration::from_millis(400),
    Duration::from_millis(1600),
];

#[derive(Deserialize)]
pub(crate) struct BoardRequest {
    #[serde(flatten)]
    position: PositionRequest,
    #[serde(flatten)]
    action: BoardAction,
}

/// [`AnyBoardPosition`] explains each action.
#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
enum BoardAction {
    View,
    Pick { picks: Vec<usize> },
    UseTool { tool: usize, spot: usize },
    ChangeSettings { choices: Vec<usize> },
    AskStrategy,
}

pub(crate) async fn act(
    State(page): State<Arc<Page>>,
    Json(request): Json<BoardRequest>,
) -> Result<Json<BoardResult>, RequestError> {
    let position = match find_position(&page, &request.position).await {
        Err(RequestError::Invalid(Invalid::Position(invalid))) => {
            return Ok(Json(BoardResult::Refused { problem: invalid.to_string() }));
        }
        found => found?,
    };
    let result = match request.action {
        BoardAction::View => position.view(),
        BoardAction::Pick { picks } => position.pick(check_pick_count(&picks)?)?,
        BoardAction::UseTool { tool, spot } => position.use_tool(tool, spot)?,
        BoardAction::ChangeSettings { choices } => position.change_settings(&choices)?,
        BoardAction::AskStrategy => position.ask_strategy().await,
    };
    Ok(Json(result))
}

/// Sends the best lines of ever longer searches. The work stops when the viewer leaves.
pub(crate) async fn lines(
    State(page): State<Arc<Page>>,
    Json(request): Json<PositionRequest>,
) -> Result<Response, RequestError> {
    let slot = page.analysis.reserve_review()?;
    let position = find_position(&page, &request).await?;

    let searches = stream::iter(SEARCH_TIMES).then(move |time| {
        let _held_by_the_stream = &slot;
        let (page, position) = (Arc::clone(&page), Arc::clone(&position));
        let search = move |limits: &SearchLimits<'_>| position.lines(&search_limits(time, limits));
        async move { to_json(&OrError::from(page.analysis.run(search).await)) + "\n" }
    });
    Ok(json_lines(searches))
}

async fn find_position(
    page: &Page,
    request: &PositionRequest,
) -> Result<Arc<dyn AnyBoardPosition>, RequestError> {
    let handlers = page.handlers_for(&request.game)?;
    let board = handlers.analysis_board().ok_or(Invalid::NoAnalysis)?;
    let record = game_of_stored_move(page, &request.position).await?;
    Ok(board.find_position(request, record.as_ref()).map_err(Invalid::Position)?)
}

/// The stored game, if `text` names a move of one.
pub(super) async fn game_of_stored_move(
    page: &Page,
    text: &str,
) -> Result<Option<GameRecord>, RequestError> {
    let Some(StoredMove { game, .. }) = StoredMove::parse(text) else { return Ok(None) };
    let stored = page.store.query(move |store| store.game(game)).await?;
    Ok(Some(stored.ok_or(NotFound::StoredGame(game))?.record))
}
