//! `turnwire play` joins someone else's administrator as a player.

mod client;
mod command;
mod legacy;

pub(crate) use command::PlayCommand;
