//! Iterative-deepening alpha-beta for any game of two players and no chance.

mod node;
mod search;
mod transpositions;

pub use node::{Moves, Node, Score, WIN, fingerprint};
pub use search::{Found, search};
