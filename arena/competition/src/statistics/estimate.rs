//! A measured value with its 95% interval, and that interval for a rate of success.

use serde::Serialize;

/// 95% of a normal distribution lies within this many standard deviations of its mean.
pub(super) const Z_95: f64 = 1.959_963_984_540_054;

/// A measured value, and the interval from `low` to `high` that probably holds the true one.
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

    /// Text such as `+12 (-3 to +27)`.
    pub fn format_as_elo(self) -> String {
        let Self { value, low, high } = self.map(f64::round);
        // An integer has no negative zero to print.
        format!("{:+} ({:+} to {:+})", value as i32, low as i32, high as i32)
    }

    /// Text such as `50.0% (23.7 to 76.3)`, for a rate from 0 to 1.
    pub fn format_as_percentage(self) -> String {
        let Self { value, low, high } = self.map(|rate| 100.0 * rate);
        format!("{value:.1}% ({low:.1} to {high:.1})")
    }
}

/// The share of the trials that succeeded, with Wilson's score interval. Unlike the usual "mean
/// plus or minus two standard errors", that interval is sound for few trials and near 0 or 1.
pub(crate) fn success_rate(successes: u64, trials: u64) -> Estimate {
    let successes = successes as f64;
    let trials = trials as f64;
    let rate = successes / trials.max(1.0);

    // The interval is centred as if there had been z² more trials, half of them successes.
    let z_squared = Z_95 * Z_95;
    let padded_successes = successes + z_squared / 2.0;
    let padded_trials = trials + z_squared;
    let margin = Z_95 * (successes * (1.0 - rate) + z_squared / 4.0).sqrt();

    let low = (padded_successes - margin) / padded_trials;
    let high = (padded_successes + margin) / padded_trials;
    Estimate { value: rate, low: low.max(0.0), high: high.min(1.0) }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::statistics::testing::assert_covers;

    /// The examples of Newcombe (1998), Statistics in Medicine 17, 857-872.
    #[test]
    fn wilsons_interval_matches_the_published_examples() {
        for (successes, trials, expected) in [
            (81, 263, "0.2553 0.3662"),
            (15, 148, "0.0624 0.1605"),
            (0, 20, "0.0000 0.1611"),
            (1, 29, "0.0061 0.1718"),
        ] {
            let Estimate { low, high, .. } = success_rate(successes, trials);
            assert_eq!(format!("{low:.4} {high:.4}"), expected);
        }
    }

    #[test]
    fn wilsons_interval_covers_the_truth() {
        assert_covers(0.25, |random| {
            let successes = (0..200).filter(|_| random.random_bool(0.25)).count();
            success_rate(successes as u64, 200)
        });
    }
}
