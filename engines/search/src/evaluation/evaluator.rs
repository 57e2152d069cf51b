//! Runs the network on one position after another, updating the accumulator incrementally.

use super::kernel::Kernel;
use super::layout::{MAX_HIDDEN_VALUE, input_count};
use super::weights::{HIDDEN_WEIGHT_ONE, Head, ONE, Row, Weights};
use crate::score::MAX_EVALUATION;
use crate::{Node, Score};

/// The index of an input that has changed, with [`TURNED_OFF`] set if it was on before.
type Change = u16;

const TURNED_OFF: Change = 1 << 15;
/// More than the inputs of any game. It is a power of two, so that a remainder by it is cheap.
const MAX_CHANGES: usize = 1024;

/// The inputs of a position, and the sum of their rows.
#[derive(Clone, Copy)]
struct Accumulator<Inputs> {
    inputs: Inputs,
    sums: Row,
}

/// Evaluates positions.
///
/// It keeps the accumulator of the last position in which the same side was to move, and corrects
/// it for the inputs that differ. That position is nearly always a sibling, so few of them do.
pub(crate) struct Evaluator<'a, N: Node> {
    weights: &'a Weights<N>,
    /// The last accumulator of each side.
    accumulators: [Accumulator<N::Inputs>; 2],
    /// Scratch space for [`list_changes`].
    changes: [Change; MAX_CHANGES],
}

impl<'a, N: Node> Evaluator<'a, N> {
    pub fn new(weights: &'a Weights<N>) -> Self {
        const { assert!(input_count::<N>() < MAX_CHANGES) };
        let all_off = Accumulator { inputs: N::Inputs::default(), sums: weights.input_biases };
        Self { weights, accumulators: [all_off; 2], changes: [0; MAX_CHANGES] }
    }

    /// The network's score for the side to move.
    #[inline(always)]
    pub fn evaluate(&mut self, kernel: impl Kernel, node: &N) -> Score {
        let inputs = node.inputs();
        let accumulator = &mut self.accumulators[node.side() % 2];
        let count = list_changes(accumulator.inputs.as_ref(), inputs.as_ref(), &mut self.changes);

        // A local copy of the sums can stay in the registers.
        let mut sums = accumulator.sums;
        for &change in &self.changes[..count] {
            let row = &self.weights.input_rows[usize::from(change & !TURNED_OFF)];
            // The signed shift turns the top bit into -1 or 0, so the sign is -1 or 1.
            let sign = (change as i16 >> 15) | 1;
            kernel.add_row(&mut sums, row, sign);
        }
        accumulator.inputs = inputs;
        accumulator.sums = sums;

        run_head(kernel, &self.weights.heads[node.side() % N::HEADS], &sums)
    }
}

/// Writes the inputs that differ between `old` and `new` to `changes`, and returns their number.
///
/// A branch for each changed bit would often be mispredicted. So each word writes its changes two
/// at a time, even if it has fewer left. The extra ones are overwritten or never read.
#[inline(always)]
fn list_changes(old: &[u64], new: &[u64], changes: &mut [Change; MAX_CHANGES]) -> usize {
    let mut count = 0;
    for (word_index, (&new_word, &old_word)) in new.iter().zip(old).enumerate() {
        let mut changed_bits = new_word ^ old_word;
        let true_count = count + changed_bits.count_ones() as usize;
        loop {
            for _ in 0..2 {
                let bit = changed_bits.trailing_zeros();
                let input = 64 * word_index as Change + bit as Change;
                // The product moves the input's old value to the top bit, and drops all the rest.
                let turned_off = (old_word.wrapping_shr(bit) as Change).wrapping_mul(TURNED_OFF);
                changes[count % MAX_CHANGES] = input | turned_off;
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

/// Computes the hidden layer and the output from the accumulator's `sums`.
///
/// A product of two fixed-point numbers has both their scales. Each shift divides one out again.
#[inline(always)]
fn run_head(kernel: impl Kernel, head: &Head, sums: &Row) -> Score {
    let products = kernel.clipped_dot_products(sums, &head.hidden_weights);
    let mut output = head.output_bias;
    for (unit, product) in products.into_iter().enumerate() {
        let hidden = (product + head.hidden_biases[unit]) >> HIDDEN_WEIGHT_ONE.ilog2();
        output += hidden.clamp(0, MAX_HIDDEN_VALUE * ONE) * head.output_weights[unit];
    }
    (output >> ONE.ilog2()).clamp(-MAX_EVALUATION, MAX_EVALUATION)
}
