//! One referee for any game, and what is built on it: matches, checks, tournaments, standing
//! tables, the store that keeps their games, and the web page that shows them.
//!
//! A player's fault is data, to store and show. An [`ArenaError`] is our own failure, and never
//! costs a player a game.
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod address_file;
pub mod check;
mod columns;
mod contest;
mod entrant;
mod error;
mod guest_forms;
mod live;
mod naming;
pub mod paths;
mod record;
mod reel;
mod referee;
pub mod replay;
mod runner;
mod statistics;
mod store;
mod tables;
mod tally;
mod times;
pub mod tournament;
mod venue;
pub mod web;

pub use address_file::configured_address;
pub use columns::columns;
pub use contest::{Match, MatchReport};
pub use entrant::{Entrant, PlayerSpec, Seated};
pub use error::ArenaError;
pub use guest_forms::GuestForms;
pub use live::Live;
pub use record::{Exchange, Forfeit, GameRecord, Score, SeatRecord};
pub use statistics::Sprt;
pub use store::{Selection, Store, StoredGame};
pub use tables::{House, Tables};
use tally::Tally;
pub use times::{parse_duration, parse_limit, warn_of_odd_times};
pub use venue::{DEFAULT_STARTUP, Terms, Venue};
