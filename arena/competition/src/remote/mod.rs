//! The store of an arena on another machine, and the messages by which games get there.

mod client;
mod messages;

pub use client::ArenaClient;
pub use messages::{InvalidGame, read_game, write_game};
