//! The search's front: what it is asked, what it finds, and its threads.

mod ordering;
mod root;
mod transpositions;
mod tree;
mod tuning;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use parking_lot::Mutex;
pub use tuning::{Pruning, Reduction, Tuning};
use turnwire_core::{SearchLimits, derive_seed};

use self::ordering::{History, NO_STEP};
use self::transpositions::Transpositions;
use self::tree::{Shared, Tree};
use crate::evaluation::{Evaluator, with_kernel};
use crate::{Instructions, Node, Score, Step, Weights};

const DEEPEST: i32 = 60;
/// About how many positions a millisecond of search leaves in the table.
const FINDINGS_PER_MILLISECOND: u64 = 2048;

/// What to choose between.
#[derive(Clone, Copy, Debug)]
pub struct Root<'a, N> {
    /// The position that each choice leads to, with the opponent to move.
    pub choices: &'a [N],
    /// The positions that would be a draw.
    pub seen: &'a [N],
    /// How many of the best choices need a true score, from 1.
    pub lines: usize,
    /// The most plies to look ahead.
    pub deepest: i32,
    /// Whether to answer as soon as every choice but one is known to lose.
    pub is_hasty: bool,
}

impl<'a, N> Root<'a, N> {
    /// Asks for the best of `choices` alone.
    pub fn of(choices: &'a [N]) -> Self {
        Self { choices, seen: &[], lines: 1, deepest: DEEPEST, is_hasty: true }
    }
}

/// What a search found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    /// Every choice, the best first. Past [`Root::lines`], a score is only an upper bound.
    pub lines: Vec<Line>,
    /// The last depth that was finished.
    pub depth: i32,
    /// The positions that the first thread visited.
    pub nodes: u64,
}

/// A choice, and what comes of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// Its place in [`Root::choices`].
    pub choice: usize,
    /// Its score for whoever chooses.
    pub score: Score,
    /// The moves that are expected to follow it.
    pub steps: Vec<Step>,
}

/// What a search leaves that makes the next one faster.
#[derive(Default)]
pub(crate) struct Memory {
    transpositions: Vec<AtomicU64>,
    history: History,
}

/// Searches one game, for any number of callers at once.
pub struct Searcher<N> {
    /// The evaluation.
    pub weights: Weights<N>,
    /// How selective to be.
    pub(crate) tuning: Tuning,
    /// What to run on.
    pub instructions: Instructions,
    /// One for each of the most timed searches that have run at once.
    memories: Mutex<Vec<Memory>>,
}

impl<N: Node> Searcher<N> {
    /// A searcher with its game's tuning, on the best instructions that this processor has.
    pub fn new(weights: Weights<N>) -> Self {
        let instructions = Instructions::detect();
        Self { weights, tuning: N::TUNING, instructions, memories: Mutex::default() }
    }

    /// Ranks the choices within `limits`, looking a ply ahead however little that is.
    ///
    /// A search by nodes starts afresh and on one thread, so it is the same on every run.
    pub fn search(&self, root: &Root<'_, N>, limits: &SearchLimits<'_>) -> Found {
        if let Some(nodes) = limits.budget.nodes {
            let limits = SearchLimits { threads: 1, ..*limits };
            return self.search_in(&mut Memory::default(), nodes.min(room(&limits)), root, &limits);
        }
        let mut memory = self.memories.lock().pop().unwrap_or_default();
        let found = self.search_in(&mut memory, room(limits), root, limits);
        self.memories.lock().push(memory);
        found
    }

    /// The network's score for each position, with no search.
    pub(crate) fn evaluate(&self, nodes: &[N]) -> Vec<Score> {
        let mut evaluator = Evaluator::new(&self.weights);
        with_kernel!(self.instructions, kernel => {
            nodes.iter().map(|node| evaluator.evaluate(kernel, node)).collect()
        })
    }

    /// Extra threads search the same tree, and help only through the table that they share.
    pub(crate) fn search_in(
        &self,
        memory: &mut Memory,
        room: u64,
        root: &Root<'_, N>,
        limits: &SearchLimits<'_>,
    ) -> Found {
        let mut seen: Vec<u64> = root.seen.iter().map(N::key).collect();
        seen.sort_unstable();
        let chooser = root.choices.first().map_or(0, N::side) as u64;
        let shared = Shared {
            tuning: self.tuning,
            limits,
            stop: &AtomicBool::new(false),
            transpositions: Transpositions::within(&mut memory.transpositions, room),
            seen: &seen,
            salt: if self.tuning.contempt == 0 { 0 } else { derive_seed(0, chooser) },
        };
        let deepen = |history: &mut History, first_depth| {
            let evaluator = Evaluator::new(&self.weights);
            with_kernel!(self.instructions, kernel => {
                Tree::new(shared, kernel, evaluator, history).deepen(root, first_depth)
            })
        };
        let mut found = std::thread::scope(|scope| {
            for helper in 1..limits.threads as i32 {
                scope.spawn(move || deepen(&mut History::default(), 2 + helper % 2));
            }
            let found = deepen(&mut memory.history, 1);
            shared.stop.store(true, Relaxed);
            found
        });
        for line in found.lines.iter_mut().take(root.lines) {
            line.steps = expected(root.choices[line.choice], found.depth, &shared);
        }
        found
    }
}

/// The positions that a search is likely to store.
fn room(limits: &SearchLimits<'_>) -> u64 {
    let milliseconds = limits.budget.time.as_millis().try_into().unwrap_or(u64::MAX);
    FINDINGS_PER_MILLISECOND.saturating_mul(milliseconds)
}

/// The best moves that the table remembers, from `node` on, until the game would end.
fn expected<N: Node>(mut node: N, depth: i32, shared: &Shared<'_>) -> Vec<Step> {
    let (mut steps, mut keys) = (Vec::new(), shared.seen.to_vec());
    while (steps.len() as i32) < 2 * depth && !node.wins_at_once() && !keys.contains(&node.key()) {
        let finding = shared.transpositions.get(node.key() ^ shared.salt, 0);
        let step = finding.map_or(NO_STEP, |finding| finding.step);
        if step == NO_STEP || !node.allows(step) {
            break;
        }
        keys.push(node.key());
        steps.push(step);
        node = node.after(step);
    }
    steps
}
