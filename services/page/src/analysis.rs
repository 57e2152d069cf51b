//! Runs the engine for hints, reviews and pasted messages, one job at a time.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::{Mutex, OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;
use turnwire_core::{Budget, Engine, Game, SearchLimits};
use turnwire_scheduler::Scheduler;

use crate::error::{Busy, RequestError};

/// How long the moves of games may go before a job, once it is the next to run.
const YIELD_TIME: Duration = Duration::from_secs(3);
/// How long a job waits for a core before its request is refused.
const QUEUE_TIMEOUT: Duration = Duration::from_secs(5);
/// After this long a job is cancelled, even if its engine ignores its budget.
const JOB_TIMEOUT: Duration = Duration::from_secs(2);
/// Each review that is running holds a whole game.
const MAX_REVIEWS: usize = 48;

/// Runs one job at a time. A job is a hint, a pasted message, a search for the analysis board, or
/// a small part of a review.
pub(crate) struct AnalysisQueue {
    scheduler: Scheduler,
    /// Only the job that holds this asks the scheduler. So the page takes at most one core, and a
    /// crowd of viewers does not cut the games' searches short.
    turn: Arc<Mutex<()>>,
    review_slots: Arc<Semaphore>,
}

/// The engine that gives one game's hints, reviews and answers to pasted messages.
#[derive(Clone)]
pub(crate) struct AnalysisEngine<G: Game> {
    engine: Arc<dyn Engine<G>>,
}

impl AnalysisQueue {
    pub fn new(scheduler: Scheduler) -> Self {
        Self {
            scheduler,
            turn: Arc::default(),
            review_slots: Arc::new(Semaphore::new(MAX_REVIEWS)),
        }
    }

    /// A permit that a review holds for as long as it runs.
    pub fn reserve_review(&self) -> Result<OwnedSemaphorePermit, Busy> {
        let slot = Arc::clone(&self.review_slots).try_acquire_owned();
        slot.map_err(|_| Busy::Reviews { limit: MAX_REVIEWS })
    }

    /// Runs `job` when a core is free. The job passes its limits on to an [`AnalysisEngine`].
    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&SearchLimits<'_>) -> T + Send + 'static,
    ) -> Result<T, RequestError> {
        let reserve = async {
            let turn = Arc::clone(&self.turn).lock_owned().await;
            // This budget only places the job in the queue. Each search has a time of its own.
            (turn, self.scheduler.reserve(Budget::of(YIELD_TIME)).await)
        };
        let (turn, reservation) =
            timeout(QUEUE_TIMEOUT, reserve).await.map_err(|_| Busy::Engine)?;

        let job_in_turn = move |limits: &SearchLimits<'_>| {
            let _turn = turn;
            job(limits)
        };
        Ok(reservation.cancel_at(Instant::now() + JOB_TIMEOUT).spawn(job_in_turn).await?)
    }
}

impl<G: Game> AnalysisEngine<G> {
    /// With no `engine`, it always chooses the game's fallback move.
    pub fn new(engine: Option<Arc<dyn Engine<G>>>) -> Self {
        let fallback = |situation: &G::Situation, _: &SearchLimits<'_>| G::fallback(situation);
        Self { engine: engine.unwrap_or_else(|| Arc::new(fallback)) }
    }

    /// The best move that a search of this much `time` finds.
    pub fn choose(
        &self,
        situation: &G::Situation,
        time: Duration,
        job_limits: &SearchLimits<'_>,
    ) -> G::Move {
        self.engine.choose(situation, &search_limits(time, job_limits))
    }

    /// Each seat's chance of winning after `chosen`, if the engine can tell.
    pub fn chances(
        &self,
        situation: &G::Situation,
        chosen: &G::Move,
        time: Duration,
        job_limits: &SearchLimits<'_>,
    ) -> Option<Vec<f32>> {
        self.engine.chances(situation, chosen, &search_limits(time, job_limits))
    }
}

/// The limits of one search within a job. Its time starts now, so waiting has used none of it.
pub(crate) fn search_limits<'a>(time: Duration, job_limits: &SearchLimits<'a>) -> SearchLimits<'a> {
    SearchLimits { budget: Budget::of(time), started: Instant::now(), ..*job_limits }
}

#[cfg(test)]
mod tests {
    use axum::http::StatusCode;
    use axum::response::IntoResponse;

    use super::*;

    #[tokio::test]
    async fn a_panic_is_an_error_response_and_frees_the_core() {
        let queue = AnalysisQueue::new(Scheduler::new(1, 1));

        let error = queue.run::<()>(|_| panic!("a bad position")).await.unwrap_err();
        assert_eq!(error.to_string(), "the engine crashed: a bad position");
        assert_eq!(error.into_response().status(), StatusCode::INTERNAL_SERVER_ERROR);

        assert_eq!(queue.run(|_| 7).await.unwrap(), 7);
    }

    #[tokio::test(start_paused = true)]
    async fn a_job_that_waits_too_long_is_refused() {
        let queue = AnalysisQueue::new(Scheduler::new(1, 1));
        let _only_core = queue.scheduler.reserve(Budget::of(Duration::MAX)).await;

        let error = queue.run(|_| ()).await.unwrap_err();
        assert_eq!(error.into_response().status(), StatusCode::TOO_MANY_REQUESTS);
    }

    #[tokio::test]
    async fn a_search_gets_its_whole_time_though_it_waits_or_is_waited_for() {
        const TIME: Duration = Duration::from_millis(50);
        let search = |job_limits: &SearchLimits<'_>| {
            let began = Instant::now();
            let limits = search_limits(TIME, job_limits);
            while !limits.should_stop(0) {
                std::thread::yield_now();
            }
            began.elapsed()
        };

        let queue = AnalysisQueue::new(Scheduler::new(1, 1));
        let (first, second) = tokio::join!(queue.run(search), queue.run(search));
        assert!(first.unwrap() >= TIME);
        assert!(second.unwrap() >= TIME);
    }

    #[tokio::test]
    async fn an_engine_that_ignores_its_budget_is_cancelled() {
        let search = |job_limits: &SearchLimits<'_>| {
            let limits = search_limits(Duration::ZERO, job_limits);
            while !limits.is_cancelled() {
                std::thread::sleep(Duration::from_millis(10));
            }
        };
        AnalysisQueue::new(Scheduler::new(1, 1)).run(search).await.unwrap();
    }
}
