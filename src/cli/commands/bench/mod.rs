//! `turnwire bench` measures the engines, the gateway and the arena.

mod arena;
mod child;
mod command;
mod engines;
mod gateway;
mod load;

pub(crate) use command::BenchCommand;
