//! The SQLite file that keeps finished games and tournaments, and their [`replay`] as text.
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod busy;
mod error;
mod file_watch;
mod games;
mod listing;
mod matches;
mod read_only;
pub mod replay;
mod reviews;
mod row;
mod schema;
mod store;
#[cfg(test)]
mod testing;
mod tournament_games;
mod tournaments;
mod transcript;

pub use self::error::StoreError;
pub use self::games::StoredGame;
pub use self::listing::Selection;
pub use self::matches::StoredMatch;
pub use self::reviews::ReviewKey;
pub use self::store::Store;
pub use self::tournament_games::{Detail, TournamentGame};
pub use self::tournaments::{
    ResultsVersion, SeatResult, SettingsChange, StoredTournament, TournamentResults,
};
