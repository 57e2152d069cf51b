//! The commands that make a network's weights.
//!
//! `self-play` makes games, and `learn` fits a network to games. `train` does one after the other,
//! again and again.

mod command;
mod curve;
mod flags;
mod folder;
mod generations;
mod learn;
mod output_file;
mod self_play;

pub(crate) use command::TrainCommand;
pub(crate) use learn::LearnCommand;
pub(crate) use self_play::SelfPlayCommand;
