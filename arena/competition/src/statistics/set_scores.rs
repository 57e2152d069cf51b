//! One player's scores in the sets of a match, and what they say about its strength.

use super::estimate::{Estimate, Z_95, bisect};

/// The weight of an imagined set with the score 0, and of one with the score 1. They stand for
/// the results not yet seen, so that a run of equal scores does not count as a certainty.
const UNSEEN_SCORE_WEIGHT: f64 = 1e-3;
/// Each end of an interval is found as if this many more sets had had the score 0, or 1. That is a
/// continuity correction: without it, a short match's interval misses the truth one time in nine.
const CORRECTION_SETS: f64 = 0.5;
/// How often a search halves its range.
const BISECTION_STEPS: u32 = 40;

/// One player's mean score, from 0 to 1, in each set of games.
///
/// The games of one set share their dice or their opening, so they are not independent of each
/// other. Whole sets are, which is what the statistics need.
#[derive(Clone, Debug, Default)]
pub(crate) struct SetScores {
    counts: Vec<ScoreCount>,
}

/// How many sets ended with one score.
#[derive(Clone, Copy, Debug)]
struct ScoreCount {
    score: f64,
    sets: f64,
}

impl SetScores {
    pub fn add(&mut self, score: f64) {
        match self.counts.iter_mut().find(|count| count.score == score) {
            Some(count) => count.sets += 1.0,
            None => self.counts.push(ScoreCount { score, sets: 1.0 }),
        }
    }

    /// The sum of `term(score)` over all the sets.
    fn sum(&self, term: impl Fn(f64) -> f64) -> f64 {
        self.counts.iter().map(|count| count.sets * term(count.score)).sum()
    }

    /// How many sets had a score that `is_counted`.
    pub fn count(&self, is_counted: impl Fn(f64) -> bool) -> u64 {
        self.sum(|score| f64::from(is_counted(score))) as u64
    }

    /// The same scores, with each set counted as `weight` of an independent one.
    pub fn weighted(&self, weight: f64) -> Self {
        let weigh = |count: &ScoreCount| ScoreCount { sets: weight * count.sets, ..*count };
        Self { counts: self.counts.iter().map(weigh).collect() }
    }

    /// The player's lead in Elo over its one opponent, or `None` before the first set.
    pub fn elo(&self) -> Option<Estimate> {
        if self.counts.is_empty() {
            return None;
        }
        // A mean score of 0 or 1 would be an infinite lead, so stay a quarter of a set from both.
        let min_score = 0.25 / self.sum(|_| 1.0).max(1.0);
        let value = self.mean().clamp(min_score, 1.0 - min_score);
        let low = self.interval_end(0.0).min(value);
        let high = self.interval_end(1.0).max(value);
        Some(Estimate { value, low, high }.map(elo_from_score))
    }

    fn mean(&self) -> f64 {
        self.sum(|score| score) / self.sum(|_| 1.0)
    }

    /// The mean score that is nearest to `extreme`, which is 0 or 1, and that still explains the
    /// scores well enough.
    fn interval_end(&self, extreme: f64) -> f64 {
        if self.counts.iter().all(|count| count.score == extreme) {
            return extreme;
        }
        let mut corrected = self.clone();
        corrected.counts.push(ScoreCount { score: extreme, sets: CORRECTION_SETS });

        // Twice the drop in log-likelihood is distributed as the square of a normal variable.
        let is_rejected = |mean| -2.0 * corrected.log_likelihood(mean) > Z_95 * Z_95;
        bisect(corrected.mean(), extreme, BISECTION_STEPS, is_rejected)
    }

    /// How well a true mean score of `mean` explains these scores: their log-likelihood, less a
    /// constant that is the same for every `mean`.
    ///
    /// Many distributions of scores have that mean, and this takes the one under which the scores
    /// are likeliest. It gives each score its observed frequency times the weight
    /// `1 / (1 + multiplier * (score - mean))`, for one Lagrange multiplier.
    pub fn log_likelihood(&self, mean: f64) -> f64 {
        let mut padded = self.clone();
        padded.counts.push(ScoreCount { score: 0.0, sets: UNSEEN_SCORE_WEIGHT });
        padded.counts.push(ScoreCount { score: 1.0, sets: UNSEEN_SCORE_WEIGHT });

        let multiplier = padded.lagrange_multiplier(mean);
        -padded.sum(|score| (multiplier * (score - mean)).ln_1p())
    }

    /// Finds by bisection the multiplier at which the weighted scores have this `mean`.
    fn lagrange_multiplier(&self, mean: f64) -> f64 {
        // Between these two, every score from 0 to 1 has a positive weight.
        let lowest = -1.0 / (1.0 - mean);
        let highest = 1.0 / mean;
        bisect(lowest, highest, BISECTION_STEPS, |multiplier| {
            let excess = self.sum(|score| (score - mean) / (1.0 + multiplier * (score - mean)));
            excess <= 0.0
        })
    }
}

/// The lead in Elo at which a player expects this mean score against one opponent.
pub(super) fn elo_from_score(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::statistics::testing::{
        PairModel, assert_covers_every_score, coverage, scores_from_counts,
    };

    /// The figures are those that fastchess publishes. Its intervals suppose many games.
    #[test]
    fn with_many_games_the_elo_is_as_in_the_published_examples() {
        for (counts, expected_elo, expected_margin) in [
            (&[96, 111, 136][..], "40.70", 30.43),
            (&[34, 54, 63, 64, 75], "55.58", 27.65),
            (&[332, 433, 498, 333, 334], "-8.64", 10.33),
        ] {
            let Estimate { value, low, high } = scores_from_counts(counts).elo().unwrap();
            assert_eq!(format!("{value:.2}"), expected_elo);
            let ratio = (high - low) / 2.0 / expected_margin;
            assert!((1.0..1.03).contains(&ratio), "{ratio}");
        }
    }

    #[test]
    fn a_perfect_score_has_an_open_end() {
        let won = scores_from_counts(&[0, 0, 10]).elo().unwrap();
        assert!(0.0 < won.low && won.low < won.value && won.high == f64::INFINITY, "{won:?}");

        let lost = scores_from_counts(&[10, 0, 0]).elo().unwrap();
        assert!((lost.high + won.low).abs() < 1e-6 && lost.low == f64::NEG_INFINITY, "{lost:?}");
    }

    #[test]
    fn the_elo_interval_covers_the_truth_with_draws_and_with_unequal_seats() {
        // Most results come up many times, and an interval takes long to find.
        let mut known = HashMap::new();
        for model in PairModel::ALL {
            assert_covers_every_score(elo_from_score, |random, games, score| {
                let counts = model.play(random, games / 2, score);
                *known.entry(counts).or_insert_with(|| scores_from_counts(&counts).elo().unwrap())
            });
        }
    }

    #[test]
    fn with_many_games_the_interval_is_no_wider_than_it_must_be() {
        let covered = coverage(elo_from_score(0.6), |random| {
            scores_from_counts(&PairModel::ALL[0].play(random, 200, 0.6)).elo().unwrap()
        });
        assert!(covered < 0.975, "{covered}");
    }
}
