//! The gRPC strategy services: each game's calls around any engine, and a server with health,
//! reflection and a graceful shutdown.
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

#[cfg(feature = "analysis")]
mod analysis;
#[cfg(not(feature = "analysis"))]
#[path = "analysis/unimplemented.rs"]
mod analysis;
mod deadline;
mod handler;
mod parcheesi;
mod santorini;
mod servable;
mod server;
mod tablut;

pub use deadline::Deadline;
pub use handler::{GrpcResult, MAX_MOVE_TIME, StrategyHandler};
pub use servable::Servable;
pub use server::serve;
