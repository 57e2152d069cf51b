//! One referee for any game. It starts or reaches the players, plays their game, and records it.
//! The [`check`]s of a player and of an administrator are built on the same parts.
//!
//! A player's fault is data, to store and show. An [`ArenaError`] is our own failure, and never
//! costs a player a game.
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod address_file;
pub mod check;
mod columns;
mod context;
mod decoder;
mod entrant;
mod error;
mod naming;
mod observer;
pub mod paths;
mod record;
mod referee;
mod times;

pub use address_file::configured_address;
pub use columns::columns;
pub use context::{DEFAULT_STARTUP, GameSettings, RunContext};
pub use decoder::{MessageDecoder, answer_text, opening_questions, question_text};
pub use entrant::{Entrant, FormSearch, InteractivePlayer, PlayerSpec, SeatedPlayer, port_clash};
pub use error::ArenaError;
pub use naming::file_name;
pub use observer::{GameObserver, RunObserver};
pub use record::{Exchange, Forfeit, GameRecord, Score, SeatRecord, now_ms};
pub use referee::{ScheduledGame, game_seed, play};
pub use times::warn_of_odd_times;
