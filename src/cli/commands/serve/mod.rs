//! The commands that serve until they are told to stop. `up` is the other three in one process.

mod arena;
mod arena_flags;
mod arena_service;
mod engines;
mod gateway;
mod gateway_flags;
mod gateway_service;
mod per_game;
mod results;
mod strategy;
mod up;

pub(crate) use arena::ArenaCommand;
pub(crate) use gateway::GatewayCommand;
pub(crate) use strategy::StrategyCommand;
pub(crate) use up::UpCommand;
