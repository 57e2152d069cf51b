//! Games among the same players, to find out which of them is the stronger.

mod notes;
mod report;
mod run;
mod schedule;
mod scoreboard;
mod store;
mod text;

pub use report::MatchReport;
pub use run::{Match, MatchExtras, MatchProgress};
pub use store::MatchStore;
