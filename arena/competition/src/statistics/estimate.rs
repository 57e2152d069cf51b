//! A measured value with its 95% interval, and that interval for a rate of success.

use serde::Serialize;

/// 95% of a normal distribution lies within this many standard deviations of its mean.
pub(super) const Z_95: f64 = 1.959_963_984_540_054;
/// Results come in whole games, and the normal distribution does not. Each end of an interval is
/// found for a result that is nearer to it by this much, as a *continuity correction*.
pub(super) const HALF_A_GAME: f64 = 0.5;

/// A measured value, and the interval from `low` to `high` that probably holds the true one.
///
/// An open end is infinite, which JSON writes as `null`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// Applies `convert` to the value and to both ends of the interval.
    pub fn map(self, convert: impl Fn(f64) -> f64) -> Self {
        Self { value: convert(self.value), low: convert(self.low), high: convert(self.high) }
    }

    /// Text such as `+12 (-3 to +27)`, or `+338 (-250 to +inf)`.
    pub fn format_as_elo(self) -> String {
        // Adding 0 turns -0 into 0.
        let Self { value, low, high } = self.map(|elo| elo.round() + 0.0);
        format!("{value:+} ({low:+} to {high:+})")
    }

    /// Text such as `50.0% (23.7 to 76.3)`, for a rate from 0 to 1.
    pub fn format_as_percentage(self) -> String {
        let Self { value, low, high } = self.map(|rate| 100.0 * rate);
        format!("{value:.1}% ({low:.1} to {high:.1})")
    }
}

/// The share of the trials that succeeded, with Wilson's score interval and a continuity
/// correction. Unlike "the mean plus or minus two standard errors", that is sound for few trials
/// and near 0 or 1. Each trial counts as `weight` of an independent one.
pub(crate) fn success_rate(successes: u64, trials: u64, weight: f64) -> Estimate {
    let value = successes as f64 / trials.max(1) as f64;
    let failures = weight * (trials - successes) as f64;
    let successes = weight * successes as f64;
    Estimate {
        value,
        low: lowest_rate(successes, failures),
        high: 1.0 - lowest_rate(failures, successes),
    }
}

/// The low end of that interval.
fn lowest_rate(successes: f64, failures: f64) -> f64 {
    let trials = successes + failures;
    let corrected = successes - HALF_A_GAME;
    if corrected <= 0.0 {
        return 0.0;
    }

    // The interval is centred as if there had been z² more trials, half of them successes.
    let z_squared = Z_95 * Z_95;
    let margin = Z_95 * (corrected * (1.0 - corrected / trials) + z_squared / 4.0).sqrt();
    (corrected + z_squared / 2.0 - margin) / (trials + z_squared)
}

/// Halves the range `steps` times, to find where `is_beyond` turns true on the way from `start`
/// to `end`.
pub(super) fn bisect(
    mut start: f64,
    mut end: f64,
    steps: u32,
    is_beyond: impl Fn(f64) -> bool,
) -> f64 {
    for _ in 0..steps {
        let middle = f64::midpoint(start, end);
        if is_beyond(middle) {
            end = middle;
        } else {
            start = middle;
        }
    }
    f64::midpoint(start, end)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::statistics::testing::assert_covers_every_score;

    /// The examples of Newcombe (1998), Statistics in Medicine 17, 857-872, for his method 4.
    #[test]
    fn wilsons_interval_matches_the_published_examples() {
        for (successes, trials, expected) in [
            (81, 263, "0.2535 0.3682"),
            (15, 148, "0.0598 0.1644"),
            (0, 20, "0.0000 0.2005"),
            (1, 29, "0.0018 0.1963"),
        ] {
            let Estimate { low, high, .. } = success_rate(successes, trials, 1.0);
            assert_eq!(format!("{low:.4} {high:.4}"), expected);
        }
    }

    #[test]
    fn a_win_rate_covers_the_truth() {
        assert_covers_every_score(
            |score| score,
            |random, games, score| {
                let wins = (0..games).filter(|_| random.random_bool(score)).count();
                success_rate(wins as u64, games, 1.0)
            },
        );
    }

    #[test]
    fn an_open_end_is_shown_as_infinite_and_written_as_null() {
        let estimate = Estimate { value: 338.04, low: -0.3, high: f64::INFINITY };
        assert_eq!(estimate.format_as_elo(), "+338 (+0 to +inf)");
        assert!(serde_json::to_string(&estimate).unwrap().ends_with(r#""high":null}"#));
    }
}
