//! The evaluation network: binary inputs, a wide and a narrow hidden layer, and a score.
//!
//! All of it is integer arithmetic, so every processor gives the same scores. The wide layer is not
//! computed afresh. It is kept from the last position that the same side had to move in, which is
//! nearly always a sibling, and corrected by the few inputs that differ.

mod kernel;
mod weights;

pub(crate) use kernel::{Kernel, with_kernel};
pub use weights::Weights;
pub(crate) use weights::{NARROW, NARROW_CEILING, Parts, Row, SECOND_ONE, WIDE, input_count};

use crate::score::{SUREST, UNIT};
use crate::{Node, Score};

/// More than the inputs of any game, and a power of two.
const MOST_CHANGES: usize = 1024;
/// Marks an input that has gone off.
const OFF: u16 = 1 << 15;

/// Evaluates one position after another.
pub(crate) struct Evaluator<'a, N: Node> {
    weights: &'a Weights<N>,
    /// By side: the last inputs, and their sums.
    last: [(N::Inputs, Row); 2],
    changes: [u16; MOST_CHANGES],
}

impl<'a, N: Node> Evaluator<'a, N> {
    pub fn new(weights: &'a Weights<N>) -> Self {
        const { assert!(input_count::<N>() < MOST_CHANGES) };
        let empty = (N::Inputs::default(), weights.bias);
        Self { weights, last: [empty; 2], changes: [0; MOST_CHANGES] }
    }

    #[inline(always)]
    pub fn evaluate(&mut self, kernel: impl Kernel, node: &N) -> Score {
        let (inputs, (before, kept)) = (node.inputs(), &mut self.last[node.side() % 2]);
        let mut count = 0;
        for (word, (&now, &before)) in inputs.as_ref().iter().zip(before.as_ref()).enumerate() {
            let mut differences = now ^ before;
            let end = count + differences.count_ones() as usize;
            // Two at a time, and once too often, since a branch on each would be mispredicted.
            loop {
                for _ in 0..2 {
                    let bit = differences.trailing_zeros();
                    let sign = (before.wrapping_shr(bit) as u16).wrapping_mul(OFF);
                    self.changes[count % MOST_CHANGES] = (64 * word as u16 + bit as u16) | sign;
                    differences &= differences.wrapping_sub(1);
                    count += 1;
                }
                if differences == 0 {
                    break;
                }
            }
            count = end;
        }

        let mut sums = *kept;
        for &change in &self.changes[..count] {
            let row = &self.weights.first[usize::from(change & !OFF)];
            kernel.add(&mut sums, row, change as i16 >> 15 | 1);
        }
        (*before, *kept) = (inputs, sums);

        let head = &self.weights.heads[node.side() % N::HEADS];
        let (products, mut total) = (kernel.multiply(&sums, &head.second), head.third_bias);
        for (unit, product) in products.into_iter().enumerate() {
            let narrow = (product + head.second_bias[unit]) >> SECOND_ONE.ilog2();
            total += narrow.clamp(0, NARROW_CEILING * UNIT) * head.third[unit];
        }
        (total >> UNIT.ilog2()).clamp(-SUREST, SUREST)
    }
}
