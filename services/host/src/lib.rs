//! What each strategy service shares: the threads that its engine thinks on, and a gRPC server
//! with health, reflection and a graceful end.
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod host;
mod server;
mod thinker;

pub use host::{Host, Reply};
pub use server::serve;
pub use thinker::Thinker;
