//! Simulated results, and checks of intervals, for the tests of the statistics.

use rand::RngExt;
use turnwire_core::{Random, seeded};

use super::{Estimate, SetScores};

const RUNS: u32 = 1000;
/// 95%, less the two standard errors by which so many runs can miss it.
const MIN_COVERAGE: f64 = 0.936;

/// The share of many runs of `experiment` in which the interval contains `truth`.
pub(super) fn coverage(truth: f64, mut experiment: impl FnMut(&mut Random) -> Estimate) -> f64 {
    let mut random = seeded(1);
    let mut covered = 0;
    for _ in 0..RUNS {
        let estimate = experiment(&mut random);
        if (estimate.low..=estimate.high).contains(&truth) {
            covered += 1;
        }
    }
    f64::from(covered) / f64::from(RUNS)
}

/// Asserts that the coverage holds from 4 games up, at true scores from 50% to 99%. `experiment`
/// gets a number of games and a true score, and estimates the `truth` of that score.
#[track_caller]
pub(super) fn assert_covers_every_score(
    truth: fn(f64) -> f64,
    mut experiment: impl FnMut(&mut Random, u64, f64) -> Estimate,
) {
    for games in [4, 6, 10, 20, 100] {
        for score in [0.5, 0.6, 0.75, 0.9, 0.95, 0.99] {
            let covered = coverage(truth(score), |random| experiment(random, games, score));
            assert!(covered >= MIN_COVERAGE, "{covered} with {games} games at {score}");
        }
    }
}

/// How the two games of a pair come out.
#[derive(Clone, Copy, Debug)]
pub(super) struct PairModel {
    /// The share of the possible gap between a player's scores in the two seats.
    seat_advantage: f64,
    /// The share of the possible draws.
    draws: f64,
}

impl PairModel {
    /// Like Santorini, like Tablut from balanced openings, and like Tablut from the standard one.
    pub const ALL: [Self; 3] = [
        Self { seat_advantage: 0.0, draws: 0.0 },
        Self { seat_advantage: 0.2, draws: 0.2 },
        Self { seat_advantage: 0.9, draws: 0.1 },
    ];

    /// The score in one pair, of a player whose true score is `score`, which is at least a half.
    pub fn pair_score(self, random: &mut Random, score: f64) -> f64 {
        let gap = self.seat_advantage * (1.0 - score);
        f64::midpoint(self.game_score(random, score + gap), self.game_score(random, score - gap))
    }

    fn game_score(self, random: &mut Random, score: f64) -> f64 {
        let draw_chance = 2.0 * self.draws * score.min(1.0 - score);
        match random.random::<f64>() {
            drawn if drawn < draw_chance => 0.5,
            drawn if drawn < score + draw_chance / 2.0 => 1.0,
            _ => 0.0,
        }
    }

    /// How many of so many `pairs` have each score, for [`scores_from_counts`].
    pub fn play(self, random: &mut Random, pairs: u64, score: f64) -> [u32; 5] {
        let mut counts = [0; 5];
        for _ in 0..pairs {
            counts[(4.0 * self.pair_score(random, score)) as usize] += 1;
        }
        counts
    }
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
