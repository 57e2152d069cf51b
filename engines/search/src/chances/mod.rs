//! A floating-point network that gives each of four seats its chance of winning.

mod network;
mod trainer;

pub use network::{Chances, Feature, Network};
pub use trainer::Trainer;
