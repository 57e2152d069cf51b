//! Plays any game in its legacy protocol, with moves from gRPC strategies. The [`Gateway`] answers
//! administrators, and the [`layers`] around a [`Pool`] of replicas keep a turn from being lost.
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod gateway;
pub mod layers;
mod lifecycle;
mod metrics;
mod monitor;
mod observer;
mod pool;
mod readiness;
mod watch;

pub use gateway::Gateway;
pub use lifecycle::Lifecycle;
pub use metrics::{GameMetrics, Metrics};
pub use monitor::serve_monitor;
pub use pool::Pool;
pub use readiness::Readiness;
pub use watch::Watch;
