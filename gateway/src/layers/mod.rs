//! The tower layers that keep a player from forfeiting. From the outside in:
//!
//! 1. `measure` counts and times the turns.
//! 2. `fallback` answers by itself when the layers below it have failed.
//! 3. `deadline` stops waiting in time for that answer to be sent.
//! 4. `failover` asks one replica after another, and takes only a legal answer.
//!
//! Each layer is one `async fn ask`, and `stack` puts them together.

mod deadline;
mod failover;
mod fallback;
mod measure;
mod policy;
mod stack;
#[cfg(test)]
mod tests;

pub use policy::FailurePolicy;
pub use stack::{SharedPlayer, with_failover, with_fallback};
