//! Adds up the results of some games, and puts their players in order.

mod placing;
mod scoring;
mod totals;

pub(super) use self::placing::{Place, place};
pub(super) use self::scoring::{Points, Scoring, TieBreak};
pub use self::totals::HeadToHead;
pub(super) use self::totals::{EntrantTotal, Totals};
