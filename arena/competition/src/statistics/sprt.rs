//! The sequential probability ratio test (SPRT), which ends a match once its result is clear.
//!
//! The test compares two hypotheses about the first player's lead in Elo: a lower one, H0, and a
//! higher one, H1. After each set it computes the log-likelihood ratio (LLR), the logarithm of how
//! much likelier the scores are under H1 than under H0. It accepts H1 when the LLR rises to a
//! bound, and H0 when the LLR falls as far below zero.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;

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
    pub llr: f64,
    /// How far from zero the ratio must be to decide the test.
    pub bound: f64,
    pub accepted: Option<Hypothesis>,
}

impl Sprt {
    /// `log_likelihood` says how well a true mean score explains the first player's scores.
    pub(crate) fn state(self, log_likelihood: impl Fn(f64) -> f64, seats: usize) -> SprtState {
        let under_h0 = log_likelihood(expected_score(self.elo0, seats));
        let under_h1 = log_likelihood(expected_score(self.elo1, seats));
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
    use rand::RngExt;
    use turnwire_core::{Random, seeded};

    use super::*;
    use crate::statistics::testing::{PairModel, scores_from_counts};
    use crate::statistics::{AdjustedScores, SetScores};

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
            let scores = scores_from_counts(counts);
            let state = test.state(|mean| scores.log_likelihood(mean), 2);
            assert_eq!(format!("{:.2}", state.llr), expected);
        }
    }

    /// In how many of 1,000 runs a test of 0 against 60 Elo accepts H1. `add_set` plays one more
    /// set, and `log_likelihood` is that of the scores so far.
    fn runs_accepting_h1<Scores: Clone>(
        seats: usize,
        no_scores: Scores,
        add_set: impl Fn(&mut Scores, &mut Random),
        log_likelihood: fn(&Scores, f64) -> f64,
    ) -> usize {
        let test: Sprt = "0,60".parse().unwrap();
        let mut random = seeded(1);
        let mut decide = || {
            let mut scores = no_scores.clone();
            loop {
                add_set(&mut scores, &mut random);
                let state = test.state(|mean| log_likelihood(&scores, mean), seats);
                if let Some(hypothesis) = state.accepted {
                    return hypothesis;
                }
            }
        };
        (0..1000).filter(|_| decide() == Hypothesis::H1).count()
    }

    /// 5% of 1,000, and the two standard errors by which so many runs can exceed it.
    const MAX_FALSE_GAINS: usize = 64;

    #[test]
    fn between_two_equals_the_test_seldom_finds_a_gain() {
        for model in PairModel::ALL {
            let add_pair = |scores: &mut SetScores, random: &mut Random| {
                scores.add(model.pair_score(random, 0.5));
            };
            let gains =
                runs_accepting_h1(2, SetScores::default(), add_pair, SetScores::log_likelihood);
            assert!(gains <= MAX_FALSE_GAINS, "{gains} with {model:?}");
        }
    }

    #[test]
    fn among_four_equals_the_test_seldom_finds_a_gain_with_or_without_their_luck() {
        let set_score =
            |random: &mut Random| (0..4).filter(|_| random.random_bool(0.25)).count() as f64 / 4.0;

        let add_set = |scores: &mut SetScores, random: &mut Random| scores.add(set_score(random));
        let gains = runs_accepting_h1(4, SetScores::default(), add_set, SetScores::log_likelihood);
        assert!(gains <= MAX_FALSE_GAINS, "{gains}");

        // Here luck explains two thirds of each set's distance from its mean.
        let add_adjusted = |scores: &mut AdjustedScores, random: &mut Random| {
            scores.add(0.25 + (set_score(random) - 0.25) / 3.0);
        };
        let no_scores = AdjustedScores::new(4);
        let gains = runs_accepting_h1(4, no_scores, add_adjusted, AdjustedScores::log_likelihood);
        assert!(gains <= MAX_FALSE_GAINS, "{gains}");
    }

    #[test]
    fn a_gain_of_the_size_that_is_asked_for_is_nearly_always_found() {
        let add_pair = |scores: &mut SetScores, random: &mut Random| {
            scores.add(PairModel::ALL[1].pair_score(random, expected_score(60.0, 2)));
        };
        let gains = runs_accepting_h1(2, SetScores::default(), add_pair, SetScores::log_likelihood);
        assert!(gains >= 1000 - MAX_FALSE_GAINS, "{gains}");
    }
}
