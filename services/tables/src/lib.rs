//! The standing tables, where a legacy player that dials in, or a person at the web page, is given
//! a game. The games that are being played are in [`LiveGames`], for the page to show.
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod game_keeper;
mod gather;
mod guest_forms;
mod human;
mod lineup;
mod live;
mod plan;
mod run_game;
mod tables;
mod visitors;

pub use game_keeper::GameKeeper;
pub use guest_forms::GuestForms;
pub use human::HumanPlayer;
pub use lineup::WaitingPerson;
pub use live::{GameProgress, LiveGame, LiveGameWriter, LiveGames, LiveRun};
pub use plan::{GamePlan, Opponent};
pub use tables::StandingTables;
