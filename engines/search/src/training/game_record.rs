//! A self-play game in compact form, and the training examples that it contains.

use crate::{Node, PackedMove};

/// Marks a position that is not used for training.
const NO_TARGET: u16 = u16::MAX;
/// A target from 0 to 1 is stored as a whole number from 0 to this.
const TARGET_SCALE: f32 = (NO_TARGET - 1) as f32;

/// A position, and the output that the network should learn to give for it.
#[derive(Clone, Copy)]
pub(super) struct Example<N> {
    pub node: N,
    /// The points that the side to move should expect, from 0 to 1.
    pub target: f32,
}

/// A move of a game, in four bytes.
#[derive(Clone, Copy)]
pub(super) struct RecordedMove {
    pub packed: PackedMove,
    /// The target of the position in which the move was made, or [`NO_TARGET`].
    pub scaled_target: u16,
}

impl RecordedMove {
    pub fn new(packed: PackedMove, target: Option<f32>) -> Self {
        let scaled_target = target.map_or(NO_TARGET, |target| (target * TARGET_SCALE) as u16);
        Self { packed, scaled_target }
    }

    fn target(self) -> Option<f32> {
        (self.scaled_target != NO_TARGET).then(|| f32::from(self.scaled_target) / TARGET_SCALE)
    }
}

/// A finished game. Its positions are recovered by replaying it.
pub(super) struct GameRecord {
    /// The seed of [`Node::opening`].
    pub seed: u64,
    pub moves: Vec<RecordedMove>,
}

impl GameRecord {
    /// The training examples of the game, or `None` if its moves are not legal for `N`.
    pub fn examples<N: Node>(&self) -> Option<Vec<Example<N>>> {
        let mut node = N::opening(self.seed);
        let mut examples = Vec::new();
        for recorded in &self.moves {
            if node.wins_at_once() || !node.is_legal(recorded.packed) {
                return None;
            }
            if let Some(target) = recorded.target() {
                examples.push(Example { node, target });
            }
            node = node.after(recorded.packed);
        }
        Some(examples)
    }
}
