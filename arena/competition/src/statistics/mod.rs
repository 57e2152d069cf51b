//! Estimates of the players' strength from their results.
//!
//! Strength is measured in Elo. Of two players, one who is 400 Elo stronger is expected to score
//! ten times as many points as the other. Every interval is a 95% one.

mod adjusted_scores;
mod estimate;
mod rating_intervals;
mod ratings;
mod repeats;
mod set_scores;
mod sprt;
#[cfg(test)]
mod testing;

pub(crate) use adjusted_scores::AdjustedScores;
pub(crate) use estimate::{Estimate, success_rate};
pub(crate) use ratings::{PlayerPoints, Ratings};
pub(crate) use repeats::Repeats;
pub(crate) use set_scores::SetScores;
pub(crate) use sprt::SprtState;
pub use sprt::{InvalidSprt, Sprt};
