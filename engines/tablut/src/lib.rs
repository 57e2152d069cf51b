//! Tablut's engines: the shared search at three levels, and random play.
//!
//! No public function is generic. The search is therefore compiled in this crate, with full
//! optimisation, and not in the crates that call it.
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod catalog;
mod node;
mod openings;
mod search;
mod search_engine;
mod threats;

pub use catalog::catalog;
pub use openings::balanced_opening;
pub use search::{measure, training};
pub use search_engine::analyze;
