//! Many matches from one file, kept in the store as they finish.
//!
//! A [`TournamentFile`] names the entrants and the format. A [`Tournament`] checks it against the
//! settings in the store, works out the schedule, and plays the games that have no result yet.
//! The [`Standings`] are computed from the stored results.
//!
//! Several machines can each play a [`Shard`]. They either keep stores of their own, which [`merge`]
//! joins, or send their games to an arena, where a [`GameCheck`] examines each.

mod begin;
mod builds;
mod confinement;
mod entrants;
mod entries;
mod file;
mod format;
mod game_check;
mod game_loop;
mod greeting;
mod keys;
mod league;
mod merge;
mod open;
mod progress;
mod ranking;
mod run;
mod schedule;
mod seed;
mod seed_file;
mod settings;
mod standings;
mod storage;
mod summary;

pub use self::file::TournamentFile;
pub use self::game_check::{GameCheck, GameRules, InvalidSettings, RefusedGame};
pub use self::merge::{MergeReport, MergeSource, merge};
pub use self::open::Tournament;
pub use self::progress::Progress;
pub use self::ranking::HeadToHead;
pub use self::schedule::{InvalidShard, Shard};
pub use self::standings::{ExtraColumn, Machines, Standings};
pub use self::storage::Storage;
pub use self::summary::Summary;
