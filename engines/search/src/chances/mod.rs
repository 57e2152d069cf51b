//! A floating-point network that gives each of four seats its chance of winning.

mod learner;
mod network;

pub use learner::Learner;
pub use network::{Chances, Feature, Network};
