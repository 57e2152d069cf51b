//! Lists the stored tournaments, and gives the standings of one.

use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use turnwire_competition::tournament::Summary;
use turnwire_store::Store;

use crate::error::{NotFound, RequestError};
use crate::page::Page;
use crate::responses::{StandingsView, to_json};

pub(crate) async fn list(
    State(page): State<Arc<Page>>,
) -> Result<Json<Vec<Summary>>, RequestError> {
    let tournaments = page.store.query(Summary::all).await?;
    Ok(Json(tournaments))
}

pub(crate) async fn standings(
    State(page): State<Arc<Page>>,
    Path(id): Path<i64>,
) -> Result<Response, RequestError> {
    let for_thread = Arc::clone(&page);
    let json = page.standings.get(id, move |store| compute(&for_thread, store, id)).await?;
    Ok(([(CONTENT_TYPE, "application/json")], json).into_response())
}

fn compute(page: &Page, store: &mut Store, id: i64) -> Result<Bytes, RequestError> {
    let tournament = Summary::all(store)?.into_iter().find(|tournament| tournament.id == id);
    let tournament = tournament.ok_or(NotFound::Tournament(id))?;
    let handlers = page.handlers_for(&tournament.game)?;

    let standings = tournament.standings(store, handlers.game_name(), handlers.seat_count())?;
    Ok(to_json(&StandingsView::new(&standings)).into())
}
