//! `turnwire tournament`, and the two commands that help to spread one over several machines.

mod command;
mod job;
mod merge;
mod outputs;
mod spread;

pub(crate) use command::TournamentCommand;
pub(crate) use job::JobCommand;
pub(crate) use merge::MergeCommand;
