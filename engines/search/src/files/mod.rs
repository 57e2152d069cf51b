//! The files that training reads and writes.

mod bare_weights;
mod container;
mod error;
mod examples;
mod networks;
mod weights;

pub use bare_weights::game_of_bare_weights;
pub use error::FileError;
pub use examples::{Example, Examples};
pub use weights::game_of_weights;
