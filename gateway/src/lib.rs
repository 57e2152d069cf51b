//! Sockets, for any game: the player's end of a legacy wire ([`Gateway`]), the administrator's end
//! ([`Proxy`]), and the [`layers`] around a [`Pool`] of replicas that keep a turn from being lost.
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod address;
mod connection;
mod conversation;
mod gateway;
pub mod layers;
mod limits;
mod loopback;
mod metrics;
mod monitor;
mod pool;
mod proxy;
mod socket;
mod watch;

pub use address::Address;
pub use connection::{Connection, WireError};
pub use conversation::{Conversation, Ending, Manner};
pub use gateway::{Gateway, Lifecycle, REJOIN_PAUSE};
pub use limits::Limits;
pub use loopback::LocalPort;
pub use metrics::{GameMetrics, Metrics};
pub use monitor::serve_monitor;
pub use pool::Pool;
pub use proxy::Proxy;
pub use socket::{SocketError, accept, bind, dial};
pub use watch::Watch;
