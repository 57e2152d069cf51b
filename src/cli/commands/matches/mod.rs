//! `turnwire match` referees games among some players, and prints the result.

mod command;
mod game_flags;
mod per_player;
mod progress;
mod stored_settings;

pub(crate) use command::MatchCommand;
