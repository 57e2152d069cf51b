//! `turnwire bench` measures the engines and the gateway.

mod child;
mod command;
mod engines;
mod gateway;
mod load;

pub(crate) use command::BenchCommand;
