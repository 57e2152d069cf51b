//! A network's weights as floating-point numbers.

use std::ops::{Deref, DerefMut};

use rand::RngExt;
use turnwire_core::{Random, seeded};

use super::architecture::{Architecture, BLOCK_SIZE};

/// Training keeps every weight between this and its negative, so that it fits in a weights file.
pub(crate) const MAX_WEIGHT: f32 = 7.9;

/// The first weights of the inputs are small, since many of them are added up.
const MAX_INITIAL_INPUT_WEIGHT: f32 = 0.04;
const MAX_INITIAL_HEAD_WEIGHT: f32 = 0.1;
/// A value and a gate start inside the range that they are clipped to, where they have a gradient.
const INITIAL_INPUT_BIAS: f32 = 0.4;

/// One number for each unit of a block, aligned for vector instructions. A shorter list of numbers
/// is padded with zeros.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub(crate) struct Row(pub [f32; BLOCK_SIZE]);

pub(crate) const ZERO_ROW: Row = Row([0.0; BLOCK_SIZE]);

impl Deref for Row {
    type Target = [f32; BLOCK_SIZE];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Row {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// The weights of a network. Training also keeps its gradients in this form.
#[derive(Clone, Debug)]
pub struct Weights {
    pub(crate) architecture: &'static Architecture,
    pub(crate) blocks: Vec<BlockWeights>,
    pub(crate) heads: Vec<HeadWeights>,
}

/// The weights into and out of one block of units.
#[derive(Clone, Debug)]
pub(crate) struct BlockWeights {
    /// For each input, its weights in the values and in the gates. The biases come last.
    pub inputs: Vec<[Row; 2]>,
    /// For each head and each of its hidden units, the weights of this block's units.
    pub hidden: Vec<Row>,
    /// For each output of the policy, the weights of this block's units.
    pub policy: Vec<Row>,
}

/// The weights of one head that do not depend on the network's width.
#[derive(Clone, Debug)]
pub(crate) struct HeadWeights {
    pub hidden_biases: Row,
    /// For each output, the weights of the hidden units.
    pub outputs: Vec<Row>,
    pub output_biases: Row,
}

impl Weights {
    /// A network of `width` units whose weights are all zero.
    pub(crate) fn zero(architecture: &'static Architecture, width: usize) -> Self {
        let head = HeadWeights {
            hidden_biases: ZERO_ROW,
            outputs: vec![ZERO_ROW; architecture.outputs],
            output_biases: ZERO_ROW,
        };
        Self {
            architecture,
            blocks: vec![BlockWeights::zero(architecture); width / BLOCK_SIZE],
            heads: vec![head; architecture.heads],
        }
    }

    /// An untrained network of `width` units.
    pub fn random(architecture: &'static Architecture, width: usize, seed: u64) -> Self {
        let mut weights = Self::zero(architecture, 0).widened(width, seed);
        let mut random = seeded(!seed);
        for row in weights.blocks.iter_mut().flat_map(|block| &mut block.hidden) {
            randomize(&mut row[..], MAX_INITIAL_HEAD_WEIGHT, &mut random);
        }
        for row in weights.heads.iter_mut().flat_map(|head| &mut head.outputs) {
            randomize(&mut row[..architecture.hidden], MAX_INITIAL_HEAD_WEIGHT, &mut random);
        }
        weights
    }

    /// This network with at least `width` units. It gives the same outputs, since nothing reads the
    /// new units until they are trained.
    #[must_use]
    pub fn widened(mut self, width: usize, seed: u64) -> Self {
        let mut random = seeded(seed);
        while self.width() < width {
            let mut block = BlockWeights::zero(self.architecture);
            for row in block.inputs.as_flattened_mut() {
                randomize(&mut row[..], MAX_INITIAL_INPUT_WEIGHT, &mut random);
            }
            block.inputs[self.architecture.inputs] = [Row([INITIAL_INPUT_BIAS; BLOCK_SIZE]); 2];
            self.blocks.push(block);
        }
        self
    }

    /// How many units the network has.
    pub fn width(&self) -> usize {
        self.blocks.len() * BLOCK_SIZE
    }

    /// Every row, in runs of neighbouring rows.
    pub(crate) fn rows_mut(&mut self) -> Vec<&mut [Row]> {
        let mut runs: Vec<&mut [Row]> = Vec::new();
        for BlockWeights { inputs, hidden, policy } in &mut self.blocks {
            runs.extend([inputs.as_flattened_mut(), hidden, policy]);
        }
        for HeadWeights { hidden_biases, outputs, output_biases } in &mut self.heads {
            runs.push(std::slice::from_mut(hidden_biases));
            runs.push(outputs);
            runs.push(std::slice::from_mut(output_biases));
        }
        runs
    }
}

impl BlockWeights {
    fn zero(architecture: &Architecture) -> Self {
        Self {
            inputs: vec![[ZERO_ROW; 2]; architecture.inputs + 1],
            hidden: vec![ZERO_ROW; architecture.heads * architecture.hidden],
            policy: vec![ZERO_ROW; architecture.policy_keys],
        }
    }
}

fn randomize(weights: &mut [f32], max: f32, random: &mut Random) {
    weights.fill_with(|| random.random_range(-max..max));
}
