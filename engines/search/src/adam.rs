//! The optimiser of both kinds of network.

use std::f32::consts::PI;

const MOMENTUM: f32 = 0.9;
const VARIANCE_MEMORY: f32 = 0.999;
const EPSILON: f32 = 1e-5;
/// Keeps the running means of an input that never comes from decaying into slow subnormal numbers.
const TINY: f32 = 1e-15;

/// The variance to begin with. Starting high makes the first steps small, in place of Adam's
/// correction.
pub(crate) const FIRST_VARIANCE: f32 = 1.0;

/// A learning rate that falls from `first` to `last` along half a cosine, as `elapsed` goes to 1.
pub fn falling_rate(first: f32, last: f32, elapsed: f32) -> f32 {
    last + (first - last) * (1.0 + (PI * elapsed).cos()) / 2.0
}

/// Moves `weights` against `gradient`, and clears it.
#[inline(always)]
pub(crate) fn step([weights, gradient, mean, variance]: [&mut [f32]; 4], rate: f32) {
    let moments = mean.iter_mut().zip(variance);
    for ((weight, gradient), (mean, variance)) in weights.iter_mut().zip(gradient).zip(moments) {
        let gradient = std::mem::take(gradient) + TINY;
        *mean += (1.0 - MOMENTUM) * (gradient - *mean);
        *variance += (1.0 - VARIANCE_MEMORY) * (gradient * gradient - *variance);
        *weight -= rate * *mean / (variance.sqrt() + EPSILON);
    }
}

#[inline(always)]
pub(crate) fn add_scaled<const N: usize>(sums: &mut [f32; N], row: &[f32; N], scale: f32) {
    for (sum, weight) in sums.iter_mut().zip(row) {
        *sum += weight * scale;
    }
}
