//! Runs a search: sets up its tables, and starts and stops its threads.

use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use turnwire_core::{EngineError, EngineOptions, SearchLimits, derive_seed};

use super::alpha_beta::{AlphaBeta, SharedState, ThreadTables};
use super::deepening::IterativeDeepening;
use super::idle_tables::{IDLE_TABLES, Owner, SearchTables};
use super::root::{Root, SearchResult};
use super::transposition_table::TranspositionTable;
use crate::evaluator::Evaluator;
use crate::node::NO_MOVE;
use crate::{Instructions, Network, Node, PackedMove, Score, Tuning, set_margins};

/// About how many entries a millisecond of search stores in the transposition table.
const ENTRIES_PER_MILLISECOND: u64 = 2048;

/// Searches the positions of one game. Any number of callers may use it at once.
pub struct Searcher<N> {
    pub(crate) network: Arc<Network>,
    pub(crate) tuning: Tuning,
    instructions: Instructions,
    /// Marks the tables that its timed searches have finished with.
    owner: Owner,
    game: PhantomData<N>,
}

impl<N: Node> Searcher<N> {
    /// A searcher with its game's tuning, on the best instructions that this processor has.
    pub fn new(network: Arc<Network>) -> Self {
        Self {
            tuning: if network.has_policy() { N::TUNING } else { N::TUNING_WITHOUT_POLICY },
            network,
            instructions: Instructions::detect(),
            owner: Owner::unique(),
            game: PhantomData,
        }
    }

    /// A searcher whose weights `file` is part of the program.
    pub fn built_in(file: &[u8]) -> Self {
        Self::new(Network::built_in(N::ARCHITECTURE, file))
    }

    /// A searcher that differs from this one by `options`. It has tables of its own, so that no
    /// player of a match gains from what its opponent has searched.
    pub fn with_options(&self, options: &EngineOptions) -> Result<Self, EngineError> {
        let mut searcher = Self::new(self.network.with_options(options)?);
        set_margins(&mut searcher.tuning.adjustable(), &options.margins)
            .map_err(EngineError::cannot_load)?;
        Ok(searcher)
    }

    /// A new searcher with the same weights, which runs on `instructions`.
    pub(crate) fn with_instructions(&self, instructions: Instructions) -> Self {
        Self { instructions, ..Self::new(Arc::clone(&self.network)) }
    }

    /// Ranks the moves of `root` within `limits`. It looks one ply ahead even if there is no time.
    ///
    /// A search that is limited by nodes uses empty tables and one thread, so that its result is
    /// the same on every run.
    pub fn search(&self, root: &Root<'_, N>, limits: &SearchLimits<'_>) -> SearchResult {
        let table_entries = expected_entries(limits);
        if let Some(nodes) = limits.budget.nodes {
            let mut tables = SearchTables::default();
            let one_thread = SearchLimits { threads: 1, ..*limits };
            return self.search_with(&mut tables, nodes.min(table_entries), root, &one_thread);
        }

        let mut tables = IDLE_TABLES.take(self.owner).unwrap_or_default();
        let result = self.search_with(&mut tables, table_entries, root, limits);
        IDLE_TABLES.keep(self.owner, tables);
        result
    }

    /// The network's score for each position, with no search.
    #[cfg(feature = "testing")]
    pub(crate) fn evaluate(&self, nodes: &[N]) -> Vec<Score> {
        let mut evaluator = Evaluator::new(&self.network, self.instructions);
        nodes.iter().map(|node| evaluator.evaluate(node)).collect()
    }

    /// Searches with the caller's `tables`, and a transposition table of about `table_entries`.
    pub(crate) fn search_with(
        &self,
        tables: &mut SearchTables,
        table_entries: u64,
        root: &Root<'_, N>,
        limits: &SearchLimits<'_>,
    ) -> SearchResult {
        let mut seen_keys: Vec<u64> = root.seen.iter().map(N::key).collect();
        seen_keys.sort_unstable();
        let contempt = if root.has_contempt { self.tuning.contempt } else { 0 };
        let shared = SharedState {
            tuning: Tuning { contempt, ..self.tuning },
            limits,
            stop: &AtomicBool::new(false),
            table: TranspositionTable::new(&mut tables.transpositions, table_entries),
            seen_keys: &seen_keys,
            key_salt: key_salt(root, contempt),
        };

        let mut result = self.run_threads(shared, &mut tables.main_thread, root);
        for root_move in result.moves.iter_mut().take(root.exact_scores) {
            let child = root.children[root_move.index];
            root_move.principal_variation = principal_variation(child, result.depth, &shared);
        }
        result
    }

    /// Lazy SMP: every thread searches the same tree, and the result is the main thread's. The
    /// other threads help only by filling the transposition table.
    fn run_threads(
        &self,
        shared: SharedState<'_>,
        main_tables: &mut ThreadTables,
        root: &Root<'_, N>,
    ) -> SearchResult {
        let run_thread = |tables: &mut ThreadTables, first_depth| {
            let evaluator = Evaluator::new(&self.network, self.instructions);
            let alpha_beta = AlphaBeta::new(shared, self.instructions, evaluator, tables);
            IterativeDeepening::new(alpha_beta, root).run(first_depth)
        };
        std::thread::scope(|scope| {
            for thread in 1..shared.limits.threads as i32 {
                // Starting at different depths keeps the threads from all doing the same work.
                let first_depth = 2 + thread % 2;
                scope.spawn(move || run_thread(&mut ThreadTables::default(), first_depth));
            }
            let result = run_thread(main_tables, 1);
            shared.stop.store(true, Relaxed);
            result
        })
    }
}

/// With contempt, scores depend on which side searches. Each side then gets its own salt, so that
/// it does not read the other's entries in a reused transposition table.
fn key_salt<N: Node>(root: &Root<'_, N>, contempt: Score) -> u64 {
    if contempt == 0 {
        return 0;
    }
    let opponent = root.children.first().map_or(0, N::side);
    derive_seed(0, opponent as u64)
}

/// How many entries a search is likely to store in the time that it has.
fn expected_entries(limits: &SearchLimits<'_>) -> u64 {
    let milliseconds = limits.budget.time.as_millis().try_into().unwrap_or(u64::MAX);
    ENTRIES_PER_MILLISECOND.saturating_mul(milliseconds)
}

/// Follows the best moves in the transposition table from `node`, until the game would end or the
/// line is twice as long as `depth`.
fn principal_variation<N: Node>(
    mut node: N,
    depth: i32,
    shared: &SharedState<'_>,
) -> Vec<PackedMove> {
    let mut moves = Vec::new();
    let mut seen_keys = shared.seen_keys.to_vec();
    for _ in 0..2 * depth {
        if node.wins_at_once() || seen_keys.contains(&node.key()) {
            break;
        }
        let entry = shared.table.probe(shared.table_key(&node), 0);
        let best_move = entry.map_or(NO_MOVE, |entry| entry.best_move);
        if best_move == NO_MOVE || !node.is_legal(best_move) {
            break;
        }
        seen_keys.push(node.key());
        moves.push(best_move);
        node = node.after(best_move);
    }
    moves
}
