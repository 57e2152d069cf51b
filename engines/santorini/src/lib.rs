//! Santorini's engines: the shared search at three levels, the course's strategy, and random play.
//!
//! No public function is generic. The search is therefore compiled in this crate, with full
//! optimisation, and not in the crates that call it.
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod catalog;
mod config;
mod look_ahead;
mod node;
mod openings;
mod placement;
mod search;
mod search_engine;

pub use catalog::catalog;
pub use config::{CONFIG_FILE, ConfigError, ConfigProblem};
pub use look_ahead::{LookAhead, Reading};
pub use openings::balanced_opening;
pub use search::{measure, training};
pub use search_engine::analyze;
