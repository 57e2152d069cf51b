//! The results of a search, written in a game's own moves.

use turnwire_core::{Game, Line, SearchLimits};

use crate::moves::MoveList;
use crate::score::{WIN, expected_points, is_proved, plies_to_end};
use crate::{Level, Node, Root, RootMove, Score, Searcher};

/// The best moves of a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Analysis<M> {
    /// One variation for each move, the best first.
    pub variations: Vec<Variation<M>>,
    /// The last depth that was finished, in plies.
    pub depth: u32,
    /// How many positions were visited.
    pub nodes: u64,
}

/// A move, with its score and the play that is expected to follow it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variation<M> {
    /// The move, and then the best play of both sides as far as it is known. Never empty.
    pub moves: Vec<M>,
    /// The score for the side that makes the first move.
    pub score: Score,
}

impl<M> Analysis<M> {
    /// The variations as lines of the game `G`, in which the seat `mover` is to move.
    pub fn into_lines<G: Game>(self, mover: usize, to_move: fn(M) -> G::Move) -> Vec<Line<G>> {
        let line = |variation: Variation<M>| Line {
            chances: by_side(mover, variation.chance()),
            wins_in: variation.wins_in(),
            loses_in: variation.loses_in(),
            depth: self.depth,
            moves: variation.moves.into_iter().map(to_move).collect(),
        };
        self.variations.into_iter().map(line).collect()
    }
}

impl<M> Variation<M> {
    /// The points that the mover can expect, from 0 for a loss to 1 for a win.
    pub fn chance(&self) -> f32 {
        expected_points(self.score)
    }

    /// If the mover wins by force, the most turns that it needs, including this one.
    pub fn wins_in(&self) -> Option<u32> {
        let plies = plies_to_end(self.score)?;
        (self.score > 0).then_some(plies.div_ceil(2))
    }

    /// If the opponent wins by force, the most turns that the opponent needs.
    pub fn loses_in(&self) -> Option<u32> {
        let plies = plies_to_end(self.score)?;
        (self.score < 0).then_some(plies / 2)
    }
}

impl<N: Node> Searcher<N> {
    /// The `count` best moves of `node`, or all of them if it has fewer, as deep as `level` looks.
    /// Repeating a position in `seen` is a draw, which is worth half a win.
    pub fn analyze(
        &self,
        level: Level,
        node: &N,
        seen: &[N],
        count: usize,
        limits: &SearchLimits<'_>,
    ) -> Analysis<N::Move> {
        let MoveList { wins, others, children } = MoveList::of(node);

        // A move that wins at once needs no search.
        let mut analysis = Analysis { variations: Vec::new(), depth: 1, nodes: wins.len() as u64 };
        for &win in wins.iter().take(count) {
            analysis.variations.push(Variation { moves: vec![win], score: WIN - 1 });
        }
        let exact_scores = children.len().min(count - analysis.variations.len());
        if exact_scores == 0 {
            return analysis;
        }

        let max_depth = level.max_depth();
        let root = Root {
            children: &children,
            seen,
            exact_scores,
            max_depth,
            stops_when_forced: false,
            has_contempt: false,
        };
        let result = self.search(&root, limits);
        analysis.depth = result.depth as u32;
        analysis.nodes += result.nodes;
        for root_move in result.moves.iter().take(exact_scores) {
            let index = root_move.index;
            analysis.variations.push(unpack_variation(others[index], children[index], root_move));
        }
        analysis
    }

    /// Each side's chance of winning from `node`, indexed by [`Node::side`].
    pub fn chances(&self, node: &N, seen: &[N], limits: &SearchLimits<'_>) -> Vec<f32> {
        let analysis = self.analyze(Level::Best, node, seen, 1, limits);
        by_side(node.side(), analysis.variations.first().map_or(0.0, Variation::chance))
    }
}

/// Both sides' chances, from that of `mover`.
fn by_side(mover: usize, for_mover: f32) -> Vec<f32> {
    let for_opponent = 1.0 - for_mover;
    if mover == 0 { vec![for_mover, for_opponent] } else { vec![for_opponent, for_mover] }
}

/// Writes `root_move` in the game's own moves. It starts with `first`, which leads to `child`.
fn unpack_variation<N: Node>(first: N::Move, child: N, root_move: &RootMove) -> Variation<N::Move> {
    let mut variation = Variation { moves: vec![first], score: root_move.score };
    let mut node = child;
    for &packed in &root_move.principal_variation {
        let next = node.after(packed);
        if let Some(action) = move_between(&node, &next) {
            variation.moves.push(action);
        }
        node = next;
    }
    if is_proved(variation.score) {
        append_winning_move(&mut variation, node);
    }
    variation
}

/// The legal move that leads from `node` to `next`.
fn move_between<N: Node>(node: &N, next: &N) -> Option<N::Move> {
    let MoveList { others, children, .. } = MoveList::of(node);
    let index = children.iter().position(|child| child.key() == next.key())?;
    Some(others[index])
}

/// Finishes a proved variation that has reached `node`, if the win is at most two plies away.
///
/// The transposition table cannot supply these last moves. It holds no winning move, and no move
/// for a side whose every move loses at once.
fn append_winning_move<N: Node>(variation: &mut Variation<N::Move>, mut node: N) {
    let is_first_movers_turn = variation.moves.len().is_multiple_of(2);
    let is_winners_turn = is_first_movers_turn == (variation.score > 0);
    if !is_winners_turn {
        let MoveList { others, children, .. } = MoveList::of(&node);
        if children.is_empty() || !children.iter().all(N::wins_at_once) {
            return;
        }
        variation.moves.push(others[0]);
        node = children[0];
    }
    if let Some(&win) = MoveList::of(&node).wins.first() {
        variation.moves.push(win);
    }
}
