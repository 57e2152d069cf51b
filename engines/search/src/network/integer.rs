//! A network's weights as fixed-point integers, in the order in which they are used.

use super::architecture::{Architecture, BLOCK_SIZE, Outputs};
use super::kernel::{LANES, Vector, WIDE_LANES};
use super::weights::{Row, Weights};

/// The integer that stands for 1.0 in a unit's value, in its gate, and in the inputs' weights.
pub(super) const SUM_ONE: i16 = 1024;
/// The integer that stands for 1.0 in a unit.
pub(super) const UNIT_ONE: i16 = 512;
/// The integer that stands for 1.0 in a weight by which a unit is multiplied.
pub(super) const WEIGHT_ONE: i16 = 2048;

/// One number for each unit of a block.
pub(super) type Block = [Vector; BLOCK_SIZE / LANES];

/// One number for each value and each gate of a block.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sums {
    pub values: Block,
    pub gates: Block,
}

/// Sixteen hidden units, which are computed together.
#[derive(Debug)]
pub(super) struct HiddenGroup {
    /// A vector for each pair of neighbouring units. It has both their weights in the first hidden
    /// unit, then both in the second, and so on.
    pub weights: Vec<Vector>,
    pub biases: [f32; WIDE_LANES],
    /// For each of these hidden units, its weights in the outputs.
    pub outputs: [Outputs; WIDE_LANES],
}

#[derive(Debug)]
pub(super) struct Head {
    pub groups: Vec<HiddenGroup>,
    pub output_biases: Outputs,
}

/// A network that is ready to evaluate positions.
#[derive(Debug)]
pub struct Network {
    pub(crate) architecture: &'static Architecture,
    /// By input and then by block, what a count of 1 adds to the sums.
    pub(super) inputs: Vec<Sums>,
    /// By block, the sums when every input is zero.
    pub(super) biases: Vec<Sums>,
    /// Whether any input changes a gate. None does in the networks of release `0495885`.
    pub(super) has_gates: bool,
    pub(super) heads: Vec<Head>,
    /// By output of the policy and then by block, the weights of the units.
    pub(super) policy: Vec<Block>,
}

impl Network {
    /// Rounds `weights` to integers.
    pub fn new(weights: &Weights) -> Self {
        let Weights { architecture, ref blocks, .. } = *weights;
        let sums_of = |input: usize, step: f32| {
            blocks.iter().map(move |block| {
                let scale = step * f32::from(SUM_ONE);
                let [values, gates] = &block.inputs[input];
                Sums { values: round_row(values, scale), gates: round_row(gates, scale) }
            })
        };
        let policy_of = |key: usize| {
            blocks.iter().map(move |block| round_row(&block.policy[key], WEIGHT_ONE.into()))
        };
        let inputs: Vec<Sums> = (0..architecture.inputs)
            .flat_map(|input| sums_of(input, (architecture.input_step)(input)))
            .collect();
        Self {
            architecture,
            has_gates: inputs.iter().any(|sums| !is_zero(&sums.gates)),
            inputs,
            biases: sums_of(architecture.inputs, 1.0).collect(),
            heads: (0..architecture.heads).map(|head| Head::new(weights, head)).collect(),
            policy: (0..architecture.policy_keys).flat_map(policy_of).collect(),
        }
    }

    /// Whether its policy has been trained. If not, all the policy's weights are zero.
    pub(crate) fn has_policy(&self) -> bool {
        !self.policy.iter().all(is_zero)
    }
}

impl Head {
    fn new(weights: &Weights, head: usize) -> Self {
        let first_units = (0..weights.architecture.hidden).step_by(WIDE_LANES);
        Self {
            groups: first_units.map(|first| HiddenGroup::new(weights, head, first)).collect(),
            output_biases: part_of_row(&weights.heads[head].output_biases, 0),
        }
    }
}

impl HiddenGroup {
    /// The group that starts with the hidden unit `first` of `head`.
    fn new(weights: &Weights, head: usize, first: usize) -> Self {
        let mut pairs = Vec::new();
        for block in &weights.blocks {
            let rows = &block.hidden[head * weights.architecture.hidden + first..];
            for unit in (0..BLOCK_SIZE).step_by(2) {
                let weight = |lane: usize| rows[lane / 2][unit + lane % 2];
                pairs.push(Vector(std::array::from_fn(|lane| {
                    round(weight(lane), WEIGHT_ONE.into())
                })));
            }
        }
        let head = &weights.heads[head];
        let outputs_of = |unit: usize| {
            std::array::from_fn(|output| head.outputs.get(output).map_or(0.0, |row| row[unit]))
        };
        Self {
            weights: pairs,
            biases: part_of_row(&head.hidden_biases, first),
            outputs: std::array::from_fn(|lane| outputs_of(first + lane)),
        }
    }
}

fn is_zero(block: &Block) -> bool {
    block.iter().all(|weights| weights.0 == [0; LANES])
}

fn part_of_row<const LENGTH: usize>(row: &Row, first: usize) -> [f32; LENGTH] {
    std::array::from_fn(|index| row[first + index])
}

fn round_row(row: &Row, scale: f32) -> Block {
    let (parts, _) = row.as_chunks::<LANES>();
    std::array::from_fn(|part| Vector(parts[part].map(|weight| round(weight, scale))))
}

fn round(weight: f32, scale: f32) -> i16 {
    (weight * scale).round() as i16
}
