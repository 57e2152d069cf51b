//! Tablut's balanced openings. Black starts some soldiers short, since it otherwise nearly always
//! wins between equal players.

use std::ops::RangeInclusive;

use rand::RngExt;
use turnwire_core::seeded;
use turnwire_search::Balance;
use turnwire_tablut::Notation;

use crate::node::SearchNode;
use crate::search::LOWER_LEVELS;

const HANDICAPS: RangeInclusive<usize> = 2..=4;
/// These scores are those of the lower levels' network, which never changes.
const BALANCE: Balance = Balance { plies: 4, nodes: 30_000, level_score: 100, tolerance: 50 };

/// The opening that `seed` gives, in the one-line notation. Most seeds give none that is balanced.
pub fn balanced_opening(seed: u64) -> Option<String> {
    let mut random = seeded(seed);
    let start = SearchNode::with_handicap(random.random_range(HANDICAPS), &mut random);
    let SearchNode(position) = LOWER_LEVELS.balanced_opening(start, seed, BALANCE)?;
    Some(Notation(position).to_string())
}
