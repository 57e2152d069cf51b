//! The Adam optimiser, with weight decay.

use crate::Instructions;
use crate::network::{MAX_WEIGHT, Row, Weights};

/// Adam's β₁: the share of the gradient's running mean that each step keeps.
const MEAN_DECAY: f32 = 0.9;
/// Adam's β₂: the share of the gradient's running variance that each step keeps.
const VARIANCE_DECAY: f32 = 0.999;
/// Adam's ε, which prevents a division by zero.
const EPSILON: f32 = 1e-5;
/// Added to every gradient. Without it, the running means of an input that is never active would
/// decay into subnormal numbers, which are slow to compute with.
const SUBNORMAL_GUARD: f32 = 1e-15;
/// Each step shrinks every weight by this share, times the learning rate.
const WEIGHT_DECAY: f32 = 0.02;

/// What Adam remembers about each weight.
pub(super) struct Adam {
    /// The running mean of each weight's gradient.
    means: Weights,
    /// The running mean of its square.
    variances: Weights,
    steps: i32,
}

impl Adam {
    /// An optimiser for a network of the same sizes as `weights`.
    pub fn new(weights: &Weights) -> Self {
        let zero = Weights::zero(weights.architecture, weights.width());
        Self { means: zero.clone(), variances: zero, steps: 0 }
    }

    /// Moves `weights` against `gradient`, and sets `gradient` to zero.
    pub fn step(&mut self, weights: &mut Weights, gradient: &mut Weights, rate: f32) {
        self.steps = self.steps.saturating_add(1);
        // Both running means start at zero, so they are too small in the first steps.
        let correction =
            (1.0 - VARIANCE_DECAY.powi(self.steps)).sqrt() / (1.0 - MEAN_DECAY.powi(self.steps));
        let step = Step { rate: rate * correction, kept_share: 1.0 - WEIGHT_DECAY * rate };

        let runs = weights.rows_mut().into_iter().zip(gradient.rows_mut());
        let moments = self.means.rows_mut().into_iter().zip(self.variances.rows_mut());
        for ((weights, gradient), (means, variances)) in runs.zip(moments) {
            Instructions::detect().run(
                #[inline(always)]
                || {
                    for (row, weights) in weights.iter_mut().enumerate() {
                        step.apply(
                            weights,
                            &mut gradient[row],
                            &mut means[row],
                            &mut variances[row],
                        );
                    }
                },
            );
        }
    }
}

#[derive(Clone, Copy)]
struct Step {
    rate: f32,
    /// The share of each weight that its decay leaves.
    kept_share: f32,
}

impl Step {
    #[inline(always)]
    fn apply(self, weights: &mut Row, gradients: &mut Row, means: &mut Row, variances: &mut Row) {
        for lane in 0..weights.len() {
            let gradient = std::mem::take(&mut gradients[lane]) + SUBNORMAL_GUARD;
            means[lane] += (1.0 - MEAN_DECAY) * (gradient - means[lane]);
            variances[lane] += (1.0 - VARIANCE_DECAY) * (gradient * gradient - variances[lane]);

            let change = self.rate * means[lane] / (variances[lane].sqrt() + EPSILON);
            let weight = (weights[lane] * self.kept_share - change).clamp(-MAX_WEIGHT, MAX_WEIGHT);
            // A tiny weight becomes zero before it can decay into a slow subnormal number.
            weights[lane] = if weight.abs() < f32::EPSILON { 0.0 } else { weight };
        }
    }
}
