//! The gradient of the loss on a batch of samples.
//!
//! The loss is the cross-entropy of the chances, plus a share of the cross-entropy of the policy.
//! Every sum is taken in a fixed order, so every width of vector gives the same bits.

use super::trainable::Sample;
use crate::Instructions;
use crate::network::{Architecture, BLOCK_SIZE, InputCount, MAX_OUTPUTS, Row, Weights, ZERO_ROW};

/// How much the policy's loss counts. Its errors are far larger than those of the chances, so at
/// full weight it would take the units over.
const POLICY_WEIGHT: f32 = 0.05;

/// Sums over the samples of one or more batches.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LossTotals {
    /// The squared errors of the chances.
    pub squared_errors: f64,
    /// How many samples had chances.
    pub chance_samples: u64,
    /// The cross-entropies of the policy.
    pub policy_losses: f64,
    /// How many samples had moves.
    pub policy_samples: u64,
}

/// Computes gradients, and keeps its buffers from one batch to the next.
pub(crate) struct Backpropagation {
    /// The gradient of the latest batches, summed over their samples.
    pub gradient: Weights,
    pub totals: LossTotals,
    /// [`Architecture::input_step`] for each input.
    input_steps: Vec<f32>,
    /// By sample and then by block: first the sums of the values and gates, and later their errors.
    sums: Vec<[Row; 2]>,
    /// By block, the units of the current sample.
    units: Vec<Row>,
    /// By block, the gradient of the loss with respect to those units.
    unit_errors: Vec<Row>,
    policy: PolicyBuffers,
}

/// What is known about the policy of the current sample.
struct PolicyBuffers {
    /// The keys that its moves use, each once.
    keys: Vec<u16>,
    /// By key, its output, if it is one of `keys`.
    outputs: Vec<Option<f32>>,
    /// By key, the gradient of the loss with respect to its output.
    errors: Vec<f32>,
    /// By move, its odds of being the best.
    odds: Vec<f32>,
}

impl Backpropagation {
    /// Buffers for a network of the same sizes as `weights`.
    pub fn new(weights: &Weights) -> Self {
        let architecture = weights.architecture;
        Self {
            gradient: Weights::zero(architecture, weights.width()),
            totals: LossTotals::default(),
            input_steps: (0..architecture.inputs).map(architecture.input_step).collect(),
            sums: Vec::new(),
            units: vec![ZERO_ROW; weights.blocks.len()],
            unit_errors: vec![ZERO_ROW; weights.blocks.len()],
            policy: PolicyBuffers {
                keys: Vec::new(),
                outputs: vec![None; architecture.policy_keys],
                errors: vec![0.0; architecture.policy_keys],
                odds: Vec::new(),
            },
        }
    }

    /// Adds the gradient and the losses of `batch` to those that are here.
    pub fn add_batch(&mut self, weights: &Weights, batch: &[Sample]) {
        self.sums.resize(batch.len() * weights.blocks.len(), [ZERO_ROW; 2]);
        Instructions::detect().run(
            #[inline(always)]
            || {
                self.sum_inputs(weights, batch);
                for (index, sample) in batch.iter().enumerate() {
                    self.run_upper_layers(weights, index, sample);
                }
                self.add_input_gradients(batch);
            },
        );
    }

    /// The forward pass of the first layer. It takes one block at a time through the whole batch,
    /// since one block's weights fit in the processor's cache.
    #[inline(always)]
    fn sum_inputs(&mut self, weights: &Weights, batch: &[Sample]) {
        for (block_index, block) in weights.blocks.iter().enumerate() {
            for (index, sample) in batch.iter().enumerate() {
                let [mut values, mut gates] = block.inputs[weights.architecture.inputs];
                for &InputCount { input, count } in &sample.inputs {
                    let size = f32::from(count) * self.input_steps[usize::from(input)];
                    let [value_weights, gate_weights] = &block.inputs[usize::from(input)];
                    add_scaled(&mut values, value_weights, size);
                    add_scaled(&mut gates, gate_weights, size);
                }
                self.sums[index * weights.blocks.len() + block_index] = [values, gates];
            }
        }
    }

    /// Both passes of all that follows the first layer. It replaces the sample's sums by their
    /// errors.
    #[inline(always)]
    fn run_upper_layers(&mut self, weights: &Weights, index: usize, sample: &Sample) {
        let max_value = weights.architecture.max_value;
        let sample_sums = index * self.units.len()..(index + 1) * self.units.len();
        for (units, [values, gates]) in self.units.iter_mut().zip(&self.sums[sample_sums.clone()]) {
            for lane in 0..BLOCK_SIZE {
                units[lane] = clip(values[lane], max_value) * clip(gates[lane], 1.0);
            }
        }

        self.unit_errors.fill(ZERO_ROW);
        if let Some(target) = sample.chances {
            self.run_head(weights, sample.head, target);
        }
        if !sample.moves.is_empty() {
            self.run_policy(weights, &sample.moves);
        }

        for (errors, [values, gates]) in self.unit_errors.iter().zip(&mut self.sums[sample_sums]) {
            for lane in 0..BLOCK_SIZE {
                let value_error = errors[lane] * clip(gates[lane], 1.0);
                let gate_error = errors[lane] * clip(values[lane], max_value);
                values[lane] = if is_unclipped(values[lane], max_value) {
                    value_error
                } else {
                    overflow_penalty(values[lane])
                };
                gates[lane] = if is_unclipped(gates[lane], 1.0) {
                    gate_error
                } else {
                    overflow_penalty(gates[lane])
                };
            }
        }
    }

    /// Both passes of a head, which should give the chances in `target`.
    #[inline(always)]
    fn run_head(&mut self, weights: &Weights, head: usize, target: [f32; MAX_OUTPUTS]) {
        let Architecture { hidden: hidden_count, max_hidden, .. } = *weights.architecture;
        let head_weights = &weights.heads[head];
        let first_row = head * hidden_count;

        let mut hidden_sums = head_weights.hidden_biases;
        for unit in 0..hidden_count {
            let rows = weights.blocks.iter().map(|block| &block.hidden[first_row + unit]);
            hidden_sums[unit] += dot_product(rows.zip(&self.units));
        }
        let hidden = Row(hidden_sums.map(|sum| clip(sum, max_hidden)));
        let mut outputs = [0.0; MAX_OUTPUTS];
        for (output, row) in head_weights.outputs.iter().enumerate() {
            outputs[output] = head_weights.output_biases[output] + dot_product([(row, &hidden)]);
        }
        let chances = weights.architecture.chances(outputs);

        let head_gradient = &mut self.gradient.heads[head];
        let mut hidden_errors = ZERO_ROW;
        for (output, row) in head_weights.outputs.iter().enumerate() {
            // For the cross-entropy of a softmax, this is also the gradient before the softmax.
            let error = chances[output] - target[output];
            self.totals.squared_errors += f64::from(error * error);
            head_gradient.output_biases[output] += error;
            add_scaled(&mut head_gradient.outputs[output], &hidden, error);
            add_scaled(&mut hidden_errors, row, error);
        }
        self.totals.chance_samples += 1;

        for unit in (0..hidden_count).filter(|&unit| is_unclipped(hidden_sums[unit], max_hidden)) {
            let error = hidden_errors[unit];
            head_gradient.hidden_biases[unit] += error;
            let row = first_row + unit;
            for (block, gradient) in self.gradient.blocks.iter_mut().enumerate() {
                add_scaled(&mut gradient.hidden[row], &self.units[block], error);
                add_scaled(&mut self.unit_errors[block], &weights.blocks[block].hidden[row], error);
            }
        }
    }

    /// Both passes of the policy, which should prefer the first of `moves`. The log-odds of a move
    /// are the sum of the outputs for its keys.
    #[inline(always)]
    fn run_policy(&mut self, weights: &Weights, moves: &[[u16; 3]]) {
        let PolicyBuffers { keys, outputs, errors, odds } = &mut self.policy;
        odds.clear();
        for move_keys in moves {
            let mut log_odds = 0.0;
            for &key in move_keys {
                let output = &mut outputs[usize::from(key)];
                if output.is_none() {
                    let rows = weights.blocks.iter().map(|block| &block.policy[usize::from(key)]);
                    *output = Some(dot_product(rows.zip(&self.units)));
                    keys.push(key);
                }
                log_odds += output.unwrap_or(0.0);
            }
            odds.push(log_odds);
        }

        // Subtracting the highest keeps `exp` from overflowing.
        let highest = odds.iter().copied().fold(f32::MIN, f32::max);
        let best_log_odds = odds[0] - highest;
        for odds in odds.iter_mut() {
            *odds = (*odds - highest).max(-30.0).exp();
        }
        let total: f32 = odds.iter().sum();
        self.totals.policy_losses += f64::from(total.ln() - best_log_odds);
        self.totals.policy_samples += 1;

        for (index, (move_keys, odds)) in moves.iter().zip(odds.iter()).enumerate() {
            let target = if index == 0 { 1.0 } else { 0.0 };
            for &key in move_keys {
                errors[usize::from(key)] += odds / total - target;
            }
        }
        for key in keys.drain(..).map(usize::from) {
            outputs[key] = None;
            let error = POLICY_WEIGHT * std::mem::take(&mut errors[key]);
            for (block, gradient) in self.gradient.blocks.iter_mut().enumerate() {
                add_scaled(&mut gradient.policy[key], &self.units[block], error);
                add_scaled(&mut self.unit_errors[block], &weights.blocks[block].policy[key], error);
            }
        }
    }

    /// The backward pass of the first layer.
    #[inline(always)]
    fn add_input_gradients(&mut self, batch: &[Sample]) {
        let block_count = self.gradient.blocks.len();
        for (block_index, block) in self.gradient.blocks.iter_mut().enumerate() {
            for (index, sample) in batch.iter().enumerate() {
                let [value_errors, gate_errors] = self.sums[index * block_count + block_index];
                let mut add_to = |input: usize, size: f32| {
                    let [values, gates] = &mut block.inputs[input];
                    add_scaled(values, &value_errors, size);
                    add_scaled(gates, &gate_errors, size);
                };
                for &InputCount { input, count } in &sample.inputs {
                    let input = usize::from(input);
                    add_to(input, f32::from(count) * self.input_steps[input]);
                }
                let biases = self.input_steps.len();
                add_to(biases, 1.0);
            }
        }
    }
}

#[inline(always)]
fn clip(sum: f32, max: f32) -> f32 {
    let non_negative = if sum > 0.0 { sum } else { 0.0 };
    if non_negative < max { non_negative } else { max }
}

/// Whether `sum` has a gradient. One that is exactly `max` has, so that an open gate can close.
#[inline(always)]
fn is_unclipped(sum: f32, max: f32) -> bool {
    // `&` has no branch, unlike `&&`, so a loop over it can be vectorised.
    (0.0 < sum) & (sum <= max)
}

/// The gradient that draws a clipped sum back, well before it would overflow as an integer.
#[inline(always)]
fn overflow_penalty(sum: f32) -> f32 {
    const SAFE_SIZE: f32 = 20.0;
    const STRENGTH: f32 = 1e-3;

    let within_safe_size = clip(sum + SAFE_SIZE, 2.0 * SAFE_SIZE);
    STRENGTH * (sum + SAFE_SIZE - within_safe_size)
}

/// Adds `row` times `scale` to `sums`.
#[inline(always)]
fn add_scaled(sums: &mut Row, row: &Row, scale: f32) {
    for (sum, weight) in sums.iter_mut().zip(row.0) {
        *sum += weight * scale;
    }
}

/// The sum of the dot products of `pairs`. The compiler may not reorder a sum of floats, so this
/// keeps a separate sum for each lane, which it can vectorise.
#[inline(always)]
fn dot_product<'a>(pairs: impl IntoIterator<Item = (&'a Row, &'a Row)>) -> f32 {
    let mut sums = ZERO_ROW;
    for (left, right) in pairs {
        for lane in 0..BLOCK_SIZE {
            sums[lane] += left[lane] * right[lane];
        }
    }
    let sixteen: [f32; 16] = add_halves(&add_halves::<32>(&sums[..]));
    let four: [f32; 4] = add_halves(&add_halves::<8>(&sixteen));
    (four[0] + four[2]) + (four[1] + four[3])
}

/// Adds the upper half of `sums` to the lower half.
#[inline(always)]
fn add_halves<const HALF: usize>(sums: &[f32]) -> [f32; HALF] {
    let mut result = [0.0; HALF];
    for lane in 0..HALF {
        result[lane] = sums[lane] + sums[lane + HALF];
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    const SMALL: Architecture = Architecture {
        game: "test",
        inputs: 3,
        input_step: |input| 1.0 / (input + 1) as f32,
        max_value: 1.0,
        heads: 2,
        hidden: 16,
        max_hidden: 8.0,
        outputs: 1,
        policy_keys: 4,
    };

    /// The loss of one sample whose first seat is certain to win, and its gradient.
    fn loss_and_gradient(weights: &Weights) -> (f64, Weights) {
        let sample = Sample {
            inputs: vec![InputCount { input: 0, count: 1 }, InputCount { input: 2, count: 5 }],
            head: 1,
            chances: Some([1.0, 0.0, 0.0, 0.0]),
            moves: vec![[0, 1, 2], [0, 3, 3], [1, 1, 3]],
        };
        let mut backpropagation = Backpropagation::new(weights);
        backpropagation.add_batch(weights, &[sample]);

        let LossTotals { squared_errors, policy_losses, .. } = backpropagation.totals;
        let chance = 1.0 - squared_errors.sqrt();
        (f64::from(POLICY_WEIGHT) * policy_losses - chance.ln(), backpropagation.gradient)
    }

    #[test]
    fn the_gradient_is_the_slope_of_the_loss() {
        const STEP: f32 = 1e-3;
        let mut weights = Weights::random(&SMALL, 2 * BLOCK_SIZE, 1);
        for block in &mut weights.blocks {
            block.policy.copy_from_slice(&block.hidden[..SMALL.policy_keys]);
        }
        let (_, mut gradient) = loss_and_gradient(&weights);

        let mut slopes_that_are_not_flat = 0;
        for (row, gradient) in gradient.rows_mut().into_iter().flatten().enumerate() {
            for lane in [0, 7] {
                let loss_at = |change: f32| {
                    let mut changed = weights.clone();
                    changed.rows_mut().into_iter().flatten().nth(row).unwrap()[lane] += change;
                    loss_and_gradient(&changed).0 as f32
                };
                let slope = (loss_at(STEP) - loss_at(-STEP)) / (2.0 * STEP);
                assert!(
                    (slope - gradient[lane]).abs() < 2e-4,
                    "row {row}: {slope}, {}",
                    gradient[lane]
                );
                slopes_that_are_not_flat += u32::from(slope.abs() > 1e-3);
            }
        }
        assert!(slopes_that_are_not_flat > 30, "{slopes_that_are_not_flat}");
    }
}
