//! What engines share: iterative-deepening alpha-beta for any game of two players and no chance,
//! and a value network with its training.

mod learner;
mod network;
mod node;
mod search;
mod transpositions;

pub use learner::Learner;
pub use network::{Chances, Feature, Instructions, Network};
pub use node::{Moves, Node, Score, WIN, fingerprint};
pub use search::{Found, search};
