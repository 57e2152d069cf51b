use std::time::{Duration, Instant};

use crate::Game;

/// Chooses moves. An engine blocks while it thinks, and keeps nothing between calls.
pub trait Engine<G: Game>: Send + Sync {
    /// A legal move for `situation`, however little `limits` allows.
    fn choose(&self, situation: &G::Situation, limits: &SearchLimits<'_>) -> G::Move;

    /// Each seat's chance of winning after the legal move `chosen`, if this engine can tell.
    fn chances(
        &self,
        _: &G::Situation,
        _chosen: &G::Move,
        _: &SearchLimits<'_>,
    ) -> Option<Vec<f32>> {
        None
    }
}

impl<G: Game, F> Engine<G> for F
where
    F: Fn(&G::Situation, &SearchLimits<'_>) -> G::Move + Send + Sync,
{
    fn choose(&self, situation: &G::Situation, limits: &SearchLimits<'_>) -> G::Move {
        self(situation, limits)
    }
}

/// How much thought a move may get. Whichever limit comes first ends it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// The time to think.
    pub time: Duration,
    /// The number of positions to search, which unlike time gives the same move on every run.
    pub nodes: Option<u64>,
    /// Seeds the engine's random choices.
    pub seed: u64,
}

impl Budget {
    /// A budget of time alone.
    pub fn of(time: Duration) -> Self {
        Self { time, nodes: None, seed: 0 }
    }
}

/// How the host of an engine ends a think early.
pub trait Interrupt: Sync {
    /// Other calls need the thread: answer with the best move so far.
    fn should_answer_now(&self) -> bool;
    /// Nobody waits for the answer any more.
    fn is_cancelled(&self) -> bool;
}

/// A budget that is being spent.
#[derive(Clone, Copy)]
pub struct SearchLimits<'a> {
    /// The limits.
    pub budget: Budget,
    /// How many cores the engine may use.
    pub threads: usize,
    /// When the time began to run.
    pub started: Instant,
    /// The host's say, if there is a host.
    pub interrupt: Option<&'a dyn Interrupt>,
}

impl SearchLimits<'_> {
    /// Starts to spend `budget` now, on one thread.
    pub fn new(budget: Budget) -> Self {
        Self { budget, threads: 1, started: Instant::now(), interrupt: None }
    }

    /// Whether an engine that has searched `nodes` positions should answer now.
    pub fn should_stop(&self, nodes: u64) -> bool {
        self.budget.nodes.is_some_and(|limit| nodes >= limit)
            || self.started.elapsed() >= self.budget.time
            || self.interrupt.is_some_and(|host| host.is_cancelled() || host.should_answer_now())
    }

    /// Whether even an engine that owes an exact answer should give up.
    pub fn is_cancelled(&self) -> bool {
        self.interrupt.is_some_and(Interrupt::is_cancelled)
    }
}
