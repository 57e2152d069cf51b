//! The `turnwire.results.v1` service, which checks and stores the games that other machines play.
//!
//! It does not look at the caller's token. Its listener must.
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod service;
mod shared_store;
mod writer;

pub use service::routes;
