//! Simulated results, and a check of intervals, for the tests of the statistics.

use rand::RngExt;
use turnwire_core::{Random, seeded};

use super::{Estimate, SetScores};

/// Asserts that in about 95% of many runs of `experiment`, the interval contains `truth`.
#[track_caller]
pub(super) fn assert_covers(truth: f64, mut experiment: impl FnMut(&mut Random) -> Estimate) {
    let mut random = seeded(1);
    let mut covered = 0;
    for _ in 0..2000 {
        let estimate = experiment(&mut random);
        if (estimate.low..=estimate.high).contains(&truth) {
            covered += 1;
        }
    }
    assert!((1860..=1940).contains(&covered), "{covered} of 2000");
}

/// The score in a set of two games, each of which is won with `win_chance` and otherwise lost.
pub(super) fn random_set_score(random: &mut Random, win_chance: f64) -> f64 {
    let wins = (0..2).filter(|_| random.random_bool(win_chance)).count();
    wins as f64 / 2.0
}

/// Sets with evenly spaced scores. The first count is of the score 0, and the last of the score 1.
pub(super) fn scores_from_counts(counts: &[u32]) -> SetScores {
    let mut scores = SetScores::default();
    for (step, &count) in counts.iter().enumerate() {
        let score = step as f64 / (counts.len() - 1) as f64;
        for _ in 0..count {
            scores.add(score);
        }
    }
    scores
}
