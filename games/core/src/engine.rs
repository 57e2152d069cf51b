//! What chooses moves, and the limits on its search.

use std::any::Any;
use std::time::{Duration, Instant};

use crate::{Comment, Game, Line};

/// Chooses moves. An engine blocks its thread while it searches, and keeps nothing between calls.
pub trait Engine<G: Game>: Any + Send + Sync {
    /// A legal move for `situation`, however tight the `limits` are.
    fn choose(&self, situation: &G::Situation, limits: &SearchLimits<'_>) -> G::Move;

    /// The same, with what the engine has to say about its move. Only a user's own code can fail.
    fn choose_with_comment(
        &self,
        situation: &G::Situation,
        limits: &SearchLimits<'_>,
    ) -> Result<(G::Move, Comment), StrategyError> {
        Ok((self.choose(situation, limits), Comment::default()))
    }

    /// Each seat's chance of winning after the legal move `chosen`, if this engine can tell.
    fn chances(
        &self,
        _: &G::Situation,
        _chosen: &G::Move,
        _: &SearchLimits<'_>,
    ) -> Option<Vec<f32>> {
        None
    }

    /// The `count` best moves, the best first. There is none if this engine cannot rank moves.
    fn lines(&self, _: &G::Situation, _count: usize, _: &SearchLimits<'_>) -> Vec<Line<G>> {
        Vec::new()
    }
}

/// Why a user's strategy has no move, in its own words.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct StrategyError(pub String);

impl<G: Game> dyn Engine<G> {
    /// This engine as its own type `E`, if that is its type.
    pub fn downcast<E: Engine<G>>(&self) -> Option<&E> {
        let engine: &dyn Any = self;
        engine.downcast_ref()
    }
}

impl<G: Game, F> Engine<G> for F
where
    F: Fn(&G::Situation, &SearchLimits<'_>) -> G::Move + Send + Sync + 'static,
{
    fn choose(&self, situation: &G::Situation, limits: &SearchLimits<'_>) -> G::Move {
        self(situation, limits)
    }
}

/// How much work a move may take. The search ends at whichever limit it reaches first.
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

    /// A budget of nodes alone.
    pub fn of_nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::of(Duration::MAX) }
    }
}

/// Lets whoever runs an engine stop its search early.
pub trait Interrupt: Sync {
    /// Whether other requests need the core, so that the best move so far must do.
    fn should_answer_now(&self) -> bool;
    /// Whether nobody waits for the answer any more.
    fn is_cancelled(&self) -> bool;
    /// Lets other requests go first, for a search that should have stopped and cannot. It may block.
    fn give_way(&self);
}

/// All that tells a running search when to stop.
#[derive(Clone, Copy)]
pub struct SearchLimits<'a> {
    /// The time and the nodes that it may use.
    pub budget: Budget,
    /// How many cores the engine may use.
    pub threads: usize,
    /// When the time began to run.
    pub started: Instant,
    /// What may stop the search before its budget is used up.
    pub interrupt: Option<&'a dyn Interrupt>,
}

impl SearchLimits<'_> {
    /// The limits of a search that starts now, on one thread.
    pub fn new(budget: Budget) -> Self {
        Self { budget, threads: 1, started: Instant::now(), interrupt: None }
    }

    /// Whether an engine that has searched `nodes` positions should answer now.
    pub fn should_stop(&self, nodes: u64) -> bool {
        let has_used_nodes = self.budget.nodes.is_some_and(|limit| nodes >= limit);
        if has_used_nodes || self.started.elapsed() >= self.budget.time {
            return true;
        }
        self.interrupt
            .is_some_and(|interrupt| interrupt.is_cancelled() || interrupt.should_answer_now())
    }

    /// For an engine that must finish whatever its budget says, and calls this often. It returns
    /// whether the answer is still wanted, and may first wait for a core.
    pub fn may_overrun(&self) -> bool {
        let Some(interrupt) = self.interrupt else { return true };
        if self.should_stop(0) {
            interrupt.give_way();
        }
        !interrupt.is_cancelled()
    }

    /// Whether the answer is no longer wanted. Even an engine that ignores its budget stops then.
    pub fn is_cancelled(&self) -> bool {
        self.interrupt.is_some_and(Interrupt::is_cancelled)
    }
}
