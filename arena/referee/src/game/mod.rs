//! Referees one game: seats its players, asks them in turn, and scores the result.

mod judged_reply;
mod participant;
mod referee;
mod scheduled;

pub(crate) use judged_reply::JudgedReply;
pub use referee::play;
pub use scheduled::{ScheduledGame, game_seed};
