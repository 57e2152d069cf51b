//! Many games among the same players: a [`Match`], a [`tournament`], and what their results say
//! about each player's strength.
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod matches;
pub mod remote;
mod run_lock;
mod runner;
mod standard_opening;
mod statistics;
mod tally;
pub mod tournament;

pub use matches::{Match, MatchExtras, MatchProgress, MatchReport, MatchStore};
pub use statistics::{InvalidSprt, Sprt};
