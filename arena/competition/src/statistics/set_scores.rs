//! One player's scores in the sets of a match, and what they say about its strength.

use super::estimate::{Estimate, Z_95};

/// The weight of an imagined set with the score 0, and of one with the score 1. They stand for
/// the results not yet seen, so that a run of equal scores does not count as a certainty.
const UNSEEN_SCORE_WEIGHT: f64 = 1e-3;
/// How often a search halves its range. This is more than the 53 bits of an `f64`.
const BISECTION_STEPS: usize = 60;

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

    /// The player's lead in Elo over its one opponent, or `None` before the first set.
    pub fn elo(&self) -> Option<Estimate> {
        if self.counts.is_empty() {
            return None;
        }
        let sets = self.sum(|_| 1.0);
        // A mean score of 0 or 1 would be an infinite lead, so stay a quarter of a set from both.
        let min_score = 0.25 / sets;
        let max_score = 1.0 - min_score;
        Some(self.mean_score(sets).map(|score| elo_from_score(score.clamp(min_score, max_score))))
    }

    fn mean_score(&self, sets: f64) -> Estimate {
        let mean = self.sum(|score| score) / sets;
        let squared_deviations = self.sum(|score| (score - mean).powi(2));
        let margin = Z_95 * squared_deviations.sqrt() / sets;
        if margin > 0.0 {
            return Estimate { value: mean, low: mean - margin, high: mean + margin };
        }

        // Every set had the same score. By the "rule of three", what never happened in n trials
        // has a chance of at most 3 / n. The ends suppose that so many sets would score 0, or 1.
        let unseen_share = (3.0 / sets).min(1.0);
        Estimate {
            value: mean,
            low: mean * (1.0 - unseen_share),
            high: mean + (1.0 - mean) * unseen_share,
        }
    }

    /// How well a true mean score of `mean` explains these scores: their log-likelihood, less a
    /// constant that is the same for every `mean`.
    ///
    /// Many distributions of scores have that mean, and this takes the one under which the scores
    /// are likeliest. It gives each score its observed frequency times the weight
    /// `1 / (1 + multiplier * (score - mean))`, for one Lagrange multiplier.
    pub(super) fn log_likelihood(&self, mean: f64) -> f64 {
        let mut padded = self.clone();
        padded.counts.push(ScoreCount { score: 0.0, sets: UNSEEN_SCORE_WEIGHT });
        padded.counts.push(ScoreCount { score: 1.0, sets: UNSEEN_SCORE_WEIGHT });

        let multiplier = padded.lagrange_multiplier(mean);
        -padded.sum(|score| (multiplier * (score - mean)).ln_1p())
    }

    /// Finds by bisection the multiplier at which the weighted scores have this `mean`.
    fn lagrange_multiplier(&self, mean: f64) -> f64 {
        // Between these two, every score from 0 to 1 has a positive weight.
        let mut low = -1.0 / (1.0 - mean);
        let mut high = 1.0 / mean;
        for _ in 0..BISECTION_STEPS {
            let multiplier = f64::midpoint(low, high);
            let excess = self.sum(|score| (score - mean) / (1.0 + multiplier * (score - mean)));
            if excess > 0.0 {
                low = multiplier;
            } else {
                high = multiplier;
            }
        }
        f64::midpoint(low, high)
    }
}

/// The lead in Elo at which a player expects this mean score against one opponent.
fn elo_from_score(score: f64) -> f64 {
    let odds_against = 1.0 / score - 1.0;
    400.0 * odds_against.recip().log10()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::statistics::testing::{assert_covers, random_set_score, scores_from_counts};

    /// The figures are those that fastchess publishes.
    #[test]
    fn elo_matches_the_published_examples() {
        for (counts, expected) in [
            (&[96, 111, 136][..], "40.70 30.43"),
            (&[34, 54, 63, 64, 75], "55.58 27.65"),
            (&[332, 433, 498, 333, 334], "-8.64 10.33"),
        ] {
            let Estimate { value, low, high } = scores_from_counts(counts).elo().unwrap();
            let margin = (high - low) / 2.0;
            assert_eq!(format!("{value:.2} {margin:.2}"), expected);
        }
    }

    #[test]
    fn the_elo_interval_covers_the_truth() {
        // Winning 60% of the games is odds of 1.5 to 1.
        let true_elo = 400.0 * 1.5_f64.log10();
        assert_covers(true_elo, |random| {
            let mut scores = SetScores::default();
            for _ in 0..100 {
                scores.add(random_set_score(random, 0.6));
            }
            scores.elo().unwrap()
        });
    }
}
