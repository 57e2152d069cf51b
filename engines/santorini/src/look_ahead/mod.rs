//! The course's strategy: the plays that do not let the other player win in n turns.

mod bounds;
mod engine;
mod heuristic;
mod prover;

pub use engine::LookAhead;
pub use prover::Reading;
