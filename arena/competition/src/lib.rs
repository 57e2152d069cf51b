//! Many games among the same players: a [`Match`], a [`tournament`], and what their results say
//! about each player's strength.
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod match_report;
mod matches;
mod runner;
mod statistics;
mod tally;
pub mod tournament;

pub use match_report::MatchReport;
pub use matches::Match;
pub use statistics::{InvalidSprt, Sprt};
