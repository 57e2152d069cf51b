//! Fits a network to examples, by gradient descent.

use std::f32::consts::PI;

use rand::RngExt;
use rand::seq::SliceRandom;
use turnwire_core::{Random, seeded};

use super::adam::Adam;
use super::backpropagation::{Backpropagation, LossTotals};
use super::trainable::{Sample, Trainable};
use crate::network::Weights;
use crate::{Example, Examples};

/// The examples in one step of gradient descent.
const BATCH_SIZE: usize = 1024;
/// The learning rate rises from zero over this many steps, while Adam learns the gradients' sizes.
const WARM_UP_STEPS: f32 = 100.0;
/// It never rises for more than this share of all the steps.
const MAX_WARM_UP_SHARE: f32 = 0.1;
/// The learning rate ends at this share of its highest value.
const FINAL_RATE_SHARE: f32 = 0.01;

/// How long and how fast to learn.
#[derive(Clone, Copy, Debug)]
pub struct LearningPlan {
    /// How many times each example is trained on.
    pub epochs: u64,
    /// The highest learning rate.
    pub rate: f32,
    /// Decides the order of the examples, and their symmetries.
    pub seed: u64,
}

/// How wrong a network is about some examples.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Losses {
    /// The mean squared error of its chances, if any example had some.
    pub squared_error: Option<f64>,
    /// The mean cross-entropy of its policy, if any example had moves.
    pub policy_loss: Option<f64>,
}

impl From<LossTotals> for Losses {
    fn from(totals: LossTotals) -> Self {
        let mean = |sum: f64, count: u64| (count > 0).then(|| sum / count as f64);
        Self {
            squared_error: mean(totals.squared_errors, totals.chance_samples),
            policy_loss: mean(totals.policy_losses, totals.policy_samples),
        }
    }
}

/// Trains `weights` on all but the held-out part of each of `sets`. The learning rate falls along
/// half a cosine. `after_epoch` is given the weights, and their losses during that epoch.
pub fn learn(
    game: &dyn Trainable,
    weights: &mut Weights,
    sets: &[Examples],
    plan: LearningPlan,
    mut after_epoch: impl FnMut(&Weights, Losses),
) {
    let mut trainer = Trainer::new(game, weights, plan.seed);
    let mut adam = Adam::new(weights);
    let mut examples: Vec<Example> = sets.iter().flat_map(|set| set.split().0).copied().collect();

    let total_steps = plan.epochs as f32 * examples.len().div_ceil(BATCH_SIZE) as f32;
    let mut step = 0_u64;
    for _ in 0..plan.epochs {
        examples.shuffle(&mut trainer.random);
        for batch in examples.chunks(BATCH_SIZE) {
            trainer.add_batch(weights, batch);
            step += 1;
            let rate = plan.rate * share_of_rate(step as f32, total_steps);
            adam.step(weights, &mut trainer.backpropagation.gradient, rate);
        }
        after_epoch(weights, std::mem::take(&mut trainer.backpropagation.totals).into());
    }
}

/// The losses of `weights` on the held-out part of each of `sets`.
pub fn measure_losses(game: &dyn Trainable, weights: &Weights, sets: &[Examples]) -> Losses {
    let mut trainer = Trainer::new(game, weights, 0);
    for batch in sets.iter().flat_map(|set| set.split().1.chunks(BATCH_SIZE)) {
        trainer.add_batch(weights, batch);
    }
    trainer.backpropagation.totals.into()
}

/// The share of the highest learning rate that a step has.
fn share_of_rate(step: f32, total_steps: f32) -> f32 {
    let warm_up_steps = WARM_UP_STEPS.min(MAX_WARM_UP_SHARE * total_steps);
    let warm_up = (step / warm_up_steps).min(1.0);
    let cosine = (1.0 + (PI * step / total_steps).cos()) / 2.0;
    warm_up * (FINAL_RATE_SHARE + (1.0 - FINAL_RATE_SHARE) * cosine)
}

/// Turns batches of examples into gradients.
struct Trainer<'a> {
    game: &'a dyn Trainable,
    backpropagation: Backpropagation,
    /// The current batch. Its samples are reused, so that none allocates memory again.
    samples: Vec<Sample>,
    random: Random,
}

impl<'a> Trainer<'a> {
    fn new(game: &'a dyn Trainable, weights: &Weights, seed: u64) -> Self {
        let backpropagation = Backpropagation::new(weights);
        Self { game, backpropagation, samples: Vec::new(), random: seeded(seed) }
    }

    fn add_batch(&mut self, weights: &Weights, batch: &[Example]) {
        self.samples.resize_with(batch.len(), Sample::default);
        for (sample, example) in self.samples.iter_mut().zip(batch) {
            sample.clear();
            // An empty sample has no gradient.
            if self.game.unpack(example, self.random.random(), sample).is_none() {
                sample.clear();
            }
        }
        self.backpropagation.add_batch(weights, &self.samples);
    }
}
