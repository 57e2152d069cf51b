//! Finds early positions from which equal players win equally often.

use std::time::Duration;

use turnwire_core::{Budget, SearchLimits, derive_seed};

use crate::moves::MoveList;
use crate::{Level, Node, Root, Score, Searcher};

/// How one game's balanced openings are found.
#[derive(Clone, Copy, Debug)]
pub struct Balance {
    /// How many moves `easy` makes from the start. Its noise makes the openings differ.
    pub plies: u64,
    /// How many positions are searched to score an opening.
    pub nodes: u64,
    /// The score at which the side to move wins half of its games. It need not be 0, since the
    /// network has learned its chances from weaker play.
    pub level_score: Score,
    /// How far an opening's score may be from that.
    pub tolerance: Score,
}

/// A search with the nodes divided by this comes first, and saves the full one for most positions.
const QUICK_SEARCH_DIVISOR: u64 = 10;
/// The quick search is less exact, so its tolerance is this many times as large.
const QUICK_TOLERANCE_FACTOR: Score = 2;

impl<N: Node> Searcher<N> {
    /// Plays from `start` as `seed` decides, and returns the position if it is balanced.
    pub fn balanced_opening(&self, start: N, seed: u64, balance: Balance) -> Option<N> {
        let mut node = start;
        for ply in 0..balance.plies {
            let children = children_of_open_game(&node)?;
            let limits = node_limit(balance.nodes, derive_seed(seed, ply));
            let ranking = Level::Easy.rank_children(self, Root::new(&children), &limits);
            node = children[ranking[0]];
        }

        let children = children_of_open_game(&node)?;
        let imbalance = |nodes: u64| {
            let result = self.search(&Root::new(&children), &node_limit(nodes, 0));
            (result.moves[0].score - balance.level_score).abs()
        };
        let quick_imbalance = imbalance(balance.nodes / QUICK_SEARCH_DIVISOR);
        if quick_imbalance > balance.tolerance * QUICK_TOLERANCE_FACTOR {
            return None;
        }
        (imbalance(balance.nodes) <= balance.tolerance).then_some(node)
    }
}

/// The positions after each move. `None` if the mover can win at once, or has no move.
fn children_of_open_game<N: Node>(node: &N) -> Option<Vec<N>> {
    let MoveList { wins, children, .. } = MoveList::of(node);
    (wins.is_empty() && !children.is_empty()).then_some(children)
}

fn node_limit(nodes: u64, seed: u64) -> SearchLimits<'static> {
    SearchLimits::new(Budget { time: Duration::MAX, nodes: Some(nodes), seed })
}
