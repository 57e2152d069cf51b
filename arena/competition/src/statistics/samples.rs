use std::fmt;
use std::str::FromStr;

use serde::Serialize;

use super::{Estimate, Z};

/// The chance that the test accepts the wrong hypothesis, either way.
const ERROR_RATE: f64 = 0.05;
/// Stands for the results not yet seen, so that a run of equal ones is no certainty.
const UNSEEN: f64 = 1e-3;

/// One player's mean scores, from 0 to 1, in sets of games that are independent of each other.
#[derive(Debug, Default)]
pub(crate) struct Samples {
    /// Each score, and how often it came.
    counts: Vec<(f64, f64)>,
}

impl Samples {
    pub fn add(&mut self, score: f64) {
        match self.counts.iter_mut().find(|(known, _)| *known == score) {
            Some((_, count)) => *count += 1.0,
            None => self.counts.push((score, 1.0)),
        }
    }

    fn sum(&self, term: impl Fn(f64) -> f64) -> f64 {
        self.counts.iter().map(|&(score, count)| count * term(score)).sum()
    }

    /// The Elo difference to the one opponent. A perfect score counts as a quarter of a set less.
    pub fn elo(&self) -> Option<Estimate> {
        let sets = Some(self.sum(|_| 1.0)).filter(|&sets| sets > 0.0)?;
        let mean = self.sum(|score| score) / sets;
        let margin = Z * self.sum(|score| (score - mean).powi(2)).sqrt() / sets;
        // With no spread at all, the rule of three bounds the share of sets that could differ.
        let unseen = (3.0 / sets).min(1.0);
        let bounds = if margin > 0.0 {
            [mean - margin, mean + margin]
        } else {
            [mean * (1.0 - unseen), mean + (1.0 - mean) * unseen]
        };
        let elo = |score: f64| {
            400.0 * (1.0 / score.clamp(0.25 / sets, 1.0 - 0.25 / sets) - 1.0).recip().log10()
        };
        Some(Estimate { value: elo(mean), low: elo(bounds[0]), high: elo(bounds[1]) })
    }

    /// The log-likelihood of the likeliest distribution with this `mean`, less a constant. That
    /// distribution weighs each score by 1 / (1 + tilt (score - mean)), for the tilt that is found here.
    fn log_likelihood(&self, mean: f64) -> f64 {
        let padded =
            Self { counts: [self.counts.as_slice(), &[(0.0, UNSEEN), (1.0, UNSEEN)]].concat() };
        let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
        for _ in 0..60 {
            let tilt = f64::midpoint(low, high);
            let excess = padded.sum(|score| (score - mean) / (1.0 + tilt * (score - mean)));
            *(if excess > 0.0 { &mut low } else { &mut high }) = tilt;
        }
        -padded.sum(|score| (f64::midpoint(low, high) * (score - mean)).ln_1p())
    }
}

/// A sequential probability ratio test between two values of the first player's Elo.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Sprt {
    elo0: f64,
    elo1: f64,
}

/// How far an [`Sprt`] has come.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct SprtState {
    #[serde(flatten)]
    test: Sprt,
    llr: f64,
    bound: f64,
    pub(crate) accepted: Option<&'static str>,
}

impl Sprt {
    pub(crate) fn state(self, samples: &Samples, seats: usize) -> SprtState {
        let expected = |elo: f64| 1.0 / (1.0 + (seats - 1) as f64 * 10_f64.powf(-elo / 400.0));
        let llr = samples.log_likelihood(expected(self.elo1))
            - samples.log_likelihood(expected(self.elo0));
        let bound = ((1.0 - ERROR_RATE) / ERROR_RATE).ln();
        SprtState {
            test: self,
            llr,
            bound,
            accepted: (llr.abs() >= bound).then_some(if llr > 0.0 { "H1" } else { "H0" }),
        }
    }
}

impl FromStr for Sprt {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| text.trim().parse().ok().filter(|elo: &f64| elo.abs() <= 1000.0);
        match text.split_once(',').map(|(elo0, elo1)| (number(elo0), number(elo1))) {
            Some((Some(elo0), Some(elo1))) if elo0 < elo1 => Ok(Self { elo0, elo1 }),
            _ => Err("expected two Elo differences within 1000, the lower first, as in 0,10"),
        }
    }
}

impl fmt::Display for SprtState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { test: Sprt { elo0, elo1 }, llr, bound, accepted } = self;
        let verdict = accepted
            .map_or_else(|| "undecided".to_owned(), |hypothesis| format!("{hypothesis} accepted"));
        write!(
            f,
            "SPRT of H0 {elo0:+} against H1 {elo1:+} Elo: LLR {llr:.2} (bounds ±{bound:.2}), {verdict}"
        )
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use turnwire_core::seeded;

    use super::*;
    use crate::statistics::tests::assert_covers;

    /// Counts of evenly spaced scores, from a loss to a win.
    fn samples(counts: &[u32]) -> Samples {
        Samples {
            counts: (0..)
                .zip(counts)
                .map(|(step, &count)| (f64::from(step) / (counts.len() - 1) as f64, count.into()))
                .collect(),
        }
    }

    /// The worked figures in this test and the next are those that fastchess publishes.
    #[test]
    fn elo_matches_the_published_examples() {
        for (counts, expected) in [
            (&[96, 111, 136][..], "40.70 30.43"),
            (&[34, 54, 63, 64, 75], "55.58 27.65"),
            (&[332, 433, 498, 333, 334], "-8.64 10.33"),
        ] {
            let Estimate { value, low, high } = samples(counts).elo().unwrap();
            assert_eq!(format!("{value:.2} {:.2}", (high - low) / 2.0), expected);
        }
    }

    #[test]
    fn the_likelihood_ratio_matches_the_published_examples() {
        for (counts, test, expected) in [
            (&[21184, 40708, 21404][..], "0.5,2.5", "-1.57"),
            (&[57030, 106593, 57433], "0,2", "-2.59"),
            (&[223, 9863, 21279, 10037, 246], "0.5,2.5", "-3.07"),
            (&[871, 26175, 55983, 26678, 821], "0,2", "-4.98"),
        ] {
            assert_eq!(
                format!("{:.2}", test.parse::<Sprt>().unwrap().state(&samples(counts), 2).llr),
                expected
            );
        }
    }

    fn pair(random: &mut turnwire_core::Random, chance: f64) -> f64 {
        (0..2).filter(|_| random.random_bool(chance)).count() as f64 / 2.0
    }

    #[test]
    fn the_elo_interval_covers_the_truth() {
        assert_covers(400.0 * 1.5_f64.log10(), |random| {
            let mut sets = Samples::default();
            (0..100).for_each(|_| sets.add(pair(random, 0.6)));
            sets.elo().unwrap()
        });
    }

    #[test]
    fn the_test_seldom_finds_a_gain_that_is_not_there() {
        let (test, random) = ("0,80".parse::<Sprt>().unwrap(), &mut seeded(1));
        let mut decide = || {
            let mut sets = Samples::default();
            std::iter::repeat_with(|| pair(random, 0.5)).find_map(|score| {
                sets.add(score);
                test.state(&sets, 2).accepted
            })
        };
        let false_gains = (0..400).filter(|_| decide() == Some("H1")).count();
        assert!((8..=32).contains(&false_gains), "{false_gains} of 400");
    }
}
