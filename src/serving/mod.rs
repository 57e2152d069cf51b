//! What a user's strategy shares with the commands that serve. It needs no `cli` feature.

mod flags;
pub(crate) mod ports;
mod strategy;

pub(crate) use self::strategy::{Servable, StrategyFlags};
#[cfg(feature = "cli")]
pub(crate) use self::{flags::ServingFlags, strategy::EngineFlags};
