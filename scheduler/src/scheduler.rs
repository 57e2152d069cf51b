//! A limit on the searches that run at once.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread::available_parallelism;
use std::time::{Duration, Instant};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_util::sync::CancellationToken;
use turnwire_core::{Budget, Fault, Interrupt, SearchLimits, printable};

use crate::queue::WaitQueue;

/// Longer than any real budget, and short enough to add to an instant.
const FOREVER: Duration = Duration::from_secs(365 * 24 * 3600);

/// A fixed number of slots, each of which runs one search at a time. Clones share the slots.
///
/// A request's time runs from its arrival. A running search stops early when requests are queued,
/// so that each gets a share of the time and none is late.
#[derive(Clone)]
pub struct Scheduler {
    threads_per_search: usize,
    slots: Arc<Semaphore>,
    queue: Arc<WaitQueue>,
}

/// A slot that is held for one search.
pub struct Reservation {
    budget: Budget,
    arrived: Instant,
    threads: usize,
    cancel_at: Option<Instant>,
    queue: Arc<WaitQueue>,
    _slot: OwnedSemaphorePermit,
}

/// An engine panicked. Only that search is lost.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the engine crashed: {0}")]
pub struct EngineCrash(String);

/// Tells a running search when to stop.
struct SearchInterrupt<'a> {
    began: Instant,
    reservation: &'a Reservation,
    cancelled: &'a CancellationToken,
}

impl Scheduler {
    /// Runs `slots` searches at once, each on `threads_per_search` threads.
    pub fn new(slots: usize, threads_per_search: usize) -> Self {
        let slots = slots.max(1);
        Self {
            threads_per_search: threads_per_search.max(1),
            slots: Arc::new(Semaphore::new(slots)),
            queue: Arc::new(WaitQueue::new(slots)),
        }
    }

    /// Runs as many searches at once as this machine has cores for.
    pub fn on_all_cores(threads_per_search: usize) -> Self {
        let cores = available_parallelism().map_or(1, usize::from);
        Self::new(cores / threads_per_search.max(1), threads_per_search)
    }

    /// Waits for a free slot. The wait counts against the time in `budget`.
    pub async fn reserve(&self, budget: Budget) -> Reservation {
        let arrived = Instant::now();
        let slot = match Arc::clone(&self.slots).try_acquire_owned() {
            Ok(slot) => slot,
            Err(_) => {
                let _queued = self.queue.join(arrived + budget.time.min(FOREVER));
                let acquired = Arc::clone(&self.slots).acquire_owned().await;
                acquired.expect("the semaphore is never closed")
            }
        };
        Reservation {
            budget,
            arrived,
            threads: self.threads_per_search,
            cancel_at: None,
            queue: Arc::clone(&self.queue),
            _slot: slot,
        }
    }
}

impl Reservation {
    /// Cancels the search after `limit`. That stops even an engine that ignores its budget.
    #[must_use]
    pub fn cancel_after(mut self, limit: Duration) -> Self {
        self.cancel_at = Some(Instant::now() + limit);
        self
    }

    /// Runs `search` on a thread that may block. Dropping the future cancels the search.
    pub async fn spawn<T: Send + 'static>(
        self,
        search: impl FnOnce(&SearchLimits<'_>) -> T + Send + 'static,
    ) -> Result<T, EngineCrash> {
        let cancelled = CancellationToken::new();
        let _cancel_on_drop = cancelled.clone().drop_guard();
        let task = tokio::task::spawn_blocking(move || self.run_here(&cancelled, search));
        task.await.unwrap_or_else(|error| Err(EngineCrash(error.to_string())))
    }

    /// Runs `search` on the calling thread, until it ends or is `cancelled`. This is for a caller
    /// that has a thread of its own, and saves it a switch of threads at every move.
    pub fn run_here<T>(
        self,
        cancelled: &CancellationToken,
        search: impl FnOnce(&SearchLimits<'_>) -> T,
    ) -> Result<T, EngineCrash> {
        let interrupt = SearchInterrupt { began: Instant::now(), reservation: &self, cancelled };
        let limits = SearchLimits {
            budget: self.budget,
            threads: self.threads,
            started: self.arrived,
            interrupt: Some(&interrupt),
        };
        // An engine keeps nothing between calls, so a panic leaves no broken state behind.
        catch_unwind(AssertUnwindSafe(|| search(&limits))).map_err(EngineCrash::from_panic)
    }
}

impl Interrupt for SearchInterrupt<'_> {
    fn should_answer_now(&self) -> bool {
        self.reservation.queue.is_share_used(self.began)
    }

    fn is_cancelled(&self) -> bool {
        let is_overdue = self.reservation.cancel_at.is_some_and(|limit| Instant::now() >= limit);
        is_overdue || self.cancelled.is_cancelled()
    }
}

impl EngineCrash {
    fn from_panic(payload: Box<dyn Any + Send>) -> Self {
        let message = match payload.downcast_ref::<String>() {
            Some(formatted) => formatted.as_str(),
            None => payload.downcast_ref::<&str>().copied().unwrap_or("it panicked"),
        };
        Self(printable(message))
    }
}

impl From<EngineCrash> for Fault {
    fn from(crash: EngineCrash) -> Self {
        Self::Failed(crash.to_string())
    }
}

#[cfg(test)]
mod tests {
    use std::pin::{Pin, pin};
    use std::task::{Context, Waker};

    use tokio::sync::oneshot;
    use tokio::task::JoinHandle;

    use super::*;

    const HOUR: Duration = Duration::from_secs(3600);

    /// A search that runs until the test ends it.
    struct RunningSearch {
        end: oneshot::Sender<()>,
        task: JoinHandle<Result<(), EngineCrash>>,
    }

    impl RunningSearch {
        /// Returns once the search has begun on its thread.
        async fn start(scheduler: &Scheduler) -> Self {
            let (began, has_begun) = oneshot::channel();
            let (end, has_ended) = oneshot::channel();
            let reservation = scheduler.reserve(Budget::of(HOUR)).await;
            let task = tokio::spawn(reservation.spawn(move |_| {
                began.send(()).unwrap();
                _ = has_ended.blocking_recv();
            }));
            has_begun.await.unwrap();
            Self { end, task }
        }

        async fn finish(self) {
            self.end.send(()).unwrap();
            self.task.await.unwrap().unwrap();
        }
    }

    /// Whether `future` can finish without waiting.
    fn is_ready(future: Pin<&mut impl Future>) -> bool {
        future.poll(&mut Context::from_waker(Waker::noop())).is_ready()
    }

    #[tokio::test]
    async fn no_more_searches_run_at_once_than_there_are_slots() {
        let scheduler = Scheduler::new(2, 1);
        let first = RunningSearch::start(&scheduler).await;
        let second = RunningSearch::start(&scheduler).await;

        let mut third = pin!(scheduler.reserve(Budget::of(HOUR)));
        assert!(!is_ready(third.as_mut()), "both slots are in use");

        first.finish().await;
        let _third_slot = third.await;
        let mut fourth = pin!(scheduler.reserve(Budget::of(HOUR)));
        assert!(!is_ready(fourth.as_mut()), "only one slot was freed");

        second.finish().await;
        assert!(is_ready(fourth));
    }

    #[tokio::test]
    async fn a_panic_on_the_calling_thread_is_an_error_and_frees_the_slot() {
        let scheduler = Scheduler::new(1, 1);
        let reservation = scheduler.reserve(Budget::of(HOUR)).await;

        let result: Result<(), _> =
            reservation.run_here(&CancellationToken::new(), |_| panic!("a bug"));

        assert_eq!(result.unwrap_err().to_string(), "the engine crashed: a bug");
        assert!(is_ready(pin!(scheduler.reserve(Budget::of(HOUR)))));
    }

    #[tokio::test]
    async fn cancel_after_stops_a_search_that_ignores_its_budget() {
        const LIMIT: Duration = Duration::from_millis(20);
        let scheduler = Scheduler::new(1, 1);
        let reservation = scheduler.reserve(Budget::of(Duration::ZERO)).await;
        let run_until_cancelled = |limits: &SearchLimits<'_>| {
            while !limits.is_cancelled() {
                std::thread::yield_now();
            }
        };

        let began = Instant::now();
        let result = reservation.cancel_after(LIMIT).spawn(run_until_cancelled).await;

        assert_eq!(result, Ok(()));
        assert!(began.elapsed() >= LIMIT, "it was cancelled early");
    }
}
