//! Lists the stored tournaments, and gives the standings of one.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use axum::response::{IntoResponse, Response};
use turnwire_competition::tournament::Summary;

use crate::error::{NotFound, RequestError};
use crate::page::Page;
use crate::responses::StandingsView;

pub(crate) async fn list(
    State(page): State<Arc<Page>>,
) -> Result<Json<Vec<Summary>>, RequestError> {
    let tournaments = page.query_store(Summary::all).await?;
    Ok(Json(tournaments))
}

pub(crate) async fn standings(
    State(page): State<Arc<Page>>,
    Path(id): Path<i64>,
) -> Result<Response, RequestError> {
    let tournaments = page.query_store(Summary::all).await?;
    let tournament = tournaments.into_iter().find(|tournament| tournament.id == id);
    let tournament = tournament.ok_or(NotFound::Tournament(id))?;
    let handlers = page.handlers_for(&tournament.game)?;

    page.query_store(move |store| {
        let standings = tournament.standings(store, handlers.game_name(), handlers.seat_count())?;
        Ok(Json(StandingsView::new(&standings)).into_response())
    })
    .await
}
