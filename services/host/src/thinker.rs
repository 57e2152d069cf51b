use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::available_parallelism;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use turnwire_core::{
    Answer, Budget, Call, Effort, Engine, Fault, Game, Interrupt, Question, printable,
};

/// Longer than any real budget, and short enough to add to an instant.
const FOREVER: Duration = Duration::from_secs(365 * 24 * 3600);

/// Runs an engine off the async threads, on no more cores than there are.
///
/// A call's time runs from its arrival. While calls wait for a core, those that think cut their
/// thought short, so that each gets a share of the time and none is late.
#[derive(Clone)]
pub struct Thinker<G: Game> {
    engine: Arc<dyn Engine<G>>,
    threads: usize,
    cores: Arc<Semaphore>,
    queue: Arc<Queue>,
}

/// The calls that wait for a core, by when each is due.
struct Queue {
    lanes: u32,
    tickets: AtomicU64,
    waiting: Mutex<BTreeSet<(Instant, u64)>>,
}

/// A place in the queue, given up on drop.
struct Ticket<'a>(&'a Queue, (Instant, u64));

impl Queue {
    fn join(&self, due: Instant) -> Ticket<'_> {
        let place = (due, self.tickets.fetch_add(1, Relaxed));
        self.waiting.lock().insert(place);
        Ticket(self, place)
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        self.0.waiting.lock().remove(&self.1);
    }
}

/// One call on a core.
struct Thought {
    began: Instant,
    queue: Arc<Queue>,
    cancelled: CancellationToken,
}

impl Interrupt for Thought {
    fn must_hurry(&self) -> bool {
        let waiting = self.queue.waiting.lock();
        waiting.first().is_some_and(|&(due, _)| {
            let rounds = 1 + (waiting.len() as u32).div_ceil(self.queue.lanes);
            self.began.elapsed() >= due.saturating_duration_since(self.began) / rounds
        })
    }

    fn is_cancelled(&self) -> bool {
        self.cancelled.is_cancelled()
    }
}

impl<G: Game> Thinker<G> {
    /// Gives each call `threads` cores.
    pub fn new(engine: Arc<dyn Engine<G>>, threads: usize) -> Self {
        let threads = threads.max(1);
        let lanes = (available_parallelism().map_or(1, usize::from) / threads).max(1);
        let queue =
            Queue { lanes: lanes as u32, tickets: AtomicU64::new(0), waiting: Mutex::default() };
        Self { engine, threads, cores: Arc::new(Semaphore::new(lanes)), queue: Arc::new(queue) }
    }

    /// Answers as a player does, with no gRPC in between.
    pub async fn answer(self, call: Call<G>) -> Result<Answer<G>, Fault> {
        match call.question {
            Question::Choose(situation) => {
                self.choose(situation, call.budget).await.map(Answer::Move)
            }
            question => Ok(question.fallback()),
        }
    }

    /// The engine's move.
    pub async fn choose(&self, situation: G::Situation, budget: Budget) -> Result<G::Move, Fault> {
        let engine = Arc::clone(&self.engine);
        self.think(budget, move |effort| engine.choose(&situation, effort)).await
    }

    /// Runs `job` on a core. Dropping the future stops the job, and a panic fails this call alone.
    pub async fn think<T: Send + 'static>(
        &self,
        budget: Budget,
        job: impl FnOnce(&Effort<'_>) -> T + Send + 'static,
    ) -> Result<T, Fault> {
        let started = Instant::now();
        let ticket = self.queue.join(started + budget.time.min(FOREVER));
        let core = Arc::clone(&self.cores).acquire_owned().await;
        drop(ticket);

        let cancelled = CancellationToken::new();
        let _cancel_on_drop = cancelled.clone().drop_guard();
        let thought = Thought { began: Instant::now(), queue: Arc::clone(&self.queue), cancelled };
        let threads = self.threads;
        let thinking = tokio::task::spawn_blocking(move || {
            let _core = core;
            job(&Effort { budget, threads, started, interrupt: Some(&thought) })
        });
        thinking
            .await
            .map_err(|panic| Fault::Failed(printable(&format!("the engine crashed: {panic}"))))
    }
}

#[cfg(test)]
mod tests {
    use tokio::sync::mpsc;
    use tokio::task::JoinSet;
    use turnwire_parcheesi::{Board, Color, Dice, Parcheesi, Situation, Turn};

    use super::*;

    const HOUR: Duration = Duration::from_secs(3600);

    fn rolled(face: u8) -> Situation {
        Situation::new(Board::OPENING, Color::Green, Dice::new(&[face]).unwrap())
    }

    /// One lane, whose engine panics on a 6, and otherwise reports that it began and thinks for as
    /// long as it may.
    fn thinker() -> (Thinker<Parcheesi>, mpsc::UnboundedReceiver<()>) {
        let (began, has_begun) = mpsc::unbounded_channel();
        let engine = move |situation: &Situation, effort: &Effort<'_>| {
            assert_ne!(situation.dice.faces(), [6], "a poisoned position");
            began.send(()).unwrap();
            while !effort.is_spent(0) {
                std::thread::yield_now();
            }
            Turn::default()
        };
        (Thinker::new(Arc::new(engine), usize::MAX), has_begun)
    }

    #[tokio::test]
    async fn a_panic_costs_that_call_only() {
        let (thinker, _has_begun) = thinker();
        let fault = thinker.choose(rolled(6), Budget::of(HOUR)).await.unwrap_err();
        assert!(fault.to_string().contains("a poisoned position"), "{fault}");
        assert_eq!(
            thinker.choose(rolled(1), Budget::of(Duration::ZERO)).await,
            Ok(Turn::default())
        );
    }

    #[tokio::test]
    async fn a_cancelled_call_frees_its_core() {
        let (thinker, mut has_begun) = thinker();
        tokio::select! {
            _ = thinker.choose(rolled(1), Budget::of(HOUR)) => unreachable!(),
            _ = has_begun.recv() => {}
        }
        assert!(thinker.cores.acquire().await.is_ok());
    }

    #[tokio::test]
    async fn a_long_think_gives_way_to_calls_that_wait() {
        let (thinker, mut has_begun) = thinker();
        let mut calls = JoinSet::new();
        for time in [HOUR, Duration::from_millis(5), Duration::from_millis(5)] {
            let thinker = thinker.clone();
            calls.spawn(async move { thinker.choose(rolled(1), Budget::of(time)).await });
            has_begun.recv().await;
        }
        assert_eq!(calls.join_all().await, vec![Ok(Turn::default()); 3]);
    }
}
