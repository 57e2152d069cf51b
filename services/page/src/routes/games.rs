//! Sends one game's frames, its review or its export, as lines of JSON.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Path, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use tokio::sync::{OwnedSemaphorePermit, watch};
use tokio::task::yield_now;
use tokio::time::{sleep, timeout};
use turnwire_store::replay;
use turnwire_tables::GameProgress;

use crate::error::{NotFound, RequestError};
use crate::feed::Feed;
use crate::page::Page;
use crate::responses::{GameUpdate, MoveReview, OrError, json_lines, to_json};
use crate::review::AnyMoveReviewer;

/// An idle stream sends an update this often. The write fails if the viewer has gone.
const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(15);
/// The least time between two updates, so that the moves of a fast game are sent in batches.
const MIN_UPDATE_INTERVAL: Duration = Duration::from_millis(40);
/// A long update is sent in parts of about this size, so that a slow viewer takes little memory.
const PART_BYTES: usize = 16 * 1024;
/// What follows the frames in the JSON of a [`GameUpdate`].
const END_OF_UPDATE: &str = "]}";

/// One viewer's stream of [`GameUpdate`]s.
struct UpdateStream {
    feed: Arc<Feed>,
    progress: watch::Receiver<GameProgress>,
    sent_exchanges: usize,
    has_sent_update: bool,
    unfinished_update: Option<UnfinishedUpdate>,
}

/// An update of which some parts are still to be sent.
struct UnfinishedUpdate {
    /// How many exchanges the game had when the update began.
    exchange_count: usize,
    has_frames: bool,
    is_last: bool,
}

/// The state of a stream of [`MoveReview`]s.
struct ReviewStream {
    page: Arc<Page>,
    reviewer: Box<dyn AnyMoveReviewer>,
    _slot: OwnedSemaphorePermit,
}

/// Sends the game so far, and then an update whenever it changes, until it is over.
pub(crate) async fn follow(
    State(page): State<Arc<Page>>,
    Path(id): Path<String>,
) -> Result<Response, RequestError> {
    let feed = find_game(&page, &id).await?;
    let start = UpdateStream {
        progress: feed.progress.clone(),
        feed,
        sent_exchanges: 0,
        has_sent_update: false,
        unfinished_update: None,
    };
    Ok(json_lines(stream::unfold(Some(start), |state| async { Some(state?.next_part().await) })))
}

/// Reviews the moves so far. A move is reviewed only when the viewer is ready for it, so the work
/// stops when the viewer leaves.
pub(crate) async fn review(
    State(page): State<Arc<Page>>,
    Path(id): Path<String>,
) -> Result<Response, RequestError> {
    let slot = page.analysis.reserve_review()?;
    let feed = find_game(&page, &id).await?;

    let exchanges = feed.progress.borrow().exchanges.clone();
    let start = ReviewStream { page, reviewer: feed.handlers.reviewer(exchanges), _slot: slot };
    let lines = stream::unfold(Some(start), |state| async { state?.next().await });
    Ok(json_lines(lines.map(|line| to_json(&line) + "\n")))
}

/// A stored game as a file to save, in the form of `replay --json`.
pub(crate) async fn export(
    State(page): State<Arc<Page>>,
    Path(number): Path<i64>,
) -> Result<Response, RequestError> {
    let game = page.store.query(move |store| store.game(number)).await?;
    let mut lines = Vec::new();
    replay::export(&game.ok_or(NotFound::StoredGame(number))?, &mut lines)
        .expect("writing to memory cannot fail");

    let disposition = format!("attachment; filename=game-{number}.jsonl");
    let headers = [(CONTENT_TYPE, "application/x-ndjson"), (CONTENT_DISPOSITION, &disposition)];
    Ok((headers, lines).into_response())
}

impl UpdateStream {
    /// The next part of an update, and the stream's new state unless that part is the last.
    async fn next_part(mut self) -> (String, Option<Self>) {
        let mut part = String::new();
        let mut update = match self.unfinished_update.take() {
            Some(update) => {
                // Building all the frames of a long game would hold up the page's only thread.
                yield_now().await;
                update
            }
            None => self.begin_update(&mut part).await,
        };

        while self.sent_exchanges < update.exchange_count && part.len() < PART_BYTES {
            self.feed.write_frames(self.sent_exchanges, |frame| {
                if update.has_frames {
                    part.push(',');
                }
                part.push_str(frame);
                update.has_frames = true;
            });
            self.sent_exchanges += 1;
        }
        if self.sent_exchanges < update.exchange_count {
            self.unfinished_update = Some(update);
            return (part, Some(self));
        }

        part.push_str(END_OF_UPDATE);
        part.push('\n');
        (part, if update.is_last { None } else { Some(self) })
    }

    /// Waits until an update is due, and writes all that comes before its frames to `part`.
    async fn begin_update(&mut self, part: &mut String) -> UnfinishedUpdate {
        if self.has_sent_update {
            sleep(MIN_UPDATE_INTERVAL).await;
            _ = timeout(HEARTBEAT_INTERVAL, self.progress.changed()).await;
        }
        self.has_sent_update = true;

        let progress = self.progress.borrow_and_update();
        let empty =
            to_json(&GameUpdate { summary: self.feed.summary(&progress), frames: Vec::new() });
        part.push_str(empty.strip_suffix(END_OF_UPDATE).expect("the frames are the last field"));
        UnfinishedUpdate {
            exchange_count: progress.exchanges.len(),
            has_frames: false,
            is_last: progress.is_over,
        }
    }
}

impl ReviewStream {
    /// The next line, and the stream's new state unless that line is an error.
    async fn next(mut self) -> Option<(OrError<MoveReview>, Option<Self>)> {
        let page = Arc::clone(&self.page);
        let job = page.analysis.run(move |limits| {
            let review = self.reviewer.review_next(limits)?;
            Some((OrError::Line(review), Some(self)))
        });
        match job.await {
            Ok(next) => next,
            Err(error) => Some((OrError::Error { error: error.to_string() }, None)),
        }
    }
}

/// An `id` that is a number names a stored game, and any other a live one.
async fn find_game(page: &Page, id: &str) -> Result<Arc<Feed>, RequestError> {
    let Ok(number) = id.parse() else {
        let game = page.live.games().into_iter().find(|game| game.id == id);
        let game = game.ok_or_else(|| NotFound::LiveGame(id.to_owned()))?;
        let handlers = page.handlers_for(game.game)?;
        return Ok(page.feeds.of_live(game, handlers));
    };

    let read = async {
        let game = page.store.query(move |store| store.game(number)).await?;
        let game = game.ok_or(NotFound::StoredGame(number))?;
        let handlers = page.handlers_for(&game.record.game)?;
        Ok((game, handlers))
    };
    page.feeds.of_stored(number, read).await
}
