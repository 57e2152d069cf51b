//! The network that evaluates a position.
//!
//! Binary inputs feed a wide layer, the accumulator. That feeds a narrow hidden layer, which feeds
//! one output, the score. The hidden layer and the output together are a head, and a game may have
//! one head for each side. Both layers clip their values to a range that starts at 0.
//!
//! All of it is integer arithmetic, so every processor gives the same scores.

mod evaluator;
mod kernel;
pub(crate) mod layout;
mod weights;

pub(crate) use evaluator::Evaluator;
pub(crate) use kernel::{Kernel, with_kernel};
pub use weights::Weights;
