//! The one way in which Turnwire serves HTTP and gRPC: [`serve`], within [`Limits`].
//!
//! A call is either *at work*, from when its request is complete until its response begins, or it
//! *waits* for its peer. Waiting has a timeout, and a connection that only waits is closed when
//! others need its place or its memory. Work is never cut short, and is all that a drain waits for.
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod call;
mod limits;
mod listener;
mod peers;
mod response;
mod security;
#[cfg_attr(not(feature = "tls"), path = "without_tls.rs")]
mod tls;

pub use limits::{Limits, Protocol};
pub use listener::serve;
pub use security::{Listener, Security};
pub use tls::{ServerTls, TlsError};
