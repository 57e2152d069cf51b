//! The sequential probability ratio test (SPRT), which ends a match once its result is clear.
//!
//! The test compares two hypotheses about the first player's lead in Elo: a lower one, H0, and a
//! higher one, H1. After each set it computes the log-likelihood ratio (LLR), the logarithm of how
//! much likelier the scores are under H1 than under H0. It accepts H1 when the LLR rises to a
//! bound, and H0 when the LLR falls as far below zero.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;

use super::set_scores::SetScores;

/// The chance that the test accepts the wrong hypothesis, either way.
const ERROR_RATE: f64 = 0.05;
/// The largest lead or deficit that a hypothesis may claim.
const MAX_ELO: f64 = 1000.0;

/// A sequential probability ratio test between two values of the first player's lead in Elo.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Sprt {
    /// The lead under H0.
    elo0: f64,
    /// The lead under H1.
    elo1: f64,
}

/// Some text is not the two hypotheses of an [`Sprt`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected two Elo differences within {MAX_ELO}, the lower first, as in 0,10")]
pub struct InvalidSprt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Hypothesis {
    /// The lead is the lower of the two values.
    H0,
    /// The lead is the higher of the two values.
    H1,
}

/// How far an [`Sprt`] has come.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct SprtState {
    #[serde(flatten)]
    test: Sprt,
    /// The log-likelihood ratio. It is positive if the scores favour H1.
    llr: f64,
    /// How far from zero the ratio must be to decide the test.
    bound: f64,
    pub accepted: Option<Hypothesis>,
}

impl Sprt {
    pub(crate) fn state(self, scores: &SetScores, seats: usize) -> SprtState {
        let under_h0 = scores.log_likelihood(expected_score(self.elo0, seats));
        let under_h1 = scores.log_likelihood(expected_score(self.elo1, seats));
        let llr = under_h1 - under_h0;

        let bound = ((1.0 - ERROR_RATE) / ERROR_RATE).ln();
        let accepted = if llr >= bound {
            Some(Hypothesis::H1)
        } else if llr <= -bound {
            Some(Hypothesis::H0)
        } else {
            None
        };
        SprtState { test: self, llr, bound, accepted }
    }
}

/// The mean score of a player that leads each of its opponents by `elo`.
fn expected_score(elo: f64, seats: usize) -> f64 {
    let opponents = (seats - 1) as f64;
    1.0 / (1.0 + opponents * 10_f64.powf(-elo / 400.0))
}

impl FromStr for Sprt {
    type Err = InvalidSprt;

    fn from_str(text: &str) -> Result<Self, InvalidSprt> {
        let (first, second) = text.split_once(',').ok_or(InvalidSprt)?;
        let elo0 = parse_elo(first)?;
        let elo1 = parse_elo(second)?;
        if elo0 < elo1 { Ok(Self { elo0, elo1 }) } else { Err(InvalidSprt) }
    }
}

fn parse_elo(text: &str) -> Result<f64, InvalidSprt> {
    match text.trim().parse::<f64>() {
        Ok(elo) if elo.abs() <= MAX_ELO => Ok(elo),
        _ => Err(InvalidSprt),
    }
}

impl fmt::Display for SprtState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { test: Sprt { elo0, elo1 }, llr, bound, accepted } = self;
        let verdict = match accepted {
            Some(Hypothesis::H0) => "H0 accepted",
            Some(Hypothesis::H1) => "H1 accepted",
            None => "undecided",
        };
        write!(f, "SPRT of H0 {elo0:+} against H1 {elo1:+} Elo: ")?;
        write!(f, "LLR {llr:.2} (bounds ±{bound:.2}), {verdict}")
    }
}

#[cfg(test)]
mod tests {
    use turnwire_core::{Random, seeded};

    use super::*;
    use crate::statistics::testing::{random_set_score, scores_from_counts};

    /// The figures are those that fastchess publishes.
    #[test]
    fn the_likelihood_ratio_matches_the_published_examples() {
        for (counts, hypotheses, expected) in [
            (&[21184, 40708, 21404][..], "0.5,2.5", "-1.57"),
            (&[57030, 106593, 57433], "0,2", "-2.59"),
            (&[223, 9863, 21279, 10037, 246], "0.5,2.5", "-3.07"),
            (&[871, 26175, 55983, 26678, 821], "0,2", "-4.98"),
        ] {
            let test: Sprt = hypotheses.parse().unwrap();
            let state = test.state(&scores_from_counts(counts), 2);
            assert_eq!(format!("{:.2}", state.llr), expected);
        }
    }

    /// Plays sets between two equal players until the test is decided.
    fn decide_between_equals(test: Sprt, random: &mut Random) -> Hypothesis {
        let mut scores = SetScores::default();
        loop {
            scores.add(random_set_score(random, 0.5));
            if let Some(hypothesis) = test.state(&scores, 2).accepted {
                return hypothesis;
            }
        }
    }

    #[test]
    fn the_test_seldom_finds_a_gain_that_is_not_there() {
        let test: Sprt = "0,80".parse().unwrap();
        let mut random = seeded(1);
        let false_gains =
            (0..400).filter(|_| decide_between_equals(test, &mut random) == Hypothesis::H1).count();
        assert!((8..=32).contains(&false_gains), "{false_gains} of 400");
    }
}
