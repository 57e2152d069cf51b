//! Trains a [`Network`] by backpropagation and Adam, with cross-entropy as the loss.

use pulp::{Simd, WithSimd};
use rand::RngExt;
use turnwire_core::seeded;

use super::network::{Chances, Feature, Network, SEATS};
use crate::Instructions;
use crate::adam::{self, add_scaled};

/// A dot product is taken as this many partial sums, so that it can be vectorised.
const LANES: usize = 4;

/// A network in training. Each field has one number for each weight.
#[derive(Clone, Debug, PartialEq)]
pub struct Trainer {
    network: Network,
    /// Adam's running mean of the gradient.
    mean: Network,
    /// Adam's running mean of the squared gradient.
    variance: Network,
    /// The sum of the gradients of the examples since the last step.
    gradient: Network,
}

impl Trainer {
    /// Starts with random weights.
    pub fn new(inputs: usize, seed: u64) -> Self {
        let mut random = seeded(seed);
        let mut network = Network::zero(inputs);
        network.weights.fill_with(|| random.random_range(-0.1..0.1));

        let mut variance = Network::zero(inputs);
        variance.weights.fill(adam::FIRST_VARIANCE);

        Self { network, mean: Network::zero(inputs), variance, gradient: Network::zero(inputs) }
    }

    /// Reads what [`Self::to_bytes`] wrote, if the network has this many `inputs`.
    pub fn from_bytes(bytes: &[u8], inputs: usize) -> Option<Self> {
        let part_length = bytes.len().div_ceil(3).max(1);
        let mut parts = bytes.chunks(part_length);
        Some(Self {
            network: Network::from_bytes(parts.next()?, inputs)?,
            mean: Network::from_bytes(parts.next()?, inputs)?,
            variance: Network::from_bytes(parts.next()?, inputs)?,
            gradient: Network::zero(inputs),
        })
    }

    /// The weights and Adam's state. The gradient is left out, so call this right after a step.
    pub fn to_bytes(&self) -> Vec<u8> {
        [&self.network, &self.mean, &self.variance].map(Network::to_bytes).concat()
    }

    /// The network as it is now.
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// Adds one example to the batch: the position with these `features` should give `target`.
    /// Returns the network's squared error on it.
    pub fn add_example(&mut self, features: &[Feature], target: Chances) -> f32 {
        let Self { network, gradient, .. } = self;
        Instructions::detect().run(Backpropagation { network, gradient, features, target })
    }

    /// Updates the weights from the examples that were added since the last step.
    pub fn step(&mut self, learning_rate: f32) {
        let parts = [&mut self.network, &mut self.gradient, &mut self.mean, &mut self.variance];
        adam::step(parts.map(|part| part.weights.as_mut_slice()), learning_rate);
    }
}

/// The work of [`Trainer::add_example`], in the form that [`Instructions::run`] takes.
struct Backpropagation<'a> {
    network: &'a Network,
    gradient: &'a mut Network,
    features: &'a [Feature],
    target: Chances,
}

impl WithSimd for Backpropagation<'_> {
    type Output = f32;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> f32 {
        let activations = self.network.forward(self.features);
        let weights = self.network.layers();
        let gradient = self.gradient.layers_mut();

        // For a softmax with cross-entropy, a logit's error is its chance minus the target.
        let output_errors: [f32; SEATS] =
            std::array::from_fn(|seat| activations.chances[seat] - self.target[seat]);
        let second_errors =
            backward(&activations.second, &output_errors, weights.output, gradient.output);
        let first_errors =
            backward(&activations.first, &second_errors, weights.second, gradient.second);

        let bias_row = gradient.first.len() - 1;
        add_scaled(&mut gradient.first[bias_row], &first_errors, 1.0);
        for &Feature { index, value } in self.features {
            add_scaled(&mut gradient.first[usize::from(index)], &first_errors, value);
        }

        output_errors.iter().map(|error| error * error).sum()
    }
}

/// Given the `errors` of a layer's outputs, adds to its `gradient`, and returns the errors of its
/// inputs.
#[inline(always)]
fn backward<const IN: usize, const OUT: usize>(
    inputs: &[f32; IN],
    errors: &[f32; OUT],
    weights: &[[f32; OUT]],
    gradient: &mut [[f32; OUT]],
) -> [f32; IN] {
    let bias_row = IN;
    add_scaled(&mut gradient[bias_row], errors, 1.0);

    let mut input_errors = [0.0; IN];
    for (index, &input) in inputs.iter().enumerate() {
        // No error flows back through an input that ReLU set to zero.
        if input > 0.0 {
            add_scaled(&mut gradient[index], errors, input);
            input_errors[index] = dot_product(&weights[index], errors);
        }
    }
    input_errors
}

/// `N` must be a multiple of [`LANES`].
#[inline(always)]
fn dot_product<const N: usize>(left: &[f32; N], right: &[f32; N]) -> f32 {
    let (left_chunks, _) = left.as_chunks::<LANES>();
    let (right_chunks, _) = right.as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for (left, right) in left_chunks.iter().zip(right_chunks) {
        for lane in 0..LANES {
            sums[lane] += left[lane] * right[lane];
        }
    }
    sums.iter().sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_learns_exclusive_or_which_no_linear_model_can() {
        let first = Feature { index: 0, value: 1.0 };
        let second = Feature { index: 1, value: 1.0 };
        let examples: [(&[Feature], Chances); 4] = [
            (&[], [0.7, 0.1, 0.1, 0.1]),
            (&[first], [0.1, 0.7, 0.1, 0.1]),
            (&[second], [0.1, 0.7, 0.1, 0.1]),
            (&[first, second], [0.7, 0.1, 0.1, 0.1]),
        ];

        let mut trainer = Trainer::new(2, 1);
        let mut error = f32::MAX;
        for _ in 0..1500 {
            error = 0.0;
            for (features, target) in examples {
                error += trainer.add_example(features, target);
            }
            trainer.step(0.02);
        }

        assert!(error < 1e-3, "{error}");
        assert_eq!(Trainer::from_bytes(&trainer.to_bytes(), 2), Some(trainer));
    }
}
