//! `turnwire train` learns a network's weights from self-play.

mod command;
mod folder;
mod generations;
mod options;
mod parcheesi;

pub(crate) use command::TrainCommand;
