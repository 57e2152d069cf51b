//! The course's strategy: the plays that do not let the other player win in n turns.

mod any_line;
mod bounds;
mod engine;
mod forced;
mod heuristic;
mod proof_table;
mod prover;

pub use engine::{LookAhead, Reading};
