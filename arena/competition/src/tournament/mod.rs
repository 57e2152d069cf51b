//! Many matches from one file, kept in the store as they finish.
//!
//! A [`TournamentFile`] names the entrants and the format. A [`Tournament`] checks it against the
//! settings in the store, works out the schedule, and plays the games that have no result yet.
//! The [`Standings`] are computed from the stored results.

mod builds;
mod confinement;
mod entrants;
mod entries;
mod file;
mod format;
mod game_loop;
mod greeting;
mod keys;
mod league;
mod open;
mod progress;
mod ranking;
mod run;
mod schedule;
mod seed;
mod settings;
mod standings;
mod summary;

pub use self::file::TournamentFile;
pub use self::open::Tournament;
pub use self::progress::Progress;
pub use self::ranking::HeadToHead;
pub use self::standings::{ExtraColumn, Standings};
pub use self::summary::Summary;
