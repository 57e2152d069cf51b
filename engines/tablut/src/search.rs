//! The shared search and its training, applied to Tablut.

use std::sync::LazyLock;

use turnwire_core::SearchLimits;
use turnwire_search::{Analysis, Instructions, Searcher, Speed, Training, TrainingRun, Weights};
use turnwire_tablut::{Move, Situation};

use crate::node::{SearchNode, seen_nodes};

/// The search, with the built-in weights.
pub(crate) static SEARCHER: LazyLock<Searcher<SearchNode>> = LazyLock::new(|| {
    let weights = Weights::from_bytes(include_bytes!("weights.bin")).expect("the weights fit");
    Searcher::new(weights)
});

/// The `count` best moves of `situation`.
pub fn analyze(situation: &Situation, count: usize, limits: &SearchLimits<'_>) -> Analysis<Move> {
    let node = SearchNode(*situation.position());
    SEARCHER.analyze(&node, &seen_nodes(situation), count, limits)
}

/// Searches a fixed set of positions to `depth`, on one thread.
pub fn measure(depth: i32, instructions: Instructions) -> Speed {
    SEARCHER.measure(depth, instructions)
}

/// A training run that has not begun.
pub fn start_training(seed: u64) -> Box<dyn TrainingRun> {
    Box::new(Training::<SearchNode>::new(seed))
}

/// The run that wrote `checkpoint`. Returns `None` if the bytes are damaged, or of another game.
pub fn resume_training(checkpoint: &[u8]) -> Option<Box<dyn TrainingRun>> {
    let training = Training::<SearchNode>::resume(checkpoint)?;
    Some(Box::new(training))
}

#[cfg(test)]
mod tests {
    turnwire_search::node_suite!(&super::SEARCHER);
}
