//! What each strategy service shares: its engines, the threads that they think on, and a gRPC
//! server with health, reflection and a graceful end.

mod catalog;
mod host;
mod server;
mod thinker;

pub use catalog::{Catalog, Entry};
pub use host::{Host, Reply};
pub use server::serve;
pub use thinker::Thinker;
