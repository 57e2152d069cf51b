//! Runs a network on the positions of a game for two.

use crate::network::{Accumulator, InputCount, Network};
use crate::node::MAX_MOVES;
use crate::score::{MAX_EVALUATION, SCORE_SCALE};
use crate::{Instructions, Node, PackedMove, Score};

/// More than the inputs of any game. It is a power of two, so that a remainder by it is cheap.
const MAX_INPUTS: usize = 1024;
/// More than the policy keys of any game, and a power of two for the same reason.
const MAX_POLICY_KEYS: usize = 2048;

/// Evaluates positions and their moves.
pub(crate) struct Evaluator<'a, N: Node> {
    /// For each side, the accumulator of the last position in which that side was to move.
    accumulators: [Accumulator<'a>; 2],
    /// The inputs of those two positions.
    inputs: [N::Inputs; 2],
    /// Scratch space for [`Self::list_changes`].
    changes: [InputCount; MAX_INPUTS],
    /// By key, the policy's output for the position of the last [`Self::run_policy`].
    policy: [i16; MAX_POLICY_KEYS],
    keys: [u16; MAX_INPUTS],
}

impl<'a, N: Node> Evaluator<'a, N> {
    pub fn new(network: &'a Network, instructions: Instructions) -> Self {
        const { assert!(N::ARCHITECTURE.inputs < MAX_INPUTS) };
        const { assert!(N::ARCHITECTURE.policy_keys <= MAX_POLICY_KEYS) };
        const { assert!(3 * MAX_MOVES < MAX_INPUTS) };
        Self {
            accumulators: std::array::from_fn(|_| Accumulator::new(network, instructions)),
            inputs: Default::default(),
            changes: [InputCount::default(); _],
            policy: [0; _],
            keys: [0; _],
        }
    }

    /// The network's score for the side to move.
    #[inline(always)]
    pub fn evaluate(&mut self, node: &N) -> Score {
        let count = self.list_changes(node);
        let accumulator = &mut self.accumulators[node.side() % 2];
        let [log_odds, ..] = accumulator.evaluate(&self.changes[..count], node.head());
        ((log_odds * SCORE_SCALE as f32) as Score).clamp(-MAX_EVALUATION, MAX_EVALUATION)
    }

    /// Runs the policy on `node`, for the keys of `moves`.
    #[inline(always)]
    pub fn run_policy(&mut self, node: &N, moves: impl Iterator<Item = PackedMove>) {
        let keys_of = node.policy_keys();
        let mut is_listed = [false; MAX_POLICY_KEYS];
        let mut key_count = 0;
        for packed in moves {
            for key in keys_of(packed) {
                // A key that is already listed is overwritten by the next, which needs no branch.
                self.keys[key_count % MAX_INPUTS] = key as u16;
                key_count += usize::from(!is_listed[key % MAX_POLICY_KEYS]);
                is_listed[key % MAX_POLICY_KEYS] = true;
            }
        }

        let change_count = self.list_changes(node);
        let changes = &self.changes[..change_count];
        let accumulator = &mut self.accumulators[node.side() % 2];
        accumulator.run_policy(changes, &self.keys[..key_count], SCORE_SCALE, &mut self.policy);
    }

    /// The score of a move with these policy keys, from the last [`Self::run_policy`]. Only the
    /// differences between such scores mean anything.
    #[inline(always)]
    pub fn policy_score(&self, [first, second, third]: [usize; 3]) -> Score {
        let output = |key: usize| Score::from(self.policy[key % MAX_POLICY_KEYS]);
        output(first) + output(second) + output(third)
    }

    /// Writes how the inputs of `node` differ from the last ones of its side, and returns the
    /// number of changes.
    ///
    /// A branch for each changed bit would often be mispredicted. So each word writes its changes
    /// two at a time, even if it has fewer left. The extra ones are overwritten or never read.
    #[inline(always)]
    fn list_changes(&mut self, node: &N) -> usize {
        let new = node.inputs();
        let old = std::mem::replace(&mut self.inputs[node.side() % 2], new);
        let mut count = 0;
        for (word_index, (&new_word, &old_word)) in
            new.as_ref().iter().zip(old.as_ref()).enumerate()
        {
            let mut changed_bits = new_word ^ old_word;
            let true_count = count + changed_bits.count_ones() as usize;
            loop {
                for _ in 0..2 {
                    let bit = changed_bits.trailing_zeros();
                    let is_on = (new_word.wrapping_shr(bit) & 1) as i16;
                    let input = 64 * word_index as u16 + bit as u16;
                    self.changes[count % MAX_INPUTS] = InputCount { input, count: 2 * is_on - 1 };
                    count += 1;
                    // This clears the lowest bit that is set.
                    changed_bits &= changed_bits.wrapping_sub(1);
                }
                if changed_bits == 0 {
                    break;
                }
            }
            count = true_count;
        }
        count
    }
}
