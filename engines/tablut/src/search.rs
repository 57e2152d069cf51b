//! The shared search and its training, applied to Tablut.

use std::sync::LazyLock;

use turnwire_search::{Instructions, Searcher, Speed, Training, TrainingRun, Weights};

use crate::node::SearchNode;

/// The search, with the built-in weights.
pub(crate) static SEARCHER: LazyLock<Searcher<SearchNode>> = LazyLock::new(|| {
    let weights = Weights::from_bytes(include_bytes!("weights.bin")).expect("the weights fit");
    Searcher::new(weights)
});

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
