use pulp::{Simd, WithSimd};
use rand::RngExt;
use turnwire_core::seeded;

use super::network::{Activations, NARROW, SEATS, UPPER, WIDE};
use super::{Chances, Feature, Network};
use crate::Instructions;
use crate::adam::{self, add_scaled};

/// A network in training, by Adam on the cross-entropy.
#[derive(Clone, Debug, PartialEq)]
pub struct Learner {
    network: Network,
    mean: Network,
    variance: Network,
    gradient: Network,
}

impl Learner {
    /// A network that knows nothing.
    pub fn new(inputs: usize, seed: u64) -> Self {
        let (zero, mut random) = (Network::zero(inputs), seeded(seed));
        let (mut network, mut variance) = (zero.clone(), zero.clone());
        network.weights.fill_with(|| random.random_range(-0.1..0.1));
        variance.weights.fill(adam::FIRST_VARIANCE);
        Self { network, mean: zero.clone(), variance, gradient: zero }
    }

    /// Reads what [`Self::to_bytes`] wrote, if it has this many `inputs`.
    pub fn from_bytes(bytes: &[u8], inputs: usize) -> Option<Self> {
        let mut parts = bytes
            .chunks(bytes.len().div_ceil(3).max(1))
            .map(|part| Network::from_bytes(part, inputs));
        Some(Self {
            network: parts.next()??,
            mean: parts.next()??,
            variance: parts.next()??,
            gradient: Network::zero(inputs),
        })
    }

    /// All that is needed to go on from here, between steps.
    pub fn to_bytes(&self) -> Vec<u8> {
        [&self.network, &self.mean, &self.variance].map(Network::to_bytes).concat()
    }

    /// The network as it is now.
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// Takes note that a position should have had `target`, and returns the squared error.
    pub fn study(&mut self, features: &[Feature], target: Chances) -> f32 {
        Instructions::detect().run(Study(self, features, target))
    }

    /// Moves the weights by what has been studied since the last step.
    pub fn step(&mut self, rate: f32) {
        let parts = [&mut self.network, &mut self.gradient, &mut self.mean, &mut self.variance];
        adam::step(parts.map(|part| part.weights.as_mut_slice()), rate);
    }
}

struct Study<'a>(&'a mut Learner, &'a [Feature], Chances);

impl WithSimd for Study<'_> {
    type Output = f32;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> f32 {
        let Self(Learner { network, gradient, .. }, features, target) = self;
        let Activations { wide, narrow, chances } = network.forward(features);
        let layers = network.layers();
        let split = gradient.weights.len() - UPPER;
        let (first, upper) = gradient.weights.split_at_mut(split);
        let (second, third) = upper.split_at_mut((WIDE + 1) * NARROW);

        let errors: [f32; SEATS] = std::array::from_fn(|seat| chances[seat] - target[seat]);
        let narrow_errors = backward(&narrow, &errors, layers.third, third.as_chunks_mut().0);
        let wide_errors = backward(&wide, &narrow_errors, layers.second, second.as_chunks_mut().0);
        let first = first.as_chunks_mut().0;
        add_scaled(&mut first[layers.first.len() - 1], &wide_errors, 1.0);
        for &(input, value) in features {
            add_scaled(&mut first[usize::from(input)], &wide_errors, value);
        }
        errors.iter().map(|error| error * error).sum()
    }
}

/// Adds to a layer's `gradient`, and returns the errors of its inputs.
#[inline(always)]
fn backward<const IN: usize, const OUT: usize>(
    inputs: &[f32; IN],
    errors: &[f32; OUT],
    rows: &[[f32; OUT]],
    gradient: &mut [[f32; OUT]],
) -> [f32; IN] {
    add_scaled(&mut gradient[IN], errors, 1.0);
    let mut input_errors = [0.0; IN];
    for index in (0..IN).filter(|&index| inputs[index] > 0.0) {
        add_scaled(&mut gradient[index], errors, inputs[index]);
        let mut lanes = [0.0; 4];
        for (weights, errors) in
            rows[index].as_chunks::<4>().0.iter().zip(errors.as_chunks::<4>().0)
        {
            (0..4).for_each(|lane| lanes[lane] += weights[lane] * errors[lane]);
        }
        input_errors[index] = lanes.iter().sum();
    }
    input_errors
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_learns_what_no_linear_model_can() {
        let cases: [(&[Feature], Chances); 4] = [
            (&[], [0.7, 0.1, 0.1, 0.1]),
            (&[(0, 1.0)], [0.1, 0.7, 0.1, 0.1]),
            (&[(1, 1.0)], [0.1, 0.7, 0.1, 0.1]),
            (&[(0, 1.0), (1, 1.0)], [0.7, 0.1, 0.1, 0.1]),
        ];
        let mut learner = Learner::new(2, 1);
        let mut error = f32::MAX;
        for _ in 0..1500 {
            error = cases.iter().map(|&(features, target)| learner.study(features, target)).sum();
            learner.step(0.02);
        }
        assert!(error < 1e-3, "{error}");
        assert_eq!(Learner::from_bytes(&learner.to_bytes(), 2), Some(learner));
    }
}
