//! Gradient descent on the evaluation network: floating point, cross-entropy loss, and Adam.
//!
//! Every sum is taken in a fixed order, so every width of vector gives the same bits.

use std::marker::PhantomData;

use arrayvec::ArrayVec;
use rand::RngExt;
use turnwire_core::{Random, seeded};

use super::game_record::Example;
use crate::adam::{self, add_scaled};
use crate::evaluation::layout::{
    ACCUMULATOR_SIZE, HIDDEN_SIZE, MAX_HIDDEN_VALUE, OUTPUT_BIAS_INDEX, OUTPUT_WEIGHTS_START,
    head_range, input_count, input_layer_len, total_len,
};
use crate::evaluation::{Kernel, with_kernel};
use crate::{Instructions, Node, SYMMETRIES, apply_symmetry};

/// Each step shrinks every weight by this share, times the learning rate.
const WEIGHT_DECAY: f32 = 0.02;
/// Weights are clamped to this size, which is well within what the integer network can hold.
const MAX_WEIGHT: f32 = 4.0;

/// The first weights are drawn from between this and its negative.
const MAX_INITIAL_WEIGHT: f32 = 0.1;
/// Those of the input layer are then scaled down, since many of its rows are added up.
const INITIAL_INPUT_SCALE: f32 = 0.3;
/// The accumulator starts inside the range that it is clipped to, where it has a gradient.
const INITIAL_INPUT_BIAS: f32 = 0.2;

/// The inputs that are on. The row of biases counts as one more input, which is always on.
type ActiveInputs = ArrayVec<u16, 1024>;

/// The weights, and what Adam remembers about each, in the order of [`crate::evaluation::layout`].
pub(super) struct Parameters {
    pub weights: Vec<f32>,
    /// The running mean of each weight's gradient.
    pub means: Vec<f32>,
    /// The running variance of each weight's gradient.
    pub variances: Vec<f32>,
}

impl Parameters {
    /// An untrained network.
    pub fn random<N: Node>(seed: u64) -> Self {
        let mut random = seeded(seed);
        let count = total_len::<N>();
        let mut weights: Vec<f32> = (0..count)
            .map(|_| random.random_range(-MAX_INITIAL_WEIGHT..MAX_INITIAL_WEIGHT))
            .collect();

        let input_layer = &mut weights[..input_layer_len::<N>()];
        let (rows, biases) = input_layer.split_at_mut(input_count::<N>() * ACCUMULATOR_SIZE);
        for weight in rows {
            *weight *= INITIAL_INPUT_SCALE;
        }
        biases.fill(INITIAL_INPUT_BIAS);

        Self { weights, means: vec![0.0; count], variances: vec![adam::FIRST_VARIANCE; count] }
    }
}

/// The values of the network's units for one position, after clipping.
struct Activations {
    accumulator: [f32; ACCUMULATOR_SIZE],
    hidden: [f32; HIDDEN_SIZE],
    /// The points that the network expects for the side to move, from 0 to 1.
    output: f32,
}

/// Improves a network, one batch of examples at a time.
pub(super) struct Trainer<N> {
    pub parameters: Parameters,
    /// The gradient of the current batch, summed over its examples.
    gradient: Vec<f32>,
    /// For each symmetry of the board, the input to which it takes each input.
    symmetric_inputs: [Vec<u16>; SYMMETRIES],
    game: PhantomData<N>,
}

impl<N: Node> Trainer<N> {
    pub fn new(parameters: Parameters) -> Self {
        let symmetric_inputs = std::array::from_fn(|symmetry| {
            (0..input_count::<N>()).map(|input| symmetric_input::<N>(input, symmetry)).collect()
        });
        let gradient = vec![0.0; total_len::<N>()];
        Self { parameters, gradient, symmetric_inputs, game: PhantomData }
    }

    /// Takes one step of gradient descent, with each example under a random symmetry of the board.
    /// Returns the sum of the squared errors.
    pub fn train_batch(&mut self, batch: &[Example<N>], rate: f32, random: &mut Random) -> f32 {
        with_kernel!(Instructions::detect(), kernel => kernel.run(
            #[inline(always)]
            || {
                let mut squared_errors = 0.0;
                for example in batch {
                    let symmetry = random.random_range(0..SYMMETRIES);
                    squared_errors += self.add_to_gradient(example, symmetry);
                }
                self.update_weights(rate);
                squared_errors
            }
        ))
    }

    /// Adds one example's gradient to the batch's, and returns its squared error.
    #[inline(always)]
    fn add_to_gradient(&mut self, example: &Example<N>, symmetry: usize) -> f32 {
        let mut inputs = ActiveInputs::new();
        self.list_active_inputs(&example.node, symmetry, &mut inputs);
        let side = example.node.side();

        let activations = self.forward(&inputs, side);
        // For the cross-entropy of a sigmoid, this is also the gradient before the sigmoid.
        let error = activations.output - example.target;
        self.backward(&inputs, side, &activations, error);
        error * error
    }

    #[inline(always)]
    fn list_active_inputs(&self, node: &N, symmetry: usize, active: &mut ActiveInputs) {
        for (word_index, &word) in node.inputs().as_ref().iter().enumerate() {
            let mut bits = word;
            while bits != 0 {
                let input = 64 * word_index + bits.trailing_zeros() as usize;
                active.push(self.symmetric_inputs[symmetry][input]);
                // This clears the lowest bit that is set.
                bits &= bits - 1;
            }
        }
        let bias_row = input_count::<N>() as u16;
        active.push(bias_row);
    }

    /// The forward pass.
    #[inline(always)]
    fn forward(&self, inputs: &[u16], side: usize) -> Activations {
        let weights = &self.parameters.weights;
        let (input_rows, _) = weights.as_chunks::<ACCUMULATOR_SIZE>();
        let accumulator = accumulate(input_rows, inputs);

        let (hidden_rows, rest) = weights[head_range::<N>(side)].as_chunks::<ACCUMULATOR_SIZE>();
        let mut hidden = [0.0; HIDDEN_SIZE];
        let mut logit = rest[OUTPUT_BIAS_INDEX];
        for unit in 0..HIDDEN_SIZE {
            let bias = rest[unit];
            let sum = dot_product(&accumulator, &hidden_rows[unit]) + bias;
            hidden[unit] = sum.clamp(0.0, MAX_HIDDEN_VALUE as f32);
            logit += hidden[unit] * rest[OUTPUT_WEIGHTS_START + unit];
        }

        let output = 1.0 / (1.0 + (-logit).exp());
        Activations { accumulator, hidden, output }
    }

    /// Backpropagation of the output's `error`. A unit that was clipped passes no gradient on.
    #[inline(always)]
    fn backward(&mut self, inputs: &[u16], side: usize, activations: &Activations, error: f32) {
        let Activations { accumulator, hidden, .. } = activations;
        let head = &self.parameters.weights[head_range::<N>(side)];
        let (hidden_rows, rest) = head.as_chunks::<ACCUMULATOR_SIZE>();
        let head_gradient = &mut self.gradient[head_range::<N>(side)];
        let (hidden_row_gradients, rest_gradient) = head_gradient.as_chunks_mut();

        // The output and the hidden layer.
        let mut accumulator_errors = [0.0; ACCUMULATOR_SIZE];
        rest_gradient[OUTPUT_BIAS_INDEX] += error;
        for unit in 0..HIDDEN_SIZE {
            rest_gradient[OUTPUT_WEIGHTS_START + unit] += error * hidden[unit];
            if 0.0 < hidden[unit] && hidden[unit] < MAX_HIDDEN_VALUE as f32 {
                let unit_error = error * rest[OUTPUT_WEIGHTS_START + unit];
                rest_gradient[unit] += unit_error;
                add_scaled(&mut hidden_row_gradients[unit], accumulator, unit_error);
                add_scaled(&mut accumulator_errors, &hidden_rows[unit], unit_error);
            }
        }

        // The input layer. `&` has no branch, unlike `&&`, so the loop can be vectorised.
        for (unit_error, &value) in accumulator_errors.iter_mut().zip(accumulator) {
            let is_unclipped = (0.0 < value) & (value < 1.0);
            *unit_error = if is_unclipped { *unit_error } else { 0.0 };
        }
        let (input_row_gradients, _) = self.gradient.as_chunks_mut();
        for &input in inputs {
            add_scaled(&mut input_row_gradients[usize::from(input)], &accumulator_errors, 1.0);
        }
    }

    /// Applies the batch's gradient and the weight decay.
    #[inline(always)]
    fn update_weights(&mut self, rate: f32) {
        let Parameters { weights, means, variances } = &mut self.parameters;
        adam::step([weights, &mut self.gradient, means, variances], rate);
        for weight in weights {
            let decayed = (*weight * (1.0 - WEIGHT_DECAY * rate)).clamp(-MAX_WEIGHT, MAX_WEIGHT);
            // A tiny weight becomes zero before it can decay into a slow subnormal number.
            *weight = if decayed.abs() < f32::EPSILON { 0.0 } else { decayed };
        }
    }
}

/// The sum of the rows of `inputs`, clipped to between 0 and 1.
#[inline(always)]
fn accumulate(rows: &[[f32; ACCUMULATOR_SIZE]], inputs: &[u16]) -> [f32; ACCUMULATOR_SIZE] {
    // A whole row does not fit in the registers, so it is summed in parts that do.
    const PART_SIZE: usize = 64;

    let mut accumulator = [0.0; ACCUMULATOR_SIZE];
    let (parts, _) = accumulator.as_chunks_mut::<PART_SIZE>();
    for (part_index, part) in parts.iter_mut().enumerate() {
        let mut sums = [0.0; PART_SIZE];
        for &input in inputs {
            let (row_parts, _) = rows[usize::from(input)].as_chunks();
            add_scaled(&mut sums, &row_parts[part_index], 1.0);
        }
        for (value, sum) in part.iter_mut().zip(sums) {
            *value = sum.clamp(0.0, 1.0);
        }
    }
    accumulator
}

/// The compiler may not reorder a sum of floats, so this keeps separate sums that it can vectorise.
#[inline(always)]
fn dot_product(left: &[f32; ACCUMULATOR_SIZE], right: &[f32; ACCUMULATOR_SIZE]) -> f32 {
    const LANES: usize = 32;

    let mut sums = [0.0; LANES];
    let (left_chunks, _) = left.as_chunks::<LANES>();
    let (right_chunks, _) = right.as_chunks::<LANES>();
    for (left, right) in left_chunks.iter().zip(right_chunks) {
        for lane in 0..LANES {
            sums[lane] += left[lane] * right[lane];
        }
    }

    // The upper half of the sums is added to the lower half, until one sum is left.
    for half in [16, 8, 4, 2, 1] {
        for lane in 0..half {
            sums[lane] += sums[lane + half];
        }
    }
    sums[0]
}

/// The input to which `symmetry` takes `input`: the moved square, in the same plane.
fn symmetric_input<N: Node>(input: usize, symmetry: usize) -> u16 {
    let width = N::BOARD_WIDTH;
    let square = input % N::PLANE_BITS;
    let is_unused_bit = square >= width * width;
    if is_unused_bit {
        return input as u16;
    }
    let plane_start = input - square;
    let [row, column] = apply_symmetry([square / width, square % width], width, symmetry);
    (plane_start + row * width + column) as u16
}
