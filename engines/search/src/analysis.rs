//! The search's findings in a game's own moves.

use turnwire_core::SearchLimits;

use crate::score::{WIN, chance, plies_to_end};
use crate::{Line, Node, Root, Score, Searcher};

/// The best moves of a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Analysis<M> {
    /// The best first.
    pub variations: Vec<Variation<M>>,
    /// The last depth that was finished, in plies.
    pub depth: u32,
    /// The positions that were visited.
    pub nodes: u64,
}

/// A move, and what comes of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variation<M> {
    /// The move, and then the best play of both sides as far as it is known. Never empty.
    pub moves: Vec<M>,
    /// For the side that makes the first move.
    pub score: Score,
}

impl<M> Variation<M> {
    /// The share of a point that the mover can expect, from 0 to 1.
    pub fn chance(&self) -> f32 {
        chance(self.score)
    }

    /// If the mover wins by force, in at most how many of its turns, this one included.
    pub fn wins_in(&self) -> Option<u32> {
        plies_to_end(self.score).filter(|_| self.score > 0).map(|plies| plies.div_ceil(2))
    }

    /// If the opponent wins by force, in at most how many of its turns.
    pub fn loses_in(&self) -> Option<u32> {
        plies_to_end(self.score).filter(|_| self.score < 0).map(|plies| plies / 2)
    }
}

/// A position's moves, apart by whether they win at once.
pub(crate) struct Choices<N: Node> {
    pub wins: Vec<N::Move>,
    pub others: Vec<N::Move>,
    /// The position after each of `others`.
    pub nodes: Vec<N>,
}

impl<N: Node> Choices<N> {
    pub fn of(node: &N) -> Self {
        let all = node.choices();
        let wins = all.iter().filter(|(_, after)| after.is_none()).map(|&(win, _)| win).collect();
        let (others, nodes) =
            all.into_iter().filter_map(|(step, after)| Some((step, after?))).unzip();
        Self { wins, others, nodes }
    }
}

impl<N: Node> Searcher<N> {
    /// The `wanted` best moves of `node`, or all that it has. The positions `seen` would be a draw.
    pub fn analyze(
        &self,
        node: &N,
        seen: &[N],
        wanted: usize,
        limits: &SearchLimits<'_>,
    ) -> Analysis<N::Move> {
        let Choices { wins, others, nodes } = Choices::of(node);
        let win = |&win| Variation { moves: vec![win], score: WIN - 1 };
        let variations: Vec<_> = wins.iter().take(wanted).map(win).collect();
        let lines = nodes.len().min(wanted - variations.len());
        let mut analysis = Analysis { variations, depth: 1, nodes: wins.len() as u64 };
        if lines > 0 {
            let root = Root { seen, lines, is_hasty: false, ..Root::of(&nodes) };
            let found = self.search(&root, limits);
            (analysis.depth, analysis.nodes) = (found.depth as u32, analysis.nodes + found.nodes);
            analysis.variations.extend(found.lines.iter().take(lines).map(|line| Variation {
                moves: spelled(others[line.choice], nodes[line.choice], line),
                score: line.score,
            }));
        }
        analysis
    }

    /// Each side's chance of winning from `node`, by [`Node::side`].
    pub fn chances(&self, node: &N, seen: &[N], limits: &SearchLimits<'_>) -> Vec<f32> {
        let own =
            self.analyze(node, seen, 1, limits).variations.first().map_or(0.0, Variation::chance);
        if node.side() == 0 { vec![own, 1.0 - own] } else { vec![1.0 - own, own] }
    }
}

/// The moves of `line`, whose `first` leads to `node`. A proof that gets so far ends with the win.
fn spelled<N: Node>(first: N::Move, mut node: N, line: &Line) -> Vec<N::Move> {
    let mut moves = vec![first];
    for &step in &line.steps {
        let (choices, next) = (node.choices(), node.after(step));
        let leads_there = |after: &Option<N>| after.is_some_and(|after| after.key() == next.key());
        moves.extend(choices.iter().find(|(_, after)| leads_there(after)).map(|&(step, _)| step));
        node = next;
    }
    // The table has no move for a side whose every move loses at once, and no winning move.
    let is_winners_turn = |moves: &Vec<_>| moves.len().is_multiple_of(2) == (line.score > 0);
    if plies_to_end(line.score).is_some() {
        let Choices { others, nodes, .. } = Choices::of(&node);
        if !is_winners_turn(&moves) && !nodes.is_empty() && nodes.iter().all(N::wins_at_once) {
            moves.push(others[0]);
            node = nodes[0];
        }
        if is_winners_turn(&moves) {
            moves.extend(Choices::of(&node).wins.first());
        }
    }
    moves
}
