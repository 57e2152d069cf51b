//! The replicas of one strategy.
//!
//! tonic's own load balancer keeps calling a dead replica. So each replica has a connection of its
//! own, and its health is tracked here.

mod advice;
mod client;
mod discovery;
mod live_replicas;
mod members;
mod replica;
mod selection;

#[cfg(test)]
pub(crate) use client::{Connector, ReplicaClient};
pub(crate) use replica::Attempt;
pub use selection::Pool;
