use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use turnwire_core::Effort;

use crate::transpositions::{Bound, Finding, Transpositions};
use crate::{Moves, Node, Score, WIN};

const DEEPEST: i32 = 60;
const LONGEST_LINE: usize = 100;
/// Any score beyond this is a proved win.
const PROVED: Score = WIN - 2 * LONGEST_LINE as Score;
/// How far past the horizon threats and noisy moves are followed.
const QUIESCENCE_PLIES: i32 = 8;
const NODES_BETWEEN_CLOCKS: u64 = 512;
/// About how many positions a millisecond of search leaves in the table.
const FINDINGS_PER_MILLISECOND: u64 = 512;
const HISTORY_LIMIT: Score = 1 << 13;
const KILLER_BONUS: Score = HISTORY_LIMIT;

/// What a search found.
#[derive(Clone, Debug)]
pub struct Found<M> {
    /// The candidates, the best first.
    pub moves: Vec<M>,
    /// The best one's score.
    pub score: Score,
    /// The last depth that was finished.
    pub depth: i32,
    /// The positions that the first thread visited.
    pub nodes: u64,
}

/// Finds the best of `candidates` within `effort`. Reaching a position whose key is in `draws`, or
/// one of the same line, is a draw.
///
/// Extra threads search the same tree, and help only through the table that they share.
pub fn search<N: Node>(
    root: &N,
    candidates: &[N::Move],
    draws: &[u64],
    effort: &Effort<'_>,
) -> Found<N::Move> {
    let by_time = FINDINGS_PER_MILLISECOND
        .saturating_mul(effort.budget.time.as_millis().try_into().unwrap_or(u64::MAX));
    let transpositions = Transpositions::new(effort.budget.nodes.unwrap_or(by_time));
    let stop = AtomicBool::new(false);
    let searcher = || Searcher::<N> {
        effort,
        transpositions: &transpositions,
        stop: &stop,
        line: draws.to_vec(),
        moves: Vec::new(),
        history: [vec![0; N::CODES], vec![0; N::CODES]],
        killers: [None; LONGEST_LINE + 1],
        nodes: 0,
    };
    // Threads race, so a search by nodes uses one, and is the same on every run.
    let helpers =
        if effort.budget.nodes.is_some() { 0 } else { effort.threads.saturating_sub(1) as i32 };
    std::thread::scope(|scope| {
        for helper in 1..=helpers {
            scope.spawn(move || searcher().deepen(root, candidates, 1 + helper % 2));
        }
        let found = searcher().deepen(root, candidates, 1);
        stop.store(true, Relaxed);
        found
    })
}

struct Searcher<'a, N: Node> {
    effort: &'a Effort<'a>,
    transpositions: &'a Transpositions,
    stop: &'a AtomicBool,
    /// The keys of the positions that would be a draw.
    line: Vec<u64>,
    /// The moves of every position on the line, as one stack.
    moves: Moves<N>,
    /// By side and move code: how often the move has cut a search off.
    history: [Vec<Score>; 2],
    killers: [Option<N::Move>; LONGEST_LINE + 1],
    nodes: u64,
}

impl<N: Node> Searcher<'_, N> {
    fn deepen(mut self, root: &N, candidates: &[N::Move], first_depth: i32) -> Found<N::Move> {
        let mut found = Found { moves: candidates.to_vec(), score: 0, depth: 0, nodes: 0 };
        for depth in first_depth..=DEEPEST {
            // An unfinished depth still counts: it tries the last best move first.
            let mut alpha = -WIN;
            for index in 0..found.moves.len() {
                let child = root.after(found.moves[index]);
                let Some(score) = self.child(&child, depth - 1, 0, alpha, WIN, index == 0) else {
                    return Found { nodes: self.nodes, ..found };
                };
                if score > alpha {
                    found.moves[..=index].rotate_right(1);
                    (alpha, found.score) = (score, score);
                }
            }
            found.depth = depth;
            if found.score.abs() >= PROVED
                || found.moves.len() < 2
                || self.effort.is_spent(self.nodes)
            {
                break;
            }
        }
        Found { nodes: self.nodes, ..found }
    }

    /// A child's score for its parent. Any but the first is expected to fail, which a null window
    /// shows sooner. `None` once the search must stop.
    #[inline]
    fn child(
        &mut self,
        child: &N,
        depth: i32,
        ply: usize,
        alpha: Score,
        beta: Score,
        is_first: bool,
    ) -> Option<Score> {
        if !is_first && beta > alpha + 1 {
            let score = -self.visit(child, depth, ply + 1, -alpha - 1, -alpha)?;
            if score <= alpha || score >= beta {
                return Some(score);
            }
        }
        Some(-self.visit(child, depth, ply + 1, -beta, -alpha)?)
    }

    fn visit(
        &mut self,
        node: &N,
        depth: i32,
        ply: usize,
        alpha: Score,
        beta: Score,
    ) -> Option<Score> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_BETWEEN_CLOCKS)
            && (self.stop.load(Relaxed) || self.effort.is_spent(self.nodes))
        {
            return None;
        }
        let key = node.key();
        if self.line.contains(&key) {
            return Some(0);
        }
        if node.wins_at_once() {
            return Some(WIN - ply as Score - 1);
        }
        if ply >= LONGEST_LINE || depth <= -QUIESCENCE_PLIES {
            return Some(node.evaluate());
        }
        let finding = (depth > 0).then(|| self.transpositions.get(key)).flatten();
        if let Some(score) = finding.and_then(|finding| settled(finding, depth, ply, alpha, beta)) {
            return Some(score);
        }

        let (first_move, threatened) = (self.moves.len(), node.is_threatened());
        let floor = if depth <= 0 && !threatened {
            node.evaluate()
        } else {
            -WIN + ply as Score + 2 * Score::from(threatened)
        };
        if floor >= beta {
            return Some(floor);
        }
        if depth > 0 || threatened {
            node.moves(threatened, &mut self.moves);
        } else {
            node.noisy_moves(&mut self.moves);
        }
        self.rank(first_move, ply, finding);
        self.line.push(key);
        let result = self.try_moves(node, first_move, depth, ply, alpha.max(floor), beta, floor);
        self.line.pop();
        self.moves.truncate(first_move);

        let (score, best) = result?;
        if depth > 0 {
            let bound = if score >= beta {
                Bound::AtLeast
            } else if score > alpha {
                Bound::Exact
            } else {
                Bound::AtMost
            };
            let code =
                best.map(N::code).or(finding.map(|finding| finding.code)).unwrap_or(u16::MAX);
            self.transpositions
                .put(key, Finding { code, score: shift_proved(score, ply as Score), depth, bound });
        }
        Some(score)
    }

    /// The best score among the moves from `first` on, and the move if it beats `alpha`.
    #[expect(clippy::too_many_arguments, reason = "the state of one node")]
    fn try_moves(
        &mut self,
        node: &N,
        first: usize,
        depth: i32,
        ply: usize,
        mut alpha: Score,
        beta: Score,
        mut best_score: Score,
    ) -> Option<(Score, Option<N::Move>)> {
        let mut best = None;
        for index in first..self.moves.len() {
            let step = self.take_next(index);
            let score =
                self.child(&node.after(step), depth - 1, ply, alpha, beta, index == first)?;
            best_score = best_score.max(score);
            if score > alpha {
                (alpha, best) = (score, Some(step));
            }
            if score >= beta {
                self.learn(first, index, depth, ply);
                break;
            }
        }
        Some((best_score, best))
    }

    fn rank(&mut self, first: usize, ply: usize, finding: Option<Finding>) {
        for (step, worth) in &mut self.moves[first..] {
            let code = N::code(*step);
            *worth += self.history[ply % 2][usize::from(code)];
            if finding.is_some_and(|finding| finding.code == code) {
                *worth = Score::MAX;
            } else if self.killers[ply] == Some(*step) {
                *worth += KILLER_BONUS;
            }
        }
    }

    /// One pass of a selection sort, since most nodes are cut off after a move or two.
    fn take_next(&mut self, index: usize) -> N::Move {
        let rest = &mut self.moves[index..];
        let best = (0..rest.len()).max_by_key(|&other| rest[other].1).unwrap_or(0);
        rest.swap(0, best);
        rest[0].0
    }

    /// Rewards the move at `cutoff`, and marks down those tried in vain before it.
    fn learn(&mut self, first: usize, cutoff: usize, depth: i32, ply: usize) {
        if depth <= 0 {
            return;
        }
        self.killers[ply] = Some(self.moves[cutoff].0);
        let bonus = (16 * depth * depth).min(HISTORY_LIMIT / 4);
        for index in first..=cutoff {
            let history = &mut self.history[ply % 2][usize::from(N::code(self.moves[index].0))];
            *history +=
                if index == cutoff { bonus } else { -bonus } - *history * bonus / HISTORY_LIMIT;
        }
    }
}

/// The score, if an earlier finding makes a new search needless.
fn settled(finding: Finding, depth: i32, ply: usize, alpha: Score, beta: Score) -> Option<Score> {
    let score = shift_proved(finding.score, -(ply as Score));
    let is_enough = match finding.bound {
        Bound::AtMost => score <= alpha,
        Bound::AtLeast => score >= beta,
        Bound::Exact => true,
    };
    (finding.depth >= depth && is_enough).then_some(score)
}

/// The table counts the plies to a win from its position, and the search from its root.
fn shift_proved(score: Score, plies: Score) -> Score {
    if score.abs() >= PROVED { score + plies * score.signum() } else { score }
}
