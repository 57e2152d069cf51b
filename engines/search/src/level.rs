use rand::RngExt;
use turnwire_core::{SearchLimits, seeded};

use crate::analysis::Choices;
use crate::search::Memory;
use crate::{Node, Root, Score, Searcher};

/// A ladder for students. All three levels use the network, and take a win that is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// Looks one ply ahead, and misjudges much.
    Easy,
    /// Looks three plies ahead, and misjudges a little.
    Medium,
    /// The whole search.
    Best,
}

impl Level {
    /// Each level and its engine's name, the strongest first.
    pub const NAMED: [(&str, Self); 3] =
        [("best", Self::Best), ("medium", Self::Medium), ("easy", Self::Easy)];

    /// The moves of `node`, the one to play first. The positions `seen` would be a draw.
    pub fn rank<N: Node>(
        self,
        searcher: &Searcher<N>,
        node: &N,
        seen: &[N],
        limits: &SearchLimits<'_>,
    ) -> Vec<N::Move> {
        let Choices { wins, others, nodes } = Choices::of(node);
        if !wins.is_empty() || others.is_empty() {
            return wins;
        }
        let order = self.order(searcher, Root { seen, ..Root::of(&nodes) }, limits);
        order.into_iter().map(|choice| others[choice]).collect()
    }

    /// The places of the choices of `root`, the one to take first.
    pub fn order<N: Node>(
        self,
        searcher: &Searcher<N>,
        root: Root<'_, N>,
        limits: &SearchLimits<'_>,
    ) -> Vec<usize> {
        let blurred = |deepest, blur: Score| {
            let root = Root { lines: root.choices.len(), deepest, ..root };
            let (limits, mut random) =
                (SearchLimits { threads: 1, ..*limits }, seeded(limits.budget.seed));
            let mut lines = searcher.search_in(&mut Memory::default(), 0, &root, &limits).lines;
            lines.sort_by_cached_key(|line| random.random_range(0..blur) - line.score);
            lines
        };
        let lines = match self {
            Self::Easy => blurred(1, 1000),
            Self::Medium => blurred(3, 250),
            Self::Best => searcher.search(&root, limits).lines,
        };
        lines.into_iter().map(|line| line.choice).collect()
    }
}
