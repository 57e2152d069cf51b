//! Streams one game's frames, or its review, as lines of JSON.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use futures_util::{Stream, StreamExt, stream};
use serde::Serialize;
use tokio::sync::{OwnedSemaphorePermit, watch};
use tokio::task::spawn_blocking;
use tokio::time::{sleep, timeout};
use turnwire_tables::{GameProgress, LiveGame};

use crate::error::{NotFound, RequestError};
use crate::frames::AnyFrameBuilder;
use crate::handlers::AnyGameHandlers;
use crate::page::Page;
use crate::responses::{GameSummary, GameUpdate, ReviewLine, to_json};
use crate::review::AnyReviewer;

/// An idle stream sends an update this often. The write fails if the viewer has gone.
const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(15);
/// The least time between two updates, so that the moves of a fast game are sent in batches.
const MIN_UPDATE_INTERVAL: Duration = Duration::from_millis(40);

/// A live or stored game.
struct FoundGame {
    handlers: Arc<dyn AnyGameHandlers>,
    progress: watch::Receiver<GameProgress>,
    source: GameSource,
}

enum GameSource {
    Live(Arc<LiveGame>),
    Stored(GameSummary),
}

/// The state of a stream of [`GameUpdate`]s.
struct UpdateStream {
    game: FoundGame,
    frame_builder: Box<dyn AnyFrameBuilder>,
    /// How many exchanges have been sent, or `None` before the first update.
    sent_exchanges: Option<usize>,
}

/// The state of a stream of [`ReviewLine`]s.
struct ReviewStream {
    page: Arc<Page>,
    reviewer: Box<dyn AnyReviewer>,
}

/// Sends the game so far, and then an update whenever it changes, until it is over.
pub(crate) async fn follow(
    State(page): State<Arc<Page>>,
    Path(id): Path<String>,
) -> Result<Response, RequestError> {
    let slot = page.reserve_stream()?;
    let game = find_game(&page, &id).await?;

    let frame_builder = game.handlers.frame_builder();
    let start = UpdateStream { game, frame_builder, sent_exchanges: None };
    let updates = stream::unfold(Some(start), |state| async { state?.next().await });
    Ok(json_lines(updates, slot))
}

/// Reviews the moves so far. A move is reviewed only when the viewer is ready for it, so the work
/// stops when the viewer leaves.
pub(crate) async fn review(
    State(page): State<Arc<Page>>,
    Path(id): Path<String>,
) -> Result<Response, RequestError> {
    let slot = page.reserve_stream()?;
    let game = find_game(&page, &id).await?;

    let exchanges = game.progress.borrow().exchanges.clone();
    let start = ReviewStream { page, reviewer: game.handlers.reviewer(exchanges) };
    let lines = stream::unfold(Some(start), |state| async { state?.next().await });
    Ok(json_lines(lines, slot))
}

impl UpdateStream {
    /// The next update, and the stream's new state unless that update is the last.
    async fn next(mut self) -> Option<(GameUpdate, Option<Self>)> {
        if self.sent_exchanges.is_some() {
            sleep(MIN_UPDATE_INTERVAL).await;
            _ = timeout(HEARTBEAT_INTERVAL, self.game.progress.changed()).await;
        }
        // Decoding a long game would hold up the page's only thread.
        spawn_blocking(move || self.build_update()).await.ok()
    }

    fn build_update(mut self) -> (GameUpdate, Option<Self>) {
        let progress = self.game.progress.borrow_and_update().clone();
        let summary = match &self.game.source {
            GameSource::Live(live_game) => GameSummary::of_live(live_game, &progress),
            GameSource::Stored(summary) => summary.clone(),
        };

        let mut frames = Vec::new();
        for exchange in &progress.exchanges[self.sent_exchanges.unwrap_or(0)..] {
            frames.extend(self.frame_builder.views(exchange));
        }
        self.sent_exchanges = Some(progress.exchanges.len());

        let next_state = if progress.is_over { None } else { Some(self) };
        (GameUpdate { summary, frames }, next_state)
    }
}

impl ReviewStream {
    /// The next line, and the stream's new state unless that line is an error.
    async fn next(mut self) -> Option<(ReviewLine, Option<Self>)> {
        let page = Arc::clone(&self.page);
        let job = page.analysis.run(move |limits| {
            let review = self.reviewer.review_next(limits)?;
            Some((ReviewLine::Move(review), Some(self)))
        });
        match job.await {
            Ok(next) => next,
            Err(error) => Some((ReviewLine::Error { error: error.to_string() }, None)),
        }
    }
}

/// An `id` that is a number names a stored game, and any other a live one.
async fn find_game(page: &Arc<Page>, id: &str) -> Result<FoundGame, RequestError> {
    match id.parse() {
        Ok(number) => find_stored_game(page, number).await,
        Err(_) => find_live_game(page, id),
    }
}

fn find_live_game(page: &Page, id: &str) -> Result<FoundGame, RequestError> {
    let game = page.live.games().into_iter().find(|game| game.id == id);
    let game = game.ok_or_else(|| NotFound::LiveGame(id.to_owned()))?;
    Ok(FoundGame {
        handlers: page.handlers_for(game.game)?,
        progress: game.subscribe(),
        source: GameSource::Live(game),
    })
}

async fn find_stored_game(page: &Arc<Page>, number: i64) -> Result<FoundGame, RequestError> {
    let game = page.query_store(move |store| store.game(number)).await?;
    let game = game.ok_or(NotFound::StoredGame(number))?;
    let handlers = page.handlers_for(&game.record.game)?;
    let source = GameSource::Stored(GameSummary::of_stored(&game));

    // A stored game never changes, so nothing is sent on this channel.
    let (_sender, progress) = watch::channel(GameProgress::ended_after(game.record.exchanges));
    Ok(FoundGame { handlers, progress, source })
}

/// A response with one line of JSON for each item, which holds `slot` for as long as it lasts.
fn json_lines<T: Serialize>(
    items: impl Stream<Item = T> + Send + 'static,
    slot: OwnedSemaphorePermit,
) -> Response {
    let lines = items.map(move |item| {
        // Naming the slot moves it into this closure, which is dropped with the response.
        let _slot = &slot;
        Ok::<_, Infallible>(to_json(&item) + "\n")
    });
    ([(CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response()
}
