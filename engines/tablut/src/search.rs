//! The shared search and its training, applied to Tablut.

use std::sync::LazyLock;

use turnwire_search::{Instructions, Level, Searcher, Speed, Trainable, TwoPlayerTraining};

use crate::node::SearchNode;

/// The search, with the built-in weights of `best`.
pub(crate) static SEARCHER: LazyLock<Searcher<SearchNode>> =
    LazyLock::new(|| Searcher::built_in(include_bytes!("weights.bin")));

/// The search of `medium` and `easy`. Courses give marks by those, so their weights never change.
pub(crate) static LOWER_LEVELS: LazyLock<Searcher<SearchNode>> =
    LazyLock::new(|| Searcher::built_in(include_bytes!("lower_levels.bin")));

/// The built-in search of `level`.
pub(crate) fn searcher_of(level: Level) -> &'static Searcher<SearchNode> {
    if level == Level::Best { &SEARCHER } else { &LOWER_LEVELS }
}

/// Searches a fixed set of positions to `depth`, on one thread.
pub fn measure(depth: i32, instructions: Instructions) -> Speed {
    SEARCHER.measure(depth, instructions)
}

/// How Tablut's network is trained.
pub fn training() -> Box<dyn Trainable> {
    Box::new(TwoPlayerTraining::<SearchNode>::default())
}

#[cfg(test)]
mod tests {
    turnwire_search::node_suite!(super::searcher_of);
}
