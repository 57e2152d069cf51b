//! The interval of each player's strength.
//!
//! It is found in two steps. First the other players' strengths are taken as known, and the
//! interval holds each strength that would explain the player's points. That is Wilson's method,
//! which is sound for few games, and leaves one end open for a perfect score. Then the interval is
//! stretched or shrunk about the rating, to allow for how well the others are known.

use super::estimate::{Estimate, HALF_A_GAME, Z_95, bisect};

/// How far from a strength the end of its interval is looked for. This is about 4,000 Elo.
const SEARCH_RANGE: f64 = 24.0;
const BISECTION_STEPS: u32 = 20;

/// One player's games against opponents whose strengths are taken as known.
#[derive(Clone, Default)]
pub(super) struct PlayerEvidence {
    pub points_taken: f64,
    pub points_conceded: f64,
    pub opponents: Vec<Opponents>,
}

/// The games against one group of opponents.
#[derive(Clone, Copy)]
pub(super) struct Opponents {
    /// The points that those games gave out in all.
    pub points: f64,
    /// The sum of e^strength over the opponents.
    pub weight: f64,
}

impl PlayerEvidence {
    /// The interval around `strength`, with each end's distance multiplied by `scale`.
    pub fn estimate(&self, strength: f64, scale: f64) -> Estimate {
        Estimate {
            value: strength,
            low: strength - self.distance_to_end(strength, -1.0, self.points_taken, scale),
            high: strength + self.distance_to_end(strength, 1.0, self.points_conceded, scale),
        }
    }

    /// How far the interval reaches in `direction`, which is 1 or -1. Only `limiting_points` speak
    /// against going that way, so with none the end is open.
    fn distance_to_end(
        &self,
        strength: f64,
        direction: f64,
        limiting_points: f64,
        scale: f64,
    ) -> f64 {
        if limiting_points == 0.0 {
            return f64::INFINITY;
        }
        let correction = HALF_A_GAME.min(limiting_points / 2.0);
        let is_rejected = |distance: f64| {
            let (expected, deviation) = self.expected_points(strength + direction * distance);
            direction * (expected - self.points_taken) - correction > Z_95 * deviation
        };
        scale * bisect(0.0, SEARCH_RANGE, BISECTION_STEPS, is_rejected)
    }

    /// The points that a player of this `strength` would expect, and their standard deviation.
    fn expected_points(&self, strength: f64) -> (f64, f64) {
        let own_weight = strength.exp();
        let mut expected = 0.0;
        let mut variance = 0.0;
        for opponents in &self.opponents {
            let chance = own_weight / (own_weight + opponents.weight);
            expected += opponents.points * chance;
            variance += opponents.points * chance * (1.0 - chance);
        }
        (expected, variance.sqrt())
    }
}

/// How much each player counts in the mean that the intervals are measured from. The weights add
/// up to 1, unless nobody has played.
///
/// They follow the `information` that the games give about each player. In a plain mean, a player
/// that has lost every game would pass on its uncertainty to all the others.
pub(super) fn mean_weights(information: &[f64]) -> Vec<f64> {
    // The cap keeps a gauntlet's champion from counting as much as all its challengers together.
    let mut sorted = information.to_vec();
    sorted.sort_by(|left, right| right.total_cmp(left));
    let cap = sorted.get(1).copied().unwrap_or_default();

    let capped = information.iter().map(|information| information.min(cap));
    let total = capped.clone().sum::<f64>().max(f64::MIN_POSITIVE);
    capped.map(|information| information / total).collect()
}
