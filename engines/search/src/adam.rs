//! The Adam optimiser and the learning rate schedule, which train both kinds of network.

use std::f32::consts::PI;

/// Adam's β₁: the share of the gradient's running mean that each step keeps.
const MEAN_DECAY: f32 = 0.9;
/// Adam's β₂: the share of the gradient's running variance that each step keeps.
const VARIANCE_DECAY: f32 = 0.999;
/// Adam's ε, which prevents a division by zero.
const EPSILON: f32 = 1e-5;
/// Added to every gradient. Without it, the running means of an input that is never active would
/// decay into subnormal numbers, which are slow to compute with.
const SUBNORMAL_GUARD: f32 = 1e-15;

/// The variance to begin with. A high value keeps the first steps small, so Adam's bias correction
/// is not needed.
pub(crate) const FIRST_VARIANCE: f32 = 1.0;

/// Cosine annealing: a learning rate that falls from `first` to `last` along half a cosine, as
/// `progress` goes from 0 to 1.
pub fn cosine_annealing(first: f32, last: f32, progress: f32) -> f32 {
    last + (first - last) * (1.0 + (PI * progress).cos()) / 2.0
}

/// Takes one step of Adam: moves `weights` against `gradient`, and sets `gradient` to zero.
#[inline(always)]
pub(crate) fn step([weights, gradient, mean, variance]: [&mut [f32]; 4], rate: f32) {
    let moments = mean.iter_mut().zip(variance);
    for ((weight, gradient), (mean, variance)) in weights.iter_mut().zip(gradient).zip(moments) {
        let gradient = std::mem::take(gradient) + SUBNORMAL_GUARD;
        *mean += (1.0 - MEAN_DECAY) * (gradient - *mean);
        *variance += (1.0 - VARIANCE_DECAY) * (gradient * gradient - *variance);
        *weight -= rate * *mean / (variance.sqrt() + EPSILON);
    }
}

/// Adds `row` times `scale` to `sums`, element by element.
#[inline(always)]
pub(crate) fn add_scaled<const N: usize>(sums: &mut [f32; N], row: &[f32; N], scale: f32) {
    for (sum, weight) in sums.iter_mut().zip(row) {
        *sum += weight * scale;
    }
}
