//! Many matches from one file, kept in the store as they finish.
//!
//! A [`TournamentFile`] names the entrants and the format. A [`Tournament`] checks it against the
//! settings in the store, works out the schedule, and plays the games that have no result yet.
//! The [`Standings`] are computed from the stored results.

mod confinement;
mod entrants;
mod file;
mod format;
mod game_loop;
mod greeting;
mod keys;
mod lock;
mod pairing;
mod progress;
mod ranking;
mod run;
mod schedule;
mod settings;
mod standings;
mod stored_value;
mod summary;
mod values;

pub use self::file::TournamentFile;
pub use self::progress::Progress;
pub use self::run::Tournament;
pub use self::standings::{HeadToHead, Standings};
pub use self::summary::Summary;
