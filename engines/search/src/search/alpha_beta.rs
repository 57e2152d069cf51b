//! The search below the root: principal variation search, with pruning and reductions.
//!
//! `ply` counts the moves made since the root, and `depth` the moves still to be searched. At depth
//! 0 and below, a quiescence search plays only noisy moves and defences.
//!
//! No move is pruned until one is known not to lose, and no pruning returns a proved score. So a
//! proved win or loss is true, except for repetitions, which the transposition table ignores.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;
use turnwire_core::SearchLimits;

use super::correction::Corrections;
use super::history::History;
use super::move_picker::{MovePicker, ScoredMove, Stage};
use super::transposition_table::{Bound, Entry, TranspositionTable};
use super::window::Window;
use crate::evaluator::Evaluator;
use crate::moves::can_leave_opponent_stuck;
use crate::node::{MAX_MOVES, NO_MOVE};
use crate::score::{MAX_EVALUATION, WIN, is_proved_loss};
use crate::{Instructions, Node, PackedMove, Score, Tuning};

/// No line is searched further from the root than this.
const MAX_PLY: usize = 120;
/// The clock is read once in this many nodes, since that is slow.
const NODES_PER_CLOCK_READING: u64 = 256;
/// The first iteration may visit this many nodes even with no time at all: about a millisecond.
const FIRST_ITERATION_NODES: u64 = 4096;
/// Nothing is pruned at a greater depth than this, where an evaluation predicts too little.
const MAX_PRUNING_DEPTH: i32 = 6;

/// The search has reached a limit, or was told to stop.
pub(super) struct Stopped;

/// What the threads of one search have in common.
#[derive(Clone, Copy)]
pub(super) struct SharedState<'a> {
    pub tuning: Tuning,
    pub limits: &'a SearchLimits<'a>,
    /// Set when the main thread has finished.
    pub stop: &'a AtomicBool,
    pub table: TranspositionTable<'a>,
    /// The sorted keys of the game's earlier positions. Repeating one is a draw.
    pub seen_keys: &'a [u64],
    /// Mixed into the table's keys, since the score of a draw depends on which side searches.
    pub key_salt: u64,
}

impl SharedState<'_> {
    /// The key under which the transposition table stores `node`.
    #[inline(always)]
    pub fn table_key(&self, node: &impl Node) -> u64 {
        node.key() ^ self.key_salt
    }
}

/// What one thread learns as it searches, and does not share.
#[derive(Default)]
pub(super) struct ThreadTables {
    history: History,
    corrections: Corrections,
}

/// What is known about a position before its moves are searched.
#[derive(Clone, Copy)]
struct Frame {
    depth: i32,
    ply: usize,
    window: Window,
    /// The network's score, corrected. It is `None` exactly when the side to move is threatened.
    evaluation: Option<Score>,
    /// The best move according to the transposition table, or [`NO_MOVE`].
    table_move: PackedMove,
}

/// The outcome of searching a position's moves.
struct Best {
    score: Score,
    /// The move with that score, if the score is above alpha.
    packed: Option<PackedMove>,
}

/// One thread's search of the tree.
pub(super) struct AlphaBeta<'a, N: Node> {
    pub shared: SharedState<'a>,
    /// How many positions this thread has visited.
    pub nodes: u64,
    /// The depth at the root in the current iteration.
    pub iteration_depth: i32,
    /// Turns off all pruning, reductions and evaluation, in order to prove a win or a loss.
    pub is_exhaustive: bool,
    node_limit: u64,
    instructions: Instructions,
    evaluator: Evaluator<'a, N>,
    history: &'a mut History,
    corrections: &'a mut Corrections,
    /// The keys of the positions on the line that is being searched, by ply.
    line_keys: [u64; MAX_PLY + 1],
}

impl<'a, N: Node> AlphaBeta<'a, N> {
    pub fn new(
        shared: SharedState<'a>,
        instructions: Instructions,
        evaluator: Evaluator<'a, N>,
        tables: &'a mut ThreadTables,
    ) -> Self {
        Self {
            shared,
            nodes: 0,
            iteration_depth: 0,
            is_exhaustive: false,
            instructions,
            node_limit: shared.limits.budget.nodes.unwrap_or(u64::MAX),
            evaluator,
            history: &mut tables.history,
            corrections: &mut tables.corrections,
            line_keys: [0; MAX_PLY + 1],
        }
    }

    /// Searches `child` to `depth`. The `ply`, the `window` and the result are its parent's.
    #[inline(always)]
    pub fn search_child(
        &mut self,
        child: &N,
        depth: i32,
        ply: usize,
        window: Window,
    ) -> Result<Score, Stopped> {
        let score = self.search(child, depth, ply + 1, window.negated())?;
        Ok(-score)
    }

    /// Like [`Self::search_child`], for a child that is expected not to beat alpha.
    ///
    /// This is principal variation search. Cheap searches with a null window come first, and the
    /// full search is made only if they show that the child does beat alpha.
    #[inline(always)]
    pub fn search_late_child(
        &mut self,
        child: &N,
        depth: i32,
        reduction: i32,
        ply: usize,
        window: Window,
    ) -> Result<Score, Stopped> {
        if reduction > 0 {
            let score = self.search_child(child, depth - reduction, ply, window.null())?;
            if score <= window.alpha {
                return Ok(score);
            }
        }
        let score = self.search_child(child, depth, ply, window.null())?;
        if score <= window.alpha || score >= window.beta {
            return Ok(score);
        }
        self.search_child(child, depth, ply, window)
    }

    /// The score of `node` for its side to move.
    ///
    /// A recursive call cannot be inlined, so each one must choose its vector instructions again.
    #[inline(never)]
    fn search(
        &mut self,
        node: &N,
        depth: i32,
        ply: usize,
        window: Window,
    ) -> Result<Score, Stopped> {
        self.instructions.run_up_to_avx2(
            #[inline(always)]
            || self.visit(node, depth, ply, window),
        )
    }

    /// Tries each technique that can score a position without a move, and then searches its moves.
    #[inline(always)]
    fn visit(
        &mut self,
        node: &N,
        depth: i32,
        ply: usize,
        window: Window,
    ) -> Result<Score, Stopped> {
        self.nodes += 1;
        let is_check_due =
            self.nodes.is_multiple_of(NODES_PER_CLOCK_READING) || self.nodes >= self.node_limit;
        if is_check_due && self.must_stop() {
            return Err(Stopped);
        }

        // 1. Draw by repetition.
        if N::CAN_REPEAT {
            let key = node.key();
            if self.is_repetition(key, ply) {
                return Ok(self.draw_score(ply));
            }
            self.line_keys[ply] = key;
        }

        // 2. Immediate win.
        let fastest_win = WIN - ply as Score - 1;
        if node.wins_at_once() {
            return Ok(fastest_win);
        }

        // 3. Mate distance pruning: a win from here would be no faster than one that is known.
        if window.alpha >= fastest_win {
            return Ok(window.alpha);
        }

        // An exhaustive search skips steps 4 to 7, and counts every undecided position as level.
        let mut frame = Frame { depth, ply, window, evaluation: None, table_move: NO_MOVE };
        if self.is_exhaustive {
            if depth <= 0 {
                let wins = node.may_leave_opponent_stuck() && can_leave_opponent_stuck(node);
                return Ok(if wins { fastest_win } else { 0 });
            }
            frame.evaluation = if node.is_threatened() { None } else { Some(0) };
            return self.expand(node, frame);
        }

        // 4. Transposition table cutoff, except on the principal variation.
        if (depth > 0 || self.shared.tuning.caches_quiescence)
            && let Some(entry) = self.shared.table.probe(self.shared.table_key(node), ply)
        {
            if !window.is_principal() && entry.depth >= depth && entry.is_conclusive(window) {
                return Ok(entry.score);
            }
            // That move may be a quiet one, which the quiescence search does not play.
            if depth > 0 {
                frame.table_move = entry.best_move;
            }
        }

        // 5. Static evaluation. A threatened position gets none: its defences must be searched.
        if ply >= MAX_PLY || !node.is_threatened() {
            let evaluation = self.evaluate(node);
            if ply >= MAX_PLY {
                return Ok(evaluation);
            }

            // 6. Stand pat: the quiescence search ends at its depth limit, or at a cutoff.
            let is_at_depth_limit = depth <= -self.shared.tuning.quiescence_plies;
            if is_at_depth_limit || (depth <= 0 && evaluation >= window.beta) {
                return Ok(evaluation);
            }

            // 7. Reverse futility pruning.
            if self.is_far_above_beta(evaluation, depth, window) {
                return Ok(i32::midpoint(evaluation, window.beta));
            }
            frame.evaluation = Some(evaluation);
        }

        self.expand(node, frame)
    }

    /// The network's score for `node`, corrected if this game does that.
    #[inline(always)]
    fn evaluate(&mut self, node: &N) -> Score {
        let evaluation = self.evaluator.evaluate(node);
        match self.shared.tuning.correction_percent {
            0 => evaluation,
            percent => self.corrections.apply(node, evaluation, percent),
        }
    }

    /// Searches the moves of `node`, and stores the result in the transposition table.
    ///
    /// This is not inlined into [`Self::search`], so that a leaf does not pay for its large stack
    /// frame.
    #[inline(never)]
    fn expand(&mut self, node: &N, frame: Frame) -> Result<Score, Stopped> {
        self.instructions.run_up_to_avx2(
            #[inline(always)]
            || {
                let best = self.search_moves(node, &frame)?;
                let min_depth = if self.shared.tuning.caches_quiescence { 0 } else { 1 };
                if frame.depth >= min_depth && !self.is_exhaustive {
                    self.store(node, &frame, &best);
                }
                Ok(best.score)
            },
        )
    }

    /// Searches the moves of `node` from the most promising on, until one causes a cutoff.
    #[inline(always)]
    fn search_moves(&mut self, node: &N, frame: &Frame) -> Result<Best, Stopped> {
        let Frame { depth, ply, mut window, evaluation, table_move } = *frame;
        let is_threatened = evaluation.is_none();
        let child_depth = self.child_depth(frame);
        let move_limit = self.move_limit(frame);
        let may_reduce = child_depth > 1 && !self.is_exhaustive;

        // A move that is not generated lets the opponent win two plies from here.
        let mut best = Best { score: -WIN + ply as Score + 2, packed: None };
        // In the quiescence search, the side to move may keep its evaluation instead of moving.
        let stand_pat = if depth <= 0 { evaluation } else { None };
        if let Some(score) = stand_pat {
            best.score = score;
            window.alpha = window.alpha.max(score);
        }

        let mut picker = MovePicker::new(node, is_threatened, table_move);
        let history_keys = node.history_keys();
        // The table's move may be searched in addition to the generated ones.
        let mut searched = ArrayVec::<PackedMove, { MAX_MOVES + 1 }>::new();
        loop {
            // 8. Late move pruning and futility pruning: past the limit, quiet moves are skipped.
            let avoids_loss = !is_proved_loss(best.score);
            let skips_quiet_moves = avoids_loss && searched.len() as i32 >= move_limit;
            let last_stage = if skips_quiet_moves { Stage::Tactical } else { Stage::Quiet };

            // 9. Move ordering.
            let next_move = picker.next(
                node,
                last_stage,
                #[inline(always)]
                |stage, moves| self.score_moves(node, stage, moves),
            );
            let Some(packed) = next_move else { break };

            // 10. Policy pruning: a quiet move that looks far worse than the first is skipped, and
            // so are those after it.
            let may_skip = avoids_loss && picker.stage == Stage::Quiet;
            if may_skip && picker.gap() > self.max_gap(frame, window.alpha) {
                break;
            }

            // 11. Late move reductions.
            let reduction = if may_reduce && may_skip {
                let history = self.history.score(node.side(), history_keys(packed));
                self.late_move_reduction(frame, child_depth, searched.len(), history)
            } else {
                0
            };

            // 12. Principal variation search.
            let child = node.after(packed);
            let score = if searched.is_empty() {
                self.search_child(&child, child_depth, ply, window)?
            } else {
                self.search_late_child(&child, child_depth, reduction, ply, window)?
            };
            searched.push(packed);
            best.score = best.score.max(score);
            if score > window.alpha {
                window.alpha = score;
                best.packed = Some(packed);
            }

            // 13. Beta cutoff, from which the history heuristic learns.
            if score >= window.beta {
                if depth > 0 && !is_threatened && !self.is_exhaustive {
                    self.history.record_cutoff(node, &searched, depth);
                }
                break;
            }
        }

        // A side with no move has already lost.
        if searched.is_empty() && stand_pat.is_none() && node.is_stuck() {
            best.score = -WIN + ply as Score;
        }
        Ok(best)
    }

    /// Scores the `moves` of one stage by the history heuristic, and quiet ones by the policy too.
    #[inline(always)]
    fn score_moves(&mut self, node: &N, stage: Stage, moves: &mut [ScoredMove]) {
        let history_keys = node.history_keys();
        let history_of = |packed| self.history.score(node.side(), history_keys(packed));
        let uses_policy = stage == Stage::Quiet && !self.is_exhaustive;
        let Some(tuning) = self.shared.tuning.policy.filter(|_| uses_policy) else {
            for scored in moves {
                scored.set_score(history_of(scored.packed()));
            }
            return;
        };

        self.evaluator.run_policy(node, moves.iter().map(|scored| scored.packed()));
        let policy_keys = node.policy_keys();
        for scored in moves {
            let policy = self.evaluator.policy_score(policy_keys(scored.packed()));
            scored.set_score(tuning.move_score(policy, history_of(scored.packed())));
        }
    }

    /// Whether the search has used up its time or its nodes, or was cancelled.
    pub fn has_reached_limit(&self) -> bool {
        self.shared.limits.should_stop(self.nodes)
    }

    #[cold]
    fn must_stop(&self) -> bool {
        let may_stop = self.iteration_depth > 1 || self.nodes > FIRST_ITERATION_NODES;
        may_stop && (self.shared.stop.load(Relaxed) || self.has_reached_limit())
    }

    /// Whether the position with `key` occurred earlier on this line, or earlier in the game.
    #[inline(always)]
    fn is_repetition(&self, key: u64, ply: usize) -> bool {
        self.line_keys[..ply].contains(&key) || self.shared.seen_keys.binary_search(&key).is_ok()
    }

    /// A draw counts against the side to move at the root, and in favour of its opponent.
    #[inline(always)]
    fn draw_score(&self, ply: usize) -> Score {
        let contempt = self.shared.tuning.contempt;
        if ply.is_multiple_of(2) { -contempt } else { contempt }
    }

    /// Whether `evaluation` is so high that a search would very likely end in a cutoff.
    #[inline(always)]
    fn is_far_above_beta(&self, evaluation: Score, depth: i32, window: Window) -> bool {
        let margin = self.shared.tuning.reverse_futility_margin * depth;
        // An evaluation cannot show that a position escapes a proved loss.
        let is_beta_an_evaluation = window.beta >= -MAX_EVALUATION;
        (1..=MAX_PRUNING_DEPTH).contains(&depth)
            && evaluation - margin >= window.beta
            && !window.is_principal()
            && is_beta_an_evaluation
    }

    /// The depth to which a position's children are searched.
    ///
    /// Threat extension: a defence costs no depth, until the line is twice as long as the
    /// iteration's depth.
    #[inline(always)]
    fn child_depth(&self, frame: &Frame) -> i32 {
        let is_extended = !self.is_exhaustive
            && frame.evaluation.is_none()
            && frame.depth > 0
            && (frame.ply as i32) < 2 * self.iteration_depth;
        if is_extended { frame.depth } else { frame.depth - 1 }
    }

    /// After how many moves a position skips its remaining quiet moves.
    #[inline(always)]
    fn move_limit(&self, frame: &Frame) -> i32 {
        let Frame { depth, window, evaluation, .. } = *frame;
        match evaluation {
            // The quiescence search plays no quiet moves.
            Some(_) if depth <= 0 => 0,
            Some(evaluation) if self.may_prune(frame) => {
                self.shared.tuning.pruning.move_limit(depth, evaluation, window.alpha)
            }
            _ => i32::MAX,
        }
    }

    /// How far a quiet move's score may be below the highest, before the move is skipped.
    #[inline(always)]
    fn max_gap(&self, frame: &Frame, alpha: Score) -> Score {
        match (self.shared.tuning.policy, frame.evaluation) {
            (Some(tuning), Some(evaluation)) if self.may_prune(frame) => {
                tuning.max_gap(frame.depth, alpha - evaluation)
            }
            _ => Score::MAX,
        }
    }

    /// Whether a position may skip quiet moves. Only a policy orders them well enough for that on
    /// the principal variation.
    #[inline(always)]
    fn may_prune(&self, frame: &Frame) -> bool {
        let is_order_trusted = self.shared.tuning.policy.is_some() || !frame.window.is_principal();
        frame.depth <= MAX_PRUNING_DEPTH && is_order_trusted && !self.is_exhaustive
    }

    /// By how many plies a quiet move's search is reduced. At least one ply always remains.
    #[inline(always)]
    fn late_move_reduction(
        &self,
        frame: &Frame,
        child_depth: i32,
        earlier_moves: usize,
        history: Score,
    ) -> i32 {
        let mut plies = self.shared.tuning.reduction.plies(frame.depth, earlier_moves, history);
        if frame.window.is_principal() {
            plies -= 1;
        }
        plies.clamp(0, child_depth - 1)
    }

    /// Stores the outcome of a search in the transposition table and the correction history.
    #[inline(always)]
    fn store(&mut self, node: &N, frame: &Frame, best: &Best) {
        let bound = if best.score >= frame.window.beta {
            Bound::Lower
        } else if best.packed.is_some() {
            Bound::Exact
        } else {
            Bound::Upper
        };
        let best_move = best.packed.unwrap_or(frame.table_move);
        let entry = Entry { best_move, score: best.score, depth: frame.depth, bound };
        self.shared.table.store(self.shared.table_key(node), frame.ply, entry);

        if let Some(evaluation) = frame.evaluation
            && self.shared.tuning.correction_percent != 0
        {
            // A bound on the wrong side of the evaluation does not show that to be wrong.
            let error = best.score - evaluation;
            let is_informative = match bound {
                Bound::Lower => error > 0,
                Bound::Upper => error < 0,
                Bound::Exact => true,
            };
            if is_informative {
                self.corrections.record(node, error, frame.depth);
            }
        }
    }
}
