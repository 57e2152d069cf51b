//! A limit on the searches that run at once.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread::available_parallelism;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;
use turnwire_core::{Budget, Fault, Interrupt, SearchLimits, printable};

use crate::cores::{Claim, Cores};
use crate::overrun::{Overrun, Overruns};

/// Longer than any real budget, and short enough to add to an instant.
const FOREVER: Duration = Duration::from_secs(365 * 24 * 3600);

/// Runs searches on a fixed number of cores. Clones share the cores.
///
/// A request's time runs from its arrival, and the one that is due first is served first. A running
/// search stops early when requests are queued, so that each gets a share and none is late.
#[derive(Clone)]
pub struct Scheduler {
    threads_per_search: usize,
    shared: Arc<Shared>,
}

struct Shared {
    cores: Arc<Cores>,
    overruns: Overruns,
}

/// The cores that are held for one search.
pub struct Reservation {
    budget: Budget,
    arrived: Instant,
    threads: usize,
    cancel_at: Option<Instant>,
    shared: Arc<Shared>,
    holding: Mutex<Holding>,
}

/// What entitles a search to run.
enum Holding {
    Cores { _claim: Claim },
    Overrun(Overrun),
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
    /// Runs `searches` at once, each on `threads_per_search` threads.
    pub fn new(searches: usize, threads_per_search: usize) -> Self {
        let threads_per_search = threads_per_search.max(1);
        let cores = searches.max(1) * threads_per_search;
        let shared = Shared { cores: Arc::new(Cores::new(cores)), overruns: Overruns::new(cores) };
        Self { threads_per_search, shared: Arc::new(shared) }
    }

    /// Runs one search on each core of this machine.
    pub fn on_all_cores() -> Self {
        Self::new(available_parallelism().map_or(1, usize::from), 1)
    }

    /// A scheduler on the same cores, whose searches have `threads` each.
    #[must_use]
    pub fn with_threads(&self, threads: usize) -> Self {
        Self { threads_per_search: threads.max(1), shared: Arc::clone(&self.shared) }
    }

    /// Waits for free cores. The wait counts against the time in `budget`.
    pub async fn reserve(&self, budget: Budget) -> Reservation {
        let arrived = Instant::now();
        let cores = &self.shared.cores;
        let due = arrived + budget.time.min(FOREVER);
        let claim = cores.claim(self.threads_per_search.min(cores.count), due).await;
        Reservation {
            budget,
            arrived,
            threads: self.threads_per_search,
            cancel_at: None,
            shared: Arc::clone(&self.shared),
            holding: Mutex::new(Holding::Cores { _claim: claim }),
        }
    }
}

impl Reservation {
    /// Cancels the search at `limit`. That stops even an engine that ignores its budget.
    #[must_use]
    pub fn cancel_at(mut self, limit: Instant) -> Self {
        self.cancel_at = Some(limit);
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
        self.reservation.shared.cores.is_share_used(self.began)
    }

    fn is_cancelled(&self) -> bool {
        let is_overdue = self.reservation.cancel_at.is_some_and(|limit| Instant::now() >= limit);
        is_overdue || self.cancelled.is_cancelled()
    }

    fn give_way(&self) {
        let overruns = &self.reservation.shared.overruns;
        let mut holding = self.reservation.holding.lock();
        match &mut *holding {
            Holding::Cores { .. } => {
                if let Some(overrun) = overruns.begin() {
                    *holding = Holding::Overrun(overrun);
                }
            }
            Holding::Overrun(overrun) => {
                overruns.wait_until_allowed(overrun, || self.is_cancelled())
            }
        }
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
    async fn no_more_searches_run_at_once_than_there_are_cores() {
        let scheduler = Scheduler::new(2, 1);
        let first = RunningSearch::start(&scheduler).await;
        let second = RunningSearch::start(&scheduler).await;

        let mut third = pin!(scheduler.reserve(Budget::of(HOUR)));
        assert!(!is_ready(third.as_mut()), "both cores are in use");

        first.finish().await;
        let _third_core = third.await;
        let mut fourth = pin!(scheduler.reserve(Budget::of(HOUR)));
        assert!(!is_ready(fourth.as_mut()), "only one core was freed");

        second.finish().await;
        assert!(is_ready(fourth));
    }

    #[tokio::test]
    async fn the_request_that_is_due_first_is_served_first_and_one_that_left_is_not() {
        let scheduler = Scheduler::new(1, 1);
        let running = scheduler.reserve(Budget::of(HOUR)).await;
        let [mut long, mut abandoned, mut short] =
            [3 * HOUR, HOUR, 2 * HOUR].map(|time| Box::pin(scheduler.reserve(Budget::of(time))));
        for request in [&mut long, &mut abandoned, &mut short] {
            assert!(!is_ready(request.as_mut()));
        }

        drop(abandoned);
        drop(running);

        assert!(!is_ready(long.as_mut()));
        assert!(is_ready(short.as_mut()));
        assert!(is_ready(long.as_mut()));
    }

    #[tokio::test]
    async fn a_search_with_more_threads_takes_more_of_the_shared_cores() {
        let scheduler = Scheduler::new(2, 1);
        let both_cores = scheduler.with_threads(8).reserve(Budget::of(HOUR)).await;
        let mut next = pin!(scheduler.reserve(Budget::of(HOUR)));

        assert!(!is_ready(next.as_mut()));
        drop(both_cores);
        assert!(is_ready(next));
    }

    #[tokio::test]
    async fn searches_that_cannot_stop_let_a_short_one_run() {
        let scheduler = Scheduler::new(1, 1);
        let mut endless = tokio::task::JoinSet::new();
        for _ in 0..3 {
            let reservation = scheduler.reserve(Budget::of(Duration::ZERO)).await;
            endless.spawn(reservation.spawn(|limits| {
                while limits.may_overrun() {
                    std::thread::sleep(Duration::from_millis(1));
                }
            }));
        }

        let short = scheduler.reserve(Budget::of(Duration::ZERO)).await;
        assert_eq!(short.spawn(|_| 7).await, Ok(7));
        assert!(endless.try_join_next().is_none());
    }

    #[tokio::test]
    async fn a_panic_on_the_calling_thread_is_an_error_and_frees_the_core() {
        let scheduler = Scheduler::new(1, 1);
        let reservation = scheduler.reserve(Budget::of(HOUR)).await;

        let result: Result<(), _> =
            reservation.run_here(&CancellationToken::new(), |_| panic!("a bug"));

        assert_eq!(result.unwrap_err().to_string(), "the engine crashed: a bug");
        assert!(is_ready(pin!(scheduler.reserve(Budget::of(HOUR)))));
    }

    #[tokio::test]
    async fn cancel_at_stops_a_search_that_ignores_its_budget() {
        const LIMIT: Duration = Duration::from_millis(20);
        let scheduler = Scheduler::new(1, 1);
        let reservation = scheduler.reserve(Budget::of(Duration::ZERO)).await;
        let run_until_cancelled = |limits: &SearchLimits<'_>| {
            while !limits.is_cancelled() {
                std::thread::yield_now();
            }
        };

        let began = Instant::now();
        let result = reservation.cancel_at(began + LIMIT).spawn(run_until_cancelled).await;

        assert_eq!(result, Ok(()));
        assert!(began.elapsed() >= LIMIT, "it was cancelled early");
    }
}
