//! The three levels of difficulty at which the search plays.

use rand::RngExt;
use turnwire_core::{SearchLimits, seeded};

use crate::moves::MoveList;
use crate::search::{DEFAULT_MAX_DEPTH, SearchTables};
use crate::{Node, Root, RootMove, Score, Searcher};

/// A level of difficulty, so that students have weaker opponents to beat first. Every level uses
/// the network, and plays a move that wins at once if there is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// Looks one ply ahead, and adds much noise to its scores.
    Easy,
    /// Looks three plies ahead, and adds a little noise to its scores.
    Medium,
    /// The search at full strength.
    Best,
}

impl Level {
    /// Each level with the name of its engine, the strongest first.
    pub const NAMED: [(&str, Self); 3] =
        [("best", Self::Best), ("medium", Self::Medium), ("easy", Self::Easy)];

    /// The most plies that it looks ahead.
    pub(crate) fn max_depth(self) -> i32 {
        match self {
            Self::Easy => EASY.max_depth,
            Self::Medium => MEDIUM.max_depth,
            Self::Best => DEFAULT_MAX_DEPTH,
        }
    }

    /// The moves of `node`, the preferred one first. If some win at once, only those are returned.
    /// Repeating a position in `seen` is a draw.
    pub fn rank_moves<N: Node>(
        self,
        searcher: &Searcher<N>,
        node: &N,
        seen: &[N],
        limits: &SearchLimits<'_>,
    ) -> Vec<N::Move> {
        let MoveList { wins, others, children } = MoveList::of(node);
        if !wins.is_empty() || others.is_empty() {
            return wins;
        }
        let root = Root { seen, ..Root::new(&children) };
        let ranking = self.rank_children(searcher, root, limits);
        ranking.into_iter().map(|index| others[index]).collect()
    }

    /// The indices of [`Root::children`], the preferred one first.
    pub fn rank_children<N: Node>(
        self,
        searcher: &Searcher<N>,
        root: Root<'_, N>,
        limits: &SearchLimits<'_>,
    ) -> Vec<usize> {
        let moves = match self {
            Self::Easy => EASY.search(searcher, root, limits),
            Self::Medium => MEDIUM.search(searcher, root, limits),
            Self::Best => searcher.search(&root, limits).moves,
        };
        moves.into_iter().map(|root_move| root_move.index).collect()
    }
}

/// How a lower level is weakened.
struct Handicap {
    max_depth: i32,
    /// Each move's score is lowered by a random amount that is less than this.
    noise: Score,
}

const EASY: Handicap = Handicap { max_depth: 1, noise: 1000 };
const MEDIUM: Handicap = Handicap { max_depth: 3, noise: 250 };

impl Handicap {
    /// Scores every move with a shallow search, and ranks the moves with noise.
    fn search<N: Node>(
        &self,
        searcher: &Searcher<N>,
        root: Root<'_, N>,
        limits: &SearchLimits<'_>,
    ) -> Vec<RootMove> {
        let root = Root { exact_scores: root.children.len(), max_depth: self.max_depth, ..root };
        let limits = SearchLimits { threads: 1, ..*limits };
        // Asking for no entries gives the smallest transposition table, which is enough.
        let mut moves = searcher.search_with(&mut SearchTables::default(), 0, &root, &limits).moves;

        let mut random = seeded(limits.budget.seed);
        moves.sort_by_cached_key(|root_move| random.random_range(0..self.noise) - root_move.score);
        moves
    }
}
