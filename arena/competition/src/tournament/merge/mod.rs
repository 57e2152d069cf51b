//! Joins the stores that hold parts of one tournament.
//!
//! `plan` checks that they belong together, before anything is written. `games` then copies.

mod games;
mod plan;
mod source;

pub use self::games::MergeReport;
pub use self::plan::merge;
pub use self::source::MergeSource;
