//! Correction history: learns during a search how wrong the network is about each kind of position.

use super::history::{MAX_BONUS, add_within_limit};
use crate::score::MAX_EVALUATION;
use crate::{Node, Score};

const ENTRIES: usize = 1 << 14;
/// An entry counts in sixteenths of a point of score.
const ENTRY_SCALE: Score = 16;
/// An error counts for no more than this, since a proved score says nothing of its size.
const MAX_ERROR: Score = 256;
/// An error is weighted by the depth of its search, up to this.
const MAX_DEPTH: i32 = 8;

/// For each [`Node::correction_key`], by how much recent searches have beaten the evaluation.
pub(super) struct Corrections(Box<[i16; ENTRIES]>);

impl Default for Corrections {
    fn default() -> Self {
        Self(Box::new([0; ENTRIES]))
    }
}

impl Corrections {
    /// The network's `evaluation` of `node`, with `percent` of its correction.
    #[inline(always)]
    pub fn apply(&self, node: &impl Node, evaluation: Score, percent: i32) -> Score {
        let entry = Score::from(self.0[index_of(node)]);
        let correction = entry * percent / (100 * ENTRY_SCALE);
        (evaluation + correction).clamp(-MAX_EVALUATION, MAX_EVALUATION)
    }

    /// Learns that a search of `node` to `depth` gave `error` more than the corrected evaluation.
    #[inline(always)]
    pub fn record(&mut self, node: &impl Node, error: Score, depth: i32) {
        let weighted_error = error.clamp(-MAX_ERROR, MAX_ERROR) * depth.min(MAX_DEPTH);
        let bonus = weighted_error.clamp(-MAX_BONUS, MAX_BONUS);
        add_within_limit(&mut self.0[index_of(node)], bonus);
    }
}

#[inline(always)]
fn index_of(node: &impl Node) -> usize {
    node.correction_key() as usize % ENTRIES
}
