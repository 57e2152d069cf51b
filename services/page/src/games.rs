//! Lists of games, and one game as a stream of lines: a heading, and the frames since the last.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::body::Body;
use axum::extract::{Path, Query, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use futures_util::{Stream, StreamExt, stream};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::{OwnedSemaphorePermit, watch};
use tokio::time::{sleep, timeout};
use turnwire_core::excerpt;
use turnwire_store::{Selection, StoredGame};
use turnwire_tables::{LiveGame, Progress};

use super::handlers::AnyGameHandlers;
use super::{MOST_STREAMS, Page, Refusal, blocking, busy, missing};

const PAGE: u32 = 25;
const MOST_NAMES: u32 = 500;
/// A quiet stream repeats its heading this often, which finds the viewers that have gone.
const HEARTBEAT: Duration = Duration::from_secs(15);
/// The moves of a fast game are sent in batches.
const BREATH: Duration = Duration::from_millis(40);

pub(super) fn stored_heading(StoredGame { id, tournament, record }: &StoredGame) -> Value {
    json!({
        "id": id.to_string(), "number": id, "game": record.game, "place": tournament,
        "started_ms": record.started_ms, "seats": record.seats, "is_scored": true, "is_over": true,
    })
}

fn live_heading(
    LiveGame { id, game, place, started_ms, .. }: &LiveGame,
    progress: &Progress,
) -> Value {
    let Progress { seats, is_scored, is_over, note, number, turn, .. } = progress;
    json!({
        "id": id, "number": number, "game": game, "place": place, "started_ms": started_ms,
        "seats": seats, "is_scored": is_scored, "is_over": is_over, "note": note, "turn": turn,
    })
}

/// The running games, and the latest of those that no store keeps. The newest come first.
pub(super) async fn live(State(page): State<Arc<Page>>) -> Json<Value> {
    let heading = |live_game: &Arc<LiveGame>| {
        let progress = live_game.progress.borrow();
        let is_listed = !progress.is_over || !progress.is_scored && !progress.exchanges.is_empty();
        is_listed.then(|| live_heading(live_game, &progress))
    };
    Json(page.live.games().iter().rev().filter_map(heading).collect())
}

#[derive(Deserialize)]
pub(super) struct Filter {
    player: Option<String>,
    tournament: Option<i64>,
    before: Option<i64>,
}

/// A page of stored games. Paging is by number, so a late page costs no more than the first.
pub(super) async fn list(
    State(page): State<Arc<Page>>,
    Query(filter): Query<Filter>,
) -> Result<Json<Value>, Refusal> {
    let mut games = page
        .read(move |store| {
            let Filter { player, tournament, before } = filter;
            let player = player.as_deref().filter(|player| !player.is_empty());
            store.newest(&Selection { player, tournament, before }, PAGE + 1)
        })
        .await?;
    let has_more = games.len() > PAGE as usize;
    games.truncate(PAGE as usize);
    Ok(Json(
        json!({ "games": Value::from_iter(games.iter().map(stored_heading)), "has_more": has_more }),
    ))
}

pub(super) async fn players(State(page): State<Arc<Page>>) -> Result<Json<Vec<String>>, Refusal> {
    page.read(|store| store.players(MOST_NAMES)).await.map(Json)
}

/// A game that is live or stored.
pub(super) struct Found {
    pub room: Arc<dyn AnyGameHandlers>,
    pub progress: watch::Receiver<Progress>,
    heading: Box<dyn Fn(&Progress) -> Value + Send>,
}

pub(super) async fn find(page: &Arc<Page>, id: &str) -> Result<Found, Refusal> {
    let Ok(number) = id.parse::<i64>() else {
        let live_game = page.live.games().into_iter().find(|live_game| live_game.id == id);
        let live_game = live_game.ok_or_else(|| {
            missing(format!("live game {}; it may be among the past games", excerpt(id)))
        })?;
        let (room, progress) = (page.room(live_game.game)?, live_game.progress.subscribe());
        return Ok(Found {
            room,
            progress,
            heading: Box::new(move |now| live_heading(&live_game, now)),
        });
    };
    let game = page.read(move |store| store.game(number)).await?;
    let game = game.ok_or_else(|| missing(format!("game {number}")))?;
    let room = page.room(&game.record.game)?;
    let heading = stored_heading(&game);
    let mut progress = Progress::default();
    (progress.exchanges, progress.is_over) =
        (game.record.exchanges.into_iter().map(Arc::new).collect(), true);
    Ok(Found {
        room,
        progress: watch::channel(progress).1,
        heading: Box::new(move |_| heading.clone()),
    })
}

pub(super) async fn follow(
    State(page): State<Arc<Page>>,
    Path(id): Path<String>,
) -> Result<Response, Refusal> {
    let (place, found) = (stream_place(&page)?, find(&page, &id).await?);
    let start = Some((found.room.projection(), found, None));
    let updates = stream::unfold(start, |state| async move {
        let (mut project, mut found, shown) = state?;
        if shown.is_some() {
            sleep(BREATH).await;
            _ = timeout(HEARTBEAT, found.progress.changed()).await;
        }
        let now = found.progress.borrow_and_update().clone();
        let mut update = (found.heading)(&now);
        let count = now.exchanges.len();
        let is_over = now.is_over;
        let projecting = blocking(move || {
            let frames = now.exchanges[shown.unwrap_or(0)..]
                .iter()
                .flat_map(|exchange| project(exchange))
                .collect();
            (frames, project)
        });
        let project;
        (update["frames"], project) = projecting.await.ok()?;
        Some((update, (!is_over).then_some((project, found, Some(count)))))
    });
    Ok(lines(updates, place))
}

pub(super) fn stream_place(page: &Page) -> Result<OwnedSemaphorePermit, Refusal> {
    let place = Arc::clone(&page.streams).try_acquire_owned();
    place.map_err(|_| busy(format_args!("{MOST_STREAMS} games and reviews are open already")))
}

/// A response of JSON lines, which holds `place` for as long as it lasts.
pub(super) fn lines(
    values: impl Stream<Item = Value> + Send + 'static,
    place: OwnedSemaphorePermit,
) -> Response {
    let line = move |value: Value| {
        let _held = &place;
        Ok::<_, Infallible>(format!("{value}\n"))
    };
    ([(CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(values.map(line))).into_response()
}
