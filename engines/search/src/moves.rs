//! Lists of a position's moves, for the code outside the search's inner loop.

use rand::seq::IndexedRandom;
use turnwire_core::seeded;

use crate::{LegalMove, MoveKind, Node, PackedMove};

/// A position's legal moves, divided by whether they win at once.
pub(crate) struct MoveList<N: Node> {
    pub wins: Vec<N::Move>,
    pub others: Vec<N::Move>,
    /// The position after each of `others`.
    pub children: Vec<N>,
}

impl<N: Node> MoveList<N> {
    pub fn of(node: &N) -> Self {
        let mut list = Self { wins: Vec::new(), others: Vec::new(), children: Vec::new() };
        for LegalMove { action, child } in node.legal_moves() {
            match child {
                None => list.wins.push(action),
                Some(child) => {
                    list.others.push(action);
                    list.children.push(child);
                }
            }
        }
        list
    }
}

/// Every move that [`Node::generate_moves`] gives.
pub(crate) fn generate_all(node: &impl Node) -> Vec<PackedMove> {
    let mut moves = Vec::new();
    if node.is_threatened() {
        node.generate_moves(MoveKind::Defences, |packed| moves.push(packed));
    } else {
        node.generate_moves(MoveKind::Noisy, |packed| moves.push(packed));
        node.generate_moves(MoveKind::Quiet, |packed| moves.push(packed));
    }
    moves
}

/// The position after a random opening and up to `plies` random moves. No move leaves the opponent
/// stuck, or able to win at once.
pub(crate) fn random_position<N: Node>(seed: u64, plies: usize) -> N {
    let mut random = seeded(seed);
    let mut node = N::opening(seed);
    for _ in 0..plies {
        let children = generate_all(&node).into_iter().map(|packed| node.after(packed));
        let undecided: Vec<N> =
            children.filter(|child| !child.wins_at_once() && !child.is_stuck()).collect();
        if let Some(&child) = undecided.choose(&mut random) {
            node = child;
        }
    }
    node
}

/// Whether some move leaves the opponent with no move at all.
#[cold]
pub(crate) fn can_leave_opponent_stuck(node: &impl Node) -> bool {
    let mut children = generate_all(node).into_iter().map(|packed| node.after(packed));
    children.any(|child| child.is_stuck() && !child.wins_at_once())
}
