//! One player's scores in the sets of a match, less its luck.

use super::estimate::{Estimate, Z_95};

/// The variance is estimated as if there had been this many more sets, as uncertain as sets whose
/// luck is not subtracted. So a few sets that happen to agree give no narrow interval.
const PRIOR_SETS: f64 = 2.0;

/// An adjusted score can be any number, so only the mean and the spread of the sets are kept.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AdjustedScores {
    sets: f64,
    sum: f64,
    sum_of_squares: f64,
    prior_variance: f64,
}

impl AdjustedScores {
    /// No sets yet, of a game with this many `seats`.
    pub fn new(seats: usize) -> Self {
        let fair_share = 1.0 / seats as f64;
        let prior_variance = fair_share * (1.0 - fair_share) / seats as f64;
        Self { sets: 0.0, sum: 0.0, sum_of_squares: 0.0, prior_variance }
    }

    pub fn add(&mut self, score: f64) {
        self.sets += 1.0;
        self.sum += score;
        self.sum_of_squares += score * score;
    }

    /// The same scores, with each set counted as `weight` of an independent one.
    pub fn weighted(self, weight: f64) -> Self {
        Self {
            sets: weight * self.sets,
            sum: weight * self.sum,
            sum_of_squares: weight * self.sum_of_squares,
            ..self
        }
    }

    /// The mean score, or `None` before the first set.
    pub fn estimate(&self) -> Option<Estimate> {
        let (value, variance) = self.mean_and_its_variance()?;
        let margin = Z_95 * variance.sqrt();
        Some(Estimate { value, low: value - margin, high: value + margin })
    }

    /// How well a true mean score of `mean` explains these scores, if their own mean is normally
    /// distributed: their log-likelihood, less a constant.
    pub fn log_likelihood(&self, mean: f64) -> f64 {
        let Some((observed, variance)) = self.mean_and_its_variance() else { return 0.0 };
        -(observed - mean).powi(2) / (2.0 * variance)
    }

    fn mean_and_its_variance(&self) -> Option<(f64, f64)> {
        if self.sets == 0.0 {
            return None;
        }
        let mean = self.sum / self.sets;
        let squared_deviations = self.sum_of_squares - mean * self.sum;
        let variance_of_set = (squared_deviations + PRIOR_SETS * self.prior_variance) / self.sets;
        Some((mean, variance_of_set / self.sets))
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::statistics::testing::coverage;

    /// The worst case is luck that explains nothing.
    #[test]
    fn the_interval_covers_the_truth_from_one_set_up() {
        for sets in [1, 2, 5, 25] {
            for score in [0.25, 0.5, 0.9] {
                let covered = coverage(score, |random| {
                    let mut scores = AdjustedScores::new(4);
                    for _ in 0..sets {
                        scores
                            .add((0..4).filter(|_| random.random_bool(score)).count() as f64 / 4.0);
                    }
                    scores.estimate().unwrap()
                });
                assert!(covered >= 0.935, "{covered} with {sets} sets at {score}");
            }
        }
    }
}
