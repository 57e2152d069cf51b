//! The history heuristic: moves that caused cutoffs before are tried first.

use crate::{HISTORY_SIZE, Node, PackedMove, Score};

/// Every entry lies between this and its negative, so the sum of three fits in 16 bits.
const MAX_ENTRY: Score = 1 << 12;
/// A cutoff earns this times the square of its depth, up to [`MAX_BONUS`].
const BONUS_PER_DEPTH_SQUARED: Score = 128;
pub(super) const MAX_BONUS: Score = MAX_ENTRY / 4;

/// An entry for each side and each of [`Node::history_keys`]. It rises when a move with that key
/// causes a cutoff, and falls when such a move fails to.
///
/// Indices are taken modulo the table's size, which lets the compiler drop its bounds checks.
pub(super) struct History(Box<[[i16; HISTORY_SIZE]; 2]>);

impl Default for History {
    fn default() -> Self {
        Self(Box::new([[0; HISTORY_SIZE]; 2]))
    }
}

impl History {
    /// The history score of a move: the sum of the entries for its three keys.
    #[inline(always)]
    pub fn score(&self, side: usize, [first, second, third]: [usize; 3]) -> Score {
        let table = &self.0[side % 2];
        let sum = table[first % HISTORY_SIZE]
            + table[second % HISTORY_SIZE]
            + table[third % HISTORY_SIZE];
        Score::from(sum)
    }

    /// Rewards the last of `searched`, which caused a cutoff, and penalises the moves before it.
    #[inline(always)]
    pub fn record_cutoff(&mut self, node: &impl Node, searched: &[PackedMove], depth: i32) {
        let table = &mut self.0[node.side() % 2];
        let history_keys = node.history_keys();
        let bonus = (BONUS_PER_DEPTH_SQUARED * depth * depth).min(MAX_BONUS);
        for (index, &packed) in searched.iter().enumerate() {
            let caused_cutoff = index + 1 == searched.len();
            let change = if caused_cutoff { bonus } else { -bonus };
            for key in history_keys(packed) {
                add_within_limit(&mut table[key % HISTORY_SIZE], change);
            }
        }
    }
}

/// Adds up to [`MAX_BONUS`] to `entry`. A decay grows with the entry, and keeps it within its limit.
#[inline(always)]
pub(super) fn add_within_limit(entry: &mut i16, change: Score) {
    let decay = Score::from(*entry) * change.abs() / MAX_ENTRY;
    *entry += (change - decay) as i16;
}
