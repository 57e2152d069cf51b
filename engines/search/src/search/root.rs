//! What a search is asked, and what it answers.

use crate::{PackedMove, Score};

pub(crate) const DEFAULT_MAX_DEPTH: i32 = 60;

/// The root of a search: the moves to choose between, and how to search them.
#[derive(Clone, Copy, Debug)]
pub struct Root<'a, N> {
    /// The position that each move leads to, with the opponent to move.
    pub children: &'a [N],
    /// The earlier positions of the game. Repeating one is a draw.
    pub seen: &'a [N],
    /// How many of the best moves need an exact score, at least 1. Chess engines call this MultiPV.
    pub exact_scores: usize,
    /// The most plies to look ahead.
    pub max_depth: i32,
    /// Whether to answer as soon as every move but one is proved to lose.
    pub stops_when_forced: bool,
    /// Whether a draw is scored with the tuning's contempt. If not, it is a level position.
    pub has_contempt: bool,
}

impl<'a, N> Root<'a, N> {
    /// Asks only which of `children` is best.
    pub fn new(children: &'a [N]) -> Self {
        Self {
            children,
            seen: &[],
            exact_scores: 1,
            max_depth: DEFAULT_MAX_DEPTH,
            stops_when_forced: true,
            has_contempt: true,
        }
    }
}

/// What a search found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SearchResult {
    /// Every move, the best first. After the first [`Root::exact_scores`] of them, a score is only
    /// an upper bound.
    pub moves: Vec<RootMove>,
    /// The last depth that was finished.
    pub depth: i32,
    /// How many positions the main thread visited.
    pub nodes: u64,
}

/// A move at the root, and what the search found out about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RootMove {
    /// The move's index in [`Root::children`].
    pub index: usize,
    /// The score for the side that makes the move.
    pub score: Score,
    /// The moves that are expected to follow it.
    pub principal_variation: Vec<PackedMove>,
}
