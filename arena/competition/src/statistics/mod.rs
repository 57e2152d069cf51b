//! What results say about strength. Every interval is a 95% one.

mod ratings;
mod samples;

pub(crate) use ratings::Ratings;
pub use samples::Sprt;
pub(crate) use samples::{Samples, SprtState};
use serde::Serialize;

/// 95% of a normal distribution lies within this many standard deviations.
const Z: f64 = 1.959_963_984_540_054;

/// A measured value, and its interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// Such as `+12 (-3 to +27)`.
    pub(crate) fn as_elo(self) -> String {
        let [value, low, high] = [self.value, self.low, self.high].map(|elo| elo.round() as i32);
        format!("{value:+} ({low:+} to {high:+})")
    }
}

/// A rate, with Wilson's score interval.
pub(crate) fn wilson(successes: u64, trials: u64) -> Estimate {
    let (successes, trials) = (successes as f64, trials as f64);
    let value = successes / trials.max(1.0);
    let [low, high] = [-Z, Z].map(|z| {
        (successes + Z * Z / 2.0 + z * (successes * (1.0 - value) + Z * Z / 4.0).sqrt())
            / (trials + Z * Z)
    });
    Estimate { value, low: low.max(0.0), high: high.min(1.0) }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use turnwire_core::seeded;

    use super::*;

    /// The examples of Newcombe (1998), Statistics in Medicine 17, 857-872.
    #[test]
    fn wilsons_interval_matches_the_published_examples() {
        for (successes, trials, expected) in [
            (81, 263, "0.2553 0.3662"),
            (15, 148, "0.0624 0.1605"),
            (0, 20, "0.0000 0.1611"),
            (1, 29, "0.0061 0.1718"),
        ] {
            let Estimate { low, high, .. } = wilson(successes, trials);
            assert_eq!(format!("{low:.4} {high:.4}"), expected);
        }
    }

    /// Asserts that about 95% of many seeded `experiments` give an interval that holds `truth`.
    #[track_caller]
    pub(super) fn assert_covers(
        truth: f64,
        mut experiment: impl FnMut(&mut turnwire_core::Random) -> Estimate,
    ) {
        let random = &mut seeded(1);
        let covered = (0..2000)
            .map(|_| experiment(random))
            .filter(|found| (found.low..=found.high).contains(&truth))
            .count();
        assert!((1860..=1940).contains(&covered), "{covered} of 2000");
    }

    #[test]
    fn wilsons_interval_covers_the_truth() {
        assert_covers(0.25, |random| {
            wilson((0..200).filter(|_| random.random_bool(0.25)).count() as u64, 200)
        });
    }
}
