//! Positions and moves as numbers, for learning. `docs/learning.md` describes each encoding.
//!
//! These are version 1. A trained network depends on every bit of them, so they never change.

mod encoded;
mod parcheesi;
mod santorini;
mod tablut;

pub use encoded::Encoded;
pub use santorini::play_action;
