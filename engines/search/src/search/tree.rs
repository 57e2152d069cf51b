//! The search below the root: principal-variation search, made selective.
//!
//! No move is pruned until one is known not to lose, and no guess returns a proved score. So a
//! proved win or loss is true, but for repetitions, which the table does not record.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;
use turnwire_core::SearchLimits;

use super::ordering::{History, NO_STEP, Picker, Stage};
use super::transpositions::{Bound, Finding, Transpositions};
use crate::evaluation::{Evaluator, Kernel};
use crate::score::{PROVED, SUREST, WIN};
use crate::{Node, Score, Step, Tuning};

const LONGEST_LINE: usize = 120;
const NODES_BETWEEN_CLOCKS: u64 = 256;
/// Even with no time at all, the first iteration gets this many: about a millisecond.
const FIRST_PLY_NODES: u64 = 4096;
/// Margins are trusted only this near the horizon.
const MARGIN_DEPTH: i32 = 6;

/// The search must stop.
pub(super) struct Stopped;

pub(super) type SearchNode = Result<Score, Stopped>;

/// What the threads of one search have in common.
#[derive(Clone, Copy)]
pub(super) struct Shared<'a> {
    pub tuning: Tuning,
    pub limits: &'a SearchLimits<'a>,
    pub stop: &'a AtomicBool,
    pub transpositions: Transpositions<'a>,
    /// The sorted keys of the game's positions that would be a draw.
    pub seen: &'a [u64],
    /// Mixed into the table's keys, since what a draw is worth depends on who searches.
    pub salt: u64,
}

/// A position whose moves must be tried.
#[derive(Clone, Copy)]
struct Open {
    depth: i32,
    ply: usize,
    alpha: Score,
    beta: Score,
    /// `None` if the side to move is threatened.
    evaluation: Option<Score>,
    remembered: Step,
}

/// One thread's search.
pub(super) struct Tree<'a, N: Node, K: Kernel> {
    pub shared: Shared<'a>,
    pub nodes: u64,
    /// The depth of the iteration under way.
    pub horizon: i32,
    /// Nothing is pruned or reduced, as when a proof is looked for.
    pub is_exhaustive: bool,
    kernel: K,
    evaluator: Evaluator<'a, N>,
    history: &'a mut History,
    /// The positions of the line that is being searched, by ply.
    keys: [u64; LONGEST_LINE + 1],
}

impl<'a, N: Node, K: Kernel> Tree<'a, N, K> {
    pub fn new(
        shared: Shared<'a>,
        kernel: K,
        evaluator: Evaluator<'a, N>,
        history: &'a mut History,
    ) -> Self {
        Self {
            shared,
            nodes: 0,
            horizon: 0,
            is_exhaustive: false,
            kernel,
            evaluator,
            history,
            keys: [0; LONGEST_LINE + 1],
        }
    }

    /// A child's score for its parent at `ply`. Unless it is the first, it is expected to fail,
    /// which a null window and `reduction` plies less show sooner.
    #[inline(always)]
    pub fn child(
        &mut self,
        child: &N,
        (depth, reduction): (i32, Option<i32>),
        ply: usize,
        (alpha, beta): (Score, Score),
    ) -> SearchNode {
        if let Some(reduction) = reduction {
            if reduction > 0 {
                let score = -self.visit(child, depth - reduction, ply + 1, -alpha - 1, -alpha)?;
                if score <= alpha {
                    return Ok(score);
                }
            }
            let score = -self.visit(child, depth, ply + 1, -alpha - 1, -alpha)?;
            if score <= alpha || score >= beta {
                return Ok(score);
            }
        }
        Ok(-self.visit(child, depth, ply + 1, -beta, -alpha)?)
    }

    #[inline(never)]
    fn visit(&mut self, node: &N, depth: i32, ply: usize, alpha: Score, beta: Score) -> SearchNode {
        self.kernel.run(
            #[inline(always)]
            || self.judge(node, depth, ply, alpha, beta),
        )
    }

    /// All that can settle a position before a move is tried.
    #[inline(always)]
    fn judge(&mut self, node: &N, depth: i32, ply: usize, alpha: Score, beta: Score) -> SearchNode {
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_BETWEEN_CLOCKS) && self.must_stop() {
            return Err(Stopped);
        }
        let tuning = &self.shared.tuning;
        if N::REPEATS {
            let key = node.key();
            if self.keys[..ply].contains(&key) || self.shared.seen.binary_search(&key).is_ok() {
                return Ok(if ply.is_multiple_of(2) { -tuning.contempt } else { tuning.contempt });
            }
            self.keys[ply] = key;
        }
        let soonest_win = WIN - ply as Score - 1;
        if node.wins_at_once() {
            return Ok(soonest_win);
        }
        if alpha >= soonest_win {
            return Ok(alpha);
        }

        let mut open = Open { depth, ply, alpha, beta, evaluation: None, remembered: NO_STEP };
        if self.is_exhaustive {
            open.evaluation = (!node.is_threatened()).then_some(0);
            return if depth > 0 { self.expand(node, open) } else { Ok(0) };
        }

        // Shortcuts are kept off the principal variation.
        let is_principal = open.is_principal();
        if depth > 0
            && let Some(known) = self.shared.transpositions.get(node.key() ^ self.shared.salt, ply)
        {
            if !is_principal && known.depth >= depth && known.settles(alpha, beta) {
                return Ok(known.score);
            }
            open.remembered = known.step;
        }
        if ply >= LONGEST_LINE || !node.is_threatened() {
            let evaluation = self.evaluator.evaluate(self.kernel, node);
            if ply >= LONGEST_LINE
                || depth <= -tuning.noisy_plies
                || depth <= 0 && evaluation >= beta
            {
                return Ok(evaluation);
            }
            let has_surplus = evaluation - tuning.surplus_per_ply * depth >= beta;
            if (1..=MARGIN_DEPTH).contains(&depth)
                && has_surplus
                && !is_principal
                && beta >= -SUREST
            {
                return Ok(i32::midpoint(evaluation, beta));
            }
            open.evaluation = Some(evaluation);
        }
        self.expand(node, open)
    }

    #[cold]
    fn must_stop(&self) -> bool {
        let Shared { stop, limits, .. } = self.shared;
        (self.horizon > 1 || self.nodes > FIRST_PLY_NODES)
            && (stop.load(Relaxed) || limits.should_stop(self.nodes))
    }

    /// Apart from [`Self::visit`], so that a leaf does not pay for this one's stack.
    #[inline(never)]
    fn expand(&mut self, node: &N, open: Open) -> SearchNode {
        self.kernel.run(
            #[inline(always)]
            || {
                let (score, best) = self.try_moves(node, &open)?;
                if open.depth > 0 && !self.is_exhaustive {
                    let bound = match best {
                        _ if score >= open.beta => Bound::AtLeast,
                        Some(_) => Bound::Exact,
                        None => Bound::AtMost,
                    };
                    let finding = Finding {
                        step: best.unwrap_or(open.remembered),
                        score,
                        depth: open.depth,
                        bound,
                    };
                    self.shared.transpositions.put(
                        node.key() ^ self.shared.salt,
                        open.ply,
                        finding,
                    );
                }
                Ok(score)
            },
        )
    }

    /// The best score, and its move if that beats alpha.
    #[inline(always)]
    fn try_moves(&mut self, node: &N, open: &Open) -> Result<(Score, Option<Step>), Stopped> {
        let Open { depth, ply, mut alpha, beta, evaluation, remembered } = *open;
        let (threatened, standing) = (evaluation.is_none(), evaluation.filter(|_| depth <= 0));
        let (below, quota) = (self.depth_below(open), self.quota(open));
        let reduction = (below > 1 && !self.is_exhaustive).then_some(self.shared.tuning.reduction);
        // The moves that are not generated lose at once.
        let mut best_score = standing.unwrap_or(ply as Score + 2 - WIN);
        alpha = alpha.max(standing.unwrap_or(alpha));
        let (mut best, mut tried) = (None, ArrayVec::<Step, 257>::new());
        let (mut picker, motifs) = (Picker::new(node, threatened, remembered), node.motifs());
        loop {
            let holds = best_score > -PROVED;
            let last =
                if holds && tried.len() as i32 >= quota { Stage::Urgent } else { Stage::Quiet };
            let Some(step) = picker.next(
                node,
                last,
                #[inline(always)]
                |step| self.history.of(node.side(), motifs(step)),
            ) else {
                break;
            };
            let plies = match reduction {
                Some(reduction) if holds && picker.stage == Stage::Quiet => {
                    let history = self.history.of(node.side(), motifs(step));
                    let plies = reduction.plies(depth, tried.len(), history);
                    (plies - i32::from(open.is_principal())).clamp(0, below - 1)
                }
                _ => 0,
            };
            let late = (!tried.is_empty()).then_some(plies);
            let score = self.child(&node.after(step), (below, late), ply, (alpha, beta))?;
            tried.push(step);
            best_score = best_score.max(score);
            if score > alpha {
                (alpha, best) = (score, Some(step));
            }
            if score >= beta {
                if depth > 0 && !threatened && !self.is_exhaustive {
                    self.history.learn(node, &tried, depth);
                }
                break;
            }
        }
        let is_stuck = tried.is_empty() && standing.is_none() && node.is_stuck();
        Ok((if is_stuck { ply as Score - WIN } else { best_score }, best))
    }

    /// A forced defence is free, until a run of them has doubled the length of the line.
    #[inline(always)]
    fn depth_below(&self, &Open { depth, ply, evaluation, .. }: &Open) -> i32 {
        let is_free = !self.is_exhaustive
            && evaluation.is_none()
            && depth > 0
            && (ply as i32) < 2 * self.horizon;
        depth - i32::from(!is_free)
    }

    /// After how many moves no quiet one is tried.
    #[inline(always)]
    fn quota(&self, open: &Open) -> i32 {
        let Open { depth, alpha, evaluation, .. } = *open;
        let is_selective = depth <= MARGIN_DEPTH && !open.is_principal() && !self.is_exhaustive;
        match (evaluation, is_selective.then_some(self.shared.tuning.pruning)) {
            (Some(_), _) if depth <= 0 => 0,
            (Some(evaluation), Some(pruning))
                if evaluation + pruning.futility_per_ply * depth <= alpha =>
            {
                pruning.futile_moves
            }
            (Some(_), Some(pruning)) => pruning.moves + pruning.moves_per_depth * depth * depth,
            _ => i32::MAX,
        }
    }
}

impl Open {
    #[inline(always)]
    fn is_principal(&self) -> bool {
        self.beta > self.alpha + 1
    }
}
