//! Iterative deepening: searches the moves at the root to depth 1, then to depth 2, and so on.

use super::alpha_beta::{AlphaBeta, Stopped};
use super::root::{Root, RootMove, SearchResult};
use super::window::Window;
use crate::score::{MAX_EVALUATION, WIN, is_proved, is_proved_loss};
use crate::{Node, Score};

/// Wins and losses within this many turns are looked for exhaustively, so pruning hides none.
const PROOF_TURNS: i32 = 3;
/// Those searches take up to about this many nodes. A search that is limited to fewer makes them
/// only once a score is proved. Before them, a proved score does not end the search.
const NODES_FOR_PROOFS: u64 = 40_000;
/// Any other search begins them after this many nodes, when it has a good move to fall back on.
const NODES_BEFORE_PROOFS: u64 = 4000;
/// They never begin before this iteration, so the lower levels make none.
const MIN_PROOF_DEPTH: i32 = 5;
/// How many more iterations follow a proved score, in case they find a shorter win.
const ITERATIONS_AFTER_PROOF: i32 = 2;

/// Before this iteration, scores change too much for an aspiration window.
const MIN_ASPIRATION_DEPTH: i32 = 4;
/// Each time that a score falls outside the window, the margin is multiplied by this.
const ASPIRATION_GROWTH: Score = 3;
/// A margin beyond this opens its side of the window fully.
const MAX_ASPIRATION_MARGIN: Score = 1500;

/// What exhaustive search has shown about a move at the root.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Proof {
    Unknown,
    /// The move does not lose within [`PROOF_TURNS`].
    NoShortLoss,
    /// The move wins or loses within [`PROOF_TURNS`], with this score.
    Exact(Score),
}

/// One thread's search of the moves at the root.
pub(super) struct IterativeDeepening<'a, N: Node> {
    alpha_beta: AlphaBeta<'a, N>,
    root: &'a Root<'a, N>,
    /// The moves with their latest scores, the best first.
    moves: Vec<RootMove>,
    /// The proof for each of [`Root::children`].
    proofs: Vec<Proof>,
    /// The iteration at which the exhaustive searches began, if they have.
    proof_depth: Option<i32>,
}

impl<'a, N: Node> IterativeDeepening<'a, N> {
    pub fn new(alpha_beta: AlphaBeta<'a, N>, root: &'a Root<'a, N>) -> Self {
        let unsearched =
            |index| RootMove { index, score: -MAX_EVALUATION, principal_variation: Vec::new() };
        let moves = (0..root.children.len()).map(unsearched).collect();
        let proofs = vec![Proof::Unknown; root.children.len()];
        Self { alpha_beta, root, moves, proofs, proof_depth: None }
    }

    /// Searches ever deeper from `first_depth`, until a limit is reached or the answer is certain.
    pub fn run(mut self, first_depth: i32) -> SearchResult {
        let mut finished_depth = 0;
        let mut proved_iterations = 0;
        for depth in first_depth..=self.root.max_depth {
            // Scores from different depths cannot be compared. So if several exact scores are
            // wanted, an unfinished iteration is discarded.
            let may_discard = self.root.exact_scores > 1 && finished_depth > 0;
            let previous_moves = may_discard.then(|| self.moves.clone());

            let is_time_for_proofs =
                self.can_afford_proofs() || proved_iterations >= ITERATIONS_AFTER_PROOF;
            if is_time_for_proofs && depth >= MIN_PROOF_DEPTH {
                self.proof_depth.get_or_insert(depth);
            }

            if let Err(Stopped) = self.search_iteration(depth) {
                if let Some(previous_moves) = previous_moves {
                    self.moves = previous_moves;
                }
                self.demote_lost_moves();
                break;
            }
            finished_depth = depth;

            proved_iterations =
                if self.best_moves_are_proved() { proved_iterations + 1 } else { 0 };
            let is_solved =
                proved_iterations > ITERATIONS_AFTER_PROOF && self.proof_depth.is_some();
            let is_forced = self.root.stops_when_forced && self.only_one_move_avoids_loss();
            if is_solved || is_forced || self.alpha_beta.has_reached_limit() {
                break;
            }
        }
        SearchResult { moves: self.moves, depth: finished_depth, nodes: self.alpha_beta.nodes }
    }

    /// Puts losing moves last, since the first may just have been proved to lose. If that loss is
    /// known to be long, it gives way only to a move that has been checked for a short one.
    fn demote_lost_moves(&mut self) {
        let is_checked = |root_move: &RootMove| self.proofs[root_move.index] == Proof::NoShortLoss;
        let is_long_loss = |best: &RootMove| is_proved_loss(best.score) && is_checked(best);
        let needs_check = self.moves.first().is_some_and(is_long_loss);
        self.moves.sort_by_key(|root_move| {
            is_proved_loss(root_move.score) || (needs_check && !is_checked(root_move))
        });
    }

    fn can_afford_proofs(&self) -> bool {
        let node_limit = self.alpha_beta.shared.limits.budget.nodes;
        node_limit.is_none_or(|limit| limit >= NODES_FOR_PROOFS)
            && self.alpha_beta.nodes >= NODES_BEFORE_PROOFS
    }

    fn best_moves_are_proved(&self) -> bool {
        let mut best_moves = self.moves.iter().take(self.root.exact_scores);
        best_moves.all(|root_move| is_proved(root_move.score))
    }

    fn only_one_move_avoids_loss(&self) -> bool {
        self.moves.iter().filter(|root_move| !is_proved_loss(root_move.score)).count() == 1
    }

    /// Searches every move to `depth`, and keeps the best ones sorted at the front.
    ///
    /// The best move so far is searched first, so even an unfinished iteration can improve on it.
    fn search_iteration(&mut self, depth: i32) -> Result<(), Stopped> {
        self.alpha_beta.iteration_depth = depth;
        // The first iteration scores every move exactly, which orders the moves for the later ones.
        let exact_scores = if depth == 1 { self.moves.len() } else { self.root.exact_scores };

        for rank in 0..self.moves.len() {
            let has_best_just_lost = rank == 1 && is_proved_loss(self.moves[0].score);
            if has_best_just_lost && self.proof_depth.is_some() {
                self.rule_out_short_losses()?;
            }

            let RootMove { index, score: previous_score, .. } = self.moves[rank];
            // A late move matters only if it beats the worst of the moves with exact scores.
            let is_late = rank >= exact_scores;
            let alpha = if is_late { self.moves[exact_scores - 1].score } else { -WIN };

            if self.proof_depth == Some(depth) && !is_proved_loss(previous_score) {
                self.look_for_short_win(index)?;
            }

            let child = &self.root.children[index];
            let window = Window { alpha, beta: WIN };
            let mut score = if let Proof::Exact(score) = self.proofs[index] {
                score
            } else if is_proved_loss(previous_score) && previous_score <= alpha {
                previous_score
            } else if is_late {
                let reduction = self.late_move_reduction(depth, rank - exact_scores + 1, alpha);
                self.alpha_beta.search_late_child(child, depth - 1, reduction, 0, window)?
            } else {
                self.search_exactly(child, depth, previous_score)?
            };

            // A move must be checked for a short loss before it joins the best moves.
            if self.proof_depth.is_some() && score > alpha && self.proofs[index] == Proof::Unknown {
                self.look_for_short_loss(index)?;
                if let Proof::Exact(loss) = self.proofs[index] {
                    score = loss;
                }
            }

            self.moves[rank].score = score;
            if score > alpha {
                self.promote(rank, exact_scores);
            }
        }
        Ok(())
    }

    /// The exact score of the move to `child`.
    ///
    /// It is likely to be near `previous_score`, so a narrow *aspiration window* is tried first.
    /// The side on which the score falls outside is widened, until it does not.
    fn search_exactly(
        &mut self,
        child: &N,
        depth: i32,
        previous_score: Score,
    ) -> Result<Score, Stopped> {
        let mut margin = self.alpha_beta.shared.tuning.aspiration_margin;
        if margin == 0 || depth < MIN_ASPIRATION_DEPTH || is_proved(previous_score) {
            margin = Score::MAX;
        }
        let above = |score: Score, margin| {
            if margin > MAX_ASPIRATION_MARGIN { WIN } else { WIN.min(score + margin) }
        };
        let below = |score: Score, margin| -above(-score, margin);

        let mut window =
            Window { alpha: below(previous_score, margin), beta: above(previous_score, margin) };
        loop {
            let score = self.alpha_beta.search_child(child, depth - 1, 0, window)?;
            margin = margin.saturating_mul(ASPIRATION_GROWTH);
            if score <= window.alpha && window.alpha > -WIN {
                window.alpha = below(score, margin);
            } else if score >= window.beta && window.beta < WIN {
                window.beta = above(score, margin);
            } else {
                return Ok(score);
            }
        }
    }

    /// By how many plies a late move's search is reduced. `lateness` is 1 for the first late move.
    fn late_move_reduction(&self, depth: i32, lateness: usize, alpha: Score) -> i32 {
        if is_proved_loss(alpha) {
            return 0;
        }
        // The root reduces by one ply less than the rest of the tree, and uses no history.
        let plies = self.alpha_beta.shared.tuning.reduction.plies(depth, lateness, 0) - 1;
        plies.clamp(0, (depth - 2).max(0))
    }

    /// Moves the move at `rank` forward, to its place among the first `exact_scores` moves.
    fn promote(&mut self, rank: usize, exact_scores: usize) {
        let score = self.moves[rank].score;
        let sorted = &self.moves[..rank.min(exact_scores)];
        let new_rank = sorted.partition_point(|root_move| root_move.score >= score);
        self.moves[new_rank..=rank].rotate_right(1);
    }

    /// Checks each move that is not known to lose for a short loss. If the search is stopped, one
    /// that has passed can take the place of the lost best move.
    fn rule_out_short_losses(&mut self) -> Result<(), Stopped> {
        for rank in 0..self.moves.len() {
            let RootMove { index, score, .. } = self.moves[rank];
            if is_proved_loss(score) || self.proofs[index] != Proof::Unknown {
                continue;
            }
            self.look_for_short_loss(index)?;
            if let Proof::Exact(loss) = self.proofs[index] {
                self.moves[rank].score = loss;
            }
        }
        Ok(())
    }

    /// Records a proof if the move at `index` wins within [`PROOF_TURNS`].
    fn look_for_short_win(&mut self, index: usize) -> Result<(), Stopped> {
        // The winning move is made on this ply at the latest. The root's move is ply 1.
        let last_ply = 2 * PROOF_TURNS - 1;
        let window = Window { alpha: WIN - last_ply - 1, beta: WIN };
        let score = self.search_exhaustively(index, last_ply, window)?;
        if score > window.alpha {
            self.proofs[index] = Proof::Exact(score);
        }
        Ok(())
    }

    /// Records whether the move at `index` loses within [`PROOF_TURNS`].
    fn look_for_short_loss(&mut self, index: usize) -> Result<(), Stopped> {
        let last_ply = 2 * PROOF_TURNS;
        let window = Window { alpha: -WIN, beta: -WIN + last_ply + 1 };
        let score = self.search_exhaustively(index, last_ply, window)?;
        self.proofs[index] =
            if score < window.beta { Proof::Exact(score) } else { Proof::NoShortLoss };
        Ok(())
    }

    /// Scores the move at `index` with no pruning, seeing every win up to `last_ply`.
    fn search_exhaustively(
        &mut self,
        index: usize,
        last_ply: i32,
        window: Window,
    ) -> Result<Score, Stopped> {
        // Two plies need no depth: the root's move is made, and a winning move is seen unplayed.
        let depth = last_ply - 2;
        self.alpha_beta.is_exhaustive = true;
        let score = self.alpha_beta.search_child(&self.root.children[index], depth, 0, window);
        self.alpha_beta.is_exhaustive = false;
        score
    }
}
