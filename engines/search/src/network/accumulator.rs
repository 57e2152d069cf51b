//! Runs a network on one position after another.
//!
//! The sums of the first layer are kept, and corrected for the inputs that differ from the last
//! position. That is nearly always a sibling in a search tree, so few of them do.
//!
//! Integer arithmetic wraps round here, so that no weights file can cause a panic.

use std::hint::black_box;

use super::architecture::{BLOCK_SIZE, Outputs};
use super::integer::{Block, HiddenGroup, Network, SUM_ONE, Sums, UNIT_ONE, WEIGHT_ONE};
use super::kernel::{Kernel, LANES, Totals, Vector, WIDE_LANES, with_kernel};
use crate::Instructions;

/// The integer that stands for 1.0 in the product of a unit and a weight.
const PRODUCT_ONE: i32 = UNIT_ONE as i32 * WEIGHT_ONE as i32;

/// An input with its count, or with a change in its count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(4))]
pub struct InputCount {
    /// Which input it is.
    pub input: u16,
    /// Its count, or the change.
    pub count: i16,
}

/// A network's first layer for one position.
#[derive(Clone)]
pub struct Accumulator<'a> {
    network: &'a Network,
    instructions: Instructions,
    /// By block, the values and gates before they are clipped.
    sums: Vec<Sums>,
    /// By block, the units.
    units: Vec<Block>,
}

impl<'a> Accumulator<'a> {
    /// Starts with every input at zero.
    pub fn new(network: &'a Network, instructions: Instructions) -> Self {
        let sums = network.biases.clone();
        let units = vec![[Vector([0; LANES]); _]; sums.len()];
        Self { network, instructions, sums, units }
    }

    /// Applies `changes` to the inputs, and returns the outputs of `head`.
    #[inline(never)]
    pub fn evaluate(&mut self, changes: &[InputCount], head: usize) -> Outputs {
        with_kernel!(self.instructions, kernel => {
            self.update(kernel, changes);
            self.run_head(kernel, head)
        })
    }

    /// Applies `changes` to the inputs. Then writes the policy's output for each of `keys` to
    /// `outputs[key]`, as log-odds times `scale`, which is a power of two.
    #[inline(never)]
    pub(crate) fn run_policy(
        &mut self,
        changes: &[InputCount],
        keys: &[u16],
        scale: i32,
        outputs: &mut [i16],
    ) {
        let shift = (PRODUCT_ONE / scale).ilog2();
        with_kernel!(self.instructions, kernel => {
            self.update(kernel, changes);
            for &key in keys {
                let output = self.policy_output(kernel, key.into());
                outputs[usize::from(key)] = (output >> shift) as i16;
            }
        })
    }

    /// Each pass over `changes` corrects as many blocks as the registers can hold.
    #[inline(always)]
    fn update<K: Kernel>(&mut self, _: K, changes: &[InputCount]) {
        let block_count = self.sums.len();
        if !self.network.has_gates {
            self.update_sums::<1, false>(changes)
        } else if K::BLOCKS_IN_REGISTERS >= 4 && block_count.is_multiple_of(4) {
            self.update_sums::<4, true>(changes)
        } else if K::BLOCKS_IN_REGISTERS >= 2 && block_count.is_multiple_of(2) {
            self.update_sums::<2, true>(changes)
        } else {
            self.update_sums::<1, true>(changes)
        }
    }

    /// Corrects the sums in groups of `BLOCKS` blocks.
    #[inline(always)]
    fn update_sums<const BLOCKS: usize, const HAS_GATES: bool>(&mut self, changes: &[InputCount]) {
        let max_value = (self.network.architecture.max_value * f32::from(SUM_ONE)) as i16;
        let (inputs, _) = self.network.inputs.as_chunks::<BLOCKS>();
        let (groups, _) = self.sums.as_chunks_mut::<BLOCKS>();
        let (units, _) = self.units.as_chunks_mut::<BLOCKS>();
        let group_count = groups.len();
        for (group, (stored, units)) in groups.iter_mut().zip(units).enumerate() {
            // A local copy of the sums can stay in the registers.
            let mut sums = *stored;
            for &InputCount { input, count } in changes {
                let weights = &inputs[usize::from(input) * group_count + group];
                for block in 0..BLOCKS {
                    add_multiple(&mut sums[block].values, &weights[block].values, count);
                    if HAS_GATES {
                        add_multiple(&mut sums[block].gates, &weights[block].gates, count);
                    }
                }
            }
            *stored = sums;
            for block in 0..BLOCKS {
                units[block] = gated_units(&sums[block], max_value);
            }
        }
    }

    #[inline(always)]
    fn run_head(&self, kernel: impl Kernel, head: usize) -> Outputs {
        let max_hidden = self.network.architecture.max_hidden;
        let head = &self.network.heads[head];
        let mut outputs = head.output_biases;
        for group in &head.groups {
            let totals = self.hidden_totals(kernel, group);
            let mut hidden = group.biases;
            for (sum, total) in hidden.iter_mut().zip(totals) {
                *sum = (*sum + total as f32 / PRODUCT_ONE as f32).max(0.0).min(max_hidden);
            }
            outputs = add_outputs(outputs, weighted_sums(&hidden, &group.outputs));
        }
        outputs
    }

    /// The weighted sum of the units for each hidden unit of `group`.
    #[inline(always)]
    fn hidden_totals(&self, kernel: impl Kernel, group: &HiddenGroup) -> Totals {
        let mut totals = [0; WIDE_LANES];
        let (weights_by_vector, _) = group.weights.as_chunks::<WIDE_LANES>();
        for (units, weights) in self.units.as_flattened().iter().zip(weights_by_vector) {
            let pairs: [u32; WIDE_LANES] = pulp::cast(units.0);
            for (pair, &pair_weights) in pairs.into_iter().zip(weights) {
                let repeated_pair = Vector(pulp::cast([pair; WIDE_LANES]));
                totals = kernel.multiply_add(totals, repeated_pair, pair_weights);
            }
        }
        totals
    }

    #[inline(always)]
    fn policy_output(&self, kernel: impl Kernel, key: usize) -> i32 {
        let weights = &self.network.policy[key * self.units.len()..][..self.units.len()];
        let mut totals = [0; WIDE_LANES];
        for (units, weights) in self.units.iter().zip(weights) {
            for part in 0..BLOCK_SIZE / LANES {
                totals = kernel.multiply_add(totals, units[part], weights[part]);
            }
        }
        totals.into_iter().fold(0, i32::wrapping_add)
    }
}

/// Adds `weights` times `count` to `sums`.
#[inline(always)]
fn add_multiple(sums: &mut Block, weights: &Block, count: i16) {
    for (sums, weights) in sums.iter_mut().zip(weights) {
        for (sum, weight) in sums.0.iter_mut().zip(weights.0) {
            *sum = sum.wrapping_add(weight.wrapping_mul(count));
        }
    }
}

/// Each clipped value times its clipped gate.
#[inline(always)]
fn gated_units(sums: &Sums, max_value: i16) -> Block {
    // Processors have an instruction that keeps the high half of a product of two `u16`s. Scaling
    // the gate up by this makes that half a unit.
    const GATE_FACTOR: u16 = ((UNIT_ONE as u32) << 16).div_ceil((SUM_ONE as u32).pow(2)) as u16;

    let mut units = sums.values;
    for (units, gates) in units.iter_mut().zip(&sums.gates) {
        for (unit, gate) in units.0.iter_mut().zip(gates.0) {
            let value = (*unit).min(max_value).max(0) as u16;
            let gate = (gate.clamp(0, SUM_ONE) as u16).wrapping_mul(GATE_FACTOR);
            *unit = ((u32::from(value) * u32::from(gate)) >> 16) as i16;
        }
    }
    units
}

/// The weighted sum of the `hidden` units for each output. The products are added in a fixed order,
/// so that every instruction set rounds alike.
#[inline(always)]
fn weighted_sums(hidden: &[f32; WIDE_LANES], weights: &[Outputs; WIDE_LANES]) -> Outputs {
    // Without `black_box` here and below, the compiler splits the vectors into single numbers.
    let hidden = black_box(hidden);
    let mut sums = *weights;
    for (sum, unit) in sums.iter_mut().zip(hidden) {
        *sum = sum.map(|weight| weight * unit);
    }
    for half in [8, 4, 2, 1] {
        for unit in 0..half {
            sums[unit] = add_outputs(sums[unit], sums[unit + half]);
        }
    }
    black_box(sums[0])
}

#[inline(always)]
fn add_outputs(left: Outputs, right: Outputs) -> Outputs {
    std::array::from_fn(|output| left[output] + right[output])
}
