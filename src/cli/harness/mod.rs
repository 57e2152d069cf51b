//! Santorini's `remote-player-test-harness`.

mod command;
mod input;
mod local_player;
mod remote_player;

pub use command::main;
