//! Santorini's balanced openings: scattered workers, and a few plays.

use turnwire_santorini::Notation;
use turnwire_search::{Balance, Node};

use crate::node::SearchNode;
use crate::search::LOWER_LEVELS;

/// These scores are those of the lower levels' network, which never changes.
const BALANCE: Balance = Balance { plies: 2, nodes: 30_000, level_score: 0, tolerance: 40 };

/// The opening that `seed` gives, in the one-line notation. Most seeds give none that is balanced.
pub fn balanced_opening(seed: u64) -> Option<String> {
    let start = SearchNode::opening(seed);
    let SearchNode { board, color } = LOWER_LEVELS.balanced_opening(start, seed, BALANCE)?;
    Some(Notation { board, to_play: color }.to_string())
}
