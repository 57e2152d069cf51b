//! The check of a player: short scripted conversations, and whole games against our engine.

mod out_of_order;
mod script;
mod steps;
mod suite;
mod whole_game;

pub use steps::PlayerCheck;
pub use suite::{SuiteCase, suite};
