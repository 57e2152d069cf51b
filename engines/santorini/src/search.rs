//! The shared search and its training, applied to Santorini.

use std::sync::LazyLock;

use turnwire_core::SearchLimits;
use turnwire_santorini::{Board, Color, Play};
use turnwire_search::{Analysis, Instructions, Searcher, Speed, Training, TrainingRun, Weights};

use crate::node::SearchNode;

/// The search, with the built-in weights.
pub(crate) static SEARCHER: LazyLock<Searcher<SearchNode>> = LazyLock::new(|| {
    let weights = Weights::from_bytes(include_bytes!("weights.bin")).expect("the weights fit");
    Searcher::new(weights)
});

/// The `count` best plays of `color`.
pub fn analyze(
    board: Board,
    color: Color,
    count: usize,
    limits: &SearchLimits<'_>,
) -> Analysis<Play> {
    SEARCHER.analyze(&SearchNode { board, color }, &[], count, limits)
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
