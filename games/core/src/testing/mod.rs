//! The tests that every game inherits, and helpers for its own. They panic on failure.

mod data;
mod notation;
mod stepwise;
mod streams;
mod suite;

pub use data::{records, seeded_cases};
pub use notation::*;
pub use stepwise::*;
pub use streams::{check_any_stream, messages, read_questions};
pub use suite::*;
