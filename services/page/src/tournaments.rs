use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use serde_json::{Value, json};
use turnwire_competition::tournament::{Standings, Summary};

use super::{Page, Refusal, missing};

pub(super) async fn list(State(page): State<Arc<Page>>) -> Result<Json<Vec<Summary>>, Refusal> {
    page.read(Summary::all).await.map(Json)
}

pub(super) async fn show(
    State(page): State<Arc<Page>>,
    Path(id): Path<i64>,
) -> Result<Json<Value>, Refusal> {
    let summary = page.read(Summary::all).await?.into_iter().find(|summary| summary.id == id);
    let summary = summary.ok_or_else(|| missing(format!("tournament {id}")))?;
    let room = page.room(&summary.game)?;
    let (game, seats) = (room.game(), room.seat_count());
    page.read(move |store| Ok(Json(with_cross_table(&summary.standings(store, game, seats)?))))
        .await
}

pub(super) fn with_cross_table(standings: &Standings) -> Value {
    let mut view = json!(standings);
    view["cross"] = json!(standings.cross_table());
    view
}
