//! Referees one game: seats its players, asks them in turn, and scores the result.

mod judged_reply;
mod participant;
mod referee;
mod scheduled;
mod verify;

pub(crate) use judged_reply::JudgedReply;
pub use referee::{Beginning, LuckOfRoll, play, play_from, play_measuring_luck};
pub use scheduled::{ScheduledGame, engine_seed, game_seed};
pub use verify::{Discrepancy, VerifySettings, verify};
