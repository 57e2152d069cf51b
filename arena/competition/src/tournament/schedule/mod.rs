//! Works out a tournament's games, with their seats and their seeds.
//!
//! Entrants are numbered from 0 in the order in which they joined. A *group* is the entrants that
//! play some games together, and a *meeting* is a group in one round.

mod elimination;
mod known_games;
mod meeting;
mod pairing;
mod plan;
mod pools;
mod shard;
mod sides;
mod swiss;

pub(super) use self::known_games::{KnownGames, Stages, known_games};
pub(super) use self::pairing::Group;
pub(super) use self::plan::{Schedule, ScheduledEntrant, Status};
pub(super) use self::pools::PoolPlaces;
pub use self::shard::{InvalidShard, Shard};
