//! Imports the official server's `gameLog.txt`. `entries` reads its text, and `game` plays it again.

mod entries;
mod game;

pub use game::read_server_log;
