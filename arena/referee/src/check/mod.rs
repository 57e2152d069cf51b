//! Examines someone's player or administrator, and explains each failure.

mod administrator;
mod connections;
mod finding;
mod junit;
mod player;
mod report;
mod script;
mod whole_game;

pub use administrator::administrator;
pub use player::PlayerCheck;
pub use report::{Report, Reporter};
