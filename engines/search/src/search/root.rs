//! Iterative deepening over the choices at the root.

use super::tree::{SearchNode, Stopped, Tree};
use super::{Found, Line, Root};
use crate::evaluation::Kernel;
use crate::score::{PROVED, SUREST, WIN};
use crate::{Node, Score};

/// A win or a loss within this many turns is looked for exhaustively, so that pruning hides none.
const SHORT_TURNS: i32 = 3;
/// The iteration at which that begins, and before which no proof ends the search.
const PROOF_DEPTH: i32 = 5;
/// The iterations that follow a proof, in which a shorter win may turn up.
const ITERATIONS_AFTER_PROOF: i32 = 2;

/// What exhaustive search has shown of a choice.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Proof {
    Untried,
    /// It loses no sooner than [`SHORT_TURNS`].
    Holds,
    Exact(Score),
}

impl<N: Node, K: Kernel> Tree<'_, N, K> {
    pub fn deepen(&mut self, root: &Root<'_, N>, first_depth: i32) -> Found {
        let line = |choice| Line { choice, score: -SUREST, steps: Vec::new() };
        let mut lines: Vec<Line> = (0..root.choices.len()).map(line).collect();
        let mut proofs = vec![Proof::Untried; lines.len()];
        let (mut finished, mut since_proof) = (0, 0);
        for depth in first_depth..=root.deepest {
            self.horizon = depth;
            let before = (root.lines > 1 && finished > 0).then(|| lines.clone());
            if self.rank(root, &mut lines, &mut proofs).is_err() {
                // Scores of different depths cannot be ranked, and the first may just have been refuted.
                lines = before.unwrap_or(lines);
                lines.sort_by_key(|line| line.score <= -PROVED);
                break;
            }
            finished = depth;
            let is_proved = lines.iter().take(root.lines).all(|line| line.score.abs() >= PROVED);
            since_proof = if is_proved { since_proof + 1 } else { 0 };
            let has_one_way = lines.iter().filter(|line| line.score > -PROVED).count() == 1;
            if (root.is_hasty && has_one_way)
                || (since_proof > ITERATIONS_AFTER_PROOF && depth >= PROOF_DEPTH)
                || self.shared.limits.should_stop(self.nodes)
            {
                break;
            }
        }
        Found { lines, depth: finished, nodes: self.nodes }
    }

    /// One iteration. An unfinished one can still better the best choice, since it tries that first.
    fn rank(
        &mut self,
        root: &Root<'_, N>,
        lines: &mut [Line],
        proofs: &mut [Proof],
    ) -> Result<(), Stopped> {
        let depth = self.horizon;
        // The first iteration scores every choice, which gives the others their order.
        let wanted = if depth == 1 { lines.len() } else { root.lines };
        for index in 0..lines.len() {
            let Line { choice, score: last_score, .. } = lines[index];
            let (node, proof) = (&root.choices[choice], &mut proofs[choice]);
            let lateness = index.checked_sub(wanted);
            let alpha = if lateness.is_some() { lines[wanted - 1].score } else { -WIN };
            if depth == PROOF_DEPTH && last_score > -PROVED {
                let longer = WIN - 2 * SHORT_TURNS;
                let score = self.exhaust(node, 2 * SHORT_TURNS - 3, (longer, WIN))?;
                *proof = if score > longer { Proof::Exact(score) } else { *proof };
            }
            let mut score = match *proof {
                Proof::Exact(score) => score,
                _ if last_score <= alpha.min(-PROVED) => last_score,
                _ => {
                    let most = if alpha > -PROVED { (depth - 2).max(0) } else { 0 };
                    let plies = |late| self.shared.tuning.reduction.plies(depth, late + 1, 0) - 1;
                    let reduction = lateness.map(|late| plies(late).clamp(0, most));
                    self.child(node, (depth - 1, reduction), 0, (alpha, WIN))?
                }
            };
            if depth >= PROOF_DEPTH && score > alpha && *proof == Proof::Untried {
                let longer = 2 * SHORT_TURNS + 1 - WIN;
                let worst = self.exhaust(node, 2 * SHORT_TURNS - 2, (-WIN, longer))?;
                (*proof, score) = if worst < longer {
                    (Proof::Exact(worst), worst)
                } else {
                    (Proof::Holds, score)
                };
            }
            lines[index].score = score;
            if score > alpha {
                let place = lines[..index.min(wanted)].partition_point(|line| line.score >= score);
                lines[place..=index].rotate_right(1);
            }
        }
        Ok(())
    }

    /// A choice's score with nothing pruned, where a position at the horizon counts as level.
    fn exhaust(&mut self, node: &N, depth: i32, window: (Score, Score)) -> SearchNode {
        self.is_exhaustive = true;
        let score = self.child(node, (depth, None), 0, window);
        self.is_exhaustive = false;
        score
    }
}
