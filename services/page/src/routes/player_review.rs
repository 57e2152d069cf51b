//! Reviews all the stored games of one player, as `turnwire review` does.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Json;
use axum::extract::State;
use axum::response::Response;
use futures_util::stream;
use serde::Deserialize;
use tokio::sync::OwnedSemaphorePermit;
use turnwire_analysis::{GameReview, PendingGame, PlayerReview, REPORT_LENGTH};
use turnwire_core::{Interrupt, SearchLimits};

use crate::error::{Busy, RequestError};
use crate::page::Page;
use crate::responses::{OrError, PlayerReviewLine, json_lines, to_json};

/// A job judges moves for about this long.
const JOB_TIME: Duration = Duration::from_millis(100);

#[derive(Deserialize)]
pub(crate) struct ReviewRequest {
    player: String,
}

struct ReviewStream {
    page: Arc<Page>,
    review: PlayerReview,
    /// The game that is being reviewed, and the review of each of the player's seats in it.
    current: Option<(PendingGame, Vec<Box<dyn GameReview>>)>,
    _slot: OwnedSemaphorePermit,
}

/// A search that was cut short would give another result. So it gives up its core instead.
struct GivingWay<'a>(&'a dyn Interrupt);

/// Sends the progress, and then the report. The work stops when the viewer leaves, and is kept.
pub(crate) async fn review(
    State(page): State<Arc<Page>>,
    Json(request): Json<ReviewRequest>,
) -> Result<Response, RequestError> {
    let slot = page.analysis.reserve_review()?;
    let for_query = Arc::clone(&page);
    let reviewer_of =
        move |game: &str| Some(for_query.handlers_for(game).ok()?.analysis_board()?.reviewer());
    let review =
        page.store.query(move |store| PlayerReview::begin(store, &request.player, reviewer_of));

    let start = ReviewStream { review: review.await?, page, current: None, _slot: slot };
    Ok(json_lines(stream::unfold(Some(start), |state| async {
        let (line, state) = match state?.next().await {
            Ok((line, state)) => (Ok(line), state),
            Err(error) => (Err(error), None),
        };
        Some((to_json(&OrError::from(line)) + "\n", state))
    })))
}

impl ReviewStream {
    /// Does some work. Returns a line, and the stream's new state unless that line is the last.
    async fn next(mut self) -> Result<(PlayerReviewLine, Option<Self>), RequestError> {
        let (game, mut seats) = if let Some(current) = self.current.take() {
            current
        } else if let Some(game) = self.review.pending.pop() {
            self.page.store.query(move |store| Ok((game.clone(), game.begin(store)?))).await?
        } else {
            let report = self.review.report.finish(REPORT_LENGTH);
            let (summary, tables) = (report.summary(), report.tables());
            return Ok((PlayerReviewLine::Report { games: report.games, summary, tables }, None));
        };

        let job = self.page.analysis.run(move |limits| {
            let is_done = judge_some_moves(&mut seats, limits);
            if limits.is_cancelled() { Err(Busy::Engine) } else { Ok((is_done, seats)) }
        });
        match job.await?? {
            (true, seats) => self.keep(&game, &seats).await?,
            (false, seats) => self.current = Some((game, seats)),
        }

        let total = self.review.game_count;
        let left = self.review.pending.len() + usize::from(self.current.is_some());
        Ok((PlayerReviewLine::Progress { done: total - left, total }, Some(self)))
    }

    fn keep(
        &mut self,
        game: &PendingGame,
        seats: &[Box<dyn GameReview>],
    ) -> impl Future<Output = Result<(), RequestError>> + use<> {
        let results: Vec<_> = seats.iter().map(|seat| seat.result().clone()).collect();
        let row = game.to_row(&results);
        self.review.add(game, results);
        let store = self.page.store.clone();
        async move { store.query(move |store| store.keep_reviews(&[row])).await }
    }
}

/// Returns whether no move is left.
fn judge_some_moves(seats: &mut [Box<dyn GameReview>], job_limits: &SearchLimits<'_>) -> bool {
    let giving_way = job_limits.interrupt.map(GivingWay);
    let interrupt = giving_way.as_ref().map(|interrupt| interrupt as &dyn Interrupt);
    let limits = SearchLimits { interrupt, ..*job_limits };

    let began = Instant::now();
    for seat in seats {
        while seat.judge_next(&limits) {
            if began.elapsed() >= JOB_TIME {
                return false;
            }
        }
    }
    true
}

impl Interrupt for GivingWay<'_> {
    fn should_answer_now(&self) -> bool {
        if self.0.should_answer_now() {
            self.0.give_way();
        }
        false
    }

    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }

    fn give_way(&self) {
        self.0.give_way();
    }
}
